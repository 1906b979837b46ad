from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from coterie.core.cleaning import graph_from_edges, graph_from_matrix
from coterie.core.errors import InputError

N = 4
NODES = st.integers(0, N - 1)


def rows_with(weights):
    return st.lists(st.tuples(NODES, NODES, weights), max_size=12)


def graph_of(rows):
    return graph_from_edges("abcd", *np.array(rows, float).reshape(-1, 3).T)


@given(rows_with(st.integers(0, 3)), st.booleans())
def test_cleaning_agrees_with_a_plain_count(rows, both_ways):
    rows = rows + [(v, u, weight) for u, v, weight in rows if both_ways]
    arcs = Counter()
    for u, v, weight in rows:
        arcs[u, v] += weight * (u != v)
    matrix = np.array([[arcs[u, v] for v in range(N)] for u in range(N)])
    graph = graph_of(rows)
    expected = matrix if (matrix == matrix.T).all() else matrix + matrix.T
    assert (graph.adjacency.toarray() == expected).all()
    counts = graph.reading
    dropped = counts.loops + counts.zero_weights + counts.repeats + counts.mirrored
    assert counts.rows == len(rows) == graph.n_edges + dropped


@given(rows_with(st.floats(0.001, 10)), st.randoms())
def test_the_order_of_rows_changes_no_bit(rows, rng):
    shuffled = rng.sample(rows, len(rows))
    assert (graph_of(rows).adjacency != graph_of(shuffled).adjacency).nnz == 0


def test_many_repeats_add_up_alike_in_any_order():
    rng = np.random.default_rng(0)
    rows = np.column_stack([rng.integers(N, size=(500, 2)), rng.random(500)])
    graph = graph_of(rows)
    assert (graph.adjacency != graph_of(rng.permutation(rows)).adjacency).nnz == 0
    assert graph.adjacency.sum() / 2 == pytest.approx(rows[rows[:, 0] != rows[:, 1], 2].sum())


def test_an_edge_listed_both_ways_counts_once():
    graph = graph_of([(0, 1, 1), (1, 0, 1), (1, 2, 1), (2, 1, 1)])
    assert (graph.n_edges, graph.weighted, graph.reading.mirrored) == (2, False, 2)


def test_loops_and_zero_weights_leave_their_nodes():
    graph = graph_of([(0, 1, 0), (1, 2, 0), (3, 3, 1)])
    assert (graph.n_nodes, graph.n_edges) == (4, 0)
    assert (graph.reading.zero_weights, graph.reading.loops) == (2, 1)


@pytest.mark.parametrize("weight", [-np.inf, np.inf, np.nan])
def test_a_bad_weight_is_refused_with_its_row(weight):
    with pytest.raises(InputError, match=r"Row 2 \('b' to 'c'\)"):
        graph_of([(0, 1, 1), (1, 2, weight)])


@given(rows_with(st.integers(0, 3)), st.booleans())
def test_dense_and_sparse_matrices_agree_and_are_left_alone(rows, symmetric):
    dense = np.zeros((N, N))
    for u, v, weight in rows:
        dense[u, v] = weight
    dense += dense.T * symmetric
    given_matrix = csr_array(dense)
    graph = graph_from_matrix(given_matrix)
    assert (graph.adjacency != graph_from_matrix(dense).adjacency).nnz == 0
    assert graph.adjacency.indices.dtype == np.int32
    assert not np.shares_memory(graph.adjacency.data, given_matrix.data)
    assert (given_matrix.toarray() == dense).all()
