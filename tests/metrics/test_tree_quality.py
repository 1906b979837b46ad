from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage

import coterie as ct
from coterie import metrics
from tests.graphs import small_graphs

PAIRS_FIRST = np.array([[0, 1, 1, 2], [2, 3, 1, 2], [4, 5, 2, 4]])


def random_tree(n, seed):
    """A linkage matrix, and a function for the least cluster that holds two leaves."""
    matrix = linkage(np.random.default_rng(seed).random((n, 2)))
    clusters = [{leaf} for leaf in range(n)]
    for left, right in matrix[:, :2].astype(int):
        clusters.append(clusters[left] | clusters[right])
    return matrix, lambda u, v: next(cluster for cluster in clusters if {u, v} <= cluster)


@given(small_graphs(), st.integers(0, 99))
def test_both_measures_match_their_definitions(graph, seed):
    assume(len(graph) > 4)
    matrix, least = random_tree(len(graph), seed)
    cost = sum(weight * len(least(u, v)) for u, v, weight in graph.edges(data="weight"))
    assert metrics.dasgupta_cost(graph, matrix) == pytest.approx(cost)

    labelled = set(graph) - {1}
    truth = [{node for node in labelled if node % 3 == rest} for rest in range(3)] + [{0, 2, 3}]
    shares = [
        len(least(u, v) & group) / len(least(u, v) & labelled)
        for group in truth
        for u, v in combinations(group, 2)
    ]
    assert metrics.dendrogram_purity(matrix, truth) == pytest.approx(np.mean(shares))


@pytest.mark.parametrize("seed", range(3))
def test_every_tree_of_a_clique_costs_the_same(seed):
    assert metrics.dasgupta_cost(nx.complete_graph(9), random_tree(9, seed)[0]) == (9**3 - 9) / 3


def test_a_hierarchy_is_matched_to_the_graph_by_name():
    tree = ct.Hierarchy(ct.read(nx.path_graph("abcd")), PAIRS_FIRST[:, :2], PAIRS_FIRST[:, 2])
    reordered = nx.Graph(["bc", "cd", "ab"])
    assert metrics.dasgupta_cost(reordered, tree) == 2 + 2 + 4
    assert metrics.dasgupta_cost(reordered, tree, normalised=True) == pytest.approx(8 / 12)
    assert metrics.dendrogram_purity(tree, [["a", "b"], ["c", "d"]]) == 1
    assert metrics.dendrogram_purity(tree, {"a": 0, "c": 0, "b": 1, "d": 1}) == 0.5
    with pytest.raises(ct.CoterieError, match="not the graph's nodes"):
        metrics.dasgupta_cost(nx.path_graph(4), tree)


@pytest.mark.parametrize("tree", [None, "tree", [1, 2], PAIRS_FIRST[::-1], PAIRS_FIRST * 2])
def test_what_is_no_tree_is_refused(tree):
    with pytest.raises(ct.CoterieError, match="linkage matrix"):
        metrics.dasgupta_cost(nx.path_graph(4), tree)
