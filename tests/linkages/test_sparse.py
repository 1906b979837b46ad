import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.sparse import csr_array
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform

from coterie.core.numerics.pairs import PairDistances
from coterie.core.trees import cluster_totals
from coterie.linkages import LINKAGES
from coterie.linkages.vector_distances import VectorDistances

SEEDS = st.integers(0, 999)


def matrix_of(name, space, **context):
    merges, heights = LINKAGES[name].sparse_tree(space, **context)
    return np.column_stack([merges, heights, cluster_totals(merges, np.ones(space.n))[space.n :]])


def random_pairs(seed, share):
    """Pairs on a connected graph, and their condensed distances."""
    rng = np.random.default_rng(seed)
    is_known = (rng.random((25, 25)) < share) | np.eye(25, k=1, dtype=bool)
    similarities = np.triu(rng.random((25, 25), np.float32) * is_known, 1)
    pairs = PairDistances.of_similarity(csr_array(similarities + similarities.T))
    return pairs, similarities.max() - squareform(similarities, checks=False).astype(float)


def points_of(vectors, **options):
    no_edges = csr_array((len(vectors), len(vectors)))
    return VectorDistances.of(vectors, no_edges, np.random.default_rng(0), **options)


@pytest.mark.parametrize("name", ["average", "single", "genie"])
@given(seed=SEEDS, share=st.sampled_from([0.05, 0.3, 1]))
def test_linkage_of_pairs_is_that_of_the_whole_matrix(name, seed, share):
    pairs, distances = random_pairs(seed, share)
    expected = cophenet(LINKAGES[name](distances))
    assert np.allclose(cophenet(matrix_of(name, pairs)), expected, atol=1e-5)


@given(seed=SEEDS, share=st.sampled_from([0.3, 0.7, 1]))
def test_complete_linkage_of_pairs_is_scipys_below_the_tie(seed, share):
    pairs, distances = random_pairs(seed, share)
    expected = linkage(distances, "complete")
    below = expected[:, 2] < 2 * pairs.base_distances[0] - 1e-7
    found = matrix_of("complete", pairs)
    assert np.array_equal(np.sort(found[below, :2]), expected[below, :2])
    assert np.allclose(found[below, 2], expected[below, 2], atol=1e-6)


def test_the_spanning_tree_may_join_pairs_that_are_not_stored():
    pairs, _ = random_pairs(0, 0.1)
    uneven = PairDistances(pairs.similarities, 0.5 + 3 * np.random.default_rng(1).random(25))
    gaps = uneven.base_distances + uneven.base_distances[:, None] - pairs.similarities.toarray()
    expected = linkage(squareform(gaps, checks=False), "single")
    assert np.allclose(matrix_of("single", uneven)[:, 2], expected[:, 2])


def test_groups_are_whole_before_they_merge():
    groups = np.arange(25, dtype=np.int32) % 3
    joined = squareform(cophenet(matrix_of("average", random_pairs(0, 1)[0], groups=groups)))
    together = groups == groups[:, None]
    assert joined[together].max() <= joined[~together].min()


@pytest.mark.parametrize("name", ["ward", "single", "genie"])
@pytest.mark.parametrize("scale", [1e-60, 1, 1e60])
def test_linkage_of_points_is_that_of_all_their_distances(name, scale, monkeypatch):
    monkeypatch.setattr("coterie.linkages.sparse.LAST_CLUSTERS", 60)
    vectors = scale * (1e6 + np.random.default_rng(0).normal(size=(300, 3)))
    expected = cophenet(LINKAGES[name](pdist(vectors)))
    assert np.allclose(cophenet(matrix_of(name, points_of(vectors))) / expected, 1, atol=1e-4)


def test_average_linkage_of_points_is_that_of_their_squared_distances(monkeypatch):
    monkeypatch.setattr("coterie.linkages.sparse.LAST_CLUSTERS", 60)
    vectors = np.random.default_rng(0).normal(size=(300, 3))
    expected = cophenet(linkage(pdist(vectors, "sqeuclidean"), "average"))
    assert np.allclose(cophenet(matrix_of("average", points_of(vectors))) ** 2, expected, rtol=1e-4)
    squared = points_of(vectors, exponent=1)
    assert np.allclose(cophenet(matrix_of("average", squared)), expected, rtol=1e-4)


def test_nearly_all_nearest_neighbours_are_found_without_edges():
    vectors = np.random.default_rng(0).normal(size=(3000, 6))
    nearest = KDTree(vectors).query(vectors, 6)[1][:, 1:]
    found = points_of(vectors).candidates[np.arange(3000).repeat(5), nearest.ravel()]
    assert (found > 0).mean() > 0.95


@pytest.mark.parametrize("name", ["ward", "average", "genie"])
def test_far_groups_of_equal_points_still_make_one_tree(name, monkeypatch):
    monkeypatch.setattr("coterie.linkages.sparse.LAST_CLUSTERS", 2)
    matrix = matrix_of(name, points_of(np.eye(4).repeat(50, axis=0)))
    assert matrix[-1, 3] == 200
    assert np.count_nonzero(matrix[:, 2] > 1e-3) == 3


def test_the_last_clusters_are_linked_exactly_however_many_they_are():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(1500, 16)) + 2 * rng.normal(size=(30, 16)).repeat(50, axis=0)
    expected = linkage(pdist(vectors, "sqeuclidean"), "average")[:, 2]
    assert np.allclose(matrix_of("average", points_of(vectors))[:, 2] ** 2, expected, rtol=1e-3)
