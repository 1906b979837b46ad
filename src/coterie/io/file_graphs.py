"""Tell which format a file is in, and hand it to that format's reader."""

import re
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace

from coterie.core.errors import InputError, nearest
from coterie.core.graph import Graph
from coterie.core.progress import step
from coterie.core.spelling import option
from coterie.io.atomic import PathLike
from coterie.io.formats import READERS, Format
from coterie.io.formats.anndata_graphs import read_h5ad
from coterie.io.formats.neighbour_lists import is_lgl
from coterie.io.node_attributes import with_own_node_table
from coterie.io.readers.builder import amend_reading
from coterie.io.readers.paths import edges_and_nodes, files_of, partition_of, skipped_note
from coterie.io.readers.point_graphs import read_points
from coterie.io.readers.read_options import GRID_OPTIONS, LAYOUTS, TABLE_OPTIONS, Options
from coterie.io.readers.source import NoRowsError, Source, display_name, load_source, named_errors
from coterie.io.readers.tables.parts import read_parts
from coterie.io.readers.tables.table_graphs import read_table
from coterie.io.readers.text import quote

_TABLE = Format("table", "a table", read=read_table, options=(*TABLE_OPTIONS, *GRID_OPTIONS))
# How a table is stored shows in its bytes, so these names say no more than "a table".
_TABLE_NAMES = ("csv", "tsv", "text", "xlsx", "parquet")
FORMATS = (*LAYOUTS, *_TABLE_NAMES, *READERS, "h5ad")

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
        raise InputError(f"There is no format {quote(options.format)}. {choices}")
    name = display_name(paths[0]) + f" and {len(paths) - 1:,} more" * (len(paths) > 1)
    with step("Reading"):
        notes: list[str] = []
        sources = _sources(paths, encoding, notes)
        notes += skipped_note(member for source in sources for member in source.skipped)
        with named_errors(name):
            return amend_reading(_read(sources, options), *notes, source=name)


def _sources(paths: Sequence[PathLike], encoding: str, notes: list[str]) -> list[Source]:
    """One source, or the parts of a table."""
    files = files_of(paths, notes)
    pair, sources = edges_and_nodes(files), []
    for file in pair or files:
        may_be_empty = suppress(NoRowsError) if files[1:] and not pair else nullcontext()
        with may_be_empty, named_errors(file):
            partition = {} if files == list(paths[:1]) else partition_of(file)
            sources.append(replace(load_source(file, encoding), partition=partition))
    if not sources:
        raise NoRowsError(f"All the files at {display_name(paths[0])} are empty. Write them again.")
    return [replace(sources[0], nodes=sources[1])] if pair else sources


def _read(sources: list[Source], options: Options) -> Graph:
    if sources[1:] and options.format == "points":
        raise InputError("Points are read from one file. Name it.")
    if not sources[1:] and (options.format == "h5ad" or sources[0].suffix == ".h5ad"):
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
    assert format.read is not None
    graph = format.read(source, options)
    graph = graph if format is _TABLE else amend_reading(graph, format=format.title)
    return graph if source.nodes is None else with_own_node_table(graph, source.nodes, options)


def _format_of(source: Source, options: Options) -> Format:
    if options.format is None:
        return _recognise(source)
    return READERS.get(options.format, _TABLE)


def _recognise(source: Source) -> Format:
    """A file's format, by its content if that tells, and otherwise by its extension."""
    text = source.head.decode(source.encoding or "utf-8", "ignore").lstrip("\ufeff")
    if re.match(r"\s*%+\s*matrixmarket", text, re.IGNORECASE):
        return READERS["mtx"]
    if source.suffix != ".lgl" and is_lgl(text):
        raise InputError(
            "The lines that start with # name nodes, as in LGL. If so, pass "
            f"{option(format='lgl')}; if they are comments, {option(format='edges')}."
        )
    text = _COMMENTS.sub("", text, count=1)[:4096]
    for format in READERS.values():
        if format.opening and re.match(format.opening, text, re.IGNORECASE):
            return format
    for format in READERS.values():
        if source.suffix in format.extensions:
            return format
    for title, opening in _UNREAD.items():
        if re.match(opening, text, re.IGNORECASE):
            raise InputError(
                f"This looks like {title}, which is not read. Export an edge list or GraphML "
                f"instead or, if it is an edge list, pass {option(format='edges')}."
            )
    return _TABLE
