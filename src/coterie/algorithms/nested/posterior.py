"""Other partitions that the graph could as well have given, from which confidence is read."""

import numpy as np

from coterie.algorithms.nested import constants
from coterie.algorithms.nested.analysis import Analysis
from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.sampler import sample_partition
from coterie.algorithms.nested.stability import Level
from coterie.algorithms.shared.network import pieces
from coterie.core.arrays import Ints
from coterie.core.numerics.seeds import State, substate
from coterie.core.numerics.threads import parallel_map

SAMPLES = (32, 128)  # for each level: the fewest, on a large graph, and the most
SWEEPS = 16
BETA = 1.0


def sample_count(n_edges: int) -> int:
    return int(np.clip(4 * constants.WORK // (n_edges + 1), *SAMPLES))


def posterior_samples(analysis: Analysis, level: Level, count: int, state: State) -> Ints:
    """Rows of labels, each the end of a Gibbs chain that starts from a run of the level's window.

    The runs differ in their numbers of communities, so the samples hold the doubt about k. For the
    doubt about the verdict, a share of them has no communities.
    """
    network, ensemble = analysis.network, analysis.ensemble
    nodes, runs = Cores.of_nodes(network), ensemble.runs[level.window]
    # Having no communities bears out the components of noise, but no community of a level.
    samples = np.tile(pieces(network), (count, 1))
    structured = round(count * analysis.evidence.chance_of_structure)
    if analysis.levels:
        samples[structured:] = np.arange(network.n)

    def sample(number: int) -> None:
        start, own = runs[number % len(runs)][ensemble.core_of], substate(state, number)
        samples[number] = sample_partition(nodes, start, own, np.ones(SWEEPS) * BETA)[0]

    parallel_map(sample, range(structured if len(runs) else 0))
    return samples
