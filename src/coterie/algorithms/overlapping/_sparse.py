"""Small conversions between sparse matrices and lists of groups."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Ints


def row_groups(matrix: csr_array) -> list[Ints]:
    """The columns that each row holds."""
    return [matrix.indices[start:stop] for start, stop in pairwise(matrix.indptr.tolist())]


def csr_indices(matrix: csr_array) -> tuple[Ints, Ints]:
    """Where each row starts, and its columns, as copies of the one type that kernels take."""
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64)
