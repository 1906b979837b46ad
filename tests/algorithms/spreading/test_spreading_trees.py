import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import coterie as ct
from coterie.algorithms.shared.igraph_bridge import as_igraph
from coterie.algorithms.spreading import _divisive
from coterie.algorithms.spreading.currentflow import currentflow
from coterie.algorithms.spreading.edgebetween import edgebetween, path_betweenness
from coterie.algorithms.spreading.paris import paris
from coterie.algorithms.spreading.walktrap import walktrap
from tests.bare import blurred, cdlib_on_karate, cut_of, linked_graphs, matrix_of
from tests.graphs import as_sets, karate


@pytest.mark.parametrize(
    ("function", "method"), [("girvan_newman", "edgebetween"), ("walktrap", "walktrap(steps=4)")]
)
def test_karate_is_divided_as_in_cdlib(shared, function, method):
    assert as_sets(ct.detect(karate(), method)) == cdlib_on_karate(shared, function)


def test_paris_halves_karate_as_in_cdlib_but_for_a_tie(shared):
    # Node 28's side depends on a tie, which the seed breaks.
    answers = [as_sets(ct.detect(karate(), "paris", k=2, seed=seed)) for seed in range(20)]
    assert answers.count(cdlib_on_karate(shared, "paris")) > 10
    assert len({frozenset(half - {28} for half in answer) for answer in answers}) == 1


def test_girvan_newman_reaches_the_published_modularity_on_karate():
    tree = ct.hierarchy(karate(), "edgebetween")
    assert (tree.best_k, round(tree.modularity[5], 3)) == (5, 0.401)


@given(linked_graphs().filter(nx.is_connected))
def test_path_betweenness_is_networkxs(graph):
    ends, expected = (
        np.array(graph.edges).T.copy(),
        nx.edge_betweenness_centrality(graph, normalized=False),
    )
    found = path_betweenness(len(graph), ends, np.ones(graph.size()))
    assert found == pytest.approx([expected[edge] for edge in graph.edges])


@pytest.mark.parametrize("seed", range(3))
def test_weighted_girvan_newman_is_igraphs_at_every_level(seed):
    graph = blurred(seed)
    theirs = igraph.Graph.from_networkx(graph).community_edge_betweenness(weights="weight")
    tree = edgebetween.function(matrix_of(graph), None)
    assert all(cut_of(tree, 30, k) == as_sets(theirs.as_clustering(k)) for k in range(1, 31))


def test_current_flow_cuts_where_networkx_would():
    graph = blurred(0)
    tree = currentflow.function(matrix_of(graph), None)
    while len(pieces := list(nx.connected_components(graph))) < 8:
        assert cut_of(tree, 30, len(pieces)) == as_sets(pieces)
        currents = {}
        for piece in (graph.subgraph(nodes).copy() for nodes in pieces if len(nodes) > 1):
            # networkx counts each pair of terminals as a half.
            currents |= nx.edge_current_flow_betweenness_centrality(piece, False, "weight")
        graph.remove_edge(*max(currents, key=lambda e: currents[e] / graph.edges[e]["weight"]))


@pytest.mark.parametrize("method", ["edgebetween", "currentflow"])
def test_batches_find_planted_groups_and_a_batch_of_one_stays_exact(method, monkeypatch):
    graph = nx.planted_partition_graph(4, 15, 0.7, 0.04, seed=0)
    exact = ct.hierarchy(graph, method)
    monkeypatch.setattr(_divisive, "EXACT_WORK", 1)
    batched = ct.hierarchy(graph, method)
    assert as_sets(batched.cut()) == as_sets(graph.graph["partition"])
    assert not np.array_equal(batched.merges, exact.merges)
    assert np.array_equal(ct.hierarchy(graph, method, batch=1).merges, exact.merges)


def test_a_batch_may_be_larger_than_the_graph():
    assert ct.hierarchy(karate(), "edgebetween", batch=10**6).cut(3).k == 3


@given(linked_graphs())
def test_each_merge_of_paris_joins_a_nearest_pair(graph):
    adjacency = matrix_of(graph)
    tree, weights = paris.function(adjacency), adjacency.toarray()
    clusters = {node: [node] for node in graph}

    def distance(first, second):
        between = weights[np.ix_(first, second)].sum() * weights.sum()
        return weights[first].sum() * weights[second].sum() / between if between else np.inf

    assert len(tree.merges) == len(graph) - nx.number_connected_components(graph)
    for step, (pair, height) in enumerate(zip(tree.merges, tree.heights, strict=True)):
        least = min(distance(a, b) for a in clusters.values() for b in clusters.values() if a != b)
        first, second = clusters.pop(pair[0]), clusters.pop(pair[1])
        assert (height, distance(first, second)) == pytest.approx((least, least))
        clusters[len(graph) + step] = first + second


@pytest.mark.parametrize("steps", [1, 4])
@pytest.mark.parametrize(
    "graph",
    [blurred(0), nx.disjoint_union(blurred(1), blurred(2)), nx.gnm_random_graph(900, 9000, 0)],
    ids=["weighted", "disconnected", "several batches"],
)
def test_walktrap_makes_the_merges_of_igraph(graph, steps):
    rng = np.random.default_rng(0)
    nx.set_edge_attributes(graph, {edge: rng.uniform(1, 3) for edge in graph.edges}, "weight")
    adjacency = matrix_of(graph)
    expected = as_igraph(adjacency).community_walktrap("weight", steps).merges
    assert np.array_equal(np.sort(walktrap.function(adjacency)(steps).merges), np.sort(expected))
