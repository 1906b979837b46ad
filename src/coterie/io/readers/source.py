"""The bytes of a file or of standard input, unpacked if need be, and their text."""

import codecs
import io
import os
import re
import sys
import tarfile
import zipfile
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any, BinaryIO

from coterie.core.errors import CoterieError, InputError
from coterie.core.spelling import option
from coterie.io.atomic import PathLike, expand_user
from coterie.io.readers.limits import MAX_LINE, check_row, check_unpacked
from coterie.io.readers.paths import edges_and_nodes
from coterie.io.readers.text import quote, quote_all

HEAD_BYTES = 2**16
BLOCK_CHARACTERS = 2**20
ZIP = b"PK\x03\x04"
_TAR = rb"(?s).{256}\0ustar"
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|readme|licen[sc]e|meta\.|ent\.)|/$", re.IGNORECASE)
_CODECS = {
    rb"\x1f\x8b": "gzip",
    rb"BZh[1-9](1AY&SY|\x17rE8P)": "bz2",
    rb"\xfd7zXZ\x00": "lzma",
    rb"\x28\xb5\x2f\xfd": "zstd",
}
# Bytes that are no text are decoded as NUL, so that one check finds the line of either fault.
_AS_NUL = "coterie.nul"
codecs.register_error(_AS_NUL, lambda error: ("\0", error.end))  # type: ignore[attr-defined]


class NoRowsError(InputError):
    """An empty file is a mistake, but an empty part of a table is none."""

    def __init__(self, message: str = "The file holds no rows. Check the step that wrote it."):
        super().__init__(message)


@dataclass(frozen=True)
class Source:
    """Content that can be read more than once."""

    name: str  # of the unpacked file, whose extension may tell the format
    content: Path | bytes
    encoding: str | None  # None is UTF-8 in a file whose encoding no option can name
    path: str = ""  # as messages name it
    partition: Mapping[str, str] = field(default_factory=dict)  # from folders such as year=2024
    nodes: "Source | None" = None  # a table of nodes that came with this one of edges
    skipped: Sequence[PurePosixPath] = ()  # the members of its archive that were not read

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

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, counted from 1. Every line end is a line feed."""
        with self._open_text() as file:
            for number, line in enumerate(file, 1):
                if "\0" in line:
                    raise self._not_text(f"Line {number}")
                yield number, line

    def blocks(self, first_line: int = 1) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each with its first line's number. No run ends in a quoted cell."""
        number, size = first_line, min(HEAD_BYTES, BLOCK_CHARACTERS)
        with self._open_text() as file:
            deque(islice(file, first_line - 1), 0)
            while block := _whole_rows(file, size):
                if (fault := block.find("\0")) >= 0:
                    number += block.count("\n", 0, fault)
                    raise self._not_text(f"Line {number}")
                if unended := block[block.rfind("\n") + 1 :]:
                    check_row(number + block.count("\n"), len(unended), MAX_LINE, "characters")
                yield number, block + "\n" if unended else block
                number, size = number + block.count("\n"), BLOCK_CHARACTERS

    def statements(self, comment: str | tuple[str, ...]) -> Iterator[tuple[int, str]]:
        """The lines that are neither blank nor comments, stripped."""
        for number, line in self.lines():
            if (line := line.strip()) and not line.startswith(comment):
                yield number, line

    def text(self) -> str:
        return "".join(line for _, line in self.lines())

    @contextmanager
    def _open_text(self) -> Iterator[io.TextIOWrapper]:
        encoding = "utf-8-sig" if self.encoding in (None, "utf-8") else self.encoding
        try:
            with io.TextIOWrapper(self.open(), encoding, _AS_NUL) as file:
                yield file
        except UnicodeError:  # UTF-16 with no byte-order mark
            raise self._not_text("The file") from None

    def _not_text(self, place: str) -> InputError:
        if self.encoding is None:
            return InputError(f"{place} is not UTF-8 text. Save it as UTF-8.")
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
        f"{quote(first.path)} and {quote(other.path)} differ in {respect}, so they are not parts "
        "of one table. Name one file, or a pattern such as 'part-*.csv'."
    )


