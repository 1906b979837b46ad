"""Tables 3 to 10 of Brzozowski et al., with our figures beside theirs."""

from collections.abc import Iterator
from math import isnan, nan
from typing import Any, NamedTuple

from coterie.core.spelling import option
from coterie.report.study import published
from coterie.report.study.paper_results import PaperResults, Statistics
from coterie.report.study.sections import ReportTable, mark_timeouts
from coterie.study.papers.brzozowski import (
    CLASSICAL,
    EMBEDDINGS,
    GENIES,
    REFERENCES,
    SELECTED,
    SIMILARITIES,
    route,
)


class PipelineTable(NamedTuple):
    title: str
    stages: dict[str, tuple[str, tuple[Any, ...]]]
    linkages: tuple[str, ...]
    spectral: bool = False


TIMEOUTS_NOTE = " A timeout counts at its limit, and ≥ marks such a time."
PIPELINE_TABLES = {
    4: PipelineTable("Dissimilarities with Genie", SIMILARITIES, GENIES),
    5: PipelineTable("Dissimilarities with the other linkages", SIMILARITIES, CLASSICAL),
    6: PipelineTable("Eigenvectors with Genie", SIMILARITIES, GENIES, spectral=True),
    7: PipelineTable(
        "Eigenvectors with the other linkages", SIMILARITIES, CLASSICAL, spectral=True
    ),
    8: PipelineTable("Representations with Genie", EMBEDDINGS, GENIES),
    9: PipelineTable("Representations with the other linkages", EMBEDDINGS, CLASSICAL),
}


def paper_tables(sample: PaperResults) -> Iterator[ReportTable]:
    yield _references(sample)
    for number, table in PIPELINE_TABLES.items():
        note = (
            "Mean ARI at the true k and its standard deviation, at our best value of the parameter "
            f"and at the paper's, on {sample.whole_grid.sum():,} graphs. The paper has 2,880, and "
            "leaves out what it could not compute."
        )
        if table.spectral:
            note += " We take the largest eigenvalues; the paper's scores match the smallest."
        if table.stages is EMBEDDINGS:
            note += TIMEOUTS_NOTE
        rows = [
            _pipeline_row(sample, number, stage, linkage)
            for stage in table.stages
            for linkage in table.linkages
        ]
        yield ReportTable(f"table_{number}.csv", f"Table {number}: {table.title}", note, rows)
    yield _real_networks(sample)


def published_ari(wanted: str) -> float:
    """The paper's mean for a method, or NaN if it prints none."""
    for name, method in REFERENCES.items():
        if method == wanted:
            return published.TABLE_3[name][0]
    for (number, stage, linkage), cell in published.tables_4_to_9().items():
        if _methods(number, stage, linkage).get(_value(cell)) == wanted:
            return cell.ari
    return nan


def _references(sample: PaperResults) -> ReportTable:
    columns = "ari", "ari_sd", "seconds", "seconds_sd"
    rows = []
    for name, method in REFERENCES.items():
        ari, seconds = Statistics.of(sample.ari[method]), Statistics.of(sample.seconds[method])
        timeouts = sample.timeouts(method)
        ours = ari.mean, ari.deviation, mark_timeouts(seconds.mean, timeouts), seconds.deviation
        figures = _side_by_side(columns, ours, published.TABLE_3[name])
        counts = {"graphs": ari.size, "timeouts": timeouts}
        rows.append({"name": name, "method": method, **figures, **counts})
    note = "Means and standard deviations. Spectral clustering and the default get the true k."
    return ReportTable("table_3.csv", "Table 3: The reference methods", note + TIMEOUTS_NOTE, rows)


def _pipeline_row(sample: PaperResults, number: int, stage: str, linkage: str) -> dict[str, Any]:
    methods = _methods(number, stage, linkage)
    scores = {value: sample.on_whole_grid(sample.ari, name) for value, name in methods.items()}
    best = max(scores, key=lambda value: scores[value].mean if scores[value].size else -2)
    cell = published.tables_4_to_9().get((number, stage, linkage), published.Cell())
    row = {
        "stage": stage,
        "linkage": linkage,
        "parameter": best if scores[best].size else None,
        "ari": scores[best].mean,
        "ari_sd": scores[best].deviation,
        "paper_parameter": _value(cell),
        "paper_ari": cell.ari,
        "paper_ari_sd": cell.deviation,
        "ari_at_paper_value": nan if isnan(cell.ari) else scores[_value(cell)].mean,
    }
    counts = {
        "graphs": scores[best].size,
        "ari_at_paper_value_jobs": 0 if isnan(cell.ari) else scores[_value(cell)].size,
    }
    if stage in EMBEDDINGS:
        seconds = sample.on_whole_grid(sample.seconds, methods[best])
        theirs = cell.least_seconds, cell.most_seconds
        counts["timeouts"] = sample.timeouts(methods[best], sample.whole_grid)
        ours = seconds.least, mark_timeouts(seconds.most, counts["timeouts"])
        row |= _side_by_side(("least_seconds", "most_seconds"), ours, theirs)
    return row | counts


def _real_networks(sample: PaperResults) -> ReportTable:
    columns = "karate_ari", "karate_seconds", "dolphins_modularity", "dolphins_seconds"
    rows = []
    for name, theirs in published.TABLE_10.items():
        method = (SELECTED | REFERENCES)[name]
        ours: list[Any] = []
        timeouts = 0
        for graph, score in (("karate", "ari"), ("dolphins", "modularity")):
            job = sample.real.get(graph, {}).get(method)
            is_late = job is not None and job.status == "timeout"
            ours += (
                [getattr(job, score), mark_timeouts(job.least_seconds, is_late)]
                if job
                else [None] * 2
            )
            timeouts += is_late
        figures = _side_by_side(columns, ours, theirs)
        rows.append({"name": name, "method": method, **figures, "timeouts": timeouts})
    note = (
        "Karate is scored against the clubs that its members joined, with k = 2 for the pipelines, "
        "spectral clustering and the default. For the dolphins, each method chooses its own k."
    )
    if "dolphins" not in sample.real:
        note += f" To fill in the dolphins, run the study again with `{option(dolphins='FILE')}`."
    return ReportTable("table_10.csv", "Table 10: Two real networks", note + TIMEOUTS_NOTE, rows)


def _methods(number: int, stage: str, linkage: str) -> dict[Any, str]:
    """By the value of the stage's parameter."""
    table = PIPELINE_TABLES[number]
    _, values = table.stages[stage]
    return {value: f"{route(stage, value, table.spectral)}+{linkage}" for value in values}


def _value(cell: published.Cell) -> float | None:
    return None if isnan(cell.parameter) else cell.parameter


def _side_by_side(columns: tuple[str, ...], ours: Any, theirs: Any) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for column, our_figure, their_figure in zip(columns, ours, theirs, strict=True):
        cells |= {column: our_figure, f"paper_{column}": their_figure}
    return cells
