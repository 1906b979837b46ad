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
    are_groups: bool = True  # not so for identifiers and measurements, which few nodes share

    @property
    def styles(self) -> Ints:
        """Of each value."""
        count = len(self.values) - 1
        own = palette.range_styles(count) if self.are_ranges else palette.flat_styles(count)
        return np.r_[palette.NO_STYLE, own]


def attribute_categories(graph: Graph) -> list[Categories]:
    columns = {} if graph.attributes is None else graph.attributes
    return [each for title, values in columns.items() for each in categories(str(title), values)]


def categories_titled(graph: Graph, title: str) -> Categories:
    """The categories of one attribute. A measurement gives its fifths."""
    found = {each.title: each for each in attribute_categories(graph)}
    if not found:
        raise InputError("The graph has no attributes to colour by. Read it with `nodes=`.")
    if (title := str(title)) not in found:
        raise InputError(f"The nodes have no attribute {title!r}. {nearest(title, found)}")
    exact = found[title]
    return exact if exact.are_groups else found.get(_in_fifths(title), exact)


def categories(title: str, values: pd.Series) -> list[Categories]:
    """The values as they are, and also in fifths if they are many numbers.

    Whole numbers that repeat may be codes, such as departments, or amounts, such as ages. Nothing
    tells which, so they count as groups both ways.
    """
    codes, texts = pd.factorize(values.astype(object).map(_text, na_action="ignore"), sort=True)
    by_count = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")
    codes, given = np.r_[np.argsort(by_count) + 1, 0][codes], int((codes >= 0).sum())
    exact = Categories(title, [NO_VALUE, *texts[by_count]], codes)
    if not pd.api.types.is_numeric_dtype(values) or len(texts) <= MOST_NUMBERS:
        return [exact._replace(are_groups=len(texts) < given)]
    numbers = values.astype(float).where(np.isfinite)
    are_codes = bool((numbers.dropna() % 1 == 0).all()) and 2 * len(texts) <= given
    fifths = numbers.rank(method="min", pct=True).mul(5).apply(np.ceil)
    ends = numbers.groupby(fifths).agg(["min", "max"]).to_numpy()
    codes = pd.factorize(fifths, sort=True)[0] + 1
    return [
        exact._replace(are_groups=are_codes),
        Categories(_in_fifths(title), [NO_VALUE, *_ranges(ends)], codes, are_ranges=True),
    ]


def _ranges(ends: Floats) -> list[str]:
    """Each row of two numbers in words, with the fewest digits that tell all of them apart."""
    for digits in range(3, 18):
        texts = {end: _rounded(end, digits) for end in ends.ravel().tolist()}
        if len(set(texts.values())) == len(texts):
            break
    return [f"{texts[low]} to {texts[high]}" if low < high else texts[low] for low, high in ends]


def _rounded(number: float, digits: int) -> str:
    """The whole part is never rounded, as it may be a year."""
    return f"{number:.0f}" if 10 ** (digits - 1) <= abs(number) < 1e15 else f"{number:.{digits}g}"


def _in_fifths(title: str) -> str:
    return f"{title} in fifths"


def _text(value: Any) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
