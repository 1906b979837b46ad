import json
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import coterie as ct
from coterie.algorithms.overlapping._line_graph import edge_ends, edge_numbers, line_graph
from coterie.algorithms.overlapping.ganet_plus import _touching_edges
from coterie.algorithms.overlapping.linecomms import walk_between_edges
from tests.algorithms.overlapping.samples import adjacency_of, blurred
from tests.graphs import as_sets, karate, small_graphs


def slow_hlc(graph):
    def profile(node):
        row = np.array([graph[node].get(v, {"weight": 0})["weight"] for v in graph])
        return row + (np.array(graph) == node) * graph.degree(node, "weight") / graph.degree(node)

    def tanimoto(a, b):
        return round(a @ b / (a @ a + b @ b - a @ b), 10)

    def density(clusters):
        sizes = ((len(cluster), len(frozenset().union(*cluster))) for cluster in clusters)
        return round(sum(m * (m - n + 1) / (n - 2) / (n - 1) for m, n in sizes if n > 2), 9)

    similarities = {
        (frozenset([hub, a]), frozenset([hub, b])): tanimoto(profile(a), profile(b))
        for hub in graph
        for a, b in combinations(graph[hub], 2)
    }
    levels = []
    for cut in [*sorted(set(similarities.values())), 2]:
        links = nx.empty_graph(map(frozenset, graph.edges))
        links.add_edges_from(pair for pair, value in similarities.items() if value >= cut)
        levels.append(list(nx.connected_components(links)))
    return [frozenset().union(*cluster) for cluster in max(levels, key=density)]


@given(small_graphs())
def test_hlc_equals_its_slow_twin(graph):
    assert as_sets(ct.detect(graph, "hlc")) == as_sets(slow_hlc(graph))


def test_hlc_matches_the_reference(shared):
    cases = json.loads((shared / "notes/reference_values.json").read_text())["cdlib_on_karate"]
    (expected,) = (c["communities"] for c in cases if c["function"].endswith("link_community"))
    assert as_sets(ct.detect(karate(), "hlc")) == as_sets(expected)


def test_the_line_graph_equals_networkx():
    adjacency = adjacency_of(karate())
    edges = list(map(tuple, edge_ends(adjacency).tolist()))
    expected = nx.to_numpy_array(nx.line_graph(karate()), edges)
    assert (line_graph(adjacency, adjacency.data, adjacency.data).toarray() == expected).all()


@pytest.mark.parametrize("weighted", [False, True])
def test_linecomms_walks_from_edge_to_edge_by_weight(weighted):
    graph = blurred(0, weighted)
    graph.add_edge(0, len(graph))
    links = nx.to_numpy_array(graph)
    links /= links[links > 0].mean()
    edges = edge_ends(adjacency_of(graph)).tolist()
    expected = np.zeros((len(edges),) * 2)
    for (i, one), (j, other) in combinations(enumerate(edges), 2):
        for node in set(one) & set(other):
            weights = np.array([links[tuple(one)], links[tuple(other)]])
            expected[i, j] = expected[j, i] = np.mean(
                weights.prod() / (links[node].sum() - weights)
            )
    assert walk_between_edges(adjacency_of(graph)).toarray() == pytest.approx(expected)


@pytest.mark.parametrize("name", ["linecomms(share=0)", "ganet_plus", "hlc"])
def test_every_edge_lies_in_a_community(name):
    groups = as_sets(ct.detect(karate(), name))
    assert all(any({u, v} <= group for group in groups) for u, v in karate().edges)


def test_a_higher_share_drops_memberships_but_no_nodes():
    results = [ct.detect(karate(), "linecomms", share=share) for share in (0, 0.3, 1)]
    assert results[0].sizes.sum() > results[1].sizes.sum() > results[2].sizes.sum()
    assert not any(result.uncovered for result in results)


def test_edges_are_counted_within_clusters_as_on_the_line_graph():
    adjacency = adjacency_of(karate())
    links = line_graph(adjacency, adjacency.data, adjacency.data).toarray() > 0
    labels = np.random.default_rng(0).integers(4, size=(3, len(links)), dtype=np.int32)
    expected = [(links & (row[:, None] == row)).sum(axis=1) for row in labels]
    assert np.array_equal(
        _touching_edges(adjacency.indptr, edge_numbers(adjacency), labels), expected
    )
