import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.cluster import KMeans

from coterie.algorithms.shared.lloyd import kmeans_labels


def centres_of(points, labels):
    return np.array([points[labels == group].mean(axis=0) for group in range(labels.max() + 1)])


def spread(points, labels):
    return ((points - centres_of(points, labels)[labels]) ** 2).sum()


@pytest.mark.parametrize("form", [np.asarray, csr_array, lambda x: x + 1e9, lambda x: x * 1e-200])
def test_groups_are_as_tight_as_scikit_learns(form):
    rng = np.random.default_rng(0)
    points = np.repeat(rng.normal(0, 3, (8, 4)), 25, axis=0) + rng.normal(size=(200, 4))
    theirs = KMeans(8, n_init=10, random_state=0).fit(points).inertia_
    assert spread(points, kmeans_labels(form(points), 8, rng)) <= 1.01 * theirs


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1), st.data())
def test_exactly_k_groups_and_each_point_at_its_nearest_centre(rows, data):
    points, k = np.array(rows, float), data.draw(st.integers(1, len(rows)))
    labels = kmeans_labels(points, k, np.random.default_rng(0))
    assert set(labels) == set(range(k))
    gaps = ((points[:, None] - centres_of(points, labels)) ** 2).sum(axis=2)
    assert gaps[np.arange(len(rows)), labels] == pytest.approx(gaps.min(axis=1), abs=1e-9)
