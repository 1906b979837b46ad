from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from coterie.algorithms.spreading._second_order_map_equation import (
    ARRIVE,
    DEPART,
    Walk,
    codelength,
    move_states,
)
from coterie.core import progress
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.numerics.forests import groups_of_pairs
from coterie.core.parameter import Parameter

QUICK_TUNINGS, MAX_TUNINGS = 2, 20
FINE_START_LINKS = 1e6  # a start from single edges or states looks at every link between states
LEAST_GAIN = 1e-9  # bits


class Code(NamedTuple):
    communities: list[Ints]
    codelength: float  # bits per step
    one_level_codelength: float  # the same, without modules


@algorithm(
    family="spreading",
    output="cover",
    traits=["overlapping", "spreading"],
    weighted=True,
    parameters={"trials": Parameter(int, "the number of searches", default=10, at_least=1)},
    citation="Rosvall, Esquivel, Lancichinetti, West and Lambiotte (2014), Nature Communications "
    "5:4630",
)
def infomap_overlap(adjacency: csr_array, rng: np.random.Generator, trials: int) -> list[Ints]:
    """Compress a walk that remembers its last step, so that a node can be in several modules."""
    return shortest_code(adjacency, rng, trials).communities


def shortest_code(adjacency: csr_array, rng: np.random.Generator, trials: int = 10) -> Code:
    """The best two-level code found for a graph that has an edge. Lone nodes are in no module."""
    walk = Walk.on(adjacency.sorted_indices())
    nodes, states = walk.ends[:, ARRIVE], np.arange(adjacency.nnz)
    edges = np.minimum(states, walk.mirrors)
    ways_to_split = states, edges, nodes, walk.ends[:, DEPART]

    def renumber(keys: Ints) -> Ints:
        return np.unique(keys, return_inverse=True)[1]

    def start(trial: int) -> Ints:
        """Make a start: whole nodes suit little overlap, and stars, edges or states more."""
        stars = rng.permutation(len(walk.visits))[walk.ends].min(axis=1)
        is_sparse = (np.diff(walk.indptr) ** 2.0).sum() <= FINE_START_LINKS
        starts = (nodes, stars, edges, states) if is_sparse else (nodes, stars)
        return starts[trial % len(starts)]

    best = renumber(connected_components(adjacency, directed=False)[1][nodes])
    least = codelength(walk, best)
    for trial in progress.track(range(trials), "Searching for the shortest code"):
        fresh = _merge_modules(walk, renumber(start(trial)), rng)
        fresh, length = _tune_modules(walk, fresh, ways_to_split, rng, QUICK_TUNINGS)
        if length < least:
            best, fresh = fresh, best
        # Where the two solutions differ, the worse one suggests blocks for the better to move.
        best, shortened = _tune_modules(walk, best, (fresh,), rng, 1)
        if shortened < least - LEAST_GAIN:
            best, least = _tune_modules(walk, best, ways_to_split, rng, MAX_TUNINGS)

    one_level = codelength(walk, np.zeros_like(states))
    return Code(groups_of_pairs(nodes, best), least, one_level)


def _merge_modules(walk: Walk, modules: Ints, rng: np.random.Generator) -> Ints:
    """Move whole modules into each other, level after level."""
    while True:
        count, modules = modules.max(), move_states(walk, modules, modules, rng)
        if modules.max() == count:
            return modules


def _tune_modules(
    walk: Walk,
    modules: Ints,
    ways_to_split: tuple[Ints, ...],
    rng: np.random.Generator,
    rounds: int,
) -> tuple[Ints, float]:
    """Move parts of modules until that stops helping. Returns the codelength too."""
    length = codelength(walk, modules)
    for _ in range(rounds):
        for keys in ways_to_split:
            modules = move_states(walk, modules, keys, rng)
        modules = _merge_modules(walk, modules, rng)
        before, length = length, codelength(walk, modules)
        if length > before - LEAST_GAIN:
            break
    return modules, length
