"""Rows among the edges that are no edges: repeated headers, and edges that are commented out."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from coterie.core.arrays import Ints, Mask
from coterie.io.readers.tables.columns import Pair
from coterie.io.readers.tables.grid import MARKS, is_marked
from coterie.io.readers.tables.table import Cells, Table
from coterie.io.readers.titles import role_pairs


def edge_rows(table: Table, pair: Pair, cells: Cells) -> Ints | None:
    """The rows that neither repeat the header nor are commented out, or None if all are such."""
    if table.typed:
        return None
    skipped, titles = np.zeros(cells.codes.shape[1], bool), [table.titles[at] for at in pair]
    if role_pairs(titles) and all(title in cells.values for title in titles):
        skipped |= np.equal(cells.codes.T, list(map(cells.values.index, titles))).all(axis=1)
    if 0 in pair and not {*map(itemgetter(0), filter(None, cells.values))}.isdisjoint(MARKS):
        first, other = cells.codes if pair[0] == 0 else cells.codes[::-1]
        skipped |= _commented_out(cells.values, first, other, table.spaced)
    return np.flatnonzero(~skipped) if skipped.any() else None


def _commented_out(values: Sequence[Any], first: Ints, other: Ints, spaced: bool) -> Mask:
    """Tell `#3,4` and `#old data`, which are comments, from `#python,alice`, which is an edge."""
    marked = np.array([is_marked(value or "") for value in values])
    if not marked.any() or marked[other].any():
        return np.zeros(len(first), bool)
    rows = marked[first]
    plain = {values[code] for code in np.union1d(first[~rows], other[~rows]).tolist()}
    numeric = bool(plain) and all(name and name.isdecimal() for name in plain)
    mostly_marked = 2 * rows.sum() > len(rows)
    for row in np.flatnonzero(rows):
        name, partner = values[first[row]], values[other[row]]
        prose = spaced and partner not in plain and not mostly_marked
        rows[row] = numeric or name[1:] in plain or partner is None or prose
    return rows
