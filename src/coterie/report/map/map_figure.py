"""The paper's Figures 1 and 5: a network in which no node or name covers another.

Lengths are in inches.
"""

import textwrap
from collections import Counter
from typing import Any, get_args

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Wedge
from matplotlib.patheffects import withStroke

from coterie.asn.method_map import MethodGroup, MethodMap, Node
from coterie.core.arrays import Floats
from coterie.core.method import Trait
from coterie.report import palette
from coterie.report.figures.axes import ink_on, one_line, text_width

TITLE = "The Algorithm Similarity Network"
NAME_POINTS, KEY_POINTS = 9, 9
RADII = 0.085, 0.17
NAME_HEIGHT, CLEARANCE = 0.17, 0.08
MARGIN, HEADING, FOOTING = 0.3, 0.75, 0.95
WARNING_INK, LETTERS_AN_INCH = "#a8420a", 14
KEY_WIDTH, KEY_LETTERS, KEY_LINE = 3.1, 40, 0.165
EDGE_SHADES = LinearSegmentedColormap.from_list("significance", ["#c0c5cd", "#2b2f36"])
# Before any shade of a hue come a dark grey, and the olive and teal of Paul Tol's muted scheme.
COLOURS = (*palette.HUES, "#444444", "#999933", "#44aa99", *palette.COLOURS[len(palette.HUES) : -1])


