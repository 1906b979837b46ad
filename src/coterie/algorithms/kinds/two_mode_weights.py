"""Weigh a two-mode graph's edges by how informative they are. No edge is added."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from coterie.algorithms.kinds.held_out import held_out_fit
from coterie.algorithms.kinds.reduction import leading_components, tf_idf
from coterie.algorithms.kinds.step import STRONGEST, Step, strongest_edges
from coterie.algorithms.shared.edges import entry_rows
from coterie.core.arrays import Mask
from coterie.core.numerics.nearest import unit_rows

LEAST_COSINE, LEAST_RARITY = 0.01, 0.1
EDGES_AT_ONCE = 2**16


def weigh_two_modes(adjacency: csr_array, is_row: Mask, rng: np.random.Generator) -> Step:
    """An edge weighs its tf-idf, times the squared cosine of its ends in latent semantic analysis.

    Each node of the first mode then keeps its strongest edges, and each of the second its best.
    """
    if not adjacency.nnz:
        return Step(adjacency, [])
    rows, columns = np.flatnonzero(is_row), np.flatnonzero(~is_row)
    table = tf_idf(adjacency[rows][:, columns].sorted_indices(), LEAST_RARITY)
    sources = entry_rows(table)
    ends = rows[sources], columns[table.indices]
    # The cosines would make groups even in a random table, so the plain graph must have some.
    if not held_out_fit([coo_array((table.data, ends), adjacency.shape)], rng).is_clear[0]:
        return Step(adjacency, [])
    row_points = unit_rows(leading_components(table, rng))
    column_points = unit_rows(table.T @ row_points)
    weights = table.data.copy()
    for start in range(0, table.nnz, EDGES_AT_ONCE):
        some = slice(start, start + EDGES_AT_ONCE)
        cosines = (row_points[sources[some]] * column_points[table.indices[some]]).sum(axis=1)
        weights[some] *= cosines.clip(LEAST_COSINE) ** 2
    # Rounding keeps equal weights exactly equal.
    weights = weights.astype(np.float32).clip(1e-30).astype(np.float64)
    arcs = csr_array((weights, ends), shape=adjacency.shape)
    note = "Edges were weighed by tf-idf, so that common nodes of the second mode count for less."
    return Step(strongest_edges(arcs + arcs.T, np.where(is_row, STRONGEST, 1)), [note])
