"""Graphs here have at most 64 nodes and 512 edges, so that each method compiles once."""

import json
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.special import softmax
from scipy.stats import entropy

import coterie as ct
from benchmarks.deep import noisy_features
from coterie.algorithms.neural import _edge_model
from coterie.algorithms.shared.hard_labels import strongest_groups
from coterie.cli import main
from coterie.core.errors import MissingExtraError
from coterie.embeddings.shared.training import evaluate_on_device

pytest.importorskip("optax")
NAMES = ["lcden", "sdcn", "vgraph", "vgraph_overlapping"]


@pytest.mark.parametrize("name", NAMES)
def test_a_clear_block_model_is_recovered_without_k(name):
    graph, truth = ct.generators.sbm([16] * 4, 0.6, 0.03, seed=1)
    found = ct.detect(graph, name)
    assert ct.metrics.omega(found, truth) >= 0.9
    assert found == ct.detect(graph, name, k=4)


@pytest.mark.parametrize("name", NAMES)
def test_a_missing_extra_is_named(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "optax", None)
    with pytest.raises(MissingExtraError, match=rf"{name} needs .* pip install"):
        ct.detect("karate", name)
    assert [method.name for method in ct.methods() if not method.installed] == NAMES


def test_vgraph_shares_the_nodes_between_two_cliques():
    cliques = [set(range(10)), set(range(8, 18))]
    graph = nx.compose(*map(nx.complete_graph, cliques))
    found = ct.detect(graph, "vgraph_overlapping", k=2)
    assert sorted(map(set, found.communities), key=min) == cliques


def test_at_threshold_0_every_edge_is_inside_a_community():
    graph = nx.karate_club_graph()
    groups = list(map(set, ct.detect(graph, "vgraph_overlapping(threshold=0)").communities))
    assert all(any({u, v} <= group for group in groups) for u, v in graph.edges)


def test_the_loss_of_vgraph_is_the_published_one():
    rng = np.random.default_rng(0)
    nodes, contexts, groups = rng.normal(size=(3, 4, 3))  # the last node and group are padding
    picks, emits = softmax(nodes @ groups[:3].T, 1), softmax(contexts[:3] @ groups[:3].T, 0)
    expected = 0
    for u, v, weight, bond in [(0, 1, 1, 0.5), (1, 0, 1, 0.5), (1, 2, 3, 0.2), (2, 1, 3, 0.2)]:
        posterior = softmax(groups[:3] @ (nodes[u] * nodes[v]))
        expected += weight * (entropy(posterior, picks[u]) - posterior @ np.log(emits[v]))
        expected += bond * ((picks[u] - picks[v]) ** 2).sum()
    edges = _edge_model.EdgeTable(*map(np.array, ([0, 1], [1, 2], [1.0, 3], [0.5, 0.2])))
    vectors, is_real = _edge_model.Vectors(nodes, contexts, groups), np.array([1.0, 1, 1, 0])
    loss = evaluate_on_device(_edge_model._loss, vectors, (), edges, is_real, is_real)
    assert loss == pytest.approx(expected, rel=1e-5)


@pytest.fixture(scope="module")
def weak():
    graph, truth = ct.generators.sbm([20] * 3, 0.2, 0.1, seed=0)
    return graph, truth, noisy_features(truth, 5, seed=0)


def test_sdcn_gains_from_features_where_the_graph_is_weak(weak):
    graph, truth, table = weak
    bare, both = (ct.detect(graph, "sdcn", k=3, features=each) for each in (None, table))
    assert ct.metrics.ari(both, truth) > max(0.7, ct.metrics.ari(bare, truth) + 0.4)
    assert both.method == "sdcn(features='own')"
    frame = pd.DataFrame(table, index=list(graph.nodes))[::-1]
    assert ct.detect(graph, both.method, k=3, features=frame) == both


@pytest.mark.parametrize("n_columns", [1, 16])
def test_features_of_no_use_do_not_undo_a_clear_graph(n_columns):
    graph, truth = ct.generators.sbm([16] * 4, 0.6, 0.03, seed=1)
    noise = np.random.default_rng(0).normal(size=(64, n_columns))
    assert ct.metrics.ari(ct.detect(graph, "sdcn", features=noise), truth) >= 0.9


def test_sdcn_does_not_peek_at_attributes():
    graph = nx.planted_partition_graph(3, 20, 0.1, 0.1, seed=0)
    assert ct.detect(graph, "sdcn", k=3) == ct.detect(list(graph.edges), "sdcn", k=3)


def test_a_node_table_gives_features_on_the_command_line(weak, tmp_path, capsys):
    graph, _, table = weak
    edges, nodes, out = (str(tmp_path / name) for name in ("edges.csv", "nodes.csv", "out.csv"))
    pd.DataFrame(np.transpose(graph.adjacency.nonzero()), columns=["source", "target"]).to_csv(
        edges, index=False
    )
    pd.DataFrame(table).add_prefix("x")[::-1].to_csv(nodes, index_label="node")
    command = ["detect", edges, "--nodes", nodes, "-m", "sdcn", "-k", "3", "-o", out, "--json"]
    assert main(command) == 0
    assert json.loads(capsys.readouterr().out)["method"] == "sdcn"
    assert main([*command, "--features", "all"]) == 0
    assert json.loads(capsys.readouterr().out)["method"] == "sdcn(features='all')"
    written = pd.read_csv(out)
    found = ct.Partition.of(written["node"].tolist(), written["community"])
    assert found == ct.detect(graph, "sdcn", k=3, features=table)


@given(arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-9, 9)))
def test_every_community_gets_a_node_and_few_are_moved(scores):
    labels, best = strongest_groups(scores), scores.argmax(axis=1)
    assert len(set(labels)) == min(scores.shape)
    assert (labels != best).sum() == min(scores.shape) - len(set(best))
