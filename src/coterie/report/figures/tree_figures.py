"""Figures of a hierarchy: its dendrogram, and the quality of its cuts."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import LogLocator

from coterie.core.arrays import Ints
from coterie.core.errors import InputError
from coterie.core.hierarchy import Hierarchy
from coterie.core.parameter import Parameter, validate_values
from coterie.report import palette
from coterie.report.arrangement import Arrangement
from coterie.report.figures.axes import (
    AS_TEXT,
    INK,
    MUTED,
    axes_or_new,
    colours_of,
    keep_spines,
    short_texts,
    size_in_points,
)

MOST_ROWS = 40


def dendrogram(
    tree: Hierarchy, k: int | None = None, *, leaves: int | None = None, ax: Axes | None = None
) -> Axes:
    """The tree with its heights, coloured by `cut(k)`.

    Args:
        tree: A Hierarchy.
        k: Where to cut it. By default the colours are those of `cut()`.
        leaves: The most rows to draw; by default up to 40, as there is room. A larger tree is
            folded into its cut with that many communities.
        ax: The axes to draw on. By default those of a new figure.

    Returns:
        The axes.

    Examples:
        >>> import coterie as ct
        >>> ax = ct.plot.dendrogram(ct.hierarchy("karate"), k=2, leaves=8)
        >>> len(ax.get_yticklabels())
        8
    """
    validate_values(
        "dendrogram", {"leaves": Parameter(int, "rows", at_least=1)}, {"leaves": leaves}
    )
    arrangement = Arrangement.of(_hierarchy(tree, "A dendrogram"), k)
    branches, k = arrangement.branches, arrangement.k
    assert branches is not None
    room = MOST_ROWS if ax is None else np.clip(int(size_in_points(ax)[1] / 10), 2, MOST_ROWS)
    count = min(leaves or room, len(branches.order))
    ax = axes_or_new(ax, 6.4, 1 + 0.16 * max(count, 8))
    tips = np.argsort(branches.starts[:count])
    colours = colours_of(_tip_styles(arrangement, branches.starts[tips]))[np.argsort(tips)]
    splits = np.r_[np.nan, tree.heights[::-1], 0]  # the height at which each branch leaves
    floor = 0 if count == len(branches.order) else 0.9 * splits[count]

    # From the tips up, each branch joins its parent halfway between their rows.
    rows, heights = np.argsort(tips).astype(float), np.full(count, float(floor))
    lines, inks = [], []
    for branch in range(count - 1, 0, -1):
        parent, height = branches.parents[branch], splits[branch]
        for side in (branch, parent):
            lines.append([(heights[side], rows[side]), (height, rows[side])])
            is_whole = not (branches.parents[branch + 1 : k] == side).any()
            inks.append(colours[side] if is_whole else MUTED)
        lines.append([(height, rows[branch]), (height, rows[parent])])
        inks.append(colours[parent] if branch >= k else MUTED)
        rows[parent], heights[parent] = (rows[branch] + rows[parent]) / 2, height
    ax.add_collection(LineCollection(lines, colors=inks, linewidths=1.4, capstyle="round"))
    ax.scatter(np.full(count, floor), range(count), 16, colours[tips], clip_on=False, zorder=3)
    if 1 < k <= count:
        ax.axvline(splits[k - 1 : k + 1].mean(), color=INK, linewidth=0.8, linestyle="--")

    ax.set_yticks(range(count), _tip_names(arrangement, branches.starts[tips]), size=8, **AS_TEXT)
    ax.set(xlim=(floor + (1.03 * (heights[0] - floor) or 1), floor), ylim=(count - 0.4, -0.6))
    ax.set_xlabel("height")
    ax.yaxis.tick_right()
    keep_spines(ax, "bottom")
    ax.tick_params(axis="y", length=0, pad=6)
    return ax


def quality(tree: Hierarchy, *, ax: Axes | None = None) -> Axes:
    """The modularity of every cut, with the levels marked, and their stability if it is known.

    Args:
        tree: A Hierarchy.
        ax: The axes to draw on. By default those of a new figure.

    Returns:
        The axes.

    Examples:
        >>> import coterie as ct
        >>> ax = ct.plot.quality(ct.hierarchy("karate"))
        >>> ax.get_xlabel()
        'communities, k'
    """
    modularity = _hierarchy(tree, "Quality against k").modularity
    ax = axes_or_new(ax, 6.4, 3.6)
    n, (blue, orange, *_) = len(modularity) - 1, palette.HUES
    ks = np.union1d(np.geomspace(1, n, 2000).round(), tree.levels).astype(int)
    ax.plot(ks, modularity[ks], color=blue, label="modularity")
    if tree.levels:
        label = "supported level" if tree.verdict else "highest"
        ax.plot(tree.levels, modularity[tree.levels], "o", color=blue, label=label)
        best = f"best, k = {tree.best_k:,}"
        ax.axvline(tree.best_k, color=INK, linewidth=0.8, linestyle="--", zorder=1, label=best)
    if stability := tree.stability:
        ax.plot(list(stability), list(stability.values()), "D", color=orange, label="stability")
    ax.set(xscale="log", xlabel="communities, k", ylabel="quality" if stability else "modularity")
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if n <= 1000 else (1,)))
    ax.xaxis.set_major_formatter("{x:,g}")
    ax.xaxis.set_minor_formatter("")
    ax.legend(frameon=False, fontsize="small")
    keep_spines(ax, "left", "bottom")
    return ax


def _hierarchy(tree: Any, figure: str) -> Hierarchy:
    if not isinstance(tree, Hierarchy):
        raise InputError(
            f"{figure} needs a Hierarchy, not a {type(tree).__name__}. Use coterie.hierarchy."
        )
    return tree


def _tip_styles(arrangement: Arrangement, starts: Ints) -> Ints:
    """That of each row's largest community. A row that the cut divides has none."""
    held = map(np.bincount, np.split(arrangement.labels, starts[1:]))
    is_folded, nowhere = len(starts) < arrangement.k, arrangement.result.k
    return arrangement.styles[
        [
            nowhere if is_folded and np.count_nonzero(each) > 1 else int(each.argmax())
            for each in held
        ]
    ]


def _tip_names(arrangement: Arrangement, starts: Ints) -> list[str]:
    """The strongest member of each row, and the row's size."""
    strengths = np.split(arrangement.graph.strengths[arrangement.order], starts[1:])
    places = starts + [each.argmax() for each in strengths]
    leaders = short_texts([arrangement.names[place] for place in places])
    return list(map(_tip_name, leaders, map(len, strengths)))


def _tip_name(leader: str, size: int) -> str:
    if size == 1:
        return leader
    # A name that is a number would be lost beside the size.
    return f"{leader} ({size:,})" if any(map(str.isalpha, leader)) else f"{size:,} nodes"
