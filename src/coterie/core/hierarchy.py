"""A result that holds nested communities for every k."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from numbers import Integral
from os import PathLike
from typing import Any, Literal, overload

import numpy as np

from coterie.core.arrays import Floats, Ints, Mask, frozen
from coterie.core.changes import Changes, Previous
from coterie.core.confidence import confidence_and_stability
from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.nodes import Nodes
from coterie.core.numerics.disjoint_sets import connected_pieces
from coterie.core.overlaps import add_overlaps
from coterie.core.partition import Partition
from coterie.core.result import Provenance, Result
from coterie.core.size_limits import check_sizes, merge_small, split_large
from coterie.core.trees import cluster_totals, clusters_after, modularity_by_k


@dataclass(frozen=True)
class Verdict:
    """What a method that tests its findings against noise concluded."""

    levels: tuple[int, ...]  # the supported values of k, coarse to fine; none for noise
    best: int  # the recommended one of them, or 1
    reason: str  # for people, with the numbers
    stability: tuple[float, ...] = ()  # of each level: its mean adjusted Rand index with the runs
    test: str | None = None  # the name of the one that decided
    statistic: float | None = None  # of that test
    doubt: float | None = None  # roughly the chance that the test fell the wrong way, up to 0.5
    gradual: bool = False  # there are levels, but their boundaries could as well lie elsewhere

    @property
    def kind(self) -> str:
        """One of "real", "gradual" and "noise"."""
        return ("gradual" if self.gradual else "real") if self.levels else "noise"


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy(Result):
    """A binary tree over a graph's nodes, which can be cut into any number of communities.

    Attributes:
        graph: The graph whose nodes are the leaves.
        merges: n - 1 rows. Row t joins two clusters into the cluster n + t.
        heights: The height of each merge.
        provenance: How the tree was made.
        verdict: Whether the graph differs from noise, and why; None if that was not tested.
        samples: With `confidence=True`, partitions sampled from the posterior, as rows of labels.
            There are equally many for each of `levels`, in that order.
        derived: The graph that the method made from features, signs, layers or modes, or None.
        previous: The earlier communities whose numbers the cuts keep, or None.

    Examples:
        >>> import coterie as ct
        >>> tree = ct.hierarchy("karate")
        >>> [tree.cut(k).k for k in (2, 5)]
        [2, 5]
    """

    graph: Graph
    merges: Ints
    heights: Floats
    provenance: Provenance = field(default_factory=Provenance)
    verdict: Verdict | None = None
    samples: Ints | None = None
    derived: Graph | None = None
    previous: Previous | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "merges", frozen(np.ascontiguousarray(self.merges), np.int64))
        object.__setattr__(self, "heights", frozen(self.heights, np.float64))
        if self.samples is not None:
            object.__setattr__(self, "samples", frozen(self.samples, np.int32))

    @property
    def nodes(self) -> Nodes:
        """The names of the nodes."""
        return self.graph.nodes

    @property
    def analysed(self) -> Graph:
        """The graph that the tree was built on."""
        return self.derived or self.graph

    @property
    def levels(self) -> list[int]:
        """The values of k above 1 that the data supports, coarse to fine.

        A method with no test of its own offers the k of highest modularity.
        """
        if self.verdict:
            return list(self.verdict.levels)
        return [self.best_k] if self.best_k > 1 else []

    @property
    def structured(self) -> bool | None:
        """Whether the graph differs from noise; None if the method does not test that."""
        return bool(self.verdict.levels) if self.verdict else None

    @property
    def best_k(self) -> int:
        """The level that `cut()` starts from."""
        if self.verdict:
            return self.verdict.best
        return int(np.nanargmax(self.modularity.round(12)))

    @cached_property
    def modularity(self) -> Floats:
        """`modularity[k]` is the modularity of `cut(k)`. Entry 0 is NaN."""
        adjacency = self.graph.summable.adjacency
        return frozen(modularity_by_k(self.merges.copy(), adjacency), np.float64)

    @property
    def linkage(self) -> Floats:
        """SciPy's linkage matrix. Leaf i is `nodes[i]`."""
        n = self.graph.n_nodes
        sizes = cluster_totals(self.merges.copy(), np.ones(n))[n:]
        return np.column_stack([np.sort(self.merges, axis=1), self.heights, sizes])

    @property
    def stability(self) -> dict[int, float] | None:
        """For each level, how well independent runs agree with it, from 0 to 1.

        None if the method makes no such runs.
        """
        if self.verdict and len(self.verdict.stability) == len(self.verdict.levels):
            return dict(zip(self.verdict.levels, self.verdict.stability, strict=True))
        # A tree from release 0.1 has no figure of its own, but may have samples.
        if self.samples is None:
            return None
        cuts = map(self.cut, self.levels)
        return {cut.k: float(np.average(cut.stability, weights=cut.sizes)) for cut in cuts}  # type: ignore[arg-type]

    def _inherit_numbers(self, previous: Previous) -> "Hierarchy":
        """The same tree, whose cuts have the numbers of the earlier communities they continue."""
        return replace(self, previous=previous.without_overlaps())

    @property
    def changes(self) -> Changes | None:
        """How `cut()` differs from the `previous` result, if there was one."""
        return None if self.previous is None else communities_of(self).changes

    def without_confidence(self) -> "Hierarchy":
        """The same tree, whose cuts are faster because they compute no confidence.

        Returns:
            A Hierarchy without `samples`.

        Examples:
            >>> import coterie as ct
            >>> tree = ct.hierarchy("karate", confidence=True)
            >>> tree.without_confidence().cut().confidence is None
            True
        """
        return self if self.samples is None else replace(self, samples=None)

    @overload
    def cut(
        self,
        k: int | None = None,
        *,
        min_size: int | None = None,
        max_size: int | None = None,
        overlap: Literal[False] = False,
    ) -> Partition: ...

    @overload
    def cut(
        self,
        k: int | None = None,
        *,
        min_size: int | None = None,
        max_size: int | None = None,
        overlap: bool,
    ) -> Partition | Cover: ...

    def cut(
        self,
        k: int | None = None,
        *,
        min_size: int | None = None,
        max_size: int | None = None,
        overlap: bool = False,
    ) -> Partition | Cover:
        """Exactly k communities, nested in every coarser cut.

        Args:
            k: By default the k that the tree was built for, if any, or else the best level with
                its disconnected pieces set apart, so that each community is connected.
            min_size: Afterwards fold each smaller community into its best neighbour, which
                can leave fewer than k.
            max_size: Open each larger community along the tree, which can leave more than k.
                Folding keeps to this limit too.
            overlap: Give a Cover, in which nodes also join other communities to which they are
                strongly tied, with the strength of each membership.

        Returns:
            A Partition, or with `overlap` a Cover.

        Examples:
            >>> import coterie as ct
            >>> ct.hierarchy("karate").cut(4)
            <Partition: 4 communities of 34 nodes, nested>
        """
        check_sizes(min_size, max_size, overlap)
        k = self.provenance.k if k is None else k
        n, adjacency = self.graph.n_nodes, self.analysed.adjacency
        count = self.best_k if k is None else validate_k(k, n)
        labels = clusters_after(self.merges.copy(), n, n - count)
        if k is None:
            labels = connected_pieces(adjacency.indptr, adjacency.indices, labels)
        strays = None if k is None else find_strays(self.analysed.components, labels)
        provenance = replace(self.provenance, k=k and count)
        if k is not None and self.verdict is None:
            notes = small_component_notes(self.analysed.components, labels)
            provenance = replace(provenance, notes=(*provenance.notes, *notes))
        details = {"provenance": provenance, "graph": self.graph, "derived": self.derived}
        cut = Partition.of(self.nodes, labels, strays=strays, **details)
        if max_size is not None:
            cut = split_large(cut, self.merges[: n - count], max_size)
        if min_size is not None:
            cut = merge_small(cut, min_size, max_size)
        cut = cut._inherit_numbers(self.previous)
        if overlap:
            return add_overlaps(cut)
        if self.samples is None:
            return cut
        by_level = np.split(self.samples, max(len(self.levels), 1))
        # The nearest level on a log scale, with a tie going to the coarser.
        nearest = sum(coarse * fine < count**2 for coarse, fine in pairwise(self.levels))
        confidence, stability = confidence_and_stability(cut.ranks, by_level[nearest])
        return replace(cut, confidence=confidence, stability=stability)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the tree and its graph to one file, which `Hierarchy.load` opens.

        Args:
            path: The file, such as "tree.coterie".

        Examples:
            >>> import coterie as ct
            >>> ct.hierarchy("karate").save("karate.coterie")
        """
        from coterie.io.tree_file import save_tree

        save_tree(self, path)

    @staticmethod
    def load(path: str | PathLike[str]) -> "Hierarchy":
        """Open a tree that `save` wrote, in this release or an earlier one.

        Args:
            path: The file.

        Returns:
            The Hierarchy, with its graph.

        Examples:
            >>> import coterie as ct
            >>> ct.hierarchy("karate").save("karate.coterie")
            >>> ct.Hierarchy.load("karate.coterie").cut(2).k
            2
        """
        from coterie.io.tree_file import load_tree

        return load_tree(path)

    def __repr__(self) -> str:
        return f"<Hierarchy: {self.graph.n_nodes:,} nodes, levels {self.levels}, {self.method}>"


def communities_of(result: Any) -> Any:
    """A hierarchy's recommended cut, without confidence. Anything else is returned as it is."""
    return result.without_confidence().cut() if isinstance(result, Hierarchy) else result


def find_strays(components: Ints, labels: Ints) -> Mask:
    """The nodes whose community also holds part of a component at least three times as large."""
    sizes = np.bincount(components)[components]
    largest = np.zeros(labels.max() + 1, np.int64)
    np.maximum.at(largest, labels, sizes)
    return 3 * sizes <= largest[labels]


def small_component_notes(components: Ints, labels: Ints) -> list[str]:
    """A note on communities of components with at most a third of a main community's size."""
    sizes = np.bincount(components)
    if len(sizes) < 2:
        return []
    in_largest = np.unique(labels[components == sizes.argmax()])
    largest = np.zeros(labels.max() + 1, np.int64)
    np.maximum.at(largest, labels, sizes[components])
    count = int((3 * largest[largest > 0] * len(in_largest) <= sizes.max()).sum())
    note = (
        f"Small components used up {count:,} of the {np.count_nonzero(largest):,} communities. "
        "Ask for more, or use the default method, nested, in which they do not count."
    )
    return [note] if count else []


def validate_k(k: object, n: int) -> int:
    if isinstance(k, bool) or not isinstance(k, Integral) or not 1 <= int(k) <= n:
        raise InputError(f"k must be a whole number from 1 to {n:,} (the nodes), not {k!r}.")
    return int(k)
