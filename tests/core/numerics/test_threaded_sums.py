"""Steps that a large graph shares among threads, against SciPy."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.sparse import csr_array, random_array
from scipy.sparse.csgraph import connected_components

from coterie.core.numerics import disjoint_sets
from coterie.core.trees import joined_weights


def random_graph(n, density):
    arcs = random_array((n, n), density=density, rng=0, format="csr")
    arcs.setdiag(0)
    return csr_array(arcs + arcs.T)


@pytest.mark.parametrize("threads", ["1", "3"])
def test_connected_pieces_are_the_components_of_the_inner_edges(threads, monkeypatch):
    monkeypatch.setenv("COTERIE_THREADS", threads)
    monkeypatch.setattr(disjoint_sets, "THREADED_ENDS", 0)
    graph, rng = random_graph(3000, 0.003), np.random.default_rng(0)
    labels = rng.integers(-(2**62), 2**62, 12)[rng.integers(12, size=3000)]
    inner = csr_array(graph.toarray() * (labels[:, None] == labels))
    found = disjoint_sets.connected_pieces(graph.indptr, graph.indices, labels)
    assert found.tolist() == connected_components(inner)[1].tolist()


def test_the_weights_of_merges_add_up_to_the_weight_inside_each_cut():
    graph = random_graph(900, 0.6)  # enough entries for several spans of rows
    tree = linkage(np.random.default_rng(0).normal(size=(900, 2)), "ward")
    weights = joined_weights(tree[:, :2].astype(np.int64), graph)
    for k in (1, 7, 300):
        labels = cut_tree(tree, k).ravel()
        inside = (graph.toarray() * (labels[:, None] == labels)).sum() / 2
        assert weights[: 900 - k].sum() == pytest.approx(inside)
