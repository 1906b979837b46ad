import json
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from coterie.core.errors import TooLargeError
from tests.algorithms.overlapping.samples import blurred, inner_weight
from tests.graphs import as_sets, karate, small_graphs


@given(small_graphs(weighted=False), st.integers(2, 5))
def test_kclique_equals_networkx(graph, size):
    expected = nx.community.k_clique_communities(graph, size)
    assert as_sets(ct.detect(graph, "kclique", clique_size=size)) == as_sets(expected)


@pytest.mark.parametrize("size", [3, 4, 5, 6])
def test_kclique_equals_networkx_where_cliques_abound(size):
    graph = nx.gnp_random_graph(40, 0.4, seed=size)
    expected = nx.community.k_clique_communities(graph, size)
    assert as_sets(ct.detect(graph, "kclique", clique_size=size)) == as_sets(expected)


def test_kclique_matches_the_reference(shared):
    cases = json.loads((shared / "notes/reference_values.json").read_text())["cdlib_on_karate"]
    (expected,) = (case["communities"] for case in cases if case["function"] == "kclique")
    assert as_sets(ct.detect(karate(), "kclique", clique_size=3)) == as_sets(expected)


@pytest.mark.parametrize("name", ["kclique", "gce", "eagle"])
def test_billions_of_cliques_are_refused(name):
    with pytest.raises(TooLargeError, match="maximal cliques"):
        ct.detect(nx.complete_multipartite_graph(*[3] * 20), name)


def test_eagle_refuses_cliques_that_overlap_too_much():
    with pytest.raises(TooLargeError, match="meetings"):
        ct.detect(nx.complete_multipartite_graph(*[3] * 9), "eagle")


@pytest.mark.parametrize("seed", range(4))
def test_gce_stops_where_no_neighbour_helps_and_keeps_no_near_copy(seed):
    graph = blurred(seed)

    def fitness(nodes):
        return inner_weight(graph, nodes) / nx.volume(graph, nodes, "weight") ** 1.25

    found = as_sets(ct.detect(graph, "gce", clique_size=3, alpha=1.25))
    assert len(found) > 1
    for group in found:
        assert all(fitness(group | {v}) <= fitness(group) for v in nx.node_boundary(graph, group))
    assert all(len(a & b) < 0.6 * min(len(a), len(b)) for a, b in combinations(found, 2))


def test_gce_drops_a_community_that_swallows_an_earlier_one():
    for seed in range(20):
        found = as_sets(ct.detect(blurred(seed), "gce", clique_size=3, alpha=0.9))
        assert all(len(a & b) < 0.6 * min(len(a), len(b)) for a, b in combinations(found, 2))


def slow_eagle(graph, size):
    links = nx.to_numpy_array(graph, range(len(graph)))
    excess = links - np.outer(links.sum(0), links.sum(0)) / links.sum()

    def similarity(pair):
        return sum(excess[v, w] for v in pair[0] for w in pair[1] if v != w)

    def modularity(level):
        counts = Counter(v for group in level for v in group)
        pairs = ((v, w) for group in level for v in group for w in group)
        return round(sum(excess[v, w] / counts[v] / counts[w] for v, w in pairs), 9)

    level = [set(clique) for clique in nx.find_cliques(graph) if len(clique) >= size]
    level += [{node} for node in set(graph).difference(*level)]
    levels = [level]
    while linked := [
        (a, b) for a, b in combinations(level, 2) if a & b or b & nx.node_boundary(graph, a)
    ]:
        a, b = max(linked, key=similarity)
        level = [group for group in level if group is not a and group is not b] + [a | b]
        levels.append(level)
    return max(levels, key=modularity)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("size", [3, 4])
def test_eagle_equals_its_slow_twin(seed, size):
    graph = blurred(seed)
    assert as_sets(ct.detect(graph, "eagle", clique_size=size)) == as_sets(slow_eagle(graph, size))
