"""The bytes of a file or of standard input, and their text."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from coterie.core.errors import CoterieError, InputError
from coterie.core.spelling import option
from coterie.io.atomic import expanded
from coterie.io.readers.text import shown
from coterie.io.readers.unpacking import is_packed, unpack

HEAD_BYTES = 2**16


@dataclass(frozen=True)
class Source:
    """Content that can be read more than once."""

    name: str  # of the unpacked file, whose extension may tell the format
    content: Path | bytes
    encoding: str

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
        """Each line with its number, counted from 1, and its line end."""
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        try:
            with io.TextIOWrapper(self.open(), encoding, errors, newline="") as file:
                for number, line in enumerate(file, 1):
                    if "\0" in line:
                        raise self._not_text(f"Line {number}")
                    yield number, line
        except UnicodeError:
            rereading = self.lines("replace") if errors == "strict" else ()
            places = (f"Line {number}" for number, line in rereading if "\ufffd" in line)
            raise self._not_text(next(places, "The file")) from None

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


def display_name(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == "-" else os.fspath(path)


@contextmanager
def opened(path: str | os.PathLike[str], encoding: str) -> Iterator[Source]:
    """The unpacked content of a path. Errors raised meanwhile come out with the path in front."""
    name = display_name(path)
    name = name if name and name.isprintable() else repr(name)
    try:
        yield _load(path, _codec(encoding))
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


def _load(path: str | os.PathLike[str], encoding: str) -> Source:
    file = expanded(path)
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
                if unpacked := unpack(source.name, packed, packed_size):
                    source = Source(*unpacked, encoding)
    if source.size <= HEAD_BYTES and not source.head.removeprefix(codecs.BOM_UTF8).strip():
        raise InputError("The file is empty. Check the step that wrote it.")
    return source
