"""A few passes of local moving, which find the cores and how high the resolution must go."""

from typing import NamedTuple

import numpy as np

from coterie.algorithms.nested import constants
from coterie.algorithms.nested.agreement import adjusted_rand_index
from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.planted_partition import implied_resolution, tally_communities
from coterie.algorithms.nested.random_start import random_start
from coterie.algorithms.nested.sampler import anneal_partition
from coterie.algorithms.nested.subdivision import subdivide
from coterie.algorithms.shared.local_moving import move_nodes
from coterie.algorithms.shared.network import Network, pieces
from coterie.core.arrays import Ints
from coterie.core.numerics.seeds import State, substate
from coterie.core.numerics.threads import parallel_map
from coterie.core.progress import Advance


class Passes(NamedTuple):
    core_of: Ints  # for each node
    top_resolution: float
    runs_per_octave: int


def find_cores(nodes: Cores, state: State, advance: Advance) -> Passes:
    """The connected groups that no pass divides.

    These are the core groups of Ovelgönne and Geyer-Schulz (2013). Where structure is clear they
    are the communities themselves, and so the runs that follow cost little. It reports
    5 units of progress in all.
    """
    network = nodes.network

    def run_pass(resolution: float, number: int) -> Ints:
        own = substate(state, number)
        start = random_start(network, network.per_volume(resolution), own)
        return move_nodes(network, resolution, own, start)

    def move_and_anneal(number: int) -> Ints:
        labels = run_pass(resolutions[:number][-1], number)
        return anneal_partition(nodes, labels, substate(state, number, 1))[0]

    first = run_pass(1.0, 0)
    advance(1)
    first = subdivide(nodes, first, substate(state, 0, 1))
    advance(1)
    implied = max(implied_resolution(tally_communities(nodes, first), nodes.edge_weight), 1)
    top = constants.TOP_RESOLUTION * implied
    # Passes near the top keep small groups apart, but leave little to contract, so they come last.
    resolutions = np.geomspace(implied / 2, top, 5).astype(np.float32).tolist()
    second = run_pass(resolutions[0], 1)
    advance(2)
    is_clear = adjusted_rand_index(first, second) >= constants.CLEAR
    (least, most), (least_runs, most_runs) = constants.PASSES, constants.RUNS_PER_OCTAVE
    count = _affordable(network, 2 if is_clear else least, most)
    fingerprints = np.zeros(network.n, np.int64)
    for labels in [first, second, *parallel_map(move_and_anneal, range(2, count))]:
        fingerprints *= 6364136223846793005
        fingerprints += labels
    core_of = pieces(network, fingerprints)
    advance(1)
    per_octave = _affordable(network, 1 if is_clear else least_runs, most_runs)
    return Passes(core_of, top, per_octave)


def _affordable(network: Network, least: int, most: int) -> int:
    """How often to repeat a step. Small graphs need more repeats, and can have them."""
    return min(max(constants.WORK // (len(network.indices) + 1), least), most)
