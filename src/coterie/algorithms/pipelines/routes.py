"""The three routes from a graph to the distances between its nodes: all of them, or the least."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

from scipy.sparse import csr_array
from scipy.spatial.distance import pdist

from coterie.core.arrays import Floats, Ints
from coterie.core.component import DIMENSION, Component, node_vectors
from coterie.core.graph import Graph, adjacency_view
from coterie.core.notation import Stage
from coterie.core.numerics.device import on_device, on_host
from coterie.core.numerics.dimension import estimated_k
from coterie.core.numerics.eigen import leading_eigenpairs
from coterie.core.numerics.pairs import PairDistances
from coterie.core.numerics.seeds import generator
from coterie.core.numerics.subspace import dominant_eigenpairs, needs_sketch, sketch
from coterie.core.parameter import Parameter, validate_values
from coterie.embeddings.embedding import Embedder, normalise_rows
from coterie.linkages import Linkage
from coterie.linkages.linkage import condensed, real_array, upper_triangle
from coterie.linkages.vector_distances import VectorDistances
from coterie.similarities import Similarity
from coterie.similarities.algebra import symmetrise

Source = TypeVar("Source", bound=Component)
Metric = Callable[[Floats, Floats], float]

DISTANCE = Parameter(
    str,
    "how far apart two vectors are",
    default="euclidean",
    choices=("euclidean", "manhattan", "chebyshev", "cosine"),
)
# Without it, hubs lie far from the rest of their communities (Ng, Jordan and Weiss, 2001).
UNIT_ROWS = Parameter(bool, "whether each node's vector is scaled to length 1", default=True)
ROUTE = Parameter(
    str,
    "whether all pairs of nodes are compared; by default, on a small graph",
    choices=("exact", "sparse"),
)
REFINE = Parameter(
    bool, "whether average linkage puts its misplaced nodes right; by default, on the sparse route"
)


def node_order(graph: Graph, seed: int) -> Ints:
    """The order in which every stage sees the nodes, and so the order that settles ties."""
    return graph.nodes.shuffled(generator(seed))


@dataclass(frozen=True)
class Route(ABC, Generic[Source]):
    """A component, and the settings of whatever turns its output into distances."""

    own_parameters: ClassVar[Mapping[str, Parameter]] = {}

    source: Source
    own_settings: Mapping[str, Any] = field(default_factory=dict)
    metric: Metric | None = None  # a user's function, in place of a named distance

    @abstractmethod
    def distances(self, graph: Graph, k: int | None, seed: int) -> Floats:
        """SciPy's condensed distances between the nodes, taken in their `node_order`."""

    @abstractmethod
    def space(
        self, graph: Graph, order: Ints, adjacency: csr_array, k: int | None, seed: int
    ) -> PairDistances | VectorDistances:
        """The sparse form of `distances`. The adjacency matrix is the graph's, in that order."""

    def sparse_obstacle(self, linkage: Linkage, graph: Graph | None = None) -> str:
        """Why there is no faithful sparse form with this linkage. Empty if there is one."""
        if self.metric or self.values["distance"] not in ("euclidean", "cosine"):
            return "Only the distances euclidean and cosine have a sparse form."
        if not linkage.on_points:
            return f"{linkage.name} has no sparse form for vectors, as ward and average have."
        return ""

    @property
    def parameters(self) -> dict[str, Parameter]:
        declared = {**self.source.parameters, **self.own_parameters}
        if self.metric:
            del declared["distance"]
        return declared

    @property
    def settings(self) -> dict[str, Any]:
        return {**self.source.settings, **self.own_settings}

    @property
    def values(self) -> dict[str, Any]:
        return {name: each.default for name, each in self.parameters.items()} | self.settings

    @property
    def dense_copies(self) -> float:
        """The peak memory in n x n matrices of float64."""
        return max(self.source.dense_copies, 0.5)

    def configured(self, settings: Mapping[str, Any]) -> Self:
        checked = validate_values(str(self), self.parameters, settings)
        own = {name: checked.pop(name) for name in self.own_parameters if name in checked}
        source = self.source.configured(checked)
        return replace(self, source=source, own_settings={**self.own_settings, **own})

    def _between(self, vectors: Floats) -> Floats:
        if self.metric:
            return condensed(real_array(pdist(vectors, self.metric), "Your distances"))
        distance = self.values["distance"]
        if distance == "cosine":
            # Unlike SciPy's cosine distance, this is defined for an isolated node's zero vector.
            return pdist(normalise_rows(vectors) * 0.5**0.5, "sqeuclidean")
        scipy_name = "cityblock" if distance == "manhattan" else distance
        return real_array(pdist(vectors, scipy_name), "The distances between the vectors")

    def _points(self, vectors: Floats, adjacency: csr_array, seed: int) -> VectorDistances:
        if self.values["distance"] == "cosine":
            halves = normalise_rows(vectors) * 0.5**0.5
            return VectorDistances.of(halves, adjacency, generator(seed, 4), exponent=1)
        return VectorDistances.of(vectors, adjacency, generator(seed, 4))

    @property
    def _shown_settings(self) -> dict[str, Any]:
        return {**self.own_settings, **({"distance": "own"} if self.metric else {})}

    def __str__(self) -> str:
        return str(Stage(self.source.name, {**self.source.settings, **self._shown_settings}))


