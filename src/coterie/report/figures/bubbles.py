"""A large network, with a bubble for each of its largest communities."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.patches import Circle, Wedge
from matplotlib.patheffects import withStroke
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.report import palette
from coterie.report.arrangement import MOST_BUBBLES, Arrangement
from coterie.report.figures.axes import BESIDE, DASHED, MUTED, colours_of, fit_view, ink_on
from coterie.report.figures.legend import LegendEntry


def bubble_marks(arrangement: Arrangement) -> list[LegendEntry]:
    count, is_signed = arrangement.result.k, arrangement.graph.signed
    return [
        LegendEntry("heaviest ties", {"color": MUTED, "alpha": 0.5}),
        *[LegendEntry("negative on balance", {"color": palette.NEGATIVE, "linestyle": DASHED})]
        * is_signed,
        LegendEntry.remark("area is size"),
        *[LegendEntry.remark(f"largest {MOST_BUBBLES} of {count:,}")] * (count > MOST_BUBBLES),
    ]


def draw_bubbles(
    ax: Axes, arrangement: Arrangement, styles: Ints | None, seed: int, margin: float
) -> None:
    """With a style for each node, each bubble is a pie chart of those."""
    shown, centres, radii = arrangement.bubbles(arrangement.labels, seed)
    scale = fit_view(ax, centres, radii * 1.02, margin)
    _draw_ties(ax, arrangement, shown, centres)
    colours = colours_of(arrangement.styles[shown])
    if styles is None:
        discs = list(map(Circle, centres, radii))
        ax.add_collection(PatchCollection(discs, facecolors=colours, edgecolors="white", zorder=2))
    else:
        slices = []
        for community, centre, radius in zip(shown, centres, radii, strict=True):
            own, counts = np.unique(styles[arrangement.labels == community], return_counts=True)
            angles = 90 + 360 * np.r_[0, counts.cumsum()] / counts.sum()
            for colour, *span in zip(colours_of(own), angles[:-1], angles[1:], strict=True):
                slices.append(Wedge(centre, radius, *span, facecolor=colour, linewidth=0))
        ax.add_collection(PatchCollection(slices, match_original=True, zorder=2))
    halo = [withStroke(linewidth=2, foreground="white")]
    for number, centre, radius, colour in zip(
        arrangement.result.numbers[shown[shown < arrangement.result.k]],
        centres,
        radii,
        colours,
        strict=False,
    ):
        looks = {"color": ink_on(colour)} if styles is None else {"path_effects": halo}
        if radius * scale > 2.6 * len(str(number)) + 5:
            ax.annotate(f"#{number}", centre, (0, 0), size=8, **looks, **BESIDE)


def _draw_ties(ax: Axes, arrangement: Arrangement, shown: Ints, centres: Floats) -> None:
    """The two heaviest of each bubble, with both directions and both signs added up."""
    ties, count = arrangement.ties, arrangement.result.k + 1
    communities = arrangement.labels[ties.sources], arrangement.labels[ties.targets]
    sums = csr_array((ties.weights, communities), shape=(count, count))[shown][:, shown].toarray()
    sums = (sums + sums.T) * (1 - np.eye(len(shown)))
    heaviest = np.zeros(sums.shape, bool)
    np.put_along_axis(heaviest, np.argsort(-abs(sums))[:, :2], True, axis=1)
    for sign, colour, dashes in (1, MUTED, "-"), (-1, palette.NEGATIVE, DASHED):
        ends = np.argwhere(np.triu(heaviest | heaviest.T) & (sign * sums > 0))
        if len(ends):
            widths = 0.4 + 2.6 * abs(sums[tuple(ends.T)]) / abs(sums).max()
            lines = LineCollection(list(centres[ends]), colors=colour, linewidths=widths, zorder=1)
            lines.set(alpha=0.35, linestyle=dashes)
            ax.add_collection(lines)
