from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag

import coterie as ct
from coterie.algorithms.overlapping import _egos, _indexed_cover, demon
from coterie.algorithms.overlapping._egos import ego_networks, local_communities
from tests.algorithms.overlapping.samples import adjacency_of, blurred, cliques_sharing_a_node
from tests.graphs import as_sets


@pytest.mark.parametrize("seed", range(3))
def test_ego_networks_are_the_subgraphs_on_the_neighbours(seed):
    graph = blurred(seed)
    blocks = [nx.to_numpy_array(graph, sorted(graph[ego]), weight=None) for ego in sorted(graph)]
    assert (ego_networks(adjacency_of(graph)).toarray() == block_diag(*blocks)).all()


def test_a_shared_node_sees_two_local_communities():
    graph, _ = cliques_sharing_a_node(5)
    views = local_communities(adjacency_of(graph), np.random.default_rng(0))
    assert sorted(nodes for ego, nodes in views if ego == 4) == [[0, 1, 2, 3], [5, 6, 7, 8]]


@pytest.mark.parametrize(("threshold", "count"), [(0.2, 1), (0.21, 2)])
def test_demon_merges_at_its_threshold(threshold, count):
    graph, _ = cliques_sharing_a_node(5)
    assert ct.detect(graph, "demon", threshold=threshold).k == count


def test_demon_finds_triangles_only_when_asked():
    graph, triangles = cliques_sharing_a_node(3)
    assert ct.detect(graph, "demon").k == 0
    assert as_sets(ct.detect(graph, "demon", min_local_size=3)) == as_sets(triangles)


@pytest.mark.parametrize("seed", range(4))
def test_angel_leaves_no_community_mostly_inside_another(seed):
    graph, _ = ct.generators.lfr(n=100, mu=0.15, seed=seed)
    found = as_sets(ct.detect(graph, "angel", threshold=0.6))
    assert len(found) > 1
    assert all(len(a & b) <= 0.6 * len(a) for a in found for b in found - {a})


def test_egosplit_gives_a_hub_a_persona_for_each_circle():
    circles = [{0, *range(first, first + 3)} for first in range(1, 16, 3)]
    assert as_sets(ct.detect(nx.windmill_graph(5, 4), "egosplit")) == as_sets(circles)


@pytest.mark.parametrize("seed", range(3))
def test_every_sweep_keeps_all_the_tied_labels(seed):
    graph, order = blurred(seed), np.random.default_rng(seed).permutation(24)
    adjacency, expected = adjacency_of(graph), {node: {node} for node in graph}
    starts, counts, labels = np.arange(24), np.ones(24, np.int64), np.arange(24)
    links = adjacency.indptr.astype(np.int64), adjacency.indices.astype(np.int64)
    for _ in range(3):
        for node in order:
            votes = Counter(label for other in graph[node] for label in expected[other])
            expected[node] = {label for label in votes if votes[label] == max(votes.values())}
        labels = _egos._sweep(*links, order, starts, counts, labels)
        assert {v: set(labels[starts[v] : starts[v] + counts[v]]) for v in graph} == expected


@given(
    st.lists(st.lists(st.integers(0, 14), min_size=2, max_size=7, unique=True), max_size=14),
    st.sampled_from([0.2, 0.25, 0.34, 0.5, 1.0]),
)
def test_demon_merges_as_if_it_compared_every_pair(views, threshold):
    pooled = []
    for view in map(set, views):
        hosts = [c for c in pooled if len(c & view) / min(len(c), len(view)) >= threshold]
        if hosts:
            hosts[0] |= view
        else:
            pooled.append(view)
    assert demon._merge_views(views, threshold) == pooled


@pytest.mark.parametrize("name", ["demon", "angel"])
def test_the_communities_of_a_hub_are_not_gone_through_for_each_neighbour(name, monkeypatch):
    overlaps, counted = _indexed_cover.IndexedCover.overlaps, []

    def counting(pool, nodes):
        counted.append(len(found := overlaps(pool, nodes)))
        return found

    monkeypatch.setattr(_indexed_cover.IndexedCover, "overlaps", counting)
    assert ct.detect(nx.windmill_graph(200, 6), name, threshold=0.5).k == 200
    assert max(counted) == 1
