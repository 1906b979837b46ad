"""The steps of the default method, on a network in which every node has an edge."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from coterie.algorithms.nested.consensus import consensus_links
from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.dendrogram import Dendrogram
from coterie.algorithms.nested.ensemble import Ensemble, run_ensemble
from coterie.algorithms.nested.levels import find_levels
from coterie.algorithms.nested.passes import find_cores
from coterie.algorithms.nested.stability import Level
from coterie.algorithms.nested.verdict import Evidence, weigh_evidence
from coterie.algorithms.nested.weights import subtract_background, temper_weights
from coterie.algorithms.shared.linkage import Rule, linked_within
from coterie.algorithms.shared.network import Network, representatives
from coterie.algorithms.shared.shards import on_cluster
from coterie.core import progress
from coterie.core.arrays import Ints
from coterie.core.numerics import scratch
from coterie.core.numerics.seeds import State, substate
from coterie.core.numerics.threads import alongside


class Analysis(NamedTuple):
    """A forest over the nodes, and its levels. A cut is named by the number of links below it."""

    network: Callable[[], Network]  # with the weights that the runs saw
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


def analyse(build: Callable[[], Network], state: State) -> Analysis:
    """`build` makes the network. From tens of millions of edges, it is let go as soon as
    the cores are known, and made again only if it is needed. The answer is the same."""
    tempered = cache(lambda: temper_weights(build()))
    network = cache(lambda: subtract_background(tempered()))
    with progress.step("Finding communities", 10) as advance:
        is_vast = len(network().indices) >= 16 * scratch.LEAN
        with on_cluster(network()):
            passes = find_cores(Cores.of_nodes(network()), substate(state, 0, 0), advance)
            # No run divides a core, so inside it the edges alone decide.
            core_of, rule = passes.core_of, Rule(1 / network().volumes.sum(), 0.5)
            link_within_cores = cache(lambda: linked_within(network(), core_of, rule))
            if is_vast:
                link_within_cores()
            cores = Cores.of_nodes(network()).merged(core_of)
        if is_vast:
            tempered.cache_clear()
            network.cache_clear()
        ensemble = run_ensemble(cores, passes, substate(state, 0))
        advance(2)
        below, above = alongside(link_within_cores, lambda: consensus_links(ensemble))
        advance(2)
        found = find_levels(Dendrogram(cores, above), ensemble)
        evidence = weigh_evidence(tempered, found, core_of, substate(state, 1))
    links = np.vstack([below, representatives(core_of)[found.tree.links]])
    levels = [level._replace(cut=len(below) + level.cut) for level in found.levels]
    return Analysis(network, ensemble, links, levels, evidence)
