"""Planted groups of each kind are found, and noise of each kind is not."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

import coterie as ct
from benchmarks.kinds import camps
from coterie.algorithms.kinds.signed_louvain import signed_louvain
from coterie.core.cleaning import net_matrix
from coterie.generators import lfr, sbm
from coterie.metrics import ari, onmi


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def of_points(points):
    return ct.hierarchy(ct.read(points, format="points"))


@pytest.mark.parametrize("dimensions", [1, 2, 5, 30])
@pytest.mark.parametrize("law", ["normal", "uniform"])
def test_one_cloud_has_no_level(rng, law, dimensions):
    tree = of_points(getattr(rng, law)(size=(600, dimensions)))
    assert tree.levels == [] and tree.cut().k == 1


@pytest.mark.parametrize(
    "drawn",
    [
        make_blobs(600, centers=[[0, 0], [5, 0]], random_state=0),
        make_blobs(800, centers=[[0, 0], [6, 0], [40, 0], [40, 6]], random_state=0),
        make_blobs(24, centers=[[0, 0], [30, 0], [0, 30]], random_state=0),
        make_moons(600, noise=0.07, random_state=0),
    ],
)
def test_groups_of_points_are_found_and_not_tiled(drawn):
    points, groups = drawn
    tree = of_points(points)
    assert adjusted_rand_score(groups, tree.cut().labels) > 0.9
    assert max(tree.levels) == len(set(groups))


def test_features_help_a_weak_graph_and_only_when_asked(rng):
    graph, truth = sbm(n=300, k=3, p_in=0.04, p_out=0.02, seed=0)
    words = csr_array(
        rng.random((300, 300)) < 0.02 + 0.08 * (truth.labels[:, None] == np.arange(300) % 3)
    )
    named = ct.read(graph, nodes=pd.DataFrame({"node": graph.nodes, "answer": truth.labels}))
    assert ct.detect(named) == ct.detect(graph) and ari(ct.detect(graph), truth) < 0.3
    assert ari(ct.detect(graph, features=words), truth) > 0.85
    assert ari(ct.detect(named, features="answer"), truth) > 0.85


@pytest.mark.parametrize("columns", [1, 2, 200])
def test_features_of_noise_cost_nothing_and_make_nothing(rng, columns):
    graph, truth = sbm(n=300, k=3, p_in=0.12, p_out=0.02, seed=0)
    noise = rng.normal(size=(300, columns))
    assert ari(ct.detect(graph, features=noise), truth) >= ari(ct.detect(graph), truth) - 0.03
    assert not ct.hierarchy(nx.gnm_random_graph(300, 1500, 0), features=noise).levels


def test_faint_features_do_not_undo_a_clear_graph_and_clear_ones_lead_a_random_one(rng):
    graph, truth = sbm(n=300, k=3, p_in=0.12, p_out=0.015, seed=0)
    faint = np.eye(3)[truth.labels] + rng.normal(size=(300, 3))
    assert ari(ct.detect(graph, features=faint), truth) > 0.95
    words = rng.random((300, 300)) < 0.02 + 0.1 * (truth.labels[:, None] == np.arange(300) % 3)
    assert ari(ct.detect(nx.gnm_random_graph(300, 1200, 0), features=words), truth) > 0.85


@pytest.mark.parametrize("share_linked", [0, 0.9])
def test_features_carry_nodes_without_edges(rng, share_linked):
    graph, truth = sbm(n=150, k=3, p_in=0.3, p_out=0.02, seed=0)
    is_linked = rng.random(150) < share_linked
    matrix = graph.adjacency.toarray() * np.outer(is_linked, is_linked)
    tree = ct.hierarchy(matrix, features=8 * np.eye(3)[truth.labels] + rng.normal(size=(150, 3)))
    assert ari(tree.cut(), truth) == 1 and not tree.cut(3).strays.any()


def test_signed_modularity_is_the_difference_of_two_of_networkx(rng):
    graph = camps(0, size=20).graph
    signed = net_matrix(graph.edges, graph.n_nodes)
    labels, score = signed_louvain(signed, rng)
    groups = [set(np.flatnonzero(labels == label)) for label in set(labels)]
    friends, foes = (nx.Graph((sign * signed.toarray()).clip(0)) for sign in (1, -1))
    parts = [each.size() * nx.community.modularity(each, groups) for each in (friends, foes)]
    assert score == pytest.approx((parts[0] - parts[1]) / (friends.size() + foes.size()))


def test_the_default_uses_signs_and_other_methods_say_that_they_do_not():
    _, graph, truth = camps(11)
    assert ari(ct.detect(graph), truth) > 0.93 > ari(ct.detect(graph.adjacency), truth)
    assert "positive part" in ct.detect(graph, "louvain").notes[0]
    assert not ct.hierarchy(camps(0, flipped=0.5).graph).levels


def test_enemies_alone_make_camps():
    sides = np.arange(20) % 2
    assert adjusted_rand_score(sides, ct.detect(-1.0 * (sides[:, None] != sides)).labels) == 1


def test_a_heavy_layer_of_noise_is_left_out_and_named(rng):
    graph, truth = sbm(n=120, k=4, p_in=0.3, p_out=0.03, seed=0)
    ties = pd.DataFrame({"source": graph.edges.sources, "target": graph.edges.targets})
    noise = pd.DataFrame(rng.integers(120, size=(4000, 2)), columns=["source", "target"])
    both = pd.concat([ties.assign(weight=1, layer="ties"), noise.assign(weight=1e4, layer="spam")])
    result = ct.detect(both)
    assert ari(result, truth) > 0.9 and any("'spam'" in note for note in result.notes)


def test_common_columns_do_not_swamp_the_rest(rng):
    topics = np.arange(200) % 8
    telling = rng.random((200, 160)) < 0.005 + 0.25 * (topics[:, None] == np.arange(160) % 8)
    counts = np.hstack([telling, rng.poisson(8, (200, 20))])
    result = ct.detect(ct.read(counts, format="two-mode-matrix"))
    assert adjusted_rand_score(topics, result.labels[:200]) > 0.85
    assert not ct.hierarchy(ct.read(rng.random((150, 100)) < 0.1, format="two-mode-matrix")).levels


@pytest.mark.parametrize(
    "chances", [0.02 + 0.3 * np.roll(np.eye(3), 1, axis=1), np.array([[0.6, 0.2], [0.2, 0.02]])]
)
def test_roles_finds_a_cycle_and_a_core_with_its_periphery(rng, chances):
    groups = np.arange(180) % len(chances)
    graph = ct.read(rng.random((180, 180)) < chances[groups][:, groups], directed=True)
    assert adjusted_rand_score(groups, ct.detect(graph, "roles").labels) > 0.95


def test_roles_tells_senders_from_receivers_only_by_direction(rng):
    groups = np.arange(120) % 3  # 0 sends to 1, and 1 to 2
    arcs = (groups[:, None] + 1 == groups) & (rng.random((120, 120)) < 0.5)
    assert ct.detect(ct.read(arcs, directed=True), "roles").k == 3
    assert ct.detect(arcs, "roles").k == 2
    assert not ct.hierarchy(nx.gnp_random_graph(150, 0.1, 0, directed=True), "roles").levels


def test_a_node_of_two_cliques_is_in_both_by_its_share():
    graph = nx.disjoint_union(nx.complete_graph(6), nx.complete_graph(6))
    graph.add_edges_from(("both", node) for node in (0, 1, 2, 3, 6, 7, 8))
    for method in ("nested", "louvain"):
        table = ct.detect(graph, method, overlap=True).to_frame()
        shares = table.groupby("node", sort=False)["strength"].agg(sorted).to_dict()
        assert shares.pop("both") == pytest.approx([3 / 7, 4 / 7])
        assert all(each == [1] for each in shares.values())


def test_planted_overlaps_are_found():
    graph, truth = lfr(500, 0.1, overlapping_nodes=100, memberships=2, seed=0)
    assert onmi(ct.detect(graph, overlap=True), truth) > max(0.9, onmi(ct.detect(graph), truth))
