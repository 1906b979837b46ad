"""The noise-corrected backbone of Coscia and Neffke (2017), as their own program computes it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array, issparse, triu

from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.errors import InputError
from coterie.core.parameter import Parameter, validate_values

if TYPE_CHECKING:
    import pandas as pd

DELTA = Parameter(float, "the least z that an edge needs")


@dataclass(frozen=True)
class Backbone:
    """Every pair of positive weight, with `sources < targets`, and which of them are kept."""

    n_nodes: int
    sources: Ints
    targets: Ints
    weights: Floats
    score: Floats  # between -1 and 1, where 0 is the weight that the strengths predict
    sdev: Floats
    given_delta: float | None = None

    @cached_property
    def z(self) -> Floats:
        with np.errstate(divide="ignore"):
            return self.score / np.where(self.score == 0, 1, self.sdev)

    @cached_property
    def weakest(self) -> int | None:
        """The node whose best edge is the least significant, and so sets the automatic delta."""
        linked = np.union1d(self.sources, self.targets)
        return int(linked[self._best_z[linked].argmin()]) if len(linked) else None

    @property
    def delta(self) -> float:
        """Unless one was given, the largest that leaves an edge to every node that has one."""
        if self.given_delta is not None:
            return self.given_delta
        return 0.0 if self.weakest is None else float(self._best_z[self.weakest])

    @property
    def kept(self) -> Mask:
        return self.z >= self.delta

    @cached_property
    def adjacency(self) -> csr_array:
        """The symmetric matrix of the weights that are kept."""
        kept = self.kept
        ends = np.array([self.sources[kept], self.targets[kept]], np.int32)
        entries = np.tile(self.weights[kept], 2), (ends.ravel(), ends[::-1].ravel())
        return csr_array(entries, shape=(self.n_nodes,) * 2)

    @cached_property
    def _best_z(self) -> Floats:
        best = np.full(self.n_nodes, -np.inf)
        np.maximum.at(best, np.r_[self.sources, self.targets], np.tile(self.z, 2))
        return best


def noise_corrected(weights: Any) -> "pd.DataFrame":
    """The `score` and `sdev` of each pair `source < target` that has a positive weight.

    The score is (L - 1) / (L + 1), where the lift L is w_ij W / (s_i s_j), s is a node's strength
    and W is the sum of the strengths (Coscia and Neffke 2017).

    Args:
        weights: A symmetric matrix of counts, dense or sparse. Its diagonal is ignored.

    Returns:
        A frame with the columns `source`, `target`, `score` and `sdev`.

    Examples:
        >>> import coterie as ct
        >>> weights = [[0, 9, 1, 0], [9, 0, 0, 1], [1, 0, 0, 9], [0, 1, 9, 0]]
        >>> ct.asn.noise_corrected(weights)["score"].round(2).tolist()
        [0.57, -0.43, -0.43, 0.57]
    """
    import pandas as pd

    pairs = backbone(weights)
    return pd.DataFrame(
        {"source": pairs.sources, "target": pairs.targets, "score": pairs.score, "sdev": pairs.sdev}
    )


def backbone(weights: Any, delta: float | None = None) -> Backbone:
    """The edges whose score is at least `delta` standard deviations above 0.

    Args:
        weights: As for `noise_corrected`.
        delta: By default, the largest that isolates no node.

    Returns:
        Every pair's score, with the mask `kept` and the `adjacency` matrix of those pairs.

    Examples:
        >>> import coterie as ct
        >>> weights = [[0, 9, 1, 0], [9, 0, 0, 1], [1, 0, 0, 9], [0, 1, 9, 0]]
        >>> ct.asn.backbone(weights, delta=1).kept.tolist()
        [True, False, False, True]
    """
    delta = validate_values("backbone", {"delta": DELTA}, {"delta": delta}).get("delta")
    upper = _upper_triangle(weights).tocoo()
    sources, targets = (ends.astype(np.int64) for ends in upper.coords)
    strengths = upper.sum(axis=0) + upper.sum(axis=1)
    score, sdev = _scores(upper.data, strengths[sources], strengths[targets], strengths.sum())
    return Backbone(len(strengths), sources, targets, upper.data, score, sdev, delta)


def _scores(weights: Floats, first: Floats, second: Floats, total: float) -> tuple[Floats, Floats]:
    """From each edge's weight and the strengths of its ends. The total counts each edge twice."""
    prior_mean = (first / total) * (second / total)
    prior_variance = prior_mean * ((1 - first / total) * (1 - second / total)) / (total - 1)
    alpha = prior_mean**2 * (1 - prior_mean) / prior_variance - prior_mean
    # The moments of a Beta law would give (1 - mean)**2. This is the authors' form.
    beta = prior_mean * (1 - prior_mean**2) / prior_variance - (1 - prior_mean)
    chance = (alpha + weights) / (alpha + beta + total)

    expected = total * prior_mean
    lift = weights / expected
    lift_slope = (1 + weights / total - (weights / first + weights / second)) / expected
    score_slope = 2 * np.abs(lift_slope) / (lift + 1) ** 2
    return (lift - 1) / (lift + 1), np.sqrt(total * chance * (1 - chance)) * score_slope


def _upper_triangle(weights: Any) -> csr_array:
    try:
        matrix = csr_array(
            weights if issparse(weights) else np.asarray(weights, float), dtype=float
        )
    except (TypeError, ValueError):
        matrix = None
    if matrix is None or matrix.shape != (matrix.shape[0],) * 2:
        raise InputError(
            "The weights must be a square matrix of numbers, with a row for each node."
        )
    upper, lower = (triu(side, 1, "csr") for side in (matrix, matrix.T))
    if not all(np.isfinite(side.data).all() and (side.data >= 0).all() for side in (upper, lower)):
        raise InputError("The weights are counts, so none may be negative, infinite or missing.")
    if (abs(upper - lower) > 1e-9 * upper).nnz:
        raise InputError("The weights must be symmetric. Add the matrix to its transpose.")
    upper.eliminate_zeros()
    if 0 < upper.sum() < 1:
        raise InputError("The weights add up to less than 1. Give counts, not shares.")
    return upper
