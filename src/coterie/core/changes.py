"""Numbers that follow communities from one result to the next, and the record of what changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array

from coterie.core.arrays import Ints, first_of_each, is_covered

NO_COMMUNITY = -1
LEAST_OVERLAP = 0.2  # the Jaccard index below which a community does not inherit a number
LEAST_PART = 0.1  # of a community's nodes, to count as a part of its split or merge


@dataclass(frozen=True)
class Changes:
    """How communities differ from earlier ones. Communities are given by their lasting numbers.

    Attributes:
        born: The numbers used for the first time, including those of split parts.
        died: The numbers no longer in use, including those of merged parts.
        split: For each earlier community that split, its parts now.
        merged: For each community that came from a merge, the earlier ones in it.
        moved: How many nodes have another number than before.
        stayed: How many nodes kept their number.
        arrived: How many nodes had no community before.
        left: How many nodes had a community, and now are gone or have none.
        next_number: The lowest number above all that were ever used.

    Examples:
        >>> import coterie as ct
        >>> whole, halves = (ct.Partition.of("abcd", each) for each in ([0] * 4, [0, 0, 1, 1]))
        >>> ct.Timeline.of([whole, halves]).changes[1].split
        {0: (0, 1)}
    """

    born: tuple[int, ...]
    died: tuple[int, ...]
    split: Mapping[int, tuple[int, ...]]
    merged: Mapping[int, tuple[int, ...]]
    moved: int
    stayed: int
    arrived: int
    left: int
    next_number: int


@dataclass(frozen=True, eq=False)
class Previous:
    """Earlier communities, on the nodes of the present graph."""

    membership: csr_array  # present nodes by earlier communities, with each membership's strength
    numbers: Ints  # of those communities, rising; some may have lost all their nodes
    next_number: int
    n_gone: int  # their members that the present graph lacks

    @classmethod
    def of(cls, labels: Ints, numbers: Ints, next_number: int, n_gone: int) -> "Previous":
        """From each present node's earlier number, or `NO_COMMUNITY`."""
        known = labels != NO_COMMUNITY
        columns, starts = np.searchsorted(numbers, labels[known]), np.r_[0, np.cumsum(known)]
        shape = len(labels), len(numbers)
        membership = csr_array((np.ones(len(columns)), columns, starts), shape=shape)
        return cls(membership, numbers, next_number, n_gone)

    @cached_property
    def labels(self) -> Ints:
        """The number of each node's strongest earlier membership, or `NO_COMMUNITY`."""
        labels, entries = np.full(self.membership.shape[0], NO_COMMUNITY), self.membership.tocoo()
        strongest: Any = slice(None)
        if np.diff(self.membership.indptr).max(initial=0) > 1:
            strongest = first_of_each(entries.row, -entries.data, entries.col)
        labels[entries.row[strongest]] = self.numbers[entries.col[strongest]]
        labels.flags.writeable = False
        return labels

    def without_overlaps(self) -> "Previous":
        if np.diff(self.membership.indptr).max(initial=0) <= 1:
            return self
        return self.of(self.labels, self.numbers, self.next_number, self.n_gone)

    def match_numbers(self, membership: csr_array) -> Ints:
        """A number for each column of a matrix of nodes by present communities.

        Pairs of an earlier and a present community are matched by falling Jaccard index, counted
        on the nodes that both results have. Communities that find no match get new numbers.
        """
        shared, before, now = self._overlaps(membership)
        jaccard = shared.data / (before[shared.row] + now[shared.col] - shared.data)
        order = np.lexsort((shared.col, shared.row, -jaccard))
        order = order[jaccard[order] >= LEAST_OVERLAP]
        matches: dict[int, int] = {}
        taken = set()
        for earlier, present in zip(*(each[order].tolist() for each in shared.coords), strict=True):
            if present not in matches and earlier not in taken:
                matches[present] = earlier
                taken.add(earlier)
        numbers = np.full(membership.shape[1], NO_COMMUNITY)
        numbers[list(matches)] = self.numbers[list(matches.values())]
        born = np.flatnonzero(numbers == NO_COMMUNITY)
        numbers[born] = self.next_number + np.arange(len(born))
        return numbers

    def changes(self, membership: csr_array, numbers: Ints) -> Changes:
        """What turned the earlier communities into these, which have these numbers."""
        shared, before, now = self._overlaps(membership)
        earlier, present = self.numbers[shared.row], numbers[shared.col]
        of_earlier, of_present = shared.data / before[shared.row], shared.data / now[shared.col]
        is_split_part = (of_present > 0.5) & (of_earlier >= LEAST_PART)
        is_merged_part = (of_earlier > 0.5) & (of_present >= LEAST_PART)
        same_number = coo_array((earlier == present, shared.coords), shared.shape)
        stayed = int(is_covered((self.membership @ same_number).multiply(membership).tocsr()).sum())
        was_member, is_member = is_covered(self.membership), is_covered(membership)
        return Changes(
            born=tuple(np.setdiff1d(numbers, self.numbers).tolist()),
            died=tuple(np.setdiff1d(self.numbers, numbers).tolist()),
            split=_wholes_with_several_parts(earlier[is_split_part], present[is_split_part]),
            merged=_wholes_with_several_parts(present[is_merged_part], earlier[is_merged_part]),
            moved=int((was_member & is_member).sum()) - stayed,
            stayed=stayed,
            arrived=int((is_member & ~was_member).sum()),
            left=self.n_gone + int((was_member & ~is_member).sum()),
            next_number=max(self.next_number, int(numbers.max(initial=-1)) + 1),
        )

    def _overlaps(self, membership: csr_array) -> tuple[coo_array, Ints, Ints]:
        """The nodes that each pair shares, and the sizes on each side, among the common nodes."""
        earlier = self.membership.sign()
        before, now = is_covered(membership) @ earlier, is_covered(earlier) @ membership
        return (earlier.T @ membership).tocoo(), before, now


def _wholes_with_several_parts(wholes: Ints, parts: Ints) -> dict[int, tuple[int, ...]]:
    grouped: dict[int, list[int]] = {}
    for whole, part in sorted(zip(wholes.tolist(), parts.tolist(), strict=True)):
        grouped.setdefault(whole, []).append(part)
    return {whole: tuple(each) for whole, each in grouped.items() if len(each) > 1}
