"""A report's folder, with a record of the files that Coterie wrote into it.

A file of an earlier report is removed only if the record shows that it is still as it was written.
"""

import hashlib
import json
import re
from collections.abc import Collection, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from coterie.core.errors import InputError
from coterie.io.atomic import atomic_write

PAGE, RECORD = "report.md", ".coterie-report.json"
FORMAT_VERSION = 1
SECTION_FILE = r"(?:methods|failures|table_\d+|figure_\d+)\.(?:csv|png)"


class ReportFolder:
    """`names` are those of the new report's files."""

    def __init__(self, path: Path, names: Collection[str]) -> None:
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make {path}: {error.strerror}. Name a folder.") from error
        self.path = path
        self._stale = {
            name: digest
            for name, digest in self._earlier_files().items()
            if name not in names and re.fullmatch(SECTION_FILE, name) and (path / name).is_file()
        }
        # The stale files that somebody may have changed, and that therefore stay.
        self.kept = [name for name in sorted(self._stale) if not self._is_as_written(name)]

    def write(self, files: Mapping[str, bytes]) -> None:
        """No file is replaced or removed until all are written."""
        digests = {name: _digest(content) for name, content in files.items()}
        digests |= {name: self._stale[name] for name in self.kept}
        record = json.dumps({"format_version": FORMAT_VERSION, "sha256": digests}, indent=2)
        with ExitStack() as streams:
            for name, content in {**files, RECORD: record.encode()}.items():
                streams.enter_context(atomic_write(self.path / name)).write(content)
        for name in self._stale.keys() - self.kept:
            (self.path / name).unlink(missing_ok=True)

    def _earlier_files(self) -> dict[str, str]:
        """Each with its digest. Release 0.1.0 kept no record, but its page links to its files."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            return {**json.loads((self.path / RECORD).read_bytes())["sha256"]}
        with suppress(OSError, ValueError):
            page = (self.path / PAGE).read_text("utf-8")
            return dict.fromkeys(re.findall(rf"\]\(({SECTION_FILE})\)", page), "")
        return {}

    def _is_as_written(self, name: str) -> bool:
        path = self.path / name
        with suppress(OSError):
            return not path.is_symlink() and _digest(path.read_bytes()) == self._stale[name]
        return False


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
