"""Where a command's files go: checked before the work, and put in place together after it."""

import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated, BinaryIO, TypeAlias

import typer

from coterie.cli.options import AsJson
from coterie.cli.terminal import Page
from coterie.cli.working import orderly_termination, progress_bars
from coterie.core import progress
from coterie.core.errors import InputError

if TYPE_CHECKING:
    from coterie.core.graph import Graph
    from coterie.io.content import Content
    from coterie.io.writers import Writer

Job: TypeAlias = Callable[[BinaryIO], None]
STANDARD_OUTPUT = ("-", "/dev/stdout")


@dataclass(frozen=True)
class OutputOptions:
    output: Annotated[
        list[str] | None,
        typer.Option(
            "-o",
            "--output",
            metavar="OUT",
            help="Write a .csv, .tsv, .parquet, .xlsx, .json, .graphml, .gexf or .newick file, or "
            "- for standard output. May be repeated.",
        ),
    ] = None
    output_format: Annotated[
        str | None, typer.Option(metavar="NAME", help="The format of OUT, whatever its name.")
    ] = None
    as_json: AsJson = False

    @property
    def paths(self) -> list[str]:
        return self.output or []

    def writers(self) -> "dict[str, Writer]":
        from coterie.io.writers import Writer

        writers = {path: Writer.for_path(path, self.output_format) for path in self.paths}
        for path, writer in writers.items():
            if writer.format in ("parquet", "xlsx") and path == "-" and sys.stdout.isatty():
                raise InputError(f"{writer.format} is not text. Name a file, or use a pipe.")
        return writers

    def check_names(self, graph: "Graph") -> None:
        """Refuse, before the long work, nodes that one of the formats cannot hold."""
        for writer in self.writers().values():
            writer.check(graph.nodes)

    def jobs(self, content: "Content") -> dict[str, Job]:
        return {path: partial(writer, content) for path, writer in self.writers().items()}


def report_format(path: str) -> str:
    """What `--report` writes under this name. With no suffix, that is a page."""
    suffix = PurePath(path).suffix.lower()
    if suffix in (".png", ".pdf", ".svg"):
        return suffix[1:]
    if suffix not in (".html", ".htm", ""):
        raise InputError(
            f"--report cannot write {suffix}. End the name in .html for a page, or in .png, .pdf "
            "or .svg for a figure."
        )
    return "html"


def check_paths(outputs: Iterable[str | None], inputs: Iterable[str] = ()) -> None:
    from coterie.io.atomic import check_outputs
    from coterie.io.readers.paths import files_of

    paths = [path for path in outputs if path is not None]
    if sum(path in STANDARD_OUTPUT for path in paths) > 1:
        raise InputError("Only one output can go to standard output. Name a file for the other.")
    check_outputs(
        (path for path in paths if path not in STANDARD_OUTPUT),
        ("/dev/stdin" if path == "-" else path for path in files_of(list(inputs))),
    )


def write_all(jobs: Mapping[str, Job]) -> None:
    """No file is replaced until all are written. Standard output comes last: it may be cut off."""
    from coterie.io.atomic import atomic_write

    with orderly_termination(), progress_bars(), ExitStack() as files:
        for path, job in jobs.items():
            if path not in STANDARD_OUTPUT:
                with progress.step(f"Writing {path}"):
                    job(files.enter_context(atomic_write(path)))
    for path in jobs.keys() & STANDARD_OUTPUT:
        jobs[path](sys.stdout.buffer)


def summary_page(outputs: Iterable[str]) -> Page:
    """The summary makes way when data goes to standard output."""
    return Page(stderr=any(path in STANDARD_OUTPUT for path in outputs))
