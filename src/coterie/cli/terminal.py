"""Plain lines for people. No text is ever taken as markup or sent to a terminal as a control."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

GAP = 2
MORE = "..."
LEAST_TEXT_WIDTH = 14


def printable(text: object) -> str:
    """The text with line ends, terminal escapes and invisible characters spelt out."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(text))


def truncate(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    start = Text(text)
    start.truncate(max(width - len(MORE), 0))
    return start.plain.rstrip(", ") + MORE


class Terminal:
    """Lines that fit a terminal. In a pipe or a file, none is wrapped or cut."""

    def __init__(self, stderr: bool = False) -> None:
        self.console = Console(stderr=stderr, soft_wrap=True, highlight=False)
        self.width = self.console.width if self.console.is_terminal else 10**6

    def line(self, text: str = "", style: str = "") -> None:
        for line in self._wrap(text, self.width):
            self.console.print(Text(line, style))

    def facts(self, facts: Iterable[tuple[str, str]]) -> None:
        """Labels with their text beside them. A fact without text is left out."""
        rows = [(printable(label), text) for label, text in facts if text]
        indent = max((cell_len(label) for label, _ in rows), default=0) + GAP
        for label, text in rows:
            for line in self._wrap(text, max(self.width - indent, LEAST_TEXT_WIDTH)):
                self.console.print(Text.assemble((label.ljust(indent), "cyan"), line))
                label = ""

    def table(
        self, header: Sequence[str], rows: Iterable[Sequence[str]], wrap: bool = False
    ) -> None:
        """Columns of figures and then one of text, which is cut short unless it is to `wrap`.

        A narrow terminal loses the last figures.
        """
        lines = [[printable(cell) for cell in row] for row in (header, *rows)]
        widths = [max(map(len, column)) + GAP for column in zip(*lines, strict=True)][:-1]
        while len(widths) > 2 and sum(widths) + LEAST_TEXT_WIDTH > self.width:
            widths.pop()
        for number, cells in enumerate(lines):
            figures = (cell + " " * GAP for cell in cells)
            start = "".join(map(str.rjust, figures, widths))
            room = max(self.width - len(start), 1)
            for text in self._wrap(cells[-1], room) if wrap else [truncate(cells[-1], room)]:
                self.console.print(Text((start + text).rstrip(), "" if number else "cyan"))
                start = " " * len(start)

    def json(self, document: Any) -> None:
        print(json.dumps(document, indent=2, allow_nan=False), file=self.console.file, flush=True)

    def _wrap(self, text: str, width: int) -> list[str]:
        return [line.plain.rstrip() for line in Text(printable(text)).wrap(self.console, width)]
