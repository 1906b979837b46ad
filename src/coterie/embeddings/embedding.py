"""An embedding as a value, and how the functions that make one are declared."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, frozen
from coterie.core.component import Component, node_vectors
from coterie.core.errors import InputError
from coterie.core.nodes import Nodes
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.units import in_mean_edges
from coterie.io import read

if TYPE_CHECKING:
    import pandas as pd

WORKING_COPIES = 4  # of the n x dim result, in float64


@dataclass(frozen=True, eq=False, repr=False)
class Embedding:
    """A vector for each node: row i of `vectors` belongs to `nodes[i]`.

    Args:
        nodes: The nodes' names, each once.
        vectors: A row of finite numbers for each node.
        method: What made the vectors, as a user would write it.
        seed: The seed with which it ran.

    Examples:
        >>> Embedding(["ann", "bob"], [[0, 1], [2, 3]])
        <Embedding by given: 2 nodes, 2 dimensions>
    """

    nodes: Nodes
    vectors: Floats
    method: str = "given"
    seed: int | None = None

    def __post_init__(self) -> None:
        nodes = Nodes.of(self.nodes)
        try:
            vectors = frozen(self.vectors, np.float64)
        except (TypeError, ValueError):
            raise InputError("An embedding's vectors must be rows of numbers.") from None
        if vectors.ndim != 2 or len(vectors) != len(nodes):
            raise InputError(
                f"An embedding needs a row for each of its {len(nodes):,} nodes, not an array "
                f"of shape {vectors.shape}."
            )
        if not np.isfinite(vectors).all():
            raise InputError("An embedding's vectors must be finite. Replace NaN and infinity.")
        if len(set(nodes)) < len(nodes):
            raise InputError("An embedding names a node twice. Give each node one row.")
        object.__setattr__(self, "nodes", nodes)
        object.__setattr__(self, "vectors", vectors)

    @property
    def dim(self) -> int:
        """The number of dimensions."""
        return int(self.vectors.shape[1])

    def vector(self, node: Any) -> Floats:
        """Look up one node.

        Args:
            node: The node's name.

        Returns:
            Its row of `vectors`.

        Examples:
            >>> Embedding(["ann", "bob"], [[0, 1], [2, 3]]).vector("bob")
            array([2., 3.])
        """
        if node not in self.nodes.positions:
            raise InputError(f"The embedding has no node {node!r}. Its names are in .nodes.")
        return self.vectors[self.nodes.positions[node]]

    def to_frame(self) -> "pd.DataFrame":
        """The vectors as a table.

        Returns:
            A data frame indexed by the nodes' names, with columns x0, x1 and so on.

        Examples:
            >>> Embedding(["ann", "bob"], [[0, 1], [2, 3]]).to_frame()["x1"].to_dict()
            {'ann': 1.0, 'bob': 3.0}
        """
        import pandas as pd

        index = pd.Index(self.nodes.array, name="node", dtype=object)
        return pd.DataFrame(
            self.vectors, index, [f"x{axis}" for axis in range(self.dim)], copy=True
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.vectors, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return f"<Embedding by {self.method}: {len(self.nodes):,} nodes, {self.dim} dimensions>"


@dataclass(frozen=True, repr=False, eq=False)
class Embedder(Component):
    """A way to embed. Called with a graph it gives an `Embedding`, and without, a set-up copy."""

    distance: str = "euclidean"  # between its vectors, in a pipeline that names none

    def alone(self, source: Any, *, k: int | None = None, seed: int = 0) -> Embedding:
        """Embed a graph's nodes.

        Args:
            source: Anything that `read` takes. Without it, the call returns a stage for `pipeline`.
            k: The number of communities, from which some embeddings take their default `dim`.
            seed: The same seed gives the same vectors.

        Returns:
            An `Embedding`, with a vector for each node.
        """
        graph = read(source)
        self._require_room(graph.n_nodes)
        vectors = node_vectors(self, graph, k, seed)
        # A small graph may have fewer dimensions to give than were asked for.
        missing = self.settings.get("dim", vectors.shape[1]) - vectors.shape[1]
        return Embedding(graph.nodes, np.pad(vectors, ((0, 0), (0, missing))), str(self), seed)

    def compute(
        self, data: csr_array, rng: np.random.Generator | None = None, k: int | None = None
    ) -> Floats:
        self._require_room(data.shape[0])
        # k is only used to choose a dimension, so it is not estimated when `dim` is given.
        return super().compute(in_mean_edges(data), rng, k or self.settings.get("dim"))

    def _require_room(self, n_nodes: int) -> None:
        dim = self.settings.get("dim") or suitable_dimension(n_nodes)
        step = f"{self.name} of {n_nodes:,} nodes in {dim:,} dimensions"
        require_memory(WORKING_COPIES * 8.0 * n_nodes * dim, step, "Use a smaller dim.")


def suitable_dimension(n_nodes: int) -> int:
    """The power of two nearest to the square root of n, from 4 to 128."""
    return 2 ** int(np.clip(np.log2(max(n_nodes, 1)) / 2, 2, 7).round())


def normalise_rows(vectors: Floats) -> Floats:
    """Each row at length 1, but for those that are zero up to rounding."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    is_real = lengths > 1e-7 * lengths.max()
    return np.divide(vectors, lengths, out=np.zeros_like(vectors), where=is_real)
