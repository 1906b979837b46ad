"""The page of one result: linked views of its tree, network, matrix and communities."""

from typing import Any

from coterie.core.errors import TooLargeError
from coterie.core.graph import Graph
from coterie.io.atomic import PathLike, check_outputs
from coterie.io.bipartite import describe_two_mode
from coterie.io.content import Content, name_texts
from coterie.report import statement
from coterie.report.arrangement import Arrangement
from coterie.report.phrases import describe_method
from coterie.report.result.changes import change_facts
from coterie.report.result.data import page_data
from coterie.report.shell import check_page_path, render, write_page

# The page holds the whole graph. Past these limits it would be too slow to open.
MOST_NODES, MOST_EDGES = 2_000_000, 10_000_000
MODEL = ("graph", "cuts", "csv", "parts", "layout", "scenes")
VIEWS = ("tree", "network", "edges", "labels", "bubbles", "matrix", "table", "details")
CONTROLS = ("search", "address", "controls")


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
        path: Ends in .html.
        k: The cut that a hierarchy's page opens on. By default it is `cut()`.
        graph: The graph to lay communities over, if they come without one.
        title: By default the name of the file that the graph was read from.

    Examples:
        >>> import coterie as ct
        >>> ct.plot.page(ct.hierarchy("karate"), "karate.html", k=4)
    """
    check_page_path(path)
    check_outputs([path])
    write_page(result_page(Arrangement.of(result, k, graph).content, title), path)


def result_page(content: Content, title: str | None = None) -> bytes:
    arrangement = Arrangement(content)
    graph, result = arrangement.graph, arrangement.result
    check_graph(graph)
    made = result.provenance
    facts = [
        *statement.graph_facts(graph, result),
        *statement.method_facts(made),
        *statement.verdict_facts(content.tree),
        *change_facts(result.changes),
    ]
    if two_mode := describe_two_mode(graph):
        facts.append(("Note", two_mode))
    return render(
        "result/page.html",
        page_data(arrangement) | {"method": describe_method(made.method, made.searched, made.seed)},
        scripts=[f"result/{name}.js" for name in (*MODEL, *VIEWS, *CONTROLS)],
        styles=["result/page.css"],
        title=title or statement.file_name(graph) or "Communities",
        finding=statement.finding(content.tree),
        facts=facts,
        has_tree=arrangement.tree is not None,
    )


def check_graph(graph: Graph) -> None:
    """Refuse a graph that a page cannot hold."""
    if graph.n_nodes > MOST_NODES or graph.n_edges > MOST_EDGES:
        raise TooLargeError(
            f"A page holds up to {MOST_NODES:,} nodes and {MOST_EDGES:,} edges, and this graph has "
            f"{graph.n_nodes:,} and {graph.n_edges:,}. Write a table, or draw it with coterie.plot."
        )
    name_texts(graph.nodes)