class DirectRoute(Route[Similarity]):
    """The distance of a pair is the largest similarity minus its own."""

    own_parameters: ClassVar = {"route": ROUTE, "refine": REFINE}

    def distances(self, graph: Graph, k: int | None, seed: int) -> Floats:
        return upper_triangle(on_host(_pair_matrix(self.source, graph, seed, is_distance=True)))

    def space(
        self, graph: Graph, order: Ints, adjacency: csr_array, k: int | None, seed: int
    ) -> PairDistances:
        return self.source.pairs(adjacency)

    def sparse_obstacle(self, linkage: Linkage, graph: Graph | None = None) -> str:
        if not linkage.on_pairs:
            return f"{linkage.name} has no sparse form for a similarity, as average has."
        return self.source.sparse_obstacle(graph)

    @property
    def dense_copies(self) -> float:
        return max(self.source.dense_copies, 1.5)


class SpectralRoute(Route[Similarity]):
    """Each node is its row of the similarity's leading eigenvectors, of which there are k."""

    own_parameters: ClassVar = {
        "dim": DIMENSION,
        "unit_rows": UNIT_ROWS,
        "distance": DISTANCE,
        "route": ROUTE,
    }

    def distances(self, graph: Graph, k: int | None, seed: int) -> Floats:
        return self._between(self.vectors(graph, k, seed))

    def vectors(self, graph: Graph, k: int | None, seed: int) -> Floats:
        dim = self._dimension(graph, k, seed)
        similarities = _pair_matrix(self.source, graph, seed, is_distance=False)
        _, vectors = leading_eigenpairs(similarities, dim, generator(seed, 1))
        return normalise_rows(vectors) if self.values["unit_rows"] else vectors

    def space(
        self, graph: Graph, order: Ints, adjacency: csr_array, k: int | None, seed: int
    ) -> VectorDistances:
        dim, rng = self._dimension(graph, k, seed), generator(seed, 1)
        similarities = self.source.pairs(adjacency).similarities
        if not self.values["dim"] and needs_sketch(graph.n_nodes, dim):
            vectors = sketch(similarities, dim, rng)
        else:
            _, vectors = dominant_eigenpairs(similarities, dim, rng)
        del similarities
        vectors = normalise_rows(vectors) if self.values["unit_rows"] else vectors
        return self._points(vectors, adjacency, seed)

    def sparse_obstacle(self, linkage: Linkage, graph: Graph | None = None) -> str:
        return super().sparse_obstacle(linkage) or self.source.sparse_obstacle(graph)

    def _dimension(self, graph: Graph, k: int | None, seed: int) -> int:
        if dim := self.values["dim"] or k:
            return dim
        adjacency = adjacency_view(graph, node_order(graph, seed), weighted=True)
        return estimated_k(adjacency, generator(seed, 2))

    def __str__(self) -> str:
        inner = Stage(self.source.name, self.source.settings)
        return str(Stage("spectral", self._shown_settings, (inner,)))


class EmbeddingRoute(Route[Component]):
    """Each node is its vector in an embedding."""

    own_parameters: ClassVar = {"distance": DISTANCE, "route": ROUTE}

    @property
    def parameters(self) -> dict[str, Parameter]:
        declared = super().parameters
        if isinstance(self.source, Embedder) and "distance" in declared:
            declared["distance"] = replace(DISTANCE, default=self.source.distance)
        return declared

    def distances(self, graph: Graph, k: int | None, seed: int) -> Floats:
        return self._between(self.vectors(graph, k, seed)[node_order(graph, seed)])

    def space(
        self, graph: Graph, order: Ints, adjacency: csr_array, k: int | None, seed: int
    ) -> VectorDistances:
        return self._points(self.vectors(graph, k, seed)[order], adjacency, seed)

    def vectors(self, graph: Graph, k: int | None, seed: int) -> Floats:
        return node_vectors(self.source, graph, k, seed)


def _pair_matrix(similarity: Similarity, graph: Graph, seed: int, *, is_distance: bool) -> Floats:
    """The symmetric matrix of a measure, turned so that it is a distance or a similarity."""
    matrix = symmetrise(on_device(similarity.matrix(graph, node_order(graph, seed))))
    if similarity.is_distance != is_distance:
        largest = matrix.max()
        matrix *= -1
        matrix += largest
    return matrix
