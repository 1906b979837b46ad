import re
from dataclasses import asdict
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coterie.cli.long_work import long_work, progress_bars
from coterie.cli.output import (
    Files,
    OutputOptions,
    check_paths,
    report_file,
    summary_terminal,
    write_all,
)
from coterie.cli.shared_options import GraphFile, ReadingOptions, Report, Seed, Workers, option
from coterie.cli.terminal import Terminal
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
    workers: Workers = None,
    report: Report = None,
    table: Annotated[str | None, option("TABLE.csv", "Write the table of methods.")] = None,
    save: Annotated[str | None, option("TREE", "Keep the consensus, for coterie cut.")] = None,
    *,
    output: OutputOptions,
    reading: ReadingOptions,
) -> None:
    """Run several methods on one network, and see how far they agree. -o writes their consensus."""
    check_paths([*output.paths, table, save], [file, *reading.files], report)
    if stray := [text for text in further or () if Path(text).suffix and Path(text).is_file()]:
        raise InputError(f"{stray[0]} is a file. Name one network, before any --methods.")

    from coterie import comparing
    from coterie.cli.printing import all_facts, print_summary
    from coterie.comparison.method_list import list_methods
    from coterie.report.summary import graph_summary, truth_summary
    from coterie.study.result_table import separator_for

    separator_for(table or "")  # refuses an unknown format before the work
    named = [name for text in (*(methods or ()), *(further or ())) for name in _split_methods(text)]
    chosen = [entry.method for entry in list_methods(named if methods or further else None)]
    output.writers()  # refuses an unknown format before the file is read
    graph = reading.read(file)
    truth = reading.read_truth(graph)
    output.check_names(graph)
    settings: dict[str, Any] = {"seeds": seeds, "time_limit": time_limit, "workers": workers}
    with progress_bars():  # Ctrl-C must let the workers be ended
        found = comparing.compare(graph, chosen, k=k, seed=seed, truth=truth, **settings)

    summary = graph_summary(found.graph)
    with long_work():
        if truth is not None:
            summary["truth"] = truth_summary(truth, None)
        files = _files(found, output, report, table, save) if found.answers else {}
        summary["comparison"] = _summary(found)
    write_all(files)
    if output.as_json:
        print_summary(summary, files, as_json=True)
    else:
        terminal = summary_terminal(files)
        terminal.facts(all_facts(summary))
        _print_comparison(terminal, found, [path for path in files if path != "-"])
    found.require_answers()


def _split_methods(text: str) -> list[str]:
    """Split where methods meet outside brackets."""
    depths = list(accumulate((letter in "([") - (letter in ")]") for letter in text))
    gaps = [gap.start() for gap in BETWEEN_METHODS.finditer(text) if not depths[gap.start()]]
    parts = (text[start + 1 : end].strip() for start, end in pairwise([-1, *gaps, len(text)]))
    return [part for part in parts if part]


def _files(
    found: "Comparison",
    output: OutputOptions,
    report: str | None,
    table: str | None,
    save: str | None,
) -> Files:
    from coterie.io.content import Content
    from coterie.io.tree_file import write_tree
    from coterie.study.result_table import separator_for, write_rows

    files = output.files(Content.of(found.consensus))
    if report is not None:
        from coterie.report.comparison import comparison_page
        from coterie.report.comparison.figure import comparison_figure

        files |= report_file(report, found, comparison_page, comparison_figure)
    if table is not None:
        records = found.records()
        rows = [list(records[0]), *(list(record.values()) for record in records)]
        files[table] = partial(write_rows, rows, separator=separator_for(table))
    if save is not None:
        files[save] = partial(write_tree, found.consensus)
    return files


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


def _print_comparison(terminal: Terminal, found: "Comparison", written: list[str]) -> None:
    from coterie.report.comparison import comparison_text

    header, *rows = comparison_text.table(found)
    terminal.line()
    terminal.table(header, rows, wrap=True)
    terminal.line()
    terminal.facts([*comparison_text.summary(found), ("Wrote", ", ".join(written))])
