"""Places for the nodes of a map."""

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import shortest_path

from coterie.asn.backbone_groups import GroupedBackbone
from coterie.core.arrays import Floats

# The lengths wanted: of an edge inside a group, between two of a group, and of any other edge.
INSIDE, FELLOWS, ACROSS = 1.0, 1.8, 2.4
UNLINKED = 3.2, 6.0  # from methods that always agree to those that never do


def layout(found: GroupedBackbone, agreement: Floats) -> Floats:
    """An x and a y from 0 to 1 for each node: groups together, and like near like."""
    together = found.membership @ found.membership.T > 0
    lengths = np.select(
        [found.linked & together, together, found.linked],
        [INSIDE, FELLOWS, ACROSS],
        np.interp(1 - np.nan_to_num(agreement), (0, 1), UNLINKED),
    )
    distances = shortest_path(lengths)
    nodes = range(len(distances))
    placed = nx.kamada_kawai_layout(
        nx.empty_graph(nodes),
        dist={node: dict(enumerate(distances[node])) for node in nodes},
        pos=dict(enumerate(_classical_scaling(distances))),
    )
    points = np.array([placed[node] for node in nodes])
    points -= points.min(axis=0)
    return points / points.max()


def _classical_scaling(distances: Floats) -> Floats:
    """A start that has the broad shape right, with its widest direction as x."""
    centring = np.eye(len(distances)) - 1 / len(distances)
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    points = vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(0))
    points *= np.where(points[0] < 0, -1, 1)
    # Twins would start at one point, and never part.
    turns = np.arange(len(points))
    return points + 0.1 * np.c_[np.cos(turns), np.sin(turns)]
