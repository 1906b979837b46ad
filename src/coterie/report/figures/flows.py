"""An alluvial diagram: a column of communities for each snapshot, and the flows between them."""

from html import escape
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from scipy.sparse import coo_array

from coterie.core.arrays import Floats, Ints
from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.partition import Partition
from coterie.core.timeline import Timeline
from coterie.io.previous import earlier_result
from coterie.report import palette
from coterie.report.figure_files import figure_file
from coterie.report.figures.axes import AS_TEXT, axes_or_new, ink_on, keep_spines, short_texts

OTHERS = -1  # the number of the block that holds the small communities
HALF_WIDTH = 0.09  # of a block, where snapshots are 1 apart
GAPS = 0.15  # of the tallest column, shared among its gaps
MOST_TICKS = 24


class _Column(NamedTuple):
    numbers: Ints  # of the blocks, from top to bottom
    sizes: Floats
    block_of: Ints  # for each of the result's communities, in the order of their numbers


def alluvial(timeline: Timeline, *, most: int = 20, ax: Axes | None = None) -> Axes:
    """Draw how nodes flow between communities through time.

    Args:
        timeline: What `coterie.track` returns.
        most: Each snapshot shows its largest communities, and the others as one grey block.
        ax: The axes to draw on. By default, those of a new figure.

    Returns:
        The axes. A community keeps its colour, and each block shows its lasting number.

    Examples:
        >>> import coterie as ct
        >>> axes = ct.track(["karate", "karate"]).plot()
    """
    if isinstance(most, bool) or not isinstance(most, int) or most < 1:
        raise InputError(f"most must be a whole number, 1 or more, not {most!r}.")
    ax = axes_or_new(ax, *_figure_size(timeline))
    order = _vertical_order(timeline, most)
    columns = [_column(result, order, most) for result in timeline.partitions]
    colours = dict(zip(sorted(order), palette.colours(len(order)), strict=True))
    colours[OTHERS] = palette.GREY
    height = max(max(column.sizes.sum() for column in columns), 1)
    gap = GAPS * height / max(max(len(column.sizes) for column in columns), 2)
    tops = [np.cumsum(column.sizes + gap) - column.sizes - gap for column in columns]

    bands, band_colours = [], []
    for x, results in enumerate(pairwise(timeline.partitions)):
        flows = _flows(*results, columns[x], columns[x + 1])
        lefts = _band_starts(flows.row, flows.col, flows.data, tops[x])
        rights = _band_starts(flows.col, flows.row, flows.data, tops[x + 1])
        bands += [_band(x, *each) for each in zip(lefts, rights, flows.data, strict=True)]
        band_colours += [colours[number] for number in columns[x].numbers[flows.row].tolist()]
    ax.add_collection(PolyCollection(bands, facecolors=band_colours, alpha=0.4, linewidths=0))
    for x, (numbers, sizes, _) in enumerate(columns):
        fills = [colours[number] for number in numbers.tolist()]
        ax.bar(np.full(len(sizes), x), sizes, 2 * HALF_WIDTH, tops[x], color=fills)
        is_labelled = (sizes > height / 40) & (numbers != OTHERS)
        if len(columns) > MOST_TICKS // 2 and x:  # narrow blocks have room for new numbers only
            is_labelled &= ~np.isin(numbers, columns[x - 1].numbers)
        for block in np.flatnonzero(is_labelled):
            ink = ink_on(fills[block])
            box = {"facecolor": fills[block], "linewidth": 0, "pad": 1}
            middle, text = tops[x][block] + sizes[block] / 2, str(numbers[block])
            ax.text(x, middle, text, color=ink, size=8, ha="center", va="center", bbox=box)
    _frame(ax, timeline, height * (1 + GAPS))
    return ax


def alluvial_figure(timeline: Timeline) -> Figure:
    figure = Figure(_figure_size(timeline), layout="constrained")
    alluvial(timeline, ax=figure.add_subplot())
    return figure


def alluvial_page(timeline: Timeline) -> bytes:
    """The diagram as a page that needs no other file."""
    drawing = figure_file(alluvial_figure(timeline), "svg").decode()
    title = escape(repr(timeline).strip("<>"))
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>\n'
        "<style>body{font-family:sans-serif;margin:2em}svg{max-width:100%;height:auto}</style>\n"
        f"<h1>{title}</h1>\n<p>A block is a community, as tall as it has nodes. A band is the "
        "nodes that go from one to another. Grey blocks hold the small communities.</p>\n"
        f"{drawing[drawing.index('<svg') :]}</html>\n"
    ).encode()


def _figure_size(timeline: Timeline) -> tuple[float, float]:
    return min(4 + 0.8 * len(timeline), 14), 5.5


def _vertical_order(timeline: Timeline, most: int) -> list[int]:
    """The numbers that are ever shown. A part that splits off goes below its parent."""
    order: list[int] = []
    for result in timeline.partitions:
        splits = result.changes.split if result.changes else {}
        parents = {part: whole for whole, parts in splits.items() for part in parts}
        for number in result.numbers[:most].tolist():
            if number not in order:
                parent = parents.get(number)
                order.insert(order.index(parent) + 1 if parent in order else len(order), number)
    return order


def _column(result: Partition | Cover, order: list[int], most: int) -> _Column:
    places = np.full(result.k, len(order))
    places[:most] = [order.index(number) for number in result.numbers[:most].tolist()]
    used, blocks = np.unique(places, return_inverse=True)
    sizes = np.bincount(blocks, result.sizes).astype(float)
    return _Column(np.array([*order, OTHERS])[used], sizes, blocks[np.argsort(result.numbers)])


def _flows(
    before: Partition | Cover, now: Partition | Cover, left: _Column, right: _Column
) -> coo_array:
    """The nodes that go from each block to each. One in several communities is shared out."""
    earlier = earlier_result(before, now.nodes).previous.membership
    present = now.membership[:, np.argsort(now.numbers)]
    counts = (earlier.sum(axis=1) * present.sum(axis=1)).clip(1)
    shared = (earlier.T @ present.multiply(1 / counts[:, None])).tocoo()
    ends = left.block_of[shared.row], right.block_of[shared.col]
    return coo_array((shared.data, ends), (len(left.sizes), len(right.sizes))).tocsr().tocoo()


def _band_starts(blocks: Ints, others: Ints, sizes: Floats, tops: Floats) -> Floats:
    """Where each band meets its block. Within a block they go in the order of their other ends."""
    order = np.lexsort((others, blocks))
    before = np.cumsum(sizes[order]) - sizes[order]
    starts = np.empty(len(order))
    starts[order] = before - before[np.searchsorted(blocks[order], blocks[order])]
    return tops[blocks] + starts


def _band(x: int, left: float, right: float, size: float) -> Floats:
    steps = np.linspace(0, 1, 24)
    xs = x + HALF_WIDTH + steps * (1 - 2 * HALF_WIDTH)
    upper = left + (right - left) * steps**2 * (3 - 2 * steps)
    return np.column_stack([np.r_[xs, xs[::-1]], np.r_[upper, upper[::-1] + size]])


def _frame(ax: Axes, timeline: Timeline, height: float) -> None:
    ticks = range(0, len(timeline), -(-len(timeline) // MOST_TICKS))
    texts = short_texts([str(timeline.times[tick]) for tick in ticks])
    slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if len("".join(texts)) > 60 else {}
    ax.set_xticks(ticks, texts, **slant, **AS_TEXT)
    ax.set(xlim=(-0.3, len(timeline) - 0.7), ylim=(height, -0.01 * height), yticks=[])
    keep_spines(ax)
