"""How well communities fit a graph. `graph` is anything that `coterie.read` takes.

A measure of single communities gives their plain mean, or with `each=True` an array in their
order. A fraction of nothing is 0.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.core.aggregation import newman_modularity
from coterie.core.arrays import Floats
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.core.parameter import Parameter, checked_values
from coterie.core.result import Communities
from coterie.io import read
from coterie.metrics import objectives
from coterie.metrics.groupings import (
    as_labels,
    covered,
    grouping,
    require_common_nodes,
    without_empty_groups,
)


class CommunityRow(NamedTuple):
    community: int
    size: int
    internal_density: float
    external_density: float
    conductance: float
    best_connected: list[Any]  # the members with the most weight inside it, most first


def modularity(graph: Any, result: Any) -> float:
    """Newman's Q, with weights. A node in no community counts as one of its own."""
    fit = _Fit.of(graph, result)
    labels = as_labels(fit.membership, "modularity", "lazar_modularity")
    return newman_modularity(fit.graph.adjacency, labels)


def lazar_modularity(graph: Any, result: Any) -> float:
    """The modularity of Lázár, Ábel and Vicsek (2010) for overlaps. It ignores weights."""
    fit = _Fit.of(graph, result)
    return objectives.lazar_modularity(fit.graph.adjacency, fit.membership)


def coverage(graph: Any, result: Any) -> float:
    """The share of the graph's nodes that are in some community."""
    return _summary(covered(_Fit.of(graph, result).membership), each=False)


def conductance(graph: Any, result: Any, *, each: bool = False) -> Any:
    """The share of its members' weight that leaves a community. Lower is better."""
    return _summary(_Fit.of(graph, result).conductance, each)


def normalised_cut(graph: Any, result: Any, *, each: bool = False) -> Any:
    """The normalised cut in the form of Leskovec, Lang and Mahoney (2010), with weights."""
    fit = _Fit.of(graph, result)
    rest = fit.graph.strengths.sum() - fit.total(fit.entries.inner_weights)
    return _summary(fit.conductance + _ratio(fit.cut, rest + fit.cut), each)


def intra_density(graph: Any, result: Any, *, each: bool = False) -> Any:
    """The share of the pairs inside a community that are linked."""
    return _summary(_Fit.of(graph, result).intra_density, each)


def inter_density(graph: Any, result: Any, *, each: bool = False) -> Any:
    """The share of the pairs of a member and a non-member that are linked."""
    return _summary(_Fit.of(graph, result).inter_density, each)


def density(graph: Any, result: Any = None, *, each: bool = False) -> Any:
    """`intra_density`, or without a result the density of the whole graph."""
    if result is not None:
        return intra_density(graph, result, each=each)
    graph = read(graph)
    return 2 * graph.n_edges / max(graph.n_nodes * (graph.n_nodes - 1), 1)


def community_table(
    graph: Any, result: Any, *, members: int = 3, limit: int | None = None
) -> list[CommunityRow]:
    """A row for each community, or for the first `limit`, naming its best-connected `members`."""
    counts = dict.fromkeys(["members", "limit"], Parameter(int, "a count", at_least=0))
    checked_values("community_table", counts, {"members": members, "limit": limit})
    result = result.cut() if isinstance(result, Hierarchy) else result
    fit = _Fit.of(graph, result)
    if limit is not None:
        fit = _Fit(fit.graph, fit.membership[:, :limit])
    entries, nodes = fit.entries, fit.graph.nodes
    name_ranks = np.empty(len(nodes), np.int64)
    name_ranks[nodes.order] = np.arange(len(nodes))
    # Single precision hides the rounding that the order of a sum leaves, so ties go by name.
    pull = _ratio(entries.inner_weights, entries.inner_weights.max(initial=0)).astype(np.float32)
    ranked = entries.nodes[np.lexsort((name_ranks[entries.nodes], -pull, entries.groups))]
    sizes = fit.sizes.astype(np.int64)
    best = (
        [nodes[position] for position in ranked[start : start + size][:members]]
        for start, size in zip(np.cumsum(sizes) - sizes, sizes, strict=True)
    )
    columns = sizes, fit.intra_density, fit.inter_density, fit.conductance
    rows = zip(*(column.tolist() for column in columns), best, strict=True)
    numbers = result.numbers.tolist() if isinstance(result, Communities) else count()
    return [CommunityRow(number, *row) for number, row in zip(numbers, rows, strict=False)]


@dataclass(frozen=True)
class _Fit:
    """Communities laid over a graph. Each property has an entry for each community."""

    graph: Graph
    membership: csr_array

    @classmethod
    def of(cls, graph: Any, result: Any) -> "_Fit":
        graph = read(graph)
        groups = grouping(result, graph.nodes)
        require_common_nodes(graph.nodes, groups.nodes)
        membership = groups.on(graph.nodes)
        if (groups.listed or groups.found) and membership.nnz < groups.membership.nnz:
            unknown = next(name for name in groups.nodes if name not in graph.nodes.positions)
            raise InputError(
                f"The communities hold {unknown!r}, which is no node of the graph. "
                "Score them on the graph that they came from."
            )
        return cls(graph.summable, without_empty_groups(membership))

    @cached_property
    def entries(self) -> objectives.MemberEntries:
        return objectives.member_entries(self.graph.adjacency, self.membership)

    def total(self, per_entry: Any) -> Floats:
        return np.bincount(self.entries.groups, per_entry).astype(float)

    @cached_property
    def sizes(self) -> Floats:
        return self.total(None)

    @cached_property
    def cut(self) -> Floats:
        return self.total(
            self.graph.strengths[self.entries.nodes] - self.entries.inner_weights
        ).clip(0)

    @property
    def conductance(self) -> Floats:
        return _ratio(self.cut, self.total(self.graph.strengths[self.entries.nodes]))

    @property
    def intra_density(self) -> Floats:
        return _ratio(self.total(self.entries.inner_edges), self.sizes * (self.sizes - 1))

    @property
    def inter_density(self) -> Floats:
        leaving = (
            np.diff(self.graph.adjacency.indptr)[self.entries.nodes] - self.entries.inner_edges
        )
        return _ratio(self.total(leaving), self.sizes * (self.graph.n_nodes - self.sizes))


def _ratio(parts: Floats, wholes: Any) -> Floats:
    return np.divide(parts, wholes, out=np.zeros(len(parts)), where=wholes > 0)


def _summary(values: np.ndarray, each: bool) -> Any:
    return values if each else float(values.sum() / max(len(values), 1))
