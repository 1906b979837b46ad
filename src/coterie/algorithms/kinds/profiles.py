"""Rows of counts or measurements, reduced to a few coordinates in which like rows are near."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.neighbours import entry_rows
from coterie.core.arrays import Floats
from coterie.core.numerics.eigen import one_blas_thread

DIMENSIONS = 50
OVERSAMPLING, POWER_STEPS = 15, 5


def tf_idf(counts: csr_array) -> csr_array:
    """log(1 + count / median count) x (1 + log((1 + rows) / (1 + rows with that column))).

    Each row then has length 1. A column that most rows have thus counts for little.
    """
    n, width = counts.shape
    rarity = 1 + np.log((1 + n) / (1 + np.bincount(counts.indices, minlength=width)))
    values = np.log1p(counts.data / np.median(counts.data)) * rarity[counts.indices]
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


def in_own_units(matrix: csr_array) -> csr_array:
    """Weights relative to the largest, rounded so that a constant factor leaves no trace."""
    shares = (matrix.data / np.abs(matrix.data).max(initial=1e-300)).astype(np.float32)
    values = np.copysign(np.abs(shares).clip(1e-30), matrix.data).astype(np.float64)
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape).sorted_indices()
