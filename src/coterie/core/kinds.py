"""What a graph may hold beside its adjacency matrix: direction, signs, layers, modes and points."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from coterie.core.arrays import Floats, Ints


class Coded(NamedTuple):
    """A column in which each distinct value is kept once. An empty cell is None."""

    values: Sequence[Any]
    codes: Ints  # for each row, a position in `values`

    @classmethod
    def of(cls, cells: Iterable[Any]) -> "Coded":
        positions: dict[Any, int] = {}
        codes = [positions.setdefault(cell, len(positions)) for cell in cells]
        return cls(list(positions), np.array(codes, np.int32))

    def take(self, rows: Any) -> "Coded":
        return self._replace(codes=self.codes[rows])

    def tolist(self) -> list[Any]:
        return [self.values[code] for code in self.codes.tolist()]


class Edges(NamedTuple):
    """A row for each edge of each layer. The ends are positions in the graph's nodes."""

    sources: Ints
    targets: Ints
    weights: Floats  # may be negative, and is never 0
    directed: bool = False
    layers: Coded | None = None  # with the names in sorted order

    @property
    def weighted(self) -> bool:
        return bool((self.weights != 1).any())

    def take(self, rows: Any) -> "Edges":
        ends = self.sources[rows], self.targets[rows]
        return Edges(
            *ends, self.weights[rows], self.directed, self.layers and self.layers.take(rows)
        )

    def by_layer(self) -> dict[str, "Edges"]:
        if self.layers is None:
            return {}
        names, codes = self.layers
        ends = np.cumsum(np.bincount(codes, minlength=len(names)))
        rows = np.split(np.argsort(codes, kind="stable"), ends[:-1])
        return dict(zip(names, map(self.take, rows), strict=True))


class Modes(NamedTuple):
    """Two kinds of node, such as people and events. Every edge joins one of each."""

    titles: tuple[str, str]
    sides: Ints  # for each node, 0 or 1; or -1 for one that only a table of nodes named
    ids: tuple[Any, ...]  # for each node, its value in the input

    @classmethod
    def of(cls, first: Sequence[Any], second: Sequence[Any], titles: Sequence[Any] = ()) -> "Modes":
        """For nodes that list one mode and then the other. Titles count if both are given."""
        one, other = titles if len({*titles} - {"", None}) == 2 else ("row", "column")
        sides = np.repeat(np.array([0, 1], np.int8), [len(first), len(second)])
        return cls((str(one), str(other)), sides, (*first, *second))

    @property
    def sizes(self) -> tuple[int, int]:
        return int((self.sides == 0).sum()), int((self.sides == 1).sum())

    @property
    def columns(self) -> dict[str, Coded]:
        """The columns by which a table of results joins back to the input."""
        return {
            "mode": Coded([None, *self.titles], self.sides + 1),
            "id": Coded(self.ids, np.arange(len(self.ids))),
        }


class Points(NamedTuple):
    """The coordinates that a graph of nearest neighbours was made from."""

    coordinates: Floats  # a row for each node, but those that a table of nodes added
    neighbours: int
    metric: str
