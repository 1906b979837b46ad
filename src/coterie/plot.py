"""Pictures of a result: figures on matplotlib axes, and one interactive page."""

from coterie.report.figures import alluvial, dendrogram, matrix, network, quality
from coterie.report.method_map import method_map
from coterie.report.result import page

__all__ = ["alluvial", "dendrogram", "matrix", "method_map", "network", "page", "quality"]
