from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, hstack

from coterie.algorithms.kinds.derivation import on_nodes_of
from coterie.algorithms.kinds.reduction import leading_components, relative_weights
from coterie.algorithms.nested.default_method import nested_tree
from coterie.algorithms.shared.edges import entry_rows
from coterie.core.arrays import Floats, Ints
from coterie.core.cleaning import arc_matrix
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.core.method import algorithm
from coterie.core.numerics.nearest import neighbour_count, neighbour_graph
from coterie.core.numerics.seeds import generator
from coterie.core.parameter import Parameter

MARGIN = 1.02
LEAST_COMPONENTS = 5
ACTIVITY = 0.25


@algorithm(
    family="neighbourhoods",
    output="hierarchy",
    traits=["neighbour_similarity"],
    weighted=True,
    parameters={
        "confidence": Parameter(bool, "also say how sure each placement is", default=False)
    },
    citation="Coterie's own, after Lorrain and White (1971), J. Mathematical Sociology 1:49",
)
def roles(graph: Graph, seed: int, *, confidence: bool) -> Hierarchy:
    """Groups of nodes that link alike, whether or not to each other.

    A node's profile is its edges out and in, in each layer and with their signs. The default method
    runs on the graph that links each node to those with the most similar profiles.
    """
    rng = generator(seed, 3)
    order = graph.nodes.shuffled(rng)
    profiles = _profiles(graph, order)
    is_linked = np.diff(profiles.indptr) > 0
    links, points = csr_array((0, 0)), None
    if n := int(is_linked.sum()):
        found, n_signals = _coordinates(profiles[is_linked], rng)
        links = neighbour_graph(found, neighbour_count(n), rng)
        # A single component only measures degree, so there are roles only if the degrees have a
        # gap.
        if n_signals < 2:
            points = np.zeros((len(order), found.shape[1]))
            points[order[is_linked]] = found
    derived = on_nodes_of(graph, links, order[is_linked])
    return replace(nested_tree(derived, seed, confidence, points), graph=graph, derived=derived)


def _profiles(graph: Graph, order: Ints) -> csr_array:
    """Each node's edges as a row. Fourth roots make the partners count more than the weights."""
    n, edges, blocks = graph.n_nodes, graph.edges, []
    for layer in edges.by_layer().values() if edges.layers else [edges]:
        arcs = relative_weights(arc_matrix(layer, n)[order][:, order])
        arcs.data = np.sign(arcs.data) * np.abs(arcs.data) ** 0.25
        arcs.data /= np.abs(arcs.data).sum() / max(arcs.nnz, 1)
        blocks += [arcs, arcs.T] if edges.directed else [arcs]
    return hstack(blocks, format="csr").sorted_indices()


def _coordinates(profiles: csr_array, rng: np.random.Generator) -> tuple[Floats, int]:
    """The leading components, and how many stand above those of shuffled profiles."""
    rows = entry_rows(profiles)
    lengths = np.sqrt(np.bincount(rows, profiles.data**2))
    values, shuffled = profiles.data / lengths[rows], rng.permutation(profiles.indices)
    points, chance = (
        leading_components(csr_array((values, ends, profiles.indptr), profiles.shape), rng)
        for ends in (profiles.indices, shuffled)
    )
    floor = MARGIN * np.linalg.norm(chance[:, :2], axis=0)[-1]
    count = int((np.linalg.norm(points, axis=0) > floor).sum())
    # How much a node links tells a core from its periphery, but must not outweigh whom it links to.
    return points[:, : max(count, LEAST_COMPONENTS)] * lengths[:, None] ** ACTIVITY, count
