"""The two ends of the edges, where no title names them but the data does."""

from collections.abc import Sequence
from itertools import combinations

from coterie.core.errors import InputError
from coterie.core.spelling import option
from coterie.io.readers.samples import are_times, jaccard, present, steps
from coterie.io.readers.tables.columns import (
    ENOUGH,
    FEW_ROWS,
    MAX_QUANTITIES,
    Columns,
    Pair,
    lists_or_edges,
)
from coterie.io.readers.text import listed, numbered
from coterie.io.readers.titles import names_id

MAX_RIVALS = 12  # columns that are loaded whole to be compared


def ends_by_data(columns: Columns) -> Pair:
    """The only two columns that can be the ends, or the two that stand out. Otherwise it asks."""
    table, rivals = columns.table, columns.candidates[:MAX_RIVALS]
    if len(rivals) < 2:
        raise InputError(
            f"An edge needs two columns of names, not of measurements, and the table starts with "
            f"{listed(table.header or table.sample[0])}. If it lists edges, name their columns "
            f"with {columns.ends_option()}, or the separator with {option('separator')}."
        )
    if columns.numeric.isdisjoint(rivals[:2]):  # after two names, plain numbers are quantities
        rivals = [at for at in rivals if at not in columns.plain]
    if len(rivals) == 2:
        return rivals[0], rivals[1]
    if not columns.stated and are_neighbour_lists(table.sample):
        raise lists_or_edges(columns.listed(rivals), bool(table.header))
    if not columns.headed and {*rivals[:2]} <= columns.numeric:
        return _bare_numbers(columns, *rivals[:3])
    return _standing_out(columns, rivals)


def _standing_out(columns: Columns, rivals: list[int]) -> Pair:
    """The pair that shares names, or else the two that are left once idle columns give way."""
    cells = columns.table.load(rivals)
    held = {at: counts > 0 for at, counts in zip(rivals, cells.counts, strict=True)}
    distinct = dict(zip(rivals, cells.distinct, strict=True))
    shared = {(a, b): int((held[a] & held[b]).sum()) for a, b in combinations(rivals, 2)}
    fewer = {pair: min(distinct[at] for at in pair) for pair in shared}
    alike = [pair for pair in shared if ENOUGH * shared[pair] > fewer[pair] > 1]
    linked = [pair for pair in alike if not {*pair} <= columns.numeric]  # numbers meet by chance
    words = [at for at in rivals if distinct[at] > 1 and at not in columns.numeric]
    if columns.table.spaced and not columns.headed and words[3:] and linked[:1] != [(0, 1)]:
        raise InputError(
            f"Each row has {len(words)} words. If names hold spaces, put them in double quotes or "
            f"save the file with tabs. If not, name the ends with {columns.ends_option()}."
        )

    def is_idle(at: int) -> bool:
        counter = distinct[at] == 1 or {*steps(columns.cells[at])} == {1}
        idle = distinct[at] in (1, cells.codes.shape[1]) or are_times(columns.cells[at])
        return idle and not any(at in pair for pair in (linked if counter else alike))

    varying = [at for at in rivals if distinct[at] > 1]
    busy = [at for at in rivals if not is_idle(at)]
    left = next(each for each in (busy, varying, rivals) if len(each) > 1)
    names = [at for at in left if at not in columns.plain]
    ids = [at for at in left if names_id(columns.titles[at])]
    # Two columns of kinds may share words too, so the pair must lead or hold the chief names.
    leading = left[0], left[1]
    chief = max(left, key=distinct.__getitem__) if columns.headed else (names or left)[0]
    pair = next((each for each in linked if each == leading or chief in each), leading)
    codes = dict(zip(rivals, cells.codes, strict=True))
    loopless = [(a, b) for a, b in alike if (codes[a] == codes[b]).mean() < 0.05]
    likeliest = max(combinations(left, 2), key=lambda p: (p in loopless, p in alike, fewer[p]))
    third = pair in linked and any(len({*other} & {*pair}) == 1 for other in linked)
    evident = pair in linked or [*pair] in (left, names, ids) or likeliest == pair in alike
    if third or not (evident or columns.headed or columns.numeric):
        raise lists_or_edges(columns.listed(rivals), bool(columns.table.header))
    if not evident:
        measured = {*likeliest} <= columns.plain and len(columns.plain) > 2 + MAX_QUANTITIES
        raise columns.which_ends(rivals, () if measured else likeliest)
    return pair


def _bare_numbers(columns: Columns, first: int, second: int, third: int) -> Pair:
    """Rows of numbers are `i j weight`, unless the third column makes a better end."""
    times, ones, others = (columns.cells[at] for at in (first, second, third))
    if are_times(times) and not are_times(ones) and not {*ones}.isdisjoint(others):
        return second, third
    if columns.stated or third not in columns.numeric or len(times) < FEW_ROWS:
        return first, second
    for odd, end in ((first, second), (second, first)):
        if _displaces(columns, odd, end, third):
            # A sorted first end rises as a clock does, but it repeats while no pair does.
            sorted_end = 2 * len({*times}) < len({*zip(times, ones, strict=False)}) == len(times)
            clock = min(steps(times)) >= 0 and {*steps(times)} != {1} and not sorted_end
            enough = len({*times}) >= FEW_ROWS and len({*ones} & {*others}) >= ENOUGH
            if odd == first and clock and enough:
                return second, third
            raise columns.which_ends((first, second, third), (end, third), (first, second))
    return first, second


def _displaces(columns: Columns, odd: int, end: int, third: int) -> bool:
    """Whether the third column holds the end's nodes with no loops, and the odd one does not."""
    odds, ends = columns.cells[odd], columns.cells[end]
    counter = {*steps(odds)} == {1} and len({*ends}) < len(ends)

    def is_apart(odds: set[object], ends: set[object], thirds: set[object]) -> bool:
        bound = 3 * max(0 if counter else jaccard(odds, ends), 0.1)
        return len(ends & thirds) > 2 and jaccard(ends, thirds) > bound

    if not columns.shows(is_apart, odd, end, third):
        return False
    usual, rival = columns.table.load((odd, end)), columns.table.load((end, third))
    # A simple graph on the numbers up to n needs no other reading.
    simple = not usual.loops and len({*zip(odds, ends, strict=False)}) == len(odds)
    dense = {*map(str, usual.values)} <= {"0", *numbered(len(usual.values))}
    return (counter or not (simple and dense)) and (not rival.loops or rival.avoid_loops)


def are_neighbour_lists(sample: Sequence[list[str]]) -> bool:
    """Whether each node heads one row, and the other cells are such nodes."""
    rows = list(filter(None, map(present, sample)))
    heads, widths = {row[0] for row in rows}, {*map(len, rows)}
    simple = len(heads) == len(rows) and all(len({*row}) == len(row) for row in rows)
    # In rows of one length, the last cell tells a neighbour from a weight.
    others = [cell for row in rows for cell in row[1 if len(widths) > 1 else -1 :]]
    telling = max(widths, default=0) > 2 and (len(widths) > 1 or len(rows) >= FEW_ROWS)
    return simple and telling and jaccard(heads, others) >= 0.5
