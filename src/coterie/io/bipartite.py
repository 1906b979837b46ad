"""Mark or notice a graph whose edges all join two kinds of node, such as people and events."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from coterie.core.arrays import Ints
from coterie.core.graph import Graph
from coterie.core.kinds import Modes
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.scratch import blocks

# Trees and small rings have two sides by accident. Each further cycle halves the odds of that.
CONVINCING_CYCLES = 5


def with_modes(graph: Graph, modes: Modes) -> Graph:
    return replace(graph, modes=modes, reading=replace(graph.reading, modes=modes.sizes))


def with_modes_of_columns(graph: Graph, ends: Ints, titles: Sequence[str]) -> Graph:
    """Mark two columns with no name in common as two modes, unless that may be an accident."""
    sides = np.zeros(graph.n_nodes, np.int8)
    for block in blocks(ends.shape[1]):
        sides[ends[1, block]] = 1
        if sides[ends[0, block]].any():
            return graph
    if sides[ends[0]].any() or not _has_many_cycles(graph):
        return graph
    return with_modes(graph, Modes(Modes.of((), (), titles).titles, sides, tuple(graph.nodes)))


def with_declared_modes(graph: Graph) -> Graph:
    """Take modes from an attribute: our own `mode`, networkx's `bipartite` or igraph's `type`."""
    if (attributes := graph.attributes) is None:
        return graph
    for title in (title for title in ("mode", "bipartite", "type") if title in attributes):
        cells = attributes[title].map(str, na_action="ignore")
        kinds, edges = sorted(cells.dropna().unique()), graph.edges
        is_flag = kinds in (["0", "1"], ["False", "True"])
        if len(kinds) != 2 or cells.hasnans or not (is_flag or title == "mode"):
            continue
        sides = (cells == kinds[1]).to_numpy(np.int8)
        if len(edges.sources) and (sides[edges.sources] != sides[edges.targets]).all():
            titles = Modes.of((), (), () if is_flag else kinds).titles
            if title == "mode" and "id" in attributes:
                ids, rest = attributes["id"].tolist(), attributes.drop(columns=["mode", "id"])
                graph = replace(graph, attributes=rest if rest.shape[1] else None)
                return with_modes(graph, Modes(titles, sides, tuple(ids)))
            return with_modes(graph, Modes(titles, sides, tuple(graph.nodes)))
    return graph


def describe_two_mode(graph: Graph) -> str | None:
    """What being two-mode means for this graph's communities, or None if it is not two-mode."""
    if (sizes := graph.reading.modes or _side_sizes(graph)) is None:
        return None
    return (
        f"The graph is two-mode: every edge joins one of {sizes[0]:,} nodes of one kind to one of "
        f"{sizes[1]:,} of another. So each community holds both kinds, and methods that count "
        "triangles or cliques find nothing."
    )


def _has_many_cycles(graph: Graph) -> bool:
    n_components = graph.components.max(initial=-1) + 1
    return bool(graph.n_edges - graph.n_nodes + n_components >= CONVINCING_CYCLES)


def _side_sizes(graph: Graph) -> tuple[int, int] | None:
    if not _has_many_cycles(graph):
        return None
    adjacency = graph.adjacency
    sides = _sides(adjacency.indptr, adjacency.indices)
    if not len(sides):
        return None
    first, second = np.bincount(sides[np.diff(adjacency.indptr) > 0]).tolist()
    return first, second


@kernel
def _sides(indptr: Ints, indices: Ints) -> Ints:
    """0 or 1 for each node, so that every edge joins a 0 to a 1. Empty if that is impossible."""
    n = len(indptr) - 1
    sides = np.full(n, -1, np.int8)
    stack = np.empty(n, np.int32)
    for start in range(n):
        if sides[start] >= 0:
            continue
        sides[start], stack[0], size = 0, start, 1
        while size:
            size -= 1
            node = stack[size]
            for edge in range(indptr[node], indptr[node + 1]):
                other = indices[edge]
                if sides[other] == sides[node]:
                    return sides[:0]
                if sides[other] < 0:
                    sides[other], stack[size] = 1 - sides[node], other
                    size += 1
    return sides
