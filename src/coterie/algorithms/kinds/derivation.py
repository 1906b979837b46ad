"""The ordinary graph that the default method analyses in place of one that holds more."""

from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, triu

from coterie.algorithms.kinds.feature_graph import add_features
from coterie.algorithms.kinds.layers import merge_layers
from coterie.algorithms.kinds.reduction import relative_weights
from coterie.algorithms.kinds.signs import resolve_signs
from coterie.algorithms.kinds.step import Step
from coterie.algorithms.kinds.two_mode_weights import weigh_two_modes
from coterie.core import progress
from coterie.core.arrays import Ints
from coterie.core.cleaning import net_matrix
from coterie.core.graph import Graph
from coterie.core.numerics.seeds import generator


class Derivation(NamedTuple):
    graph: Graph | None  # None if the given graph serves
    notes: tuple[str, ...] = ()  # on how it was made
    is_dependent: bool = False  # whether its edges are known to depend on each other


def derive_graph(
    graph: Graph, features: Any, seed: int, is_structured: Callable[[Graph], bool]
) -> Derivation:
    """`features` has a row for each node. `is_structured` is the verdict on a plain graph."""
    n, is_layered = graph.n_nodes, len(graph.layers) > 1
    if not (is_layered or graph.signed or graph.modes or features is not None):
        return Derivation(None)
    # Each step sees the nodes in an order that the order of the input cannot change.
    rng = generator(seed, 3)
    order = graph.nodes.shuffled(rng)
    ranks, edges = np.argsort(order).astype(np.int32), graph.edges
    edges = edges._replace(sources=ranks[edges.sources], targets=ranks[edges.targets])
    reports: list[tuple[list[str], bool]] = []

    def apply_step(step: Step) -> csr_array:
        reports.append((step.notes, step.is_dependent))
        step.matrix.eliminate_zeros()
        return relative_weights(step.matrix)

    def has_communities(matrix: csr_array) -> bool:
        return is_structured(on_nodes_of(graph, matrix, order))

    with progress.step("Preparing the graph"):
        matrix = apply_step(
            merge_layers(edges, n, has_communities, rng)
            if is_layered
            else Step(net_matrix(edges, n), [])
        )
        if matrix.data.min(initial=0) < 0:
            matrix = apply_step(resolve_signs(matrix, rng))
        elif graph.modes is not None:
            matrix = apply_step(weigh_two_modes(matrix, graph.modes.sides[order] == 0, rng))
        if features is not None:
            matrix = apply_step(add_features(matrix, features[order], has_communities, rng))
    notes, dependent = zip(*reports, strict=True)
    return Derivation(on_nodes_of(graph, matrix, order), tuple(chain(*notes)), any(dependent))


def on_nodes_of(graph: Graph, matrix: csr_array, order: Ints) -> Graph:
    """A plain graph from a matrix whose row i is the node `order[i]`."""
    upper, order = triu(matrix, 1, format="coo"), order.astype(np.int32)
    arcs = csr_array((upper.data, (order[upper.row], order[upper.col])), (graph.n_nodes,) * 2)
    return Graph(graph.nodes, arcs + arcs.T)
