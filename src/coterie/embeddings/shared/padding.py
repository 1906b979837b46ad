"""Arrays padded to a few sizes, so that JAX compiles a handful of programs for all graphs."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse

from coterie.core.numerics.device import jax, namespace

SMALLEST = 64
DOUBLING_UP_TO = 8192  # beyond it, the work on the padding would cost more than compiling
DENSE_UP_TO = 512


class SparseTable(NamedTuple):
    """The entries of a square matrix, row after row. Those of the padding are 0."""

    rows: Any
    columns: Any
    values: Any
    starts: Any  # of each row, and then the end of the last
    offsets: Any  # 0, 1, 2... as far as the longest row reaches


def padded_size(size: int, smallest: int | None = None) -> int:
    """The next power of two, or for a large size the next eighth of one."""
    size = max(int(size), smallest or SMALLEST)
    power = 1 << (size - 1).bit_length()
    unit = power if size <= DOUBLING_UP_TO else power // 8
    return -(-size // unit) * unit


def pad_array(array: Any, *shape: int) -> Any:
    """The array with zeros added up to this shape, or else to the padded size of each axis."""
    shape = shape or tuple(map(padded_size, array.shape))
    narrow = array.astype(np.int32 if array.dtype.kind in "iu" else np.float32, copy=False)
    margins = [(0, wide - size) for size, wide in zip(array.shape, shape, strict=True)]
    return namespace(array).pad(narrow, margins)


def real_part(size: int, padded_to: int | None = None) -> Any:
    """1 for each of `size` places, and 0 for their padding."""
    return pad_array(np.ones(size), padded_to or padded_size(size))


def as_table(matrix: Any) -> Any:
    """A padded matrix for `rows_of` and `times`. A large sparse one stays sparse."""
    if not issparse(matrix):
        return pad_array(matrix)
    if matrix.shape[0] <= DENSE_UP_TO:
        return pad_array(matrix.toarray())
    matrix = csr_array(matrix)
    n, counts = padded_size(matrix.shape[0]), pad_array(np.diff(matrix.indptr))
    rows = np.full(padded_size(matrix.nnz), n - 1, np.int32)
    rows[: matrix.nnz] = np.repeat(np.arange(n), counts)
    starts = np.r_[0, np.cumsum(counts)].astype(np.int32)
    offsets = np.arange(padded_size(counts.max()), dtype=np.int32)
    return SparseTable(rows, pad_array(matrix.indices), pad_array(matrix.data), starts, offsets)


def rows_of(table: Any, nodes: Any) -> Any:
    """Some rows of a table, dense."""
    if not isinstance(table, SparseTable):
        return table[nodes]
    jnp, n = jax().numpy, len(table.starts) - 1
    entries = table.starts[nodes, None] + table.offsets
    columns = jnp.where(entries < table.starts[nodes + 1, None], table.columns[entries], n)
    blank, rows = jnp.zeros((len(nodes), n)), jnp.arange(len(nodes))[:, None]
    return blank.at[rows, columns].set(table.values[entries], mode="drop")


def times(table: Any, matrix: Any) -> Any:
    if not isinstance(table, SparseTable):
        return table @ matrix
    terms = table.values[:, None] * matrix[table.columns]
    return jax().ops.segment_sum(terms, table.rows, len(matrix), indices_are_sorted=True)
