from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coterie.cli.options import (
    Count,
    MaxSize,
    MethodName,
    MinSize,
    Overlap,
    PreviousFile,
    ReadingOptions,
    Seed,
    option,
)
from coterie.cli.output import OutputOptions, check_paths, report_format, summary_page, write_all
from coterie.cli.working import working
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
    k: Count = None,
    method: MethodName = "nested",
    seed: Seed = 0,
    min_size: MinSize = None,
    max_size: MaxSize = None,
    overlap: Overlap = False,
    features: Annotated[
        str | None, option("NAMES", "Also use node attributes: their names with commas, or all.")
    ] = None,
    previous: PreviousFile = None,
    report: Annotated[
        str | None, option("PICTURE", "Draw an alluvial diagram, as .html, .svg, .png or .pdf.")
    ] = None,
    device: Annotated[str, option("cpu|gpu", "Where neural and dense stages run.")] = "cpu",
    *,
    output: OutputOptions,
    reading: ReadingOptions,
) -> None:
    """Follow communities through a sequence of snapshots."""
    check_paths([*output.paths, report], [*files, *reading.files, *filter(None, [previous])])
    picture = report_format(report or "")

    from coterie import tracking
    from coterie.api import resolve_method
    from coterie.cli.summary import timeline_summary
    from coterie.cli.wording import show_timeline
    from coterie.io.content import TimelineContent

    resolve_method(method, {})
    for writer in output.writers().values():
        writer.check_timeline()
    graphs = _snapshots(files, time, window, reading, has_start=previous is not None)
    truths = [reading.read_truth(graph) for graph in graphs.values()]
    options: dict[str, Any] = {"min_size": min_size, "max_size": max_size, "overlap": overlap}
    options |= {} if features is None else {"features": features}
    with working():
        timeline = tracking.track(
            graphs, method, k=k, previous=previous, seed=seed, device=device, **options
        )
        summary = timeline_summary(timeline, truths)
    jobs = output.jobs(TimelineContent.of_timeline(timeline))
    if report is not None:
        from coterie.report.figures.flows import alluvial_file

        jobs[report] = lambda stream: stream.writelines([alluvial_file(timeline, picture)])
    write_all(jobs)
    show_timeline(summary_page(jobs), summary, list(jobs), output.as_json)


def _snapshots(
    files: list[str], time: str | None, window: str | None, reading: ReadingOptions, has_start: bool
) -> "dict[Hashable, Graph]":
    from coterie.io.snapshots import read_snapshots

    if time is not None:
        with working():
            table = files[0] if len(files) == 1 else files
            return read_snapshots(table, time, window, **reading.keywords)
    if window is not None or (len(files) == 1 and not has_start):
        raise InputError("Give a file for each snapshot, or name a column of times with --time.")
    # Snapshots are named by their files, as briefly as tells them apart.
    choices: list[Any] = [[Path(file).name.split(".")[0] for file in files], files]
    names = next((each for each in choices if len({*each} - {""}) == len(files)), range(len(files)))
    return dict(zip(names, map(reading.read, files), strict=True))
