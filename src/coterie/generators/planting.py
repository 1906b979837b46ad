"""What the generators share: a check that the graph will fit, and a record of how it was made."""

from collections.abc import Mapping
from typing import Any

from coterie.core.arrays import Ints
from coterie.core.cleaning import MAX_EDGES, graph_from_edges
from coterie.core.errors import TooLargeError
from coterie.core.graph import Graph, Reading
from coterie.core.numerics.memory import require_memory
from coterie.core.result import Provenance

BYTES_PER_NODE, BYTES_PER_EDGE = 200, 100


def require_room(n: int, n_edges: float) -> None:
    cure = "Ask for fewer nodes or a sparser graph."
    if max(n, n_edges) > MAX_EDGES:
        raise TooLargeError(f"A graph has at most {MAX_EDGES:,} nodes or edges. {cure}")
    require_memory(BYTES_PER_NODE * n + BYTES_PER_EDGE * n_edges, "This graph", cure)


def planted_graph(
    model: str, settings: Mapping[str, Any], seed: int, n: int, edges: Ints
) -> tuple[Graph, Provenance]:
    """The graph on the nodes 0..n-1, and the provenance of its truth."""
    graph = graph_from_edges(range(n), edges[:, 0], edges[:, 1], reading=Reading(source=model))
    return graph, Provenance(f"planted by {model}", {**settings, "seed": int(seed)})
