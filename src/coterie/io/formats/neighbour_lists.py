"""Lines of names: Cytoscape's SIF, LGL, lists of neighbours, and networkx's list of edges."""

import re
from dataclasses import replace
from itertools import chain, islice

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.spelling import option
from coterie.io.readers.builder import GraphBuilder, amend_reading
from coterie.io.readers.read_options import Options
from coterie.io.readers.source import Source
from coterie.io.readers.tables.delimited import separator_of
from coterie.io.readers.tables.grid import Grid, is_marked
from coterie.io.readers.tables.heading import MAX_TITLE_ROWS
from coterie.io.readers.tables.storage import open_table
from coterie.io.readers.text import NO_VALUE, quote_all, tokens
from coterie.io.readers.titles import numbered_columns, title_words
from coterie.io.readers.weight_choice import unused_note

_ATTRIBUTE = re.compile(r"""['"]([^'"]+)['"]: (?:np\.\w+\()?['"]?([^,'"()}]*)""")


def read_sif(source: Source, options: Options) -> Graph:
    """A node, a kind of interaction, and any number of partners."""
    builder = GraphBuilder(options)
    kinds: dict[str, None] = {}
    # One tab anywhere means that names may hold spaces.
    tabbed = any("\t" in text for _, text in source.statements("# "))
    for line, text in source.statements("# "):
        node, *rest = filter(str.strip, text.split("\t")) if tabbed else tokens(text)
        if len(rest) == 1:
            raise InputError(
                f"Line {line} has two words, but SIF has a node, an interaction and a partner. "
                f"Mend it or, for an edge list, pass {option(format='edges')}."
            )
        _add_star(builder, node, rest[1:], line)
        kinds |= dict.fromkeys(rest[:1])
    if len(kinds) > 1:
        builder.notes.append(f"Kinds of interaction, all read alike: {quote_all(kinds)}.")
    return builder.build()


def read_lgl(source: Source, options: Options) -> Graph:
    """`# node`, and then a neighbour and perhaps a weight on each line, as igraph writes."""
    builder, node = GraphBuilder(options), None
    for line, text in source.statements(()):
        if text.startswith("#"):
            node = builder.position(text[1:])
        elif node is None or len(cells := text.split()) > 2:
            raise InputError(f"Line {line} is neither `# node` nor a neighbour of one. Mend it.")
        else:
            builder.add_edge_at(node, builder.position(cells[0]), line, *cells[1:])
    return builder.build()


def is_lgl(head: str) -> bool:
    """Whether comments of one word stand above neighbours, and name some but never their own."""
    sections = re.findall(r"(?m)^# (\S+)\r?\n((?:[^\s#]+(?: [\d.e+-]+)?\r?\n)*)(?=#|.*\Z)", head)
    if len(sections) < 2 or len(sections) < head.count("\n#"):
        return False
    lists = {node: re.findall(r"(?m)^\S+", lines) for node, lines in sections}
    loops = sum(node in neighbours for node, neighbours in lists.items())
    return 2 * loops < len(lists) and not lists.keys().isdisjoint(chain(*lists.values()))


def read_adjacency_list(source: Source, options: Options) -> Graph:
    """A node and its neighbours. Below a survey's header, they are its numbered columns."""
    if source.suffix == ".adjlist" and options.separator is None:
        options = replace(options, separator="space")  # as networkx writes, whatever names hold
    grid = open_table(source, options, sheets=())
    if not isinstance(grid, Grid):
        raise InputError("Lists of neighbours are read from text or xlsx. Save the table as CSV.")
    rows = ((line, cells) for line, cells in grid.rows() if not is_marked(cells[0]))
    top = list(islice(rows, MAX_TITLE_ROWS))
    start, columns = _survey_columns([cells for _, cells in top], options.header)
    builder = GraphBuilder(options)
    titles = top[start - 1][1] if columns else []
    unused = [title for at, title in enumerate(titles) if title and at not in columns]
    builder.notes += unused_note("Columns", unused)
    for line, cells in chain(top[start:], rows):
        names = [grid.name(cell) for cell in cells]
        node, *others = [names[at] if at < len(names) else "" for at in columns] or names
        if not node:
            raise InputError(f"{grid.noun} {line} has no node. Mend or remove it.")
        blank = {"", *NO_VALUE} if columns else {""}
        _add_star(builder, node, [name for name in others if name not in blank], line)
    return amend_reading(builder.build(), *grid.notes)


def _survey_columns(rows: list[list[str]], header: bool | None) -> tuple[int, list[int]]:
    """The first row of data and, in a survey, the columns of `name`, `friend 1`, `friend 2`..."""
    for at, cells in enumerate(rows if header is not False else ()):
        columns = numbered_columns(cells)
        others = [name for other in rows if other is not cells for name in other] if columns else []
        # In `user0 user1 user2` above `user3 user4`, the numbered words are names.
        if others and not {*title_words(cells[columns[0]])} - {"1"} <= {
            *title_words(" ".join(others))
        }:
            asker = next(column for column, title in enumerate(cells) if title.strip())
            return at + 1, list(dict.fromkeys([asker, *columns]))
    return int(bool(header)), []


def read_networkx_edges(source: Source, options: Options) -> Graph:
    """Two nodes and a dictionary of attributes, as `write_edgelist` leaves by default."""
    builder = GraphBuilder(options)
    for line, text in source.statements("#"):
        ends, brace, attributes = text.partition("{")
        separator = ends[-1:] if options.separator is None else separator_of(options.separator)
        names = ends.removesuffix(separator).split(separator) if separator else []
        if len(names) != 2 or not brace or not text.endswith("}"):
            raise InputError(
                f"Line {line} is not two names and a dictionary. If names hold spaces, write the "
                "file with another delimiter."
            )
        builder.add_edge(names[0], names[1], line, _ATTRIBUTE.findall(attributes))
    return builder.build()


def _add_star(builder: GraphBuilder, node: str, neighbours: list[str], line: int) -> None:
    centre = builder.position(node)
    for neighbour in neighbours:
        builder.add_edge_at(centre, builder.position(neighbour), line)
