"""The paper's Figures 2, 3, 4 and 6."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from coterie.asn.ground_truth import PathTest
from coterie.asn.robustness import Contrast
from coterie.report.palette import GREY, HUES

BLUE = HUES[0]
BINS = 24


def blank(reason: str) -> Figure:
    figure = Figure((8, 1))
    figure.text(0.5, 0.5, reason, ha="center", va="center", parse_math=False)
    return figure


def weight_distribution(weights: pd.DataFrame) -> Figure:
    figure, (axes,) = _panels(1, "The weights before the backbone")
    axes.loglog(weights["weight"], weights["share_at_least"], "o", color=BLUE, markersize=4)
    axes.set_xlabel("Weight: graphs on which each of a pair was in the other's top")
    axes.set_ylabel("Share of linked pairs with at least this weight")
    axes.set_xlim(0.8, max(10, weights["weight"].max()) * 1.25)
    axes.set_ylim(min(0.1, weights["share_at_least"].min()) * 0.8, 1.25)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")
    return figure


def correlations(contrasts: Sequence[Contrast], title: str) -> Figure:
    """How many pairs have each two weights. The axes are logarithmic, but have room for 0."""
    figure, panels = _panels(len(contrasts), title)
    most = max(max(each.first_weights.max(), each.second_weights.max(), 3) for each in contrasts)
    # Whole numbers fall between these edges, so that no bin is empty for being narrow.
    edges = np.unique(np.r_[0, np.geomspace(1, most + 1, BINS).round()]) - 0.5
    grids = [
        np.histogram2d(each.second_weights, each.first_weights, edges)[0] for each in contrasts
    ]
    shades = LogNorm(1, max(np.max(grids), 10))
    ticks = [
        0,
        *(tick * 10**power for power in range(7) for tick in (1, 3) if tick * 10**power <= most),
    ]
    for axes, contrast, grid in zip(panels, contrasts, grids, strict=True):
        cells = axes.pcolormesh(
            edges, edges, np.where(grid, grid, np.nan), norm=shades, cmap="viridis_r"
        )
        for set_scale in (axes.set_xscale, axes.set_yscale):
            set_scale("function", functions=(lambda x: np.log(x + 2), lambda x: np.exp(x) - 2))
        axes.set(xticks=ticks, yticks=ticks, xlim=edges[[0, -1]], ylim=edges[[0, -1]], box_aspect=1)
        axes.set(xlabel=f"Weight, {contrast.first}", ylabel=f"Weight, {contrast.second}")
        is_defined = not np.isnan(contrast.pearson)
        axes.set_title(f"r = {contrast.pearson:.2f}" if is_defined else "r is undefined", size=11)
    figure.colorbar(cells, ax=panels, label="Pairs of methods", shrink=0.8, format="{x:g}")
    return figure


def path_lengths(test: PathTest) -> Figure:
    figure, (axes,) = _panels(1, "Do the methods nearest the ground truth lie together?")
    axes.hist(test.drawn[~np.isnan(test.drawn)], BINS, color=GREY, edgecolor="white")
    nearest = (
        f"The {test.n_methods} nearest the truth: {test.observed:.2f} (p = {test.p_value:.3f})"
    )
    axes.axvline(test.observed, color="black", linewidth=2, label=nearest)
    axes.axvline(test.overall, color=BLUE, linestyle="--", label=f"All methods: {test.overall:.2f}")
    axes.set_xlabel("Mean length of the paths between them, in edges")
    axes.set_ylabel(f"Random sets of {test.n_methods} methods")
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


def _panels(count: int, title: str) -> tuple[Figure, list[Any]]:
    figure = Figure((6.8 if count == 1 else 4.2 * count, 4.4), layout="constrained")
    figure.suptitle(title)
    panels = list(figure.subplots(1, count, squeeze=False)[0])
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels
