"""A user's own function or array as a stage, with what it gives checked and put in order."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.spatial.distance import squareform

from coterie.algorithms.pipelines.routes import EmbeddingRoute
from coterie.core.arrays import Floats, Ints
from coterie.core.declaration import accepted_arguments
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.embeddings import Embedding
from coterie.linkages.linkage import condensed, point_count, real_array
from coterie.similarities import Similarity


@dataclass(frozen=True)
class UserStage:
    """A user's value, or a function of the graph that makes one and may name `k` and `seed`."""

    value: Any

    def __call__(self, graph: Graph, **context: Any) -> Any:
        if not callable(self.value):
            return self.value
        return self.value(graph, **accepted_arguments(self.value, context))


class UserMatrix(Similarity):
    """Similarities or distances from a `UserStage`."""

    def matrix(self, graph: Graph, order: Ints) -> Floats:
        subject = "Your distances" if self.is_distance else "Your similarities"
        given, rows, columns = self.function(graph), order, order
        if _is_frame(given):
            rows = _positions(given.index, graph, subject)[order]
            columns = _positions(given.columns, graph, subject)[order]
            matrix = real_array(given, subject)[np.ix_(rows, columns)]
            return squareform(condensed(matrix)) if self.is_distance else matrix
        matrix = real_array(given.toarray() if issparse(given) else given, subject)
        if self.is_distance:
            matrix = squareform(condensed(matrix))
        if matrix.shape != (n := graph.n_nodes, n):
            raise InputError(
                f"{subject} have the shape {matrix.shape}, but the graph has {n:,} nodes. Give a "
                "row and a column for each, in the order of graph.nodes."
            )
        return matrix[np.ix_(rows, columns)]


class UserEmbeddingRoute(EmbeddingRoute):
    """Vectors from a `UserStage`, either in the order of the nodes or keyed by their names."""

    def vectors(self, graph: Graph, k: int | None, seed: int) -> Floats:
        given = self.source.function(graph, k=k, seed=seed)
        names: Iterable[Any] | None = None
        if isinstance(given, Embedding):
            names = given.nodes
        elif isinstance(given, Mapping):
            names, given = list(given), list(given.values())
        elif _is_frame(given):
            names = given.index
        vectors = real_array(given.toarray() if issparse(given) else given, "Your vectors")
        if names is not None:
            vectors = vectors[_positions(names, graph, "Your vectors")]
        if vectors.ndim not in (1, 2) or len(vectors) != graph.n_nodes or not vectors.size:
            raise InputError(
                f"Your vectors have the shape {vectors.shape}, but the graph has "
                f"{graph.n_nodes:,} nodes. Give a row for each, in the order of graph.nodes."
            )
        return vectors.reshape(graph.n_nodes, -1)


def run_user_linkage(function: Callable[[Floats], Any], distances: Floats) -> Floats:
    n = point_count(distances)
    matrix = real_array(function(distances), "The result of your linkage")
    if (
        matrix.shape != (n - 1, 4)
        or not np.array_equal(np.sort(matrix[:, :2], axis=None), np.arange(2 * n - 2))
        or (matrix[:, :2].max(axis=1) >= n + np.arange(n - 1)).any()
    ):
        raise InputError(
            f"Your linkage must return SciPy's linkage matrix: {n - 1:,} rows of 4 that merge each "
            "cluster once, after it is made."
        )
    # Heights can fall, as those of centroid linkage do, but a hierarchy's never may.
    heights = np.maximum.accumulate(np.maximum(matrix[:, 2], 0))
    return np.column_stack([matrix[:, :2], heights, matrix[:, 3]])


def _is_frame(value: Any) -> bool:
    return hasattr(value, "columns") and hasattr(value, "index")


def _positions(names: Iterable[Any], graph: Graph, subject: str) -> Ints:
    """Where each of the graph's nodes is among the names."""
    names = list(names)
    positions = {name: position for position, name in enumerate(names)}
    if len(positions) < len(names):
        raise InputError(f"{subject} name a node twice. Name each once.")
    if missing := [node for node in graph.nodes if node not in positions]:
        raise InputError(
            f"{subject} lack {len(missing):,} of the graph's nodes, such as {missing[0]!r}. "
            "Name them all, just as graph.nodes does."
        )
    return np.array([positions[node] for node in graph.nodes])
