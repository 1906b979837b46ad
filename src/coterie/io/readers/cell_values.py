"""Weights and attributes from text, with numbers as people write them: 1,5 or 1,234.5."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from coterie.core.arrays import Floats
from coterie.core.errors import InputError
from coterie.core.spelling import option
from coterie.io.readers.text import NO_VALUE, quote

Locate = Callable[[int], str]  # says where a row is, in the user's terms
_WHOLE = r"(0|[1-9]\d{0,14})"
# With no point, an exponent needs its sign: 2310009E13 is a gene.
_NUMBERS = {
    int: re.compile(rf"-?{_WHOLE}"),
    float: re.compile(rf"-?({_WHOLE}?\.\d+([eE][+-]?\d+)?|{_WHOLE}(\.?[eE][+-]\d+)?)"),
}


def _notation(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}\s'\u2019]\d{{3}})+"
    return re.compile(
        rf"[+-]?(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?"
    )


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}


def _ambiguous_mark() -> str:
    choices = f"{option(decimal=',')} or {option(decimal='.')}"
    return f", whose mark may be for decimals or thousands. Pass {choices} to say which."


def is_number(text: str) -> bool:
    return text.isdecimal() or any(notation.fullmatch(text) for notation in _NOTATIONS.values())


def plain_number(text: str, decimal: str) -> str:
    """A number written with this decimal mark, as Python writes it. Other text stays as it is."""
    if not _NOTATIONS[decimal].fullmatch(text):
        return text
    return re.sub(rf"[^\deE+\-{decimal}]", "", text).replace(decimal, ".")


def refuse_ambiguous_points(
    cells: list[str], locate: Locate, decimal: str | None, noun: str = "weight"
) -> None:
    """Refuse 1.500 among whole numbers, for files in which a point often groups thousands."""
    pointed = [row for row, cell in enumerate(cells) if "." in cell]
    comma_fits = all(_NOTATIONS[","].fullmatch(cell) and "," not in cell for cell in cells)
    if decimal is None and comma_fits and 0 < len(pointed) < len(cells):
        raise InputError(
            f"{locate(pointed[0])} has the {noun} {quote(cells[pointed[0]])}{_ambiguous_mark()}"
        )


def parse_weights(
    cells: Any, locate: Locate, decimal: str | None = None, noun: str = "weight"
) -> Floats:
    """A number for each cell. The column as a whole shows which mark is the decimal one."""
    if decimal != ",":
        with suppress(ValueError, TypeError, OverflowError):
            weights = np.asarray(cells, np.float64)
            if weights.ndim == 1 and not np.isnan(weights.min(initial=0)):
                return weights
    texts = ["" if cell is None else str(cell).strip() for cell in cells]
    distinct = dict.fromkeys(texts)

    def fault(text: str, cause: str) -> InputError:
        place = locate(texts.index(text))
        return InputError(
            f"{place} has {f'the {noun} {quote(text)}' if text else f'no {noun}'}{cause}"
        )

    misfits = {
        mark: [text for text in distinct if not _NOTATIONS[mark].fullmatch(text)]
        for mark in ([decimal] if decimal else _NOTATIONS)
    }
    mark = min(misfits, key=lambda mark: len(misfits[mark]))
    for text in misfits[mark]:
        if is_number(text):
            raise fault(text, f", but the decimal mark elsewhere is '{mark}'. Use one throughout.")
        cause = ", which is not a number" if text else ""
        other = (
            f"ignore all weights with {option(weight=False)}"
            if noun == "weight"
            else "remove the row"
        )
        raise fault(text, f"{cause}. Mend it, or {other}.")
    if len(misfits) == 2 and not any(misfits.values()):
        for text in (text for text in distinct if "," in text):
            raise fault(text, _ambiguous_mark())
    numbers = {text: float(plain_number(text, mark)) for text in distinct}
    return np.fromiter(map(numbers.__getitem__, texts), np.float64, len(texts))


def parse_line(cells: list[str], line: int) -> Floats:
    """The weights on one line of a file."""
    return parse_weights(cells, lambda _: f"Line {line}")


def infer_type(values: Sequence[Any], decimal: str | None = None) -> Sequence[Any]:
    """A column as numbers with None for NA, unless that would change a value such as 007."""
    texts = {value: value for value in values if value is not None and value not in NO_VALUE}
    if decimal is not None:
        texts = {text: plain_number(text, decimal) for text in texts}
    for kind, pattern in _NUMBERS.items():
        if texts and all(map(pattern.fullmatch, texts.values())):
            return [kind(texts[value]) if value in texts else None for value in values]
    return values


def convert_type(texts: Sequence[str | None], kind: str, title: str) -> Sequence[Any]:
    """A column in the type that its format declares for it. Unknown types stay text."""
    if (parse := _DECLARED.get(kind)) is None:
        return texts
    values = []
    for text in texts:
        try:
            values.append(parse(text.lower()) if text and text not in NO_VALUE else None)
        except (KeyError, ValueError):
            raise InputError(
                f"The attribute {quote(title)} is declared as {kind}, but a node has the value "
                f"{quote(text)}. Mend either."
            ) from None
    return values


def _number(text: str) -> int | float:
    """GML has one syntax for all numbers, and some writers declare int but write 2.5."""
    return int(text) if text.lstrip("+-").isdecimal() else float(text)


_DECLARED: dict[str, Callable[[str], Any]] = {
    "boolean": {"true": True, "1": True, "false": False, "0": False}.__getitem__,
    **dict.fromkeys(("number", "int", "integer", "long", "short", "byte", "biginteger"), _number),
    **dict.fromkeys(("float", "double", "bigdecimal"), float),
}
