from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_rgba_array
from scipy.spatial.distance import pdist, squareform

import coterie as ct
from coterie.report import palette
from coterie.report.arrangement import Arrangement, Branches
from coterie.report.force_layout import disc_layout, network_layout
from tests.graphs import karate, small_graphs
from tests.results import trees

# Machado, Oliveira and Fernandes (2009), at full severity, on linear red, green and blue.
VISION = {
    "typical": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def cielab(colours, vision):
    gamma = to_rgba_array(colours)[:, :3]
    linear = np.where(gamma > 0.04045, ((gamma + 0.055) / 1.055) ** 2.4, gamma / 12.92)
    to_xyz = np.array([[0.412, 0.358, 0.180], [0.213, 0.715, 0.072], [0.019, 0.119, 0.950]])
    x, y, z = np.cbrt(to_xyz @ (vision @ linear.T).clip(0, 1) / to_xyz.sum(axis=1)[:, None])
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISION)
def test_colour_blind_readers_can_tell_the_hues_apart(vision):
    assert pdist(cielab(palette.HUES, np.array(VISION[vision]))).min() > 14


@given(trees(st.integers(0, 50)))
def test_every_cut_is_a_set_of_runs(tree):
    branches = Branches.of(tree)
    for k in range(1, len(tree.nodes) + 1):
        runs = np.split(branches.order, np.sort(branches.starts[1:k]))
        assert sorted(map(sorted, runs)) == sorted(map(sorted, tree.cut(k).members))


def test_a_community_keeps_its_hue_when_it_splits():
    groups = np.arange(120) // 10
    chances = 0.002 + 0.2 * (groups[:, None] // 4 == groups // 4) + (groups[:, None] == groups)
    tree = ct.hierarchy(np.triu(np.random.default_rng(0).random((120, 120)) < chances, 1))
    assert {3, 12} <= set(tree.levels)
    coarse, fine = Arrangement.of(tree, 3), Arrangement.of(tree, 12)
    hues = [each.styles[each.labels] % len(palette.HUES) for each in (coarse, fine)]
    assert (hues[0] == hues[1]).all()
    assert len(set(hues[0])) == 3
    assert len(set(fine.styles[:-1])) == 12


@settings(max_examples=15)
@given(small_graphs(), st.integers(1, 4))
def test_any_graph_gets_separate_points(graph, groups):
    adjacency = ct.read(graph).adjacency
    labels = np.arange(len(graph)) % groups
    points = network_layout(adjacency, labels, np.random.default_rng(0))
    assert points.shape == (len(graph), 2)
    assert np.isfinite(points).all()
    assert (pdist(points) > 1).all()


def test_communities_get_places_of_their_own_beside_their_neighbours():
    adjacency, labels = ct.read(nx.ring_of_cliques(8, 12)).adjacency, np.arange(96) // 12
    distances = squareform(pdist(network_layout(adjacency, labels, np.random.default_rng(0))))
    assert (labels[np.argsort(distances)[:, 1]] == labels).all()
    centres, radii = disc_layout(adjacency, labels, np.random.default_rng(0))
    apart = squareform(pdist(centres))
    assert all(apart[pair] >= radii[list(pair)].sum() for pair in combinations(range(8), 2))
    assert apart[range(8), np.roll(range(8), 1)].mean() < 0.75 * pdist(centres).mean()


def test_the_layout_depends_on_the_seed_alone():
    def places(edges, seed):
        drawn = Arrangement.of(ct.hierarchy(nx.Graph(edges)))
        return drawn.content.nodes.array[drawn.order].tolist(), drawn.points(seed).tolist()

    edges = list(karate().edges)
    assert places(edges, 0) == places(edges[::-1], 0) != places(edges, 1)
