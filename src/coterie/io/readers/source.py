"""The bytes of a file or of standard input, and their text."""

import codecs
import io
import os
import sys
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from coterie.core.errors import CoterieError, InputError
from coterie.core.spelling import option
from coterie.io.atomic import PathLike, expanded
from coterie.io.readers.limits import MAX_LINE, check_row
from coterie.io.readers.text import shown
from coterie.io.readers.unpacking import is_packed, unpack

HEAD_BYTES = 2**16
BLOCK_CHARACTERS = 2**20


class NoRowsError(InputError):
    """An empty file is a mistake, but an empty part of a table is none."""

    def __init__(self, message: str = "The file holds no rows. Check the step that wrote it."):
        super().__init__(message)


@dataclass(frozen=True)
class Source:
    """Content that can be read more than once."""

    name: str  # of the unpacked file, whose extension may tell the format
    content: Path | bytes
    encoding: str
    path: str = ""  # as messages name it
    partition: Mapping[str, str] = field(default_factory=dict)  # from folders such as year=2024
    nodes: "Source | None" = None  # a table of nodes that came with this one of edges

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @cached_property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    @cached_property
    def head(self) -> bytes:
        with self.open() as file:
            return file.read(HEAD_BYTES)

    def open(self) -> BinaryIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        return self.content.open("rb")

    def lines(self, errors: str = "strict") -> Iterator[tuple[int, str]]:
        """Each line with its number, counted from 1. Every line end is a line feed."""
        try:
            with self._text(errors) as file:
                for number, line in enumerate(file, 1):
                    if "\0" in line:
                        raise self._not_text(f"Line {number}")
                    yield number, line
        except UnicodeError:
            rereading = self.lines("replace") if errors == "strict" else ()
            places = (f"Line {number}" for number, line in rereading if "\ufffd" in line)
            raise self._not_text(next(places, "The file")) from None

    def blocks(self, first_line: int = 1) -> Iterator[tuple[int, str]]:
        """Runs of whole lines with the number of the first. None ends inside quotation marks."""
        number, size = first_line, min(HEAD_BYTES, BLOCK_CHARACTERS)
        with suppress(UnicodeError), self._text("strict") as file:
            deque(islice(file, first_line - 1), 0)
            while "\0" not in (block := _whole_rows(file, size)):
                if not block:
                    return
                if unended := block[block.rfind("\n") + 1 :]:
                    check_row(number + block.count("\n"), len(unended), MAX_LINE, "characters")
                yield number, block + "\n" if unended else block
                number, size = number + block.count("\n"), BLOCK_CHARACTERS
        deque(self.lines(), 0)  # which refuses the line that is not text

    def _text(self, errors: str) -> io.TextIOWrapper:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        return io.TextIOWrapper(self.open(), encoding, errors)

    def statements(self, comment: str | tuple[str, ...]) -> Iterator[tuple[int, str]]:
        """The lines that are neither blank nor comments, stripped."""
        for number, line in self.lines():
            if (line := line.strip()) and not line.startswith(comment):
                yield number, line

    def _not_text(self, place: str) -> InputError:
        return InputError(
            f"{place} is not {self.encoding.upper()} text. If this is a text file, name its "
            f"encoding, as in {option(encoding='cp1252')} or {option(encoding='utf-16')}."
        )


def _whole_rows(file: io.TextIOWrapper, size: int) -> str:
    lines = [file.read(size) + file.readline(MAX_LINE + 1)]
    length, quotes = 0, lines[0].count('"') if '"' in lines[0] else 0
    while quotes % 2 and length < MAX_LINE and (line := file.readline(MAX_LINE + 1)):
        lines.append(line)
        length, quotes = length + len(line), quotes + line.count('"')
    return "".join(lines)


def unlike_parts(first: Source, other: Source, respect: str) -> InputError:
    return InputError(
        f"{shown(first.path)} and {shown(other.path)} differ in {respect}, so they are not parts "
        "of one table. Name one file, or a pattern such as 'part-*.csv'."
    )


def display_name(path: PathLike) -> str:
    return "standard input" if path == "-" else os.fspath(path)


@contextmanager
def named_errors(name: str) -> Iterator[None]:
    """Errors that are raised meanwhile come out with the file's name in front."""
    name = name if name and name.isprintable() else repr(name)
    try:
        yield
    except CoterieError as error:
        raise type(error)(f"{name}: {error}") from None
    except FileNotFoundError:
        raise InputError(f"There is no file {name}. Check the name and the folder.") from None
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror or error}.") from None


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"There is no encoding {shown(encoding)}. Give {option('encoding')} one such as cp1252."
        ) from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


def load(path: PathLike, encoding: str) -> Source:
    """The unpacked content of a path."""
    file, encoding = expanded(path), _codec(encoding)
    if path == "-":
        source = Source("", sys.stdin.buffer.read(), encoding)
    elif not os.fspath(path) or "\0" in os.fspath(path):
        raise FileNotFoundError
    elif "://" in os.fspath(path):
        raise InputError("This is an address. Download the file, and give its path.")
    elif file.is_dir():
        raise InputError("This is a folder. Name a file in it.")
    else:  # a pipe can be read only once
        source = Source(file.name, file if file.is_file() else file.read_bytes(), encoding)
    packed_size = source.size
    for _ in range(2):  # an archive may itself be compressed
        if is_packed(source.head):
            with source.open() as packed:
                members = unpack(source.name, packed, packed_size)
            if inside := [Source(*member, encoding, member[0]) for member in members]:
                source = replace(inside[0], nodes=inside[1] if inside[1:] else source.nodes)
    if source.size <= HEAD_BYTES and not source.head.removeprefix(codecs.BOM_UTF8).strip():
        raise NoRowsError("The file is empty. Check the step that wrote it.")
    return replace(source, path=display_name(path))
