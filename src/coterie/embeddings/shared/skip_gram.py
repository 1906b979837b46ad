"""Skip-gram (Mikolov et al. 2013), with hierarchical softmax or negative sampling.

A node stands for a few output units, each a logistic regression with its own row of weights. The
vectors of the nodes around it on a walk are trained to predict their targets.

On a large graph the nodes are split into two parts, each with outputs of its own. The parts
first train on their own outputs and then on each other's, so two threads never touch the same
row, and the result is the same on one.
"""

from functools import partial
from itertools import pairwise

import numpy as np
from scipy.special import expit

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel_with, prefetch
from coterie.core.numerics.simd import (
    LANES,
    aligned_copy,
    aligned_zeros,
    load,
    spread,
    store,
    total,
)
from coterie.core.numerics.threads import parallel_map
from coterie.core.parameter import Parameter
from coterie.core.progress import step
from coterie.embeddings.shared.corpus import Corpus
from coterie.embeddings.shared.training_examples import Examples, ExampleSampler

FIRST_RATE, LAST_RATE = 0.025, 0.0001
MOST_NEGATIVES = 100
SHARED_NODES = 2000  # above this many, training is shared between two parts
UNROLLED_DIM = 256
AHEAD = 2  # rows are prefetched this many examples ahead
SIGMOID_LIMIT, SIGMOID_SLOTS = 8, 2048
SIGMOID = expit(np.linspace(-SIGMOID_LIMIT, SIGMOID_LIMIT, SIGMOID_SLOTS + 1), dtype=np.float32)

WINDOW = Parameter(
    int, "how far apart on a walk nodes may be", default=5, at_least=1, at_most=10**6
)
NEGATIVES = Parameter(
    int, "the noise nodes for each pair", default=5, at_least=1, at_most=MOST_NEGATIVES
)


def starting_vectors(n_nodes: int, dim: int, rng: np.random.Generator) -> Floats:
    """Uniform within 0.5 / dim of the origin."""
    vectors = rng.random((n_nodes, dim), np.float32)
    vectors -= 0.5
    vectors /= dim
    return vectors


def skip_gram(
    corpus: Corpus,
    vectors: Floats,
    rng: np.random.Generator,
    *,
    window: int,
    negatives: int = 0,
    tied: bool = False,
) -> Floats:
    """Train float32 `vectors` in place, in one pass, and return them.

    Args:
        corpus: The walks.
        vectors: Where each node starts.
        rng: Draws windows and noise.
        window: The context of each position reaches from 1 to this many steps either way.
        negatives: The noise nodes for each pair. With 0, hierarchical softmax is used.
        tied: Under negative sampling, whether a node's vector is its context vector too.
    """
    n, dim = vectors.shape
    bounds = [0, n] if tied or n <= SHARED_NODES else [0, n // 2, n]
    parts = [range(*ends) for ends in pairwise(bounds)]
    samplers = [ExampleSampler(part, corpus.visits, window, negatives, rng) for part in parts]
    inputs = aligned_copy(vectors)
    weights = inputs if tied else aligned_zeros(n, dim)
    # A tuple's length is part of its type, so the kernel is compiled and unrolled for this width.
    blocks = (0,) * (weights.shape[1] // LANES) if dim <= UNROLLED_DIM else ()

    def train_part(walks: Ints, rate: float, turn: tuple[Examples, range]) -> None:
        examples, part = turn
        _train(walks, examples, part.start, part.stop, inputs, weights, rate, fall, blocks)

    steps = corpus.visits.sum()
    rate, fall = FIRST_RATE, (FIRST_RATE - LAST_RATE) / steps
    with step("Training skip-gram", steps) as advance:
        for walks in corpus.chunks():
            plans = parallel_map(partial(ExampleSampler.sample, walks=walks), samplers)
            for shift in range(len(parts)):
                turns = zip(plans, parts[shift:] + parts[:shift], strict=True)
                parallel_map(partial(train_part, walks, rate), turns)
            rate -= fall * walks.size
            advance(walks.size)
    vectors[:] = inputs[:, :dim]
    return vectors


@kernel_with(fastmath={"contract"})
def _train(
    walks: Ints,
    examples: Examples,
    first: int,
    end: int,
    vectors: Floats,
    weights: Floats,
    rate: float,
    fall: float,
    blocks: tuple[int, ...],
) -> None:
    """Train the vectors of the nodes from `first` to `end` on the examples."""
    positions, windows, starts, outputs, targets = examples
    width = LANES * len(blocks) or vectors.shape[1]
    length, nodes = walks.shape[1], walks.ravel()
    errors = np.empty(len(vectors) + MOST_NEGATIVES, np.float32)
    context = np.empty(length, np.int64)
    fetched = 0
    for example in range(len(positions)):
        coming = min(example + AHEAD, len(positions) - 1)
        for slot in range(starts[coming], starts[coming + 1]):
            for axis in range(0, width, LANES):
                prefetch(weights, outputs[slot] * width + axis)
        while fetched < min(positions[coming] + windows[coming], len(nodes)):
            if first <= nodes[fetched] < end:
                for axis in range(0, width, LANES):
                    prefetch(vectors, nodes[fetched] * width + axis)
            fetched += 1

        position, reach, count = positions[example], windows[example], 0
        start = position - position % length
        stop = min(start + length, position + reach + 1)
        for nearby in range(max(start, position - reach), stop):
            node = context[count] = nodes[nearby]
            count += (first <= node) & (node < end) & (nearby != position)

        pace = np.float32(rate - fall * position)
        low, high = np.uint32(starts[example]), np.uint32(starts[example + 1])
        for place in range(count):
            own = context[place] * width
            for slot in range(low, high):
                row, score = outputs[slot] * width, spread(np.float32(0))
                for axis in range(0, width, LANES):
                    score = score + load(vectors, own + axis) * load(weights, row + axis)
                errors[slot - low] = (targets[slot] - _sigmoid(total(score))) * pace
            for axis in range(0, width, LANES):
                vector, change = load(vectors, own + axis), spread(np.float32(0))
                for slot in range(low, high):
                    row, error = outputs[slot] * width + axis, spread(errors[slot - low])
                    weight = load(weights, row)
                    change = change + error * weight
                    store(weights, row, weight + error * vector)
                store(vectors, own + axis, load(vectors, own + axis) + change)


@kernel_with(forceinline=True)
def _sigmoid(score: np.float32) -> np.float32:
    slot = score * np.float32(SIGMOID_SLOTS / SIGMOID_LIMIT / 2)
    slot += np.float32(SIGMOID_SLOTS / 2 + 0.5)
    slot = slot if slot > 0 else np.float32(0)
    slot = slot if slot < SIGMOID_SLOTS else np.float32(SIGMOID_SLOTS)
    return SIGMOID[np.uint32(slot)]
