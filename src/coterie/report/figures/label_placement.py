"""Names and community numbers on a drawn network, none over a node or over another."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from coterie.core.arrays import Floats
from coterie.report import palette
from coterie.report.arrangement import Arrangement
from coterie.report.figures.axes import AS_TEXT, BESIDE, ink_on, short_texts, text_width

MOST_NUMBERS = 40
MOST_NAMES = 300
BACKING = {"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "pad": 0.3, "linewidth": 0.8}
SIDES = (0, 1), (1, 0), (-1, 0), (0, -1), (0.8, 0.8), (-0.8, 0.8), (0.8, -0.8), (-0.8, -0.8)


class LabelPlacer:
    """Keeps track of the room that is left. `scale` is the typographic points to a unit."""

    def __init__(
        self,
        ax: Axes,
        arrangement: Arrangement,
        points: Floats,
        widths: Floats,
        scale: float,
        margin: float,
    ) -> None:
        self.ax, self.arrangement, self.points, self.widths = ax, arrangement, points, widths
        self.spots = points * scale
        self.view = Bbox(ax.viewLim.get_points() * scale - [[0, 0], [margin, 0]])
        reach = widths[:, None] / 2.5
        self.taken = np.hstack([self.spots - reach, self.spots + reach])

    def name_nodes(self, fills: np.ndarray) -> None:
        """Inside the markers if all fit. Else the strongest first, where there is room."""
        names = short_texts(self.arrangement.names)
        fitting = (text_width(name, 6) + 2 < self.widths[node] for node, name in enumerate(names))
        if all(fitting):
            for name, point, fill in zip(names, self.points, fills, strict=True):
                looks = {"color": ink_on(fill), "size": 6, "zorder": 4, **BESIDE, **AS_TEXT}
                self.ax.annotate(name, point, (0, -0.5), **looks)
            return
        strengths = self.arrangement.adjacency.sum(axis=1)
        for node in np.argsort(-strengths, kind="stable")[:MOST_NAMES]:
            extent = text_width(names[node], 7.5) + 1, 9
            self._place(node, names[node], extent, size=7.5, bbox=BACKING)

    def number_communities(self, in_colour: bool) -> None:
        """Each number goes beside the highest of its members that has room."""
        arrangement = self.arrangement
        members, sizes = arrangement.membership.tocsc(), arrangement.result.sizes[:MOST_NUMBERS]
        for community in np.flatnonzero(sizes >= len(self.points) / 100):
            own = np.flatnonzero(arrangement.labels == community)
            own = own if len(own) else members[:, [community]].indices
            text = f"#{arrangement.result.numbers[community]}"
            colour = palette.COLOURS[
                arrangement.styles[community] if in_colour else palette.NO_STYLE
            ]
            frame = BACKING | {"edgecolor": colour, "pad": 1.2, "alpha": 0.9}
            extent = 1.2 * text_width(text, 8) + 5, 13
            for node in own[np.argsort(-self.points[own, 1], kind="stable")]:
                if self._place(node, text, extent, size=8, weight="bold", bbox=frame):
                    break

    def _place(self, node: Any, text: str, extent: tuple[float, float], **looks: Any) -> bool:
        half = np.array(extent) / 2
        for side in SIDES:
            shift = (half + self.widths[node] / 2 + 0.5) * side
            low, high = self.spots[node] + shift - half, self.spots[node] + shift + half
            covers = ((self.taken[:, :2] < high) & (low < self.taken[:, 2:])).all(axis=1).any()
            if not covers and self.view.contains(*low) and self.view.contains(*high):
                self.taken = np.vstack([self.taken, np.r_[low, high]])
                looks |= BESIDE | AS_TEXT
                self.ax.annotate(text, self.points[node], shift, zorder=4, **looks)
                return True
        return False
