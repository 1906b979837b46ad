"""Graphs on which a single run of modularity, or a test against rewiring alone, goes wrong."""

import networkx as nx
import numpy as np
import pytest
from sklearn.neighbors import kneighbors_graph

import coterie as ct
from coterie.generators import lfr, sbm
from coterie.metrics import ari, onmi

FOUR = np.arange(120) % 4
SAME = FOUR[:, None] == FOUR


def normal(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape)


def neighbours(points):
    nearest = kneighbors_graph(points, 15)
    return nearest.maximum(nearest.T)


def giant(graph):
    return graph.subgraph(max(nx.connected_components(graph), key=len))


def projection(seed):
    members = 1.0 * (np.random.default_rng(seed).random((300, 150)) < 0.03)
    return members @ members.T


def partition(labels):
    return ct.Partition.of(range(len(labels)), labels)


NOISE = {
    "degree 1": lambda seed: nx.gnm_random_graph(1000, 500, seed),
    "degree 1.5": lambda seed: nx.gnm_random_graph(1000, 750, seed),
    "degree 2.5": lambda seed: nx.gnm_random_graph(1000, 1250, seed),
    "giant of degree 1.5": lambda seed: giant(nx.gnm_random_graph(1000, 750, seed)),
    "giant of degree 2.5": lambda seed: giant(nx.gnm_random_graph(1000, 1250, seed)),
    "tree": lambda seed: nx.random_labeled_tree(500, seed=seed),
    "blob": lambda seed: neighbours(normal(seed, 2000, 30)),
    "projection": projection,
    "positive correlations": lambda seed: np.corrcoef(normal(seed, 120, 200)).clip(0),
    "absolute correlations": lambda seed: abs(np.corrcoef(normal(seed, 120, 200))),
}


@pytest.mark.parametrize("kind", NOISE)
def test_noise_has_no_level_nine_times_in_ten(kind):
    assert sum(not ct.hierarchy(NOISE[kind](seed)).levels for seed in range(10)) >= 9


def two_rings(seed):
    turns = np.random.default_rng(seed).uniform(0, 2 * np.pi, 500)
    x, y, flat = np.cos(turns), np.sin(turns), np.zeros(500)
    return np.r_[np.c_[x, y, flat], np.c_[x + 1, flat, y]] + 0.05 * normal(seed, 1000, 3)


def two_blobs(seed, dimensions):
    return normal(seed, 1000, dimensions) + 20 * (np.arange(1000) >= 500)[:, None]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "points", [two_rings, lambda seed: two_blobs(seed, 2), lambda seed: two_blobs(seed, 10)]
)
def test_two_clouds_of_points_are_two_communities(points, seed):
    assert ct.detect(neighbours(points(seed))) == partition(np.arange(1000) >= 500)


@pytest.mark.parametrize("graph", [nx.grid_2d_graph(30, 30), neighbours(normal(0, 1500, 2))])
def test_boundaries_in_a_plane_are_called_gradual(graph):
    tree = ct.hierarchy(graph)
    assert tree.verdict.kind == "gradual" and tree.stability[tree.best_k] < 0.9


@pytest.mark.parametrize("between", [0.5, 0.4])
def test_blocks_in_a_similarity_matrix(between):
    assert ct.detect(np.where(SAME, 0.6, between)) == partition(FOUR)


@pytest.mark.parametrize("seed", range(3))
def test_blocks_in_shifted_correlations(seed):
    series = 0.3**0.5 * normal(seed, 4, 200)[FOUR] + 0.7**0.5 * normal(seed + 10, 120, 200)
    tree = ct.hierarchy((1 + np.corrcoef(series)) / 2)
    assert tree.cut() == tree.cut(4) == partition(FOUR)


@pytest.mark.parametrize("factor", [5, 10])
def test_groups_that_only_weights_show_are_found_as_well_as_by_leiden(factor):
    groups, scores = np.arange(200) % 4, []
    for seed in range(10):
        edges = nx.to_numpy_array(nx.gnp_random_graph(200, 0.08, seed))
        graph = ct.read(edges * np.where(groups[:, None] == groups, factor, 1))
        scores.append([ari(ct.detect(graph, m), partition(groups)) for m in ("nested", "leiden")])
    ours, leiden = np.mean(scores, axis=0)
    assert ours >= leiden


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("scale", "outlier"), [(1, 1e8), (1e308, 1e308)])
def test_extreme_weights_hide_no_block(scale, outlier):
    graph, truth = sbm(n=120, k=4, p_in=0.5, p_out=0.02, seed=0)
    matrix = graph.adjacency.toarray() * scale
    matrix[0, -1] = matrix[-1, 0] = outlier
    tree = ct.hierarchy(matrix)
    assert tree.cut() == truth
    assert np.isfinite(tree.modularity[1:]).all()
    assert ct.metrics.modularity(tree.graph, tree.cut()) == pytest.approx(tree.modularity[4])


@pytest.mark.parametrize("seed", range(4))
def test_a_clique_in_a_random_graph_is_told_from_the_rest(seed):
    graph = nx.compose(nx.gnm_random_graph(20_000, 100_000, seed), nx.complete_graph(30))
    tree = ct.hierarchy(graph)
    clique = set(tree.cut().communities[1])
    assert tree.levels == [2] and clique >= set(range(30)) and len(clique) <= 32


def test_a_chain_of_stars_is_its_stars():
    graph = nx.disjoint_union_all([nx.star_graph(100)] * 5)
    nx.add_path(graph, range(0, 505, 101))
    assert ct.detect(graph) == partition(np.arange(505) // 101)


def test_nodes_in_two_communities_do_not_merge_them():
    graph, truth = lfr(n=2000, mu=0.1, overlapping_nodes=200, memberships=2)
    result = ct.detect(graph)
    assert abs(result.k - truth.k) <= 1 and onmi(result, truth) > 0.8


def test_heavy_overlap_is_not_taken_for_random_shared_events():
    assert ct.hierarchy(lfr(2000, 0.1, overlapping_nodes=600, memberships=4, seed=7)[0]).structured


def test_a_close_verdict_says_so(shared):
    graph = ct.read(shared / "data" / "labelled" / "adjnoun.edges.tsv")
    trees = [ct.hierarchy(graph, seed=seed, confidence=True) for seed in range(10)]
    usual = np.mean([tree.structured for tree in trees]) > 0.5
    for tree in trees:
        if tree.structured != usual:
            assert "close call" in tree.verdict.reason and tree.cut().confidence.mean() < 0.9


def test_confidence_depends_on_a_community_and_not_on_k(shared):
    tree = ct.hierarchy(shared / "data" / "labelled" / "football.edges.tsv", confidence=True)
    coarse, fine = (tree.cut(k).to_frame().set_index("node") for k in (11, 12))
    assert coarse["confidence"]["NotreDame"] == pytest.approx(
        fine["confidence"]["NotreDame"], abs=0.2
    )


def test_the_cut_of_a_large_connected_network_is_its_level(shared):
    tree = ct.hierarchy(shared / "data" / "labelled" / "coauthor_cs.edges.tsv")
    assert tree.cut() == tree.cut(tree.best_k)
