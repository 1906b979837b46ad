from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from coterie.algorithms.shared.rows import Rows
from coterie.algorithms.spreading import _flow, der, optpred
from coterie.algorithms.spreading.labelrank import labelrank
from coterie.algorithms.spreading.mcl import mcl
from coterie.algorithms.spreading.rmcl import rmcl
from tests.bare import blurred, cdlib_on_karate, groups_of, linked_graphs, matrix_of
from tests.graphs import as_sets, karate


def stochastic(matrix):
    return matrix / matrix.sum(axis=1, keepdims=True)


def looped(adjacency):
    weights = adjacency.toarray()
    return weights + np.diag(weights.max(axis=1))


def tops(flow):
    return flow >= flow.max(axis=1, keepdims=True) * (1 - 1e-9)


def sharpened(flow, inflation, cutoff):
    flow = stochastic(flow**inflation)
    return stochastic(flow * ((flow >= cutoff) | tops(flow)))


@pytest.mark.parametrize("method", [mcl, rmcl])
@pytest.mark.parametrize(("seed", "inflation"), [(0, 1.5), (1, 2.0), (2, 3.0)])
def test_markov_clustering_equals_its_dense_twin(method, seed, inflation):
    adjacency = matrix_of(blurred(seed))
    flow = walk = stochastic(looped(adjacency))
    for _ in range(200):
        flow = sharpened((flow if method is mcl else walk) @ flow, inflation, 1e-4)
    expected = nx.connected_components(nx.Graph(enumerate(flow.argmax(axis=1))))
    assert as_sets(ct.detect(adjacency, method, inflation=inflation)) == as_sets(expected)


@pytest.mark.parametrize("method", ["mcl", "rmcl", "labelrank"])
def test_two_equal_attractors_do_not_split_a_clique(method):
    assert ct.detect(nx.ring_of_cliques(30, 5), method).sizes.tolist() == [5] * 30


def test_mcl_divides_karate_as_in_cdlib(shared):
    found = ct.detect(karate(), "mcl", inflation=2)
    assert as_sets(found) == cdlib_on_karate(shared, "markov_clustering")


def test_a_long_row_keeps_only_its_largest_entries():
    star = nx.star_graph(1000)
    nx.set_edge_attributes(star, {(0, leaf): leaf for leaf in range(1, 1001)}, "weight")
    walk = _flow.Flow.of(matrix_of(star))
    flow, _ = _flow.advance_flow(walk, walk, 1.01, 1e-4, np.arange(1001) == 0)
    kept = np.sort(flow.targets[: flow.indptr[1]])[1:]
    assert 0 < len(kept) < _flow.MAX_TARGETS
    assert kept.tolist() == list(range(kept[0], 1001))


@pytest.mark.parametrize(("seed", "inflation"), [(0, 1.5), (1, 2.0), (2, 4.0)])
def test_labelrank_equals_its_dense_twin(seed, inflation):
    adjacency = matrix_of(blurred(seed))
    links, seen = adjacency.toarray() > 0, Counter()
    flow = walk = stochastic(looped(adjacency))
    while True:
        agrees = (tops(flow)[:, None] <= tops(flow)).all(axis=2) & links
        active = agrees.sum(axis=1) / links.sum(axis=1) <= 0.6
        seen[active.sum()] += 1
        if not active.any() or seen[active.sum()] > 5:
            break
        flow = np.where(active[:, None], sharpened(walk @ flow, inflation, 0.1), flow)
    expected = nx.connected_components(nx.Graph(tops(flow) @ tops(flow).T))
    assert groups_of(labelrank.function(adjacency)(inflation, 0.6)) == as_sets(expected)


