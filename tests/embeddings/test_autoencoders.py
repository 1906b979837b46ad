import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array, random_array
from scipy.stats import entropy, kstest

import coterie as ct
from coterie.core.errors import MissingExtraError, TooLargeError
from coterie.core.numerics.seeds import generator
from coterie.embeddings import dngr, sdne
from coterie.embeddings.shared import adjacency_autoencoder, autoencoder, padding, training
from tests.graphs import karate


@pytest.fixture
def jax():
    pytest.importorskip("optax")
    return pytest.importorskip("jax")


@pytest.mark.parametrize("embedder", [dngr, sdne])
def test_a_missing_extra_is_named(embedder, monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", None)
    with pytest.raises(MissingExtraError, match=r'pip install "\.\[neural\]"'):
        embedder(karate())
    with pytest.raises(MissingExtraError):
        ct.hierarchy(karate(), f"{embedder.name}+ward")


def test_jax_is_imported_only_when_needed_and_leaves_the_random_state_alone(jax):
    script = (
        "import sys, numpy as np, coterie as ct; from coterie.core.numerics import device; "
        "ct.embeddings, ct.track, [method.installed for method in ct.methods()]; "
        "assert 'jax' not in sys.modules; "
        "np.random.seed(0); device.jax(); "
        "assert np.random.random() == np.random.RandomState(0).random()"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_dngr_refuses_a_graph_too_large_for_its_matrix(jax):
    with pytest.raises(TooLargeError, match="GB"):
        dngr(nx.path_graph(200_000))


def test_sizes_are_few_and_large_ones_waste_little():
    sizes = np.arange(1, 40_000)
    widths = np.array([padding.padded_size(size) for size in sizes])
    assert (widths >= sizes).all() and (widths <= 1.25 * sizes)[8192:].all()
    assert len(set(widths[:3000])) == 7


def test_a_sparse_table_acts_as_the_dense_one(jax, monkeypatch):
    monkeypatch.setattr(padding, "DENSE_UP_TO", 0)
    matrix = random_array((40, 40), density=0.05, format="csr", rng=generator(0))
    table, dense, nodes = (
        padding.as_table(matrix),
        padding.pad_array(matrix.toarray()),
        np.arange(64),
    )
    assert np.array_equal(training.evaluate_on_device(padding.rows_of, table, nodes), dense)
    assert np.allclose(
        training.evaluate_on_device(padding.times, table, dense), dense @ dense, atol=1e-6
    )


def test_noise_is_uniform_and_unrelated(jax):
    draws = np.asarray(jax.jit(training.noise, static_argnums=1)(np.uint32(np.arange(30)), 2000))
    assert kstest(draws.ravel(), "uniform").pvalue > 0.01
    assert np.abs(np.corrcoef(draws) - np.eye(30)).max() < 0.1
    assert abs(np.corrcoef(draws[:, 1:].ravel(), draws[:, :-1].ravel())[0, 1]) < 0.02


def test_neighbours_are_drawn_by_weight():
    links = csr_array([[0, 1, 3], [1, 0, 0], [3, 0, 0]])
    drawn = adjacency_autoencoder._random_neighbours(
        links, np.tile([0, 2], (4000, 1)), generator(0)
    )
    assert np.bincount(drawn[:, 0]) / 4000 == pytest.approx([0, 0.25, 0.75], abs=0.03)
    assert not drawn[:, 1].any()


def test_padding_and_configuration_are_unseen(jax, monkeypatch):
    configuration = dict(jax.config.values)
    narrow = dngr(karate(), dim=4, epochs=20)
    monkeypatch.setattr(padding, "SMALLEST", 256)
    assert np.allclose(narrow, dngr(karate(), dim=4, epochs=20), atol=1e-3)
    assert configuration == jax.config.values


@pytest.mark.parametrize("name", ["dngr", "sdne"])
def test_deep_networks_keep_the_signal_of_a_sparse_graph(jax, name, monkeypatch):
    monkeypatch.setattr(padding, "DENSE_UP_TO", 0)
    graph = nx.planted_partition_graph(4, 60, 0.15, 0.005, seed=0)
    found = ct.hierarchy(graph, f"{name}(dim=4, layers=2)+ward").cut(4)
    assert ct.metrics.ari(found, graph.graph["partition"]) > 0.85


def test_the_loss_of_sdne_and_lcden_is_the_published_one_on_average(jax):
    links = nx.to_numpy_array(nx.cycle_graph(6))
    former = nx.to_numpy_array(nx.circulant_graph(6, [2]))
    layer = autoencoder.new_layer(6, 2, generator(0))
    layer.weights[:] *= 20
    weights = layer.weights[:6]
    codes = 1 / (1 + np.exp(-links @ weights))
    rebuilt = 1 / (1 + np.exp(-(codes - 0.5) @ weights.T))
    expected = (
        (((rebuilt - links) * np.where(links, 5, 1)) ** 2).sum()
        + 0.3 * 2 * np.trace(codes.T @ (2 * np.eye(6) - former) @ codes)
        + 0.1 * 2 * (weights**2).sum()
        + 6 * 0.7 * sum(entropy([0.2, 0.8], [mean, 1 - mean]) for mean in codes.mean(axis=0))
    )
    objective = adjacency_autoencoder.Objective(
        emphasis=5, closeness=0.3, penalty=0.1 / 6, sparsity=0.7
    )
    constants = padding.pad_array(links), np.full(6, 2.0), padding.real_part(6), objective
    network = [layer], [layer.weights]
    loss = training.evaluate_on_device(
        adjacency_autoencoder._loss, network, former.nonzero(), *constants
    )
    assert 6 * float(loss) == pytest.approx(expected, rel=1e-4)
