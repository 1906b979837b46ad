"""What the readers of edges, nodes and groups need from a table, however it is stored."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.scratch import EdgeArray, blocks


@dataclass(frozen=True)
class Cells:
    """Whole columns. Each distinct value is kept once, and an empty cell is None."""

    values: Sequence[Any]
    codes: Ints  # columns by rows: positions in `values`
    weights: Floats | None = None  # if they were asked for, and all are plain numbers

    def column(self, index: int) -> list[Any]:
        return [self.values[code] for code in self.codes[index].tolist()]

    @cached_property
    def counts(self) -> list[Ints]:
        """For each column, how often it holds each value."""
        counts: list[Ints] = [np.zeros(len(self.values), np.int64) for _ in self.codes]
        for column, own in zip(self.codes, counts, strict=True):
            for block in blocks(len(column)):
                np.add.at(own, column[block], 1)
            if None in self.values:
                own[[value is None for value in self.values]] = 0
        return counts

    @cached_property
    def distinct(self) -> list[int]:
        return [int(np.count_nonzero(counts)) for counts in self.counts]

    @cached_property
    def shared(self) -> int:
        """The values that both of two columns hold."""
        return int(np.logical_and(*self.counts).sum())

    @cached_property
    def loops(self) -> int:
        """The rows in which two columns hold the same value."""
        return sum(int(np.equal(*self.codes[:, at]).sum()) for at in blocks(self.codes.shape[1]))

    @cached_property
    def loops_by_chance(self) -> float:
        """The loops to expect if two columns were unrelated. The ends of edges make far fewer."""
        return float(self.counts[0] @ self.counts[1] / max(self.codes.shape[1], 1))

    @property
    def avoid_loops(self) -> bool:
        return 4 * self.loops + 3 <= self.loops_by_chance

    def merged(self, values: list[Any]) -> "Cells":
        """The cells with each value replaced, and values that became equal made one."""
        positions: dict[Any, int] = {}
        codes = [positions.setdefault(value, len(positions)) for value in values]
        return Cells(list(positions), renumbered(self.codes, np.array(codes)), self.weights)


def renumbered(codes: Ints, numbers: Ints) -> Ints:
    """`numbers[codes]`, on disk if need be."""
    new = EdgeArray(np.int32, codes.size)
    for block in blocks(codes.shape[1]):
        new.extend(numbers[codes[:, block].T].ravel())
    return new.finish().reshape(-1, len(codes)).T


class Table(ABC):
    header: list[Any] | None
    sample: list[list[str]]  # the first rows of data, as text, all of the table's width
    width: int
    notes: list[str]
    typed = False  # whether cells have types of their own, rather than all being text
    spaced = False  # whether any run of spaces divides cells
    continental = False  # whether it comes from where 1.500 is a whole number
    nested: Collection[int] = ()  # columns of lists or records, which are blank in the sample
    partition_keys: Sequence[int] = ()  # columns that only their titles can give a role

    @abstractmethod
    def load(self, columns: Sequence[int], weight: int | None = None) -> Cells: ...

    @abstractmethod
    def locate(self, row: int) -> str:
        """Where a row of data is, in the user's terms."""

    @cached_property
    def titles(self) -> list[str]:
        """The header as text, or blanks."""
        unnamed = not self.header or self.header == list(range(self.width))
        return [""] * self.width if unnamed else list(map(str, self.header or ()))

    def title(self, column: int) -> str:
        return self.titles[column].lstrip("#% ") or f"column {column + 1}"

    def argument(self, column: int) -> Any:
        """The value by which an option chooses this column."""
        title = self.header[column] if self.header else ""
        usable = title != "" and str(title).isprintable() and (self.header or []).count(title) == 1
        return title if usable else column + 1

    def sampled(self, column: int) -> list[str]:
        """The sample's cells in a column, without the empty ones."""
        return [row[column] for row in self.sample if row[column]]
