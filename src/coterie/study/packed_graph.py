"""Graphs and communities as bytes, for the results file and for the way to and from a worker.

Every field is zlib's compression of little-endian numbers or of JSON. The names and edges are
those of the tree file, but the bytes cannot be: a study knows a graph by their digest.
"""

import json
import zlib
from typing import Any, NamedTuple

import numpy as np

from coterie.core.arrays import frozen
from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.nodes import Nodes
from coterie.core.partition import Partition
from coterie.io.stored_values import decode_value, encode_values, symmetric_matrix, upper_triangle

LABELS, GROUPS = 0, 1  # the first number of packed communities says which form follows
UNKNOWN = -1  # the label of a node that a truth does not speak of


class PackedGraph(NamedTuple):
    n_nodes: int
    n_edges: int
    n_groups: int | None  # in the truth
    nodes: bytes
    edges: bytes  # the lower end of every edge, and then the higher end of every edge
    weights: bytes | None
    truth: bytes | None

    @classmethod
    def of(cls, graph: Graph, truth: Partition | Cover | None = None) -> "PackedGraph":
        lower, higher, weights = upper_triangle(graph)
        return cls(
            graph.n_nodes,
            graph.n_edges,
            None if truth is None else truth.k,
            zlib.compress(json.dumps(encode_values(graph.nodes)).encode()),
            _pack_numbers(np.r_[lower, higher]),
            None if weights is None else _pack_numbers(weights, "<f8"),
            None if truth is None else pack_communities(truth, graph.nodes),
        )

    def unpack(self) -> tuple[Graph, Partition | Cover | None]:
        """The graph and its truth."""
        nodes = Nodes.of(decode_value(json.loads(zlib.decompress(self.nodes))))
        lower, higher = _unpack_numbers(self.edges).reshape(2, -1)
        weights = None if self.weights is None else _unpack_numbers(self.weights, "<f8")
        graph = Graph(nodes, symmetric_matrix(self.n_nodes, lower, higher, weights))
        return graph, None if self.truth is None else _unpack_truth(self.truth, nodes)


def omissions(graph: Graph) -> list[str]:
    """What the graph holds beside its adjacency matrix, and so loses when it is packed."""
    held = {
        "direction": graph.directed,
        "negative edges": graph.signed,
        "layers": graph.layers,
        "modes": graph.modes,
        "coordinates": graph.points,
    }
    return [kind for kind, value in held.items() if value]


def require_unsigned(graph: Graph, name: str) -> Graph:
    """The graph, or an error if packing it would lose its negative edges."""
    if graph.signed:
        raise InputError(f"{name} has negative edges, which a study cannot hold. Remove them.")
    return graph


def pack_communities(result: Partition | Cover, nodes: Nodes) -> bytes:
    """Either a label for each node, or the count, the sizes and the members of the groups."""
    places = np.arange(len(nodes))
    if result.nodes is not nodes:
        places = np.array([nodes.positions[name] for name in result.nodes], np.int64)
    if isinstance(result, Cover):
        members = (places[group] for group in result.members)
        return _pack_numbers(np.concatenate([[GROUPS, result.k], result.sizes, *members]))
    numbers = np.full(1 + len(nodes), UNKNOWN)
    numbers[0], numbers[1 + places] = LABELS, result.labels
    return _pack_numbers(numbers)


def unpack_communities(packed: bytes, nodes: Nodes, **details: Any) -> Partition | Cover:
    numbers = _unpack_numbers(packed)
    if numbers[0] == LABELS:
        return Partition(nodes, numbers[1:], **details)
    sizes, members = np.split(frozen(numbers[2:], np.int64), [numbers[1]])
    return Cover(nodes, tuple(np.split(members, np.cumsum(sizes))[:-1]), **details)


def storable(text: str) -> str:
    """A file's name may hold bytes that are no text, which SQLite refuses."""
    return text.encode(errors="backslashreplace").decode()


def _unpack_truth(packed: bytes, nodes: Nodes) -> Partition | Cover:
    """On just the nodes that have a group, as the others are not to be scored."""
    truth = unpack_communities(packed, nodes)
    if isinstance(truth, Partition):
        known = truth.labels != UNKNOWN
        return truth if known.all() else Partition.of(nodes.array[known], truth.labels[known])
    known = np.diff(truth.membership.indptr) > 0
    places = np.cumsum(known) - 1
    members = (places[group] for group in truth.members)
    return truth if known.all() else Cover.of(nodes.array[known], members)


def _pack_numbers(numbers: np.ndarray, dtype: str = "<i4") -> bytes:
    return zlib.compress(numbers.astype(dtype).tobytes(), 3)


def _unpack_numbers(packed: bytes, dtype: str = "<i4") -> np.ndarray:
    return np.frombuffer(zlib.decompress(packed), dtype)
