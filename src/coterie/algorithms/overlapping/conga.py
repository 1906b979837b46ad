from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._betweenness import betweenness
from coterie.algorithms.overlapping._links import edge_ends, pair_limit, require_few_pairs
from coterie.core import progress
from coterie.core.arrays import Ints, Mask
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.numerics.forests import component_labels
from coterie.core.parameter import Parameter

EXACT_WORK = 200_000_000  # nodes x edges x edges, up to which paths are counted after every move
MAX_PAIRS = 1_000_000
MIN_COUNTS = 30  # no batch is more than one in this many of the edges


@algorithm(
    family="overlapping",
    output="cover",
    weighted=False,
    traits=["overlapping", "spreading"],
    parameters={
        "k": COMMUNITY_COUNT,
        "batch": Parameter(
            int, "the moves made between counts of shortest paths; by default by size", at_least=1
        ),
    },
    citation="Gregory (2007), PKDD",
    simplifies=f"where nodes × edges² exceeds {EXACT_WORK:,}, several moves are made between "
    "counts of shortest paths, unless batch=1.",
    limit=pair_limit(MAX_PAIRS),
    max_nodes=2_000,
    max_edges=30_000,
)
def conga(adjacency: csr_array, batch: int | None) -> Callable[..., list[Ints]]:
    """Girvan–Newman that may also split a node in two, where more shortest paths cross it."""
    require_few_pairs(adjacency, "conga", MAX_PAIRS)
    divisions = _divisions(_Piece(np.arange(adjacency.shape[0]), edge_ends(adjacency), batch))
    levels = [next(divisions)]

    def level(k: int) -> list[Ints]:
        # With k below the number of components, the smallest share a community.
        if k < len(levels[0]):
            components = sorted(levels[0], key=len, reverse=True)
            return [*components[: k - 1], np.concatenate(components[k - 1 :])]
        while len(levels[-1]) < k:
            levels.append(next(divisions))
        return next(groups for groups in levels if len(groups) >= k)

    return level


class _Piece:
    """A graph on copies of nodes. `nodes` names the original of each copy."""

    def __init__(self, nodes: Ints, ends: Ints, batch: int | None) -> None:
        self.nodes, self.ends, self.batch = nodes, ends, batch

    @cached_property
    def community(self) -> Ints:
        return np.unique(self.nodes)

    @cached_property
    def labels(self) -> Ints:
        return component_labels(len(self.nodes), *self.ends.T)

    @property
    def is_broken(self) -> bool:
        return bool(self.labels.any())

    @cached_property
    def plan(self) -> tuple[float, Ints, Mask]:
        """The best move's betweenness; the next moves (edges, then nodes); the ends that move."""
        n, m = len(self.nodes), len(self.ends)
        size = min(m, self.batch or 1 + min(n * m * m // EXACT_WORK, m // MIN_COUNTS))
        rated = betweenness(self.ends, n, size)
        scores = np.concatenate([rated.edges, rated.splits]).round(6)
        moves = np.argsort(-scores, kind="stable")[:size]
        return scores[moves[0]], _compatible(moves, self.ends), rated.moved

    def components(self) -> list["_Piece"]:
        if not self.is_broken:
            return [self]
        pieces = []
        for label in range(self.labels.max() + 1):
            is_inside = self.labels == label
            ends = (np.cumsum(is_inside) - 1)[self.ends[is_inside[self.ends[:, 0]]]]
            pieces.append(_Piece(self.nodes[is_inside], ends, self.batch))
        return pieces

    def apply_moves(self) -> "_Piece":
        """The piece after its planned moves, or after the first of them that breaks it."""
        planned = len(self.plan[1])
        after = self._after(planned)
        if planned > 1 and after.is_broken:
            first = bisect_left(range(planned), True, key=lambda n: self._after(n).is_broken)
            return self._after(first)
        return after

    def _after(self, count: int) -> "_Piece":
        _, moves, moved = self.plan
        is_made = np.zeros(len(self.ends) + len(self.nodes), bool)
        is_made[moves[:count]] = True
        is_cut, is_split = is_made[: len(self.ends)], is_made[len(self.ends) :]
        copies = len(self.nodes) - 1 + np.cumsum(is_split)
        ends = np.where(is_split[self.ends] & moved, copies[self.ends], self.ends)
        nodes = np.concatenate([self.nodes, self.nodes[is_split]])
        return _Piece(nodes, ends[~is_cut], self.batch)


def _compatible(moves: Ints, ends: Ints) -> Ints:
    """Drop each move that shares a node with a better one, which would change its worth most."""
    if len(moves) == 1:
        return moves
    is_cut = (moves < len(ends))[:, None]
    touched = np.where(is_cut, ends[moves % len(ends)], moves[:, None] - len(ends))
    _, first_use, nodes = np.unique(touched.ravel(), return_index=True, return_inverse=True)
    is_first = first_use[nodes].reshape(-1, 2) // 2 == np.arange(len(moves))[:, None]
    return moves[is_first.all(axis=1)]


def _divisions(graph: _Piece) -> Iterator[list[Ints]]:
    """The distinct communities at the start, and each time that a piece breaks."""
    pieces = graph.components()
    while True:
        yield list({piece.community.tobytes(): piece.community for piece in pieces}.values())
        count = len(pieces)
        with progress.step("Cutting edges and splitting nodes") as advance:
            while len(pieces) == count:
                busiest = max((p for p in pieces if len(p.ends)), key=lambda piece: piece.plan[0])
                pieces.remove(busiest)
                pieces += busiest.apply_moves().components()
                advance(1)
