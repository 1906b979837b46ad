"""The undirected, weighted graph that every method works on."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.nodes import Nodes
from coterie.core.numerics.disjoint_sets import connected_pieces

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Reading:
    """What was read, and what was cleaned on the way."""

    source: str = ""
    format: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)  # role -> the column used for it
    rows: int = 0
    loops: int = 0  # rows dropped
    zero_weights: int = 0  # rows dropped
    repeats: int = 0  # rows added to an earlier row for the same pair
    mirrored: int = 0  # edges listed in both directions and counted once
    modes: tuple[int, int] | None = None  # the nodes of each kind, if the input says it has two
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Named nodes and a symmetric adjacency matrix. `coterie.read` builds one from any input.

    The matrix has positive float64 weights, sorted int32 indices and an empty diagonal.
    """

    nodes: Nodes
    adjacency: csr_array
    reading: Reading = field(default_factory=Reading)
    attributes: "pd.DataFrame | None" = None  # a row for each node, in the order of `nodes`

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def n_edges(self) -> int:
        return int(self.adjacency.nnz) // 2

    @cached_property
    def weighted(self) -> bool:
        """Whether any edge has a weight other than 1."""
        return bool((self.adjacency.data != 1).any())

    @cached_property
    def strengths(self) -> Floats:
        """The total weight at each node."""
        return self.adjacency @ np.ones(self.n_nodes)

    @cached_property
    def summable(self) -> "Graph":
        """The graph, with its weights scaled down if their sums or products could overflow."""
        heaviest = self.adjacency.data.max(initial=0)
        return self if heaviest < 1e100 else replace(self, adjacency=self.adjacency / heaviest)

    @cached_property
    def components(self) -> Ints:
        """The connected component of each node."""
        together = np.zeros(self.n_nodes, np.int64)
        return connected_pieces(self.adjacency.indptr, self.adjacency.indices, together)

    def _repr_html_(self) -> str:
        from coterie.report.notebook import graph_display

        return graph_display(self)

    def __repr__(self) -> str:
        edges = "weighted edges" if self.weighted else "edges"
        return f"<Graph: {self.n_nodes:,} nodes, {self.n_edges:,} {edges}>"


def adjacency_view(graph: Graph, order: Ints, weighted: bool) -> csr_array:
    """A private copy of the adjacency matrix, on the nodes of `order`."""
    view = graph.adjacency[order][:, order]
    view.sort_indices()
    weights = view.data if weighted else np.ones(view.nnz)
    arrays = weights, view.indices.astype(np.int32), view.indptr.astype(np.int32)
    return csr_array(arrays, shape=view.shape)
