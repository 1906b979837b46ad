import heapq
from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_expit

import coterie as ct
from coterie.core.numerics.seeds import generator
from coterie.core.progress import watched_by
from coterie.embeddings.shared.corpus import Corpus, corpus_of_edges
from coterie.embeddings.shared.skip_gram import skip_gram, starting_vectors
from coterie.embeddings.shared.training_examples import huffman_tree
from tests.graphs import karate


def path_to_root(tree, node):
    while tree.parents[node] >= 0:
        yield tree.parents[node], tree.branches[node]
        node = tree.parents[node]


@given(st.lists(st.integers(1, 100), min_size=1, max_size=40))
def test_the_huffman_code_is_as_short_as_any(counts):
    tree = huffman_tree(np.array(counts, float))
    codes = [tuple(branch for _, branch in path_to_root(tree, leaf)) for leaf in range(len(counts))]
    heap, shortest = sorted(counts), 0
    while len(heap) > 1:
        joined = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, joined)
        shortest += joined
    assert np.dot(counts, [len(code) for code in codes]) == shortest
    assert len(set(codes)) == len(counts)


def test_hierarchical_softmax_agrees_with_a_plain_twin():
    rng = generator(0)
    walks = (rng.choice([1, 1, 1, 2], size=(60, 5)).cumsum(axis=1) % 7).astype(np.int32)
    corpus = Corpus(lambda: iter(np.split(walks, 3)), np.bincount(walks.ravel()).astype(float))
    start = rng.normal(scale=0.3, size=(7, 19)).astype(np.float32)

    tree, vectors, inner = huffman_tree(corpus.visits), start.astype(float), np.zeros((13, 19))
    rates = iter(np.linspace(0.025, 0.0001, walks.size, endpoint=False))
    for walk in walks:
        for position, node in enumerate(walk):
            rate, (rows, answers) = (
                next(rates),
                map(list, zip(*path_to_root(tree, node), strict=True)),
            )
            for nearby in [each for each in (position - 1, position + 1) if 0 <= each < len(walk)]:
                vector = vectors[walk[nearby]].copy()
                errors = rate * (answers - expit(inner[rows] @ vector))
                vectors[walk[nearby]] += errors @ inner[rows]
                inner[rows] += np.outer(errors, vector)

    assert np.abs(vectors - start).max() > 0.05
    assert np.allclose(skip_gram(corpus, start, rng, window=1), vectors, atol=1e-3)


def test_negative_sampling_reaches_the_optimum_of_its_objective():
    weights, rng = np.array([[20.0, 2, 1], [2, 9, 3], [1, 3, 4]]), generator(0)
    strengths = weights.sum(axis=1)
    noise = 2 * np.outer(strengths, strengths**0.75 / (strengths**0.75).sum())

    def products(flat):
        return flat.reshape(3, -1) @ flat.reshape(3, -1).T

    def loss(flat):
        return -(weights * log_expit(products(flat)) + noise * log_expit(-products(flat))).sum()

    best = products(minimize(loss, rng.normal(size=9)).x)
    corpus = corpus_of_edges(csr_array(weights), rng, 300_000)
    vectors = skip_gram(corpus, starting_vectors(3, 8, rng), rng, window=1, negatives=2, tied=True)
    assert np.abs(best).max() > 0.4
    assert np.allclose(products(vectors), best, atol=0.06)


def test_training_reports_between_chunks_and_can_be_interrupted():
    amounts = []

    @contextmanager
    def watcher(description, total):
        def advance(amount):
            amounts.append(amount / total)
            raise KeyboardInterrupt

        yield advance

    with watched_by(watcher), pytest.raises(KeyboardInterrupt):
        ct.embeddings.node2vec(karate(), walks=1000)
    assert 0 < amounts[0] < 0.2
