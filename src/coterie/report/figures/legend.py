"""The legend of a network, in a strip at the right of its axes."""

from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from coterie.report import palette
from coterie.report.figures.axes import AS_TEXT, MARKERS, size_in_points

FONT_SIZE = 8
ROW_HEIGHT = 1.4 * FONT_SIZE
MOST_ROWS = 30


class LegendEntry(NamedTuple):
    text: str
    looks: dict[str, Any]  # of a Line2D

    @classmethod
    def marker(cls, text: str, colour: str, shape: str = "circle", **more: Any) -> "LegendEntry":
        size = 4.8 if shape in ("diamond", "square") else 5.6
        looks = {"marker": MARKERS[shape], "markersize": size, "color": colour, "linestyle": ""}
        return cls(text, looks | more)

    @classmethod
    def of_style(cls, text: str, style: int, has_shape: bool = True) -> "LegendEntry":
        shape = palette.ALL_SHAPES[style] if has_shape else "circle"
        return cls.marker(text, palette.ALL_COLOURS[style], shape)

    @classmethod
    def remark(cls, text: str) -> "LegendEntry":
        return cls(text, {"linestyle": ""})


def draw_legend(
    ax: Axes, title: str, groups: list[LegendEntry], total: int, marks: list[LegendEntry]
) -> float:
    """As many of `total` groups as fit, and all the other marks. Gives the width in points."""
    rows = min(int(size_in_points(ax)[1] / ROW_HEIGHT) - 3 - len(marks), MOST_ROWS)
    shown = groups if total <= rows + 1 and total == len(groups) else groups[: max(rows, 1)]
    rest = [LegendEntry.remark(f"and {total - len(shown):,} more")] * (total > len(shown))
    entries = [*shown, *rest, *marks]
    # The texts are set afterwards, as matplotlib leaves out those that start with an underscore.
    legend = ax.legend(
        [Line2D([], [], **entry.looks) for entry in entries],
        ["text"] * len(entries),
        title=title,
        loc="center right",
        alignment="left",
        frameon=False,
        fontsize=FONT_SIZE,
        title_fontproperties={"size": FONT_SIZE, "weight": "bold"},
        labelspacing=0.4,
        handlelength=1.6,
        handletextpad=0.4,
        borderaxespad=0,
    )
    legend.set_in_layout(False)
    legend.get_title().set(**AS_TEXT)
    for text, entry in zip(legend.get_texts(), entries, strict=True):
        text.set(text=entry.text, **AS_TEXT)
    return legend.get_window_extent().width * 72 / ax.figure.dpi
