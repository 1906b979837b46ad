"""In a study, a list in place of a value stands for each of its items in turn."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from coterie.core.errors import InputError

LARGEST_GRID = 100_000


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | range) else [value]


def grid(axes: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Every combination of the values. What is not a list is a single value."""
    lists = {name: as_list(values) for name, values in axes.items()}
    for name, values in lists.items():
        if not values:
            raise InputError(f"{name} is an empty list. Give it a value, or leave it out.")
    if (size := math.prod(map(len, lists.values()))) > LARGEST_GRID:
        raise InputError(f"A grid has {size:,} points. Keep it to {LARGEST_GRID:,}.")
    return (dict(zip(lists, values, strict=True)) for values in product(*lists.values()))
