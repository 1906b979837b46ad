"""What the first cells of a column hold."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import pairwise

from coterie.io.readers.cell_values import is_number

SAMPLE_ROWS = 1000
SAMPLE_CELLS = 50_000
MISSING = frozenset(("", "na", "n/a", "nan", "null", "none", "#n/a", "<na>", "\\n", "-", "?"))
_CLOCK = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([AaPp][Mm]|Z|UTC|[+-]\d\d(:?\d\d)?)?"
_DAY = r"\d{4}([-/])\d\d?(\1\d\d?)?|\d\d?([-/.])\d\d?\3(\d\d|\d{4})"
_DATE = re.compile(rf"(?:{_DAY})([ T]{_CLOCK})?|{_CLOCK}")


def filled_cells(cells: Collection[str]) -> list[str]:
    return [cell for cell in cells if cell.lower() not in MISSING]


def are_numbers(cells: Collection[str]) -> bool:
    return bool(cells) and all(map(is_number, cells))


def mostly_numbers(cells: Collection[str]) -> bool:
    """Whether this is a column of numbers, some of which may be damaged."""
    cells = filled_cells(cells)
    return 2 * sum(map(is_number, cells)) >= max(len(cells), 1)


def are_fractions(cells: Collection[str]) -> bool:
    """Whether these are numbers of which some are not whole. NumPy writes 12 as 1.20e+01."""
    decimals = (cell.replace(",", ".") for cell in cells if not cell.isdecimal())
    plain = (cell for cell in decimals if cell.count(".") == 1 and is_number(cell))
    numbers = (float("".join(re.findall(r"[\d.eE+-]", cell))) for cell in plain)
    return any(number % 1 for number in numbers) and are_numbers(filled_cells(cells))


def are_p_values(cells: Collection[str]) -> bool:
    """Whether these numbers lie between 0 and 10, and many are a million times below the largest.

    An E-value may pass 1. The values of a narrow kernel look the same, so this is only a hint.
    """
    numbers = []
    for cell in cells:
        with suppress(ValueError):
            numbers.append(float(cell.replace(",", ".")))
    largest = max(numbers, default=0)
    tiny = sum(0 < number < 1e-6 * largest for number in numbers)
    return 10 * tiny > len(numbers) and min(numbers) >= 0 and largest <= 10


def is_zero(cell: str) -> bool:
    return "0" in cell and not cell.strip("0.,e+")


def are_dates(cells: Collection[str]) -> bool:
    return bool(cells) and all(map(_DATE.fullmatch, cells))


def are_times(cells: Sequence[str]) -> bool:
    """Whether these are dates, years, or Unix times from 1979 to 2039 in any usual unit."""
    if not cells or not all(re.fullmatch(r"[0-9]{4,19}(\.[0-9]*)?", cell) for cell in cells):
        return are_dates(cells)
    if all(re.fullmatch(r"(19|20)\d\d([01]\d[0-3]\d(\d{4}|\d{6})?)?", cell) for cell in cells):
        return len(set(cells)) > 1 or cells[0] != "2000"
    numbers = [float(cell) for cell in cells]
    in_seconds = ([number / unit for number in numbers] for unit in (1, 1e3, 1e6, 1e9))
    return any(
        min(times) >= 3e8 and max(times) <= 2.2e9 and any(time % 1e6 for time in times)
        for times in in_seconds
    )


def differences(cells: Sequence[str]) -> list[int]:
    """The differences between successive whole numbers. Other cells give [-1]."""
    if not all(cell.isdecimal() and len(cell) < 19 for cell in cells):
        return [-1]
    return [later - earlier for earlier, later in pairwise(map(int, cells))]


def are_row_numbers(cells: Sequence[str]) -> bool:
    """Whether these rise as the row names of pandas and R do."""
    return min(differences(cells), default=1) > 0


def jaccard(one: Collection[object], other: Collection[object]) -> float:
    """The share of two columns' values that both hold."""
    return len({*one} & {*other}) / max(len({*one, *other}), 1)
