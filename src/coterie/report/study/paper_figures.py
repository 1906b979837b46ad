"""Figures 1 to 5 of Brzozowski et al., drawn from our results."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from coterie.core.numerics.seeds import generator
from coterie.generators import sbm
from coterie.report.force_layout import network_layout
from coterie.report.palette import GREY, HUES
from coterie.report.study.paper_results import PaperResults, Statistics
from coterie.report.study.paper_tables import published_ari
from coterie.report.study.sections import ReportFigure
from coterie.study.papers.brzozowski import REFERENCES, SELECTED

Settings = dict[str, str]  # the settings down and across, with their labels

DENSITIES: Settings = {"p_in": "In-density", "p_out": "Out-density"}
SIZES: Settings = {"k": "Number of clusters", "size": "Nodes in a cluster"}
PANELS_ACROSS = 3


def paper_figures(sample: PaperResults) -> Iterator[ReportFigure]:
    note = "Three clusters of 20 nodes, with an in-density of 0.6."
    yield ReportFigure("figure_1.png", "Figure 1: Two block models", note, _examples)
    subjects = product(
        (("in- and out-density", DENSITIES), ("the number and size of clusters", SIZES)),
        (("selected", SELECTED), ("reference", REFERENCES)),
    )
    note = (
        f"Mean ARI and its standard deviation, on {len(sample.whole_grid):,} graphs in all. Each "
        "title has our overall mean and the paper's."
    )
    for number, ((by, settings), (kind, methods)) in enumerate(subjects, 2):
        title = f"Figure {number}: The {kind} methods by {by}"
        yield ReportFigure(
            f"figure_{number}.png", title, note, partial(_panels, sample, methods, settings)
        )


def _examples(figure: Figure) -> None:
    figure.set_size_inches(9, 4.6)
    for panel, p_out in zip(figure.subplots(1, 2), (0.05, 0.2), strict=True):
        graph, truth = sbm(n=60, k=3, p_in=0.6, p_out=p_out, seed=0)
        # All nodes share one disc, so that only the edges set the clusters apart.
        points = network_layout(graph.adjacency, np.zeros(60, np.int64), generator(0))
        edges = points[np.c_[graph.edges.sources, graph.edges.targets]]
        panel.add_collection(LineCollection(list(edges), colors=GREY, lw=0.5))
        colours = [HUES[label] for label in truth.labels]
        panel.scatter(*points.T, s=70, c=colours, edgecolors="white", zorder=2)
        panel.set(title=f"Out-density {p_out}", aspect="equal")
        panel.set_axis_off()


def _panels(
    sample: PaperResults, methods: dict[str, str], settings: Settings, figure: Figure
) -> None:
    n_rows = -(-len(methods) // PANELS_ACROSS)
    figure.set_size_inches(10.5, 3.2 * n_rows)
    panels = figure.subplots(n_rows, PANELS_ACROSS).ravel()
    for panel, (name, method) in zip(panels, methods.items(), strict=False):
        image = _heat_map(panel, sample, method, settings)
        ours, theirs = Statistics.of(sample.ari[method]), published_ari(method)
        beside = "" if np.isnan(theirs) else f" (paper {theirs:.2f})"
        panel.set_title(f"{name}\n{ours.mean:z.2f} on {ours.size:,} graphs{beside}", fontsize=10)
    for panel in panels[len(methods) :]:
        panel.set_axis_off()
    figure.colorbar(image, ax=panels, label="Mean ARI", shrink=0.6, aspect=30, pad=0.02)


def _heat_map(panel: Any, sample: PaperResults, method: str, settings: Settings) -> Any:
    down, across = (sample.settings[name] for name in settings)
    rows, columns = np.unique(down), np.unique(across)
    means = np.full((len(rows), len(columns)), np.nan)
    for (y, row), (x, column) in product(enumerate(rows), enumerate(columns)):
        spread = Statistics.of(sample.ari[method][(down == row) & (across == column)])
        if spread.size:
            means[y, x] = spread.mean
            words = f"{spread.mean:z.2f}" + (f"\n±{spread.deviation:.2f}" * (spread.size > 1))
            colour = "black" if spread.mean > 0.55 else "white"
            panel.text(x, y, words, ha="center", va="center", color=colour, fontsize=8)
    panel.set_yticks(range(len(rows)), [f"{value:g}" for value in rows])
    panel.set_xticks(range(len(columns)), [f"{value:g}" for value in columns])
    panel.set(**dict(zip(("ylabel", "xlabel"), settings.values(), strict=True)))
    return panel.imshow(means, cmap="viridis", vmin=0, vmax=1, origin="lower", aspect="auto")
