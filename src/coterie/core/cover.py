"""A result in which a node may be in several communities, or in none."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array

from coterie.core.arrays import Floats, Ints, frozen, is_covered
from coterie.core.changes import Previous
from coterie.core.graph import Graph
from coterie.core.nodes import Nodes
from coterie.core.partition import Partition
from coterie.core.result import Communities, Provenance


@dataclass(frozen=True, eq=False, repr=False)
class Cover(Communities):
    """Communities that may overlap, largest first. `Cover.of` builds one.

    They are numbered from 0 in that order, unless they keep the numbers of a `previous` result.

    Attributes:
        nodes: The names of the nodes.
        members: The positions in `nodes` of each community's members, sorted by name.
        provenance: How the cover was made.
        graph: The graph that the communities were found in, or None.
        strengths: With `overlap=True`, the strength of each of `members`. A node's add up to 1.
        previous: The earlier communities whose numbers these keep, or None.
        lasting_numbers: With `previous`, the number of each community. Use `numbers` to read it.
        partition: With `overlap=True`, the partition that the overlaps were added to.

    Examples:
        >>> import coterie as ct
        >>> cover = ct.detect("karate", k=2, overlap=True)
        >>> cover.k, cover.uncovered
        (2, [])
    """

    nodes: Nodes
    members: tuple[Ints, ...]
    provenance: Provenance = field(default_factory=Provenance)
    graph: Graph | None = None
    strengths: tuple[Floats, ...] | None = None
    previous: Previous | None = None
    lasting_numbers: Ints | None = None
    partition: Partition | None = None

    @classmethod
    def of(cls, nodes: Iterable[Hashable], members: Iterable[Any], **details: Any) -> "Cover":
        """A cover from groups of positions in `nodes`. Empty and repeated groups are dropped.

        Args:
            nodes: The names of the nodes.
            members: For each community, the positions in `nodes` of its members.
            **details: Other attributes, such as `graph`.

        Returns:
            A Cover, with its communities largest first.

        Examples:
            >>> import coterie as ct
            >>> ct.Cover.of("abcd", [[0, 1], [1, 2, 3]]).communities
            [['b', 'c', 'd'], ['a', 'b']]
        """
        nodes = Nodes.of(nodes)
        ranks = np.argsort(nodes.order)
        ranked = (ranks[group].tolist() for group in distinct_groups(members))
        groups = sorted(map(sorted, ranked), key=lambda group: (-len(group), group))
        return cls(nodes, tuple(frozen(nodes.order[group], int) for group in groups), **details)

    @classmethod
    def _from_strengths(
        cls, partition: Partition, strengths: csc_array, provenance: Provenance
    ) -> "Cover":
        """From a matrix of nodes by the partition's communities, which holds the strengths."""
        nodes, previous = partition.nodes, partition.previous
        ranked = strengths[nodes.order].sorted_indices()
        groups, shares = (
            np.split(each, ranked.indptr[1:])[:-1] for each in (ranked.indices, ranked.data)
        )
        order = sorted(range(len(groups)), key=lambda at: (-len(groups[at]), groups[at].tolist()))
        members = tuple(frozen(nodes.order[groups[at]], int) for at in order)
        kept = tuple(frozen(shares[at], float) for at in order)
        numbers = None if previous is None else frozen(partition.numbers[order], np.int64)
        return cls(nodes, members, provenance, partition.graph, kept, previous, numbers, partition)

    def _inherit_numbers(self, previous: Previous | None) -> "Cover":
        """The same communities, with the numbers of the earlier ones that they continue."""
        if previous is None:
            return self
        numbers = frozen(previous.match_numbers(self.membership), np.int64)
        return replace(self, previous=previous, lasting_numbers=numbers, partition=None)

    @property
    def numbers(self) -> Ints:
        """The number of each community, largest first."""
        return np.arange(self.k) if self.lasting_numbers is None else self.lasting_numbers

    @property
    def k(self) -> int:
        """The number of communities."""
        return len(self.members)

    @property
    def sizes(self) -> Ints:
        """The number of nodes in each community, largest first."""
        return np.array([len(members) for members in self.members], dtype=np.int64)

    @property
    def membership(self) -> csr_array:
        """A matrix of nodes by communities, with 1 for each member."""
        return membership_matrix(self.members, len(self.nodes))

    @property
    def uncovered(self) -> list[Any]:
        """The names of the nodes that are in no community."""
        return self.nodes.array[~is_covered(self.membership)].tolist()

    def memberships(self) -> tuple[Ints, dict[str, np.ndarray]]:
        """The table of `to_frame` as arrays, without loading pandas.

        Returns:
            The position in `nodes` of each row's node, and the other columns by title. A node in
            no community has one row, which is masked.

        Examples:
            >>> import coterie as ct
            >>> rows, columns = ct.Cover.of("abc", [[0, 1], [1]]).memberships()
            >>> rows.tolist(), columns["community"].tolist()
            ([0, 1, 1, 2], [0, 0, 1, None])
        """
        nodes = np.concatenate([np.empty(0, np.int64), *self.members])
        columns = {"community": np.repeat(self.numbers, self.sizes)}
        if self.strengths is not None:
            columns["strength"] = np.concatenate([np.empty(0), *self.strengths])
        if self.previous is not None:
            columns["next_number"] = np.full(len(nodes), self.next_number)
        uncovered = np.setdiff1d(np.arange(len(self.nodes)), nodes)
        rows = np.r_[nodes, uncovered]
        order = np.argsort(rows, kind="stable")
        return rows[order], {
            title: np.ma.array(np.pad(values, (0, len(uncovered)))[order], mask=order >= len(nodes))
            for title, values in columns.items()
        }


def distinct_groups(groups: Iterable[Any]) -> list[Ints]:
    """Each group as a sorted array, without empty groups and repeats."""
    arrays = (
        np.unique(np.asarray(group if isinstance(group, np.ndarray) else list(group), np.int64))
        for group in groups
    )
    return list({array.tobytes(): array for array in arrays if len(array)}.values())


def membership_matrix(groups: Iterable[Ints], n: int) -> csr_array:
    """A matrix of n nodes by groups, with 1 for each member."""
    groups = list(groups)
    rows = np.concatenate([np.empty(0, np.int64), *groups])
    columns = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=(n, len(groups)))
