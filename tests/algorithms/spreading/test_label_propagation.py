from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import coterie as ct
from coterie.algorithms.shared.rows import Rows
from coterie.algorithms.spreading._propagation import connected_communities, heaviest_label
from coterie.algorithms.spreading.copra import _propagate
from coterie.algorithms.spreading.lpa_semisync import lpa_semisync
from coterie.algorithms.spreading.lpanni import importance_and_influence
from coterie.core.numerics.seeds import new_state
from tests.bare import blurred, groups_of, linked_graphs, matrix_of
from tests.graphs import as_sets

# Node 12 has three neighbours in each of two 6-cliques.
BETWEEN = nx.caveman_graph(2, 6)
BETWEEN.add_edges_from((12, other) for other in (0, 1, 2, 6, 7, 8))


def pulls(graph, labels, node):
    totals = Counter()
    for other, edge in graph[node].items():
        totals[labels[other]] += edge["weight"]
    return totals


def test_ties_are_broken_evenly_unless_the_incumbent_is_in_them():
    state, seen = new_state(np.random.default_rng(0)), np.arange(4)

    def winners(own):
        weight_to = (np.array([0.3, 0.1 + 0.2, 0.2, 0.3]) for _ in range(900))
        return Counter(heaviest_label(each, seen, 4, own, state) for each in weight_to)

    assert winners(3) == {3: 900}
    assert winners(2) == pytest.approx({0: 300, 1: 300, 3: 300}, abs=50)


@pytest.mark.parametrize("method", ["labelperc", "flpa", "lpa_semisync"])
@given(graph=linked_graphs())
def test_each_node_ends_with_a_heaviest_label(method, graph):
    labels = dict(zip(graph, ct.detect(graph, method).labels, strict=True))
    for node in graph:
        totals = pulls(graph, labels, node)
        assert totals[labels[node]] == pytest.approx(max(totals.values()))


@pytest.mark.parametrize("seed", range(10))
def test_semisynchronous_propagation_is_networkxs(seed):
    graph = nx.connected_watts_strogatz_graph(60, 4, 0.2, seed=seed)
    expected = as_sets(nx.community.label_propagation_communities(graph))
    assert groups_of(lpa_semisync.function(matrix_of(graph))) == expected


def test_holders_are_split_into_pieces_and_nested_pieces_dropped():
    pairs = sorted([(0, 0), (1, 0), (2, 0), (4, 0), (5, 0), (1, 1), (2, 1), (2, 2), (3, 2)])
    found = connected_communities(matrix_of(nx.path_graph(6)), *np.array(pairs).T)
    assert as_sets(found) == as_sets([[0, 1, 2], [4, 5], [2, 3]])


@pytest.mark.parametrize("method", ["ganxis(threshold=0.25)", "copra(memberships=2)"])
def test_a_node_between_two_cliques_is_usually_in_both(method):
    covers = Counter(frozenset(as_sets(ct.detect(BETWEEN, method, seed=s))) for s in range(20))
    assert covers.most_common(1)[0][0] == as_sets([[*range(6), 12], range(6, 13)])


@pytest.mark.parametrize("method", ["ganxis(threshold=0.6)", "copra(memberships=1)"])
def test_the_strictest_settings_give_partitions(method):
    assert (ct.detect(blurred(0), method).membership.sum(axis=1) == 1).all()


@pytest.mark.parametrize("graph", [nx.star_graph(8), nx.balanced_tree(3, 3), nx.path_graph(2)])
@pytest.mark.parametrize("memberships", [1, 2, 4])
def test_copra_leaves_no_node_of_a_tree_alone(graph, memberships):
    assert min(map(len, ct.detect(graph, "copra", memberships=memberships).communities)) > 1


def test_a_round_of_copra_is_a_pruned_mean():
    adjacency, rng = matrix_of(blurred(1)), np.random.default_rng(0)
    old = np.argsort(rng.random((30, 5)))[:, :4].copy(), rng.dirichlet(np.ones(4), 30)
    new = _propagate(Rows.of(adjacency), *old, 0.25, new_state(rng))
    before, after = np.zeros((2, 30, 31))
    np.put_along_axis(before, *old, axis=1)
    np.put_along_axis(after, *new, axis=1)
    means = adjacency @ before / adjacency.sum(axis=1)[:, None]
    means *= (means >= 0.25) | (means == means.max(axis=1, keepdims=True))
    assert after == pytest.approx(means / means.sum(axis=1, keepdims=True))


def test_lpanni_weighs_neighbours_by_simple_paths_and_triangles():
    graph = blurred(0, weighted=False)
    raw = np.array([graph.degree[node] + nx.triangles(graph, node) for node in range(30)])
    importance, path_scores = 0.5 + 0.5 * (raw - raw.min()) / np.ptp(raw), np.zeros((30, 30))
    for u, v in graph.edges:
        paths = nx.all_simple_edge_paths(graph, u, v, cutoff=3)
        path_scores[u, v] = path_scores[v, u] = sum(1 / len(path) for path in paths)
    similarity = path_scores / np.sqrt(np.outer(path_scores.sum(axis=1), path_scores.sum(axis=1)))
    influence = np.sqrt(importance * similarity / similarity.max(axis=1, keepdims=True))
    found = importance_and_influence(matrix_of(graph))
    assert found[0] == pytest.approx(importance)
    assert found[1] == pytest.approx(influence[influence > 0])


def test_lpanni_shares_the_node_between_two_cliques():
    assert as_sets(ct.detect(BETWEEN, "lpanni")) == as_sets([[*range(6), 12], range(6, 13)])


@pytest.mark.parametrize("seed", range(3))
def test_fluids_rest_where_each_node_has_its_densest(seed):
    graph = blurred(seed)
    result = ct.detect(graph, "fluid", k=3, seed=seed)
    labels = dict(zip(graph, result.labels, strict=True))
    for node in graph:
        totals = pulls(graph, labels, node)
        totals[labels[node]] += max(edge["weight"] for edge in graph[node].values())
        assert max(totals, key=lambda label: totals[label] / result.sizes[label]) == labels[node]


def test_fluids_reach_every_component_and_the_far_end_of_a_path():
    graph = nx.disjoint_union_all([nx.path_graph(1000), nx.path_graph(3), nx.path_graph(2)])
    assert ct.detect(graph, "fluid", k=3, trials=1).sizes.tolist() == [1000, 3, 2]
    assert ct.detect(graph, "fluid", k=2, trials=1).sizes.tolist() == [1000, 5]
