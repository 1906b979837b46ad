"""Which attribute, if any, holds the names that people know the nodes by."""

from coterie.core.graph import Graph
from coterie.io.readers.names import NAME_TITLES, are_names


def label_column(graph: Graph) -> str | None:
    """Such as Gephi's `Label`. One that has few values is a class, and names no node."""
    columns = {} if graph.attributes is None else graph.attributes
    for title in reversed(NAME_TITLES):
        if title in columns and are_names(given := columns[title].dropna(), len(given)):
            return title
    return None
