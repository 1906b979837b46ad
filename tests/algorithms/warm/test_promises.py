"""What holds for `previous=` on any two graphs."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from tests.graphs import as_sets, small_graphs


@st.composite
def two_nights(draw):
    """Communities of a graph with clear groups, and that graph with edges and nodes changed."""
    sizes = draw(st.lists(st.integers(4, 9), min_size=2, max_size=4))
    before = nx.random_partition_graph(sizes, 0.85, 0.08, seed=draw(st.integers(0, 99)))
    shift = draw(st.integers(0, len(before)))
    added = nx.relabel_nodes(draw(small_graphs()), lambda node: 2 * node + shift)
    graph = nx.compose(nx.Graph(before.edges), added)
    graph.remove_nodes_from(draw(st.sets(st.integers(0, 30), max_size=5)) - {0})
    graph.add_node(0)
    nx.set_edge_attributes(
        graph, {(a, b): w for a, b, w in graph.edges(data="weight", default=1)}, "weight"
    )
    earlier = ct.detect(before, k=draw(st.sampled_from([None, len(sizes), 6])))
    return (earlier.to_frame() if draw(st.booleans()) else earlier), graph


def numbered(result):
    return dict(zip(result.nodes, result.labels.tolist(), strict=True))


@given(two_nights())
def test_communities_are_connected_and_are_the_cut_of_a_nested_tree(nights):
    earlier, graph = nights
    found, tree = ct.detect(graph, previous=earlier), ct.hierarchy(graph, previous=earlier)
    assert all(nx.is_connected(graph.subgraph(members)) for members in found.communities)
    assert numbered(found) == numbered(tree.cut()) and found.changes == tree.changes
    cuts = [as_sets(tree.cut(k)) for k in range(1, len(graph) + 1)]
    assert [len(cut) for cut in cuts] == list(range(1, len(graph) + 1))
    assert all(len(coarse - fine) == 1 for coarse, fine in pairwise(cuts))
    if nx.is_connected(graph):
        assert all(nx.is_connected(graph.subgraph(members)) for members in set().union(*cuts))


@given(two_nights(), st.integers(1, 40))
def test_any_k_is_met(nights, k):
    earlier, graph = nights
    k = min(k, len(graph))
    found = ct.detect(graph, k=k, previous=earlier)
    assert found.k == k
    assert numbered(found) == numbered(ct.hierarchy(graph, k=k, previous=earlier).cut())
    if nx.is_connected(graph):
        assert all(nx.is_connected(graph.subgraph(members)) for members in found.communities)


@given(two_nights(), st.randoms(), st.sampled_from([None, 3]))
def test_the_order_of_rows_and_the_unit_of_weights_make_no_difference(nights, random, k):
    earlier, graph = nights
    other = nx.Graph()
    other.add_nodes_from(random.sample(list(graph), len(graph)))
    rows = random.sample(list(graph.edges(data="weight")), graph.number_of_edges())
    other.add_weighted_edges_from((b, a, 1024 * weight) for a, b, weight in rows)
    found, again = (ct.detect(each, k=k, previous=earlier) for each in (graph, other))
    assert numbered(found) == numbered(again)


@given(two_nights(), st.integers(1, 4), st.integers(4, 8))
def test_a_cap_on_size_holds(nights, min_size, max_size):
    earlier, graph = nights
    found = ct.detect(graph, previous=earlier, min_size=min_size, max_size=max_size)
    assert found.sizes.max() <= max_size and len(set(found.numbers)) == found.k


@given(
    small_graphs(max_nodes=20), st.sampled_from([{}, {"k": 1}, {"min_size": 3}, {"max_size": 4}])
)
def test_nothing_moves_in_an_unchanged_graph(graph, options):
    first = ct.detect(graph, **options)
    again = ct.detect(graph, previous=first, **options)
    assert numbered(again) == numbered(first)
    assert (again.changes.moved, again.changes.born, again.changes.died) == (0, (), ())


def signed():
    graph = nx.planted_partition_graph(3, 15, 0.5, 0.3, seed=1)
    return nx.Graph((a, b, {"weight": 1 if a // 15 == b // 15 else -1}) for a, b in graph.edges)


def with_features():
    graph = nx.planted_partition_graph(3, 15, 0.3, 0.1, seed=1)
    noise = np.random.default_rng(0).normal(size=45)
    nx.set_node_attributes(graph, {node: node // 15 + noise[node] / 9 for node in graph}, "x")
    return graph


@pytest.mark.parametrize(
    ("graph", "options"),
    [
        (signed(), {}),
        (with_features(), {"features": "x"}),
        (nx.davis_southern_women_graph(), {"k": 2}),
        (nx.les_miserables_graph(), {"overlap": True}),
        (nx.les_miserables_graph(), {"confidence": True}),
        (nx.les_miserables_graph(), {"method": "leiden"}),
        (nx.les_miserables_graph(), {"method": "demon"}),
    ],
)
def test_every_kind_of_graph_and_result_is_carried_on(graph, options):
    first = ct.detect(graph, **options)
    again = ct.detect(graph, previous=first, **options)
    assert again == first and again.numbers.tolist() == first.numbers.tolist()
    smaller = graph.subgraph(list(graph)[1:])
    changes = ct.detect(smaller, previous=again, **options).changes
    assert changes.stayed > 4 * changes.moved and changes.arrived <= 2


def test_threads_make_no_difference(monkeypatch):
    before, graph = (ct.generators.sbm([400] * 6, 0.2, 0.02, seed=seed)[0] for seed in (0, 1))
    earlier, trees = ct.detect(before), []
    for threads in "13":
        monkeypatch.setenv("COTERIE_THREADS", threads)
        trees.append(ct.hierarchy(graph, previous=earlier))
    assert np.array_equal(trees[0].merges, trees[1].merges)
