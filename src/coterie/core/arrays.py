"""The array types that pass between layers, and small helpers for them."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]


def frozen(values: Any, dtype: type) -> NDArray[Any]:
    """A read-only copy, for a result to hand out."""
    array: NDArray[Any] = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array


def is_covered(membership: "csr_array") -> Mask:
    """For each row of a matrix of nodes by communities, whether the node is in any."""
    return np.diff(membership.indptr) > 0


def first_of_each(owners: Ints, *ranks: NDArray[Any]) -> Ints:
    """The position of each owner's entry of lowest rank. Ties go by later ranks, then position."""
    order = np.lexsort((*ranks[::-1], owners))
    return order[np.flatnonzero(np.diff(owners[order], prepend=-1))]
