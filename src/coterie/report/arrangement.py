"""The order, colours and places that a result's nodes have in every picture of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, triu

from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.core.kinds import Edges
from coterie.core.numerics.seeds import generator
from coterie.core.partition import Partition
from coterie.core.trees import cluster_totals
from coterie.io import read
from coterie.io.content import Content
from coterie.metrics.groupings import membership_on
from coterie.report import palette
from coterie.report.display_names import node_labels
from coterie.report.force_layout import disc_layout, network_layout, spiral, strengthen_inner_edges
from coterie.report.summary import UNSURE, is_rated

MOST_NODES = 5_000  # a larger network is drawn as its communities
MOST_BUBBLES = 150


class Branches(NamedTuple):
    """A tree laid out in a line, with the larger side of each split first.

    Every community of every cut is then a run of places. When it splits, the larger side carries
    on its branch and the smaller starts a new one, so `cut(k)` begins its runs at `starts[:k]`.
    """

    order: Ints  # the node at each place
    starts: Ints  # this and the rest are by branch
    sizes: Ints  # as it leaves its parent
    parents: Ints

    @classmethod
    def of(cls, tree: Hierarchy) -> "Branches":
        n = tree.graph.n_nodes
        sizes = cluster_totals(tree.merges.copy(), np.ones(n)).astype(np.int64)
        by_size = np.argsort(-sizes[tree.merges], axis=1, kind="stable")
        splits = np.take_along_axis(tree.merges, by_size, axis=1)[::-1]
        begins, counts = [0] * (2 * n - 1), sizes.tolist()
        for cluster, (larger, smaller) in enumerate(splits.tolist(), 1):
            begins[larger] = begins[-cluster]
            begins[smaller] = begins[larger] + counts[larger]
        places = np.array(begins)
        starts = np.r_[0, places[splits[:, 1]]]
        parents = np.r_[0, np.argsort(starts)[places[splits[:, 0]]]]
        return cls(np.argsort(places[:n]), starts, np.r_[n, sizes[splits[:, 1]]], parents)

    def at(self, k: int) -> Ints:
        """The branch that holds each place in `cut(k)`."""
        by_start = np.argsort(self.starts[:k])
        return np.repeat(by_start, np.diff(self.starts[by_start], append=len(self.order)))


@dataclass(frozen=True, eq=False)
class Arrangement:
    """A result with its nodes in a line, community by community.

    A node's place is its position in that line, and arrays here are indexed by place.
    """

    content: Content

    def __post_init__(self) -> None:
        if self.content.result is None:
            raise InputError("A graph has no communities yet. Pass what coterie.detect returns.")
        if self.content.graph is None:
            raise InputError("These communities have no graph with them. Pass it as `graph`.")
        if not self.content.nodes:
            raise InputError("The graph has no nodes, so there is nothing to draw.")

    @classmethod
    def of(cls, subject: Any, k: int | None = None, graph: Any = None) -> "Arrangement":
        """A result or a hierarchy's cut. Communities that have no graph are laid over `graph`."""
        if graph is not None:
            subject = _attach_graph(subject, read(graph))
        return cls(Content.of(subject, k))

    @property
    def result(self) -> Partition | Cover:
        assert self.content.result is not None
        return self.content.result

    @property
    def graph(self) -> Graph:
        return self.content.needed_graph()

    @property
    def tree(self) -> Hierarchy | None:
        """The tree whose cuts can be shown. Overlaps belong to one cut, so a cover has none."""
        return None if isinstance(self.result, Cover) else self.content.tree

    @property
    def k(self) -> int:
        """The cut of the tree that the result is, or that it was made from."""
        return self.result.k if self.tree is None else self.content.k or self.tree.best_k

    @cached_property
    def branches(self) -> Branches | None:
        return None if self.tree is None else Branches.of(self.tree)

    @cached_property
    def order(self) -> Ints:
        if self.branches is not None:
            return self.branches.order
        graph = self.graph.summable
        by_name, strengths = self.content.nodes.order, graph.strengths
        return by_name[np.lexsort((-strengths[by_name], self._primary_communities[by_name]))]

    @cached_property
    def adjacency(self) -> csr_array:
        """With weights as shares of the heaviest."""
        matrix = self.graph.summable.adjacency[self.order][:, self.order]
        matrix.sort_indices()
        matrix.data = matrix.data / matrix.data.max(initial=0)
        return matrix

    @cached_property
    def ties(self) -> Edges:
        """The edges to draw, in order: with their signs and direction, and layers added up."""
        if not (self.graph.directed or self.graph.signed):
            upper = triu(self.adjacency, format="coo")
            return Edges(upper.row, upper.col, upper.data)
        edges, n = self.graph.edges, len(self.order)
        ends = np.argsort(self.order)[np.array([edges.sources, edges.targets])]
        sources, targets = ends if edges.directed else np.sort(ends, axis=0)
        keys = (sources * n + targets) * 2 + (edges.weights < 0)
        keys, rows = np.unique(keys, return_inverse=True)
        weights = np.bincount(rows, edges.weights / abs(edges.weights).max(initial=0))
        return Edges(keys // 2 // n, keys // 2 % n, weights.astype(float), edges.directed)

    @cached_property
    def names(self) -> list[str]:
        labels = node_labels(self.graph)
        return [labels[node] for node in self.order.tolist()]

    @cached_property
    def membership(self) -> csr_array:
        return self.result.membership[self.order].sorted_indices()

    @cached_property
    def unsure(self) -> Mask:
        if not is_rated(self.result, self.tree):
            return np.zeros(len(self.order), bool)
        return np.asarray(self.result.confidence)[self.order] < UNSURE

    @property
    def node_sizes(self) -> Floats:
        """The width of each marker, as a multiple of the usual one. It grows with the degree."""
        degrees = np.diff(self.adjacency.indptr)
        return np.minimum(0.8 + 0.22 * np.sqrt(degrees / (degrees.mean() or 1)), 1.7)

    def shapes(self, styles: Ints) -> np.ndarray:
        """Of markers in these styles. In a two-mode graph, the shape gives the mode instead."""
        if self.graph.modes is None:
            return np.array(palette.ALL_SHAPES)[styles]
        return np.array(palette.MODE_SHAPES)[self.graph.modes.sides[self.order].clip(0)]

    @cached_property
    def labels(self) -> Ints:
        """The community that each node is drawn in, by rank; or the number of them, for none."""
        return self._primary_communities[self.order]

    @cached_property
    def branch_styles(self) -> Ints:
        """A supported level of a few communities sets the hues, or else the largest splits do."""
        tree, branches, hues = self.tree, self.branches, len(palette.HUES)
        assert tree is not None and branches is not None
        finest = max(self.k, tree.best_k)
        enough = [k for k in tree.levels if finest / len(palette.SHAPES) <= k <= hues]
        considered = max(enough) if enough else max(finest, hues)
        largest = 1 + np.argsort(-branches.sizes[1:considered], kind="stable")[: hues - 1]
        return palette.tree_styles(branches.parents, largest)

    @cached_property
    def styles(self) -> Ints:
        """By community, and then one for the nodes in none."""
        if self.branches is None:
            return np.r_[palette.flat_styles(self.result.k), palette.NO_STYLE]
        if self.content.max_size is not None:
            # Each part of an opened community has the colour of the first branch that starts in it.
            firsts = np.unique(self.labels[self.branches.starts], return_index=True)[1]
            return np.r_[self.branch_styles[firsts], palette.NO_STYLE]
        # Of the pieces that a community of the tree was parted into, the largest has its colour.
        cells, counts = np.unique(
            self.labels * self.k + self.branches.at(self.k), return_counts=True
        )
        communities, branches = np.divmod(cells[np.argsort(-counts, kind="stable")], self.k)
        largest = np.unique(branches, return_index=True)[1]
        largest = np.intersect1d(largest, np.unique(communities, return_index=True)[1])
        styles = np.full(self.result.k + 1, palette.NO_STYLE)
        styles[communities[largest]] = self.branch_styles[branches[largest]]
        return styles

    @property
    def colours(self) -> np.ndarray:
        return np.array(palette.ALL_COLOURS)[self.styles[self.labels]]

    @property
    def is_large(self) -> bool:
        return len(self.order) > MOST_NODES

    def points(self, seed: int = 0) -> Floats:
        """Where each node is drawn. In a large network, that is the centre of a bubble."""
        labels, adjacency = self.labels, self.adjacency
        if self.is_large:
            groups = labels if self.branches is None else self.branches.at(MOST_BUBBLES)
            shown, centres, _ = self.bubbles(groups, seed)
            points = np.zeros((groups.max() + 1, 2))
            points[shown] = centres
            return points[groups]
        if self.branches is not None:
            # Stronger springs inside finer communities keep those together too.
            finer = self.branches.at(min(4 * self.k, len(labels) // 4 + 1))
            adjacency = strengthen_inner_edges(adjacency, finer, 3)
        return network_layout(adjacency, labels, generator(seed), self._families(labels))

    def distinct_points(self) -> Floats:
        """As `points`, but nodes fill their bubbles, and those that have none lie around them."""
        if not self.is_large:
            return self.points()
        shown, centres, radii = self.bubbles(self.labels)
        slots = np.searchsorted(shown, self.labels)
        by_slot = np.argsort(slots, kind="stable")
        ranks = np.argsort(by_slot) - np.searchsorted(slots[by_slot], slots)
        rim = (np.hypot(*centres.T) + radii).max() + 2
        return np.r_[centres, [[0, 0]]][slots] + spiral(ranks + rim**2 * (slots == len(shown)))

    def bubbles(self, groups: Ints, seed: int = 0) -> tuple[Ints, Floats, Floats]:
        """The first few of these groups, with the centre and the radius of each."""
        shown = np.unique(groups)[:MOST_BUBBLES]
        places = np.flatnonzero(groups <= shown[-1])
        adjacency, families = self.adjacency[places][:, places], self._families(groups)[places]
        labels = np.searchsorted(shown, groups[places])
        return shown, *disc_layout(adjacency, labels, generator(seed), families)

    def _families(self, groups: Ints) -> Ints:
        if self.branches is None:
            return groups
        return self.branch_styles[self.branches.at(self.k)] % len(palette.HUES)

    @cached_property
    def _primary_communities(self) -> Ints:
        """By node. A node in several communities is drawn in the one most like its neighbours.

        Likeness is the cosine between the node's neighbours and the community's members, so that
        large communities do not take every node.
        """
        if isinstance(self.result, Partition):
            return self.result.ranks
        membership = self.result.membership
        primary = np.full(membership.shape[0], self.result.k)
        entries = membership.tocoo()
        if entries.nnz:
            weights = (self.graph.summable.adjacency @ membership)[entries.row, entries.col]
            ranked = np.lexsort((-weights / np.sqrt(self.result.sizes[entries.col]), entries.row))
            nodes, best = np.unique(entries.row[ranked], return_index=True)
            primary[nodes] = entries.col[ranked[best]]
        return primary


def _attach_graph(groups: Any, graph: Graph) -> Partition | Cover:
    if isinstance(groups, Hierarchy):
        raise InputError("A hierarchy has its own graph. Leave out `graph`, or pass a cut.")
    members = membership_on(groups, graph.nodes).tocsc()
    cover = Cover.of(graph.nodes, np.split(members.indices, members.indptr[1:-1]), graph=graph)
    if (np.diff(cover.membership.indptr) == 1).all():
        return Partition.of(graph.nodes, cover.membership.indices, graph=graph)
    return cover
