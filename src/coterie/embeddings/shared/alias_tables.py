"""Weighted draws in constant time, by Walker's alias method."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel, kernel_with
from coterie.core.numerics.seeds import State, uniform


class AliasTable(NamedTuple):
    """For each row of a sparse matrix, a table to draw a column in proportion to its entry."""

    indptr: Ints
    columns: Ints
    chances: Floats  # the chance of keeping each slot; empty if all weights are equal
    aliases: Ints  # the column to take otherwise


def alias_table_by_row(matrix: csr_array) -> AliasTable:
    indptr, columns = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False)
    weights = matrix.data.astype(np.float64)
    if (weights == weights[:1]).all():
        return AliasTable(indptr, columns, np.empty(0, np.float32), columns[:0])
    aliases = columns.copy()
    _fill_aliases(indptr, columns, weights, aliases)
    return AliasTable(indptr, columns, weights.astype(np.float32), aliases)


def alias_table_of(weights: Floats) -> AliasTable:
    """A single row, number 0, that draws positions in `weights`."""
    n = len(weights)
    return alias_table_by_row(csr_array((weights, np.arange(n), [0, n]), shape=(1, n)))


@kernel_with(forceinline=True)
def draw(table: AliasTable, row: int, state: State) -> int:
    first = table.indptr[row]
    point = uniform(state) * (table.indptr[row + 1] - first)
    slot = first + int(point)
    if len(table.chances) == 0:
        return table.columns[slot]
    kept, other = table.columns[slot], table.aliases[slot]
    return kept if point - int(point) < table.chances[slot] else other


@kernel
def _fill_aliases(indptr: Ints, columns: Ints, weights: Floats, aliases: Ints) -> None:
    """Top up each light slot from a heavy one, turning weights into chances in place."""
    for row in range(len(indptr) - 1):
        first, end = indptr[row], indptr[row + 1]
        total = 0.0
        for slot in range(first, end):
            total += weights[slot]
        for slot in range(first, end):
            weights[slot] = weights[slot] / total * (end - first)
        heavy = first
        for slot in range(first, end):
            light = slot
            # A donor that turns light behind the scan is topped up at once.
            while light <= slot and weights[light] < 1:
                while heavy < end and weights[heavy] < 1:
                    heavy += 1
                if heavy == end:
                    break
                aliases[light] = columns[heavy]
                weights[heavy] -= 1 - weights[light]
                light = heavy
