"""The steps of the default method, on a network in which every node has an edge."""

from typing import NamedTuple

import numpy as np

from coterie.algorithms.nested.consensus import consensus_links
from coterie.algorithms.nested.dendrogram import Dendrogram
from coterie.algorithms.nested.ensemble import Ensemble, run_ensemble
from coterie.algorithms.nested.levels import find_levels
from coterie.algorithms.nested.linkage import Rule, linked_within
from coterie.algorithms.nested.stability import Level
from coterie.algorithms.nested.verdict import Evidence, weigh_evidence
from coterie.algorithms.nested.weights import subtract_background, temper_weights
from coterie.algorithms.shared.network import Network, representatives
from coterie.core import progress
from coterie.core.arrays import Ints
from coterie.core.numerics.seeds import State, substate
from coterie.core.numerics.threads import alongside


class Analysis(NamedTuple):
    """A forest over the nodes, and its levels. A cut is named by the number of links below it."""

    network: Network  # with the weights that the runs saw
    ensemble: Ensemble
    links: Ints  # one tree for each component
    candidates: list[Level]  # the best first; they are levels if the evidence is for structure
    evidence: Evidence

    @property
    def levels(self) -> list[Level]:
        return self.candidates if self.evidence.margin > 0 else []

    @property
    def best_cut(self) -> int:
        return self.levels[0].cut if self.levels else len(self.links)


def analyse(network: Network, state: State) -> Analysis:
    with progress.step("Finding communities", 10) as advance:
        tempered = temper_weights(network)
        network = subtract_background(tempered)
        ensemble = run_ensemble(network, substate(state, 0))
        cores, core_of = ensemble.cores, ensemble.core_of
        advance(7)
        # No run divides a core, so inside it the edges alone decide.
        below, above = alongside(
            lambda: linked_within(network, core_of, Rule(1 / network.volumes.sum(), 0.5)),
            lambda: consensus_links(ensemble),
        )
        advance(2)
        found = find_levels(Dendrogram(cores, above), ensemble)
        evidence = weigh_evidence(tempered, found, core_of, substate(state, 1))
    links = np.vstack([below, representatives(core_of)[found.tree.links]])
    levels = [level._replace(cut=len(below) + level.cut) for level in found.levels]
    return Analysis(network, ensemble, links, levels, evidence)
