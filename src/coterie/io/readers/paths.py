"""The files that a path, a folder, a pattern or a list of these stands for."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote

from coterie.core.errors import InputError
from coterie.io.atomic import PathLike, expand_user
from coterie.io.readers.titles import title_words

# Spark, Hive and Arrow start the names of their own records with _ or a point.
_NO_PART = re.compile(r"[_.]|readme|licen[sc]e", re.IGNORECASE)
_EDGE_FILES = {"edges", "edgelist", "links", "relationship", "relationships"}
_NODE_FILES = {"nodes", "nodelist", "node", "vertices"}
_TABLE_LOGS = ("_delta_log", ".hoodie")

Name = TypeVar("Name", bound=PathLike)


def are_paths(given: Any) -> bool:
    paths = given if isinstance(given, list | tuple) else [given]
    return bool(paths) and all(isinstance(path, str | os.PathLike) for path in paths)


def files_of(paths: Sequence[PathLike]) -> list[PathLike]:
    """Each file once. A path that is neither a folder nor a pattern stays as it was given."""
    files = [file for path in paths for file in _expand(path)]
    return list({os.path.abspath(file): file for file in files}.values())  # noqa: PTH100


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


def _expand(path: PathLike) -> Sequence[PathLike]:
    place, text = expand_user(path), os.fspath(path)
    if text in ("", "-") or "\0" in text or "://" in text:
        return [path]
    if os.path.isdir(place):  # noqa: PTH112
        if not (files := _walk(place)):
            raise InputError(f"The folder {text} holds no data. Check the step that wrote it.")
        return files
    if os.path.exists(place) or not re.search(r"[*?]|\[.+\]", text):  # noqa: PTH110
        return [path]
    matches = map(Path, sorted(glob.glob(str(place), recursive=True)))  # noqa: PTH207
    start = len(Path(re.split(r"[*?\[]", str(place))[0] + "x").parts) - 1
    kept = [match for match in matches if not any(map(_NO_PART.match, match.parts[start:]))]
    files = [file for match in kept for file in (_walk(match) if match.is_dir() else [match])]
    if not files:
        raise InputError(f"There is no file {text}. Check the name and the folder.")
    return files


def _walk(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.")

    found: list[Path] = []
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        if log := next((name for name in _TABLE_LOGS if name in folders), None):
            raise InputError(
                f"{parent} has a {log}, so its files may hold rows that were deleted. Export the "
                "table as Parquet, or open it with its own library and pass the Arrow table."
            )
        folders[:] = [name for name in folders if "=" in name or not _NO_PART.match(name)]
        found += (Path(parent, name) for name in files if not _NO_PART.match(name))
    return sorted(found)
