"""Compact displays for notebooks: plain HTML with no script, in the notebook's own colours."""

from typing import Any

from coterie.core.cover import Cover
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.core.partition import Partition
from coterie.metrics import community_table
from coterie.report import statement
from coterie.report.names import abbreviations
from coterie.report.phrases import percentage
from coterie.report.shell import fragment

MOST_ROWS = 8
MOST_NAMES = 4
NAME_WIDTH = 32


def graph_display(graph: Graph) -> str:
    facts = statement.graph_facts(graph)
    if graph.n_nodes:
        facts.append(("Nodes", _names(graph.nodes, 2 * MOST_NAMES)))
    if graph.attributes is not None:
        facts.append(("Attributes", _names(graph.attributes.columns, 2 * MOST_NAMES)))
    return _display("Graph", [("Size" if name == "Graph" else name, text) for name, text in facts])


def result_display(result: Any) -> str:
    if isinstance(result, Hierarchy):
        return _hierarchy_display(result)
    facts = [
        ("Found", statement.describe_result(result)),
        ("Nodes", f"{len(result.nodes):,}"),
        *statement.method_facts(result.provenance),
    ]
    return _display(type(result).__name__, facts, _community_rows(result), result.k)


def _hierarchy_display(tree: Hierarchy) -> str:
    facts = [("Nodes", f"{len(tree.nodes):,}"), *statement.method_facts(tree.provenance)]
    facts.append(("Verdict", " ".join(statement.finding(tree)[1:])))
    rows, stability, unrated = [], tree.stability, tree.without_confidence()
    for k in tree.levels[:MOST_ROWS]:
        sizes = unrated.cut(k).sizes
        row = {
            "Level": f"k = {k:,}" + " (best)" * (k == tree.best_k),
            "Sizes": f"{sizes[-1]:,} to {sizes[0]:,}",
            "Modularity": f"{tree.modularity[k]:z.3f}",
        }
        rows.append(row | ({"Stability": f"{stability[k]:.2f}"} if stability else {}))
    return _display("Hierarchy", facts, rows, len(tree.levels))


def _community_rows(result: Partition | Cover) -> list[dict[str, str]]:
    largest = zip(result.numbers, result.sizes[:MOST_ROWS], strict=False)
    rows = [{"Community": str(number), "Size": f"{size:,}"} for number, size in largest]
    if statement.is_rated(result) and result.stability is not None:
        for row, stability in zip(rows, result.stability, strict=False):
            row["Stability"] = f"{stability:.2f}"
    if result.graph is None or not rows:
        for row, members in zip(rows, result.members, strict=False):
            row["Members"] = _names(result.nodes.array[members], MOST_NAMES)
        return rows
    measures = community_table(result.graph, result, members=MOST_NAMES + 1, limit=MOST_ROWS)
    for row, measured in zip(rows, measures, strict=True):
        row["Inside"] = percentage(measured.internal_density)
        row["Outside"] = percentage(measured.external_density)
        row["Leading members"] = _names(measured.best_connected, MOST_NAMES)
    return rows


def _names(names: Any, most: int) -> str:
    texts = abbreviations(list(map(str, names[:most])), NAME_WIDTH)
    return " · ".join(texts + ["…"] * (len(names) > most))


def _display(
    kind: str, facts: statement.Facts, rows: list[dict[str, str]] | None = None, total: int = 0
) -> str:
    return fragment("notebook/display.html", kind=kind, facts=facts, rows=rows or [], total=total)
