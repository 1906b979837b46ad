"""The attributes of nodes, which files hold as text."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.io.readers.text import NO_VALUE, shown
from coterie.io.readers.weights import plain_number

_WHOLE = r"(0|[1-9]\d{0,14})"
# With no point, an exponent needs its sign: 2310009E13 is a gene.
_NUMBERS = {
    int: re.compile(rf"-?{_WHOLE}"),
    float: re.compile(rf"-?({_WHOLE}?\.\d+([eE][+-]?\d+)?|{_WHOLE}(\.?[eE][+-]\d+)?)"),
}


def typed(values: Sequence[Any], decimal: str | None = None) -> Sequence[Any]:
    """A column as numbers, if that changes none of them: 007 stays text. Among them, NA is None."""
    texts = {value: value for value in values if value is not None and value not in NO_VALUE}
    if decimal is not None:
        texts = {text: plain_number(text, decimal) for text in texts}
    for kind, pattern in _NUMBERS.items():
        if texts and all(map(pattern.fullmatch, texts.values())):
            return [kind(texts[value]) if value in texts else None for value in values]
    return values


def as_declared(texts: Sequence[str | None], kind: str, title: str) -> Sequence[Any]:
    """A column in the type that its format declares for it. Unknown types stay text."""
    if (parse := _DECLARED.get(kind)) is None:
        return texts
    values = []
    for text in texts:
        try:
            values.append(parse(text.lower()) if text and text not in NO_VALUE else None)
        except (KeyError, ValueError):
            raise InputError(
                f"The attribute {shown(title)} is declared as {kind}, but a node has the value "
                f"{shown(text)}. Mend either."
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


def with_attributes(graph: Graph, columns: Mapping[str, Sequence[Any]]) -> Graph:
    """The graph with these node attributes. Without any, pandas stays unloaded."""
    if not columns:
        return graph
    import pandas as pd

    return replace(graph, attributes=pd.DataFrame(columns))
