"""A result in which every node is in exactly one community."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints, Mask, frozen
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.nodes import Nodes
from coterie.core.result import Provenance, Result

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Partition(Result):
    """Disjoint communities, numbered from 0, largest first. `Partition.of` builds one."""

    nodes: Nodes
    labels: Ints  # the community of each node, in the order of `nodes`
    provenance: Provenance = field(default_factory=Provenance)
    graph: Graph | None = None
    strays: Mask | None = None  # per node: it rides along in a community that it has no path to
    confidence: Floats | None = None  # per node, in [0, 1]
    stability: Floats | None = None  # per community, in [0, 1]

    def __post_init__(self) -> None:
        strays = np.zeros(len(self.nodes)) if self.strays is None else self.strays
        object.__setattr__(self, "strays", frozen(strays, bool))
        for name, dtype in (("labels", np.int64), ("confidence", float), ("stability", float)):
            if (values := getattr(self, name)) is not None:
                object.__setattr__(self, name, frozen(values, dtype))

    @classmethod
    def of(cls, nodes: Iterable[Hashable], labels: Any, **details: Any) -> "Partition":
        """A partition from one label, of any kind, for each node."""
        nodes, labels = Nodes.of(nodes), np.asarray(labels)
        if labels.shape != (len(nodes),):
            raise InputError(f"There are {len(nodes):,} nodes, but {labels.size:,} labels.")
        _, first, groups, sizes = np.unique(
            labels[nodes.order], return_index=True, return_inverse=True, return_counts=True
        )
        numbers = np.argsort(np.lexsort((first, -sizes)))
        numbered = np.empty(len(nodes), np.int64)
        numbered[nodes.order] = numbers[groups]
        return cls(nodes, numbered, **details)

    @property
    def k(self) -> int:
        """The number of communities."""
        return int(self.labels.max(initial=-1)) + 1

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)

    @property
    def members(self) -> list[Ints]:
        """The positions in `nodes` of each community's members, sorted by name."""
        order = self.nodes.order
        grouped = order[np.argsort(self.labels[order], kind="stable")]
        return np.split(grouped, np.cumsum(self.sizes))[:-1]

    @property
    def communities(self) -> list[list[Any]]:
        """Lists of node names, largest first."""
        return [self.nodes.array[members].tolist() for members in self.members]

    @property
    def membership(self) -> csr_array:
        """A matrix of nodes by communities, with 1 for each member."""
        n = len(self.nodes)
        return csr_array((np.ones(n), self.labels.copy(), np.arange(n + 1)), shape=(n, self.k))

    def to_frame(self) -> "pd.DataFrame":
        """A row for each node: its community, and what else is known of its place."""
        import pandas as pd

        columns: dict[str, Any] = {"node": self.nodes.array, "community": self.labels}
        if self.strays is not None and self.strays.any():
            columns["stray"] = self.strays
        if self.confidence is not None:
            columns["confidence"] = self.confidence
        if self.stability is not None:
            columns["stability"] = self.stability[self.labels]
        if self.graph is not None and self.graph.modes is not None:
            columns |= {title: each.tolist() for title, each in self.graph.modes.columns.items()}
        return pd.DataFrame(columns)

    def __len__(self) -> int:
        return self.k

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Partition) and self.communities == other.communities

    def __hash__(self) -> int:
        return hash(self.labels[self.nodes.order].tobytes())

    def __repr__(self) -> str:
        return f"<Partition: {self.k:,} communities of {len(self.nodes):,} nodes, {self.method}>"
