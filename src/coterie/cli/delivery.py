"""The end of `detect` and `cut`: describe the communities, write the files, print the summary."""

import warnings
from collections.abc import Mapping

from coterie.cli.output import Job, OutputOptions, report_format, summary_page, write_all
from coterie.cli.summary import graph_summary, result_summary, truth_summary
from coterie.cli.terminal import Page
from coterie.cli.wording import SHOWN_COMMUNITIES, show
from coterie.cli.working import working
from coterie.core import progress
from coterie.core.cover import Cover
from coterie.core.graph import Graph
from coterie.core.partition import Partition
from coterie.io.content import Content


def deliver(
    content: Content,
    truth: Partition | Cover | None,
    output: OutputOptions,
    further_files: Mapping[str, Job],
) -> None:
    with working(), progress.step("Describing the communities"):
        most = None if output.as_json else SHOWN_COMMUNITIES
        summary = graph_summary(content.needed_graph(), content.result) | result_summary(
            content, most
        )
        if truth is not None:
            summary["truth"] = truth_summary(truth, content.result)
    jobs = output.jobs(content) | dict(further_files)
    write_all(jobs)
    show(summary_page(jobs), summary, list(jobs), output.as_json)


def check_page(path: str | None, graph: Graph) -> None:
    if path is not None and report_format(path) == "html":
        from coterie.report.result import check_graph

        check_graph(graph)


def page_file(path: str | None, content: Content) -> dict[str, Job]:
    """The file of `--report`, if there is one: a page, or a figure."""
    if path is None:
        return {}
    with progress.step("Drawing the report"):
        if (format := report_format(path)) == "html":
            from coterie.report.result import result_page

            report = result_page(content)
        else:
            report = _figure(content, format)
    return {path: lambda stream: stream.writelines([report])}


def _figure(content: Content, format: str) -> bytes:
    """matplotlib warns of each letter that its font lacks. One line is enough."""
    from coterie.report.figure_files import figure_file
    from coterie.report.figures.overview import overview

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        figure = figure_file(overview(content), format)
    if format != "svg" and any("missing from font" in str(each.message) for each in caught):
        Page(stderr=True).line(
            "Note: the figure's font lacks some letters of the names, and shows boxes for them. "
            "Write .svg or .html, which use your own fonts."
        )
    return figure
