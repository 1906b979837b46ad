"""The files that a path, a folder, a pattern or a list of these stands for."""

import glob
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath
from typing import Any, TypeVar
from urllib.parse import unquote

from coterie.core.errors import InputError
from coterie.io.atomic import PathLike, expand_user
from coterie.io.readers.text import quote_all
from coterie.io.readers.titles import title_words

# Spark, Hive and Arrow start the names of their own records with _ or a point.
_NO_PART = re.compile(r"[_.]|readme|licen[sc]e", re.IGNORECASE)
# Of the files that are skipped, these are known to hold no rows. Any other is named in a note.
_NO_DATA = re.compile(
    r"""(readme|licen[sc]e\b|meta\.|ent\.).*(?<!csv|tsv)  # KONECT has meta.* and ent.*
    |_(success|(common_|spark_)?metadata|(started|committed)_.*|_macosx|_pycache__)
    |\.(_.*|~lock\..*|ds_store|git.*|ipynb_checkpoints)
    |.*\.(crc|md5|sha\d+)""",
    re.IGNORECASE | re.VERBOSE,
)
_EDGE_FILES = {"edges", "edgelist", "links", "relationship", "relationships"}
_NODE_FILES = {"nodes", "nodelist", "node", "vertices"}
_TABLE_LOGS = ("_delta_log", ".hoodie")

Name = TypeVar("Name", bound=PathLike)


def are_paths(given: Any) -> bool:
    paths = given if isinstance(given, list | tuple) else [given]
    return bool(paths) and all(isinstance(path, str | os.PathLike) for path in paths)


def files_of(paths: Sequence[PathLike], notes: list[str] | None = None) -> list[PathLike]:
    """Each file once. A path that is neither a folder nor a pattern stays as it was given.

    What was skipped, and may hold data, is added to `notes`.
    """
    skipped: list[Path] = []
    files = [file for path in paths for file in _expand(path, skipped)]
    distinct = {os.path.abspath(file): file for file in files}  # noqa: PTH100
    if notes is not None:
        unread = (path for path in skipped if os.path.abspath(path) not in distinct)  # noqa: PTH100
        notes += skipped_note(unread)
    return list(distinct.values())


def skipped_note(skipped: Iterable[PurePath]) -> list[str]:
    """Name these files and folders, but for markers, checksums and the like."""
    names = sorted({path.name for path in skipped if not _NO_DATA.fullmatch(path.name)})
    note = f"Skipped because of their names: {quote_all(names)}. If they hold edges, rename them."
    return [note] if names else []


def edges_and_nodes(files: Sequence[Name]) -> list[Name]:
    """The table of edges and that of nodes, if the files' names say that they are just these."""
    # Netzschleuder and Neo4j Bloom add a third file, which the graph does not need.
    stems = {file: Path(file).name.partition(".")[0] for file in files}
    files = [file for file in files if stems[file] not in ("gprops", "graph-export")]
    edges = [file for file in files if _EDGE_FILES.intersection(title_words(stems[file]))]
    nodes = [file for file in files if _NODE_FILES.intersection(title_words(stems[file]))]
    paired = len(files) == 2 and len(edges) == len(nodes) == 1 and edges != nodes
    return edges + nodes if paired else []


def partition_of(file: PathLike) -> dict[str, str]:
    """The keys and values in folder names such as `year=2024`."""
    found = (re.fullmatch(r"([^=]+)=(.*)", folder) for folder in Path(file).parts[:-1])
    pairs = (map(unquote, match.groups()) for match in found if match)
    return {key: value.replace("__HIVE_DEFAULT_PARTITION__", "") for key, value in pairs}


def _expand(path: PathLike, skipped: list[Path]) -> Sequence[PathLike]:
    place, text = expand_user(path), os.fspath(path)
    if text in ("", "-") or "\0" in text or "://" in text:
        return [path]
    if os.path.isdir(place):  # noqa: PTH112
        if not (files := _walk(place, skipped)):
            (cure,) = skipped_note(skipped) or ["Check the step that wrote it."]
            raise InputError(f"The folder {text} holds no data. {cure}")
        return files
    if os.path.exists(place) or not re.search(r"[*?]|\[.+\]", text):  # noqa: PTH110
        return [path]
    matches = map(Path, sorted(glob.glob(str(place), recursive=True)))  # noqa: PTH207
    start = len(Path(re.split(r"[*?\[]", str(place))[0] + "x").parts) - 1
    files = []
    for match in matches:
        depths = (at for at, name in enumerate(match.parts) if at >= start and _NO_PART.match(name))
        if (depth := next(depths, None)) is not None:
            skipped.append(Path(*match.parts[: depth + 1]))
        else:
            files += _walk(match, skipped) if match.is_dir() else [match]
    if not files:
        (cure,) = skipped_note(skipped) or ["Check the name and the folder."]
        raise InputError(f"There is no file {text}. {cure}")
    return files


def _walk(folder: Path, skipped: list[Path]) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.")

    found: list[Path] = []
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        if log := next((name for name in _TABLE_LOGS if name in folders), None):
            raise InputError(
                f"{parent} has a {log}, so its files may hold rows that were deleted. Export the "
                "table as Parquet, or open it with its own library and pass the Arrow table."
            )
        unwanted = {*filter(_NO_PART.match, [*files, *(f for f in folders if "=" not in f)])}
        skipped += (Path(parent, name) for name in unwanted)
        folders[:] = [name for name in folders if name not in unwanted]
        found += (Path(parent, name) for name in files if name not in unwanted)
    return sorted(found)
