import warnings

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import cluster

import coterie as ct
from coterie.algorithms.neighbourhoods.affinity import affinity
from coterie.algorithms.neighbourhoods.birch import birch
from coterie.algorithms.neighbourhoods.meanshift import meanshift
from coterie.algorithms.neighbourhoods.ward_rows import ward_rows
from tests.bare import blurred, cdlib_on_karate, cut_of, groups_of, linked_graphs, matrix_of
from tests.graphs import as_sets, karate


@pytest.fixture(params=range(3))
def adjacency(request):
    return matrix_of(blurred(request.param))


@pytest.mark.filterwarnings("ignore::scipy.cluster.hierarchy.ClusterWarning")
def test_ward_is_scikit_learns(adjacency):
    tree = ward_rows.function(adjacency)
    for k in (2, 3, 7, 20):
        theirs = cluster.AgglomerativeClustering(k).fit_predict(adjacency.toarray())
        assert cut_of(tree, 30, k) == groups_of(theirs)


@pytest.mark.parametrize("damping", [0.5, 0.9])
def test_affinity_propagation_is_scikit_learns(adjacency, damping):
    patience = round(7.5 / (1 - damping))
    model = cluster.AffinityPropagation(
        damping=damping, max_iter=300, convergence_iter=patience, random_state=0
    )
    found = affinity.function(adjacency, np.random.default_rng(0))(damping)
    assert groups_of(found) == groups_of(model.fit_predict(adjacency.toarray()))


def test_affinity_propagation_that_never_settles_answers_without_a_warning(adjacency, monkeypatch):
    monkeypatch.setitem(affinity.function.__globals__, "MAX_ROUNDS", 1)
    with warnings.catch_warnings(action="error"):
        assert sum(ct.detect(adjacency, "affinity").sizes) == adjacency.shape[0]


@pytest.mark.parametrize("quantile", [0.1, 0.3])
def test_mean_shift_is_scikit_learns(quantile):
    graph, rng = nx.ring_of_cliques(3, 9), np.random.default_rng(0)
    graph = nx.disjoint_union(graph, nx.complete_graph(5))
    nx.set_edge_attributes(graph, {edge: rng.uniform(1, 2) for edge in graph.edges}, "weight")
    rows = matrix_of(graph).toarray()
    model = cluster.MeanShift(bandwidth=cluster.estimate_bandwidth(rows, quantile=quantile))
    found = meanshift.function(matrix_of(graph))(quantile)
    assert groups_of(found) == groups_of(model.fit_predict(rows))


@pytest.mark.filterwarnings("ignore::scipy.cluster.hierarchy.ClusterWarning")
@pytest.mark.parametrize("threshold", [0.5, 1.5])
def test_birch_is_scikit_learns(adjacency, threshold):
    rows = adjacency.toarray() / adjacency.data.mean()
    theirs = cluster.Birch(threshold=threshold, n_clusters=3).fit_predict(rows)
    assert groups_of(birch.function(adjacency, threshold)(3)) == groups_of(theirs)


def test_kmeans_finds_planted_groups_as_scikit_learn_does():
    graph = nx.planted_partition_graph(4, 15, 0.7, 0.1, seed=0)
    theirs = cluster.KMeans(4, n_init=10, random_state=0).fit_predict(matrix_of(graph))
    assert as_sets(ct.detect(graph, "kmeans")) == groups_of(theirs)


def test_normalised_cut_is_scikit_learns(adjacency):
    theirs = cluster.spectral_clustering(adjacency, n_clusters=3, random_state=0)
    assert as_sets(ct.detect(adjacency, "normalised_cut", k=3)) == groups_of(theirs)


def test_regularised_spectral_clustering_divides_karate_as_in_cdlib(shared):
    expected = cdlib_on_karate(shared, "r_spectral_clustering")
    assert as_sets(ct.detect(karate(), "rsc", k=2)) == expected


def test_regularisation_is_not_fooled_by_a_dangling_path():
    graph = nx.planted_partition_graph(2, 20, 0.6, 0.1, seed=0)
    nx.add_path(graph, [0, *range(40, 46)])
    assert ct.detect(graph, "normalised_cut", k=2).sizes[1] <= 6
    assert ct.detect(graph, "rsc", k=2).communities[1] == list(range(20, 40))


@pytest.mark.parametrize("method", ["kmeans", "birch", "normalised_cut", "rsc"])
@given(graph=linked_graphs(), data=st.data())
def test_any_k_is_honoured(method, graph, data):
    k = data.draw(st.integers(1, len(graph)))
    assert ct.detect(graph, method, k=k).k == k
