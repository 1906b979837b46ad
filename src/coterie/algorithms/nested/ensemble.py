"""Independent runs at every resolution. All else in the default method is read from them."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from coterie.algorithms.nested import constants
from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.passes import Passes
from coterie.algorithms.nested.planted_partition import (
    description_length_gain,
    modularity,
    tally_communities,
)
from coterie.algorithms.nested.random_start import random_start
from coterie.algorithms.nested.sampler import anneal_partition
from coterie.algorithms.nested.subdivision import FEW_SWEEPS
from coterie.algorithms.shared.contraction import contract_network
from coterie.algorithms.shared.local_moving import MAX_SWEEPS, maximise_from
from coterie.algorithms.shared.network import Network, pieces
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.memory import more_memory, require_memory
from coterie.core.numerics.seeds import State, substate
from coterie.core.numerics.threads import parallel_map

# The resolution stops falling here, or once a run has this share of the best run's merit.
LOWEST_RESOLUTION, LEAST_MERIT = 2**-8, 0.05
BYTES_A_LABEL = 24  # of one core in one run, with the votes and the agreements made from it


class Ensemble(NamedTuple):
    cores: Cores
    core_of: Ints  # for each node
    runs: Ints  # a row of labels of the cores for each run, by falling resolution
    merits: Floats  # of each run
    per_octave: int  # the number of runs over which the resolution halves


class _Run(NamedTuple):
    labels: Ints
    gain: float  # in description length, per node
    modularity: float

    @property
    def merit(self) -> float:
        """How much the run explains. Where no run explains anything, modularity decides."""
        return max(self.gain, 0) + constants.MODULARITY_VOTE * max(self.modularity, 1e-6)


def run_ensemble(cores: Cores, passes: Passes, state: State) -> Ensemble:
    """Run on the cores from the top resolution down to where everything merges."""
    core_of, top, per_octave = passes
    n_components = pieces(cores.network).max() + 1
    least = constants.RUNS_PER_OCTAVE[0]
    runs: dict[Fraction, _Run] = {}

    def run(octave: Fraction) -> None:
        """Louvain's method at the resolution top / 2 ** octave, and then the sampler."""
        own = substate(state, octave.denominator, octave.numerator)
        resolution = top * 2.0 ** -float(octave)
        # The finer run is a window away, so the runs of one window stay independent.
        finer = runs.get(octave - constants.WINDOW) if per_octave < 2 * least else None
        if finer and finer.gain > 0:
            coarse = contract_network(cores.network, finer.labels)
            labels = _louvain(coarse, resolution, own)[finer.labels]
        else:
            labels = _louvain(cores.network, resolution, own)
        if labels.max() < n_components:
            tallies = tally_communities(cores, labels)
        else:
            labels, tallies = anneal_partition(cores, labels, own)
        gain = description_length_gain(tallies, cores.edge_weight) / len(core_of)
        runs[octave] = _Run(labels, float(gain), float(modularity(tallies)))

    def is_last(octave: Fraction) -> bool:
        has_faded = runs[octave].merit < LEAST_MERIT * max(each.merit for each in runs.values())
        return runs[octave].labels.max() < n_components or (octave > 0 and has_faded)

    # One run an octave finds the range, and the others then fill it in.
    octaves = int(np.log2(top / LOWEST_RESOLUTION))
    while len(runs) < octaves:
        pair = Fraction(len(runs)), Fraction(len(runs) + 1)
        parallel_map(run, pair)
        octaves = min([octaves, *(int(octave) + 1 for octave in filter(is_last, pair))])
        # In a large, clear graph, one test can spare all the runs that would only merge at random.
        if per_octave < least and len(runs) == 2:
            is_nested = _form_groups(cores.contract(runs[pair[1]].labels), substate(state, 0, 1))
            octaves = octaves if is_nested else 2
    wanted = [Fraction(step, per_octave) for step in range(octaves * per_octave)]
    step = f"{len(wanted)} runs on {cores.network.n:,} groups of nodes"
    require_memory(BYTES_A_LABEL * len(wanted) * cores.network.n, step, more_memory())
    stride = constants.WINDOW * per_octave
    chains = [wanted[first::stride] for first in range(stride) if first % per_octave]
    parallel_map(lambda chain: list(map(run, chain)), chains)
    merits = np.array([runs[octave].merit for octave in wanted])
    labels = np.array([runs[octave].labels for octave in wanted])
    return Ensemble(cores, core_of, labels, merits, per_octave)


def _form_groups(communities: Cores, state: State) -> bool:
    """Whether groups of the communities shorten the description of the edges between them."""
    between = communities.network.without_loops()
    if not len(between.indices):
        return False
    labels = _louvain(between, 1.0, state, FEW_SWEEPS)
    tallies = tally_communities(Cores.of_nodes(between), labels)
    return bool(description_length_gain(tallies, communities.edge_weight) > 0)


def _louvain(network: Network, resolution: float, state: State, sweeps: int = MAX_SWEEPS) -> Ints:
    start = random_start(network, network.per_volume(resolution), state)
    return maximise_from(network, resolution, state, sweeps, start)
