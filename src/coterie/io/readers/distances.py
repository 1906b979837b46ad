"""Tell a matrix of distances from one of weights, in which a higher entry is a closer tie."""

from typing import Any

import numpy as np

from coterie.core.arrays import Floats
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.spelling import option
from coterie.io.readers.read_options import Options

SAMPLE_NODES = 128
FEWEST_NODES = 5
LEAST_DENSITY = 0.9  # and not 1, as points that coincide are at the distance 0
SURE = 4  # standard deviations
SKEWED = 0.2  # a skewness that deserves a note where the nodes are too few to be sure
_CURE = "turn each distance d into a similarity, such as exp(-d / mean(d))"


def refuse_distances(graph: Graph, matrix: Any, options: Options) -> Graph:
    """The graph, unless the matrix that it was made from has every mark of distances."""
    if options.format is not None or (entries := _sample(graph)) is None:
        return graph
    # A cosine leaves rounding errors on the diagonal.
    is_hollow = np.abs(matrix.diagonal()).max() <= 1e-6 * entries.max()
    if is_hollow and _skewness(entries) < -SURE * _noise(entries) and _is_metric(entries):
        raise InputError(
            "The matrix seems to hold distances, as nodes with like rows have small entries "
            f"between them. A higher weight must mean a closer tie, so {_CURE}, or give the "
            f"points themselves with {option(format='points')}. If it does hold weights, pass "
            f"{option(format='matrix')}."
        )
    return graph


def distance_note(graph: Graph, options: Options) -> list[str]:
    """For any input whose weights have some marks of distances, unless it is said to be weights."""
    if options.format == "matrix" or graph.reading.loops or (entries := _sample(graph)) is None:
        return []
    skewness = _skewness(entries)
    if skewness < -SURE * _noise(entries) or (skewness < -SKEWED and _is_metric(entries)):
        return [f"The weights may be distances, but a higher one counts as closer. If so, {_CURE}."]
    return []


def _sample(graph: Graph) -> Floats | None:
    """The weights among some nodes, if nearly all pairs have one and they are not all equal."""
    n = graph.n_nodes
    if n < FEWEST_NODES or 2 * graph.n_edges < LEAST_DENSITY * n * (n - 1):
        return None
    if graph.modes or graph.points or graph.signed or graph.layers or not graph.weighted:
        return None
    nodes = np.random.default_rng(0).permutation(graph.nodes.order)[:SAMPLE_NODES]
    entries = graph.adjacency[nodes][:, nodes].toarray().astype(np.float64)
    return entries if len(np.unique(entries[entries > 0])) > 1 else None


def _skewness(entries: Floats) -> float:
    """tr(B^3) / tr(B^2)^1.5, where B is the matrix less the effect of each row and column.

    tr(B^3) sums each entry times the inner product of its two nodes' rows. So it is negative if
    nodes with like rows have small entries between them, and positive if they have large ones.
    B is U-centred, which leaves the diagonal out.
    """
    n, scaled = len(entries), entries / entries.max()
    sums = scaled.sum(axis=0)
    centred = scaled - np.add.outer(sums, sums) / (n - 2) + sums.sum() / ((n - 1) * (n - 2))
    np.fill_diagonal(centred, 0)
    size = np.linalg.norm(centred)
    return float((centred * (centred @ centred)).sum() / size**3) if size > 1e-9 else 0.0


def _noise(entries: Floats) -> float:
    """The standard deviation of the skewness where the entries are independent."""
    return float(np.sqrt(6 / len(entries) ** 3))


def _is_metric(entries: Floats) -> bool:
    """Whether the triangle inequality holds, up to the rounding of the entries.

    Fractions need obey it only in their square roots, as squared, cosine and correlation
    distances do. Whole numbers get no such allowance, because they may be counts.
    """
    power, rounding = (0.5, 0.005 * entries.max()) if (entries % 1).any() else (1, 0.5)
    legs = (entries + rounding) ** power
    return all((entries**power <= np.add.outer(via, via)).all() for via in legs)
