"""A smaller run takes the start of one fixed order, so that a larger one keeps its work."""

from collections.abc import Sequence
from typing import TypeVar

from coterie.core.errors import InputError
from coterie.core.parameter import Parameter

Item = TypeVar("Item")


def spread_over_grid(
    grid: Sequence[Item], rows: int, columns: int, count: int | None
) -> list[Item]:
    """The first `count` of repeated tables of settings, taken along diagonals.

    Each `columns` of them hold every column once, and the rows about equally often.
    """
    size = Parameter(int, "the number of graphs", at_least=1, at_most=len(grid))
    if count is not None and not size.accepts(count):
        raise InputError(f"sample must be {size.expectation}, not {count!r}.")
    # Strides that are prime to the table's sides keep neighbouring settings apart.
    cells = [
        (5 * step + 7 * diagonal + step // rows) % rows * columns + (11 * step) % columns
        for diagonal in range(rows)
        for step in range(columns)
    ]
    order = (start + cell for start in range(0, len(grid), len(cells)) for cell in cells)
    return [grid[place] for place in order][:count]
