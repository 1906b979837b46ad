import networkx as nx
import numpy as np
import pytest

import coterie as ct
from benchmarks.changing import changed, drifting, split_and_merge


@pytest.fixture(scope="module")
def blocks():
    return ct.generators.sbm([60] * 5, 0.25, 0.01, seed=3)


@pytest.mark.parametrize("from_table", [False, True])
def test_a_split_and_a_merge_are_found_when_they_happen(blocks, from_table):
    graphs, truths = split_and_merge(*blocks, seed=3)
    result, events = ct.detect(graphs[0]), []
    for graph, truth in zip(graphs[1:], truths[1:], strict=True):
        result = ct.detect(graph, previous=result.to_frame() if from_table else result)
        assert ct.metrics.ari(result, truth) > 0.95
        events.append((result.changes.split, result.changes.merged))
    assert events == [({}, {}), ({0: (0, 5)}, {}), ({}, {}), ({}, {1: (1, 2)})]
    assert (result.changes.died, result.next_number) == ((2,), 6)


def test_three_communities_merge_into_one_that_is_most_of_the_graph():
    sizes = [20, 20, 40, 40, 40], [20, 20, 120]
    timeline = ct.track([nx.random_partition_graph(each, 0.35, 0.02, seed=5) for each in sizes])
    assert timeline.partitions[1].sizes.tolist() == [120, 20, 20]
    assert list(timeline.changes[1].merged.values()) == [(0, 1, 2)]


def test_a_gradual_split_is_found_in_the_end():
    graph = nx.planted_partition_graph(4, 60, 0.3, 0.01, seed=0)
    across = [(a, b) for a, b in graph.edges if a < 30 <= b < 60]
    result = ct.detect(graph)
    for night in np.array_split(np.random.default_rng(0).permutation(across)[10:], 25):
        graph.remove_edges_from(night.tolist())
        result = ct.detect(graph, previous=result)
    assert result.sizes.tolist() == [60, 60, 60, 30, 30]


@pytest.mark.parametrize("level", [0, 1])
def test_communities_stay_at_their_scale(level):
    graph, levels = ct.generators.nested_sbm(seed=1)
    result, rng = ct.hierarchy(graph).cut(levels[level].k), np.random.default_rng(0)
    for _ in range(8):
        graph = changed(graph, 0.01, rng)
        result = ct.detect(graph, previous=result)
    assert result == levels[level]


def test_new_nodes_join_their_neighbours_or_make_a_community():
    graph = nx.ring_of_cliques(4, 8)
    earlier = ct.detect(graph)
    graph.add_edges_from([("a", 10), ("a", 11), ("a", 20), ("b", "a"), ("x", "y"), (100, 0)])
    graph.add_edges_from(nx.complete_graph(range(100, 108)).edges)
    found = ct.detect(graph, previous=earlier)
    number = dict(zip(found.nodes, found.labels.tolist(), strict=True))
    assert [number[node] for node in ("a", "b", 10, 100, 107, "x")] == [1, 1, 1, 4, 4, 5]
    assert (found.changes.born, found.changes.arrived, found.changes.moved) == ((4, 5), 12, 0)


def test_a_node_moves_only_on_evidence():
    graph = nx.ring_of_cliques(4, 8)
    graph.add_edges_from(("x", node) for node in (2, 3))
    earlier = ct.detect(graph)
    graph.add_edges_from(("x", node) for node in (10, 11))
    assert ct.detect(graph, previous=earlier).changes.moved == 0
    graph.add_edges_from(("x", node) for node in (12, 13))
    assert ct.detect(graph, previous=earlier).changes.moved == 1


def test_noise_stays_noise_and_structure_comes_and_goes(blocks):
    noise = [nx.gnm_random_graph(300, 2400, seed=seed) for seed in range(3)]
    timeline = ct.track([noise[0], noise[1], blocks[0], noise[2]])
    assert [each.k for each in timeline.partitions] == [1, 1, 5, 1]
    assert not ct.hierarchy(noise[2], previous=timeline.partitions[2]).structured
    assert "afresh" in timeline.partitions[3].notes[-1]


def test_the_past_helps_where_structure_is_faint():
    graphs, truths = drifting(4, 32, 8, 8, 0.05, seed=7)
    tracked, apart = (
        np.mean([*map(ct.metrics.ari, results, truths)])
        for results in (ct.track(graphs).partitions, map(ct.detect, graphs))
    )
    assert tracked > apart + 0.15


def test_a_real_network_twice_gives_the_answer_of_detect_twice(shared):
    graph = ct.read(shared / "data" / "labelled" / "email_eu_core.edges.tsv")
    first, second = ct.track([graph, graph]).labels
    assert first.tolist() == second.tolist() == ct.detect(graph).labels.tolist()
