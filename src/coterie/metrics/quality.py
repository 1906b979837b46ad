"""How well communities fit a graph. A fraction whose denominator is 0 counts as 0."""

from itertools import count
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.core.aggregation import newman_modularity
from coterie.core.arrays import Floats, is_covered
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.hierarchy import communities_of
from coterie.core.parameter import Parameter, validate_values
from coterie.core.result import Communities
from coterie.io import read
from coterie.metrics import objectives
from coterie.metrics.groupings import (
    as_labels,
    grouping,
    require_common_nodes,
    without_empty_groups,
)


class CommunityRow(NamedTuple):
    """A row of `community_table`.

    Attributes:
        community: The community's number.
        size: How many members it has.
        internal_density: Its `intra_density`.
        external_density: Its `inter_density`.
        conductance: Its `conductance`.
        best_connected: The members with the most weight inside it, most first.

    Examples:
        >>> import coterie as ct
        >>> ct.metrics.community_table([(0, 1), (1, 2)], [[0, 1, 2]])[0].best_connected
        [1, 0, 2]
    """

    community: int
    size: int
    internal_density: float
    external_density: float
    conductance: float
    best_connected: list[Any]


def modularity(graph: Any, result: Any) -> float:
    """The modularity Q of Newman and Girvan (2004), with weights.

    It is the sum over the communities of w / W − (d / 2W)², where w is the weight of the edges
    inside one, d is the total strength of its members, and W is the weight of all edges. A node in
    no community counts as one of its own.

    Args:
        graph: Anything that `coterie.read` takes.
        result: A result, lists of nodes, a mapping from node to label, or a label for each node.

    Returns:
        Q, from −0.5 to 1. Higher is better.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.modularity([(0, 1), (1, 2), (2, 3)], [[0, 1], [2, 3]]), 3)
        0.167
    """
    graph, membership = _graph_and_membership(graph, result)
    labels = as_labels(membership, "modularity", "lazar_modularity")
    return newman_modularity(graph.adjacency, labels)


def lazar_modularity(graph: Any, result: Any) -> float:
    """The modularity of Lázár, Ábel and Vicsek (2010) for overlaps. It ignores weights.

    A member scores (its edges inside − its edges outside) / (its degree × its memberships). A
    community scores the mean over its members, times its `intra_density`.

    Args:
        graph: Anything that `coterie.read` takes.
        result: A result, lists of nodes, a mapping from node to label, or a label for each node.

    Returns:
        The mean over the communities, from −1 to 1. Higher is better.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.lazar_modularity([(0, 1), (1, 2), (2, 3)], [[0, 1], [2, 3]]), 3)
        0.5
    """
    graph, membership = _graph_and_membership(graph, result)
    return objectives.lazar_modularity(graph.adjacency, membership)


def coverage(graph: Any, result: Any) -> float:
    """The share of the graph's nodes that are in some community.

    Args:
        graph: Anything that `coterie.read` takes.
        result: A result, lists of nodes, a mapping from node to label, or a label for each node.

    Returns:
        A share from 0 to 1.

    Examples:
        >>> import coterie as ct
        >>> ct.metrics.coverage([(0, 1), (1, 2), (2, 3)], [[0, 1, 2]])
        0.75
    """
    graph, membership = _graph_and_membership(graph, result)
    return int(is_covered(membership).sum()) / max(graph.n_nodes, 1)


def conductance(graph: Any, result: Any, *, each: bool = False) -> Any:
    """The share of its members' weight that leaves a community. Lower is better.

    It is c / (2w + c), where the edges inside weigh w and those that leave weigh c, as in Leskovec,
    Lang and Mahoney (2010).

    Args:
        graph: Anything that `coterie.read` takes.
        result: A result, lists of nodes, a mapping from node to label, or a label for each node.
        each: Give each community's value, not the mean.

    Returns:
        The mean over the communities, or with `each` an array in their order.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.conductance([(0, 1), (1, 2), (2, 3)], [[0, 1], [2, 3]]), 3)
        0.333
    """
    return _score("conductance", graph, result, each)


def normalised_cut(graph: Any, result: Any, *, each: bool = False) -> Any:
    """The normalised cut in the form of Leskovec, Lang and Mahoney (2010). Lower is better.

    It is c / (2w + c) + c / (2(W − w) + c), where the edges inside a community weigh w, those that
    leave it weigh c, and all edges weigh W.

    Args:
        graph: Anything that `coterie.read` takes.
        result: A result, lists of nodes, a mapping from node to label, or a label for each node.
        each: Give each community's value, not the mean.

    Returns:
        The mean over the communities, or with `each` an array in their order.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.normalised_cut([(0, 1), (1, 2), (2, 3)], [[0, 1], [2, 3]]), 3)
        0.533
    """
    return _score("normalised_cut", graph, result, each)


def intra_density(graph: Any, result: Any, *, each: bool = False) -> Any:
    """The share of the pairs of a community's members that have an edge.

    Args:
        graph: Anything that `coterie.read` takes.
        result: A result, lists of nodes, a mapping from node to label, or a label for each node.
        each: Give each community's value, not the mean.

    Returns:
        The mean over the communities, or with `each` an array in their order.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.intra_density([(0, 1), (1, 2), (2, 3)], [[0, 1], [2, 3]]), 3)
        1.0
    """
    return _score("intra_density", graph, result, each)


