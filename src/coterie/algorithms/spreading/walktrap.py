from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, triu

from coterie.core import progress
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.method import algorithm
from coterie.core.numerics.kernel import kernel, kernel_with
from coterie.core.parameter import Parameter
from coterie.core.trees import Tree

BATCH_WORK = 20_000_000  # The kernel returns after this many operations, so that Ctrl-C works.
BLOCK_COLUMNS = 32


class Agglomeration(NamedTuple):
    """A community is indexed by one of its nodes. The last three arrays list adjacent pairs."""

    profiles: Floats  # where walks from each community end, over the square roots of the strengths
    sizes: Floats
    clusters: Ints  # each community's number in the tree
    pairs: Ints
    costs: Floats  # how much the pair's merge would add to the squared distances within communities
    is_exact: Mask  # otherwise the cost is an estimate


@algorithm(
    output="tree",
    traits=["spreading"],
    weighted=True,
    parameters={
        "steps": Parameter(
            int, "the length of the walks", grid=(2, 3, 4, 5, 8), at_least=1, at_most=1000
        )
    },
    citation="Pons and Latapy (2005), ISCIS",
    dense_copies=1,
    revision=1,
)
def walktrap(adjacency: csr_array) -> Callable[[int], Tree]:
    """Merge adjacent groups from which short random walks reach the same places."""
    n, scaled = adjacency.shape[0], adjacency / adjacency.data.max()
    # As in the authors' program, each node gets a loop of its mean weight.
    looped = scaled + diags_array(scaled.sum(axis=1) / np.diff(adjacency.indptr))
    edges = triu(adjacency, format="coo")

    def tree(steps: int) -> Tree:
        pairs = np.column_stack([edges.row, edges.col]).astype(np.int64)
        costs, is_exact = np.empty(len(pairs)), np.zeros(len(pairs), bool)
        profiles = _walk_profiles(looped, steps)
        state = Agglomeration(profiles, np.ones(n), np.arange(n), pairs, costs, is_exact)
        for first in range(0, len(pairs), batch := 1 + BATCH_WORK // n):
            _measure(state, first, min(first + batch, len(pairs)))
        merges, n_merges, n_pairs = np.empty((n - 1, 2), np.int64), 0, len(pairs)
        with progress.step("Merging communities", n - 1) as advance:
            while n_pairs:
                before = n_merges
                n_merges, n_pairs = _merge_cheapest(state, merges, n_merges, n_pairs)
                advance(n_merges - before)
        return Tree(merges[:n_merges])

    return tree


def _walk_profiles(looped: csr_array, steps: int) -> Floats:
    """P^t D^(-1/2), between whose rows Euclidean distance is that of Pons and Latapy."""
    strengths = looped.sum(axis=1).clip(1e-300)
    walk, n = (diags_array(1 / strengths) @ looped).tocsr(), len(strengths)
    profiles = np.empty((n, n))
    for first in progress.track(range(0, n, BLOCK_COLUMNS), "Walking"):
        columns = slice(first, first + BLOCK_COLUMNS)
        block = np.eye(n, len(strengths[columns]), -first) * strengths[columns] ** -0.5
        for _ in range(steps):
            block = walk @ block
        profiles[:, columns] = block
    return profiles


@kernel_with(fastmath={"reassoc"})
def _measure(state: Agglomeration, first: int, stop: int) -> None:
    """Give these pairs their exact costs."""
    for pair in range(first, stop):
        one, other = state.pairs[pair, 0], state.pairs[pair, 1]
        own, theirs, squares = state.profiles[one], state.profiles[other], 0.0
        for node in range(len(own)):
            squares += (own[node] - theirs[node]) ** 2
        state.costs[pair] = squares / (1 / state.sizes[one] + 1 / state.sizes[other])
        state.is_exact[pair] = True


@kernel
def _merge_cheapest(
    state: Agglomeration, merges: Ints, n_merges: int, n_pairs: int
) -> tuple[int, int]:
    """Make a batch of merges. Returns the new counts of merges and of pairs."""
    n, costs, work = len(state.sizes), state.costs, 0
    while n_pairs and work < BATCH_WORK:
        work += n + n_pairs
        cheapest, least = 0, costs[0]
        for pair in range(n_pairs):
            if costs[pair] < least:
                cheapest, least = pair, costs[pair]
        if state.is_exact[cheapest]:
            kept, absorbed = state.pairs[cheapest, 0], state.pairs[cheapest, 1]
            merges[n_merges, 0] = state.clusters[kept]
            merges[n_merges, 1] = state.clusters[absorbed]
            state.clusters[kept] = n + n_merges
            n_merges += 1
            n_pairs = _merge(state, kept, absorbed, least, n_pairs)
        else:
            _measure(state, cheapest, cheapest + 1)
    return n_merges, n_pairs


@kernel
def _merge(state: Agglomeration, kept: int, absorbed: int, cost: float, n_pairs: int) -> int:
    """Unite two communities, update their pairs' costs, and return how many pairs remain.

    The update is Ward's, and is exact for a neighbour of both. A neighbour of just one is taken
    to be as costly to join to the other.
    """
    profiles, sizes, _, pairs, costs, is_exact = state
    joint = sizes[kept] + sizes[absorbed]
    first_pair = np.full(len(sizes), -1, np.int32)  # of each neighbour met so far
    first_cost, was_exact = np.empty(len(sizes)), np.empty(len(sizes), np.bool_)
    for pair in range(n_pairs - 1, -1, -1):
        end = 1 if pairs[pair, 1] == kept or pairs[pair, 1] == absorbed else 0
        side, third = pairs[pair, end], pairs[pair, 1 - end]
        if side != kept and side != absorbed:
            continue
        total, rest = joint + sizes[third], joint - sizes[side]
        own = (sizes[side] + sizes[third]) * costs[pair]
        if third != kept and third != absorbed and first_pair[third] < 0:
            first_pair[third], first_cost[third], was_exact[third] = pair, own, is_exact[pair]
            pairs[pair, 0], pairs[pair, 1] = kept, third
            costs[pair], is_exact[pair] = (own + rest * cost) / total, False
            continue
        twin = first_pair[third]
        if twin >= 0:
            costs[twin] = (first_cost[third] + own - sizes[third] * cost) / total
            is_exact[twin] = was_exact[third] & is_exact[pair]
        n_pairs -= 1  # the last pair, which has been dealt with, takes this one's place
        pairs[pair, 0], pairs[pair, 1] = pairs[n_pairs, 0], pairs[n_pairs, 1]
        costs[pair], is_exact[pair] = costs[n_pairs], is_exact[n_pairs]
        if first_pair[pairs[pair, 1]] == n_pairs:
            first_pair[pairs[pair, 1]] = pair
    share = sizes[absorbed] / joint
    for node in range(len(sizes)):
        profiles[kept, node] += share * (profiles[absorbed, node] - profiles[kept, node])
    sizes[kept] = joint
    return n_pairs
