"""The code for a GPU, run on JAX's CPU back end. Nothing here touches a GPU."""

import os

import networkx as nx
import numpy as np
import pytest

import coterie as ct
from coterie.cli import main
from coterie.core.errors import InputError, MethodError, TooLargeError
from coterie.core.numerics import device, eigen
from coterie.similarities import SIMILARITIES, accelerated

jax = pytest.importorskip("jax")
pytest.importorskip("optax")


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setattr(device, "GPU_PLATFORM", "cpu")


@pytest.fixture(scope="module")
def graph():
    """Weights, a hub and a lone node."""
    edges = nx.planted_partition_graph(3, 12, 0.7, 0.05, seed=0).edges
    graph = nx.Graph((u, v, {"weight": 1 + np.sin(u * v + u) / 2}) for u, v in edges)
    graph.add_edges_from(("hub", node) for node in range(20))
    graph.add_node("lone")
    return ct.read(graph)


@pytest.mark.parametrize("name", SIMILARITIES)
def test_similarities_in_jax_equal_those_in_numpy(stand_in, graph, name, monkeypatch):
    monkeypatch.setattr(accelerated, "STRIP_COLUMNS", 16)
    measure = SIMILARITIES[name]
    with device.computing_on("gpu"):
        assert isinstance(measure.compute(graph.adjacency), jax.Array)
    found = measure(graph, device="gpu")
    assert isinstance(found, np.ndarray) and found.flags.writeable
    assert np.allclose(found, measure(graph), rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("method", ["ppmi+average", "spectral(katz)+ward", "dngr(dim=4)+ward"])
def test_pipelines_through_jax_equal_those_through_numpy(stand_in, graph, method, monkeypatch):
    monkeypatch.setattr(eigen, "DIRECT_SIZE", 0)
    configuration = dict(jax.config.values)
    found, expected = (ct.hierarchy(graph, method, k=3, device=each) for each in ("gpu", "cpu"))
    assert found.cut() == expected.cut()
    assert np.allclose(found.heights, expected.heights, atol=1e-3)
    (added,) = set(found.notes) ^ set(expected.notes)
    assert "GPU" in added and added in found.notes
    assert configuration == jax.config.values and not device.on_gpu()


def test_the_double_precision_set_for_a_gpu_does_not_leak_into_training(stand_in, graph):
    assert ct.detect(graph, "vgraph", device="gpu") == ct.detect(graph, "vgraph")


def test_a_large_array_arrives_whole(stand_in, monkeypatch):
    monkeypatch.setattr(device, "PIECE_BYTES", 200)
    values = np.random.default_rng(0).random((23, 7))
    with device.computing_on("gpu"):
        assert np.array_equal(device.on_host(device.on_device(values)), values)


def test_a_singular_matrix_is_refused_there_too(stand_in):
    with pytest.raises(MethodError, match="undefined"):
        ct.similarities.katz(nx.path_graph(2), decay=1.0, device="gpu")


@pytest.mark.parametrize("kind", [jax.errors.JaxRuntimeError, ValueError])
def test_running_out_of_memory_is_one_line(stand_in, kind):
    with pytest.raises(TooLargeError, match="GPU ran out"), device.computing_on("gpu"):
        raise kind("RESOURCE_EXHAUSTED: Out of memory")
    with pytest.raises(kind, match="another"), device.computing_on("gpu"):
        raise kind("another matter")


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ({}, "false"),
        ({"XLA_PYTHON_CLIENT_PREALLOCATE": "true"}, "true"),
        ({"XLA_PYTHON_CLIENT_MEM_FRACTION": "0.5"}, None),
    ],
)
def test_jax_is_told_not_to_reserve_a_card_unless_the_user_chose(own, expected, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(own))
    device.jax.__wrapped__()
    assert os.environ.get("XLA_PYTHON_CLIENT_PREALLOCATE") == expected


def test_a_gpu_that_is_not_there_is_named(graph, monkeypatch, capsys):
    monkeypatch.setattr(device, "GPU_PLATFORM", "absent")
    with pytest.raises(InputError, match="no GPU"):
        ct.detect(graph, "ppmi+average", device="gpu")
    assert main(["detect", "karate", "-m", "vgraph", "--device", "gpu"]) == 2
    assert "no GPU" in capsys.readouterr().err


def test_a_device_of_no_use_is_refused(stand_in, graph):
    with pytest.raises(InputError, match="'cpu' or 'gpu'"):
        ct.detect(graph, "vgraph", device="cuda")
    for method in ("nested", "leiden", "node2vec+ward"):
        with pytest.raises(MethodError, match="no stage that runs on a GPU"):
            ct.detect(graph, method, device="gpu")
