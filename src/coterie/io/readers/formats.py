"""Tell which format a file is in, and hand it to that format's reader."""

import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace

from coterie.core.errors import InputError, nearest
from coterie.core.graph import Graph
from coterie.core.progress import step
from coterie.core.spelling import option
from coterie.io.atomic import PathLike
from coterie.io.readers.anndata_graphs import is_h5ad, read_h5ad
from coterie.io.readers.builder import amended
from coterie.io.readers.gexf import read_gexf
from coterie.io.readers.gml import read_gml
from coterie.io.readers.graphml import read_graphml
from coterie.io.readers.json_graphs import read_json
from coterie.io.readers.matrix_market import read_matrix_market
from coterie.io.readers.metis import read_metis
from coterie.io.readers.neighbour_lists import (
    is_lgl,
    read_adjacency_list,
    read_lgl,
    read_networkx_edges,
    read_sif,
)
from coterie.io.readers.neo4j import read_apoc_csv
from coterie.io.readers.options import EDGE_OPTIONS, LAYOUTS, Options
from coterie.io.readers.pajek import read_pajek
from coterie.io.readers.paths import edges_and_nodes, files_of, partition_of
from coterie.io.readers.source import NoRowsError, Source, display_name, load, named_errors
from coterie.io.readers.tables.added_nodes import with_own_node_table
from coterie.io.readers.tables.graphs import read_table
from coterie.io.readers.tables.parts import read_parts
from coterie.io.readers.tables.point_table import read_points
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
_PAJEK = (
    r"\*\s*((vertices|network)\b|(nodes|links|edges|arcs|bipartite|multilayer|intra)[ \d]*[\r\n])"
)
_APOC = r'"?_id"?\W"?_labels\b[^\r\n]*\b_start"?\W"?_end\b'
_GRID_OPTIONS = ("separator", "header", "sheet")
_TABLE = Format("a table", read_table, options=(*TABLE_OPTIONS, *_GRID_OPTIONS))
_GRAPH_FORMATS = {
    "graphml": Format("GraphML", read_graphml, (".graphml",), _XML.format("graphml"), EDGE_OPTIONS),
    "gexf": Format("GEXF", read_gexf, (".gexf",), _XML.format("gexf"), EDGE_OPTIONS),
    "gml": Format("GML", read_gml, (".gml",), _GML, EDGE_OPTIONS),
    "pajek": Format("Pajek", read_pajek, (".paj",), _PAJEK, ("layer",)),
    "json": Format("JSON", read_json, (".json", ".cyjs"), r"\{\s*[\"}]|\[\s*[\[{\]]", EDGE_OPTIONS),
    "neo4j": Format("Neo4j CSV", read_apoc_csv, (), _APOC, (*EDGE_OPTIONS, "separator")),
    "lgl": Format("LGL", read_lgl, (".lgl",)),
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
        options=(*EDGE_OPTIONS, "separator"),
    ),
}
# How a table is stored shows in its bytes, so these names say no more than "a table".
_TABLE_NAMES = ("csv", "tsv", "text", "xlsx", "parquet")
FORMATS = (*LAYOUTS, *_TABLE_NAMES, *_GRAPH_FORMATS, "h5ad")

# These would otherwise pass for edge lists of strange names.
_UNREAD = {
    "HTML or XML, but neither GraphML nor GEXF": r"<(\?xml|!doctype|html)",
    "Graphviz DOT": r"(strict\s+)?(di)?graph\b[^\r\n{,]*\s?\{",
    "GDF": r"nodedef>",
    "DIMACS": r"(c\b[^\r\n]*[\r\n]+)*p +[a-z]+ +\d+ +\d+\s+[aecn] ",
    "a Git LFS pointer": r"version https://git-lfs",
}
_COMMENTS = re.compile(r"(\s*+([#%]|/\*|```)[^\r\n]*+)*+\s*+")


def read_files(paths: Sequence[PathLike], options: Options, encoding: str) -> Graph:
    if options.format is not None and options.format not in FORMATS:
        choices = nearest(options.format, FORMATS)
        raise InputError(f"There is no format {shown(options.format)}. {choices}")
    name = display_name(paths[0]) + f" and {len(paths) - 1:,} more" * (len(paths) > 1)
    with step("Reading"):
        sources = _sources(paths, encoding)
        with named_errors(name):
            return amended(_read(sources, options), source=name)


def _sources(paths: Sequence[PathLike], encoding: str) -> list[Source]:
    """One source, or the parts of a table."""
    files = files_of(paths)
    pair, sources = edges_and_nodes(files), []
    for file in pair or files:
        may_be_empty = suppress(NoRowsError) if files[1:] and not pair else nullcontext()
        with may_be_empty, named_errors(display_name(file)):
            partition = {} if files == list(paths[:1]) else partition_of(file)
            sources.append(replace(load(file, encoding), partition=partition))
    if not sources:
        raise NoRowsError(f"All the files at {display_name(paths[0])} are empty. Write them again.")
    return [replace(sources[0], nodes=sources[1])] if pair else sources


def _read(sources: list[Source], options: Options) -> Graph:
    if sources[1:] and options.format == "points":
        raise InputError("Points are read from one file. Name it.")
    if not sources[1:] and is_h5ad(sources[0], options):
        return read_h5ad(sources[0], options)
    if options.format == "points":
        return read_points(sources[0], options)
    source, formats = sources[0], [_format_of(each, options) for each in sources]
    options = options if options.format in LAYOUTS else replace(options, format=None)
    for each, format in zip(sources, formats, strict=True):
        if sources[1:] and (format is not _TABLE or each.nodes):
            raise InputError(
                f"Only tables are read as parts, and {each.path} is none. Name one file."
            )
    options.only(("decimal", *format.options), format.title)
    if format is _TABLE and (sources[1:] or source.partition):
        return read_parts(sources, options)
    graph = format.read(source, options)
    graph = graph if format is _TABLE else amended(graph, format=format.title)
    return graph if source.nodes is None else with_own_node_table(graph, source.nodes, options)


def _format_of(source: Source, options: Options) -> Format:
    if options.format is None:
        return _recognise(source)
    return _GRAPH_FORMATS.get(options.format, _TABLE)


def _recognise(source: Source) -> Format:
    """The content decides where it can, and otherwise the extension."""
    text = source.head.decode(source.encoding, "ignore").lstrip("\ufeff")
    if re.match(r"\s*%+\s*matrixmarket", text, re.IGNORECASE):
        return _GRAPH_FORMATS["mtx"]
    if source.suffix != ".lgl" and is_lgl(text):
        raise InputError(
            "The lines that start with # name nodes, as in LGL. If so, pass "
            f"{option(format='lgl')}; if they are comments, {option(format='edges')}."
        )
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
