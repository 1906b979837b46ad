"""Write a result or a graph in the format that the file's extension names."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

from coterie.core.errors import InputError, nearest
from coterie.core.nodes import Nodes
from coterie.core.timeline import Timeline
from coterie.io.atomic import PathLike, atomic_write
from coterie.io.content import Content
from coterie.io.timeline_content import TimelineContent
from coterie.io.writers._text import check_xml_names
from coterie.io.writers.xlsx import check_rows

# Each format is written by the function `write_<format>` in its module, imported on first use.
MODULES = {
    "csv": "delimited",
    "tsv": "delimited",
    "parquet": "parquet",
    "xlsx": "xlsx",
    "json": "json_file",
    "graphml": "graphml",
    "gexf": "gexf",
    "newick": "newick",
}
TIMELINE_FORMATS = ("csv", "tsv", "parquet", "xlsx", "json")
ALIASES = {"txt": "tsv", "tab": "tsv", "pq": "parquet", "nwk": "newick"}


@dataclass(frozen=True)
class Writer:
    """A format, and whether to compress it."""

    format: str
    gzipped: bool = False

    @classmethod
    def for_path(cls, path: PathLike, format: str | None = None) -> "Writer":
        name = Path(path).name.lower()
        extension = Path(name.removesuffix(".gz")).suffix.lstrip(".")
        chosen = (format or extension or "csv").lower()
        chosen = ALIASES.get(chosen, chosen)
        if chosen not in MODULES:
            raise InputError(f"Cannot write the format {chosen!r}. {nearest(chosen, MODULES)}")
        return cls(chosen, name.endswith(".gz"))

    def check_timeline(self) -> None:
        if self.format not in TIMELINE_FORMATS:
            raise InputError(
                f"A timeline cannot be written as {self.format}. Use {', '.join(TIMELINE_FORMATS)}."
            )

    def check(self, nodes: Nodes) -> None:
        """Refuse early what the format cannot hold, whatever the communities turn out to be."""
        if self.format == "xlsx":
            check_rows(len(nodes))
        elif self.format in ("graphml", "gexf"):
            check_xml_names(nodes)

    def __call__(self, content: Content, stream: BinaryIO) -> None:
        module = import_module(f"{__name__}.{MODULES[self.format]}")
        write: Callable[[Content, Any], None] = getattr(module, f"write_{self.format}")
        try:
            if self.gzipped:
                with gzip.GzipFile("", "wb", 6, stream, mtime=0) as compressed:
                    write(content, compressed)
            else:
                write(content, stream)
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            raise InputError(
                f"A name or value holds {character!r}, which is not text. Mend it, or write JSON."
            ) from None
        stream.flush()


def write(
    result: Any,
    path: PathLike,
    *,
    format: str | None = None,
    k: int | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
) -> None:
    """Write a result, or a bare Graph, for another tool. The file appears whole or not at all.

    Args:
        result: A Partition, Cover, Hierarchy, Timeline or Graph. A hierarchy gives one cut and its
            levels.
        path: Ends in .csv, .tsv, .parquet, .xlsx, .json, .graphml, .gexf or .newick, with .gz
            after it to compress.
        format: Overrides the extension.
        k: Where to cut a hierarchy. By default, at the recommended level.
        min_size: Passed to the hierarchy's `cut`.
        max_size: Likewise.

    Examples:
        >>> import coterie as ct
        >>> ct.write(ct.hierarchy("karate"), "communities.csv", k=2)
    """
    writer = Writer.for_path(path, format)
    if isinstance(result, Timeline) and (k, min_size, max_size) == (None, None, None):
        writer.check_timeline()
        content: Content = TimelineContent.of_timeline(result)
    else:
        content = Content.of(result, k, min_size, max_size=max_size)
    with atomic_write(path) as stream:
        writer(content, stream)
