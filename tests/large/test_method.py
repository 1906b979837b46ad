"""The default method gives one answer, wherever the edges are."""

import numpy as np
import pytest
from scipy.sparse import coo_array, triu

import coterie as ct
from coterie.algorithms.shared.batch_moves import move_in_batches
from coterie.algorithms.shared.contraction import contract, contract_network
from coterie.algorithms.shared.network import network_of
from coterie.core.errors import TooLargeError
from coterie.core.numerics import memory, offsets, scratch
from coterie.core.numerics.seeds import generator, new_state


def planted(mu=0.3, weighted=False):
    """The upper triangle, with a small component and a lone node beside it; and the truth."""
    graph, truth = ct.generators.lfr(n=1500, mu=mu, mean_degree=16, max_degree=300, seed=1)
    upper = triu(graph.adjacency, format="coo")
    ends = np.r_[upper.row, 1500, 1501], np.r_[upper.col, 1501, 1502]
    weights = 1 + weighted * np.random.default_rng(0).random(len(ends[0]))
    return coo_array((weights, ends), shape=(1504, 1504)), truth


def noise():
    ends = np.random.default_rng(0).integers(500, size=(2, 1500))
    return coo_array((np.ones(1500), ends), shape=(500, 500))


GRAPHS = {
    "clear": lambda: planted()[0],
    "faint and weighted": lambda: planted(0.6, True)[0],
    "noise": noise,
}


@pytest.mark.parametrize("name", GRAPHS)
def test_the_disk_and_the_threads_change_nothing(name, huge, use_disk, monkeypatch):
    matrix = GRAPHS[name]()
    monkeypatch.setenv("COTERIE_THREADS", "1")
    in_memory = ct.hierarchy(matrix)
    monkeypatch.setenv("COTERIE_THREADS", "3")
    folder, on_disk = use_disk(), ct.hierarchy(matrix)
    assert scratch.is_on_disk(on_disk.graph.adjacency.indices)
    assert not scratch.is_on_disk(in_memory.graph.adjacency.indices)
    assert (on_disk.merges == in_memory.merges).all() and on_disk.verdict == in_memory.verdict
    assert on_disk.structured == (name != "noise")
    assert not list(folder.iterdir())


def test_offsets_of_64_bits_change_nothing(huge, monkeypatch):
    matrix, truth = planted()
    short = ct.hierarchy(matrix)
    monkeypatch.setattr(offsets, "SHORT", 15_000)
    long = ct.hierarchy(matrix)
    adjacency = long.graph.adjacency
    assert (adjacency.indptr.dtype, adjacency.indices.dtype) == (np.int64, np.int32)
    assert (long.merges == short.merges).all() and ct.metrics.ari(long.cut(), truth) > 0.98
    assert ct.metrics.modularity(long.graph, long) == ct.metrics.modularity(short.graph, short)


def test_contraction_from_disk_is_the_matrix_product(huge, use_disk):
    use_disk()
    network = network_of(ct.read(planted(weighted=True)[0]).adjacency)
    # One group has more edges than are fetched at a time.
    labels = np.random.default_rng(0).integers(-40, 40, network.n).clip(0).astype(np.int32)
    expected, found = (
        contract(network.adjacency, labels).toarray(),
        contract_network(network, labels),
    )
    assert np.allclose(found.volumes, expected.sum(axis=1))
    np.fill_diagonal(expected, 0)
    assert np.allclose(found.adjacency.toarray(), expected)


def test_after_moving_in_batches_hardly_a_node_would_gain(huge):
    network = network_of(ct.read(planted(weighted=True)[0]).adjacency)
    labels, per_volume = np.arange(network.n, dtype=np.int32), 1 / network.volumes.sum()
    move_in_batches(network, labels, per_volume, new_state(generator(0)), 32)
    members = np.eye(network.n)[labels]
    others = network.volumes @ members - members * network.volumes[:, None]
    gains = network.adjacency @ members - per_volume * network.volumes[:, None] * others
    assert (gains.max(axis=1) > gains[members > 0] + 1e-6).mean() < 0.01


def test_too_many_nodes_for_the_budget_are_refused_with_the_cure(monkeypatch):
    monkeypatch.setattr(memory, "ALWAYS_FITS", 0)
    monkeypatch.setattr(scratch, "NODE_BYTES", 10**7)
    with pytest.raises(TooLargeError, match=r"34 nodes, which cannot go to disk.*Raise memory="):
        ct.detect("karate", memory="100MB")
