"""Tell which format a file is in, and hand it to that format's reader."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from coterie.core.errors import InputError, nearest
from coterie.core.graph import Graph
from coterie.core.progress import step
from coterie.core.spelling import option
from coterie.io.readers.builder import amended
from coterie.io.readers.gexf import read_gexf
from coterie.io.readers.gml import read_gml
from coterie.io.readers.graphml import read_graphml
from coterie.io.readers.matrix_market import read_matrix_market
from coterie.io.readers.metis import read_metis
from coterie.io.readers.neighbour_lists import read_adjacency_list, read_networkx_edges, read_sif
from coterie.io.readers.options import Options
from coterie.io.readers.pajek import read_pajek
from coterie.io.readers.source import Source, display_name, opened
from coterie.io.readers.tables.graphs import LAYOUTS, read_table
from coterie.io.readers.tables.storage import TABLE_OPTIONS
from coterie.io.readers.text import shown
from coterie.io.readers.ucinet import read_ucinet


@dataclass(frozen=True)
class Format:
    title: str
    read: Callable[[Source, Options], Graph]
    extensions: tuple[str, ...] = ()
    opening: str = ""  # a pattern for the start of the content, below any comments
    options: tuple[str, ...] = ()


_XML = r"(?s)(?=<).*?<(\w+:)?{}[\s>]"
_GML = r"(\w+[ \t]+(\"[^\"]*\"|[\d.]+)\s+){0,5}graph\s*\["
_GRID_OPTIONS = ("separator", "header", "sheet")
_TABLE = Format("a table", read_table, options=(*TABLE_OPTIONS, *_GRID_OPTIONS))
_GRAPH_FORMATS = {
    "graphml": Format("GraphML", read_graphml, (".graphml",), _XML.format("graphml"), ("weight",)),
    "gexf": Format("GEXF", read_gexf, (".gexf",), _XML.format("gexf"), ("weight",)),
    "gml": Format("GML", read_gml, (".gml",), _GML, ("weight",)),
    "pajek": Format("Pajek", read_pajek, (".paj",), r"\*\s*(vertices|network)\b", ("layer",)),
    "dl": Format(
        "UCINET DL", read_ucinet, (".dl",), r"dl\b[\s,:]*(n[rcm]?|format)\s*=", ("layer",)
    ),
    "mtx": Format("Matrix Market", read_matrix_market, (".mtx", ".mm")),
    "metis": Format("METIS", read_metis, (".graph", ".metis")),
    "sif": Format("SIF", read_sif, (".sif",)),
    "adjlist": Format("adjacency list", read_adjacency_list, (".adjlist",), options=_GRID_OPTIONS),
    "networkx": Format(
        "networkx edge list",
        read_networkx_edges,
        opening=r"[^\r\n{\"]+[ ,;\t]\{('[^\r\n]*)?\}[ \t]*(\r|\n|$)",
        options=("weight", "separator"),
    ),
}
# How a table is stored shows in its bytes, so these names say no more than "a table".
_TABLE_NAMES = ("csv", "tsv", "text", "xlsx", "parquet")
FORMATS = (*LAYOUTS, *_TABLE_NAMES, *_GRAPH_FORMATS)

# These would otherwise pass for edge lists of strange names.
_UNREAD = {
    "JSON": r"\{\s*[\"}]|\[\s*[\[{\]]",
    "HTML or XML, but neither GraphML nor GEXF": r"<(\?xml|!doctype|html)",
    "Graphviz DOT": r"(strict\s+)?(di)?graph\b[^\r\n{,]*\s?\{",
    "GDF": r"nodedef>",
    "DIMACS": r"(c\b[^\r\n]*[\r\n]+)*p +[a-z]+ +\d+ +\d+\s+[aecn] ",
    "a Git LFS pointer": r"version https://git-lfs",
}
_COMMENTS = re.compile(r"(\s*+([#%]|/\*|```)[^\r\n]*+)*+\s*+")


def read_file(path: str | os.PathLike[str], options: Options, encoding: str) -> Graph:
    if options.format is not None and options.format not in FORMATS:
        choices = nearest(options.format, FORMATS)
        raise InputError(f"There is no format {shown(options.format)}. {choices}")
    with opened(path, encoding) as source, step("Reading"):
        if options.format is None:
            format = _recognise(source)
        else:
            format = _GRAPH_FORMATS.get(options.format, _TABLE)
        if options.format not in LAYOUTS:
            options = replace(options, format=None)
        options.only(("decimal", *format.options), format.title)
        graph = format.read(source, options)
    title = graph.reading.format if format is _TABLE else format.title
    return amended(graph, source=display_name(path), format=title)


def _recognise(source: Source) -> Format:
    """The content decides where it can, and otherwise the extension."""
    text = source.head.decode(source.encoding, "ignore").lstrip("\ufeff")
    if re.match(r"\s*%+\s*matrixmarket", text, re.IGNORECASE):
        return _GRAPH_FORMATS["mtx"]
    text = _COMMENTS.sub("", text, count=1)[:4096]
    for format in _GRAPH_FORMATS.values():
        if format.opening and re.match(format.opening, text, re.IGNORECASE):
            return format
    for format in _GRAPH_FORMATS.values():
        if source.suffix in format.extensions:
            return format
    for title, opening in _UNREAD.items():
        if re.match(opening, text, re.IGNORECASE):
            raise InputError(
                f"This looks like {title}, which is not read. Export an edge list or GraphML "
                f"instead or, if it is an edge list, pass {option(format='edges')}."
            )
    return _TABLE
