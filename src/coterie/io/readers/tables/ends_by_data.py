"""The two ends of the edges, where no title names them but the data does."""

from itertools import combinations
from operator import eq

from coterie.core.errors import InputError
from coterie.core.spelling import option
from coterie.io.readers.samples import are_times, jaccard, present, steps
from coterie.io.readers.tables.columns import ENOUGH, FEW_ROWS, Columns, Pair
from coterie.io.readers.text import listed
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
    if not columns.headed and {*rivals[:2]} <= columns.numeric:
        return _bare_numbers(columns, rivals)
    return _standing_out(columns, rivals)


def _standing_out(columns: Columns, rivals: list[int]) -> Pair:
    """The pair that shares names, or else the two that are left once idle columns give way."""
    cells = columns.table.load(rivals)
    held = {at: counts > 0 for at, counts in zip(rivals, cells.counts, strict=True)}
    distinct = {at: int(held[at].sum()) for at in rivals}
    shared = {(a, b): int((held[a] & held[b]).sum()) for a, b in combinations(rivals, 2)}
    fewer = {pair: min(distinct[at] for at in pair) for pair in shared}
    alike = [pair for pair in shared if ENOUGH * shared[pair] > fewer[pair] > 1]
    linked = [pair for pair in alike if not {*pair} <= columns.numeric]  # numbers meet by chance

    def is_idle(at: int) -> bool:
        counter = distinct[at] == 1 or {*steps(columns.cells[at])} == {1}
        idle = distinct[at] in (1, cells.codes.shape[1]) or are_times(columns.cells[at])
        return idle and not any(at in pair for pair in (linked if counter else alike))

    varying = [at for at in rivals if distinct[at] > 1]
    busy = [at for at in rivals if not is_idle(at)]
    left = next(each for each in (busy, varying, rivals) if len(each) > 1)
    names = [at for at in left if at not in columns.plain]
    ids = [at for at in left if names_id(columns.titles[at])]
    likeliest = max(combinations(left, 2), key=lambda p: (p in linked, p in alike, fewer[p]))
    # Two columns of kinds may share a word too, so the pair must lead or hold the most names.
    chief = max(left, key=distinct.__getitem__) if columns.headed else left[0]
    leading = left[0], left[1]
    pair = next((each for each in linked if each == leading or chief in each), leading)
    evident = pair in linked or [*pair] in (left, names, ids) or likeliest == pair in alike
    words = [at for at in varying if at not in columns.numeric]
    if columns.table.spaced and not columns.headed and words[3:] and linked[:1] != [(0, 1)]:
        lists = "" if columns.numeric else f", or pass {option(format='adjlist')} for neighbours"
        raise InputError(
            f"Each row has {len(words)} words. If names hold spaces, put them in double quotes or "
            f"save the file with tabs. If not, name the ends with {columns.ends_option()}{lists}."
        )
    third = any(len({*other} & {*pair}) == 1 for other in linked)  # it names the same nodes
    if third or not (evident or columns.headed or columns.numeric):
        raise columns.lists_or_edges(rivals, header=bool(columns.table.header))
    if not evident:
        raise columns.which_ends(rivals, likeliest)
    return pair


def _bare_numbers(columns: Columns, rivals: list[int]) -> Pair:
    """Rows of numbers are `i j weight`, unless the third column looks more like an end."""
    first, second, third = rivals[:3]
    times, ones, others = (columns.cells[at] for at in rivals[:3])
    if not columns.stated and _are_neighbour_lists(columns):
        raise columns.lists_or_edges(rivals)
    if are_times(times) and not are_times(ones) and not {*ones}.isdisjoint(others):
        return second, third
    if columns.stated or third not in columns.numeric or len(times) < FEW_ROWS:
        return first, second
    rising, loops = min(steps(times)) >= 0, any(map(eq, ones, others))
    if rising and not loops and columns.shows(_is_clock, first, second, third):
        return second, third
    counts_rows = {*steps(times)} == {1} and len({*ones}) < len(ones)
    if (counts_rows and jaccard(ones, others) > 0.3) or columns.shows(_is_apart, *rivals[:3]):
        raise columns.which_ends(rivals[:3], (second, third), (first, second))
    if columns.shows(_is_apart, second, first, third):
        raise columns.which_ends(rivals[:3], (first, third), (first, second))
    return first, second


def _is_apart(odd: set[object], ones: set[object], others: set[object]) -> bool:
    """Whether two columns hold the same nodes, and the odd one holds something else."""
    alike = jaccard(ones, others)
    return len(ones & others) > 2 and alike > 3 * max(jaccard(odd, ones), 0.1)


def _is_clock(times: set[object], ones: set[object], others: set[object]) -> bool:
    many = len(ones & others) >= ENOUGH and len(times) >= FEW_ROWS
    return many and _is_apart(times, ones, others)


def _are_neighbour_lists(columns: Columns) -> bool:
    """Whether each node heads one row, and the other cells are such nodes."""
    rows = list(map(present, columns.table.sample))
    heads, others = {cell for row in rows for cell in row[:1]}, [c for r in rows for c in r[1:]]
    simple = len(heads) == len(rows) and all(len({*row}) == len(row) for row in rows)
    path = columns.table.width == 3 and len({*columns.cells.get(1, ())}) == len(rows)
    telling = len({*map(len, rows)}) > 1 or (len(rows) >= FEW_ROWS and not path)
    return simple and telling and jaccard(heads, others) >= 0.5
