"""The adjacency matrix, with each community as a block."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb, to_rgba_array

from coterie.core.arrays import Floats
from coterie.report import palette
from coterie.report.arrangement import Arrangement
from coterie.report.figures.axes import FAINT, MUTED, axes_or_new, colours_of, size_in_points

MOST_CELLS = 250


def matrix(result: Any, k: int | None = None, *, graph: Any = None, ax: Axes | None = None) -> Axes:
    """The adjacency matrix in the tree's order, or else community by community.

    Edges inside a community have its colour, and the others are grey. In a signed network they
    are blue or red instead. Arcs run from row to column. Beyond 250 nodes, a cell sums the edges
    of several.

    Args:
        result: A Hierarchy, Partition or Cover; with `graph`, also lists of nodes or a mapping.
        k: Where to cut a hierarchy. By default the picture is of `cut()`.
        graph: The graph to lay communities over, if they come without one.
        ax: The axes to draw on. By default those of a new figure.

    Returns:
        The axes.

    Examples:
        >>> import coterie as ct
        >>> ax = ct.plot.matrix(ct.hierarchy("karate"), k=2)
        >>> ax.images[0].get_size()
        (34, 34)
    """
    return draw_matrix(axes_or_new(ax, 5.2, 5.2), Arrangement.of(result, k, graph))


def draw_matrix(ax: Axes, arrangement: Arrangement) -> Axes:
    n, labels, ties = len(arrangement.order), arrangement.labels, arrangement.ties
    cells = min(n, MOST_CELLS)
    rows, columns = (ends.astype(np.int64) * cells // n for ends in (ties.sources, ties.targets))
    sums = np.bincount(rows * cells + columns, ties.weights, cells * cells).reshape(cells, cells)
    sums = sums if ties.directed else sums + sums.T
    shades = _shades(abs(sums).astype(float), cells < n)

    middles = ((np.arange(cells) + 0.5) * n / cells).astype(int)
    communities, members = labels[middles], arrangement.membership[middles]
    inside = (members @ members.T).toarray() > 0
    is_block = inside & (communities[:, None] == communities)
    inks = to_rgba_array(colours_of(arrangement.styles[communities]))[:, :3]
    depth = 1 - 0.35 * shades * (cells < n)  # small cells need a deeper ink
    colours = np.where(inside[..., None], inks[:, None] * depth[..., None], to_rgb(MUTED))
    darkness = np.where(inside, 0.14 * is_block + 0.86 * shades**0.7, 0.8 * shades)
    if arrangement.graph.signed:
        colours[sums > 0], colours[sums < 0] = to_rgb(palette.POSITIVE), to_rgb(palette.NEGATIVE)
    image = (1 - darkness[..., None] * (1 - colours)).clip(0, 1)
    ax.imshow(image, extent=(0, n, n, 0), interpolation="none")
    remarks = {
        "Arcs run from row to column.": ties.directed,
        "Blue is positive, and red negative.": arrangement.graph.signed,
        f"A cell sums about {round(n / cells):,} nodes a side.": n >= 1.5 * cells,
    }
    ax.set_xlabel("\n".join(filter(remarks.get, remarks)), size=8, color=MUTED)

    # A block is numbered if it is wide enough for the digits.
    widths = np.bincount(labels)[: arrangement.result.k] * min(size_in_points(ax)) / n
    roomy = np.flatnonzero(widths > 10)
    ticks = [np.median(np.flatnonzero(labels == community)) + 0.5 for community in roomy]
    texts = [f"#{number}" for number in arrangement.result.numbers[roomy]]
    ax.set_xticks(ticks, texts, size=8, rotation=90 * bool((widths[roomy] < 20).any()))
    ax.set_yticks(ticks, texts, size=8)
    ax.xaxis.tick_top()
    ax.tick_params(length=0)
    ax.spines[:].set_color(FAINT)
    return ax


def _shades(sums: Floats, pooled: bool) -> Floats:
    """From 0 for no edge to 1 for the heaviest cell, on a scale of logarithms."""
    filled, shades = sums > 0, np.zeros(sums.shape)
    logs = np.log(sums[filled])
    if len(logs) and np.ptp(logs) > 0:
        floor = 0.03 if pooled and filled.mean() > 1 / 3 else 0.3
        shades[filled] = floor + (1 - floor) * ((logs - logs.min()) / np.ptp(logs)) ** 1.3
        return shades
    return filled.astype(float)
