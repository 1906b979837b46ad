"""Figures on matplotlib axes, in the colours and the order of the result's page."""

from typing import Any

from matplotlib.axes import Axes

from coterie.core.hierarchy import Hierarchy
from coterie.report.figures.adjacency import matrix
from coterie.report.figures.flows import alluvial
from coterie.report.figures.network_figure import network
from coterie.report.figures.tree_figures import dendrogram, quality

__all__ = ["alluvial", "default_figure", "dendrogram", "matrix", "network", "quality"]


def default_figure(result: Any, **options: Any) -> Axes:
    return (dendrogram if isinstance(result, Hierarchy) else network)(result, **options)
