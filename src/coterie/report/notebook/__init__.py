"""Compact displays for notebooks: plain HTML with no script, in the notebook's own colours."""

from typing import Any

from coterie.core.cover import Cover
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.core.partition import Partition
from coterie.metrics import community_table
from coterie.report import facts
from coterie.report.base_page import fragment
from coterie.report.display_names import abbreviations
from coterie.report.summary import is_rated, size_summary

MOST_ROWS = 8
MOST_NAMES = 4
NAME_WIDTH = 32


def graph_display(graph: Graph) -> str:
    said = [("Size" if x == "Graph" else x, text) for x, text in facts.shareable_graph_facts(graph)]
    said.append(("Nodes", _names(graph.nodes, 2 * MOST_NAMES)))
    if graph.attributes is not None:
        said.append(("Attributes", _names(graph.attributes.columns, 2 * MOST_NAMES)))
    return display("Graph", said, [], 0)


def result_display(result: Any) -> str:
    made = vars(result.provenance) | {"notes": result.notes}  # with the reader's
    said = [("Nodes", f"{len(result.nodes):,}"), *facts.method_facts(made)]
    if isinstance(result, Hierarchy):
        said.append(("Verdict", " ".join(facts.describe_verdict(result)[1:])))
        return display("Hierarchy", said, _level_rows(result), len(result.levels))
    said.insert(0, ("Found", facts.describe_result(size_summary(result))))
    return display(type(result).__name__, said, _community_rows(result), result.k)


def display(kind: str, said: facts.Facts, rows: list[dict[str, str]], total: int) -> str:
    """Facts above a table, which has the first of `total` rows."""
    return fragment("notebook/display.html", kind=kind, facts=said, rows=rows, total=total)


def _level_rows(tree: Hierarchy) -> list[dict[str, str]]:
    rows, stability, unrated = [], tree.stability, tree.without_confidence()
    for k in tree.levels[:MOST_ROWS]:
        sizes = unrated.cut(k).sizes
        row = {
            "Level": f"k = {k:,}" + " (best)" * (k == tree.best_k),
            "Sizes": f"{sizes[-1]:,} to {sizes[0]:,}",
            "Modularity": f"{tree.modularity[k]:z.3f}",
        }
        rows.append(row | ({"Stability": f"{stability[k]:.2f}"} if stability else {}))
    return rows


def _community_rows(result: Partition | Cover) -> list[dict[str, str]]:
    largest = zip(result.numbers, result.sizes[:MOST_ROWS], strict=False)
    rows = [{"Community": str(number), "Size": f"{size:,}"} for number, size in largest]
    if is_rated(result) and result.stability is not None:
        for row, stability in zip(rows, result.stability, strict=False):
            row["Stability"] = f"{stability:.2f}"
    if result.graph is None or not rows:
        for row, members in zip(rows, result.members, strict=False):
            row["Members"] = _names(result.nodes.array[members], MOST_NAMES)
        return rows
    measures = community_table(result.graph, result, members=MOST_NAMES + 1, limit=MOST_ROWS)
    for row, measured in zip(rows, measures, strict=True):
        row["Inside"] = facts.percentage(measured.internal_density)
        row["Outside"] = facts.percentage(measured.external_density)
        row["Leading members"] = _names(measured.best_connected, MOST_NAMES)
    return rows


def _names(names: Any, most: int) -> str:
    texts = abbreviations(list(map(str, names[:most])), NAME_WIDTH)
    return " · ".join(texts + ["…"] * (len(names) > most))
