"""Turn communities in any form into a membership matrix, and put two on the same nodes.

A node can be absent from every community for two reasons. A method may have left it out, which
counts against the method, or nobody may know its group, and then it is not scored.
"""

import warnings
from collections.abc import Hashable, Iterable, Mapping
from itertools import chain
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from coterie.core.arrays import Ints, is_covered
from coterie.core.cover import Cover, membership_matrix
from coterie.core.errors import CoterieWarning, InputError
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy, communities_of
from coterie.core.nodes import Nodes
from coterie.core.partition import Partition
from coterie.io import read_groups


class Grouping(NamedTuple):
    """Communities in any form that a user may give, as a matrix on their own nodes."""

    nodes: Nodes
    membership: csr_array  # nodes by communities
    is_lists: bool = False  # plain lists, which do not say why other nodes are absent
    is_result: bool = False  # a method's result

    def on(self, nodes: Nodes) -> csr_array:
        """The membership matrix with a row for each of these nodes."""
        if nodes is self.nodes or nodes == self.nodes:
            return self.membership
        # A node that is not here has the position -1, and so gets the empty last row.
        padded = vstack([self.membership, csr_array((1, self.membership.shape[1]))], format="csr")
        return padded[_positions(nodes, self.nodes)]


def grouping(value: Any, order: Nodes | None = None) -> Grouping:
    """From a result, lists of nodes, a mapping from node to label, or labels in this `order`."""
    value = communities_of(value)
    if isinstance(value, str | PathLike) or hasattr(value, "columns"):
        # A file holds text, which the reader matches to the names of a graph's nodes.
        value = read_groups(value, Graph(order, csr_array((len(order),) * 2)) if order else None)
    if isinstance(value, Partition | Cover):
        return Grouping(value.nodes, value.membership, is_result=value.seed is not None)
    try:
        if hasattr(value, "dropna"):
            return _from_labels(value.dropna().items())
        if isinstance(value, Mapping):
            return _from_labels(value.items())
        items = list(getattr(value, "communities", value))
        if all(isinstance(item, Iterable) and not isinstance(item, str) for item in items):
            return _from_lists(items)
        set(items)  # raises for a list among the labels
    except TypeError:
        raise InputError(
            "Communities are given as a result, as lists of nodes, or as a mapping from node to "
            f"label, and this {type(value).__name__} is none of those."
        ) from None
    if order is not None and len(order) != len(items):
        raise InputError(
            f"There are {len(order):,} nodes, but {len(items):,} labels. Give a label for each "
            "node, a mapping from node to label, or a list of nodes for each community."
        )
    return _from_labels(enumerate(items) if order is None else zip(order, items, strict=True))


def membership_on(value: Any, nodes: Nodes) -> csr_array:
    """Whatever `grouping` takes, as a matrix with a row for each of these nodes."""
    groups = grouping(value, nodes)
    require_common_nodes(nodes, groups.nodes)
    return groups.on(nodes)


def _from_lists(groups: list[Any]) -> Grouping:
    groups = [unique for group in groups if (unique := dict.fromkeys(group))]
    nodes = Nodes.of(dict.fromkeys(chain.from_iterable(groups)))
    members = (np.array([nodes.positions[name] for name in group]) for group in groups)
    return Grouping(nodes, membership_matrix(members, len(nodes)), is_lists=True)


def _from_labels(labelled: Iterable[tuple[Hashable, Any]]) -> Grouping:
    groups: dict[Hashable, list[Hashable]] = {}
    for name, labels in labelled:
        for label in labels if isinstance(labels, list | set | frozenset) else [labels]:
            if label is not None and label == label:  # None and NaN mean "not known"
                groups.setdefault(label, []).append(name)
    return _from_lists(list(groups.values()))._replace(is_lists=False)


def _positions(names: Nodes, among: Nodes) -> Ints:
    """Where each name is, or -1."""
    find = among.positions.get
    return np.fromiter((find(name, -1) for name in names), np.int64, len(names))


def without_empty_groups(membership: csr_array) -> csr_array:
    filled = np.bincount(membership.indices, minlength=membership.shape[1]) > 0
    return membership if filled.all() else membership[:, filled]


