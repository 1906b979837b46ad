"""Options that several commands share. A command takes a whole group as one parameter."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, is_dataclass
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coterie.cli.long_work import long_work
from coterie.core.errors import InputError

if TYPE_CHECKING:
    from coterie.core.cover import Cover
    from coterie.core.graph import Graph
    from coterie.core.partition import Partition


def option(metavar: str | None, help: str, *names: str, min: int | None = None) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, min=min)


GraphFile = Annotated[
    str,
    typer.Argument(
        metavar="FILE",
        help="An edge list, matrix or graph file; a folder or quoted pattern of a table's parts; "
        "- for standard input; or karate, an example.",
    ),
]
Report = Annotated[
    str | None, option("FILE", "Write an offline .html page, or a .png, .pdf or .svg figure.")
]
Seed = Annotated[int, typer.Option(metavar="S", min=0, help="The same seed gives the same result.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")]
Workers = Annotated[
    int | None, option("N", "Processes. By default, one for each core.", "-j", "--workers")
]


@dataclass(frozen=True)
class CutOptions:
    k: Annotated[int | None, option("K", "Give exactly this many communities.", "-k", "--k")] = None
    min_size: Annotated[
        int | None, option("N", "Fold smaller communities into their neighbours.", min=1)
    ] = None
    max_size: Annotated[
        int | None, option("N", "Open larger communities along the tree.", min=1)
    ] = None
    overlap: Annotated[
        bool, option(None, "Let nodes join several communities, each with a strength.", "--overlap")
    ] = False


@dataclass(frozen=True)
class MethodOptions:
    method: Annotated[
        str,
        option(
            "M",
            "Such as leiden, 'mcl(inflation=2)' or ppmi+average. See: coterie methods",
            "-m",
            "--method",
        ),
    ] = "nested"
    seed: Seed = 0
    previous: Annotated[
        str | None,
        option("FILE", "Start from an earlier tree or table of Coterie's, and keep its numbers."),
    ] = None
    device: Annotated[str, option("cpu|gpu", "Where neural and dense stages run.")] = "cpu"


@dataclass(frozen=True)
class TruthOptions:
    truth: Annotated[
        str | None,
        option("FILE", "Known groups to score against. They may overlap or be partial."),
    ] = None
    encoding: Annotated[str, option("NAME", "The encoding of text, if it is not UTF-8.")] = "utf-8"

    def read_truth(self, graph: "Graph") -> "Partition | Cover | None":
        from coterie.io import read_groups

        if self.truth is None:
            return None
        return read_groups(self.truth, graph, encoding=self.encoding)


@dataclass(frozen=True)
class ReadingOptions(TruthOptions):
    nodes: Annotated[str | None, option("FILE", "A table of nodes and their attributes.")] = None
    source: Annotated[str | None, option("COLUMN", "The column of each edge's one end.")] = None
    target: Annotated[str | None, option("COLUMN", "The column of its other end.")] = None
    weight: Annotated[str | None, option("COLUMN", "The column of weights, or none.")] = None
    format: Annotated[
        str | None, option("NAME", "The format if it is not recognised, or points.")
    ] = None
    separator: Annotated[str | None, option("TEXT", "A character, or tab or space.")] = None
    decimal: Annotated[str | None, option("MARK", "The decimal mark: . or ,")] = None
    header: Annotated[
        bool | None, option(None, "Whether the first row names columns.", "--header/--no-header")
    ] = None
    sheet: Annotated[str | None, option("NAME", "The sheet of a workbook.")] = None
    layer: Annotated[str | None, option("NAME", "Read only this layer.")] = None
    layer_column: Annotated[str | None, option("COLUMN", "The column of layers, or none.")] = None
    directed: Annotated[
        bool | None,
        option(None, "Whether edges go from source to target.", "--directed/--no-directed"),
    ] = None
    neighbours: Annotated[int | None, option("N", "How many others a point is linked to.")] = None
    metric: Annotated[
        str | None,
        option("NAME", "For points: euclidean, standardised, cosine, correlation or manhattan."),
    ] = None

    def read(self, file: str) -> "Graph":
        from coterie.io import read
        from coterie.io.tree_file import is_tree_file

        if is_tree_file(file):
            raise InputError(f"{file} is a saved tree. Open it with `coterie cut`.")
        # In a log, a refusal of the file stays the only line.
        with long_work(announce_compiling=sys.stderr.isatty()):
            return read(file, **self.keywords)

    @property
    def keywords(self) -> dict[str, Any]:
        """The options as `read` takes them."""
        return {name: value for name, value in asdict(self).items() if name != "truth"}

    @property
    def files(self) -> list[str | None]:
        """The files that these options read."""
        return [self.truth, self.nodes]


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each dataclass among a command's parameters as the options that it holds."""
    groups = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(group := parameter.annotation, type) and is_dataclass(group):
            groups[name] = group
            parameters += inspect.signature(group).parameters.values()
        else:
            parameters.append(parameter)

    @wraps(command)
    def gathered(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(*map(values.pop, inspect.signature(group).parameters))
        command(**values)

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    gathered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gathered
