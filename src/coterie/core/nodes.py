"""Node names, with an order of their own that the order of the input cannot change."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from coterie.core.arrays import Ints

MANY = 500_000  # from this many nodes, names that come as an array are kept as one
_AT_A_TIME = 2**16


class Nodes(Sequence[Any]):
    """The names of a graph's nodes, as they went in and in the order in which they went in."""

    @staticmethod
    def of(names: Iterable[Hashable]) -> "Nodes":
        if isinstance(names, range) and len(names) >= MANY:
            return NodeArray(np.arange(names.start, names.stop, names.step))
        return names if isinstance(names, Nodes) else NodeTuple(names)

    @cached_property
    def order(self) -> Ints:
        """Positions sorted by the length and then the text of the name, so 7 sorts as "7" does."""
        kinds = set(map(type, self))
        if kinds == {int} and min(self) >= 0 and max(self) < 2**63:
            return np.argsort(np.array(self), kind="stable")
        texts = self if kinds == {str} else [_text(name) for name in self]
        positions = list(range(len(self)))
        if len(kinds) > 1:
            positions.sort(key=lambda position: type(self[position]).__name__)
        positions.sort(key=texts.__getitem__)
        by_text = np.array(positions, dtype=np.int64)
        lengths = np.fromiter(map(len, texts), np.int64, len(self))
        return by_text[np.argsort(lengths[by_text], kind="stable")]

    @cached_property
    def positions(self) -> dict[Hashable, int]:
        return {name: position for position, name in enumerate(self)}

    @cached_property
    def array(self) -> np.ndarray:
        """The names as an object array, for indexing by positions."""
        return np.fromiter(self, object, len(self))

    def shuffled(self, rng: np.random.Generator) -> Ints:
        """Positions in a random order that depends only on the names and the generator.

        Methods see the nodes in this order, so neither the order of the input's rows nor names
        that happen to be sorted by community can affect them.
        """
        return self.order[rng.permutation(len(self))]


class NodeTuple(tuple[Any, ...], Nodes):  # type: ignore[misc]
    """Names of any kind."""


class NodeArray(Nodes):
    """Whole numbers or strings in a NumPy array, at a fraction of the memory of Python's objects.

    It compares equal to a tuple of the same names.
    """

    def __init__(self, values: np.ndarray) -> None:
        self.values = values
        values.flags.writeable = False

    @cached_property
    def order(self) -> Ints:
        if self.values.dtype.kind != "T" and self.values.min() >= 0:
            return np.argsort(self.values)
        texts = self.values.astype("T", copy=False)
        by_text = np.argsort(texts, kind="stable")
        return by_text[np.argsort(np.strings.str_len(texts)[by_text], kind="stable")]

    def index(self, name: Any, *span: Any) -> int:  # type: ignore[override]
        if span:
            return super().index(name, *span)
        if name not in self:
            raise ValueError(f"{name!r} is not among the nodes")
        return int((self.values == name).argmax())

    def __contains__(self, name: object) -> bool:
        kinds = str if self.values.dtype.kind == "T" else int | float | np.number
        return isinstance(name, kinds) and bool((self.values == name).any())

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, at: Any) -> Any:
        return tuple(self.values[at].tolist()) if isinstance(at, slice) else self.values.item(at)

    def __iter__(self) -> Iterator[Any]:
        starts = range(0, len(self), _AT_A_TIME)
        return chain.from_iterable(self[start : start + _AT_A_TIME] for start in starts)

    def __add__(self, other: Iterable[Any]) -> tuple[Any, ...]:
        return (*self, *other)

    def __radd__(self, other: Iterable[Any]) -> tuple[Any, ...]:
        return (*other, *self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, tuple | Nodes) or len(other) != len(self):
            return False
        return other is self or all(a == b for a, b in zip(self, other, strict=True))

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"<{len(self):,} nodes: {', '.join(map(repr, self[:3]))}, ...>"


def _text(name: Hashable) -> str:
    # A set prints in an order that changes from one process to the next.
    return str(sorted(map(_text, name))) if isinstance(name, frozenset) else str(name)
