"""What is said of a graph and of a result, as plain data. `--json` prints it as it is."""

from dataclasses import asdict
from typing import Any, TypeGuard

import numpy as np

from coterie import metrics
from coterie.core.cover import Cover
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.core.partition import Partition
from coterie.core.result import CONTINUED
from coterie.core.timeline import Timeline
from coterie.core.version import __version__
from coterie.io.bipartite import describe_two_mode
from coterie.io.content import Content
from coterie.metrics.enrichment import SIGNIFICANT, most_enriched, strongest_rows
from coterie.metrics.kind_summary import kind_summary

VERSIONS: dict[str, Any] = {"format_version": 1, "coterie_version": __version__}
UNSURE = 0.5  # a node of lower confidence counts as uncertain
EVIDENCE = "kind", "test", "statistic", "doubt"


def graph_summary(graph: Graph, result: Partition | Cover | None = None) -> dict[str, Any]:
    degrees, sizes = np.diff(graph.adjacency.indptr), np.bincount(graph.components)
    titles = [] if graph.attributes is None else graph.attributes.columns
    return VERSIONS | {
        "graph": {
            "nodes": graph.n_nodes,
            "edges": graph.n_edges,
            "weighted": graph.weighted,
            "components": len(sizes),
            "largest_component": int(sizes.max(initial=0)),
            "lone_nodes": int((degrees == 0).sum()),
            "two_mode": describe_two_mode(graph),
            **kind_summary(graph, result.ranks if isinstance(result, Partition) else None),
            "attributes": [str(title) for title in titles],
            "reading": asdict(graph.reading),
        },
    }


def graph_details(graph: Graph, examples: int = 5) -> dict[str, Any]:
    """What else shows whether a file was read as it was meant."""
    degrees, order = np.diff(graph.adjacency.indptr), graph.nodes.order
    leaders = order[np.argsort(-degrees[order], kind="stable")[:examples]]
    return {
        "degrees": _spread(degrees),
        "weights": _spread(graph.adjacency.data) if graph.weighted else None,
        "first_nodes": graph.nodes[:examples],
        "best_connected": [graph.nodes[node] for node in leaders],
    }


def truth_summary(truth: Partition | Cover, result: Partition | Cover | None) -> dict[str, Any]:
    known = {
        "groups": truth.k,
        "nodes": len(truth.nodes),
        "overlapping": _overlaps(truth),
        "notes": truth.notes,
    }
    if result is None:
        return known
    flat = isinstance(truth, Partition) and isinstance(result, Partition)
    names = ("ari", "nmi", "ami") if flat else ("onmi", "omega", "f1")
    scores = {name: getattr(metrics, name)(result, truth) for name in names}
    return known | {"nodes": len(metrics.shared_nodes(result, truth))} | scores


def size_summary(result: Partition | Cover) -> dict[str, Any]:
    sizes = {"k": result.k, "smallest": int(result.sizes[-1]) if result.k else None}
    if isinstance(result, Partition):
        return sizes | {"strays": 0 if result.strays is None else int(result.strays.sum())}
    counts = np.diff(result.membership.indptr)
    return sizes | {"in_several": int((counts > 1).sum()), "in_none": int((counts == 0).sum())}


def is_rated(result: Partition | Cover, tree: Hierarchy | None = None) -> TypeGuard[Partition]:
    """Whether a result has a confidence and a stability that are worth showing.

    Noise is left as one community for each component, and so is nearly every sample. That
    agreement would read as certainty about communities.
    """
    if isinstance(result, Cover) or result.confidence is None:
        return False
    if tree is not None:
        return tree.structured is not False
    return result.k > (1 if result.graph is None else len(np.bincount(result.graph.components)))


def result_summary(
    content: Content, truth: Partition | Cover | None, most: int | None
) -> dict[str, Any]:
    """`most` limits the communities that are described."""
    graph, result, tree = content.needed_graph(), content.result, content.tree
    assert result is not None
    summary = graph_summary(graph, result) | _method_summary(result)
    summary |= {"notes": result.provenance.notes, "kind": type(result).__name__.lower()}
    summary |= size_summary(result)
    if tree is not None:
        summary |= {
            "levels": tree.levels,
            "recommended": tree.best_k,
            "pieces_apart": content.k is None
            and content.max_size is None
            and result.k > tree.best_k,
            "level_stability": tree.stability,
            "structured": tree.structured,
            "verdict": tree.verdict and tree.verdict.reason,
            "evidence": tree.verdict and {name: getattr(tree.verdict, name) for name in EVIDENCE},
        }
    communities = [row._asdict() for row in metrics.community_table(graph, result, limit=most)]
    if is_rated(result, tree):
        confidence = np.asarray(result.confidence)
        summary["mean_confidence"] = confidence.mean()
        summary["uncertain_nodes"] = int((confidence < UNSURE).sum())
        for row, stability in zip(communities, np.asarray(result.stability), strict=False):
            row["stability"] = stability
    if result.changes is not None:
        summary["changes"] = asdict(result.changes)
    for attribute, table in (content.enrichment or {}).items():
        rows = table[table["q_value"] < SIGNIFICANT].to_dict("records")
        summary["enrichment"] = {"attribute": attribute, **table.attrs, "significant": rows}
    names = strongest_rows(content.enrichment) if content.enrichment else most_enriched(result)
    for row in communities if names else ():
        row["enriched"] = names.get(row["community"])
    summary |= _modularity(graph, result)
    summary |= {"citation": result.citation, "communities": communities}
    return summary if truth is None else summary | {"truth": truth_summary(truth, result)}


def timeline_summary(timeline: Timeline, truths: list[Partition | Cover | None]) -> dict[str, Any]:
    snapshots = []
    for time, result, truth in zip(timeline.times, timeline.partitions, truths, strict=True):
        assert result.graph is not None
        snapshots.append(
            {
                "time": time,
                "graph": graph_summary(result.graph)["graph"],
                "notes": [note for note in result.provenance.notes if note != CONTINUED],
                "k": result.k,
                **_modularity(result.graph, result),
                "numbers": result.numbers,
                "sizes": result.sizes,
                "changes": result.changes and asdict(result.changes),
                "truth": None if truth is None else truth_summary(truth, result),
            }
        )
    method = _method_summary(timeline.partitions[-1])
    return VERSIONS | method | {"citation": timeline.citation, "snapshots": snapshots}


def _method_summary(result: Partition | Cover) -> dict[str, Any]:
    names = "method", "parameters", "searched", "seed"
    return {name: getattr(result.provenance, name) for name in names}


def _overlaps(result: Partition | Cover) -> bool:
    return isinstance(result, Cover) and bool((np.diff(result.membership.indptr) > 1).any())


def _modularity(graph: Graph, result: Partition | Cover) -> dict[str, float]:
    measure = "lazar_modularity" if _overlaps(result) else "modularity"
    return {measure: getattr(metrics, measure)(graph, result)}


def _spread(values: np.ndarray) -> dict[str, float] | None:
    if not len(values):
        return None
    return {"least": values.min(), "median": np.median(values), "greatest": values.max()}
