"""What the figures share."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from coterie.core.arrays import Floats, Ints
from coterie.report import palette
from coterie.report.display_names import abbreviations

INK, MUTED, FAINT = "#1d2330", "#5b6472", "#e1e4ea"
MARKERS = dict(zip(palette.SHAPES, "oDs^", strict=True))
DASHED = (0, (3, 2))
AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}  # a name may hold $ or _
BESIDE: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "va": "center"}


def axes_or_new(ax: Axes | None, width: float, height: float) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(width, height), layout="constrained")[1]


def titled_figure(width: float, height: float, title: str, caption: str) -> Figure:
    """A figure of this size in inches that stands alone, with its texts wrapped to its width."""
    figure = Figure((width, height), layout="constrained")
    title = textwrap.fill(one_line(title), int(8.5 * width))
    caption = textwrap.fill(one_line(caption), int(15 * width))
    figure.suptitle(title, size=12, weight="bold", x=0.01, ha="left", **AS_TEXT)
    figure.supxlabel(caption, size=8, color=MUTED, x=0.01, ha="left", **AS_TEXT)
    return figure


def size_in_points(ax: Axes) -> tuple[float, float]:
    return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi


def colours_of(styles: Ints) -> np.ndarray:
    return np.array(palette.ALL_COLOURS)[styles]


def ink_on(colour: str) -> str:
    return "white" if palette.is_dark(colour) else INK


def one_line(text: str) -> str:
    """Without line ends or control characters, which an SVG file cannot hold."""
    return "".join(each if each.isprintable() else "\ufffd" for each in " ".join(text.split()))


def short_texts(texts: Sequence[str]) -> list[str]:
    return list(map(one_line, abbreviations(texts, 24)))


def text_width(text: str, size: float) -> float:
    """In typographic points."""
    font = FontProperties(size=size)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def fit_view(ax: Axes, centres: Floats, radii: Floats, margin: float, border: float = 0) -> float:
    """Fit the axes around some discs, and give the typographic points to a unit.

    `border` points stay free on every side, and `margin` more at the right.
    """
    low, high = (centres - radii[:, None]).min(axis=0), (centres + radii[:, None]).max(axis=0)
    size = np.array(size_in_points(ax))
    room = np.maximum(size - (margin, 0), size / 4)
    scale = float((np.maximum(room - 2 * border, room / 2) / (high - low)).min())
    low = (low + high - room / scale) / 2
    high = low + size / scale
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    return scale


def keep_spines(ax: Axes, *sides: str) -> None:
    for side, spine in ax.spines.items():
        spine.set(visible=side in sides, color=MUTED)
    ax.tick_params(color=MUTED)
