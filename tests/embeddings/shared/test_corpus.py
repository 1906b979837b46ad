import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from coterie.core.numerics.seeds import generator
from coterie.embeddings.shared import corpus as module
from coterie.embeddings.shared.alias_tables import alias_table_of
from coterie.embeddings.shared.corpus import (
    biased_walker,
    corpus_of_edges,
    corpus_of_walks,
    plain_walker,
    walks_from,
)

EDGES = [(0, 1, 1), (0, 2, 3), (1, 2, 2), (1, 3, 0.5), (1, 4, 4), (3, 4, 1)]


@pytest.fixture
def adjacency():
    graph = nx.empty_graph(5)
    graph.add_weighted_edges_from(EDGES)
    return ct.read(graph).adjacency


@given(st.lists(st.floats(1e-9, 1e3) | st.sampled_from([0.0, 1.0, 2.0]), min_size=0, max_size=30))
def test_an_alias_table_holds_the_exact_chances(weights):
    weights = np.array([*weights, 0.5, 3.0])
    table = alias_table_of(weights)
    kept = np.minimum(table.chances, 1)
    chances = (kept + np.bincount(table.aliases, 1 - kept, len(weights))) / len(weights)
    assert np.allclose(chances, weights / weights.sum(), atol=1e-6)


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.25, 4), (4, 0.25), (1e-9, 1), (1e9, 1e9)])
def test_steps_have_the_chances_of_the_definition(adjacency, p, q):
    walks = walks_from(np.arange(100_000) % 5, biased_walker(adjacency, p, q), 3, generator(0))
    counts = np.zeros((5, 5, 5))
    np.add.at(counts, tuple(walks.T), 1 / 20_000)
    weights = adjacency.toarray()
    biases = np.where(np.eye(5), 1 / p, np.where(weights > 0, 1, 1 / q))
    onward = weights[None] * biases[:, None]
    first = weights / weights.sum(axis=1, keepdims=True)
    expected = first[:, :, None] * onward / onward.sum(axis=2, keepdims=True)
    assert np.allclose(counts, expected, atol=0.012)
    assert not counts[expected == 0].any()


@pytest.mark.parametrize("chunk", [4, 20, 70, 1000])
def test_a_corpus_is_the_same_each_time_it_is_read(adjacency, monkeypatch, chunk):
    monkeypatch.setattr(module, "CHUNK_STEPS", chunk)
    corpus = corpus_of_walks(plain_walker(adjacency), 5, generator(0), 7, 6)
    walks = np.vstack(list(corpus.chunks()))
    assert np.array_equal(walks, np.vstack(list(corpus.chunks())))
    assert np.bincount(walks[:, 0]).tolist() == [7] * 5
    assert np.array_equal(corpus.visits, np.bincount(walks.ravel()))


def test_edges_are_drawn_in_proportion_to_their_weight(adjacency):
    corpus = corpus_of_edges(adjacency, generator(0), 200_000)
    edges, shares = np.vstack(list(corpus.chunks())), np.zeros((5, 5))
    np.add.at(shares, tuple(edges.T), 1 / 200_000)
    assert np.allclose(shares, adjacency.toarray() / adjacency.sum(), atol=0.004)
    assert np.allclose(corpus.visits, np.bincount(edges.ravel()), rtol=0.03)
