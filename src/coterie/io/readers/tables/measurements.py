"""Tell a table of measurements, such as `name,age,height`, from one of edges."""

from itertools import groupby

import numpy as np

from coterie.core.errors import InputError
from coterie.io.readers.samples import are_times
from coterie.io.readers.tables.columns import ENOUGH, FEW_ROWS, Columns, Pair
from coterie.io.readers.tables.table import Cells
from coterie.io.readers.titles import names_id

MAX_QUANTITIES = 2  # beside the ends, such as a weight and a time


def refuse_measurements(columns: Columns, pair: Pair, cells: Cells) -> None:
    """Ask unless two columns that no title names as the ends behave like ends."""
    if columns.stated or all(names_id(columns.titles[at]) for at in pair):
        return
    first, second = (counts > 0 for counts in cells.counts)
    shared, (fewer, more) = (first & second).sum(), sorted([first.sum(), second.sum()])
    rows, plain = cells.codes.shape[1], columns.plain.intersection(pair)
    if not plain and (shared or columns.table.width == 2):
        return
    others = [at for at in columns.plain - plain if not are_times(columns.cells[at])]
    many = len(others) > MAX_QUANTITIES
    row_for_each = fewer > 1 and more == rows
    if many or (plain and any(at < pair[1] for at in columns.fractions)):
        are_ends = False
    elif not plain or (len(plain) == 1 and not columns.headed):
        are_ends = not row_for_each or rows < (FEW_ROWS if others else ENOUGH)
    elif columns.headed and 2 * shared < fewer:
        are_ends = False
    elif (evident := _show_network(columns, pair, cells)) is not None:
        are_ends = evident
    elif rows < ENOUGH:
        are_ends = shared or rows < FEW_ROWS or _count_up(cells)
    else:
        # With no header an edge list is the custom, so it takes less.
        ends, *rivals = (_in_one_range(columns, pair[1], at) for at in (pair[0], *others))
        are_ends = (ends and not any(rivals) and not columns.headed) or (
            _count_up(cells) and not cells.loops and not (row_for_each and 2 * fewer <= more)
        )
    if not are_ends:
        raise InputError(
            f"The table ({columns.listed(range(columns.table.width))}) may hold measurements, "
            "which are not read as edges. If it does list edges, pass "
            f"{columns.ends_option(() if many else pair)}."
        )


def _show_network(columns: Columns, pair: Pair, cells: Cells) -> bool | None:
    """Whether whole numbers are plainly nodes, or plainly not. None if nothing tells."""
    sample = [*zip(*(columns.cells[at] for at in pair), strict=False)]
    repeats, loops = 1 - len({*sample}) / max(len(sample), 1), cells.loops / cells.codes.shape[1]
    if cells.avoid_loops or (not repeats and _go_node_by_node(columns, pair)):
        return True
    subject = any(at < pair[0] and at not in columns.numeric for at in columns.candidates)
    # Measurements take few values, which meet by chance.
    by_chance = loops > 0.02 and repeats > 0.1 and len(sample) >= ENOUGH
    return False if subject or by_chance or (columns.headed and loops) else None


def _go_node_by_node(columns: Columns, pair: Pair) -> bool:
    """Whether a node's edges stand together, as programs write them."""
    return any(
        len([*groupby(cells)]) <= min(len({*cells}) + 1, 0.75 * len(cells))
        for cells in map(columns.cells.__getitem__, pair)
    )


def _count_up(cells: Cells) -> bool:
    """Whether the values run from 0 or 1 with few gaps."""
    numbers = np.array([value for value in cells.values if str(value).isdecimal()], np.float64)
    return bool((numbers <= len(numbers)).sum() > 0.9 * len(numbers))


def _in_one_range(columns: Columns, *pair: int) -> bool:
    """Whether two columns of whole numbers cover much the same range, outliers aside."""
    numbers = [[float(cell) for cell in columns.cells[at] if cell.isdecimal()] for at in pair]
    if not all(numbers):
        return False
    lows, highs = np.transpose([np.quantile(each, [0.1, 0.9]) for each in numbers])
    return bool(3 * (highs.min() - lows.max()) > highs.max() - lows.min())
