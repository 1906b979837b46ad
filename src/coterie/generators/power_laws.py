"""Degrees and community sizes drawn from power laws."""

import numpy as np

from coterie.core.arrays import Floats, Ints
from coterie.core.errors import InputError


def degree_law(mean: float, most: int, exponent: float) -> Floats:
    """The chance of each degree from 0 to `most`, under a power law cut off to have this mean.

    The least degree gets only a part of its weight, which makes the mean exact.
    """
    degrees = np.arange(most + 1.0)
    weights = np.r_[0, degrees[1:] ** -exponent]
    # For each cut-off, the weighted excess over the mean of the degrees from there up. It is zero
    # at the right one.
    excess = np.cumsum((weights * (degrees - mean))[::-1])[::-1]
    if excess[0] > 0:
        raise InputError(
            f"With degrees up to {most}, the mean cannot be as low as {mean:g}. "
            "Raise mean_degree or lower max_degree."
        )
    least = int(np.flatnonzero(excess <= 0)[-1])
    weights[:least] = 0
    if least < mean:
        weights[least] = excess[least + 1] / (mean - least)
    return weights / weights.sum()


def longest_tail(mean: float, most: int, exponent: float) -> int:
    """The largest degree, up to `most`, at which the law can end and still have this mean."""
    degrees = np.arange(1.0, most + 1)
    return int((np.cumsum(degrees**-exponent * (degrees - mean)) < -1e-12).sum())


def draw_degrees(law: Floats, n: int, rng: np.random.Generator) -> Ints:
    """One degree from each n-th of the law, in random order, so that small graphs keep its mean."""
    quantiles = (rng.permutation(n) + rng.random(n)) / n
    return np.searchsorted(np.cumsum(law)[:-1], quantiles, side="right")


def draw_sizes(
    total: int, smallest: int, largest: int, exponent: float, rng: np.random.Generator
) -> Ints:
    """Sizes within the bounds that add up to `total`, largest first. Such sizes must exist."""
    choices = np.arange(smallest, largest + 1)
    weights = choices**-exponent
    sizes = rng.choice(choices, total // smallest, p=weights / weights.sum())
    count = int(np.abs(np.cumsum(sizes) - total).argmin()) + 1
    sizes = sizes[: max(count, -(-total // largest))]
    # What is missing, or too much, is spread over the places that the bounds leave for it.
    missing = total - int(sizes.sum())
    room = largest - sizes if missing > 0 else sizes - smallest
    places = rng.choice(room.sum(), abs(missing), replace=False)
    changes = np.bincount(np.searchsorted(np.cumsum(room), places, "right"), minlength=len(sizes))
    return -np.sort(-sizes - np.sign(missing) * changes)
