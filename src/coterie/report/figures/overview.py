"""The figure that `--report` writes: the network beside its matrix, under what was found."""

import textwrap

from matplotlib.figure import Figure

from coterie.core.strings import counted
from coterie.io.content import Content
from coterie.report import statement
from coterie.report.arrangement import Arrangement
from coterie.report.figures._axes import AS_TEXT, MUTED, one_line
from coterie.report.figures.adjacency import draw_matrix
from coterie.report.figures.drawing import draw_network
from coterie.report.phrases import describe_method


def overview(content: Content) -> Figure:
    arrangement = Arrangement(content)
    graph, result = arrangement.graph, arrangement.result
    made, edge = result.provenance, "arc" if graph.directed else "edge"
    title = f"{statement.file_name(graph) or 'Network'}: {statement.describe_result(result)}"
    caption = " ".join(
        [
            f"{counted(graph.n_nodes, 'node')}, {counted(len(graph.edges.sources), edge)}.",
            f"Method: {describe_method(made.method, made.searched, made.seed)}.",
            statement.finding(content.tree).headline,
            *made.notes,
        ]
    )
    figure = Figure(figsize=(11, 5.2), layout="constrained")
    left_aligned = {"x": 0.01, "ha": "left", **AS_TEXT}
    figure.suptitle(textwrap.fill(one_line(title), 90), size=12, weight="bold", **left_aligned)
    figure.supxlabel(textwrap.fill(one_line(caption), 165), size=8, color=MUTED, **left_aligned)
    left, right = figure.subplots(1, 2, width_ratios=[5, 3])
    draw_matrix(right, arrangement)
    draw_network(left, arrangement)
    return figure
