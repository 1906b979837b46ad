"""Compressed files and archives, known by their first bytes."""

import io
import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import PurePosixPath
from typing import IO, Any

from coterie.core.errors import CoterieError, InputError
from coterie.io.readers.limits import check_unpacked
from coterie.io.readers.paths import edges_and_nodes
from coterie.io.readers.text import listed

ZIP = b"PK\x03\x04"
_TAR = rb"(?s).{256}\0ustar"
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|readme|licen[sc]e|meta\.|ent\.)|/$", re.IGNORECASE)
_CODECS = {
    rb"\x1f\x8b": "gzip",
    rb"BZh[1-9](1AY&SY|\x17rE8P)": "bz2",
    rb"\xfd7zXZ\x00": "lzma",
    rb"\x28\xb5\x2f\xfd": "zstd",
}


def is_packed(head: bytes) -> bool:
    return head.startswith(ZIP) or any(re.match(magic, head) for magic in (*_CODECS, _TAR))


def unpack(name: str, file: IO[bytes], packed_size: int) -> list[tuple[str, bytes]]:
    """The name and content of the file inside, and of any table of nodes. A workbook has none."""
    head = file.read(512)
    file.seek(0)
    with library_errors("The compressed file"):
        for magic, codec in _CODECS.items():
            if re.match(magic, head):
                return [
                    (PurePosixPath(name).stem, _drain(_decompressing(file, codec), packed_size))
                ]
        if re.match(_TAR, head):
            with tarfile.open(fileobj=file, mode="r:") as tar:
                members = _data([entry.name for entry in tar if entry.isfile()])
                return [(each, _drain(tar.extractfile(each), packed_size)) for each in members]
        with zipfile.ZipFile(file) as archive:
            if "xl/workbook.xml" in archive.namelist():
                total = sum(entry.file_size for entry in archive.infolist())
                check_unpacked(total, packed_size, "Save the sheet as CSV.")
                return []
            if "mimetype" in archive.namelist():
                raise InputError("OpenDocument files are not read. Save it as xlsx or CSV.")
            members = _data(archive.namelist())
            return [(each, _drain(archive.open(each), packed_size)) for each in members]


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


def _decompressing(file: IO[bytes], codec: str) -> Any:
    if codec == "zstd":
        return import_module("pyarrow").CompressedInputStream(file, codec)
    return import_module(codec).open(file)  # on first use, as some builds of Python lack one


def _data(members: list[str]) -> list[str]:
    members = [member for member in members if not _CLUTTER.search(member)]
    if len(members) != 1 and not edges_and_nodes(members):
        raise InputError(
            f"The archive holds {listed(members) or 'no data'}. Unpack it, and name one file or a "
            "folder of parts."
        )
    return edges_and_nodes(members) or members


def _drain(stream: Any, packed_size: int) -> bytes:
    content = io.BytesIO()
    with stream:
        while block := stream.read(2**22):
            content.write(block)
            check_unpacked(content.tell(), packed_size)
    return content.getvalue()
