"""The graphs of a study that are in files: which files those are, and their truths."""

import glob
import hashlib
import inspect
import os
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from coterie.core.errors import InputError
from coterie.core.spelling import spelled_as_flags
from coterie.io import read, read_groups
from coterie.io.atomic import expand_user
from coterie.study.jobs import digest_of
from coterie.study.packed_graph import require_unsigned, storable
from coterie.study.parameter_grid import as_list
from coterie.study.sources import GraphSource, GraphWithTruth

READING_OPTIONS = tuple(set(inspect.signature(read).parameters) - {"graph", "nodes"})
TRUTH_BESIDE = ("{stem}.truth.csv", "{stem}.truth.tsv")  # as `coterie generate` writes it
NEVER_GRAPHS = ("*.sqlite", "*.sqlite-journal", "*.toml")
NOT_GRAPHS_IN_A_FOLDER = (".*", "*.md", "index.*", "readme*", "licen[cs]e*", "*.labels*")


class ChangedError(Exception):
    """A file no longer holds what it held when the run began."""


def from_files(
    folder: Path,
    files: Any,
    truth: Any = None,
    exclude: Any = (),
    smallest: int | None = None,
    **options: Any,
) -> list[GraphSource]:
    """Patterns start from `folder`. A file that is the truth of another is left out."""
    left_out = [*NEVER_GRAPHS, *_texts("exclude", exclude)]
    paths = [path for pattern in _texts("files", files) for path in _matches(folder, pattern)]
    paths = [path for path in paths if not any(path.match(each) for each in left_out if each)]
    patterns = None if truth is None else _texts("truth", truth)
    truths = {path: _truth_of(folder, path, patterns) for path in paths}
    if patterns and not any(truths.values()):
        raise InputError(f"No file is at truth = {truth!r}. Mend it, or leave it out.")
    taken = {each.resolve() for each in truths.values() if each}
    paths = [path for path in truths if path.resolve() not in taken]
    if not paths:
        raise InputError(f"None of the files at {files!r} is left as a graph. Name others.")
    if smallest:
        paths = sorted(sorted(paths, key=lambda path: path.stat().st_size)[:smallest])
    return [_file_source(folder, path, truths[path], options) for path in paths]


def _texts(key: str, value: Any) -> list[str]:
    if not all(isinstance(each, str | os.PathLike) for each in as_list(value)):
        raise InputError(f"{key} takes paths as text, not {value!r}.")
    return [os.fspath(each) for each in as_list(value)]


def _matches(folder: Path, pattern: str) -> list[Path]:
    place = folder / expand_user(pattern)
    if place.is_dir():
        found = [
            path
            for path in place.iterdir()
            if not any(fnmatch(path.name.lower(), each) for each in NOT_GRAPHS_IN_A_FOLDER)
        ]
    elif place.exists():
        found = [place]
    else:
        names = glob.glob(str(expand_user(pattern)), root_dir=folder, recursive=True)  # noqa: PTH207
        found = [folder / name for name in names]
    if not (files := sorted(path for path in found if path.is_file())):
        raise InputError(f"No file matches {place}. Mend the path.")
    return files


def _truth_of(folder: Path, graph: Path, patterns: list[str] | None) -> Path | None:
    stem, name = Path(graph.name.removesuffix(".gz")).stem, graph.name.partition(".")[0]
    for pattern in patterns or TRUTH_BESIDE:
        filled = expand_user(pattern.replace("{stem}", stem).replace("{name}", name))
        if (path := (folder if patterns else graph.parent) / filled).is_file():
            return path
    return None


def _file_source(
    folder: Path, path: Path, truth: Path | None, options: dict[str, Any]
) -> GraphSource:
    def fingerprint() -> str:
        return digest_of(
            path.name, _file_digest(path), truth and _file_digest(truth), sorted(options.items())
        )

    def make() -> GraphWithTruth:
        encoding = options.get("encoding", "utf-8")
        try:
            with spelled_as_flags(False):  # a specification holds keywords, wherever it is run
                graph = require_unsigned(read(path, **options), path.name)
                return graph, read_groups(truth, graph, encoding=encoding) if truth else None
        finally:
            if not (path.exists() and (truth or path).exists()) or fingerprint() != digest:
                raise ChangedError

    digest = fingerprint()
    name = path.relative_to(folder) if path.is_relative_to(folder) else path
    return GraphSource(storable(name.as_posix()), path.name, digest, make)


def _file_digest(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Mend or exclude it.") from error
