"""The steps of the default method, on a network in which every node has an edge."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from coterie.algorithms.nested.consensus import consensus_forest
from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.dendrogram import Dendrogram
from coterie.algorithms.nested.ensemble import Ensemble, run_ensemble
from coterie.algorithms.nested.levels import find_levels
from coterie.algorithms.nested.passes import find_cores
from coterie.algorithms.nested.stability import Level
from coterie.algorithms.nested.tempering import subtract_background, temper_weights
from coterie.algorithms.nested.verdict import Evidence, weigh_evidence
from coterie.algorithms.shared.agglomeration import agglomerate_within
from coterie.algorithms.shared.network import Network, representatives
from coterie.algorithms.shared.shards import on_cluster
from coterie.core import progress
from coterie.core.arrays import Ints
from coterie.core.numerics import scratch
from coterie.core.numerics.seeds import State, substate
from coterie.core.numerics.threads import alongside


class Fit(NamedTuple):
    """A forest over the nodes, and its levels. A cut is named by the number of merges below it."""

    network: Callable[[], Network]  # with the weights that the runs saw
    ensemble: Ensemble
    forest: Ints  # one tree for each component
    candidates: list[Level]  # the best first; they are levels if the evidence is for structure
    evidence: Evidence

    @property
    def levels(self) -> list[Level]:
        return self.candidates if self.evidence.margin > 0 else []

    @property
    def best_cut(self) -> int:
        return self.levels[0].cut if self.levels else len(self.forest)


def fit_network(build: Callable[[], Network], state: State) -> Fit:
    """Find the cores, run on them, build the tree, choose its levels, and test the best of those.

    `build` makes the network. One with tens of millions of edges is freed as soon as the cores are
    known, and made again only if it is needed.
    """
    tempered = cache(lambda: temper_weights(build()))
    network = cache(lambda: subtract_background(tempered()))
    with progress.step("Finding communities", 10) as advance:
        must_free = len(network().indices) >= 16 * scratch.LEAN
        with on_cluster(network()):
            passes = find_cores(Cores.of_nodes(network()), substate(state, 0, 0), advance)
            # No run divides a core, so the merges inside it follow from the edges alone.
            core_of = passes.core_of
            forest_within_cores = cache(lambda: agglomerate_within(network(), core_of))
            if must_free:
                forest_within_cores()
            cores = Cores.of_nodes(network()).contract(core_of)
        if must_free:
            tempered.cache_clear()
            network.cache_clear()
        ensemble = run_ensemble(cores, passes, substate(state, 0))
        advance(2)
        below, above = alongside(forest_within_cores, lambda: consensus_forest(ensemble))
        advance(2)
        found = find_levels(Dendrogram(cores, above), ensemble)
        evidence = weigh_evidence(tempered, found, core_of, substate(state, 1))
    forest = np.vstack([below, representatives(core_of)[found.tree.forest]])
    levels = [level._replace(cut=len(below) + level.cut) for level in found.levels]
    return Fit(network, ensemble, forest, levels, evidence)
