from collections.abc import Hashable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coterie.cli.long_work import long_work
from coterie.cli.output import OutputOptions, check_paths, report_file, write_all
from coterie.cli.shared_options import CutOptions, MethodOptions, ReadingOptions, option
from coterie.core.errors import InputError

if TYPE_CHECKING:
    from coterie.core.graph import Graph


def track(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="A graph for each snapshot, oldest first; or one with --time."
        ),
    ],
    time: Annotated[str | None, option("COLUMN", "Divide one table by this column.")] = None,
    window: Annotated[
        str | None,
        option("SPAN", "The time in a snapshot: a number; day, week, month or year; or 6h or 10d."),
    ] = None,
    *,
    cutting: CutOptions,
    run: MethodOptions,
    features: Annotated[
        str | None, option("NAMES", "Also use node attributes: their names with commas, or all.")
    ] = None,
    report: Annotated[
        str | None, option("PICTURE", "Draw an alluvial diagram, as .html, .svg, .png or .pdf.")
    ] = None,
    output: OutputOptions,
    reading: ReadingOptions,
) -> None:
    """Follow communities through a sequence of snapshots."""
    check_paths(output.paths, [*files, *reading.files, run.previous], report)

    from coterie import tracking
    from coterie.api import resolve_method
    from coterie.cli.printing import print_summary
    from coterie.io.content import TimelineContent
    from coterie.report.summary import timeline_summary

    resolve_method(run.method, {})
    for writer in output.writers().values():
        writer.check_timeline()
    graphs = _snapshots(files, time, window, reading, has_start=run.previous is not None)
    truths = [reading.read_truth(graph) for graph in graphs.values()]
    options: dict[str, Any] = asdict(cutting) | asdict(run)
    options |= {} if features is None else {"features": features}
    with long_work():
        timeline = tracking.track(graphs, **options)
        summary = timeline_summary(timeline, truths)
    written = output.files(TimelineContent.of_timeline(timeline))
    if report is not None:
        from coterie.report.figures.flows import alluvial_figure, alluvial_page

        written |= report_file(report, timeline, alluvial_page, alluvial_figure)
    write_all(written)
    print_summary(summary, written, output.as_json)


def _snapshots(
    files: list[str], time: str | None, window: str | None, reading: ReadingOptions, has_start: bool
) -> "dict[Hashable, Graph]":
    from coterie.io.snapshots import read_snapshots

    if time is not None:
        with long_work():
            table = files[0] if len(files) == 1 else files
            return read_snapshots(table, time, window, **reading.keywords)
    if window is not None or (len(files) == 1 and not has_start):
        raise InputError("Give a file for each snapshot, or name a column of times with --time.")
    # Snapshots are named by their files, as briefly as tells them apart.
    choices: list[Any] = [[Path(file).name.split(".")[0] for file in files], files]
    names = next((each for each in choices if len({*each} - {""}) == len(files)), range(len(files)))
    return dict(zip(names, map(reading.read, files), strict=True))
