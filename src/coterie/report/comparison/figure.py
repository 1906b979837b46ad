"""The figure of a comparison: the agreement between the answers, beside their consensus."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from coterie.comparison.compared_methods import ComparedMethods
from coterie.report import facts, palette
from coterie.report.arrangement import Arrangement
from coterie.report.comparison import comparison_text
from coterie.report.display_names import short_method_names
from coterie.report.figures.axes import AS_TEXT, INK, one_line, text_width, titled_figure
from coterie.report.figures.network_figure import draw_network

FONT_SIZE, NAME_WIDTH = 8, 48
FRAME: dict[str, Any] = {"fill": False, "color": palette.HUES[1], "lw": 1.8, "clip_on": False}
MOST_WITH_FIGURES = 24  # answers


def comparison_figure(found: ComparedMethods) -> Figure:
    methods = comparison_text.ordered_methods(found)
    names = list(map(one_line, short_method_names(methods, NAME_WIDTH)))
    # In inches. The matrix grows with the methods, so that every name can be read.
    cell = 0.27 if len(methods) <= MOST_WITH_FIGURES else 0.14
    side, margin = max(3.5, cell * len(methods)), max(text_width(x, FONT_SIZE) for x in names) / 72
    width, found_facts = 2.5 * side + margin + 1.5, dict(comparison_text.main_facts(found))
    title = f"{facts.file_name(found.graph) or 'Network'}: {found_facts['Answers']}"
    caption = " ".join(["A frame holds a family of answers.", *comparison_text.warnings(found)])

    figure = titled_figure(width, side + margin + 1.4, title, caption)
    halves = figure.add_gridspec(1, 2, width_ratios=[side + margin + 1, 1.5 * side + 0.5])
    left, ax = (figure.add_subfigure(halves[at]).subplots() for at in (0, 1))
    _draw_agreement(left, found, methods, names)
    ax.set_title(f"Consensus: {found_facts['Consensus']}", size=10)
    draw_network(ax, Arrangement.of(found.consensus))
    return figure


def _draw_agreement(ax: Axes, found: ComparedMethods, methods: list[str], names: list[str]) -> None:
    agreement = found.agreement.loc[methods, methods].to_numpy()
    cells = ax.imshow(agreement, cmap="Blues", vmin=0, vmax=1, interpolation="none")
    ax.set_title("Agreement (overlapping NMI)", size=10)
    ax.set_xticks(range(len(names)), names, size=FONT_SIZE, rotation=90, **AS_TEXT)
    ax.set_yticks(range(len(names)), names, size=FONT_SIZE, **AS_TEXT)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.figure.colorbar(cells, ax.inset_axes((1.03, 0, 0.03, 1))).ax.tick_params(labelsize=FONT_SIZE)
    if len(methods) <= MOST_WITH_FIGURES:
        for (row, column), value in np.ndenumerate(agreement):
            text = f"{value:.2f}".removesuffix(".00").replace("0.", ".")
            ink = "white" if value > 0.6 else INK
            ax.text(column, row, text, color=ink, size=7, ha="center", va="center")
    start = -0.5
    for size in map(len, found.families):
        if size > 1:
            ax.add_patch(Rectangle((start, start), size, size, **FRAME))
        start += size
