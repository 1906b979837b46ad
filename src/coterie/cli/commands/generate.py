from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from coterie.cli.long_work import long_work
from coterie.cli.output import STANDARD_OUTPUT, Files, check_paths, summary_terminal, write_all
from coterie.cli.shared_options import Seed, option
from coterie.core import progress
from coterie.core.errors import InputError
from coterie.core.strings import pluralise

app = typer.Typer(help="Make a random graph with known communities.")


Edges = Annotated[
    str, option("OUT", "Where to write the edges; - is standard output.", "-o", "--output")
]
Truth = Annotated[
    str | None,
    option("OUT", "Where to write the communities. For edges in g.csv, it is g.truth.csv."),
]
NodeCount = Annotated[int | None, option("N", "The number of nodes (100).", "-n", "--n")]


@app.command()
def sbm(
    n: NodeCount = None,
    k: Annotated[int | None, option("K", "The number of communities (4).", "-k", "--k")] = None,
    sizes: Annotated[
        str | None, option("LIST", "Each community's size, such as 50,30,20, for -n and -k.")
    ] = None,
    p_in: Annotated[float | None, option("P", "The chance of an edge in a community.")] = None,
    p_out: Annotated[float | None, option("P", "The chance of one between two.")] = None,
    seed: Seed = 0,
    output: Edges = "-",
    truth: Truth = None,
) -> None:
    """A stochastic block model: every pair of nodes is linked independently."""
    try:
        blocks = None if sizes is None else [int(size) for size in sizes.split(",")]
    except ValueError:
        raise InputError(f"--sizes takes numbers like 50,30,20, not {sizes!r}.") from None
    _generate("sbm", output, truth, sizes=blocks, n=n, k=k, p_in=p_in, p_out=p_out, seed=seed)


@app.command()
def lfr(
    n: NodeCount = None,
    mu: Annotated[float, option("SHARE", "The share of edges between communities.")] = 0.1,
    mean_degree: Annotated[float | None, option("D", "The mean degree.")] = None,
    max_degree: Annotated[int | None, option("D", "The largest degree.")] = None,
    degree_exponent: Annotated[float | None, option("X", "Of the degrees' law (2).")] = None,
    size_exponent: Annotated[float | None, option("X", "Of the sizes' law (1).")] = None,
    min_size: Annotated[int | None, option("N", "The smallest community.")] = None,
    max_size: Annotated[int | None, option("N", "The largest community.")] = None,
    overlapping: Annotated[
        bool, typer.Option("--overlapping", help="Put some nodes in several communities.")
    ] = False,
    overlapping_nodes: Annotated[int | None, option("N", "How many nodes (a tenth).")] = None,
    memberships: Annotated[int | None, option("N", "How many communities each is in.")] = None,
    seed: Seed = 0,
    output: Edges = "-",
    truth: Truth = None,
) -> None:
    """An LFR graph, whose degrees and community sizes follow power laws."""
    _generate("lfr", **locals())


def _generate(model: str, output: str, truth: str | None, **settings: Any) -> None:
    from coterie import generators
    from coterie.io.content import Content
    from coterie.io.writers import Writer

    truth = truth or _truth_path(output)
    check_paths([output, truth])
    writers = {path: Writer.for_path(path) for path in (output, truth) if path}
    given = {name: value for name, value in settings.items() if value is not None}
    with long_work(), progress.step("Generating"):
        graph, planted = getattr(generators, model)(**given)
    files: Files = {
        path: partial(writer, Content.of(graph if path == output else planted))
        for path, writer in writers.items()
    }
    write_all(files)
    size = [
        pluralise(graph.n_nodes, "node"),
        pluralise(graph.n_edges, "edge"),
        pluralise(planted.k, "community", "communities"),
    ]
    written = [path for path in files if path not in STANDARD_OUTPUT]
    summary_terminal(files).facts(
        [("Model", planted.method), ("Graph", ", ".join(size)), ("Wrote", ", ".join(written))]
    )


def _truth_path(edges: str) -> str | None:
    path = Path(edges)
    if edges in STANDARD_OUTPUT or (path.exists() and not path.is_file()):
        return None
    plain = Path(edges.removesuffix(".gz"))
    suffix = ".tsv" if plain.suffix == ".tsv" else ".csv"
    return str(plain.with_name(f"{plain.stem}.truth{suffix}"))
