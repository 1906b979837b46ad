"""What holds for plain graphs holds for every kind."""

import os
from unittest.mock import patch

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coterie as ct

KINDS = ["points", "features", "signs", "correlations", "layers", "modes", "direction", "roles"]
each_kind = pytest.mark.parametrize("kind", KINDS)


def tree_of(kind, n, seed, order=0, scale=1.0, **options):
    """A noisy planted case, whose rows are shuffled by `order`."""
    rng, groups = np.random.default_rng(seed), np.arange(n) % 3
    names = np.array([f"n{at}" for at in range(n)])
    points = pd.DataFrame(np.round(4 * np.eye(3)[groups] + rng.normal(size=(n, 3))), names)
    together = groups[:, None] == groups
    sources, targets = np.nonzero(rng.random((n, n)) < 0.1 + 0.4 * together + np.eye(n))
    weights = scale * rng.integers(1, 4, len(sources))
    rows = pd.DataFrame({"source": names[sources], "target": names[targets], "weight": weights})
    reading = {"directed": kind in ("direction", "roles"), "format": "edges"}
    if kind == "points":
        rows, reading = points, {"format": "points"}
    elif kind == "features":
        options["features"] = points.assign(tie=np.arange(n)).sample(frac=1, random_state=order)
    elif kind == "signs":
        rows["sign"] = np.where(together[sources, targets] ^ (rng.random(len(rows)) < 0.1), 1, -1)
    elif kind == "correlations":
        matrix = np.corrcoef(rng.normal(size=(3, 30))[groups] + rng.normal(size=(n, 30)))
        rows = (scale * pd.DataFrame(matrix, names, names)).stack().reset_index(name="weight")
    elif kind == "layers":
        rows["layer"] = rng.choice(["x", "y"], len(rows))
        rows.loc[rows["layer"] == "x", "weight"] *= scale  # each layer has its own units
    elif kind == "modes":
        reading = {"format": "two-mode-edges"}
    graph = ct.read(rows.sample(frac=1, random_state=order), **reading)
    return ct.hierarchy(graph, "roles" if kind == "roles" else "nested", **options)


@each_kind
@settings(max_examples=6)
@given(n=st.integers(2, 60), seed=st.integers(0, 99), scale=st.sampled_from([1e-9, 0.3, 7e40]))
def test_order_scale_and_threads_change_nothing(kind, n, seed, scale):
    with patch.dict(os.environ, COTERIE_THREADS="1"):
        tree = tree_of(kind, n, seed)
    with patch.dict(os.environ, COTERIE_THREADS="3"):
        other = tree_of(kind, n, seed, order=1, scale=scale)
    assert other.levels == tree.levels
    for k in (None, 2, n // 2 + 1):
        assert other.cut(k) == tree.cut(k)
        assert other.cut(k, overlap=True) == tree.cut(k, overlap=True)


@each_kind
@settings(max_examples=4)
@given(n=st.integers(2, 50), seed=st.integers(0, 99))
def test_every_cut_is_exact_connected_and_inside_its_overlaps(kind, n, seed):
    tree = tree_of(kind, n, seed)
    links = nx.Graph((tree.graph if kind in ("modes", "direction") else tree.analysed).adjacency)
    for k in range(1, len(tree.nodes) + 1, 3):
        cut, cover = tree.cut(k), tree.cut(k, overlap=True)
        assert cut.k == cover.k == k
        assert all(any(group <= wider for wider in cover.to_sets()) for group in cut.to_sets())
        assert np.allclose(cover.to_frame().groupby("node")["strength"].sum(), 1)
        if nx.is_connected(links):
            assert all(nx.is_connected(links.subgraph(members)) for members in cut.members)
            assert tree.cut() == tree.cut(tree.best_k)


@each_kind
def test_a_saved_tree_comes_back_whole(kind, tmp_path):
    tree = tree_of(kind, 60, 0, confidence=True)
    tree.save(tmp_path / "tree")
    again = ct.Hierarchy.load(tmp_path / "tree")
    assert again.verdict == tree.verdict and again.notes == tree.notes and tree.levels
    assert again.cut().to_frame().equals(tree.cut().to_frame())
    assert again.cut(overlap=True).to_frame().equals(tree.cut(overlap=True).to_frame())
    assert nx.utils.graphs_equal(again.to_networkx(), tree.to_networkx())
    again.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "tree").read_bytes()
