"""Results and graphs as the objects of networkx and igraph."""

from typing import TYPE_CHECKING, Any

import numpy as np

from coterie.core.errors import InputError
from coterie.core.partition import Partition
from coterie.io.content import Content

if TYPE_CHECKING:
    import igraph as ig
    import networkx as nx


def to_sets(subject: Any) -> list[set[Any]]:
    """Communities as networkx's own functions take and return them."""
    result = Content.of(subject).result
    if result is None:
        raise InputError("A graph has no communities yet. Pass the result of detect.")
    return [set(community) for community in result.communities]


def to_networkx(subject: Any) -> "nx.Graph":
    """A new graph with weights, and with communities and levels as node attributes.

    A directed graph gives a DiGraph. Layers give a multigraph, with the edge attribute `layer`.
    """
    import networkx as nx

    content = Content.of(subject)
    names, columns = content.nodes.array, content.node_attributes()
    sources, targets, weights, directed, layers = content.edges
    kinds = (nx.MultiGraph, nx.MultiDiGraph) if layers else (nx.Graph, nx.DiGraph)
    graph = kinds[directed](coterie=content.about)
    for node, name in enumerate(names):
        graph.add_node(name)
        graph.nodes[name].update(
            (title, values[node]) for title, values in columns.items() if values[node] is not None
        )
    data = [{"weight": weight} for weight in weights.tolist()]
    for each, layer in zip(data, layers.tolist() if layers else (), strict=False):
        each["layer"] = layer
    graph.add_edges_from(zip(names[sources], names[targets], data, strict=True))
    return graph


def to_igraph(subject: Any) -> "ig.Graph | ig.Clustering | ig.Dendrogram":
    """A VertexClustering, VertexCover or VertexDendrogram, or a Graph for a bare graph.

    Vertex i is `nodes[i]`, so the membership also fits an igraph graph that was the input.
    """
    import igraph as ig

    content = Content.of(subject)
    sources, targets, weights, directed, layers = content.edges
    graph = ig.Graph(len(content.nodes), np.column_stack([sources, targets]).tolist(), directed)
    graph.es["weight"] = weights.tolist()
    if layers:
        graph.es["layer"] = layers.tolist()
    columns = content.node_attributes(reserved=["name"])
    for title, values in (columns | {"name": list(content.nodes)}).items():
        graph.vs[title] = values
    result, tree, scoring = content.result, content.tree, {"weights": "weight"}
    if (weights < 0).any():  # igraph's modularity refuses negative weights
        graph.es["positive_weight"] = weights.clip(0).tolist()
        scoring = {"weights": "positive_weight"}
    if result is None:
        return graph
    if tree is not None:
        merges, k = list(map(tuple, tree.merges.tolist())), tree.provenance.k or tree.best_k
        return ig.VertexDendrogram(graph, merges, optimal_count=k, modularity_params=scoring)
    if isinstance(result, Partition):
        return ig.VertexClustering(graph, result.ranks.tolist(), modularity_params=scoring)
    return ig.VertexCover(graph, [members.tolist() for members in result.members])
