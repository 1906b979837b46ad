"""Random walks, made a chunk at a time so that a corpus is never held in memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, draw_seed, new_state, uniform
from coterie.core.parameter import Parameter
from coterie.embeddings.shared.alias_tables import (
    AliasTable,
    alias_table_by_row,
    alias_table_of,
    draw,
)

# Fills in the rest of each row of an array whose first column holds the starts.
Walker: TypeAlias = Callable[[Ints, State], None]

CHUNK_STEPS = 2**17
# A small graph gets more walks from each node, as they are cheap and each carries little signal.
SMALL_CORPUS_STEPS = 2**16
FEWEST_WALKS, MOST_WALKS = 10, 80

WALK_PARAMETERS = {
    "walks": Parameter(int, "the number of walks from each node", at_least=1),
    "length": Parameter(int, "the nodes in a walk", default=40, at_least=2, at_most=10**6),
}


@dataclass(frozen=True)
class Corpus:
    """Walks of one length. Each call of `chunks` makes the same ones anew, a walk to a row."""

    chunks: Callable[[], Iterator[Ints]]
    visits: Floats  # how often each node occurs, or is expected to


def suitable_walks(n_nodes: int, length: int) -> int:
    return int(np.clip(SMALL_CORPUS_STEPS / n_nodes / length, FEWEST_WALKS, MOST_WALKS))


def corpus_of_walks(
    walker: Walker, n_nodes: int, rng: np.random.Generator, walks: int | None, length: int
) -> Corpus:
    """`walks` rounds, each of one walk from every node, in a new order."""
    rounds = walks or suitable_walks(n_nodes, length)
    rows = max(1, CHUNK_STEPS // length)
    together, seed = max(1, rows // n_nodes), draw_seed(rng)

    def chunks() -> Iterator[Ints]:
        rng = np.random.default_rng(seed)
        for done in range(0, rounds, together):
            orders = [rng.permutation(n_nodes) for _ in range(min(together, rounds - done))]
            starts = np.concatenate(orders)
            for first in range(0, len(starts), rows):
                yield walks_from(starts[first : first + rows], walker, length, rng)

    visits = np.zeros(n_nodes)
    for chunk in chunks():
        np.add.at(visits, chunk.ravel(), 1.0)
    return Corpus(chunks, visits)


def corpus_of_edges(adjacency: csr_array, rng: np.random.Generator, samples: int) -> Corpus:
    """Edges drawn in proportion to their weight, as walks of two nodes."""
    strengths, seed = adjacency.sum(axis=1), draw_seed(rng)
    sources, walker = alias_table_of(strengths), plain_walker(adjacency)

    def chunks() -> Iterator[Ints]:
        rng = np.random.default_rng(seed)
        for done in range(0, samples, CHUNK_STEPS):
            # One step from row 0, the only row of `sources`, draws a source.
            picks = np.zeros((min(CHUNK_STEPS, samples - done), 2), np.int32)
            _walk(sources, picks, new_state(rng))
            yield walks_from(picks[:, 1], walker, 2, rng)

    return Corpus(chunks, 2 * samples * strengths / strengths.sum())


def walks_from(starts: Ints, walker: Walker, length: int, rng: np.random.Generator) -> Ints:
    walks = np.empty((len(starts), length), np.int32)
    walks[:, 0] = starts
    walker(walks, new_state(rng))
    return walks


def plain_walker(adjacency: csr_array) -> Walker:
    """Each step picks a neighbour in proportion to the weight. Every node must have one."""
    steps = alias_table_by_row(adjacency)
    return lambda walks, state: _walk(steps, walks, state)


def biased_walker(adjacency: csr_array, p: float, q: float) -> Walker:
    """Weights count 1/p to go back, 1 to stay beside the last node, and 1/q to move away."""
    if p == q == 1:
        return plain_walker(adjacency)
    steps, biases = alias_table_by_row(adjacency), np.array([1 / p, 1, 1 / q])
    biases /= biases.max()
    return lambda walks, state: _walk_with_memory(steps, adjacency.data, biases, walks, state)


@kernel
def _walk(steps: AliasTable, walks: Ints, state: State) -> None:
    # All walks advance together, so that their waits for memory overlap.
    for position in range(1, walks.shape[1]):
        for walk in range(len(walks)):
            walks[walk, position] = draw(steps, walks[walk, position - 1], state)


@kernel
def _walk_with_memory(
    steps: AliasTable, weights: Floats, biases: Floats, walks: Ints, state: State
) -> None:
    """Rejection sampling, which needs no table for each pair of edges."""
    indptr, neighbours = steps.indptr, steps.columns
    for walk in range(len(walks)):
        walks[walk, 1] = draw(steps, walks[walk, 0], state)
        for position in range(2, walks.shape[1]):
            last, here = walks[walk, position - 2], walks[walk, position - 1]
            for _ in range(indptr[here], indptr[here + 1]):
                chosen = draw(steps, here, state)
                if uniform(state) < biases[_hops(indptr, neighbours, last, chosen)]:
                    break
            else:
                # After as many rejections as there are neighbours, sampling from all their weights
                # is cheaper.
                total = 0.0
                for edge in range(indptr[here], indptr[here + 1]):
                    bias = biases[_hops(indptr, neighbours, last, neighbours[edge])]
                    total += weights[edge] * bias
                    if uniform(state) * total < weights[edge] * bias:
                        chosen = neighbours[edge]
            walks[walk, position] = chosen


@kernel
def _hops(indptr: Ints, neighbours: Ints, source: int, target: int) -> int:
    """The distance between two nodes that are known to be at most two steps apart."""
    if source == target:
        return 0
    low, high = indptr[source], indptr[source + 1] - 1
    while low < high:
        middle = (low + high) // 2
        if neighbours[middle] < target:
            low = middle + 1
        else:
            high = middle
    return 1 if neighbours[low] == target else 2
