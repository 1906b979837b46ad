import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from coterie.algorithms.objectives import _moves
from coterie.algorithms.objectives.extremal import _at_rank
from coterie.algorithms.objectives.spinglass import _heat_bath
from coterie.algorithms.shared.igraph_bridge import as_igraph, seeded_igraph
from coterie.core.aggregation import newman_modularity
from coterie.core.numerics.seeds import generator, new_state
from tests.graphs import as_sets, karate, small_graphs

KARATE_MAXIMUM = 0.419790  # proved by Brandes et al. 2008


def modularity(graph, name, **parameters):
    return nx.community.modularity(graph, ct.detect(graph, name, **parameters).communities)


def linked_adjacency(graph):
    return ct.read(nx.Graph(graph.edges(data=True))).adjacency


@pytest.mark.parametrize("name", ["leiden", "netcarto", "spinglass", "kcut"])
def test_the_thorough_searches_reach_the_maximum_on_karate(name):
    assert modularity(karate(), name) == pytest.approx(KARATE_MAXIMUM, abs=1e-6)


@pytest.mark.parametrize("name", ["louvain", "tabu", "extremal", "conclude"])
def test_the_other_searches_come_close_on_karate(name):
    assert max(modularity(karate(), name, seed=seed) for seed in range(3)) > 0.4185


@pytest.mark.parametrize("name", ["netcarto", "spinglass", "tabu", "extremal", "leadeig", "kcut"])
@pytest.mark.parametrize("graph", [nx.star_graph(299), nx.complete_graph(20)], ids=str)
def test_a_graph_that_no_division_improves_stays_whole(name, graph):
    assert len(ct.detect(graph, name)) == 1


@pytest.mark.parametrize("name", ["louvain", "leiden", "spinglass(spins=100)"])
def test_a_higher_resolution_parts_the_cliques_that_modularity_merges(name):
    ring = nx.ring_of_cliques(30, 4)
    assert len(ct.detect(ring, name)) < 30
    assert len(ct.detect(ring, name, resolution=3)) == 30


def test_cpm_has_no_resolution_limit():
    assert len(ct.detect(nx.ring_of_cliques(30, 5), "cpm", resolution=0.3)) == 30


def test_leiden_ends_where_partitions_tie():
    graph = nx.graph_atlas(674)
    assert all(modularity(graph, "leiden", seed=seed) >= 0 for seed in range(120, 130))


def test_lpam_stops_short_of_merging_groups():
    path = nx.path_graph(200)
    assert len(ct.detect(path, "lpam")) > 3 * len(ct.detect(path, "louvain"))


@pytest.mark.parametrize("seed", range(5))
def test_lpam_ends_where_no_neighbouring_label_gains(seed):
    graph = ct.read(nx.gnm_random_graph(60, 240, seed=seed))
    labels = ct.detect(graph, "lpam").labels
    found = newman_modularity(graph.adjacency, labels)
    for node, other in zip(*graph.adjacency.nonzero(), strict=True):
        moved = np.where(np.arange(60) == node, labels[other], labels)
        assert newman_modularity(graph.adjacency, moved) < found + 1e-9


def test_spinglass_does_as_well_as_igraph():
    graph = ct.generators.lfr(n=50, mu=0.3, seed=0)[0]
    with seeded_igraph(generator(0)):
        theirs = as_igraph(graph.adjacency).community_spinglass().modularity
    assert newman_modularity(graph.adjacency, ct.detect(graph, "spinglass").labels) > theirs - 0.003


def test_the_heat_bath_samples_the_boltzmann_distribution():
    adjacency, heat = ct.read(nx.path_graph(4)).adjacency, 0.7
    states = (np.arange(16)[:, None] >> np.arange(4)) & 1
    odds = np.exp([3 * newman_modularity(adjacency, spins) / heat for spins in states])
    graph, state = _moves.ScaledGraph.of(adjacency), new_state(generator(0))
    groups, counts = _moves.Groups.of(graph, states[0], 2), np.zeros(16)
    for _ in range(20_000):
        _heat_bath(graph, groups, 1.0, heat, state)
        counts[groups.labels @ 2 ** np.arange(4)] += 1
    assert counts / counts.sum() == pytest.approx(odds / odds.sum(), abs=0.015)


@given(small_graphs().filter(nx.number_of_edges), st.integers(0, 99))
def test_the_gain_of_a_move_is_its_change_of_modularity(graph, seed):
    adjacency, rng = linked_adjacency(graph), generator(seed)
    n, scaled, state = adjacency.shape[0], _moves.ScaledGraph.of(adjacency), new_state(rng)
    groups = _moves.Groups.of(scaled, rng.integers(n, size=n), n)
    for node in range(n):
        before = newman_modularity(adjacency, groups.labels)
        target = _moves.random_target(scaled, groups, node, state)
        gain = _moves.gain_of_move(scaled, groups, node, target)
        _moves.move(scaled, groups, node, target)
        change = newman_modularity(adjacency, groups.labels) - before
        assert gain == pytest.approx(change * graph.number_of_edges(), abs=1e-9)


@given(st.lists(st.integers(0, 5), min_size=1, max_size=30))
def test_quickselect_agrees_with_sorting(values):
    values, order = np.array(values, float), np.arange(len(values))
    ranks = generator(0).permutation(len(values))
    assert [values[_at_rank(values, order, rank)] for rank in ranks] == list(np.sort(values)[ranks])


def test_tabu_finds_planted_groups_when_it_samples_nodes():
    graph = nx.planted_partition_graph(10, 30, 0.6, 0.005, seed=0)
    assert as_sets(ct.detect(graph, "tabu")) == as_sets(graph.graph["partition"])
