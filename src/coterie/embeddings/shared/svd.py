"""The truncated singular value decomposition, by way of a symmetric eigenproblem."""

from typing import Any

import numpy as np
from scipy.sparse import block_array, issparse

from coterie.core.arrays import Floats
from coterie.core.numerics.eigen import DIRECT_SIZE, leading_eigenpairs
from coterie.core.numerics.memory import require_dense
from coterie.core.numerics.subspace import LANCZOS_SIZE, dominant_eigenpairs, sketch


def left_factor(
    matrix: Any, count: int, rng: np.random.Generator, is_sketched: bool, power: float = 0.5
) -> Floats:
    """The leading left singular vectors, each times its value to a power, or a `sketch` of them."""
    if is_sketched:
        dilation = _symmetric_dilation(matrix)
        both = sketch(dilation, count, rng, lambda values: np.abs(values) ** power)
        return both[: matrix.shape[0]] * np.sqrt(2)
    values, vectors = left_singular_pairs(matrix, count, rng)
    return vectors * values**power


def _symmetric_dilation(matrix: Any) -> Any:
    """This has the singular values as eigenvalues, and is as sparse as the matrix."""
    return block_array([[None, matrix], [matrix.T, None]], format="csr")


def left_singular_pairs(matrix: Any, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """The largest singular values of a square matrix, falling, and their left vectors."""
    n = matrix.shape[0]
    if issparse(matrix) and n > max(DIRECT_SIZE, 8 * count):
        solve = dominant_eigenpairs if n > LANCZOS_SIZE else leading_eigenpairs
        values, vectors = solve(_symmetric_dilation(matrix), count, rng)
        vectors = vectors[:n] * np.sqrt(2)
    else:
        require_dense(n, "A singular value decomposition", 2)
        dense = matrix.toarray() if issparse(matrix) else matrix
        squares, vectors = leading_eigenpairs(dense @ dense.T, count, rng)
        values = np.sqrt(np.maximum(squares, 0))
    return np.where(values > 1e-6 * values[0], values, 0), vectors
