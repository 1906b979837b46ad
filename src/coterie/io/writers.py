"""Write a result or a graph in the format that the file's extension names."""

import gzip
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from coterie.core.errors import InputError, nearest
from coterie.core.nodes import Nodes
from coterie.core.timeline import Timeline
from coterie.io.atomic import PathLike, atomic_write
from coterie.io.content import Content, TimelineContent
from coterie.io.formats import WRITERS

TIMELINE_FORMATS = ("csv", "tsv", "parquet", "xlsx", "json")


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
        for each in WRITERS.values():
            if chosen == each.name or f".{chosen}" in each.extensions:
                return cls(each.name, name.endswith(".gz"))
        raise InputError(f"Cannot write the format {chosen!r}. {nearest(chosen, WRITERS)}")

    def check_timeline(self) -> None:
        if self.format not in TIMELINE_FORMATS:
            raise InputError(
                f"A timeline cannot be written as {self.format}. Use {', '.join(TIMELINE_FORMATS)}."
            )

    def check(self, nodes: Nodes) -> None:
        """Refuse early what the format cannot hold, whatever the communities turn out to be."""
        if check := WRITERS[self.format].check:
            check(nodes)

    def __call__(self, content: Content, stream: BinaryIO) -> None:
        write: Any = WRITERS[self.format].write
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
