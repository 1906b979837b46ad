"""What an output holds, in the shapes that writers and conversions share."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import triu

from coterie.core.arrays import Floats, Ints
from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.core.nodes import Nodes
from coterie.core.partition import Partition
from coterie.core.version import __version__

FORMAT_VERSION = 1


class Table(NamedTuple):
    """Columns of names, as positions in the nodes, and then columns of numbers."""

    names: dict[str, Ints]
    values: dict[str, np.ndarray]  # an empty cell is masked

    @property
    def header(self) -> list[str]:
        return [*self.names, *self.values]

    @property
    def n_rows(self) -> int:
        return len(next(iter(self.names.values())))


@dataclass(frozen=True, eq=False)
class Content:
    """A graph, its communities and the tree that they were cut from, or any of those."""

    nodes: Nodes
    graph: Graph | None = None
    result: Partition | Cover | None = None
    tree: Hierarchy | None = None
    k: int | None = None  # this and the next are what the user asked for
    min_size: int | None = None

    @classmethod
    def of(cls, subject: Any, k: int | None = None, min_size: int | None = None) -> "Content":
        """The content of a graph or a result. A hierarchy is cut as `k` and `min_size` say."""
        if isinstance(subject, Hierarchy):
            cut, k = subject.cut(k, min_size=min_size), k or subject.provenance.k
            return cls(subject.nodes, subject.graph, cut, subject, k, min_size)
        if not isinstance(subject, Graph | Partition | Cover):
            raise InputError(
                f"Expected a Graph, Partition, Cover or Hierarchy, not {type(subject).__name__}. "
                "The result comes first, and then the path."
            )
        if k is not None or min_size is not None:
            raise InputError("Only a hierarchy can be cut. Leave out k and min_size.")
        if isinstance(subject, Graph):
            return cls(subject.nodes, subject)
        return cls(subject.nodes, subject.graph, subject, k=subject.provenance.k)

    def needed_graph(self) -> Graph:
        if self.graph is None:
            raise InputError("These communities have no graph with them. Write them as a table.")
        return self.graph

    @cached_property
    def levels(self) -> dict[int, Ints]:
        """The labels at each of the tree's levels."""
        if self.tree is None:
            return {}
        unrated = replace(self.tree, draws=None)  # spares the work of confidence
        return {k: unrated.cut(k).labels for k in self.tree.levels}

    @property
    def edges(self) -> tuple[Ints, Ints, Floats]:
        """Each edge once: its two ends and its weight."""
        upper = triu(self.needed_graph().adjacency, format="coo")
        return upper.row, upper.col, upper.data

    @property
    def about(self) -> dict[str, Any]:
        """The format's version and the result's provenance, for formats with room for them."""
        about = {"format_version": FORMAT_VERSION, "coterie_version": __version__}
        if self.result is None:
            return about
        made = self.result.provenance
        return about | {
            "coterie_version": made.version,
            "method": made.method,
            "parameters": dict(made.parameters),
            "seed": made.seed,
            "k": self.k,
            "min_size": self.min_size,
            "notes": list(made.notes),
        }

    @cached_property
    def table(self) -> Table:
        """A row for each node, each membership of a cover, or each edge of a bare graph."""
        if self.result is None:
            return self._edge_table()
        if isinstance(self.result, Cover):
            return _membership_table(self.result)
        return Table({"node": np.arange(len(self.nodes))}, self._partition_columns(self.result))

    def node_attributes(self, reserved: Collection[str] = ()) -> dict[str, list[Any]]:
        """The result's columns and then the graph's own, as lists with None for no value."""
        columns: dict[str, list[Any]] = {}
        if isinstance(self.result, Partition):
            columns = {name: values.tolist() for name, values in self.table.values.items()}
        elif self.result is not None:
            matrix = self.result.membership
            groups = [part.tolist() for part in np.split(matrix.indices, matrix.indptr[1:])[:-1]]
            columns["community"] = [min(group, default=None) for group in groups]
            columns["communities"] = [" ".join(map(str, group)) or None for group in groups]
            columns["memberships"] = [len(group) for group in groups]
        if self.graph is not None and self.graph.attributes is not None:
            for title, values in self.graph.attributes.items():
                name = str(title)
                while name in columns or name in reserved:
                    name = f"input_{name}"
                columns[name] = values.astype(object).where(values.notna(), None).tolist()
        return columns

    def _partition_columns(self, partition: Partition) -> dict[str, np.ndarray]:
        columns: dict[str, np.ndarray] = {"community": partition.labels}
        columns |= {f"level_{k}": labels for k, labels in self.levels.items()}
        if partition.strays is not None and partition.strays.any():
            columns["stray"] = partition.strays
        if partition.confidence is not None:
            columns["confidence"] = partition.confidence
        if partition.stability is not None:
            columns["stability"] = partition.stability[partition.labels]
        return columns

    def _edge_table(self) -> Table:
        # A lone node goes in as a loop, which readers drop while they keep the node.
        graph, (sources, targets, weights) = self.needed_graph(), self.edges
        lone = np.flatnonzero(np.diff(graph.adjacency.indptr) == 0)
        ends = {"source": np.r_[sources, lone], "target": np.r_[targets, lone]}
        values = {"weight": np.r_[weights, np.zeros(len(lone))]} if graph.weighted else {}
        return Table(ends, values)


def name_texts(nodes: Nodes) -> list[str]:
    """Each name as text. Names that would fall together, such as 7 and "7", are refused."""
    texts = list(map(str, nodes))
    if len(set(texts)) < len(texts):
        shared = Counter(texts).most_common(1)[0][0]
        raise InputError(f"Two nodes would both be written as {shared!r}. Rename one of them.")
    return texts


def _membership_table(cover: Cover) -> Table:
    matrix = cover.membership
    counts = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(len(counts)), np.maximum(counts, 1))
    community = np.ma.masked_all(len(rows), np.int64)
    community[counts[rows] > 0] = matrix.indices
    return Table({"node": rows}, {"community": community})
