from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

import coterie as ct
from coterie.algorithms.overlapping import clusterone, coach, dpclus, graph_entropy, lte, nise
from coterie.algorithms.overlapping._group import Group, climb, toggle
from tests.algorithms.overlapping.samples import adjacency_of, blurred, inner_weight, mean_weight
from tests.graphs import as_sets, karate

SEEDS = pytest.mark.parametrize("seed", range(4))


@given(st.lists(st.integers(0, 23), max_size=40))
def test_a_group_keeps_its_books_through_any_moves(moves):
    graph, members = blurred(0), set()
    group = Group.on(adjacency_of(graph))
    for node in moves:
        toggle(group, node)
        members ^= {node}
    size, reach, inner, volume, inner_ends, ends = group.tally[0]
    assert set(group.members()) == members
    assert set(group.order[size:reach]) == nx.node_boundary(graph, members)
    assert (inner_ends, ends) == (2 * graph.subgraph(members).size(), nx.volume(graph, members))
    expected = 2 * inner_weight(graph, members), nx.volume(graph, members, "weight")
    assert (inner, volume) == pytest.approx(expected, abs=1e-9)


def slow_climb(graph, seed, fitness):
    members = {seed}
    while True:
        smaller = [members - {node} for node in members if len(members) > 1]
        larger = [members | {node} for node in nx.node_boundary(graph, members)]
        smaller = [each for each in smaller if fitness(each) > fitness(members)]
        best = max(smaller or [members, *larger], key=fitness)
        if best == members:
            return members
        members = best


@pytest.mark.parametrize("alpha", [0.8, 1.0, 1.5])
def test_lfm_grows_as_its_slow_twin(alpha):
    graph = blurred(2)
    group = Group.on(adjacency_of(graph))

    def fitness(nodes):
        return inner_weight(graph, nodes) / nx.volume(graph, nodes, "weight") ** alpha

    for seed in range(0, 24, 4):
        group.reset(seed)
        climb(group, alpha, sheds=True)
        assert set(group.members()) == slow_climb(graph, seed, fitness)


@SEEDS
@pytest.mark.parametrize("min_density", [0.3, 0.6])
@pytest.mark.parametrize("weighted", [True, False])
def test_clusterone_equals_its_slow_twin(seed, min_density, weighted):
    graph = blurred(seed, weighted)

    def cohesiveness(nodes):
        inside, border = inner_weight(graph, nodes), nx.cut_size(graph, nodes, weight="weight")
        return round(inside / (inside + border + 2 * mean_weight(graph) * len(nodes)), 12)

    def is_dense(nodes):
        pairs = len(nodes) * (len(nodes) - 1) / 2
        return inner_weight(graph, nodes) / mean_weight(graph) / pairs >= min_density

    def grow(members):
        outside = nx.node_boundary(graph, members)
        joining = [v for v in outside if len(members) < 4 or is_dense(members | {v})]
        leaving = [
            v for v in members if members != {v} and nx.is_connected(graph.subgraph(members - {v}))
        ]
        after = {v: cohesiveness(members ^ {v}) for v in joining + leaving}
        best = {v for v in after if after[v] == max(after.values()) > cohesiveness(members)}
        return grow(members ^ (best & members or best)) if best else members

    grown = []
    for node in sorted(range(len(graph)), key=lambda node: -graph.degree(node, "weight")):
        if not any(node in group for group in grown):
            group = grow(frozenset([node]))
            grown += [group] * (len(group) > 2 and is_dense(group))
    matches = nx.empty_graph(grown)
    matches.add_edges_from(
        (a, b) for a, b in combinations(grown, 2) if len(a & b) ** 2 > 0.8 * len(a) * len(b)
    )
    united = [frozenset().union(*groups) for groups in nx.connected_components(matches)]
    found = clusterone.clusterone.function(adjacency_of(graph), 2.0)(min_density)
    assert as_sets(found) == as_sets(united) != set()


def test_clusterone_stops_growing_at_its_density_instead_of_dropping_the_group():
    sparse = nx.circulant_graph(30, [1, 2, 3])  # growing freely, a group would take it all
    weights = np.random.default_rng(0).uniform(0.9, 1.1, sparse.size())
    nx.set_edge_attributes(sparse, dict(zip(sparse.edges, weights, strict=True)), "weight")
    found = ct.detect(sparse, "clusterone", min_density=0.5)
    assert not found.uncovered and found.k > 1


