"""The leading eigenpairs of a symmetric matrix, the same for any number of BLAS threads."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from threading import Lock
from typing import Any

import numpy as np
from scipy.linalg import eigh, eigvalsh
from scipy.sparse import csr_array, issparse
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh
from threadpoolctl import ThreadpoolController

from coterie.core.arrays import Floats
from coterie.core.errors import MethodError
from coterie.core.numerics.memory import require_dense, require_memory

DIRECT_SIZE = 400
MAX_RESTARTS = 300
# Eigenvalues that crowd together, as on a long path, cannot be told apart to the last digit.
TOLERANCES = (1e-10, 1e-6, 1e-3)

_lock = Lock()
_limits: list[Any] = []  # one for each open `one_blas_thread`, in any thread


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS rounds differently for each number of threads, and rounding decides ties."""
    with _lock:
        _limits.append(_blas().limit(limits=1))
    try:
        yield
    finally:
        # The setting is the whole process's, so the last to leave undoes the first limit.
        with _lock:
            _limits.pop().restore_original_limits()


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def leading_eigenpairs(matrix: Any, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """The `count` largest eigenvalues, falling, and their unit eigenvectors as columns.

    The matrix is symmetric: dense, sparse or on a GPU. A repeated eigenvalue comes as often as it
    is repeated, and each vector's largest entry is positive. There are at most n pairs.
    """
    n = matrix.shape[0]
    count = min(count, n)
    if count == 0:
        return np.empty(0), np.empty((n, 0))
    with one_blas_thread():
        if n <= max(DIRECT_SIZE, 8 * count):
            require_dense(n, "Finding every eigenvector", 4)
            dense = np.asarray(matrix.toarray() if issparse(matrix) else matrix, np.float64)
            values, vectors = eigh(dense, driver="evd", check_finite=False)
        else:
            require_memory(8.0 * n * (5 * count + 40), f"Finding {count:,} eigenvectors")
            values, vectors = _repeat_lanczos(matrix, count, rng)
    leading = np.argsort(-values, kind="stable")[:count]
    vectors = vectors[:, leading]
    peaks = vectors[np.abs(vectors).round(10).argmax(axis=0), np.arange(count)]
    return values[leading], np.ascontiguousarray(vectors * np.sign(peaks))


def spectral_radius(adjacency: csr_array) -> float:
    """The largest eigenvalue of a graph, for less work than with its eigenvector."""
    with one_blas_thread():
        if adjacency.shape[0] <= DIRECT_SIZE:
            return float(eigvalsh(adjacency.toarray(), driver="evd", check_finite=False)[-1])
        return float(_repeat_lanczos(adjacency, 1, np.random.default_rng(0))[0][0])


def _repeat_lanczos(matrix: Any, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Lanczos may miss copies of a repeated eigenvalue, so it looks again beside what it found."""
    n = matrix.shape[0]
    rows = range(0, n, 256)
    pieces = [matrix] if issparse(matrix) else (matrix[start : start + 256] for start in rows)
    radius = max(float(abs(piece).sum(axis=1).max()) for piece in pieces)
    if radius == 0:
        return np.zeros(count), np.eye(n, count)

    def product(known: Floats, vector: Floats) -> Floats:
        # The spectrum is moved to [1, 3], and the known vectors below it, to 0.
        image = np.asarray(matrix @ vector) / radius + 2 * vector
        return image - known @ (known.T @ image)

    def beside(known: Floats, wanted: int, tolerances: tuple[float, ...]) -> tuple[Floats, Floats]:
        operator = LinearOperator((n, n), partial(product, known), dtype=np.float64)
        return lanczos(operator, wanted, rng, tolerances)

    values, vectors = beside(np.empty((n, 0)), count, TOLERANCES)
    for _ in range(count - 1):
        weakest = values.argmin()
        if beside(vectors, 1, TOLERANCES[-1:])[0][0] <= values[weakest] + 1e-9:
            break
        value, vector = beside(vectors, 1, TOLERANCES)
        values[weakest], vectors[:, weakest] = value[0], vector[:, 0]
    return (values - 2) * radius, vectors


def lanczos(
    operator: LinearOperator,
    count: int,
    rng: np.random.Generator,
    tolerances: tuple[float, ...] = TOLERANCES,
) -> tuple[Floats, Floats]:
    """The largest eigenpairs of an operator, at the first tolerance that can be met."""
    basis = max(2 * count + 1, 30)
    for tolerance in tolerances:
        with suppress(ArpackError):
            return eigsh(
                operator, count, which="LA", ncv=basis, maxiter=MAX_RESTARTS, tol=tolerance, rng=rng
            )
    raise MethodError("The eigenvectors did not converge here. Use the default method, nested.")
