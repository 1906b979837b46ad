"""Colours that colour-blind readers can tell apart.

There are nine hues, each in four shades. Shades are harder to tell apart than hues, so each has
its own marker shape too. A style is the number `shade * len(HUES) + hue`.
"""

import numpy as np

from coterie.core.arrays import Floats, Ints

# Okabe and Ito's seven, and the indigo and wine of Paul Tol's muted scheme.
HUES = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#882255",
    "#56b4e9",
    "#d55e00",
    "#332288",
    "#cc79a7",
    "#f0e442",
)
SHAPES = ("circle", "diamond", "square", "triangle-up")
GREY = "#b4bac4"  # for what is in no community
MODE_SHAPES = ("circle", "square")
POSITIVE, NEGATIVE = "#0b5c94", "#c1121f"  # the signs of edges
RAMP = ("#fde725", "#5ec962", "#21918c", "#3b528b", "#440154")  # viridis, for ranges of numbers
LUMA = (0.299, 0.587, 0.114)  # how bright red, green and blue look


def _channels(colour: str) -> Floats:
    return np.array(list(bytes.fromhex(colour[1:])), float)


def _shades(hue: str) -> list[str]:
    """The hue, and then three mixtures with white or black. Dark hues mostly go lighter."""
    channels = _channels(hue)
    brightness = channels @ LUMA
    if brightness < 70:
        shares = (0, 0.45, 0.22, 0.65)
    else:
        shares = (0, 0.45, -0.35, 0.22) if brightness < 190 else (0, -0.3, -0.5, -0.15)
    mixed = (channels + abs(share) * (255 * (share > 0) - channels) for share in shares)
    return ["#" + colour.round().astype(np.uint8).tobytes().hex() for colour in mixed]


COLOURS = (*(colour for shade in zip(*map(_shades, HUES), strict=True) for colour in shade), GREY)
NO_STYLE = len(COLOURS) - 1
# The styles of ranges come after those of groups.
ALL_COLOURS = (*COLOURS, *RAMP)
ALL_SHAPES = (*(shape for shape in SHAPES for _ in HUES), *[SHAPES[0]] * (1 + len(RAMP)))


def is_dark(colour: str) -> bool:
    """Whether text on it should be white."""
    return bool(_channels(colour) @ LUMA < 135)


def flat_styles(count: int) -> Ints:
    """A style for each of some unrelated groups: first all the hues, and then their shades."""
    return np.arange(count) % NO_STYLE


def range_styles(count: int) -> Ints:
    """A style for each of up to five ranges of numbers, from light to dark."""
    return NO_STYLE + 1 + np.linspace(0, len(RAMP) - 1, count).round().astype(np.int64)


def colours(count: int) -> list[str]:
    return [COLOURS[style] for style in flat_styles(count)]


def tree_styles(parents: Ints, new_hues: Ints) -> Ints:
    """A style for each branch of a tree. Branch 0 is the trunk; b leaves `parents[b]`, before b.

    The branches in `new_hues` take the hues in turn. Any other takes the next shade of its
    parent's hue, or a spare hue rather than repeat a shade.
    """
    fresh = {branch: hue for hue, branch in enumerate(new_hues.tolist(), 1)}
    spare = list(range(len(HUES) - 1, len(fresh), -1))
    styles, last_shades = [0], [0] * len(HUES)
    for branch, parent in enumerate(parents.tolist()[1:], 1):
        parent_shade, hue = divmod(styles[parent], len(HUES))
        shade = (last_shades[hue] + 1) % len(SHAPES)
        if branch in fresh:
            styles.append(fresh[branch])
        elif shade == 0 and spare:
            styles.append(spare.pop())
        else:
            last_shades[hue] = (shade + (shade == parent_shade)) % len(SHAPES)
            styles.append(last_shades[hue] * len(HUES) + hue)
    return np.array(styles)
