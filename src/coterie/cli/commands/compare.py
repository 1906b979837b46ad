import re
from dataclasses import asdict
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coterie.cli.options import GraphFile, ReadingOptions, Report, Seed, option
from coterie.cli.output import (
    Job,
    OutputOptions,
    check_paths,
    report_format,
    summary_page,
    write_all,
)
from coterie.cli.terminal import Page
from coterie.cli.working import progress_bars, working
from coterie.core.errors import InputError

if TYPE_CHECKING:
    from coterie.comparing import Comparison

# A comma, or a space between the end of one method and the start of another.
BETWEEN_METHODS = re.compile(r",|(?<=[\w)])\s+(?=\w)")


def compare(
    file: GraphFile,
    further: Annotated[list[str] | None, typer.Argument(metavar="[METHOD]...", hidden=True)] = None,
    methods: Annotated[
        list[str] | None,
        option(
            "M ...",
            "Methods or pipelines, with spaces or commas between them; all; or panel, the default.",
            "-m",
            "--methods",
        ),
    ] = None,
    k: Annotated[
        int | None,
        option("K", "The number of communities, for the methods that take one.", "-k", "--k"),
    ] = None,
    seed: Seed = 0,
    seeds: Annotated[int, option("N", "Run each method under this many seeds.")] = 3,
    time_limit: Annotated[
        float | None,
        option("SECONDS", "For each method. By default 10, and 1 for every 20,000 edges."),
    ] = None,
    workers: Annotated[
        int | None, option("N", "Processes. By default, one for each core.", "-j", "--workers")
    ] = None,
    report: Report = None,
    table: Annotated[str | None, option("TABLE.csv", "Write the table of methods.")] = None,
    save: Annotated[str | None, option("TREE", "Keep the consensus, for coterie cut.")] = None,
    *,
    output: OutputOptions,
    reading: ReadingOptions,
) -> None:
    """Run several methods on one network, and see how far they agree. -o writes their consensus."""
    check_paths([*output.paths, report, table, save], [file, *reading.files])
    if stray := [text for text in further or () if Path(text).suffix and Path(text).is_file()]:
        raise InputError(f"{stray[0]} is a file. Name one network, before any --methods.")

    from coterie import comparing
    from coterie.cli.summary import graph_summary, truth_summary
    from coterie.cli.wording import show
    from coterie.comparison.method_list import list_methods
    from coterie.io.content import Content
    from coterie.io.tree_file import write_tree
    from coterie.study.result_table import separator_for

    separator_for(table or "")  # these refuse an unknown format before the work
    report_format(report or "")
    named = [name for text in (*(methods or ()), *(further or ())) for name in _separated(text)]
    chosen = [entry.method for entry in list_methods(named if methods or further else None)]
    output.writers()  # refuses an unknown format before the file is read
    graph = reading.read(file)
    truth = reading.read_truth(graph)
    output.check_names(graph)
    settings: dict[str, Any] = {"seeds": seeds, "time_limit": time_limit, "workers": workers}
    with progress_bars():  # Ctrl-C must let the workers be ended
        found = comparing.compare(graph, chosen, k=k, seed=seed, truth=truth, **settings)

    summary, jobs = graph_summary(found.graph), {}
    with working():
        if truth is not None:
            summary["truth"] = truth_summary(truth, None)
        if found.answers:
            jobs = output.jobs(Content.of(found.consensus)) | _other_files(found, report, table)
            jobs |= {save: partial(write_tree, found.consensus)} if save else {}
        summary["comparison"] = _summary(found)
    write_all(jobs)
    page = summary_page(jobs)
    show(page, summary, list(jobs) if output.as_json else [], output.as_json)
    if not output.as_json:
        _show(page, found, [path for path in jobs if path != "-"])
    found.require_answers()


def _separated(text: str) -> list[str]:
    """Split where methods meet outside brackets."""
    depths = list(accumulate((letter in "([") - (letter in ")]") for letter in text))
    gaps = [gap.start() for gap in BETWEEN_METHODS.finditer(text) if not depths[gap.start()]]
    parts = (text[start + 1 : end].strip() for start, end in pairwise([-1, *gaps, len(text)]))
    return [part for part in parts if part]


def _other_files(found: "Comparison", report: str | None, table: str | None) -> dict[str, Job]:
    from coterie.study.result_table import separator_for, write_rows

    jobs: dict[str, Job] = {}
    if report is not None:
        drawn = _report(found, report_format(report))
        jobs[report] = lambda stream: stream.writelines([drawn])
    if table is not None:
        records = found.records()
        rows = [list(records[0]), *(list(record.values()) for record in records)]
        jobs[table] = partial(write_rows, rows, separator=separator_for(table))
    return jobs


def _report(found: "Comparison", format: str) -> bytes:
    from coterie.report.comparison import comparison_page

    if format == "html":
        return comparison_page(found)
    from coterie.report.comparison.figure import comparison_figure
    from coterie.report.figure_files import figure_file

    return figure_file(comparison_figure(found), format)


def _summary(found: "Comparison") -> dict[str, Any]:
    summary: dict[str, Any] = {"seed": found.seed, "k": found.k, "time_limit": found.time_limit}
    summary |= {"methods": found.records(), "families": found.families, "notes": found.notes}
    if not found.answers:
        return summary
    shares = found.disagreement[found.disputed_positions]
    return summary | {
        "agreement": found.agreement.to_dict(),
        "consensus": asdict(found.consensus_row),
        "disputed": [
            {"node": node, "disagreement": share}
            for node, share in zip(found.disputed, shares, strict=True)
        ],
    }


def _show(page: Page, found: "Comparison", written: list[str]) -> None:
    from coterie.report.comparison import sentences

    columns = sentences.columns(found)
    page.line()
    page.table(
        [*(column.title for column in columns), "Method"],
        (
            [*(column.text(record) for column in columns), sentences.name_and_status(record)]
            for record in sentences.ordered_records(found)
        ),
        wrap=True,
    )
    page.line()
    page.facts([*sentences.summary(found), ("Wrote", ", ".join(written))])
