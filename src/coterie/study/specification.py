"""A study as its author wrote it, checked before any work begins."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from coterie.algorithms.pipelines.routes import DISTANCE
from coterie.core.errors import InputError, nearest
from coterie.core.method import CRITERION
from coterie.core.parameter import Parameter, validate_values
from coterie.io.atomic import PathLike, expand_user
from coterie.study import graph_files, sources
from coterie.study.jobs import Limits
from coterie.study.method_settings import VERSION_1_DEFAULTS, MethodSetting, method_settings
from coterie.study.parameter_grid import as_list
from coterie.study.sources import GraphSource

MOST_GRAPHS = 10**7
# A table of graphs may have its own value for these, and for `methods`.
INHERITED = {
    "true_k": Parameter(bool, "whether methods that take k are given the truth's"),
    "trials": Parameter(int, "how many seeds each method is run with", at_least=1, at_most=1000),
    "criterion": CRITERION,
    "distance": DISTANCE,
}
SETTINGS = INHERITED | {
    "name": Parameter(str, "the title of the report"),
    "seed": Parameter(int, "the seed from which all others come", at_least=0),
    "time_limit": Parameter(float, "seconds for each job", above=0, at_most=1e8),
    "memory_limit": Parameter(float, "gigabytes for each job", above=0),
}
COUNT = Parameter(int, "a number of graphs", at_least=1, at_most=MOST_GRAPHS)
HEADER = Parameter(bool, "whether the first row of a table names its columns")
KINDS = ("files", "generator", "objects")


@dataclass(frozen=True)
class Section:
    """Some graphs, and the methods to run on each."""

    sources: Callable[[], Iterable[GraphSource]]
    methods: tuple[MethodSetting, ...]


@dataclass(frozen=True)
class Study:
    name: str
    seed: int
    limits: Limits
    sections: tuple[Section, ...]

    @classmethod
    def load(cls, path: PathLike) -> "Study":
        """From a TOML file, whose own folder its paths start from."""
        path = expand_user(path)
        try:
            document = tomllib.loads(path.read_text("utf-8-sig"))
        except OSError as error:
            raise InputError(
                f"Cannot read {path}: {error.strerror}. Name a TOML file, or the built-in study "
                "brzozowski2023 or coscia2019."
            ) from error
        except UnicodeError as error:
            raise InputError(
                f"{path} is not UTF-8 text. Name a TOML file saved as UTF-8."
            ) from error
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path} is not TOML: {error}. "
                'Write values like "networks/a.csv", 0.5, true or [1, 2].'
            ) from error
        return cls.of(document, path.absolute().parent)

    @classmethod
    def of(cls, document: Mapping[str, Any], folder: Path | None = None) -> "Study":
        """From a dict with the keys of a TOML file."""
        document = _with_lower_keys(document)
        _check_keys("A study", document, [*SETTINGS, "methods", "graphs"])
        settings = _check_values(SETTINGS, document)
        tables = as_list(document.get("graphs", []))
        if not tables or not all(isinstance(table, Mapping) for table in tables):
            raise InputError(
                'A study needs a line [[graphs]], and below it files = ["..."] or a generator.'
            )
        seed, default = settings.get("seed", 0), Limits()
        sections = []
        for table in map(_with_lower_keys, tables):
            own = settings | _check_values(INHERITED, table)
            listed = table.get("methods", document.get("methods", []))
            rest = {key: table[key] for key in table if key not in (*INHERITED, "methods")}
            defaults = {key: own[key] for key in VERSION_1_DEFAULTS if key in own}
            methods = method_settings(
                listed, own.get("true_k", False), own.get("trials", 1), **defaults
            )
            sections.append(Section(_sources(rest, folder or Path.cwd(), seed), methods))
        limits = Limits(
            settings.get("time_limit", default.seconds),
            settings.get("memory_limit", default.gigabytes),
        )
        return cls(settings.get("name", ""), seed, limits, tuple(sections))


def _sources(table: dict[str, Any], folder: Path, seed: int) -> Callable[[], Iterable[GraphSource]]:
    # In TOML, a line that is added at the end belongs to the last table.
    if misplaced := [key for key in table if key in SETTINGS]:
        raise InputError(f"{misplaced[0]} is for the whole study. Move it above every [[graphs]].")
    if sum(kind in table for kind in KINDS) != 1:
        held = ", ".join(table) or "neither"
        raise InputError(
            f"Each [[graphs]] table needs either files or a generator; one has {held}."
        )
    if "generator" in table:
        name = str(table.pop("generator")).lower()
        _check_keys(f"The generator {name}", table, ["repeats", *sources.generator_settings(name)])
        repeats = _check_values({"repeats": COUNT}, table).get("repeats", 1)
        table.pop("repeats", None)
        count = repeats * sum(1 for _ in sources.from_generator(name, table, 1, seed))
        if count > MOST_GRAPHS:
            raise InputError(f"A grid has {count:,} graphs. Keep it to {MOST_GRAPHS:,}.")
        return partial(sources.from_generator, name, table, repeats, seed)
    if "files" in table:
        known = ["files", "truth", "exclude", "smallest", *graph_files.READING_OPTIONS]
        _check_keys("A table of files", table, known)
        _check_values({"smallest": COUNT, "header": HEADER}, table)
        return graph_files.from_files(folder, **table).copy
    _check_keys("A table of objects", table, ["objects"])
    return sources.from_objects(table["objects"]).copy


def _check_values(declared: Mapping[str, Parameter], table: Mapping[str, Any]) -> dict[str, Any]:
    return validate_values("a study", declared, {key: table.get(key) for key in declared})


def _with_lower_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if (name := str(key).lower()) in lowered:
            raise InputError(f"{name} is given twice, in different letter cases. Keep one.")
        lowered[name] = value
    return lowered


def _check_keys(owner: str, table: Mapping[str, Any], known: list[str]) -> None:
    for key in table:
        if key not in known:
            raise InputError(f"{owner} has no setting {key!r}. {nearest(key, known)}")
