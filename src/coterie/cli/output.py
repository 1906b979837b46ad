"""Where a command's files go: checked before the work, and put in place together after it."""

import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, TypeAlias

import typer

from coterie.cli.long_work import orderly_termination, progress_bars
from coterie.cli.shared_options import AsJson, option
from coterie.cli.terminal import Terminal
from coterie.core import progress
from coterie.core.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from coterie.core.graph import Graph
    from coterie.io.content import Content
    from coterie.io.writers import Writer

# By path: each file's bytes, or a function that writes them to a stream.
Files: TypeAlias = dict[str, bytes | Callable[[BinaryIO], None]]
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
        str | None, option("NAME", "The format of OUT, whatever its name.")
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

    def files(self, content: "Content") -> Files:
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


def report_file(
    path: str,
    subject: Any,
    render_page: Callable[[Any], bytes],
    draw_figure: "Callable[[Any], Figure]",
    dpi: int = 300,
) -> Files:
    """The file of `--report`: the subject's page or its figure, as the name asks."""
    with progress.step("Drawing the report"):
        if (format := report_format(path)) == "html":
            return {path: render_page(subject)}
        from coterie.report.figure_files import figure_file

        # matplotlib warns of each letter that its font lacks. One line is enough.
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            figure = figure_file(draw_figure(subject), format, dpi)
    if format != "svg" and any("missing from font" in str(each.message) for each in caught):
        Terminal(stderr=True).line(
            "Note: the figure's font lacks some letters of the names, and shows boxes for them. "
            "Write .svg or .html, which use your own fonts."
        )
    return {path: figure}


def check_paths(
    outputs: Iterable[str | None], inputs: Iterable[str | None] = (), report: str | None = None
) -> None:
    """Refuse, before the work, outputs and a report that could not be written."""
    from coterie.io.atomic import check_outputs
    from coterie.io.readers.paths import files_of

    paths = [path for path in (*outputs, report) if path is not None]
    if sum(path in STANDARD_OUTPUT for path in paths) > 1:
        raise InputError("Only one output can go to standard output. Name a file for the other.")
    check_outputs(
        (path for path in paths if path not in STANDARD_OUTPUT),
        ("/dev/stdin" if path == "-" else path for path in files_of([*filter(None, inputs)])),
    )
    report_format(report or "")


def write_all(files: Files) -> None:
    """No file is replaced until all are written. Standard output comes last: it may be cut off."""
    from coterie.io.atomic import atomic_write

    def write(path: str, stream: BinaryIO) -> object:
        content = files[path]
        return stream.write(content) if isinstance(content, bytes) else content(stream)

    with orderly_termination(), progress_bars(), ExitStack() as streams:
        for path in (path for path in files if path not in STANDARD_OUTPUT):
            with progress.step(f"Writing {path}"):
                write(path, streams.enter_context(atomic_write(path)))
    for path in files.keys() & STANDARD_OUTPUT:
        write(path, sys.stdout.buffer)


def summary_terminal(outputs: Iterable[str]) -> Terminal:
    """The summary makes way when data goes to standard output."""
    return Terminal(stderr=any(path in STANDARD_OUTPUT for path in outputs))
