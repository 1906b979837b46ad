"""The two ends of the edges, where no title names them but the data does."""

from itertools import combinations, product
from operator import eq

from coterie.core.errors import InputError
from coterie.core.spelling import option
from coterie.io.readers.samples import are_times, jaccard, steps
from coterie.io.readers.tables.columns import ENOUGH, Columns, Pair
from coterie.io.readers.tables.measurements import refuse_many_quantities
from coterie.io.readers.text import listed
from coterie.io.readers.titles import names_id

Values = set[object]
MAX_RIVALS = 12  # columns that are loaded whole to be compared


def ends_by_data(columns: Columns) -> Pair:
    """The only two columns that can be the ends, or the two that stand out. Otherwise it asks."""
    table, candidates = columns.table, columns.candidates
    if len(candidates) < 2:
        raise InputError(
            f"An edge needs two columns of names, not of measurements, and the table starts with "
            f"{listed(table.header or table.sample[0])}. If it lists edges, name their columns "
            f"with {columns.ends_option()}, or the separator with {option('separator')}."
        )
    if {*candidates} <= columns.numeric and not columns.stated:
        _refuse_lists_of_numbers(columns)
    if {*candidates} <= columns.plain:
        refuse_many_quantities(columns, candidates[:2])
    if len(candidates) > 2 and not columns.headed and _is_clock(columns, *candidates[:3]):
        candidates = candidates[1:]
    # After two columns of names, a column of plain numbers is a quantity.
    leading = 3 if columns.headed and candidates[1] in columns.numeric else 2
    rivals = candidates[:leading] + [at for at in candidates[leading:] if at not in columns.plain]
    pair = rivals[0], rivals[1]
    if rivals[2:]:
        if not columns.headed and {*pair} <= columns.numeric:
            _refuse_rival_numbers(columns, pair, candidates)
        pair = _standing_out(columns, rivals[:MAX_RIVALS])
    _refuse_rival_numbers(columns, pair, candidates)
    return pair


def _refuse_rival_numbers(columns: Columns, pair: Pair, candidates: list[int]) -> None:
    for at, (end, other) in product(sorted(columns.numeric & {*candidates}), (pair, pair[::-1])):
        if at > max(pair) and not columns.stated and _looks_like_end(columns, at, end, other):
            raise columns.which_ends([*pair, at], (end, at), pair)


def _is_clock(columns: Columns, time: int, one: int, other: int) -> bool:
    """Whether the first of three columns is the time of a contact, as in `t i j`."""

    def only_later_share(times: Values, ones: Values, others: Values) -> bool:
        alike = len(ones & others) >= ENOUGH and jaccard(ones, others) > 0.4
        return alike and len(times) >= ENOUGH / 2 and jaccard(times, ones | others) < 0.1

    times, ones, others = (columns.cells[at] for at in (time, one, other))
    if are_times(times) and not are_times(ones):
        return not {*ones}.isdisjoint(others)
    contacts = min(steps(times), default=0) >= 0 and not any(map(eq, ones, others))
    return contacts and columns.shows(only_later_share, time, one, other)


def _standing_out(columns: Columns, rivals: list[int]) -> Pair:
    """The pair that shares names, or else the two that are left once idle columns give way."""
    cells = columns.table.load(rivals)
    held = {at: counts > 0 for at, counts in zip(rivals, cells.counts(), strict=True)}
    distinct, rows = {at: int(held[at].sum()) for at in rivals}, cells.codes.shape[1]
    shared = {(a, b): int((held[a] & held[b]).sum()) for a, b in combinations(rivals, 2)}
    # Two columns of numbers may share values by chance.
    linked = [pair for pair in shared if shared[pair] and not {*pair} <= columns.numeric]

    def gives_way(at: int) -> bool:
        counter = distinct[at] == 1 or {*steps(columns.cells[at])} == {1}
        shares = any(at in pair for pair in (linked if counter else filter(shared.get, shared)))
        return not shares and (distinct[at] in (1, rows) or are_times(columns.cells[at]))

    left = [at for at in rivals if not gives_way(at)]
    if len(left) < 2:
        left = rivals[:2] if rows > 1 and all(distinct[at] == 1 for at in rivals[2:]) else rivals
    left = left[:2] + [at for at in left[2:] if at not in columns.plain]
    pair = left[0], left[1]
    if len(linked) == 1 and (columns.headed or (linked[0][0] == left[0] and not shared[pair])):
        pair = linked[0]
    # A third column that names the same nodes is no mere attribute.
    third = any(
        len({*other} & {*pair}) == 1 and shared[other] * ENOUGH > min(distinct[at] for at in other)
        for other in linked
    )
    only_ids = [at for at in left if names_id(columns.titles[at])] == [*pair] and not linked
    evident = (len(left) == 2 or shared[pair] or only_ids) and not third
    words = [at for at in rivals if at not in columns.numeric and distinct[at] > 1]
    if (
        columns.table.spaced
        and not columns.headed
        and len(words) > 3
        and not (evident and [*pair] == rivals[:2])
    ):
        lists = "" if columns.numeric else f", or pass {option(format='adjlist')} for neighbours"
        raise InputError(
            f"Each row has {len(words)} words. If names hold spaces, put them in double quotes or "
            f"save the file with tabs. If not, name the ends with {columns.ends_option()}{lists}."
        )
    if third or not (evident or columns.headed or columns.numeric):
        raise columns.lists_or_edges(rivals, header=bool(columns.table.header))
    # In `pupil,maths,reading` the first column never repeats, but the others are no ends.
    displaced = any(distinct[at] > 1 for at in rivals if at < pair[0])
    if evident and not (columns.headed and displaced and columns.plain.intersection(pair)):
        return pair
    likely = max(
        combinations(left, 2), key=lambda p: (p in linked, min(map(distinct.__getitem__, p)))
    )
    raise columns.which_ends(rivals, likely)


def _looks_like_end(columns: Columns, at: int, end: int, other: int) -> bool:
    """Whether a later column of numbers is a better partner for `end` than `other` is."""
    rows, counter = len(columns.cells[end]), {*steps(columns.cells[other])} == {1}

    def is_better(numbers: Values, ends: Values, others: Values) -> bool:
        shared, alike = len(numbers & ends), jaccard(numbers, ends)
        if counter:  # row numbers, or else the children of a tree
            return alike > 0.5 or (shared > 0 and len(numbers) > max(ENOUGH, len(ends) / 2))
        kinds = len(others) < shared and (len(others) == 1 or ends.isdisjoint(others))
        return shared > 2 and (
            kinds or (other < end and alike > max(0.5, 2 * jaccard(ends, others)))
        )

    repeats = len({*columns.cells[end]}) < rows >= ENOUGH / 2
    return repeats and columns.shows(is_better, at, end, other)


def _refuse_lists_of_numbers(columns: Columns) -> None:
    """Ask about bare numbers where each node heads one row, and the other cells are such nodes."""
    rows = [list(filter(None, row)) for row in columns.table.sample]
    heads, others = {row[0] for row in rows}, [cell for row in rows for cell in row[1:]]
    simple = len(heads) == len(rows) and all(len({*row}) == len(row) for row in rows)
    path = columns.table.width == 3 and len({*columns.cells.get(1, ())}) == len(rows)
    telling = len({*map(len, rows)}) > 1 or (len(rows) >= ENOUGH / 2 and not path)
    bare = not columns.headed and len(columns.candidates) > 2
    if bare and simple and telling and jaccard(heads, others) >= 0.5:
        raise columns.lists_or_edges(columns.candidates)
