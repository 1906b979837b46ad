"""What a graph holds beside plain edges, as numbers and in words, for summaries and pages."""

from typing import Any

from scipy.sparse import csr_array

from coterie.core.aggregation import newman_modularity
from coterie.core.arrays import Ints
from coterie.core.graph import Graph
from coterie.core.kinds import Edges
from coterie.core.spelling import option
from coterie.core.strings import pluralise, shorten

SHOWN_LAYERS = 12


def kind_summary(graph: Graph, labels: Ints | None = None) -> dict[str, Any]:
    """With the `labels` of a partition, also how well it fits each layer and the signs."""
    summary: dict[str, Any] = dict.fromkeys(("arcs", "layers", "modes", "points"))
    summary |= {
        "directed": graph.directed,
        "negative_edges": 0,
        "pairs_both_ways": graph.reading.both_ways or graph.reading.mirrored * graph.directed,
    }
    if (ties := graph.ties) is not None:
        negative = ties.take(ties.weights < 0)
        summary["arcs"] = len(ties.sources) if ties.directed else None
        summary["negative_edges"] = len(negative.sources)
        if labels is not None and graph.signed:
            summary["negative_edges_inside"] = int(
                (labels[negative.sources] == labels[negative.targets]).sum()
            )
        summary["layers"] = [
            {"name": name, "edges": len(edges.sources)}
            | ({} if labels is None else {"modularity": _layer_modularity(edges, labels)})
            for name, edges in ties.by_layer().items()
        ] or None
    if graph.modes is not None:
        summary["modes"] = dict(zip(graph.modes.titles, graph.modes.sizes, strict=True))
    if graph.points is not None:
        coordinates, neighbours, metric = graph.points
        summary["points"] = {
            "dimensions": coordinates.shape[1],
            "neighbours": neighbours,
            "metric": metric,
        }
    return summary


def _layer_modularity(edges: Edges, labels: Ints) -> float:
    """Newman's Q of the positive edges, without their direction."""
    sources, targets, weights, *_ = edges.take(edges.weights > 0)
    arcs = csr_array((weights / weights.max(initial=0), (sources, targets)), (len(labels),) * 2)
    return newman_modularity(arcs + arcs.T, labels)


def kind_facts(summary: dict[str, Any]) -> list[tuple[str, str]]:
    """A `kind_summary` in words."""
    facts, both_ways = {}, summary["pairs_both_ways"]
    if points := summary["points"]:
        nearest = f"each linked to its {points['neighbours']:,} nearest ({points['metric']})"
        facts["Points"] = f"{pluralise(points['dimensions'], 'dimension')}, {nearest}"
    if modes := summary["modes"]:
        facts["Modes"] = ", ".join(f"{title}: {pluralise(n, 'node')}" for title, n in modes.items())
    if summary["directed"]:
        pairs = f"{pluralise(both_ways, 'pair')} linked both ways"
        facts["Direction"] = f"directed, {pluralise(summary['arcs'], 'arc')}, {pairs}"
    elif both_ways:
        facts["Direction"] = f"read as undirected. To keep it, pass {option(directed=True)}."
    if negative := summary["negative_edges"]:
        facts["Signs"] = pluralise(negative, "negative edge")
        if "negative_edges_inside" in summary:
            facts["Signs"] += f", {summary['negative_edges_inside']:,} inside communities"
    layers = sorted(summary["layers"] or (), key=lambda layer: -layer["edges"])
    lines = [_layer_in_words(layer) for layer in layers[:SHOWN_LAYERS]]
    if len(layers) > SHOWN_LAYERS:
        lines.append(f"and {len(layers) - SHOWN_LAYERS:,} more")
    return [*facts.items(), *(("Layer", line) for line in lines)]


def _layer_in_words(layer: dict[str, Any]) -> str:
    fit = f", modularity {layer['modularity']:z.3f}" if "modularity" in layer else ""
    return f"{shorten(layer['name'], 32)}: {pluralise(layer['edges'], 'edge')}{fit}"
