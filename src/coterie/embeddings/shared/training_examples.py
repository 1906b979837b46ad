"""Skip-gram's training examples: the output units that stand for a node, with their targets.

Under hierarchical softmax the outputs are the inner nodes on its path in a Huffman tree. Under
negative sampling they are the node itself, with target 1, and a few noise nodes, with target 0.
"""

from typing import NamedTuple

import numpy as np

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.seeds import State, below, new_state
from coterie.embeddings.shared.alias_tables import AliasTable, alias_table_of, draw

NOISE_EXPONENT = 0.75


class HuffmanTree(NamedTuple):
    """Leaves 0..n-1, then inner nodes in order of weight. The root's parent is -1."""

    parents: Ints
    branches: Floats  # 0 or 1: which child of its parent each is


class Examples(NamedTuple):
    """Positions in a chunk of walks, each with the outputs that its context must predict."""

    positions: Ints  # counted through the whole chunk
    windows: Ints
    starts: Ints  # where each example's outputs begin
    outputs: Ints  # rows of the weights
    targets: Floats


class ExampleSampler:
    """Makes the examples for one part of the nodes."""

    def __init__(
        self, part: range, visits: Floats, window: int, negatives: int, rng: np.random.Generator
    ) -> None:
        own = visits[part.start : part.stop]
        if negatives:
            tree = HuffmanTree(np.empty(0, np.int32), np.empty(0, np.float32))
            noise, self._most_outputs = alias_table_of(own**NOISE_EXPONENT), negatives + 1
        else:
            tree, noise = huffman_tree(own), alias_table_of(np.ones(1))
            self._most_outputs = _height(tree)
        # Each part trains on half of an example's context, so one draw of noise serves two.
        reuse = 1 if len(part) == len(visits) else 2
        self._task = part.start, part.stop, tree, noise, negatives, reuse, window, new_state(rng)

    def sample(self, walks: Ints) -> Examples:
        positions, windows, starts = np.zeros((3, walks.size + 1), np.int64)
        room = walks.size * self._most_outputs
        arrays = starts, np.empty(room, np.int32), np.empty(room, np.float32)
        count = _fill_examples(walks.ravel(), *self._task, Examples(positions, windows, *arrays))
        return Examples(positions[:count], windows, *arrays)


def huffman_tree(counts: Floats) -> HuffmanTree:
    size = 2 * len(counts) - 1
    tree = HuffmanTree(np.full(size, -1, np.int32), np.zeros(size, np.float32))
    totals = np.r_[counts, np.full(len(counts) - 1, np.inf)]
    _join_rarest(np.argsort(counts, kind="stable"), totals, *tree)
    return tree


def _height(tree: HuffmanTree) -> int:
    """The first inner node joins the two rarest leaves, and no leaf lies deeper than they."""
    node, height = (len(tree.parents) + 1) // 2, 0
    while 0 <= node < len(tree.parents):
        node, height = tree.parents[node], height + 1
    return height


@kernel
def _join_rarest(order: Ints, totals: Floats, parents: Ints, branches: Floats) -> None:
    n = len(order)
    leaf, inner = 0, n
    for parent in range(n, 2 * n - 1):
        total = 0.0
        for branch in range(2):
            if leaf < n and totals[order[leaf]] <= totals[inner]:
                child, leaf = order[leaf], leaf + 1
            else:
                child, inner = inner, inner + 1
            parents[child], branches[child] = parent, branch
            total += totals[child]
        totals[parent] = total


@kernel
def _fill_examples(
    nodes: Ints,
    first: int,
    end: int,
    tree: HuffmanTree,
    noise: AliasTable,
    negatives: int,
    reuse: int,
    window: int,
    state: State,
    examples: Examples,
) -> int:
    """Make an example of each visit to the nodes from `first` to `end`. Returns their number."""
    positions, windows, starts, outputs, targets = examples
    count = 0
    for position in range(len(nodes)):
        positions[count] = position
        count += (first <= nodes[position]) & (nodes[position] < end)
    for example in range(count):
        node, slot = nodes[positions[example]] - first, starts[example]
        if negatives:
            # One draw of noise serves the whole window, which keeps its rows in the cache.
            outputs[slot], targets[slot], is_fresh = first + node, 1, example % reuse == 0
            for slot in range(starts[example] + 1, starts[example] + 1 + negatives):
                earlier = outputs[slot - negatives - 1]
                outputs[slot] = first + draw(noise, 0, state) if is_fresh else earlier
                targets[slot] = 0
            slot += 1
        else:
            while tree.parents[node] >= 0:
                outputs[slot] = first + tree.parents[node] - (end - first)
                targets[slot] = tree.branches[node]
                node, slot = tree.parents[node], slot + 1
        starts[example + 1], windows[example] = slot, 1 + below(state, window)
    return count
