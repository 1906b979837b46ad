"""The graph that every method works on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array, triu

from coterie.core.arrays import Floats, Ints
from coterie.core.kinds import Edges, Modes, Points
from coterie.core.nodes import Nodes
from coterie.core.numerics.disjoint_sets import connected_pieces
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.scratch import extremes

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
    both_ways: int = 0  # pairs listed in both directions, where not all are

    @property
    def caveats(self) -> tuple[str, ...]:
        """The notes, and a sentence for each kind of row that was dropped or added up."""
        counts = {
            "Loops dropped": self.loops,
            "Edges of weight 0 dropped": self.zero_weights,
            "Rows added to an earlier row for the same pair": self.repeats,
        }
        caveats = [*self.notes, *(f"{kind}: {n:,}." for kind, n in counts.items() if n)]
        if any(re.search(r" \w+=", note) for note in self.notes):
            caveats.append("These keywords go to ct.read, as in ct.detect(ct.read(data, ...)).")
        return tuple(caveats)


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Named nodes and a symmetric adjacency matrix. `coterie.read` builds one from any input.

    The matrix has positive float64 weights, sorted int32 indices and an empty diagonal. It holds
    the sum over both directions and all layers, where that is above 0. `edges` has them apart.
    With millions of edges, weights that are all 1 take no memory, and the arrays may be on disk.
    There, weights that only count repeated rows are float32.

    Attributes:
        nodes: The names of the nodes.
        adjacency: The matrix, with its rows and columns in the order of `nodes`.
        reading: What was read, and what was cleaned on the way.
        attributes: A data frame with a row for each node, in the order of `nodes`, or None.
        ties: The edges, if they have a direction, signs or layers. Use `edges` for any graph.
        modes: The two kinds of node of a two-mode graph, or None.
        points: The coordinates, if the graph joins points to their nearest neighbours.

    Examples:
        >>> import coterie as ct
        >>> graph = ct.read("karate")
        >>> graph.n_nodes, graph.n_edges
        (34, 78)
    """

    nodes: Nodes
    adjacency: csr_array
    reading: Reading = field(default_factory=Reading)
    attributes: "pd.DataFrame | None" = None
    ties: Edges | None = None
    modes: Modes | None = None
    points: Points | None = None

    @property
    def n_nodes(self) -> int:
        """The number of nodes."""
        return len(self.nodes)

    @property
    def n_edges(self) -> int:
        """The number of pairs of nodes that `adjacency` joins."""
        return int(self.adjacency.nnz) // 2

    @property
    def edges(self) -> Edges:
        """Each edge once, with its direction, sign and layer."""
        if self.ties is not None:
            return self.ties
        upper = triu(self.adjacency, format="coo")
        return Edges(upper.row, upper.col, upper.data)

    @property
    def directed(self) -> bool:
        """Whether the edges have a direction."""
        return self.ties is not None and self.ties.directed

    @cached_property
    def signed(self) -> bool:
        """Whether any edge has a negative weight."""
        return self.ties is not None and bool((self.ties.weights < 0).any())

    @property
    def layers(self) -> tuple[str, ...]:
        """The names of the layers, if there are any."""
        return tuple(self.ties.layers.values) if self.ties and self.ties.layers else ()

    @cached_property
    def _weight_range(self) -> tuple[float, float]:
        return extremes(self.adjacency.data)

    @property
    def weighted(self) -> bool:
        """Whether any edge has a weight other than 1."""
        return self._weight_range != (1, 1)

    @cached_property
    def strengths(self) -> Floats:
        """The total weight at each node."""
        return row_sums(self.adjacency.indptr, self.adjacency.data)

    @cached_property
    def summable(self) -> "Graph":
        """The graph, with its weights scaled down if their sums or products could overflow."""
        heaviest = self._weight_range[1]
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


@kernel
def row_sums(indptr: Ints, weights: Floats) -> Floats:
    sums = np.empty(len(indptr) - 1)
    for node in range(len(sums)):
        total = 0.0
        for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            total += weights[edge]
        sums[node] = total
    return sums


def adjacency_view(graph: Graph, order: Ints, weighted: bool) -> csr_array:
    """A private copy of the adjacency matrix, on the nodes of `order`."""
    view = graph.adjacency[order][:, order]
    view.sort_indices()
    weights = view.data.astype(np.float64, copy=False) if weighted else np.ones(view.nnz)
    arrays = weights, view.indices.astype(np.int32), view.indptr.astype(np.int32)
    return csr_array(arrays, shape=view.shape)
