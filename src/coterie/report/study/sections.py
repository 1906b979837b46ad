"""A section of a study's report: a table or a figure, which also has a file of its own."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, TypeAlias

import matplotlib
from matplotlib.figure import Figure

from coterie.study.result_table import write_rows

STYLE: Any = {"font.size": 9, "text.parse_math": False, "savefig.dpi": 150}


class AtLeast(float):
    """A time that counts a timeout at its limit. The page marks it; a CSV file has the number."""


def mark_timeouts(seconds: float | None, timeouts: int) -> float | None:
    return AtLeast(seconds) if timeouts and seconds is not None else seconds


@dataclass(frozen=True)
class ReportTable:
    file: str
    title: str
    note: str
    # None and NaN are empty cells. On the page, a column "x_jobs" stands in brackets after "x".
    rows: Sequence[dict[str, Any]]

    def write(self, stream: BinaryIO) -> None:
        cells = ([None if _is_empty(cell) else cell for cell in row.values()] for row in self.rows)
        write_rows([self._header, *cells], stream)

    def markdown(self) -> str:
        columns = [name for name in self._header if not name.endswith("_jobs")]
        lines = [
            [name.replace("_", " ") for name in columns],
            ["---"] * len(columns),
            *([_with_count(name, row) for name in columns] for row in self.rows),
        ]
        table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return f"## {self.title}\n\n{self.note} Also in [{self.file}]({self.file}).\n\n{table}"

    @property
    def _header(self) -> list[str]:
        return list(self.rows[0])


@dataclass(frozen=True)
class ReportFigure:
    file: str
    title: str
    note: str
    draw: Callable[[Figure], None]

    def write(self, stream: BinaryIO) -> None:
        with matplotlib.rc_context(STYLE):
            figure = Figure(layout="constrained")
            self.draw(figure)
            figure.savefig(stream, format="png")

    def markdown(self) -> str:
        return f"## {self.title}\n\n{self.note}\n\n![{self.title}]({self.file})"


Section: TypeAlias = ReportTable | ReportFigure


def markdown_text(text: str) -> str:
    """A user's text, escaped so that it cannot make a tag or a link, or end a table's cell."""
    plain = re.sub(r"[\\`*\[\]|$#!]|(?<!\w)_|_(?!\w)", r"\\\g<0>", " ".join(text.split()))
    return plain.replace("&", "&amp;").replace("<", "&lt;")


def _is_empty(cell: Any) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def _with_count(column: str, row: dict[str, Any]) -> str:
    text, jobs = _format_cell(column, row[column]), row.get(f"{column}_jobs")
    return f"{text or 'n/a'} ({jobs:,})" if jobs else text


def _format_cell(column: str, cell: Any) -> str:
    if _is_empty(cell):
        return ""
    if not isinstance(cell, float):
        return markdown_text(str(cell))
    if "parameter" in column:
        return f"{cell:g}"
    digits = 2 if column.startswith("paper") else 4 if "seconds" in column else 3
    return "≥" * isinstance(cell, AtLeast) + f"{cell:z.{digits}f}"