@pytest.mark.parametrize("alpha", [0.5, 1.0, 2.0])
def test_lte_grows_as_networkit(alpha):
    networkit = pytest.importorskip("networkit")
    graph = blurred(3)
    theirs = networkit.Graph(len(graph), weighted=True)
    for u, v, weight in graph.edges(data="weight"):
        theirs.addEdge(u, v, weight)
    expansion = networkit.scd.LocalTightnessExpansion(theirs, alpha)
    group = Group.on(adjacency_of(graph), lte._similarities(adjacency_of(graph)))
    for seed in graph:
        group.reset(seed)
        lte._expand(group, alpha)
        assert set(group.members()) == set(expansion.expandOneCommunity(seed))


@SEEDS
def test_lais2_ends_where_no_single_move_raises_the_mean_degree(seed):
    graph = blurred(seed)
    for group in as_sets(ct.detect(graph, "lais2")):
        others = [group ^ {node} for node in graph]
        best = max(inner_weight(graph, other) / len(other) for other in others)
        assert best <= inner_weight(graph, group) / len(group)


@SEEDS
@pytest.mark.parametrize("sign", [1, -1])
def test_graph_entropy_makes_each_move_that_lowers_it(seed, sign):
    graph = blurred(seed)
    links = nx.to_numpy_array(graph)

    def total(nodes):
        inside = links[:, list(nodes)].sum(axis=1)
        return entropy([inside, np.maximum(links.sum(axis=1) - inside, 0)]).sum()

    group = Group.on(adjacency_of(graph))
    group.reset(start := group.neighbourhood(0))
    expected, nodes = set(start), group.boundary() if sign > 0 else start[1:]
    for node in nodes:
        expected = min(expected, expected ^ {node}, key=lambda each: round(total(each), 9))
    assert graph_entropy._lower_entropy(group, nodes, sign) == (expected != set(start))
    assert set(group.members()) == expected


def test_graph_entropy_does_not_trim_the_football_conferences_away(shared):
    assert len(ct.detect(shared / "data/labelled/football.edges.tsv", "graph_entropy")) >= 8


@SEEDS
def test_ipca_stops_only_when_no_neighbour_fits(seed):
    graph = blurred(seed, weighted=False)
    result = ct.detect(graph, "ipca", threshold=0.3)
    assert not result.uncovered
    for group in as_sets(result):
        assert nx.diameter(graph.subgraph(group)) <= 2
        for node in nx.node_boundary(graph, group):
            is_linked = len(group & set(graph[node])) / len(group) >= 0.3
            assert not is_linked or nx.diameter(graph.subgraph(group | {node})) > 2


@SEEDS
def test_dpclus_keeps_its_density_and_leaves_no_edge_between_uncovered_nodes(seed):
    graph = blurred(seed, weighted=False)
    result = ct.detect(graph, "dpclus", min_density=0.7)
    assert all(nx.density(graph.subgraph(group)) >= 0.7 for group in result.communities)
    assert graph.subgraph(result.uncovered).size() == 0


def test_dpclus_ranks_seeds_by_what_remains():
    def ranks_of(graph):
        triangles = nx.triangles(graph)
        return [2 * 34 * triangles[v] + graph.degree(v) if v in graph else 0 for v in range(34)]

    group, ranks = Group.on(adjacency_of(karate())), np.array(ranks_of(karate()))
    group.reset([0, 1, 33])
    dpclus._take_out(group, np.ones(34, bool), ranks)
    assert ranks.tolist() == ranks_of(karate().subgraph(range(2, 33)))


@SEEDS
def test_coach_cores_are_dense_and_worth_their_density_times_size(seed):
    graph = blurred(seed, weighted=False, size=14)
    cores = dict(coach._cores(Group.on(adjacency_of(graph))))
    assert len(cores) > 3
    for core, worth in cores.items():
        density = nx.density(graph.subgraph(core))
        assert density >= 0.7
        assert worth == pytest.approx(density * len(core))


def test_coach_agrees_with_cdlib_on_the_karate_club():
    theirs = [  # from cdlib 0.4.1, at its defaults
        [0, 1, 2, 3, 7, 13],
        [0, 4, 5, 6, 10, 16],
        [0, 4, 6, 10],
        [8, 30, 32, 33],
        [23, 29, 32, 33],
        [24, 25, 31],
        [28, 31, 32, 33],
    ]
    assert as_sets(ct.detect(karate(), "coach", max_affinity=0.225)) == as_sets(theirs)


def test_nise_pushes_towards_personalised_pagerank():
    graph = blurred(0)
    group = Group.on(adjacency_of(graph))
    start = group.neighbourhood(5)
    expected = nx.pagerank(graph, 0.99, dict.fromkeys(start, 1), max_iter=5000, tol=1e-12)
    scores = nise._pagerank(group, start, 1e-10)
    assert scores / scores.sum() == pytest.approx([expected[node] for node in range(24)], abs=1e-6)
