import numpy as np
import pytest
from scipy.spatial.distance import cdist

from coterie.core.numerics import nearest


def true_nearest(points, count, metric="euclidean"):
    distances = cdist(points, points, metric)
    np.fill_diagonal(distances, np.inf)
    return np.sort(np.argsort(distances)[:, :count])


@pytest.mark.parametrize("dimensions", [3, 12])
@pytest.mark.parametrize(
    ("metric", "scipys"),
    list(
        zip(
            nearest.METRICS,
            ["euclidean", "seuclidean", "cosine", "correlation", "cityblock"],
            strict=True,
        )
    ),
)
def test_the_exact_search_agrees_with_scipy(dimensions, metric, scipys):
    rng = np.random.default_rng(0)
    points = 3 + rng.normal(size=(120, dimensions)) * np.arange(1, dimensions + 1)
    norm = 1 if metric == "manhattan" else 2
    found = nearest.nearest_neighbours(nearest.euclidean_coordinates(points, metric), 7, rng, norm)
    assert (np.sort(found) == true_nearest(points, 7, scipys)).all()


def test_descent_finds_nearly_all_and_the_same_on_any_threads(monkeypatch):
    monkeypatch.setattr(nearest, "EXACT_POINTS", 0)
    monkeypatch.setattr(nearest, "ROWS", 100)
    points, found = np.random.default_rng(0).normal(size=(1500, 12)), []
    for threads in "13":
        monkeypatch.setenv("COTERIE_THREADS", threads)
        found.append(nearest.nearest_neighbours(points, 10, np.random.default_rng(1)))
    assert (found[0] == found[1]).all()
    assert (found[0][:, :, None] == true_nearest(points, 10)[:, None]).sum() > 0.98 * found[0].size


def test_copies_of_a_point_make_no_hubs():
    points = np.repeat(np.eye(8)[:2], 200, axis=0)
    found = nearest.nearest_neighbours(points, 10, np.random.default_rng(0))
    assert (found // 200 == np.arange(400)[:, None] // 200).all()
    assert all(len({node, *row}) == 11 for node, row in enumerate(found))
    assert np.bincount(found.ravel()).max() < 30
