"""Other partitions that the graph could as well have given, from which confidence is read."""

import numpy as np

from coterie.algorithms.nested import constants
from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.fit import Fit
from coterie.algorithms.nested.planted_partition import description_length_gain
from coterie.algorithms.nested.sampler import sample_partition
from coterie.algorithms.nested.stability import Level
from coterie.algorithms.shared.agglomeration import labels_after
from coterie.algorithms.shared.network import pieces
from coterie.core.arrays import Ints
from coterie.core.numerics.seeds import State, substate
from coterie.core.numerics.threads import parallel_map


def sample_count(n_edges: int) -> int:
    return int(np.clip(4 * constants.WORK // (n_edges + 1), *constants.SAMPLES))


def posterior_samples(fit: Fit, level: Level, count: int, state: State) -> Ints:
    """Rows of labels, each the end of a Gibbs chain that starts from a run of the level's window.

    The runs differ in their numbers of communities, so the samples hold the doubt about k. A chain
    that describes the graph much worse than the level does is stuck, and starts again from the
    level. For the doubt about the verdict, a share of the samples has no communities.
    """
    network, ensemble = fit.network(), fit.ensemble
    nodes, runs = Cores.of_nodes(network), ensemble.runs[level.window]
    own, schedule = labels_after(fit.forest[: level.cut], network.n), np.ones(constants.CHAIN)

    def chain(start: Ints, number: int) -> tuple[Ints, float]:
        labels, tallies = sample_partition(nodes, start, substate(state, number), schedule)
        return labels, float(description_length_gain(tallies, nodes.edge_weight))

    def sample(number: int) -> None:
        labels, gain = chain(runs[number * len(runs) // structured][ensemble.core_of], number)
        is_stuck = gain < own_gain - constants.STUCK * abs(own_gain)
        samples[number] = chain(own, number)[0] if is_stuck else labels

    # A sample without communities confirms the components of noise, but contradicts every level.
    samples = np.tile(pieces(network), (count, 1))
    structured = round(count * fit.evidence.chance_of_structure)
    if fit.levels:
        samples[structured:] = np.arange(network.n)
    if structured and len(runs):
        own_gain = chain(own, count)[1]
        parallel_map(sample, range(structured))
    return samples
