"""A graph, or a part of one taken alone, in which OSLOM judges groups of nodes."""

from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._group import Group
from coterie.algorithms.overlapping._oslom_cleanup import (
    add_neighbours,
    clean_group,
    draw_scores,
    regroup,
)
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.csr import entry_rows
from coterie.core.numerics.disjoint_sets import connected_pieces
from coterie.core.numerics.seeds import new_state

Module: TypeAlias = frozenset[int]

SWEEPS = 20
TRIALS = 5
PADDINGS = 3


class Subgraph:
    """Modules go in and come out under the whole graph's node numbers, listed in `names`."""

    def __init__(
        self, adjacency: csr_array, names: Ints, threshold: float, rng: np.random.Generator
    ) -> None:
        self.adjacency, self.names, self.threshold, self.rng = adjacency, names, threshold, rng
        self.weighted = adjacency.nnz > 0 and bool(np.ptp(adjacency.data) > 0)
        self.group = Group.on(adjacency, _surprises(adjacency) if self.weighted else None)
        self.state = new_state(rng)
        # Runs keep meeting the same modules, and one verdict on each is enough.
        self.grow, self.prune = cache(self._grow_module), cache(self._prune_module)

    def within(self, module: Module) -> "Subgraph":
        nodes = self._positions(module)
        part = self.adjacency[nodes][:, nodes]
        return Subgraph(part, self.names[nodes], self.threshold, self.rng)

    def significant_modules(self) -> list[Module]:
        """One run: propose a partition, and clean each of its groups."""
        labels: Ints = np.arange(len(self.names))
        for _ in range(SWEEPS):
            order = self.rng.permutation(len(labels))
            if not regroup(self.group, self.weighted, labels, order, self.state):
                break
        labels = connected_pieces(self.group.indptr, self.group.indices, labels)
        proposals: dict[int, list[int]] = {}
        for name, label in zip(self.names.tolist(), labels.tolist(), strict=True):
            proposals.setdefault(label, []).append(name)
        return list(filter(None, (self.grow(frozenset(nodes)) for nodes in proposals.values())))

    def neighbour_scores(self, module: Module) -> Iterable[tuple[int, float]]:
        """Each neighbour of a module, with its score."""
        self.group.reset(self._positions(module))
        size, reach = len(module), int(self.group.tally["reach"][0])
        drawn = draw_scores(self.group, self.weighted, size, reach, self.state)
        return zip(self.names[self.group.order[size:reach]].tolist(), drawn.tolist(), strict=True)

    def _prune_module(self, module: Module) -> Module:
        """The significant part of a module, which may be none of it."""
        return self._clean_module(self._positions(module), grows=False)

    def _grow_module(self, module: Module) -> Module:
        """A significant module near this one. If there is none, retry with neighbours added."""
        nodes = self._positions(module)
        found = self._clean_module(nodes, grows=True)
        longest = min(3 * self.adjacency.nnz // len(self.names), len(self.names) // 2)
        for _ in range(PADDINGS):
            if found or not longest:
                break
            self.group.reset(nodes)
            add_neighbours(
                self.group, self.weighted, int(self.rng.integers(longest)) + 1, self.state
            )
            found = self._clean_module(self.group.members(), grows=True)
        return found

    def _clean_module(self, nodes: Ints, grows: bool) -> Module:
        """The nodes that survive most successful clean-up trials, if most trials succeed."""
        outcomes: list[Ints] = []
        for trial in range(1, TRIALS + 1):
            clean_group(self.group, self.weighted, nodes, grows, self.threshold, self.state)
            if len(members := self.group.members()):
                outcomes.append(members)
            elif 2 * (trial - len(outcomes)) > TRIALS:
                return frozenset()
        votes = np.bincount(np.concatenate(outcomes))
        kept = self.names[np.flatnonzero(2 * votes > len(outcomes))].tolist()
        return frozenset(kept if len(kept) > 1 else ())

    def _positions(self, module: Module) -> Ints:
        return self.names.searchsorted(sorted(module))


def _surprises(adjacency: csr_array) -> Floats:
    """Each weight over its expectation, the harmonic mean of its two ends' mean weights."""
    rows, weights = entry_rows(adjacency), adjacency.data
    means = adjacency.sum(axis=1) / np.maximum(np.diff(adjacency.indptr), 1)
    return (weights / means[rows] + weights / means[adjacency.indices]) / 2
