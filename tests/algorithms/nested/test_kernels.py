"""The default method's parts, each against a slow and obvious twin."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from coterie.algorithms.nested import rewiring
from coterie.algorithms.nested.agreement import adjusted_rand_index, agreement_with_cuts
from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.dendrogram import Dendrogram
from coterie.algorithms.nested.planted_partition import (
    description_length_gain,
    implied_resolution,
    tally_communities,
)
from coterie.algorithms.nested.sampler import anneal_partition
from coterie.algorithms.nested.tempering import temper_weights
from coterie.algorithms.nested.triangles import excess_triangles
from coterie.algorithms.shared.agglomeration import agglomerate_network, labels_after
from coterie.algorithms.shared.contraction import contract_network
from coterie.algorithms.shared.interiors import map_interiors
from coterie.algorithms.shared.local_moving import move_nodes
from coterie.algorithms.shared.network import network_of, renumber
from coterie.core.numerics.seeds import generator, new_state
from coterie.generators import sbm
from tests.graphs import karate

seeds = st.integers(0, 10_000)


def random_network(seed, n=16, p=0.3):
    graph = nx.compose(nx.gnp_random_graph(n, p, seed), nx.path_graph(n))
    weights = np.random.default_rng(seed).uniform(0.1, 1, graph.number_of_edges())
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    return network_of(nx.to_scipy_sparse_array(graph))


def random_labels(seed, n):
    labels = np.random.default_rng(seed).integers(4, size=n).astype(np.int32)
    renumber(labels)
    return labels


@pytest.mark.parametrize("n", [20, 600])  # short rows and long rows are sorted differently
def test_a_network_is_the_reordered_matrix(n):
    matrix = random_network(0, n, 0.6).adjacency * 7
    order = np.random.default_rng(0).permutation(n)
    network = network_of(matrix, order)
    assert network.adjacency.has_sorted_indices
    expected = matrix.toarray()[np.ix_(order, order)] / matrix.max()
    np.testing.assert_allclose(network.adjacency.toarray(), expected, rtol=1e-6)
    np.testing.assert_allclose(network.volumes, expected.sum(axis=1), rtol=1e-6)


@pytest.mark.parametrize("n", [20, 700])  # large networks are contracted in parts
def test_contraction_is_a_matrix_product(n):
    network, labels = random_network(1, n, 0.6), random_labels(1, n)
    members = np.eye(labels.max() + 1)[labels]
    expected = members.T @ network.adjacency @ members
    small = contract_network(network, labels)
    np.testing.assert_allclose(small.volumes, expected.sum(axis=1), rtol=1e-6)
    np.fill_diagonal(expected, 0)
    np.testing.assert_allclose(small.adjacency.toarray(), expected, rtol=1e-6)


@given(seeds)
def test_interiors_are_induced_subgraphs(seed):
    network, labels = random_network(seed), random_labels(seed, 16)
    expected = network.adjacency.toarray() * (labels[:, None] == labels)
    interiors = map_interiors(lambda interior: interior, network, labels, edge_ends=30)
    assert sorted(np.concatenate([each.nodes for each in interiors])) == list(range(16))
    for inner, nodes, _ in interiors:
        assert (inner.adjacency.toarray() == expected[np.ix_(nodes, nodes)]).all()


@given(seeds)
def test_local_moving_never_lowers_modularity(seed):
    network, labels = random_network(seed), random_labels(seed, 16)
    graph = nx.from_scipy_sparse_array(network.adjacency)

    def modularity(labels):
        return nx.community.modularity(graph, [np.flatnonzero(labels == c) for c in set(labels)])

    better = move_nodes(network, 1.0, new_state(generator(seed)), labels)
    assert modularity(better) >= modularity(labels) - 1e-12


def test_local_moving_reaches_the_best_modularity_of_the_karate_club():
    network, state = network_of(nx.to_scipy_sparse_array(karate())), new_state(generator(0))
    found = [rewiring.modularity_found(network, state) for _ in range(20)]
    assert max(found) == pytest.approx(0.419790, abs=1e-6)


@given(seeds)
def test_the_chain_gives_greedy_average_linkage(seed):
    network = random_network(seed)
    matrix, links = network.adjacency.toarray(), agglomerate_network(network, 0.0, 1.0)

    def score(pair):
        return matrix[np.ix_(*pair)].sum() / np.prod([matrix[side].sum() for side in pair])

    clusters = [[node] for node in range(network.n)]
    for steps in range(1, network.n):
        first, second = max(combinations(clusters, 2), key=score)
        clusters = [each for each in clusters if each not in (first, second)] + [first + second]
        labels = labels_after(links[:steps], network.n)
        assert all(len(set(labels[cluster])) == 1 for cluster in clusters)


@given(seeds)
def test_every_cut_is_scored_as_its_own_partition_would_be(seed):
    network = random_network(seed)
    graph, nodes = nx.from_scipy_sparse_array(network.adjacency), Cores.of_nodes(network)
    core_of = np.minimum(np.arange(16) // 2 + 1, np.arange(16)).astype(np.int32)
    cores = nodes.contract(core_of)
    tree = Dendrogram(cores, agglomerate_network(cores.network, 0.0, 1.0))
    for cut in range(len(tree.forest) + 1):
        labels = tree.labels(cut)[core_of]
        groups = [np.flatnonzero(labels == label) for label in set(labels)]
        gain = description_length_gain(tally_communities(nodes, labels), nodes.edge_weight)
        modularity = nx.community.modularity(graph, groups)
        assert tree.modularity[cut] == pytest.approx(modularity, abs=1e-6)
        assert tree.gain[cut] == pytest.approx(gain, abs=1e-3)


@given(seeds)
def test_agreement_with_every_cut_is_the_adjusted_rand_index(seed):
    network, rng = random_network(seed), np.random.default_rng(seed)
    sizes, runs = rng.integers(1, 4, 16), np.array([random_labels(seed + i, 16) for i in (0, 1)])
    tree = Dendrogram(Cores.of_nodes(network), agglomerate_network(network, 0.0, 1.0))
    found = agreement_with_cuts(tree.merges, sizes.astype(float), runs)
    for run, cut in product(range(2), range(0, 16, 5)):
        pair = np.repeat(runs[run], sizes), np.repeat(tree.labels(cut), sizes)
        assert found[run, cut] == pytest.approx(adjusted_rand_score(*pair), abs=1e-6)
        assert adjusted_rand_index(*pair) == pytest.approx(adjusted_rand_score(*pair))


@given(seeds)
def test_the_best_subtrees_are_the_best_of_all_that_could_be_chosen(seed):
    network = random_network(seed, 7)
    tree = Dendrogram(Cores.of_nodes(network), agglomerate_network(network, 0.0, 1.0))
    values = np.random.default_rng(seed).normal(size=13)
    choices = map(np.array, product([False, True], repeat=6))
    whole = [made for made in choices if np.r_[[True] * 7, made][tree.merges[made]].all()]
    best = max(whole, key=lambda made: values[tree.communities(made)].sum())
    assert (tree.best_subtrees(values, 6) == best).all()


@given(seeds)
def test_the_sampler_keeps_its_tallies_right(seed):
    nodes = Cores.of_nodes(random_network(seed))
    labels, tallies = anneal_partition(nodes, random_labels(seed, 16), new_state(generator(seed)))
    expected = tally_communities(nodes, labels)
    np.testing.assert_allclose(np.sort(tallies, axis=0), np.sort(expected, axis=0), atol=1e-5)


def planted():
    graph, truth = sbm(n=600, k=6, p_in=0.2, p_out=0.02, seed=0)
    return network_of(graph.adjacency), truth.labels.astype(np.int32)


def test_the_implied_resolution_is_newmans_for_the_planted_rates():
    network, labels = planted()
    within, between = 0.2 / 0.05, 0.02 / 0.05
    found = implied_resolution(tally_communities(Cores.of_nodes(network), labels), 1.0)
    assert found == pytest.approx((within - between) / np.log(within / between), rel=0.03)


def test_a_block_model_has_no_triangles_in_excess_but_a_geometric_graph_has():
    (network, labels), rng = planted(), np.random.default_rng(0)
    assert 0.85 < excess_triangles(network, labels, rng) < 1.05
    geometric = nx.to_scipy_sparse_array(nx.random_geometric_graph(600, 0.1, seed=0))
    assert excess_triangles(network_of(geometric), labels, rng) > 10


@given(seeds)
def test_tempering_keeps_the_order_of_weights_and_bounds_them(seed):
    network = random_network(seed)
    tempered = temper_weights(network._replace(weights=network.weights**8)).weights
    assert (np.diff(tempered[np.argsort(network.weights)]) >= 0).all()
    assert tempered.min() > 0 and tempered.max() <= 2


@given(seeds)
def test_rewiring_keeps_degrees_and_weights(seed):
    network = random_network(seed, 30, 0.2)
    before = network.adjacency.toarray()
    after = next(rewiring.rewirings(network, new_state(generator(seed)))).adjacency.toarray()
    assert (after == after.T).all() and not after.diagonal().any()
    assert ((after > 0).sum(axis=1) == (before > 0).sum(axis=1)).all()
    assert sorted(after.ravel()) == sorted(before.ravel())
    assert (after * before > 0).sum() < 0.6 * (before > 0).sum()
