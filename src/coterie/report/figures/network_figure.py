"""The network: node by node, or a bubble for each community when it is large."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

from coterie.core.arrays import Floats, Ints
from coterie.core.kinds import Edges
from coterie.report import palette
from coterie.report.arrangement import Arrangement
from coterie.report.categories import Categories, find_categories
from coterie.report.figures.axes import (
    DASHED,
    INK,
    MARKERS,
    MUTED,
    axes_or_new,
    colours_of,
    fit_view,
    short_texts,
)
from coterie.report.figures.bubbles import bubble_marks, draw_bubbles
from coterie.report.figures.label_placement import LabelPlacer
from coterie.report.figures.legend import MOST_ROWS, LegendEntry, draw_legend
from coterie.report.summary import UNSURE

MOST_EDGES = 20_000
MOST_NAMES = 60


def network(
    result: Any,
    k: int | None = None,
    *,
    graph: Any = None,
    colour_by: str | None = None,
    legend: bool = True,
    names: bool | None = None,
    seed: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """The network with each community in a place of its own. Beyond 5,000 nodes, as bubbles.

    Arcs have arrowheads, negative edges are red and dashed, and a second mode is square.

    Args:
        result: A Hierarchy, Partition or Cover; with `graph`, also lists of nodes or a mapping.
        k: Where to cut a hierarchy. By default the picture is of `cut()`.
        graph: The graph to lay communities over, if they come without one.
        colour_by: A node attribute that gives the colours. The communities still give the places.
        legend: Whether to explain the colours and marks, at the right.
        names: Whether to name the nodes that there is room for. By default, up to 60 nodes.
        seed: Another seed gives another layout.
        ax: The axes to draw on. By default those of a new figure.

    Returns:
        The axes.

    Examples:
        >>> import coterie as ct
        >>> ax = ct.plot.network(ct.hierarchy("karate"), k=2)
        >>> len(ax.get_legend().get_texts())
        2
    """
    arrangement = Arrangement.of(result, k, graph)
    attribute = None if colour_by is None else find_categories(arrangement.graph, colour_by)
    return draw_network(axes_or_new(ax, 7.6, 5.6), arrangement, attribute, legend, names, seed)


def draw_network(
    ax: Axes,
    arrangement: Arrangement,
    attribute: Categories | None = None,
    legend: bool = True,
    names: bool | None = None,
    seed: int = 0,
) -> Axes:
    ax.set_axis_off()
    # The sizes of markers and the room for names depend on the final size of the axes.
    if (figure := ax.figure.figure) and (engine := figure.get_layout_engine()):
        engine.execute(figure)
    styles = None if attribute is None else attribute.styles[attribute.codes[arrangement.order]]
    margin = _add_legend(ax, arrangement, attribute) if legend else 0
    if arrangement.is_large:
        draw_bubbles(ax, arrangement, styles, seed, margin)
        return ax
    points = arrangement.points(seed)
    is_named = len(points) <= MOST_NAMES if names is None else names
    scale = fit_view(ax, points, np.full(len(points), 1.5), margin, border=14)
    usual = float(np.clip(1.1 * scale, 2, 17 if is_named else 10))
    widths = usual * arrangement.node_sizes
    _draw_edges(ax, arrangement, points, widths, np.clip(scale / 14, 0.3, 1), styles is None)
    fills = _draw_nodes(ax, arrangement, points, widths, styles)
    labels = LabelPlacer(ax, arrangement, points, widths, scale, margin)
    if not is_named or styles is not None:
        labels.number_communities(in_colour=styles is None)
    if is_named:
        labels.name_nodes(fills)
    return ax


def _add_legend(ax: Axes, arrangement: Arrangement, attribute: Categories | None) -> float:
    result = arrangement.result
    if attribute is None:
        title, texts = "Community (nodes)", [f"#{each}" for each in result.numbers[:MOST_ROWS]]
        counts, styles, total = result.sizes, arrangement.styles, result.k
        unplaced, blank = (arrangement.labels == result.k).sum(), "in none"
    else:
        title = f"{short_texts([attribute.title])[0]} (nodes)"
        blank, *texts = short_texts(attribute.values[: MOST_ROWS + 1])
        unplaced, *counts = np.bincount(attribute.codes)  # type: ignore[assignment]
        styles, total = attribute.styles[1:], len(counts)
    has_shapes = arrangement.graph.modes is None and not arrangement.is_large
    groups = [
        LegendEntry.of_style(f"{text} ({count:,})", style, has_shapes)
        for text, count, style in zip(texts, counts, styles, strict=False)
    ]
    marks = [LegendEntry.of_style(f"{blank} ({unplaced:,})", palette.NO_STYLE)] if unplaced else []
    marks += bubble_marks(arrangement) if arrangement.is_large else _marks(arrangement, attribute)
    return draw_legend(ax, title, groups, total, marks)


def _marks(arrangement: Arrangement, attribute: Categories | None) -> list[LegendEntry]:
    """What the shapes of nodes and the styles of lines mean, for those that occur."""
    graph, marks = arrangement.graph, []
    if graph.modes is not None:
        for title, shape in zip(short_texts(graph.modes.titles), palette.MODE_SHAPES, strict=True):
            marks.append(LegendEntry.marker(title, MUTED, shape))
    if attribute is None and arrangement.unsure.any():
        marks.append(LegendEntry.marker(f"confidence below {UNSURE}", MUTED, fillstyle="none"))
    if (np.diff(arrangement.membership.indptr) > 1).any():
        looks = {"fillstyle": "left"} if attribute is None else {"markerfacecolor": "white"}
        marks.append(LegendEntry.marker("in several communities", INK, **looks))
    if graph.directed:
        arrow = {"marker": ">", "markersize": 3.5, "linewidth": 0.8}
        marks.append(LegendEntry("arc, to its target", {"color": MUTED, **arrow}))
    if graph.signed:
        dashed = {"linestyle": DASHED, "linewidth": 1}
        marks.append(LegendEntry("negative edge", {"color": palette.NEGATIVE, **dashed}))
    total, drawn = len(arrangement.ties.sources), len(_drawn_ties(arrangement).sources)
    return marks + [LegendEntry.remark(f"{drawn:,} of {total:,} edges")] * (drawn < total)


def _drawn_ties(arrangement: Arrangement) -> Edges:
    stride = 1 + len(arrangement.ties.sources) // MOST_EDGES
    return arrangement.ties.take(slice(None, None, stride))


def _draw_edges(
    ax: Axes, arrangement: Arrangement, points: Floats, widths: Floats, width: float, tinted: bool
) -> None:
    ties = _drawn_ties(arrangement)
    ends, negative = np.column_stack([ties.sources, ties.targets]), ties.weights < 0
    labels = arrangement.labels[ends]
    inside = (labels[:, 0] == labels[:, 1]) & ~negative
    between = ~inside & ~negative
    # In a signed network, a colour on an edge means its sign alone.
    tinted = tinted and not negative.any()
    inks = colours_of(arrangement.styles[labels[inside, 0]]) if tinted else MUTED

    def faintness(chosen: np.ndarray) -> float:
        return float(np.clip(4 / np.sqrt(max(chosen.sum(), 1)), 0.04, 0.6))

    for chosen, colours, alpha, dashes in (
        (between, MUTED, faintness(between), "-"),
        (negative, palette.NEGATIVE, faintness(negative), DASHED),
        (inside, inks, 0.4 if tinted else faintness(inside), "-"),
    ):
        if not chosen.any():
            continue
        lines = points[ends[chosen]]
        looks: dict[str, Any] = {"color": colours, "alpha": alpha, "linestyles": dashes}
        ax.add_collection(LineCollection(list(lines), linewidths=width, **looks))
        if ties.directed:
            heads = _arrowheads(lines, widths[ends[chosen, 1]] / 2, 2.2 + 4 * width)
            looks = {"facecolors": colours, "alpha": min(2 * alpha, 1), "linewidths": 0}
            ax.add_collection(PolyCollection(list(heads), [1], **looks, **_at(ax, lines[:, 1])))


def _arrowheads(lines: Floats, gaps: Floats, length: float) -> Floats:
    """Triangles about the end of each line, which stop short of it by the gaps."""
    back = (lines[:, 0] - lines[:, 1]) @ (1, 1j)
    back /= np.maximum(abs(back), 1e-12)
    corners = back[:, None] * (gaps[:, None] + length * np.array([0, 1 + 0.32j, 1 - 0.32j]))
    return np.stack([corners.real, corners.imag], axis=-1)


def _at(ax: Axes, points: Floats) -> dict[str, Any]:
    """Places a collection's shapes, which are measured in typographic points, as markers are."""
    return {"offsets": points, "offset_transform": ax.transData, "transform": IdentityTransform()}


