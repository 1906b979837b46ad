"""Node attributes as categories, to colour nodes by and to describe communities with."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from coterie.core.arrays import Floats, Ints
from coterie.core.errors import InputError, nearest
from coterie.core.graph import Graph
from coterie.report import palette

MOST_NUMBERS = 20  # a numeric attribute with more values can be split into fifths
NO_VALUE = "(no value)"


class Categories(NamedTuple):
    """An attribute's values as text, commonest first; or its ranges, lowest first."""

    title: str
    values: list[str]  # the first is NO_VALUE
    codes: Ints  # for each node, a position in `values`
    are_ranges: bool = False
    are_groups: bool = True  # not so for identifiers, which no two nodes share

    @property
    def styles(self) -> Ints:
        """Of each value."""
        count = len(self.values) - 1
        own = palette.range_styles(count) if self.are_ranges else palette.flat_styles(count)
        return np.r_[palette.NO_STYLE, own]


def attribute_categories(graph: Graph) -> list[Categories]:
    columns = {} if graph.attributes is None else graph.attributes
    return [each for title, values in columns.items() for each in categories(str(title), values)]


def find_categories(graph: Graph, title: str) -> Categories:
    found = {each.title: each for each in attribute_categories(graph)}
    if not found:
        raise InputError("The graph has no attributes to colour by. Read it with `nodes=`.")
    if (title := str(title)) not in found:
        raise InputError(f"The nodes have no attribute {title!r}. {nearest(title, found)}")
    return found[title]


def categories(title: str, values: pd.Series) -> list[Categories]:
    """The values as they are, or in fifths if they are many numbers.

    Whole numbers that repeat may be codes, such as departments, or amounts, such as ages. Nothing
    tells which, so they are given both ways.
    """
    if not pd.api.types.is_numeric_dtype(values) or values.nunique() <= MOST_NUMBERS:
        return [_as_given(title, values)]
    numbers = values.astype(float).where(np.isfinite)
    if (numbers.dropna() % 1 == 0).all() and 2 * values.nunique() <= values.count():
        return [_as_given(title, values), _in_fifths(f"{title} in fifths", numbers)]
    return [_in_fifths(title, numbers)]


def _as_given(title: str, values: pd.Series) -> Categories:
    codes, texts = pd.factorize(values.astype(object).map(_text, na_action="ignore"), sort=True)
    counts = np.bincount(codes[codes >= 0])
    by_count = np.argsort(-counts, kind="stable")
    codes = np.r_[np.argsort(by_count) + 1, 0][codes]
    return Categories(
        title, [NO_VALUE, *texts[by_count]], codes, are_groups=bool((counts > 1).any())
    )


def _in_fifths(title: str, numbers: pd.Series) -> Categories:
    fifths = np.ceil(5 * numbers.rank(method="min", pct=True))
    ranges = _ranges(numbers.groupby(fifths).agg(["min", "max"]).to_numpy())
    codes = pd.factorize(fifths, sort=True)[0] + 1
    return Categories(title, [NO_VALUE, *ranges], codes, are_ranges=True)


def _ranges(ends: Floats) -> list[str]:
    """Each row of two numbers in words, with the fewest digits that tell all of them apart."""
    for digits in range(3, 18):
        texts = {end: _format_number(end, digits) for end in ends.ravel().tolist()}
        if len(set(texts.values())) == len(texts):
            break
    return [f"{texts[low]} to {texts[high]}" if low < high else texts[low] for low, high in ends]


def _format_number(number: float, digits: int) -> str:
    """The whole part is never rounded, as it may be a year."""
    return f"{number:.0f}" if 10 ** (digits - 1) <= abs(number) < 1e15 else f"{number:.{digits}g}"


def _text(value: Any) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
