"""The page of one result: linked views of its tree, network, matrix and communities."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from coterie.core.errors import TooLargeError
from coterie.core.graph import Graph
from coterie.io.atomic import PathLike
from coterie.io.content import Content, name_texts
from coterie.report import facts
from coterie.report.arrangement import Arrangement
from coterie.report.base_page import render, write_page
from coterie.report.result.result_data import page_data

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The page holds the whole graph. Past these limits it would be too slow to open.
MOST_NODES, MOST_EDGES = 2_000_000, 10_000_000
MODEL = ("graph", "cuts", "csv", "state", "scenes")
VIEWS = ("tree", "network", "edges", "network_labels", "bubbles", "matrix", "table", "details")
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
    write_page(path, lambda: result_page(Arrangement.of(result, k, graph).content, title))


def result_page(content: Content, title: str | None = None) -> bytes:
    arrangement = Arrangement(content)
    graph, result = arrangement.graph, arrangement.result
    check_graph(graph)
    return render(
        "result",
        (*MODEL, *VIEWS, *CONTROLS),
        page_data(arrangement) | {"method": facts.describe_method(vars(result.provenance))},
        title=title or facts.file_name(graph) or "Communities",
        verdict=facts.describe_verdict(content.tree),
        facts=[
            *facts.shareable_graph_facts(graph, result),
            *facts.method_facts(vars(result.provenance)),
            *facts.verdict_facts(content.tree),
            *facts.change_facts(asdict(result.changes) if result.changes else None),
        ],
        has_tree=arrangement.tree is not None,
    )


def result_figure(content: Content) -> "Figure":
    """The figure that stands in for the page. Only this needs matplotlib, which is slow to load."""
    from coterie.report.figures.overview import overview

    return overview(content)


def check_graph(graph: Graph) -> None:
    """Refuse a graph that a page cannot hold."""
    if graph.n_nodes > MOST_NODES or graph.n_edges > MOST_EDGES:
        raise TooLargeError(
            f"A page holds up to {MOST_NODES:,} nodes and {MOST_EDGES:,} edges, and this graph has "
            f"{graph.n_nodes:,} and {graph.n_edges:,}. Write a table, or draw it with coterie.plot."
        )
    name_texts(graph.nodes)