def _draw_nodes(
    ax: Axes, arrangement: Arrangement, points: Floats, widths: Floats, given: Ints | None
) -> np.ndarray:
    """Uncertain nodes are hollow, and those in several communities ringed. Gives the fills."""
    styles = arrangement.styles[arrangement.labels] if given is None else given
    fills, rims = colours_of(styles), np.full(len(points), "#ffffff")
    shapes = arrangement.shapes(styles)
    if given is None:
        unsure = arrangement.unsure
        rims[unsure], fills[unsure] = fills[unsure], "#ffffff"
    shared = np.diff(arrangement.membership.indptr) > 1
    rims[shared] = INK
    if given is None and shared.any():
        _draw_slices(ax, arrangement, np.flatnonzero(shared), points, widths)
        if arrangement.graph.modes is None:
            shapes[shared] = "circle"
    rim_widths = widths / np.where(rims == "#ffffff", 20, 9)
    for shape, marker in MARKERS.items():
        if (chosen := shapes == shape).any():
            areas = widths[chosen] ** 2 * (0.72 if marker in "Ds" else 1)
            looks = {"edgecolors": rims[chosen], "linewidths": rim_widths[chosen], "zorder": 3}
            x, y = points[chosen].T
            ax.scatter(x, y, areas, fills[chosen], marker=marker, **looks)
    return fills


def _draw_slices(
    ax: Axes, arrangement: Arrangement, nodes: Ints, points: Floats, widths: Floats
) -> None:
    """An equal slice for each community of these nodes."""
    membership = arrangement.membership[nodes]
    counts = np.diff(membership.indptr)
    slices = [
        Path.wedge(*span) for count in counts for span in pairwise(np.linspace(90, 450, count + 1))
    ]
    owners = np.repeat(nodes, counts)
    colours = colours_of(arrangement.styles[membership.indices])
    looks = {"facecolors": colours, "linewidths": 0, "zorder": 3.5, **_at(ax, points[owners])}
    ax.add_collection(PathCollection(slices, (0.45 * widths[owners]) ** 2, **looks))
