"""Dense functions of a sparse matrix, each in little more memory than its result."""

from collections.abc import Iterator
from math import isqrt

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.device import BLOCK_ROWS, on_gpu
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.simd import LANES, aligned_zeros, load, spread, store
from coterie.core.numerics.threads import map_ranges
from coterie.similarities import accelerated


def row_slices(n: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK_ROWS) for start in range(0, n, BLOCK_ROWS))


def symmetrise(matrix: Floats) -> Floats:
    """The mean of a matrix and its transpose, in its own memory on the CPU."""
    if not isinstance(matrix, np.ndarray):
        return matrix / 2 + matrix.T / 2
    for rows in row_slices(len(matrix)):
        mean = matrix[rows, rows.start :] / 2 + matrix[rows.start :, rows].T / 2
        matrix[rows, rows.start :], matrix[rows.start :, rows] = mean, mean.T
    return matrix


def product(left: csr_array, right: csr_array) -> Floats:
    if on_gpu():
        return accelerated.product(left, right)
    if _is_small_and_full(left):
        return left.toarray() @ right.toarray()
    result = np.zeros(left.shape)
    for rows in row_slices(len(result)):
        (left[rows] @ right).toarray(out=result[rows])
    return result


def resolvent(matrix: csr_array, factor: float) -> Floats | None:
    """The inverse of I - factor * matrix, or None if that is singular."""
    if on_gpu():
        return accelerated.resolvent(matrix, factor)
    n = matrix.shape[0]
    system = matrix.toarray()
    system *= -factor
    system.flat[:: n + 1] += 1
    # LAPACK works in place on the transpose, whose inverse is the transpose of the inverse.
    norm = lapack.dlange("1", system.T)
    factors, pivots, failed = lapack.dgetrf(system.T, overwrite_a=True)
    if failed or not lapack.dgecon(factors, norm)[0] > 1e-13:
        return None
    return lapack.dgetri(factors, pivots, lwork=64 * n, overwrite_lu=True)[0].T


def polynomial(matrix: csr_array, coefficients: Floats) -> Floats:
    """The sum of `coefficients[power]` times each power of the matrix, from 0."""
    if on_gpu():
        return accelerated.polynomial(matrix, coefficients)
    if _is_small_and_full(matrix):
        return _dense_polynomial(matrix.toarray(), coefficients)
    n = matrix.shape[0]
    result = np.empty((n, n))

    def fill(start: int, stop: int) -> None:
        columns = np.arange(start, stop)
        # A narrow strip of a large matrix stays in the processor's cache.
        strip, spare = np.split(aligned_zeros(2 * n, LANES, np.float64), 2)
        strip[columns, columns - start] = coefficients[-1]
        for coefficient in coefficients[-2::-1]:
            _multiply(matrix.indptr, matrix.indices, matrix.data, strip, spare)
            strip, spare = spare, strip
            strip[columns, columns - start] += coefficient
        result[:, start:stop] = strip[:, : len(columns)]

    map_ranges(fill, n, LANES, "Following walks")
    return result


def _is_small_and_full(matrix: csr_array) -> bool:
    """Whether dense products are the faster way, and their few spare copies no burden."""
    n = matrix.shape[0]
    return n <= 256 or (n <= 1024 and matrix.nnz > n * n / 20)


def _dense_polynomial(matrix: Floats, coefficients: Floats) -> Floats:
    """Paterson and Stockmeyer's scheme: Horner's rule on a high power saves most products."""
    stride = min(isqrt(len(coefficients)), 6)
    powers = np.empty((stride, *matrix.shape))
    powers[0], leap = np.eye(len(matrix)), matrix
    for power in range(1, stride):
        powers[power], leap = leap, leap @ matrix
    groups = np.r_[coefficients, np.zeros(-len(coefficients) % stride)].reshape(-1, stride)
    result = np.tensordot(groups[-1], powers, 1)
    for group in groups[-2::-1]:
        result = result @ leap
        result += np.tensordot(group, powers, 1)
    return result


@kernel
def _multiply(indptr: Ints, indices: Ints, weights: Floats, strip: Floats, out: Floats) -> None:
    for node in range(len(strip)):
        row = spread(0.0)
        for edge in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
            row = row + spread(weights[edge]) * load(strip, indices[edge] * LANES)
        store(out, node * LANES, row)