def inter_density(graph: Any, result: Any, *, each: bool = False) -> Any:
    """The share of the pairs of a member and a non-member that have an edge.

    Args:
        graph: Anything that `coterie.read` takes.
        result: A result, lists of nodes, a mapping from node to label, or a label for each node.
        each: Give each community's value, not the mean.

    Returns:
        The mean over the communities, or with `each` an array in their order.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.inter_density([(0, 1), (1, 2), (2, 3)], [[0, 1], [2, 3]]), 3)
        0.25
    """
    return _score("inter_density", graph, result, each)


def density(graph: Any, result: Any = None, *, each: bool = False) -> Any:
    """`intra_density`, or without a result the density of the whole graph.

    Args:
        graph: Anything that `coterie.read` takes.
        result: A result, lists of nodes, a mapping from node to label, or a label for each node.
        each: Give each community's value, not the mean.

    Returns:
        The share of the pairs that have an edge, or with `each` an array of such shares.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.density("karate"), 3)
        0.139
    """
    if result is not None:
        return intra_density(graph, result, each=each)
    graph = read(graph)
    return 2 * graph.n_edges / max(graph.n_nodes * (graph.n_nodes - 1), 1)


def community_table(
    graph: Any, result: Any, *, members: int = 3, limit: int | None = None
) -> list[CommunityRow]:
    """The size, densities, conductance and best-connected members of each community.

    Args:
        graph: Anything that `coterie.read` takes.
        result: A result, lists of nodes, a mapping from node to label, or a label for each node.
        members: How many members to name.
        limit: Describe only the first so many communities.

    Returns:
        A row for each community. `pandas.DataFrame` takes the list as it is.

    Examples:
        >>> import coterie as ct
        >>> rows = ct.metrics.community_table("karate", ct.detect("karate", k=2), members=1)
        >>> sorted(row.best_connected for row in rows)
        [[0], [33]]
    """
    counts = dict.fromkeys(["members", "limit"], Parameter(int, "a count", at_least=0))
    validate_values("community_table", counts, {"members": members, "limit": limit})
    result = communities_of(result)
    graph, membership = _graph_and_membership(graph, result)
    if limit is not None:
        membership = membership[:, :limit]
    entries, nodes = objectives.member_entries(graph.adjacency, membership), graph.nodes
    measures = _measures(graph, entries)
    name_ranks = np.empty(len(nodes), np.int64)
    name_ranks[nodes.order] = np.arange(len(nodes))
    # Single precision hides the rounding that the order of a sum leaves, so ties go by name.
    inner = _ratio(entries.inner_weights, entries.inner_weights.max(initial=0)).astype(np.float32)
    ranked = entries.nodes[np.lexsort((name_ranks[entries.nodes], -inner, entries.groups))]
    sizes = measures["size"]
    best = (
        [nodes[position] for position in ranked[start : start + size][:members]]
        for start, size in zip(np.cumsum(sizes) - sizes, sizes, strict=True)
    )
    columns = "size", "intra_density", "inter_density", "conductance"
    rows = zip(*(measures[name].tolist() for name in columns), best, strict=True)
    numbers = result.numbers.tolist() if isinstance(result, Communities) else count()
    return [CommunityRow(number, *row) for number, row in zip(numbers, rows, strict=False)]


def _graph_and_membership(graph: Any, result: Any) -> tuple[Graph, csr_array]:
    """The graph, and a matrix of its nodes by the communities that have any of them."""
    graph = read(graph)
    groups = grouping(result, graph.nodes)
    require_common_nodes(graph.nodes, groups.nodes)
    membership = groups.on(graph.nodes)
    if (groups.is_lists or groups.is_result) and membership.nnz < groups.membership.nnz:
        unknown = next(name for name in groups.nodes if name not in graph.nodes.positions)
        raise InputError(
            f"The communities hold {unknown!r}, which is no node of the graph. "
            "Score them on the graph that they came from."
        )
    return graph.summable, without_empty_groups(membership)


def _score(measure: str, graph: Any, result: Any, each: bool) -> Any:
    graph, membership = _graph_and_membership(graph, result)
    scores = _measures(graph, objectives.member_entries(graph.adjacency, membership))[measure]
    return scores if each else float(scores.sum() / max(len(scores), 1))


def _measures(graph: Graph, entries: objectives.MemberEntries) -> dict[str, np.ndarray]:
    """Each measure of single communities, with an entry for each community."""
    nodes, groups, inner_edges, inner_weights = entries
    sizes, strengths = np.bincount(groups), graph.strengths[nodes]
    cut = np.bincount(groups, strengths - inner_weights).clip(0)
    conductance = _ratio(cut, np.bincount(groups, strengths))
    rest = graph.strengths.sum() - np.bincount(groups, inner_weights)
    outer_edges = np.bincount(groups, np.diff(graph.adjacency.indptr)[nodes] - inner_edges)
    return {
        "size": sizes,
        "intra_density": _ratio(np.bincount(groups, inner_edges), sizes * (sizes - 1)),
        "inter_density": _ratio(outer_edges, sizes * (graph.n_nodes - sizes)),
        "conductance": conductance,
        "normalised_cut": conductance + _ratio(cut, rest + cut),
    }


def _ratio(parts: np.ndarray, wholes: Any) -> Floats:
    return np.divide(parts, wholes, out=np.zeros(len(parts)), where=wholes > 0)
