"""Other partitions that the graph could as well have given, from which confidence is read."""

import numpy as np

from coterie.algorithms.nested import constants
from coterie.algorithms.nested.analysis import Analysis
from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.sampler import sample_partition
from coterie.algorithms.nested.stability import Level
from coterie.core.arrays import Ints
from coterie.core.numerics.seeds import State, substate
from coterie.core.numerics.threads import parallel_map

SAMPLES = (32, 128)  # for each level: the fewest, on a large graph, and the most
SWEEPS = 16
BETA = 1.0
SHRINK = 0.0


def sample_count(n_edges: int) -> int:
    return int(np.clip(4 * constants.WORK // (n_edges + 1), *SAMPLES))


def posterior_samples(analysis: Analysis, level: Level, count: int, state: State) -> Ints:
    """Rows of labels. Each is the end of a Gibbs chain that starts from a run of the level's window.

    The runs differ in their numbers of communities, so the samples hold the doubt about k. For the
    doubt about the verdict, a share of them has no communities at all.
    """
    nodes, ensemble = Cores.of_nodes(analysis.network), analysis.ensemble
    runs, schedule = ensemble.runs[level.window], np.full(SWEEPS, BETA)
    cutoff = int(len(runs) * SHRINK)
    runs = runs[cutoff : len(runs) - cutoff]
    samples = np.zeros((count, analysis.network.n), np.int32)

    def sample(number: int) -> None:
        start = runs[number % len(runs)][ensemble.core_of]
        samples[number] = sample_partition(nodes, start, substate(state, number), schedule)[0]

    parallel_map(sample, range(round(count * analysis.evidence.chance_of_structure)))
    return samples
