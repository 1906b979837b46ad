"""What the readers of edges, nodes and groups need from a table, however it is stored."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from coterie.core.arrays import Floats, Ints
from coterie.core.kinds import Coded
from coterie.core.numerics.scratch import EdgeArray, blocks
from coterie.io.readers.read_options import Options, choose
from coterie.io.readers.text import numerals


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

    def with_values(self, values: list[Any]) -> "Cells":
        """The cells with each value replaced, and values that became equal made one."""
        distinct, numbers = Coded.of(values)
        return Cells(distinct, renumber(self.codes, numbers), self.weights)


def renumber(codes: Ints, numbers: Ints) -> Ints:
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
    semicolons = False  # whether they divide cells, as in countries where 1.500 is a whole number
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

    def given_column(self, options: Options, keyword: str) -> int | None:
        """The column that an option names, if it was given."""
        wanted, names = getattr(options, keyword), self.header or numerals(self.width)
        return None if wanted is None else choose(wanted, names, "column", keyword)

    def argument(self, column: int) -> Any:
        """The value by which an option chooses this column."""
        title = self.header[column] if self.header else ""
        usable = title != "" and str(title).isprintable() and (self.header or []).count(title) == 1
        return title if usable else column + 1

    def sample_of(self, column: int) -> list[str]:
        """The sample's cells in a column, without the empty ones."""
        return [row[column] for row in self.sample if row[column]]


def in_order_of_appearance(values: Sequence[Any], codes: Ints) -> tuple[Sequence[Any], Ints]:
    """The values that occur, in the order of the rows, and the codes renumbered to match."""
    if _are_in_order(codes, len(values)):
        return values, codes
    first = np.full(len(values), codes.size)
    for side, column in enumerate(codes):
        for rows in blocks(len(column)):
            places = rows.start + np.arange(len(column[rows]))
            np.minimum.at(first, column[rows], places * len(codes) + side)
    order = np.argsort(first)[: np.count_nonzero(first < codes.size)]
    positions = np.empty(len(values), np.int32)
    positions[order] = np.arange(len(order))
    return [values[code] for code in order.tolist()], renumber(codes, positions)


def _are_in_order(codes: Ints, count: int) -> bool:
    """Whether all codes occur, and each is at most one above the highest before it."""
    highest = -1
    for rows in blocks(codes.shape[1]):
        running = np.maximum.accumulate(np.r_[highest, codes[:, rows].T.ravel()])
        if np.diff(running).max(initial=0) > 1:
            return False
        if (highest := running[-1]) == count - 1:
            break
    return bool(highest == count - 1)
