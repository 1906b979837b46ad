"""Add up the rows of an edge list that name the same arc."""

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.errors import InputError

ROUNDING = 1e-12  # relative; two arcs whose weights differ by less are each other's reverse


def sum_arcs(
    n: int, sources: Ints, targets: Ints, weights: Floats, n_rows: int | None = None
) -> csr_array:
    shape = n if n_rows is None else n_rows, n
    arcs = csr_array((weights, (sources, targets)), shape)
    if arcs.nnz < len(weights) and (weights != np.round(weights)).any():
        # Rounding depends on the order of a sum of three or more, so those go from light to heavy.
        merged = np.bincount(sources, minlength=shape[0]) - np.diff(arcs.indptr)
        rows = np.flatnonzero((merged > 1)[sources])
        rows = rows[np.argsort(weights[rows])]
        places = csr_array((np.arange(arcs.nnz, dtype=np.int32), arcs.indices, arcs.indptr), shape)
        if len(rows):
            entries = places[sources[rows], targets[rows]]
            arcs.data[entries] = 0
            np.add.at(arcs.data, entries, weights[rows])
    return arcs


def require_finite(net: csr_array) -> None:
    if not np.isfinite(net.data).all():
        raise InputError("The weights of one pair add up to infinity. Divide all by a constant.")
