"""The nodes of an edge list, which are of one kind or of two."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from coterie.core.arrays import Ints
from coterie.core.errors import InputError
from coterie.core.kinds import Modes
from coterie.core.numerics.scratch import blocks
from coterie.core.spelling import option
from coterie.io.readers.matrices import two_mode_names
from coterie.io.readers.names import doubtful_names
from coterie.io.readers.options import Options
from coterie.io.readers.samples import are_numbers
from coterie.io.readers.tables.columns import ENOUGH, Columns, Pair
from coterie.io.readers.tables.ends_by_title import titled_pairs
from coterie.io.readers.tables.table import Cells, Table, renumbered
from coterie.io.readers.text import shown
from coterie.io.readers.titles import IDENTIFIERS, key, names_id


def nodes_of(
    columns: Columns, pair: Pair, cells: Cells, options: Options, notes: list[str]
) -> tuple[Sequence[Any], Ints, Modes | None]:
    """The names, the two ends of each row as positions in them, and any stated modes."""
    table, kinds = columns.table, _neo4j_id_spaces(columns.table, pair)
    if options.format == "two-mode-edges" or (kinds and options.format is None):
        return _two_modes(cells, kinds or [table.titles[at] for at in pair])
    if options.format is None and pair not in titled_pairs(columns):
        may_ask = options.source is None and options.target is None
        notes += _check_one_mode(columns, pair, cells, may_ask)
    names, ends = in_order_of_appearance(cells.values, cells.codes)
    notes += doubtful_names(names)
    return names, ends, None


def in_order_of_appearance(values: Sequence[Any], codes: Ints) -> tuple[Sequence[Any], Ints]:
    """The values that occur, in the order of the rows, and the codes renumbered to match."""
    if _are_in_order(codes, len(values)):
        return values, codes
    first = np.full(len(values), codes.size)
    for side, column in enumerate(codes):
        for rows in blocks(len(column)):
            places = rows.start + np.arange(len(column[rows]))
            np.minimum.at(first, column[rows], places * len(codes) + side)
    order = np.argsort(first)[: np.count_nonzero(first < codes.size)]
    positions = np.empty(len(values), np.int32)
    positions[order] = np.arange(len(order))
    return [values[code] for code in order.tolist()], renumbered(codes, positions)


def _are_in_order(codes: Ints, count: int) -> bool:
    """Whether all codes occur, and each is at most one above the highest before it."""
    highest = -1
    for rows in blocks(codes.shape[1]):
        running = np.maximum.accumulate(np.r_[highest, codes[:, rows].T.ravel()])
        if np.diff(running).max(initial=0) > 1:
            return False
        if (highest := running[-1]) == count - 1:
            break
    return bool(highest == count - 1)


def _neo4j_id_spaces(table: Table, pair: Pair) -> list[str]:
    """The two kinds of node in `:START_ID(Actor),:END_ID(Movie)`, each with its own ids."""
    spaces = re.findall(r":(?:START|END)_ID\((.+?)\)", " ".join(table.titles[at] for at in pair))
    return spaces if len({*spaces}) == 2 else []


def _two_modes(cells: Cells, kinds: list[str]) -> tuple[list[Any], Ints, Modes]:
    left, sources = in_order_of_appearance(cells.values, cells.codes[:1])
    right, targets = in_order_of_appearance(cells.values, cells.codes[1:])
    modes = Modes.of(left, right, kinds)
    if not all(kinds) or kinds[0].startswith(kinds[1]) or kinds[1].startswith(kinds[0]):
        kinds = ["left", "right"]
    ends = np.concatenate([sources, targets + len(left)])
    return two_mode_names(left, right, kinds), ends, modes


def _check_one_mode(columns: Columns, pair: Pair, cells: Cells, may_ask: bool) -> list[str]:
    """In `user_id,movie_id`, user 1 and movie 1 may well be two nodes."""
    if not all(are_numbers(columns.table.sampled(at)) for at in pair):
        return []
    titles = [columns.table.title(at) for at in pair]
    if not cells.loops_by_chance or cells.avoid_loops or {*map(key, titles)} & {*IDENTIFIERS}:
        return []
    # With no header, the signs are loops at the rate of chance and far more ids on one side.
    fewer, more = sorted(cells.distinct)
    by_chance = ENOUGH <= cells.loops < 2 * cells.loops_by_chance
    if not (columns.headed or (by_chance and more > 1.5 * fewer)):
        return []
    both = f"Some numbers stand under both {shown(titles[0])} and {shown(titles[1])}"
    cure = f"If these are two kinds of node, pass {option(format='two-mode-edges')}"
    if may_ask and (cells.loops or all(map(names_id, titles))):
        raise InputError(f"{both}. {cure}; if they are one, {option(format='edges')}.")
    return [f"{both}, and were read as one node each. {cure}."]
