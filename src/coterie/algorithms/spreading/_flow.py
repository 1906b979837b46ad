"""Expansion, inflation and pruning: the round that MCL, regularised MCL and LabelRank share."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.edges import lazy_walk
from coterie.algorithms.spreading._propagation import TIED
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.numerics.forests import component_labels
from coterie.core.numerics.kernel import kernel

MAX_ROUNDS = 200
MAX_TARGETS = 300  # like the selection step of van Dongen's program, this bounds a round's cost
MAX_PASSED = 1000  # the entries of a row that its neighbours read; only a hub has more
BATCH_WORK = 5_000_000  # The kernel returns after this many products, so that Ctrl-C works.


class Flow(NamedTuple):
    """The arrays of a CSR matrix whose rows sum to 1: where each node's flow goes."""

    indptr: Ints
    targets: Ints
    shares: Floats

    @classmethod
    def of(cls, adjacency: csr_array) -> "Flow":
        walk = lazy_walk(adjacency)
        return cls(walk.indptr.astype(np.int64), walk.indices.astype(np.int32), walk.data)

    def is_top(self) -> Mask:
        """Which entries are the largest of their row."""
        highest = np.maximum.reduceat(self.shares, self.indptr[:-1])
        return self.shares >= TIED * np.repeat(highest, np.diff(self.indptr))

    def trim_hubs(self) -> "Flow":
        """Keep the largest entries of long rows, which would cost a round their length squared."""
        lengths = np.diff(self.indptr)
        if lengths.max() <= MAX_PASSED:
            return self
        is_kept = np.ones(len(self.shares), bool)
        for hub in np.flatnonzero(lengths > MAX_PASSED):
            row = slice(self.indptr[hub], self.indptr[hub + 1])
            is_kept[row][np.argsort(-self.shares[row], kind="stable")[MAX_PASSED:]] = False
        indptr = np.r_[0, np.cumsum(lengths.clip(max=MAX_PASSED))]
        return Flow(indptr, self.targets[is_kept], self.shares[is_kept])


def advance_flow(
    step: Flow, flow: Flow, inflation: float, cutoff: float, active: Mask
) -> tuple[Flow, float]:
    """The active rows of `step @ flow`, inflated and pruned, and the most that an entry moved."""
    n, room = len(active), len(flow.shares) + len(active)
    new = Flow(np.zeros(n + 1, np.int64), np.empty(room, np.int32), np.empty(room))
    done, change = 0, 0.0
    while done < n:
        if new.indptr[done] + n > room:
            room *= 2
            new = Flow(new.indptr, np.resize(new.targets, room), np.resize(new.shares, room))
        done, most = _advance(*step, *flow, *new, inflation, cutoff, active, done)
        change = max(change, most)
    return Flow(new.indptr, new.targets[: new.indptr[n]], new.shares[: new.indptr[n]]), change


def markov_clusters(flow: Flow, inflation: float, step: Flow | None = None) -> Ints:
    """Run the flow until it settles, and group each node with the one that attracts it most.

    Each round multiplies the flow by `step`, or else by itself.
    """
    n = len(flow.indptr) - 1
    everyone = np.ones(n, bool)
    for _ in range(MAX_ROUNDS):
        flow, change = advance_flow(step or flow, flow.trim_hubs(), inflation, 1e-4, everyone)
        if change < 1e-6:
            break
    attractors = np.minimum.reduceat(np.where(flow.is_top(), flow.targets, n), flow.indptr[:-1])
    return component_labels(n, np.arange(n), attractors)


@kernel
def _advance(
    step_indptr: Ints,
    step_targets: Ints,
    step_shares: Floats,
    indptr: Ints,
    targets: Ints,
    shares: Floats,
    new_indptr: Ints,
    new_targets: Ints,
    new_shares: Floats,
    inflation: float,
    cutoff: float,
    active: Mask,
    first: int,
) -> tuple[int, float]:
    """Write new rows from `first` on, until room or the batch runs out. Returns where it got."""
    n = len(active)
    row, reached = np.zeros(n), np.empty(n + 1, np.int32)
    size, change, work = new_indptr[first], 0.0, 0
    for node in range(first, n):
        if size + n > len(new_shares) or work > BATCH_WORK:
            return node, change
        if not active[node]:
            for entry in range(indptr[node], indptr[node + 1]):
                new_targets[size], new_shares[size] = targets[entry], shares[entry]
                size += 1
            new_indptr[node + 1] = size
            continue

        count = 0
        for hop in range(step_indptr[node], step_indptr[node + 1]):
            via, share = step_targets[hop], step_shares[hop]
            work += indptr[via + 1] - indptr[via]
            for entry in range(indptr[via], indptr[via + 1]):
                target = reached[count] = targets[entry]
                count += row[target] == 0
                row[target] += share * shares[entry] + 1e-300  # so that reached is never 0
        total = _inflate(row, reached, count, inflation, cutoff)
        for place in range(count):
            if row[reached[place]] > 0:
                row[reached[place]] /= total
                new_targets[size], new_shares[size] = reached[place], row[reached[place]]
                size += 1
        new_indptr[node + 1] = size

        for entry in range(indptr[node], indptr[node + 1]):
            change = max(change, abs(row[targets[entry]] - shares[entry]))
        for place in range(count):
            row[reached[place]] = 0
    return n, change


@kernel
def _inflate(row: Floats, reached: Ints, count: int, inflation: float, cutoff: float) -> float:
    """Raise a row to a power and zero its small entries, never the largest. Returns its sum."""
    highest, total = 0.0, 0.0
    for place in range(count):
        highest = max(highest, row[reached[place]])
    for place in range(count):
        row[reached[place]] = (row[reached[place]] / highest) ** inflation
        total += row[reached[place]]
    floor = TIED * cutoff * total
    while True:
        n_kept, total = 0, 0.0
        for place in range(count):
            if row[reached[place]] < min(floor, TIED):
                row[reached[place]] = 0
            else:
                n_kept, total = n_kept + 1, total + row[reached[place]]
        if n_kept <= MAX_TARGETS or floor >= TIED:
            return total
        floor *= 1.25
