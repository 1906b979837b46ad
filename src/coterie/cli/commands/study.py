import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from datetime import timedelta
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coterie.cli.long_work import progress_bars
from coterie.cli.output import STANDARD_OUTPUT, check_paths
from coterie.cli.shared_options import AsJson, Workers, option
from coterie.cli.terminal import Terminal
from coterie.core import progress
from coterie.core.errors import InputError
from coterie.core.strings import join_parts, pluralise

if TYPE_CHECKING:
    from coterie.study import Status

app = typer.Typer(help="Run many methods on many graphs, and keep every result.")

ResultsFile = Annotated[
    str, typer.Argument(metavar="RESULTS", help="A file that `coterie study run` made.")
]
LOG_EVERY = 30  # seconds
FAILURES_SHOWN = 8


@app.command()
def run(
    specification: Annotated[
        str, typer.Argument(metavar="SPEC", help="A TOML file, brzozowski2023 or coscia2019.")
    ],
    output: Annotated[
        str, option("RESULTS", "The SQLite file. A rerun does what it lacks.", "-o", "--output")
    ],
    workers: Workers = None,
    scheduler: Annotated[str | None, option("ADDRESS", "Run on this Dask cluster.")] = None,
    retry: Annotated[bool, option(None, "Do the failed jobs again.", "--retry")] = False,
    quick: Annotated[bool, option(None, "A built-in study at its quick size.", "--quick")] = False,
    sample: Annotated[int | None, option("N", "A built-in study on N of its graphs.")] = None,
    dolphins: Annotated[str | None, option("FILE", "For brzozowski2023's Table 10.")] = None,
    real: Annotated[
        list[str] | None, option("FOLDER", "Real networks for coscia2019. May be repeated.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Do the jobs of a study that its results file still lacks."""
    from coterie import study

    chosen = _find_specification(
        specification, quick=quick, sample=sample, dolphins=dolphins, real=real
    )
    check_paths([output], [specification, dolphins])
    if output in STANDARD_OUTPUT:
        raise InputError("Results cannot go to standard output. Name a file.")
    try:
        with _show_progress():
            state = study.run(chosen, output, workers=workers, scheduler=scheduler, retry=retry)
    except KeyboardInterrupt:
        print("Stopped. The same command resumes from here.", file=sys.stderr)
        raise
    _print_status(state, as_json, [("This run", pluralise(state.ran, "job"))])


@app.command()
def status(results: ResultsFile, as_json: AsJson = False) -> None:
    """Show how far a study has come, and what has failed."""
    from coterie import study

    _print_status(study.status(results), as_json, [])


@app.command()
def export(
    results: ResultsFile,
    output: Annotated[
        str, option("TABLE", "A .csv or .tsv file, or - for standard output.", "-o", "--output")
    ] = "-",
) -> None:
    """Write a row for each job: graph, method, status, scores and seconds."""
    from coterie import study
    from coterie.study.result_table import table, write_rows

    if output in STANDARD_OUTPUT:
        with study.Results(results) as opened:
            write_rows(table(opened), sys.stdout.buffer)
    else:
        study.export(results, output)
        Terminal().facts([("Wrote", output)])


@app.command()
def report(
    results: ResultsFile,
    output: Annotated[str, option("FOLDER", "It is made if need be.", "-o", "--output")],
) -> None:
    """Write a study's tables and figures; for brzozowski2023, those of the paper."""
    from coterie import study

    with progress_bars():
        first, *others = study.report(results, output)
    Terminal().facts([("Wrote", f"{first}, and {pluralise(len(others), 'file')} beside it")])


def _find_specification(name: str, **options: Any) -> Any:
    from inspect import signature

    from coterie.study.papers import BUILT_IN

    given = {
        key: value for key, value in options.items() if value is not None and value is not False
    }
    for key in given:
        takers = [each for each in BUILT_IN if key in signature(BUILT_IN[each]).parameters]
        if name.lower() not in takers:
            raise InputError(f"--{key} is only for {' and '.join(takers)}. Leave it out.")
    return BUILT_IN[name.lower()](**given) if name.lower() in BUILT_IN else name


def _print_status(state: "Status", as_json: bool, more: list[tuple[str, str]]) -> None:
    terminal = Terminal()
    if as_json:
        terminal.json(asdict(state) | {"failures": [each._asdict() for each in state.failures]})
        return
    counts = {"ok": 0, **state.finished, "missing": state.missing}
    size = f"{pluralise(state.graphs, 'graph')}, {pluralise(state.methods, 'method')}"
    aside = f"{pluralise(state.set_aside, 'row')} from earlier specifications"
    terminal.facts(
        [
            ("Study", join_parts(state.name, size, pluralise(state.jobs, "job"))),
            ("Jobs", ", ".join(f"{count:,} {name}" for name, count in counts.items())),
            *more,
            ("Set aside", aside if state.set_aside else ""),
            *(("Note", note) for note in state.notes),
        ]
    )
    if state.failures:
        terminal.line()
        shown = state.failures[:FAILURES_SHOWN]
        rows = ([f"{x.jobs:,}", x.status, f"{x.method}: {x.cause}"] for x in shown)
        terminal.table(["Jobs", "Status", "Method and cause"], rows, wrap=True)
        if len(state.failures) > len(shown):
            terminal.line("`coterie study export` has the cause of every failure.")


def _show_progress() -> AbstractContextManager[None]:
    if not sys.stderr.isatty():
        return progress.watched_by(_log_progress)
    from rich.progress import MofNCompleteColumn

    from coterie.cli.bars import Bars

    bars = Bars()
    bars.columns += (MofNCompleteColumn(),)
    return bars.watching()


@contextmanager
def _log_progress(description: str, total: float | None) -> Iterator[progress.Advance]:
    """A plain line now and then, for the log of a batch job."""
    start = logged_at = monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done, logged_at
        done += amount
        if total and (now := monotonic()) - logged_at >= LOG_EVERY:
            logged_at = now
            left = timedelta(seconds=round((now - start) * (total - done) / (done or 1)))
            ending = f", {left} left" if done else ""
            print(f"{description}: {done:,.0f} of {total:,.0f}{ending}", file=sys.stderr)

    yield advance