def display_name(path: PathLike) -> str:
    return "standard input" if path == "-" else os.fspath(path)


@contextmanager
def named_errors(path: PathLike) -> Iterator[None]:
    """Put the file's name in front of errors that are raised within the block."""
    name = display_name(path)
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
            f"There is no encoding {quote(encoding)}. Give {option('encoding')} one such as cp1252."
        ) from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


def load_source(path: PathLike, encoding: str | None = None) -> Source:
    """The unpacked content of a path."""
    file, encoding = expand_user(path), None if encoding is None else _codec(encoding)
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
    skipped: list[PurePosixPath] = []
    for _ in range(2):  # an archive may itself be compressed
        if _is_packed(source.head):
            with source.open() as packed:
                members = _unpack(source.name, packed, packed_size, skipped)
            if inside := [Source(*member, encoding, member[0]) for member in members]:
                source = replace(inside[0], nodes=inside[1] if inside[1:] else source.nodes)
    if source.size <= HEAD_BYTES and not source.head.removeprefix(codecs.BOM_UTF8).strip():
        raise NoRowsError("The file is empty. Check the step that wrote it.")
    return replace(source, path=display_name(path), skipped=skipped)


def _is_packed(head: bytes) -> bool:
    return head.startswith(ZIP) or any(re.match(magic, head) for magic in (*_CODECS, _TAR))


def _unpack(
    name: str, file: IO[bytes], packed_size: int, skipped: list[PurePosixPath]
) -> list[tuple[str, bytes]]:
    """The name and content of the file inside, and of any table of nodes. A workbook has none."""
    head = file.read(512)
    file.seek(0)
    with library_errors("The compressed file"):
        for magic, codec in _CODECS.items():
            if re.match(magic, head):
                content = _read_limited(_open_compressed(file, codec), packed_size)
                return [(PurePosixPath(name).stem, content)]
        if re.match(_TAR, head):
            with tarfile.open(fileobj=file, mode="r:") as tar:
                files = _data_files([entry.name for entry in tar if entry.isfile()], skipped)
                return [(each, _read_limited(tar.extractfile(each), packed_size)) for each in files]
        with zipfile.ZipFile(file) as archive:
            if "xl/workbook.xml" in archive.namelist():
                total = sum(entry.file_size for entry in archive.infolist())
                check_unpacked(total, packed_size, "Save the sheet as CSV.")
                return []
            if "mimetype" in archive.namelist():
                raise InputError("OpenDocument files are not read. Save it as xlsx or CSV.")
            members = _data_files(archive.namelist(), skipped)
            return [(each, _read_limited(archive.open(each), packed_size)) for each in members]


@contextmanager
def library_errors(subject: str) -> Iterator[None]:
    """Report whatever another library raises on a damaged file. None of them lists its errors."""
    try:
        yield
    except (CoterieError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:120].rstrip(".") or type(error).__name__
        raise InputError(
            f"{subject} is damaged or cut short ({cause}). Save or fetch it again."
        ) from None


def _open_compressed(file: IO[bytes], codec: str) -> Any:
    if codec == "zstd":
        return import_module("pyarrow").CompressedInputStream(file, codec)
    return import_module(codec).open(file)  # on first use, as some builds of Python lack one


def _data_files(members: list[str], skipped: list[PurePosixPath]) -> list[str]:
    skipped += (PurePosixPath(m) for m in members if _CLUTTER.search(m) and not m.endswith("/"))
    members = [member for member in members if not _CLUTTER.search(member)]
    if len(members) != 1 and not edges_and_nodes(members):
        raise InputError(
            f"The archive holds {quote_all(members) or 'no data'}. Unpack it, and name one file "
            "or a folder of parts."
        )
    return edges_and_nodes(members) or members


def _read_limited(stream: Any, packed_size: int) -> bytes:
    content = io.BytesIO()
    with stream:
        while block := stream.read(2**22):
            content.write(block)
            check_unpacked(content.tell(), packed_size)
    return content.getvalue()
