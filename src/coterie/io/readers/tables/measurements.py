"""Tell a table of measurements, such as `name,age,height`, from one of edges."""

from collections import Counter
from itertools import groupby

import numpy as np

from coterie.core.errors import InputError
from coterie.core.spelling import option
from coterie.io.readers.samples import are_times, differences, jaccard
from coterie.io.readers.tables.ends import ENOUGH, FEW_ROWS, MAX_QUANTITIES, Columns, Pair
from coterie.io.readers.tables.table import Cells
from coterie.io.readers.titles import names_id


def refuse_measurements(columns: Columns, pair: Pair, cells: Cells, titled: bool) -> None:
    """Refuse two columns that do not behave as ends. `titled` ones are like `sample1,sample2`."""
    rows, plain = cells.codes.shape[1], columns.plain.intersection(pair)
    linked = not plain and (cells.shared or columns.table.width == 2)
    if linked or columns.stated or all(names_id(columns.titles[at]) for at in pair):
        return
    others = [at for at in columns.plain - plain if not are_times(columns.cells[at])]
    many = len(others) > MAX_QUANTITIES
    if plain and any(at < pair[1] for at in columns.fractions):
        are_ends = False
    elif not plain or (len(plain) == 1 and not columns.headed):
        row_for_each = min(cells.distinct) > 1 and rows in cells.distinct
        are_ends = not many and (not row_for_each or rows < (FEW_ROWS if others else ENOUGH))
    else:
        are_ends = _are_nodes(columns, pair, cells, others, columns.headed and not titled)
    if not are_ends:
        raise InputError(
            f"The table ({columns.quote(range(columns.table.width))}) may hold measurements, "
            "which are not read as edges. If it does list edges, pass "
            f"{columns.ends_option(() if many else pair)}; if each row is a point to be linked to "
            f"its nearest, {option(format='points')}."
        )
    by_chance = cells.loops >= FEW_ROWS and 0.5 < cells.loops / cells.loops_by_chance < 2
    all_pairs = min(cells.distinct) >= FEW_ROWS and rows == np.prod(cells.distinct) and not others
    if len(plain) == 2 and (by_chance or (all_pairs and not cells.avoid_loops)):
        columns.notes.append(
            f"{columns.quote(pair)} were read as the ends of edges, but pair up as unrelated "
            f"numbers do. If they are coordinates, pass {option(format='points')}."
        )


def _are_nodes(columns: Columns, pair: Pair, cells: Cells, others: list[int], strict: bool) -> bool:
    """Whether two columns of numbers make a simple graph, or else are numbered as nodes are."""
    ones, partners = (columns.cells[at] for at in pair)
    rows, many = cells.codes.shape[1], len(others) > MAX_QUANTITIES
    overlap = 2 * cells.shared >= min(cells.distinct)
    repeats = 1 - len({*zip(ones, partners, strict=False)}) / max(len(ones), 1)
    if (strict and not overlap) or _is_grid(cells, bool(others)):
        return False
    if cells.avoid_loops or (not repeats and _avoid_repeats(ones, partners)):
        return not many or _are_ids(cells, bool(repeats))
    if many or any(at < pair[0] and at not in columns.numeric for at in columns.candidates):
        return False
    # Measurements meet by chance where they take few values, or three of them share a scale.
    few_values = rows >= ENOUGH and cells.loops > 0.02 * rows and repeats > 0.1
    scale = any(jaccard(columns.cells[at], partners) > 0.6 for at in others)
    if cells.loops and (strict or few_values or scale):
        return False
    if rows >= FEW_ROWS and 2 * cells.shared < rows and _count_rows(ones, partners):
        return False
    return rows < (ENOUGH if overlap else FEW_ROWS) or _are_ids(cells, bool(repeats))


def _is_grid(cells: Cells, has_values: bool) -> bool:
    """Whether each number is paired with each, itself included, as on a grid of points.

    With one value for each pair, the rows are the entries of a matrix.
    """
    copies, rest = divmod(cells.codes.shape[1], max(cells.distinct[0] * cells.distinct[1], 1))
    if rest or not FEW_ROWS <= cells.loops == copies * cells.shared or (has_values and copies == 1):
        return False
    return all(np.ptp(counts[counts > 0]) == 0 for counts in cells.counts)


def _avoid_repeats(*ends: list[str]) -> bool:
    """Whether the rows go node by node, or unrelated columns would have repeated some pair."""
    rows, counts = len(ends[0]), [Counter(cells).values() for cells in ends]
    grouped = any(len([*groupby(end)]) <= min(len({*end}) + 1, 0.75 * rows) for end in ends)
    ones, others = (sum(count * (count - 1) for count in each) for each in counts)
    return grouped or ones * others > 2 * rows**2 * FEW_ROWS


def _count_rows(ones: list[str], partners: list[str]) -> bool:
    """Whether a column numbers the rows, and the other is not each row's parent in a tree."""
    return {*differences(ones)} == {1} and not all(
        _number(parent) < _number(child) for child, parent in zip(ones, partners, strict=False)
    )


def _are_ids(cells: Cells, repeats: bool) -> bool:
    """Whether numbers fill a range, or each recurs more often than the next number occurs.

    A measurement is as likely to be 171 as 170, and an id is not. Rounded measurements recur too,
    but then pairs repeat, and so with `repeats` the bar is twice as high.
    """
    numbers = np.array([_number(value) for value in cells.values])
    order = np.argsort(numbers)[: np.isfinite(numbers).sum()]
    gaps = np.diff(numbers[order])
    adjacent = gaps <= gaps.min(initial=np.inf)
    if adjacent.all() or (numbers[order] <= len(order)).mean() > 0.85:
        return True
    counts = np.array(cells.counts, np.float64)[:, order]
    total = counts.sum(axis=0)
    same = counts @ (total - 1)
    beside = (counts[:, 1:] * total[:-1] + counts[:, :-1] * total[1:]) @ adjacent / 2
    significant = (same - beside).sum() > 3 * np.sqrt((same + beside).sum())
    return bool(significant and (same >= beside * (1 + repeats)).all())


def _number(value: object) -> float:
    try:
        return float(str(value))
    except ValueError:
        return np.nan
