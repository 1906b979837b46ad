"""A graph in which each point is linked to its nearest."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import issparse

from coterie.core.arrays import Floats
from coterie.core.errors import InputError, nearest
from coterie.core.graph import Graph, Reading
from coterie.core.kinds import Points
from coterie.core.nodes import Nodes
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.nearest import METRICS, embedded, neighbour_count, neighbour_graph
from coterie.core.numerics.seeds import generator
from coterie.core.parameter import Parameter
from coterie.core.spelling import option
from coterie.io.readers.options import Options
from coterie.io.readers.text import shown

NEIGHBOURS = Parameter(int, "how many others each point is linked to", at_least=1)
BYTES_PER_VALUE, BYTES_PER_NEIGHBOUR = 40, 80
SWAMPING = 0.9  # a column with this share of the variance decides nearly every distance


def graph_from_points(values: Any, names: Sequence[Any] | None, options: Options) -> Graph:
    """`values` has a row for each point. Without names, the points are numbered from 0."""
    metric = _checked_metric(options)
    coordinates = _coordinates(values)
    n, dimensions = coordinates.shape
    nodes, notes = Nodes.of(range(n) if names is None else names), []
    if not (is_finite := np.isfinite(coordinates).all(axis=1)).all():
        raise InputError(
            f"The point {shown(nodes[int(is_finite.argmin())])} has a missing or infinite value. "
            "Fill it in, or remove the row."
        )
    count = min(int(options.neighbours or neighbour_count(n)), n - 1)
    require_memory(
        BYTES_PER_NEIGHBOUR * n * count, "The neighbours", f"Lower {option('neighbours')}."
    )
    points = embedded(coordinates[nodes.order], metric)
    if metric in ("cosine", "correlation") and not (has_direction := points.any(axis=1)).all():
        raise InputError(
            f"The point {shown(nodes[nodes.order[has_direction.argmin()]])} has no {metric} with "
            f"others, as its values are all alike. Remove it, or pass {option(metric='euclidean')}."
        )
    variances = points.var(axis=0)
    if options.metric is None and dimensions > 2 and variances.max() > SWAMPING * variances.sum():
        notes.append(
            "One coordinate decides nearly all distances. If the units differ, pass "
            f"{option(metric='standardised')}."
        )
    ranks = np.argsort(nodes.order)
    links = neighbour_graph(points, count, generator(0), 1 if metric == "manhattan" else 2)
    return Graph(
        nodes,
        links[ranks][:, ranks].sorted_indices(),
        Reading(format="points", rows=n, notes=tuple(notes)),
        points=Points(coordinates, count, metric),
    )


def _checked_metric(options: Options) -> str:
    if (count := options.neighbours) is not None and not NEIGHBOURS.accepts(count):
        raise InputError(f"{option('neighbours')} takes {NEIGHBOURS.expectation}, not {count!r}.")
    if options.directed:
        raise InputError(f"Points have no direction. Leave out {option('directed')}.")
    metric = str(options.metric or "euclidean").lower().replace("standardized", "standardised")
    if metric not in METRICS:
        raise InputError(f"There is no metric {shown(metric)}. {nearest(metric, METRICS)}")
    return metric


def _coordinates(values: Any) -> Floats:
    if values.ndim not in (1, 2) or 0 in values.shape or values.dtype.kind not in "biuf":
        raise InputError(
            f"Points are rows of real numbers, and these are {values.dtype} of the shape "
            f"{values.shape}. Give each point a row, and each coordinate a column."
        )
    cure = "Reduce the columns first, such as to 50 principal components."
    require_memory(BYTES_PER_VALUE * np.prod(values.shape, dtype=float), "The points", cure)
    dense = values.toarray() if issparse(values) else values
    return np.array(dense, np.float64, order="C").reshape(values.shape[0], -1)
