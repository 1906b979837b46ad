"""Tell a table of measurements, such as `name,age,height`, from one of edges."""

from collections.abc import Sequence

from coterie.core.errors import InputError
from coterie.io.readers.samples import are_row_numbers, are_times, jaccard
from coterie.io.readers.tables.columns import ENOUGH, Columns, Pair
from coterie.io.readers.tables.table import Cells
from coterie.io.readers.titles import names_id, names_weight

MAX_QUANTITIES = 2  # beside the ends, such as a weight and a time


def refuse_measurements(columns: Columns, pair: Pair, cells: Cells) -> None:
    """Ask unless the whole of two untitled columns shows a network, or could be nothing else."""
    plain = columns.headed and columns.plain.intersection(pair)
    ids = all(names_id(columns.titles[at]) for at in pair)
    if columns.stated or ids or (columns.table.width == 2 and not plain):
        return
    first, second = (counts > 0 for counts in cells.counts())
    shared, (fewer, more) = (first & second).sum(), sorted([first.sum(), second.sum()])
    if shared and columns.numeric.isdisjoint(pair):
        return
    refuse_many_quantities(columns, pair)
    varying = [at for at in _quantities(columns, pair) if len({*columns.cells[at]}) > 1]
    rivals = [at for at in varying if not names_weight(columns.titles[at])]
    ends = columns.cells[pair[0]] + columns.cells[pair[1]]
    rows, enough = cells.codes.shape[1], ENOUGH / 2 if columns.headed and rivals else ENOUGH
    a_row_for_each = fewer > 1 and more == rows >= enough and (not shared or (plain and rivals))
    before = [
        at
        for at in rivals
        if at < pair[1]
        and (at in columns.fractions or (columns.headed and not are_row_numbers(columns.cells[at])))
    ]
    alike = any(jaccard(columns.cells[at], ends) > 0.5 for at in rivals)
    if a_row_for_each or before or (plain and (2 * shared < fewer or alike)):
        raise _measurements(columns, pair)


def _quantities(columns: Columns, pair: Sequence[int]) -> list[int]:
    return [at for at in columns.plain.difference(pair) if not are_times(columns.cells[at])]


def refuse_many_quantities(columns: Columns, pair: Sequence[int]) -> None:
    if not columns.stated and len(_quantities(columns, pair)) > MAX_QUANTITIES:
        raise _measurements(columns)


def _measurements(columns: Columns, pair: Sequence[int] = ()) -> InputError:
    return InputError(
        f"The table ({columns.listed(range(columns.table.width))}) may hold measurements, which "
        f"are not read as edges. If it does list edges, pass {columns.ends_option(pair)}."
    )
