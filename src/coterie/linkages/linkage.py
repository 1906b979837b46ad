"""The kind of component that turns distances into a tree."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt
from typing import Any

import numpy as np

from coterie.core.arrays import Floats, Ints
from coterie.core.component import Component
from coterie.core.errors import InputError
from coterie.core.numerics.forests import merges_along
from coterie.core.numerics.memory import require_dense
from coterie.core.numerics.pairs import Pairs
from coterie.core.trees import Tree, cluster_totals
from coterie.linkages.points import Points
from coterie.linkages.sparse import Links

ROUNDING = 1e-6  # relative to the largest distance; single precision leaves this much


@dataclass(frozen=True, repr=False, eq=False)
class Linkage(Component):
    """Its function takes condensed distances, leaves them alone, and returns a linkage matrix.

    Both are SciPy's formats. `dense_copies` does not count the distances themselves.
    """

    # Its sparse forms, which take the same parameters and return links and heights.
    on_pairs: Callable[..., Links] | None = None
    on_points: Callable[..., Links] | None = None

    def alone(self, source: Any) -> Floats:
        """The linkage matrix of a square matrix of distances, or of its condensed form."""
        distances = real_array(source, "The distances")
        if distances.ndim in (1, 2):
            n = len(distances) if distances.ndim == 2 else point_count(distances)
            require_dense(n, self.name, self.dense_copies + (distances.ndim - 1) / 2)
        return self.matrix(condensed(distances))

    def matrix(self, distances: Floats) -> Floats:
        """The linkage matrix of condensed distances that have been checked."""
        return self.compute(distances) if len(distances) else np.empty((0, 4))

    def sparse_tree(self, space: Pairs | Points, **context: Any) -> Tree:
        form = self.on_pairs if isinstance(space, Pairs) else self.on_points
        assert form
        links, heights = form(space, **self.values, **context)
        return Tree(merges_along(space.n, *links.T), heights)


def real_array(values: Any, subject: str) -> Floats:
    """A user's values as finite floats."""
    try:
        array = np.asarray(values).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise InputError(f"{subject} must be a dense array of real numbers.") from None
    if not np.isfinite([array.min(initial=0), array.max(initial=0)]).all():
        raise InputError(f"{subject} must be finite. Replace each NaN and infinity by a number.")
    return array


def condensed(distances: Floats) -> Floats:
    """The upper triangle of a user's distances, row by row. The diagonal is ignored."""
    is_square = distances.ndim == 2 and distances.shape[0] == distances.shape[1] > 0
    is_condensed = distances.ndim == 1 and pair_count(point_count(distances)) == len(distances)
    if not is_square and not is_condensed:
        raise InputError(
            f"Distances must be a square matrix or its condensed form, not of the shape "
            f"{distances.shape}. For points, pass scipy.spatial.distance.pdist(points)."
        )
    slack = ROUNDING * distances.max(initial=0)
    if is_square:
        if any(np.abs(row - distances[:, at]).max() > slack for at, row in enumerate(distances)):
            raise InputError("Distances must be symmetric. Pass (distances + distances.T) / 2.")
        distances = upper_triangle(distances)
    if (lowest := distances.min(initial=0)) < -slack:
        raise InputError("Distances must not be negative. For similarities, pass their max - them.")
    return (
        np.maximum(distances, 0) if lowest < 0 else np.require(distances, requirements=["C", "W"])
    )


def upper_triangle(square: Floats) -> Floats:
    """As SciPy's `squareform`, which would first copy the whole of a matrix that is a view."""
    return np.concatenate([row[at + 1 :] for at, row in enumerate(square)])


def point_count(distances: Floats) -> int:
    """The number of points that condensed distances are between."""
    return (1 + isqrt(1 + 8 * len(distances))) // 2


def pair_count(n: int) -> int:
    return n * (n - 1) // 2


def linkage_of(links: Ints, heights: Floats) -> Floats:
    """The linkage matrix in which each link, in turn, joins the clusters of its two points."""
    n = len(links) + 1
    merges = np.sort(merges_along(n, *links.T), axis=1)
    return np.column_stack([merges, heights, cluster_totals(merges, np.ones(n))[n:]])
