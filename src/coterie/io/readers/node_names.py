"""The names of nodes: which spellings are one name, and which names may be mistakes."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import Any
from unicodedata import normalize

from coterie.core.graph import Graph
from coterie.io.readers.text import NO_VALUE, quote, quote_all

NAMES_COMPARED = 20_000  # larger tables are not typed by hand
_TYPOGRAPHY = str.maketrans(
    "\xa0\u202f\u2018\u2019\u201c\u201d\u2010\u2011\u2013\u2014", "  ''\"\"----", "\u200b"
)
NAME_TITLES = ("name", "Name", "label", "Label")
_SERIAL = re.compile(r"n?\d+(::n\d+)*|\d:[\da-f-]+:\d+")
_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_SPREADSHEET_DATE = re.compile(rf"\d\d?-{_MONTH}|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d 00:00:00")


def tidy_name(name: str) -> str:
    """The name without spaces around it, and with its accents composed (NFC)."""
    if name.isascii():
        return name.strip()
    return normalize("NFC", name.lstrip("\ufeff").strip())  # joined files keep byte-order marks


def plain_typography(name: str) -> str:
    """The name with ASCII spaces, quotation marks and dashes in place of typographic ones."""
    return name if name.isascii() else name.translate(_TYPOGRAPHY)


def are_serial(ids: Iterable[Any]) -> bool:
    """Whether ids only number the nodes: `7`, `n7`, yEd's `n2::n7` or Neo4j's `4:a1f0:7`."""
    return all(_SERIAL.fullmatch(str(each)) for each in ids)


def are_names(values: Collection[Any], n: int) -> bool:
    """Whether an attribute names n nodes. One with few distinct values is a class instead."""
    return all(isinstance(value, str) for value in values) and 2 * len(set(values)) > n


def distinct_names(labels: Sequence[Any], ids: Sequence[Any]) -> tuple[list[Any], list[str]]:
    """The labels, with the node's id after each repeated one, and a note if there are such."""
    shared = {label: None for label, count in Counter(labels).items() if count > 1}
    names, taken = list(labels), set(labels)
    for node, label in enumerate(labels):
        if label in shared:
            while names[node] in taken:
                names[node] = f"{names[node]} ({ids[node]})"
            taken.add(names[node])
    note = f"Nodes that share a label are told apart by their ids: {quote_all(shared, 3)}."
    return names, [note] if shared else []


def notes_on_names(names: Iterable[Any]) -> list[str]:
    """A note for each sign that a cell did not hold the name of one node."""
    texts = dict.fromkeys(name for name in islice(names, NAMES_COMPARED) if isinstance(name, str))
    notes = look_alikes(texts, "nodes")
    if empty := [name for name in texts if name in NO_VALUE]:
        notes.append(
            f"Read as nodes, though they may stand for empty cells: {quote_all(empty, 3)}."
        )
    dates = list(filter(_SPREADSHEET_DATE.fullmatch, texts))
    if 0 < 2 * len(dates) <= len(texts):
        notes.append(
            f"A spreadsheet may have turned names such as SEPT2 into dates: {quote_all(dates, 3)}."
        )
    several = [
        name
        for name in texts
        if len(parts := re.split(r"\s*[,;]\s*", name)) > 1 and all(map(texts.__contains__, parts))
    ]
    if several:
        notes.append(
            f"Read as one node each, though their parts are nodes too: {quote_all(several, 3)}. "
            "If they are lists, give each edge a row."
        )
    return notes


def look_alikes(names: Iterable[Any], kind: str) -> list[str]:
    """A note if two names are likely to be one, typed twice: Ann and ANN, or 7 and 7.0."""
    seen: dict[str, str] = {}
    for name in (name for name in islice(names, NAMES_COMPARED) if isinstance(name, str)):
        plain = normalize("NFKC", plain_typography(name)).casefold().removesuffix(".0").rstrip(".")
        if (earlier := seen.setdefault(plain, name)) != name:
            return [f"{quote(earlier)} and {quote(name)} look alike, but were read as two {kind}."]
    return []


def label_column(graph: Graph) -> str | None:
    """The attribute, such as Gephi's `Label`, that holds the names that people know nodes by."""
    columns = {} if graph.attributes is None else graph.attributes
    for title in reversed(NAME_TITLES):
        if title in columns and are_names(given := columns[title].dropna(), len(given)):
            return title
    return None