def as_labels(membership: csr_array, measure: str, instead: str) -> Ints:
    """A label for each node. A node in no community gets one of its own."""
    counts = np.diff(membership.indptr)
    if (counts > 1).any():
        raise InputError(
            f"{measure} needs communities that do not overlap, and {(counts > 1).sum():,} of "
            f"the nodes are in several. Use {instead}."
        )
    labels = membership.shape[1] + np.cumsum(counts == 0) - 1
    labels[counts == 1] = membership.indices
    return labels


def require_common_nodes(first: Nodes, second: Nodes) -> None:
    if first and second and first is not second and set(first).isdisjoint(second):
        raise InputError(
            f"The two sides have no node in common: one has names like {first[0]!r}, and the "
            f"other like {second[0]!r}. Give both the same names, of the same type."
        )


def align(
    a: Any,
    b: Any,
    nodes: Iterable[Hashable] | None = None,
    *,
    as_partitions: bool = False,
    warns: bool = True,
) -> tuple[Nodes, csr_array, csr_array]:
    """The nodes on which to compare two sets of communities, and their memberships there."""
    order = next((x.nodes for x in (a, b) if isinstance(x, Partition | Cover | Hierarchy)), None)
    first = grouping(a, order)
    if order is None and not first.is_lists and isinstance(a, list | tuple | np.ndarray):
        order = Nodes.of(range(len(a)))  # two rows of labels must be equally long
    second = grouping(b, order)
    if nodes is not None:
        scope = Nodes.of(dict.fromkeys(nodes))
        require_common_nodes(scope, first.nodes)
    elif first.is_lists and second.is_lists and not as_partitions:
        scope = Nodes.of(dict.fromkeys(chain(first.nodes, second.nodes)))
    else:
        require_common_nodes(first.nodes, second.nodes)
        scope = _known_to_both(first, second)
        if warns and (first.is_lists or second.is_lists):
            _warn_of_unscored_nodes(scope, first, second)
    return scope, without_empty_groups(first.on(scope)), without_empty_groups(second.on(scope))


def _known_to_both(first: Grouping, second: Grouping) -> Nodes:
    for lists, other in ((first, second), (second, first)):
        # Beside known groups, lists are a method's answer. Beside a method's result, the truth.
        if lists.is_lists and not (lists.nodes and (other.is_result or other.is_lists)):
            return other.nodes
    if first.nodes == second.nodes:
        return first.nodes
    return Nodes.of(first.nodes.array[_positions(first.nodes, second.nodes) >= 0])


def _warn_of_unscored_nodes(scope: Nodes, first: Grouping, second: Grouping) -> None:
    """Lists do not say why they omit a node, so to leave it unscored is a guess."""
    pairs = (first, second), (second, first)
    if len(scope) < (count := max(len(other.nodes) for lists, other in pairs if lists.is_lists)):
        warnings.warn(
            f"Only {len(scope):,} of {count:,} nodes were scored, as the lists omit the others. "
            "Pass nodes= to say which to score: the graph's nodes, or shared_nodes(a, b).",
            CoterieWarning,
            stacklevel=5,  # the caller of the measure
        )


def align_covers(
    a: Any, b: Any, nodes: Iterable[Hashable] | None = None
) -> tuple[csr_array, csr_array]:
    """Memberships on the nodes that either side covers, or else on exactly the given ones."""
    _, first, second = align(a, b, nodes)
    used = is_covered(first) | is_covered(second)
    return (first, second) if nodes is not None or used.all() else (first[used], second[used])


def shared_nodes(a: Any, b: Any) -> list[Any]:
    """The nodes on which two partitions are compared. With a partial truth, those that it knows.

    Args:
        a: A result, lists of nodes, a mapping from node to label, or a label for each node.
        b: Likewise.

    Returns:
        The names of the nodes.

    Examples:
        >>> import coterie as ct
        >>> ct.metrics.shared_nodes({"ann": 0, "bo": 0, "cy": 1}, {"ann": "x", "cy": "y"})
        ['ann', 'cy']
    """
    return list(align(a, b, as_partitions=True, warns=False)[0])
