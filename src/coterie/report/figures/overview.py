"""The figure that `--report` writes: the network beside its matrix, under what was found."""

from matplotlib.figure import Figure

from coterie.core.strings import pluralise
from coterie.io.content import Content
from coterie.report import facts
from coterie.report.arrangement import Arrangement
from coterie.report.figures.adjacency import draw_matrix
from coterie.report.figures.axes import titled_figure
from coterie.report.figures.network_figure import draw_network
from coterie.report.summary import size_summary


def overview(content: Content) -> Figure:
    arrangement = Arrangement(content)
    graph, result = arrangement.graph, arrangement.result
    edges = pluralise(len(graph.edges.sources), "arc" if graph.directed else "edge")
    title = f"{facts.file_name(graph) or 'Network'}: {facts.describe_result(size_summary(result))}"
    caption = [
        f"{pluralise(graph.n_nodes, 'node')}, {edges}.",
        f"Method: {facts.describe_method(vars(result.provenance))}.",
        facts.describe_verdict(content.tree).headline,
        *result.provenance.notes,
    ]
    figure = titled_figure(11, 5.2, title, " ".join(caption))
    left, right = figure.subplots(1, 2, width_ratios=[5, 3])
    draw_matrix(right, arrangement)
    draw_network(left, arrangement)
    return figure
