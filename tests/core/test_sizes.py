import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from tests.graphs import as_sets, small_graphs


@given(small_graphs(max_nodes=20), st.integers(1, 12), st.integers(1, 12))
def test_only_large_communities_are_opened_and_the_cap_holds(graph, max_size, min_size):
    tree = ct.hierarchy(graph)
    whole, capped = as_sets(tree.cut()), as_sets(tree.cut(max_size=max_size))
    assert {each for each in whole if len(each) <= max_size} <= capped
    assert all(any(piece <= each for each in whole) for piece in capped)
    folded = as_sets(tree.cut(min_size=min(min_size, max_size), max_size=max_size))
    for piece in capped | folded:
        assert len(piece) <= max_size and nx.is_connected(graph.subgraph(piece))
    for small in (each for each in folded if len(each) < min(min_size, max_size)):
        neighbours = [each for each in folded if each & nx.node_boundary(graph, small)]
        assert all(len(small | each) > max_size for each in neighbours)


def test_a_community_opens_into_its_own_groups():
    graph, (_, fine) = ct.generators.nested_sbm(seed=1)
    assert ct.hierarchy(graph).cut(3, max_size=40) == fine


def test_communities_with_no_groups_inside_leave_no_dust():
    graph, truth = ct.generators.lfr(2000, 0.3, min_size=100, max_size=400)
    found = ct.detect(graph, max_size=60)
    assert found.k <= 1.5 * np.ceil(truth.sizes / 60).sum()
    assert found.sizes.min() > 1 and found.sizes.max() <= 60


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"max_size": 0}, "whole number"),
        ({"max_size": 3, "min_size": 4}, "min_size=4 is above max_size=3"),
        ({"max_size": 3, "overlap": True}, "Leave out"),
        ({"max_size": 3, "method": "leiden"}, "builds none"),
    ],
)
def test_mistakes_are_named(options, complaint):
    with pytest.raises(ct.CoterieError, match=complaint):
        ct.detect("karate", **options)
