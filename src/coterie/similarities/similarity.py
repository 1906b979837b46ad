"""The kind of component that turns a graph into a matrix over its pairs of nodes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.component import Component
from coterie.core.graph import Graph, adjacency_view
from coterie.core.numerics.device import on_host
from coterie.core.numerics.memory import require_dense
from coterie.core.numerics.pairs import PairDistances
from coterie.io import read


@dataclass(frozen=True, repr=False, eq=False)
class Similarity(Component):
    """Its function takes an adjacency matrix, isolated nodes and all, and returns a dense one."""

    dense_copies: float = 1
    uses_gpu: bool = True
    is_distance: bool = False  # whether alike nodes get low values
    caveat: Callable[..., str] | None = None  # given the same arguments, a note for the result
    # Both take the function's arguments. `sparse` gives the strongest pairs, and `obstacle` says
    # why those would not approximate the matrix, if they would not.
    sparse: Callable[..., PairDistances] | None = None
    obstacle: Callable[..., str] | None = None

    def alone(self, source: Any) -> Floats:
        """Compare all pairs of a graph's nodes.

        Args:
            source: Anything that `read` takes. Without it, the call returns a stage for `pipeline`.

        Returns:
            An n x n array, with rows and columns in the order of the graph's nodes.
        """
        graph = read(source)
        require_dense(graph.n_nodes, self.name, self.dense_copies + 1)
        ranks = np.argsort(graph.nodes.order)
        return on_host(self.matrix(graph, graph.nodes.order).take(ranks, 0).take(ranks, 1))

    def matrix(self, graph: Graph, order: Ints) -> Floats:
        """A new matrix on the chosen device, with rows and columns in the given order."""
        if not graph.n_nodes:
            return np.empty((0, 0))
        return self.compute(adjacency_view(graph, order, self.weighted))

    def pairs(self, adjacency: csr_array) -> PairDistances:
        assert self.sparse
        return self.sparse(adjacency, **self.values)

    def sparse_obstacle(self, graph: Graph | None) -> str:
        """Why there is no faithful sparse form, on this graph or on any. Empty if there is one."""
        if not self.sparse:
            return f"{self.name} has no sparse form."
        return self.obstacle(graph.adjacency, **self.values) if graph and self.obstacle else ""

    def notes(self, graph: Graph) -> list[str]:
        note = self.caveat(graph.adjacency, **self.values) if self.caveat else ""
        return [note] if note else []
