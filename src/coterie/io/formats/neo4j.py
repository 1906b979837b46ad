"""The CSV of Neo4j's APOC, which holds the nodes and the relationships in one table."""

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.spelling import option
from coterie.io.readers.builder import GraphBuilder
from coterie.io.readers.read_options import Options
from coterie.io.readers.source import Source
from coterie.io.readers.tables.delimited import Delimited
from coterie.io.readers.tables.heading import table_of


def read_apoc_csv(source: Source, options: Options) -> Graph:
    """A node fills the columns from `_id` on, and a relationship those from `_start` on."""
    table, builder = table_of(Delimited(source, options.separator), 0, True), GraphBuilder(options)
    builder.directed = True
    titles = [title.partition(":")[0] for title in table.titles]  # APOC may add their types
    start = titles.index("_start") if "_start" in titles else 0
    if titles[0] != "_id" or titles[start : start + 2] != ["_start", "_end"]:
        raise InputError(
            "The header lacks _id, _start or _end. For a table of relationships alone, pass "
            f"{option(format='edges')}."
        )
    for line, cells in table.rows():
        values = list(zip(titles, (cell or None for cell in cells), strict=True))
        if cells[start] or cells[start + 1]:
            builder.add_edge(cells[start], cells[start + 1], line, values[start + 2 :])
        else:
            builder.add_node(cells[0] or None, line, [pair for pair in values[1:start] if pair[1]])
    builder.name_numbered_nodes()
    return builder.build()
