"""The matrix algebra that the measures rest on, as a GPU does it. The results stay there."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.numerics.device import jax, jit_once

STRIP_COLUMNS = 128  # a strip of a large matrix stays in the GPU's cache
NARROWEST_BAND = 16


def product(left: csr_array, right: csr_array) -> Any:
    return _dense(left) @ _dense(right)


def resolvent(matrix: csr_array, factor: float) -> Any:
    inverse, condition = jit_once(_inverse)(_dense(matrix), factor)
    return inverse if condition < 1e13 else None


def polynomial(matrix: csr_array, coefficients: Floats) -> Any:
    order = np.argsort(np.diff(matrix.indptr), kind="stable")
    return jit_once(_horner)(_bands(matrix[order][:, order]), np.argsort(order), coefficients)


def _dense(matrix: csr_array) -> Any:
    entries = matrix.tocoo()
    return jax().numpy.zeros(matrix.shape).at[entries.row, entries.col].set(entries.data)


def _inverse(matrix: Any, factor: Any) -> tuple[Any, Any]:
    jnp = jax().numpy
    system = jnp.eye(len(matrix)) - factor * matrix
    inverse = jnp.linalg.inv(system)
    return inverse, jnp.linalg.norm(system, 1) * jnp.linalg.norm(inverse, 1)


def _bands(matrix: csr_array) -> list[tuple[Any, Any]]:
    """The columns and values of rows that are sorted by length, in rectangles padded with 0.

    A product then only gathers and sums, which on a GPU is fast and always rounds the same way.
    """
    lengths = np.diff(matrix.indptr)
    widths = 2 ** np.ceil(np.log2(np.maximum(lengths, NARROWEST_BAND))).astype(int)
    columns, values = np.r_[matrix.indices, 0].astype(np.int32), np.r_[matrix.data, 0]
    bands = []
    for width in np.unique(widths):
        rows, offsets = np.flatnonzero(widths == width)[:, None], np.arange(width)
        entries = np.where(offsets < lengths[rows], matrix.indptr[rows] + offsets, -1)
        bands.append((columns[entries], values[entries]))
    return bands


def _horner(bands: Any, places: Any, coefficients: Any) -> Any:
    """Horner's rule on strips of columns. Node i is row `places[i]` of the bands."""
    jnp, lax, n = jax().numpy, jax().lax, len(places)

    def strip_of(roots: Any) -> Any:
        def one_step(strip: Any, coefficient: Any) -> tuple[Any, None]:
            sums = [(values[..., None] * strip[columns]).sum(axis=1) for columns, values in bands]
            return jnp.concatenate(sums) + coefficient * (jnp.arange(n)[:, None] == roots), None

        first = coefficients[-1] * (jnp.arange(n)[:, None] == roots)
        return lax.scan(one_step, first, coefficients[:-1], reverse=True)[0]

    strips = lax.map(strip_of, jnp.pad(places, (0, -n % STRIP_COLUMNS)).reshape(-1, STRIP_COLUMNS))
    return strips.transpose(1, 0, 2)[places].reshape(n, -1)[:, :n]
