"""Rows of counts or measurements, reduced to a few coordinates in which like rows are near."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.numerics.csr import entry_rows
from coterie.core.numerics.eigen import one_blas_thread

DIMENSIONS, LEAST_DIMENSIONS = 50, 40
BLUR = 0.25
OVERSAMPLING, POWER_STEPS = 15, 5


def tf_idf(counts: csr_array, floor: float) -> csr_array:
    """log(1 + count / a small count) x (rarity + floor), in rows of length 1 (Dumais 1991).

    A column's rarity is log(rows) less its entropy: log(rows / rows that have it) for 0 and 1, and
    0 if it is spread evenly over all rows.
    """
    columns = counts.indices
    values = np.log1p(counts.data / np.quantile(counts.data, 0.1))
    shares = values / np.bincount(columns, values)[columns]
    rarity = np.log(counts.shape[0]) + np.bincount(columns, shares * np.log(shares))
    values *= rarity[columns] + floor
    rows = entry_rows(counts)
    values /= np.sqrt(np.bincount(rows, values**2)).clip(1e-300)[rows]
    return csr_array((values, counts.indices, counts.indptr), shape=counts.shape)


def leading_components(matrix: Any, rng: np.random.Generator, count: int = DIMENSIONS) -> Floats:
    """The rows on the leading singular vectors (Halko, Martinsson and Tropp 2011)."""
    with one_blas_thread():
        basis = rng.normal(size=(matrix.shape[1], min(count + OVERSAMPLING, *matrix.shape)))
        for _ in range(POWER_STEPS):
            basis = np.linalg.qr(matrix.T @ (matrix @ basis))[0]
        vectors, values, _ = np.linalg.svd(matrix @ basis, full_matrices=False)
    # Rounding makes equal rows equal again.
    return (vectors * values)[:, :count].round(12)


def add_noise_dimensions(points: Floats, rng: np.random.Generator) -> Floats:
    """Pad few coordinates with slight noise, or nearby points would form false communities."""
    spread = np.sqrt(points.var(axis=0).mean())
    padding = rng.normal(size=(len(points), max(LEAST_DIMENSIONS - points.shape[1], 0)))
    return np.hstack([points, BLUR * spread * padding])


def relative_weights(matrix: csr_array) -> csr_array:
    """Weights relative to the largest, rounded so that a constant factor leaves no trace."""
    shares = (matrix.data / np.abs(matrix.data).max(initial=1e-300)).astype(np.float32)
    values = np.copysign(np.abs(shares).clip(1e-30), matrix.data).astype(np.float64)
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape).sorted_indices()
