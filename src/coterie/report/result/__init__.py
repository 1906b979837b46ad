"""The page of one result: linked views of its tree, network, matrix and communities."""

from dataclasses import replace
from typing import Any

from coterie.core.cover import Cover
from coterie.core.errors import TooLargeError
from coterie.core.graph import Graph
from coterie.io.atomic import PathLike, check_outputs
from coterie.io.content import Content, name_texts
from coterie.io.two_mode import describe_two_mode
from coterie.report import statement
from coterie.report.arrangement import Arrangement
from coterie.report.result.data import page_data
from coterie.report.shell import render, write_page

# The page holds the whole graph. Past these limits it would be too slow to open.
MOST_NODES, MOST_EDGES = 2_000_000, 10_000_000
MODEL = ("graph", "cuts", "parts")
VIEWS = ("tree", "network", "labels", "bubbles", "matrix", "table", "details")


def page(
    result: Any,
    path: PathLike,
    *,
    k: int | None = None,
    graph: Any = None,
    title: str | None = None,
) -> None:
    """Write one interactive page that works offline.

    Args:
        result: A Hierarchy, which gets a slider for k, or a Partition or Cover.
        k: The cut that a hierarchy's page opens on. By default it is `cut()`.
        graph: The graph to lay communities over, if they come without one.
        title: By default the name of the file that the graph was read from.
    """
    check_outputs([path])
    write_page(result_page(Arrangement.of(result, k, graph).content, title), path)


def result_page(content: Content, title: str | None = None) -> bytes:
    finding = statement.finding(content.tree)
    if isinstance(content.result, Cover):  # overlaps belong to one cut, so there is no slider
        content = replace(content, tree=None)
    arrangement, graph = Arrangement(content), content.needed_graph()
    check_graph(graph)
    facts = statement.graph_facts(graph, content.result) + statement.method_facts(
        arrangement.result.provenance
    )
    if two_mode := describe_two_mode(graph):
        facts.append(("Note", two_mode))
    return render(
        "result/page.html",
        page_data(arrangement),
        scripts=[f"result/{name}.js" for name in (*MODEL, *VIEWS, "controls")],
        styles=["result/page.css"],
        title=title or statement.file_name(graph) or "Communities",
        finding=finding,
        facts=facts,
        has_tree=content.tree is not None,
    )


def check_graph(graph: Graph) -> None:
    """Refuse a graph that a page cannot hold."""
    if graph.n_nodes > MOST_NODES or graph.n_edges > MOST_EDGES:
        raise TooLargeError(
            f"A page holds up to {MOST_NODES:,} nodes and {MOST_EDGES:,} edges, and this graph has "
            f"{graph.n_nodes:,} and {graph.n_edges:,}. Write a table, or draw it with coterie.plot."
        )
    name_texts(graph.nodes)
