"""A parameter of a method or pipeline component, declared as data."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from coterie.core.errors import MethodError, nearest


@dataclass(frozen=True)
class Parameter:
    """One setting. Left out by the user, it is searched over `grid`, or else takes `default`."""

    kind: type  # int, float, bool or str
    meaning: str
    grid: tuple[Any, ...] = ()
    default: Any = None  # None lets the method derive a value from the graph
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    below: float | None = None
    choices: tuple[str, ...] = ()
    # The value that gives so many communities. With it, the grid grows to the scale of the graph.
    for_count: Callable[[int], int] | None = None

    @property
    def expectation(self) -> str:
        """The valid values, in words."""
        if self.choices:
            return f"one of {', '.join(map(repr, self.choices))}"
        noun = {int: "a whole number", float: "a number", bool: "True or False", str: "text"}
        bounds = {
            "at least": self.at_least,
            "above": self.above,
            "at most": self.at_most,
            "below": self.below,
        }
        limits = [f"{words} {bound:g}" for words, bound in bounds.items() if bound is not None]
        return ", ".join([noun[self.kind], *limits])

    def accepts(self, value: Any) -> bool:
        if self.kind in (bool, str):
            return isinstance(value, self.kind) and (not self.choices or value in self.choices)
        number = Integral if self.kind is int else Real
        is_number = isinstance(value, number) and not isinstance(value, bool)
        return (
            is_number
            and abs(value) < (2**63 if self.kind is int else math.inf)
            and (self.at_least is None or value >= self.at_least)
            and (self.above is None or value > self.above)
            and (self.at_most is None or value <= self.at_most)
            and (self.below is None or value < self.below)
        )


def validate_values(
    owner: str, declared: Mapping[str, Parameter], given: Mapping[str, Any]
) -> dict[str, Any]:
    """The given values in their declared types. None stands for a value left out."""
    values = {}
    for name, value in given.items():
        if name not in declared:
            raise MethodError(f"{owner} has no parameter {name!r}. {nearest(name, declared)}")
        if value is None:
            continue
        parameter = declared[name]
        if not parameter.accepts(value):
            raise MethodError(f"{name} of {owner} must be {parameter.expectation}, not {value!r}.")
        values[name] = parameter.kind(value)
    return values