@pytest.mark.parametrize("seed", range(3))
def test_der_ends_with_each_node_at_its_likeliest_centre(seed):
    adjacency = matrix_of(blurred(seed))
    labels = der.der.function(adjacency)(3, 4, np.random.default_rng(seed))
    walk = stochastic(adjacency.toarray())
    rows = np.mean([np.linalg.matrix_power(walk, steps) for steps in range(1, 5)], axis=0)
    centres = stochastic((np.eye(3)[labels].T * adjacency.sum(axis=1)) @ rows)
    assert (rows @ np.log(centres.clip(1e-12)).T).argmax(axis=1).tolist() == labels.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_a_round_of_optimal_prediction_follows_the_articles_cost(seed):
    weights = looped(matrix_of(blurred(seed)))
    walk, visits = stochastic(weights), weights.sum(axis=1) / weights.sum()
    labels = np.roll(np.repeat(np.arange(3), 10), 3)
    members = np.eye(3)[labels]
    lumped = stochastic(members.T @ weights @ members) / (visits @ members)
    costs = visits[:, None] * ((walk[:, None] / visits - lumped[:, labels]) ** 2 @ visits)
    error, sparse = costs[np.arange(30), labels].sum(), matrix_of(nx.DiGraph(walk))
    explained = optpred._reassign(Rows.of(sparse), visits, labels, 3)
    assert explained == pytest.approx(visits @ (walk**2 / visits).sum(axis=1) - error)
    assert labels.tolist() == costs.argmin(axis=1).tolist()


@pytest.mark.parametrize("method", ["der", "optpred", "fluid"])
@given(graph=linked_graphs(), data=st.data())
def test_any_k_is_honoured(method, graph, data):
    k = data.draw(st.integers(1, len(graph)))
    assert ct.detect(graph, method, k=k).k == k


def test_voronoi_picks_a_radius_that_no_plain_choice_beats():
    graph = nx.ring_of_cliques(12, 4)

    def quality(radius):
        return nx.community.modularity(
            graph, ct.detect(graph, "voronoi", radius=radius).communities
        )

    assert quality(None) >= max(map(quality, [0, 0.5, 1, 2, 4, 8, 16])) - 1e-12
    assert ct.detect(graph, "voronoi", radius=1000).k == 1


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_infomap_finds_cliques_at_any_scale(scale):
    found = ct.detect(matrix_of(nx.ring_of_cliques(3, 5)) * scale, "infomap")
    assert as_sets(found) == as_sets([range(5), range(5, 10), range(10, 15)])


@pytest.mark.parametrize("seed", range(3))
def test_infomap_agrees_with_its_authors_library(seed):
    infomap = pytest.importorskip("infomap")
    graph, network = blurred(seed), infomap.Network()
    network.add_links(list(graph.edges(data="weight")))
    modules = infomap.run(network, two_level=True, num_trials=10, seed=1).modules()
    assert as_sets(ct.detect(graph, "infomap")) == groups_of([modules[v] for v in range(30)])


@pytest.mark.parametrize("method", ["mcl", "rmcl"])
def test_a_hub_passes_on_only_part_of_its_flow_and_the_answer_stands(method, monkeypatch):
    graph = nx.ring_of_cliques(20, 12)
    graph.add_edges_from((("hub", node) for node in range(240)), weight=0.1)
    whole, rows = ct.detect(graph, method, inflation=2), []
    advance = _flow._advance

    def watched(step, flow, *others):
        rows.append(np.diff(flow.indptr).max())
        return advance(step, flow, *others)

    monkeypatch.setattr(_flow, "MAX_PASSED", 60)
    monkeypatch.setattr(_flow, "_advance", watched)
    trimmed = ct.detect(graph, method, inflation=2)
    assert ct.metrics.ari(trimmed, whole) > 0.98 and whole.k >= 20 and max(rows) == 60


def test_a_round_comes_back_to_python_between_batches(monkeypatch):
    flow, everyone = _flow.Flow.of(matrix_of(nx.complete_graph(200))), np.ones(200, bool)
    advance, firsts = _flow._advance, []
    monkeypatch.setattr(_flow, "_advance", lambda *them: firsts.append(them[-1]) or advance(*them))
    new, _ = _flow.advance_flow(flow, flow, 2.0, 1e-4, everyone)
    assert len(firsts) > 1 and new.shares == pytest.approx(np.full(200 * 200, 1 / 200))
