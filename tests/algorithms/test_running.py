from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

import coterie as ct
from coterie.core.errors import TooLargeError
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.numerics import memory
from coterie.core.parameter import Parameter
from coterie.core.trees import Tree
from tests.graphs import as_sets, small_graphs

DETAILS = {"family": "tests", "weighted": True, "citation": "None"}
SETTINGS = {
    "least": Parameter(float, "the lightest edge kept", grid=(0.0, 2.0)),
    "spare": Parameter(int, "unused", default=4),
}


@algorithm(output="partition", parameters=SETTINGS, **DETAILS)
def heavy(adjacency, least, spare):
    return connected_components(adjacency > least)[1]


@algorithm(output="partition", parameters={"k": COMMUNITY_COUNT}, **DETAILS)
def dealt(adjacency, k):
    return np.arange(adjacency.shape[0]) % k


@algorithm(output="partition", parameters={"k": COMMUNITY_COUNT}, **DETAILS)
def by_components(adjacency, k):
    return connected_components(adjacency)[1] % k


@algorithm(output="cover", parameters={"k": COMMUNITY_COUNT}, **DETAILS)
def first_few(adjacency, k):
    return [[node] for node in range(k)]


@algorithm(output="tree", **DETAILS)
def one_edge(adjacency):
    return Tree(np.array([[0, adjacency.indices[0]]]))


def weighted_path():
    graph = nx.empty_graph(["lone"])
    graph.add_weighted_edges_from([("a", "b", 5), ("b", "c", 1), ("c", "d", 5)])
    return graph


@given(small_graphs())
def test_answers_come_back_under_the_nodes_own_names(graph):
    assert as_sets(ct.detect(graph, heavy, least=0)) == as_sets(nx.connected_components(graph))


@given(small_graphs(), st.data())
def test_every_k_is_met_with_lone_nodes_too(graph, data):
    k = data.draw(st.integers(1, len(graph)))
    for method in (dealt, first_few, one_edge):
        assert ct.detect(graph, method, k=k).k == k


def test_lone_nodes_stand_alone_or_ride_along_or_stay_uncovered():
    assert ["lone"] in ct.detect(weighted_path(), dealt).communities
    assert ct.detect(weighted_path(), dealt, k=2).strays.tolist() == [True] + [False] * 4
    assert "lone" in ct.detect(weighted_path(), first_few).uncovered


def test_the_result_records_what_was_chosen():
    result = ct.detect(weighted_path(), heavy, seed=3)
    assert (result.method, result.seed, result.version) == ("heavy(least=2.0)", 3, ct.__version__)
    assert result.parameters == {"least": 2, "spare": 4}
    assert (result.provenance.searched, result.notes) == (("least",), ())
    assert ct.detect(weighted_path(), heavy, least=1).provenance.searched == ()


def test_unused_weights_and_simplifications_are_noted():
    result = ct.detect(weighted_path(), replace(heavy, weighted=False, simplifies="It is a toy."))
    assert result.communities == [list("abcd"), ["lone"]]
    assert "It is a toy." in result.notes[0] and "cannot use weights" in result.notes[1]


def test_the_seed_shuffles_the_nodes():
    assert len({ct.detect(nx.path_graph(9), dealt, k=3, seed=seed) for seed in range(4)}) == 4


def test_k_is_refused_by_a_method_that_cannot_take_it():
    with pytest.raises(ct.CoterieError, match="chooses the number of communities itself"):
        ct.detect(weighted_path(), heavy, k=2)


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ({"max_nodes": 3}, "at most 3 nodes, and this graph has 4"),
        ({"max_edges": 2}, "at most 2 edges, and this graph has 3"),
        ({"dense_copies": 1e8}, "would need 12.8 GB"),
    ],
)
def test_limits_apply_before_the_method_is_called(limit, message, monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 10**9)
    with pytest.raises(TooLargeError, match=message):
        ct.detect(weighted_path(), replace(heavy, function=None, **limit))


def test_a_result_says_when_small_components_used_up_k():
    graph = nx.ring_of_cliques(4, 6)
    assert not ct.detect(graph, "ppmi+average", k=4).notes
    graph.add_edges_from([(24, 25), (26, 27), (28, 29)])
    result = ct.detect(graph, "ppmi+average", k=4)
    assert result.sizes.tolist() == [24, 2, 2, 2] and "used up 3 of the 4" in result.notes[-1]
    assert "used up 3 of the 4" in ct.detect(graph, by_components, k=4).notes[-1]
    assert not ct.detect(graph, k=4).notes and not ct.detect(graph, "ppmi+average").notes
