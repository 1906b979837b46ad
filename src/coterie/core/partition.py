"""A result in which every node is in exactly one community."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints, Mask, frozen
from coterie.core.changes import NO_COMMUNITY, Previous
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.nodes import Nodes
from coterie.core.result import Communities, Provenance


@dataclass(frozen=True, eq=False, repr=False)
class Partition(Communities):
    """Disjoint communities, largest first. `Partition.of` builds one.

    They are numbered from 0 in that order, unless they keep the numbers of a `previous` result.

    Attributes:
        nodes: The names of the nodes.
        labels: The number of each node's community, in the order of `nodes`.
        provenance: How the partition was made.
        graph: The graph that the communities were found in, or None.
        strays: For each node, whether it was put in a community that it has no path to.
        confidence: For each node, from 0 to 1; None unless `confidence=True`.
        stability: For each community, largest first, from 0 to 1; None likewise.
        previous: The earlier communities whose numbers these keep, or None.
        derived: The graph that the method made from features, signs, layers or modes, or None.

    Examples:
        >>> import coterie as ct
        >>> found = ct.detect("karate", k=2)
        >>> found.k, len(found.labels)
        (2, 34)
    """

    nodes: Nodes
    labels: Ints
    provenance: Provenance = field(default_factory=Provenance)
    graph: Graph | None = None
    strays: Mask | None = None
    confidence: Floats | None = None
    stability: Floats | None = None
    previous: Previous | None = None
    derived: Graph | None = None

    def __post_init__(self) -> None:
        strays = np.zeros(len(self.nodes)) if self.strays is None else self.strays
        object.__setattr__(self, "strays", frozen(strays, bool))
        for name, dtype in (("labels", np.int64), ("confidence", float), ("stability", float)):
            if (values := getattr(self, name)) is not None:
                object.__setattr__(self, name, frozen(values, dtype))

    @classmethod
    def of(cls, nodes: Iterable[Hashable], labels: Any, **details: Any) -> "Partition":
        """A partition from one label, of any kind, for each node.

        Args:
            nodes: The names of the nodes.
            labels: A label for each, in the same order.
            **details: Other attributes, such as `graph`.

        Returns:
            A Partition, with its communities numbered from 0, largest first.

        Examples:
            >>> import coterie as ct
            >>> ct.Partition.of(["ann", "bo", "cy"], ["x", "y", "y"]).communities
            [['bo', 'cy'], ['ann']]
        """
        nodes, labels = Nodes.of(nodes), np.asarray(labels)
        if labels.shape != (len(nodes),):
            raise InputError(f"There are {len(nodes):,} nodes, but {labels.size:,} labels.")
        return cls(nodes, _ranks_by_size(nodes, labels), **details)

    def _inherit_numbers(self, previous: Previous | None) -> "Partition":
        """The same communities, with the numbers of the earlier ones that they continue."""
        if previous is None:
            return self
        previous = previous.without_overlaps()
        labels = previous.match_numbers(self.membership)[self.ranks]
        return replace(self, labels=labels, previous=previous)

    @cached_property
    def ranks(self) -> Ints:
        """For each node, the place of its community in `communities`, `sizes` and `numbers`."""
        if self.previous is None:
            return self.labels
        return frozen(_ranks_by_size(self.nodes, self.labels), np.int64)

    @property
    def numbers(self) -> Ints:
        """The number of each community, largest first."""
        numbers = np.empty(self.k, np.int64)
        numbers[self.ranks] = self.labels
        return numbers

    @property
    def k(self) -> int:
        """The number of communities."""
        return int(self.ranks.max(initial=-1)) + 1

    @property
    def sizes(self) -> Ints:
        """The number of nodes in each community, largest first."""
        return np.bincount(self.ranks)

    @property
    def members(self) -> list[Ints]:
        """The positions in `nodes` of each community's members, sorted by name."""
        order = self.nodes.order
        grouped = order[np.argsort(self.ranks[order], kind="stable")]
        return np.split(grouped, np.cumsum(self.sizes))[:-1]

    @property
    def membership(self) -> csr_array:
        """A matrix of nodes by communities, with 1 for each member."""
        n = len(self.nodes)
        return csr_array((np.ones(n), self.ranks.copy(), np.arange(n + 1)), shape=(n, self.k))

    @property
    def details(self) -> dict[str, np.ndarray]:
        """The columns of `to_frame` other than the node and its community."""
        columns: dict[str, np.ndarray] = {}
        if self.strays is not None and self.strays.any():
            columns["stray"] = self.strays
        if self.confidence is not None:
            columns["confidence"] = self.confidence
        if self.stability is not None:
            columns["stability"] = self.stability[self.ranks]
        if self.previous is not None:
            columns["previous"] = np.ma.masked_equal(self.previous.labels, NO_COMMUNITY)
            columns["next_number"] = np.full(len(self.nodes), self.next_number)
        return columns

    def memberships(self) -> tuple[Ints, dict[str, np.ndarray]]:
        """The table of `to_frame` as arrays, without loading pandas.

        Returns:
            The position in `nodes` of each row's node, and the other columns by title.

        Examples:
            >>> import coterie as ct
            >>> rows, columns = ct.Partition.of("abc", [5, 7, 7]).memberships()
            >>> rows.tolist(), columns["community"].tolist()
            ([0, 1, 2], [1, 0, 0])
        """
        return np.arange(len(self.nodes)), {"community": self.labels, **self.details}


def _ranks_by_size(nodes: Nodes, labels: np.ndarray) -> Ints:
    """Number groups from 0, largest first. Of equally large ones, the first name decides."""
    groups, n = labels[nodes.order], len(nodes)
    if labels.dtype.kind != "i" or groups.min(initial=0) < 0 or groups.max(initial=0) >= 2 * n:
        groups = np.unique(groups, return_inverse=True)[1]
    numbers = np.full(groups.max(initial=-1) + 1, n, np.int32)
    np.minimum.at(numbers, groups, np.arange(n, dtype=np.int32))  # each group's first name
    used = np.flatnonzero(numbers < n)
    numbers[used[np.lexsort((numbers[used], -np.bincount(groups)[used]))]] = np.arange(len(used))
    ranks = np.empty(n, np.int64)
    ranks[nodes.order] = numbers[groups]
    return ranks
