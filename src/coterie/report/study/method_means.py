"""What any study gets: each method's means, its failures, and accuracy beside time."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from coterie.core.strings import pluralise
from coterie.report.display_names import short_method_names
from coterie.report.palette import HUES
from coterie.report.study.sections import ReportFigure, ReportTable, Section, mark_timeouts
from coterie.study.aggregates import MethodMeans, Status
from coterie.study.results import Results

MOST_BARS, LONGEST_NAME = 100, 60
SHORTEST_TIME = 1e-5  # on a logarithmic axis
MEASURES = {"onmi": "overlapping NMI with the truth", "modularity": "modularity"}
MEANS_NOTE = (
    "In brackets is the number of jobs behind each mean. ARI, NMI and modularity are undefined "
    "where communities overlap, so they are n/a for a method that overlapped on any graph; onmi "
    "compares every method. An empty answer scores 0 against the truth. A timeout counts at its "
    "limit, and ≥ marks such a mean."
)


def introduction(state: Status) -> str:
    counts = ", ".join(f"{count:,} {name}" for name, count in state.finished.items())
    unfinished = f" **The study is unfinished: {state.missing:,} jobs are missing.**"
    return (
        f"Graphs: {state.graphs:,}. Methods: {state.methods:,}. Jobs: {counts}."
        f"{unfinished if state.missing else ''} "
        "Seconds are of CPU, without imports and compilation."
    )


def partial_truths(results: Results) -> list[str]:
    """A note, if the truth of any graph leaves out some of its nodes."""
    covered = [
        (len(stored.truth.nodes), stored.graph.n_nodes, stored.name)
        for stored in results.graphs()
        if stored.n_groups and not stored.synthetic and stored.truth is not None
    ]
    if not (short := [each for each in covered if each[0] < each[1]]):
        return []
    known, n, name = min(short, key=lambda each: each[0] / each[1])
    return [
        f"On {pluralise(len(short), 'graph')} the truth leaves out nodes, which are not scored. "
        f"It covers least of {name}: {known:,} of {n:,} nodes."
    ]


def sections(methods: list[MethodMeans], state: Status) -> Iterator[Section]:
    for measure, words in MEASURES.items():
        if scored := [each for each in methods if each.means[measure].value is not None]:
            best = sorted(scored, key=partial(_rank, measure))[:MOST_BARS]
            note = (
                f"The best {len(best)} of the {len(scored)} methods that have this score, out of "
                f"{len(methods)}. One that failed on some graphs comes after those that did not."
            )
            yield ReportFigure(
                "methods.png", f"Methods by {words}", note, partial(_bars, best, measure)
            )
            break
    yield ReportTable("methods.csv", "Every method", MEANS_NOTE, list(map(_row, methods)))
    if state.failures:
        rows = [each._asdict() for each in state.failures]
        yield ReportTable("failures.csv", "Failures", "The cause is that of one of the jobs.", rows)


def _rank(measure: str, summary: MethodMeans) -> tuple[bool, float]:
    return summary.failed > 0, -(summary.means[measure].value or 0)


def _row(summary: MethodMeans) -> dict[str, Any]:
    method, ok, failed, empty, timeouts, means = summary
    return (
        {"method": method, "ok": ok, "failed": failed}
        | {name: mean.value for name, mean in means.items()}
        | {
            "seconds": mark_timeouts(means["seconds"].value, timeouts),
            "empty": empty,
            "timeouts": timeouts,
        }
        | {f"{name}_jobs": mean.jobs for name, mean in means.items()}
    )


def _bars(methods: list[MethodMeans], measure: str, figure: Figure) -> None:
    figure.set_size_inches(9, 1.3 + 0.17 * max(len(methods), 6))
    quality, speed = figure.subplots(1, 2, sharey=True)
    names = short_method_names([each.method for each in methods], LONGEST_NAME)
    scores = [each.means[measure] for each in methods]
    times = [max(each.means["seconds"].value or 0, SHORTEST_TIME) for each in methods]
    keys = {}
    for place, each in enumerate(methods):
        looks = {"fill": False, "hatch": "/////"} if each.failed else {}
        bar = quality.barh(place, scores[place].value, color=HUES[0], edgecolor=HUES[0], **looks)
        (dot,) = speed.plot(times[place], place, ">" if each.timeouts else "o", c=HUES[5], ms=5)
        if each.failed:
            keys["Only the jobs that did not fail"] = bar
        if each.timeouts:
            keys["At least: a timeout counts at its limit"] = dot
    if keys:
        figure.legend(keys.values(), keys, loc="outside lower center", ncols=2, frameon=False)
    labels = [f"{name} ({score.jobs:,})" for name, score in zip(names, scores, strict=True)]
    quality.set_yticks(range(len(methods)), labels, fontsize=8)
    quality.set(xlabel=f"Mean {MEASURES[measure]}", ylabel="Method (jobs)")
    quality.set_ylim(len(methods) - 0.4, -0.6)
    speed.set(xlabel="Mean CPU seconds", xscale="log", xlim=(min(times) / 4, max(times) * 4))
    speed.xaxis.set_major_formatter("{x:g}")
    speed.xaxis.set_minor_formatter("")
    for axes in (quality, speed):
        axes.grid(axis="both" if axes is speed else "x", color="0.9")
        axes.set_axisbelow(True)
        axes.tick_params(axis="x", labeltop=len(methods) > 30)