def draw_map(found: MethodMap, title: str = TITLE, marked: str = "") -> Figure:
    """The network with a key to its groups. The name of the `marked` node stands out."""
    names = [_name(node) for node in found.nodes]
    strengths = np.sqrt([node.strength for node in found.nodes])
    radii = np.interp(strengths, (0, strengths.max()), (RADII[0] / 2, RADII[1])).clip(RADII[0])
    widths = np.array([1.03 * text_width(name, NAME_POINTS) / 72 for name in names])
    halves = np.c_[np.maximum(widths / 2, radii), radii + NAME_HEIGHT / 2]
    wanted = np.array([(node.x, node.y) for node in found.nodes])
    span = np.sqrt(len(wanted)) * np.array([1.35, 1.05])
    boxes = separate_boxes(
        wanted / np.maximum(wanted.max(axis=0), 0.5) * span, halves + CLEARANCE / 2
    )

    keys = [_key(group, found) for group in found.groups]
    key_height = sum(len(lines) + 0.6 for lines in keys) * KEY_LINE
    boxes -= (boxes - halves).min(axis=0)
    extent = (boxes + halves).max(axis=0)
    room = np.maximum(extent, (6.0, key_height))
    points = boxes + (room - extent) / 2 + (MARGIN, FOOTING + NAME_HEIGHT / 2)
    width = room[0] + 3 * MARGIN + KEY_WIDTH
    letters = int(width * LETTERS_AN_INCH)
    warnings = [
        line for text in map(one_line, found.warnings) for line in textwrap.wrap(text, letters)
    ]
    heading = HEADING + KEY_LINE * len(warnings)
    height = room[1] + heading + FOOTING + MARGIN / 2

    figure = Figure((width, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    _write(axes, MARGIN, height - 0.2, title, 14)
    _write(axes, MARGIN, height - 0.48, _subtitle(found), KEY_POINTS)
    for number, line in enumerate(warnings, 1):
        _write(axes, MARGIN, height - 0.5 - number * KEY_LINE, line, KEY_POINTS, color=WARNING_INK)
    _draw_edges(figure, axes, found, points)
    for node, name, (x, y), radius in zip(found.nodes, names, points, radii, strict=True):
        _draw_node(axes, node.groups, x, y, radius)
        label = _write(axes, x, y - radius - 0.025, name, NAME_POINTS, ha="center")
        if node.method == marked:
            label.set(color="white", bbox={"color": "black", "pad": 1.5})
        else:
            label.set_path_effects([withStroke(linewidth=2.5, foreground="white")])
    left, top = room[0] + 2 * MARGIN, height - heading - 0.1
    for group, lines in zip(found.groups, keys, strict=True):
        _draw_node(axes, (group.number,), left + 0.1, top - 0.06, 0.1)
        for number, line in enumerate(lines):
            colour = "#4a4f57" if number else "black"
            _write(axes, left + 0.3, top - number * KEY_LINE, line, KEY_POINTS, color=colour)
        top -= (len(lines) + 0.6) * KEY_LINE
    return figure


def separate_boxes(wanted: Floats, halves: Floats) -> Floats:
    """Centres near the wanted ones for boxes of these half sizes, so that no two overlap."""
    centres = wanted.copy()
    for _ in range(60):  # Push all overlapping boxes apart at once, which keeps a crowd's shape.
        offsets = centres[:, None] - centres
        depths = halves[:, None] + halves - np.abs(offsets)
        pushes = np.sign(offsets) * depths * (depths == depths.min(axis=2, keepdims=True))
        centres += 0.4 * (pushes * (depths > 0).all(axis=2, keepdims=True)).sum(axis=1)
    # Then each in turn takes the first free place along a spiral, which always ends.
    for box in range(1, len(centres)):
        start, turn = centres[box].copy(), 0
        while (np.abs(centres[box] - centres[:box]) < halves[box] + halves[:box]).all(axis=1).any():
            turn += 1
            centres[box] = start + 0.02 * turn**0.5 * np.array(
                [np.cos(2.4 * turn), np.sin(2.4 * turn)]
            )
    return centres


def _draw_edges(figure: Figure, axes: Any, found: MethodMap, points: Floats) -> None:
    if not found.edges:
        return
    edges = sorted(found.edges, key=lambda edge: edge.z)
    places = dict(zip(found.methods, points, strict=True))
    weights, z = np.array([(edge.weight, edge.z) for edge in edges]).T
    # A few pairs of near twins have a z far above the rest.
    shades = ScalarMappable(PowerNorm(0.5, z[0], max(np.quantile(z, 0.95), z[0] + 1)), EDGE_SHADES)
    lines = [(places[edge.source], places[edge.target]) for edge in edges]
    thickness = 0.3 + 3 * weights / weights.max()
    axes.add_collection(
        LineCollection(lines, colors=shades.to_rgba(z), linewidths=thickness, zorder=1)
    )
    bar = axes.inset_axes((MARGIN, 0.5, 2.2, 0.1), transform=axes.transData)
    scale = figure.colorbar(shades, bar, orientation="horizontal", extend="max")
    scale.set_label("Significance of an edge, z", size=KEY_POINTS)
    bar.locator_params(nbins=4)
    bar.tick_params(labelsize=KEY_POINTS - 1)
    legend = (
        f"An edge's width shows its weight, up to {weights.max():,.0f} graphs.\n"
        "A node's size shows the sum of its weights. Numbers are groups."
    )
    _write(axes, MARGIN + 2.7, 0.62, legend, KEY_POINTS)


def _draw_node(axes: Any, groups: tuple[int, ...], x: float, y: float, radius: float) -> None:
    colours = [COLOURS[(number - 1) % len(COLOURS)] for number in groups] or [palette.GREY]
    angles = 90 + np.linspace(0, 360, len(colours) + 1)
    for colour, start, end in zip(colours, angles, angles[1:], strict=False):
        outline: dict[str, Any] = {"edgecolor": "white", "linewidth": 0.5 * (len(colours) > 1)}
        axes.add_patch(Wedge((x, y), radius, start, end, facecolor=colour, zorder=2, **outline))
    axes.add_patch(Circle((x, y), radius, fill=False, edgecolor="white", linewidth=1, zorder=2))
    if len(groups) == 1:
        ink = ink_on(colours[0])
        _write(axes, x, y, str(groups[0]), 7, color=ink, ha="center", va="center_baseline")


def _write(axes: Any, x: float, y: float, text: str, points: float, **style: Any) -> Any:
    return axes.text(x, y, text, size=points, parse_math=False, **{"va": "top", **style})


def _name(node: Node) -> str:
    several = len(node.groups) > 1
    return f"{node.method} {list(node.groups)}".replace(", ", ",") if several else node.method


def _subtitle(found: MethodMap) -> str:
    return (
        f"{len(found.nodes)} nodes and {len(found.edges):,} edges at delta {found.delta:.2f}, "
        f"from {found.sample.synthetic:,} synthetic and {found.sample.real:,} real graphs"
    )


def _key(group: MethodGroup, found: MethodMap) -> list[str]:
    size = len(group.methods)
    members = (node for node in found.nodes if group.number in node.groups)
    held = Counter(trait for node in members for trait in node.traits if trait in get_args(Trait))
    common = (
        f"{count / size:.0%} {trait.replace('_', ' ')}"
        for trait, count in held.most_common()
        if 2 * count >= size
    )
    stability = "" if group.stability is None else f", stability {group.stability:.2f}"
    details = ", ".join(common), f"such as {', '.join(group.methods[:3])}"
    lines = (line for text in details for line in textwrap.wrap(text, KEY_LETTERS))
    return [f"{size} methods{stability}", *lines]
