"""METIS: a line of counts, then a line of neighbours for each node."""

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.spelling import option
from coterie.io.readers.builder import GraphBuilder
from coterie.io.readers.limits import check_declared
from coterie.io.readers.read_options import Options
from coterie.io.readers.source import Source
from coterie.io.readers.text import node_position, numerals, whole_number


def read_metis(source: Source, options: Options) -> Graph:
    try:
        return _parse(source, options)
    except InputError as error:  # edge lists are called .graph too
        cure = f"If this is an edge list, pass {option(format='edges')}."
        raise InputError(f"{error} {cure}") from None


def _parse(source: Source, options: Options) -> Graph:
    # A blank line is a node with no neighbours.
    rows = ((line, text.split()) for line, text in source.lines() if text.lstrip()[:1] != "%")
    line, heading = next(((line, words) for line, words in rows if words), (1, []))
    if not 2 <= len(heading) <= 4:
        raise InputError(f"Line {line} should count the nodes and edges. Mend it.")
    n, edges, *rest = (whole_number(word, line) for word in heading)
    flags = f"{rest[0] if rest else 0:03}"[-3:]
    has_size, has_node_weights, weighted = (flag == "1" for flag in flags)
    skipped = has_size + has_node_weights * (rest[1] if rest[1:] else 1)
    check_declared(n, source.size)
    builder = GraphBuilder(options, numerals(n))
    for node, (line, words) in enumerate(rows):
        if node >= n and words:
            raise InputError(f"Line {line} is past the {n:,} nodes declared. Mend it.")
        words = words[skipped:]
        if weighted and len(words) % 2:
            raise InputError(f"Line {line} has a neighbour with no weight. Mend it.")
        for index in range(0, len(words), 1 + weighted):
            weight = words[index + 1] if weighted else None
            builder.add_edge_at(node, node_position(words[index], n, line), line, weight)
    graph = builder.build()
    listed, loops = graph.reading.rows, graph.reading.loops
    if 2 * edges not in (listed, listed + loops, listed - loops):
        raise InputError(
            f"The file declares {edges:,} edges, each listed at both ends, but lists "
            f"{listed:,} ends. Is it cut short?"
        )
    return graph
