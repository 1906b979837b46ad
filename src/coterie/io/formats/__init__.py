"""The file formats. Each has a file here with its reader, its writer or both, and a row below.

Tables are read by `readers/tables`, however they are stored, so their rows have only a writer.
"""

from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from coterie.core.graph import Graph
from coterie.core.nodes import Nodes
from coterie.io.content import Content
from coterie.io.formats.delimited import write_csv, write_tsv
from coterie.io.formats.gexf import read_gexf, write_gexf
from coterie.io.formats.gml import read_gml
from coterie.io.formats.graphml import read_graphml, write_graphml
from coterie.io.formats.json_files import read_json, write_json
from coterie.io.formats.matrix_market import read_matrix_market
from coterie.io.formats.metis import read_metis
from coterie.io.formats.neighbour_lists import (
    read_adjacency_list,
    read_lgl,
    read_networkx_edges,
    read_sif,
)
from coterie.io.formats.neo4j import read_apoc_csv
from coterie.io.formats.newick import write_newick
from coterie.io.formats.pajek import read_pajek
from coterie.io.formats.parquet import write_parquet
from coterie.io.formats.ucinet import read_ucinet
from coterie.io.formats.xlsx import check_sheet_size, write_xlsx
from coterie.io.formats.xml_text import check_xml_names
from coterie.io.readers.read_options import EDGE_OPTIONS, GRID_OPTIONS, Options
from coterie.io.readers.source import Source


class Format(NamedTuple):
    name: str  # for `format=`
    title: str  # in messages
    extensions: tuple[str, ...] = ()
    read: Callable[[Source, Options], Graph] | None = None
    write: Callable[[Content, BinaryIO], None] | None = None
    opening: str = ""  # a pattern for the start of the content, below any comments
    options: tuple[str, ...] = ()  # those of `read` that apply; any other is refused
    check: Callable[[Nodes], None] | None = None  # refuses nodes that cannot be written


_GRAPHML = r"(?s)(?=<).*?<(\w+:)?graphml[\s>]"
_GEXF = r"(?s)(?=<).*?<(\w+:)?gexf[\s>]"
_GML = r"(\w+[ \t]+(\"[^\"]*\"|[\d.]+)\s+){0,5}graph\s*\["
_PAJEK = (
    r"\*\s*((vertices|network)\b|(nodes|links|edges|arcs|bipartite|multilayer|intra)[ \d]*[\r\n])"
)
_JSON = r"\{\s*[\"}]|\[\s*[\[{\]]"
_APOC = r'"?_id"?\W"?_labels\b[^\r\n]*\b_start"?\W"?_end\b'
_DL = r"dl\b[\s,:]*(n[rcm]?|format)\s*="
_NETWORKX = r"[^\r\n{\"]+[ ,;\t]\{('[^\r\n]*)?\}[ \t]*(\r|\n|$)"
_SEPARATED = (*EDGE_OPTIONS, "separator")

# The first opening that matches decides a file's format.
_FORMATS = (
    Format(
        "graphml",
        "GraphML",
        (".graphml",),
        read_graphml,
        write_graphml,
        _GRAPHML,
        EDGE_OPTIONS,
        check_xml_names,
    ),
    Format("gexf", "GEXF", (".gexf",), read_gexf, write_gexf, _GEXF, EDGE_OPTIONS, check_xml_names),
    Format("gml", "GML", (".gml",), read_gml, opening=_GML, options=EDGE_OPTIONS),
    Format("pajek", "Pajek", (".paj",), read_pajek, opening=_PAJEK, options=("layer",)),
    Format("json", "JSON", (".json", ".cyjs"), read_json, opening=_JSON, options=EDGE_OPTIONS),
    Format("neo4j", "Neo4j CSV", (), read_apoc_csv, opening=_APOC, options=_SEPARATED),
    Format("lgl", "LGL", (".lgl",), read_lgl),
    Format("dl", "UCINET DL", (".dl",), read_ucinet, opening=_DL, options=("layer",)),
    Format("mtx", "Matrix Market", (".mtx", ".mm"), read_matrix_market),
    Format("metis", "METIS", (".graph", ".metis"), read_metis),
    Format("sif", "SIF", (".sif",), read_sif),
    Format("adjlist", "adjacency list", (".adjlist",), read_adjacency_list, options=GRID_OPTIONS),
    Format("networkx", "networkx edge list", (), read_networkx_edges, None, _NETWORKX, _SEPARATED),
    Format("csv", "CSV", (".csv",), write=write_csv),
    Format("tsv", "TSV", (".tsv", ".txt", ".tab"), write=write_tsv),
    Format("parquet", "Parquet", (".parquet", ".pq"), write=write_parquet),
    Format("xlsx", "Excel", (".xlsx",), write=write_xlsx, check=check_sheet_size),
    Format("json", "JSON of communities", (".json",), write=write_json),
    Format("newick", "Newick", (".newick", ".nwk"), write=write_newick),
)
READERS = {format.name: format for format in _FORMATS if format.read}
WRITERS = {format.name: format for format in _FORMATS if format.write}
