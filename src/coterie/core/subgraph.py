"""Some nodes of a graph as a graph of their own."""

from dataclasses import replace

import numpy as np

from coterie.core.arrays import Ints
from coterie.core.graph import Graph, Reading
from coterie.core.nodes import Nodes


def subgraph(graph: Graph, members: Ints) -> Graph:
    """With the edges among these nodes, and their directions, layers, modes and attributes."""
    members = np.sort(members)
    ties, modes, points, attributes = graph.ties, graph.modes, graph.points, graph.attributes
    if ties is not None:
        places = np.full(graph.n_nodes, -1, np.int32)
        places[members] = np.arange(len(members))
        ties = ties._replace(sources=places[ties.sources], targets=places[ties.targets])
        ties = ties.take((ties.sources >= 0) & (ties.targets >= 0))
    if modes is not None:
        ids = tuple(modes.ids[node] for node in members.tolist())
        modes = modes._replace(sides=modes.sides[members], ids=ids)
    if points is not None:
        placed = members[members < len(points.coordinates)]
        points = points._replace(coordinates=points.coordinates[placed])
    return replace(
        graph,
        nodes=Nodes.of(graph.nodes.array[members]),
        adjacency=graph.adjacency[members][:, members].sorted_indices(),
        reading=Reading(graph.reading.source, graph.reading.format, modes=modes and modes.sizes),
        attributes=None if attributes is None else attributes.iloc[members].reset_index(drop=True),
        ties=ties,
        modes=modes,
        points=points,
    )
