import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from coterie.algorithms.local import Region
from tests.graphs import small_graphs

never_warns = pytest.mark.filterwarnings("error::coterie.CoterieWarning")


@never_warns
def test_planted_communities_are_found_from_a_small_region(monkeypatch):
    graph, truth = ct.generators.lfr(5000, 0.3, seed=5)
    sizes, region_of, scores = [], Region.of, []
    monkeypatch.setattr(
        Region, "of", lambda a, nodes: sizes.append(len(nodes)) or region_of(a, nodes)
    )
    for seed in range(0, 5000, 200):
        found, planted = set(ct.around(graph, seed)), set(truth.communities[truth.labels[seed]])
        scores.append(len(found & planted) / len(found | planted))
    assert np.mean(scores) > 0.95 and max(sizes) < 1000


@pytest.mark.filterwarnings("ignore::coterie.CoterieWarning")
@given(small_graphs(max_nodes=30), st.randoms(), st.integers(2, 40))
def test_members_hang_together_whatever_the_order_of_rows(graph, random, max_size):
    seeds = list(dict.fromkeys(random.choices(list(graph), k=2)))
    found = ct.around(graph, seeds, max_size=max_size)
    assert found[: len(seeds)] == seeds and len(set(found)) == len(found) <= max_size
    assert all(piece & {*seeds} for piece in nx.connected_components(graph.subgraph(found)))
    other = nx.empty_graph(random.sample(list(graph), len(graph)))
    other.add_weighted_edges_from((a, b, 3 * w) for a, b, w in graph.edges(data="weight"))
    assert ct.around(other, seeds, max_size=max_size) == found


def test_conductance_is_that_of_networkx_over_chance():
    graph = ct.read(club := nx.karate_club_graph())
    region, members = Region.of(graph.adjacency, np.arange(20)), np.arange(20) < 9
    leaving = nx.cut_size(club, range(9), weight="weight") / nx.volume(club, range(9), "weight")
    assert region.conductance(members) == pytest.approx(
        leaving / (1 - nx.volume(club, range(9)) / 156)
    )


@never_warns
def test_weights_and_several_seeds_count():
    halves = ct.read(np.where(np.arange(12)[:, None] // 6 == np.arange(12) // 6, 10, 0.1))
    assert sorted(ct.around(halves, 7)) == list(range(6, 12))
    assert sorted(ct.around(nx.ring_of_cliques(30, 5), [2, "52"])) == [*range(5), *range(50, 55)]


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(("n", "m"), [(500, 2500), (500, 700), (100, 1000)])
def test_a_group_in_a_random_graph_is_no_finding(n, m, is_weighted):
    edges = nx.gnm_random_graph(n, m, 0)
    weights = np.random.default_rng(0).exponential(size=m) if is_weighted else np.ones(m)
    nx.set_edge_attributes(edges, dict(zip(edges.edges, weights, strict=True)), "weight")
    graph = ct.read(edges)
    for seed in range(8):
        with pytest.warns(ct.CoterieWarning, match=f"No community stands out around {seed}"):
            ct.around(graph, seed)


@never_warns
def test_communities_of_small_graphs_are_findings():
    assert {0, 1, 2, 3, 7, 13} <= set(ct.around(nx.karate_club_graph(), 0))
    assert "Dahlia" in ct.around(nx.les_miserables_graph(), "Fantine")
    assert sorted(ct.around(nx.barbell_graph(4, 0), 0)) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("seeds", "complaint"),
    [(["valjean"], "no node 'valjean'. Did you mean 'Valjean'"), ([], "one or more")],
)
def test_mistakes_are_named(seeds, complaint):
    with pytest.raises(ct.CoterieError, match=complaint):
        ct.around(nx.les_miserables_graph(), seeds)
