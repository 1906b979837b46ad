"""Whether the recommended level is more than noise, and which test says so."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from coterie.algorithms.nested import constants
from coterie.algorithms.nested.dendrogram import Dendrogram
from coterie.algorithms.nested.levels import Levels
from coterie.algorithms.nested.rewiring import modularity_z_score
from coterie.algorithms.nested.tempering import is_similarity_matrix
from coterie.algorithms.nested.triangles import excess_triangles
from coterie.algorithms.shared.network import Network
from coterie.core.arrays import Ints
from coterie.core.numerics.seeds import State

SURE_GAIN = 10.0  # nats; a random graph gains x with a chance below exp(-x)
AGREEMENT_ERROR = 0.15  # about how much the coarse agreement varies by chance, as a share of it


class Evidence(NamedTuple):
    """The test that decided."""

    test: str  # "agreement", "description length", "rewiring" or "coarse agreement"
    statistic: float
    margin: float  # in standard errors above the test's threshold; above 0, the structure is real
    reason: str
    is_gradual: bool = False

    @property
    def chance_of_structure(self) -> float:
        return float(ndtr(self.margin))


def weigh_evidence(
    network: Callable[[], Network], found: Levels, core_of: Ints, state: State
) -> Evidence:
    """The graph must differ from random ones with its degrees. Where its edges depend on each
    other it does so even without communities, and then the runs must also agree."""
    tree, (cut, stability, _) = found.tree, found.levels[0]
    if tree.k[cut] == 1 or tree.modularity[cut] < 1e-6:
        return Evidence("agreement", 0.0, -np.inf, "No division raises modularity.")
    if stability >= constants.UNANIMOUS and cut < len(tree.forest):
        reason = f"Independent runs agree at {stability:.2f}, over a range of resolutions."
        return Evidence("agreement", stability, np.inf, reason)
    evidence = _against_random_graphs(network, tree, state)
    if evidence.margin <= 0 or stability >= constants.SHARP:
        return evidence
    coarse = _against_chance_agreement(found.coarse_agreement, len(core_of))
    is_weaker = stability < constants.CLUMPS and coarse.margin < min(evidence.margin, 3)
    if is_weaker and _has_dependent_edges(network(), tree.labels(cut)[core_of], state):
        evidence = coarse
    if evidence.margin > 0 and tree.modularity[cut] >= constants.CHEAP_CUT:
        caveat = f" Runs agree at only {stability:.2f}, as groups shade gradually into each other."
        return evidence._replace(reason=evidence.reason + caveat, is_gradual=True)
    return evidence


def _against_random_graphs(
    network: Callable[[], Network], tree: Dendrogram, state: State
) -> Evidence:
    if (gain := float(tree.gain.max())) >= SURE_GAIN:
        reason = (
            f"Communities shorten the graph's description by {gain:,.0f} nats; "
            "in random graphs, by none."
        )
        return Evidence("description length", gain, np.inf, reason)
    z = modularity_z_score(network(), state)
    reason = (
        f"Modularity is {abs(z):.1f} standard deviations {'above' if z >= 0 else 'below'} that of "
        f"random graphs with the same degrees, where {constants.REWIRING_Z} above is needed."
    )
    return Evidence("rewiring", z, z - constants.REWIRING_Z, reason)


def _against_chance_agreement(agreement: float, n: int) -> Evidence:
    """Noise with triangles has small clumps that runs agree on, but no large ones."""
    needed = min(constants.CHANCE_AGREEMENT / n ** (1 / 3), constants.STABLE)
    reason = (
        f"The coarsest cuts have an agreement of {agreement:.2f} between runs, where random graphs "
        f"of neighbours, correlations or shared events stay below {needed:.2f}."
    )
    margin = np.log(max(agreement, 1e-6) / needed) / AGREEMENT_ERROR
    return Evidence("coarse agreement", agreement, margin, reason)


def _has_dependent_edges(network: Network, labels: Ints, state: State) -> bool:
    if is_similarity_matrix(network):
        return True
    excess = excess_triangles(network, labels, np.random.default_rng(state))
    return excess > constants.EXCESS_TRIANGLES
