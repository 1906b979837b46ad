"""Find a graph's nodes by the names that a user or a table gives."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Any

import numpy as np

from coterie.core.arrays import Ints
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.io.readers.node_names import NAMES_COMPARED, plain_typography, tidy_name
from coterie.io.readers.text import quote, quote_all

Memberships = list[tuple[Any, Any]]  # a node and one of its groups or values


class NodeIndex:
    """Finds a graph's nodes by name, by the text of the name, or by their id in the graph file."""

    def __init__(self, graph: Graph | None) -> None:
        self.graph = graph
        self._positions: dict[Any, int] = {}
        if graph is not None:
            self._positions = {_spelling(name): at for at, name in enumerate(graph.nodes)}
            self._positions |= graph.nodes.positions
        attributes = None if graph is None else graph.attributes
        ids = attributes["id"] if attributes is not None and "id" in attributes else ()
        self._by_id = {str(node_id): at for at, node_id in enumerate(ids)}

    def __contains__(self, name: str) -> bool:
        return name in self._positions or name in self._by_id or _spelling(name) in self._positions

    def has_most(self, names: Collection[str]) -> bool:
        return 2 * sum(name in self for name in names) > len(names)

    def find(self, names: Sequence[Any]) -> list[int | None]:
        """The position of each name, or None. They are taken for ids if more match that way."""
        by_name = [
            self._positions.get(name, self._positions.get(_spelling(name))) for name in names
        ]
        by_id = [self._by_id.get(str(name)) for name in names] if self._by_id else by_name
        return min(by_name, by_id, key=lambda found: found.count(None))

    def match(self, pairs: Memberships, notes: list[str]) -> list[tuple[int, Any]]:
        """The pairs with a position for each name. A note counts the names that are left out."""
        names = list(dict.fromkeys(name for name, _ in pairs))
        positions = dict(zip(names, self.find(names), strict=True))
        if unknown := [name for name in names if positions[name] is None]:
            if len(unknown) == len(names):
                raise self.none_found(names)
            notes.append(
                f"Left out, as not in the graph: {len(unknown):,} ({quote_all(unknown, 3)})."
            )
        return [(at, value) for name, value in pairs if (at := positions[name]) is not None]

    def none_found(self, names: Sequence[Any]) -> InputError:
        assert self.graph is not None
        return InputError(
            f"None of the names {quote_all(names, 3)} is in the graph, which has "
            f"{quote_all(self.graph.nodes[:3])}. Use the same names in both."
        )


def _spelling(name: Any) -> str:
    return plain_typography(tidy_name(str(name)))


def seed_positions(graph: Graph, names: Any) -> Ints:
    """The distinct positions of one name or several. A name may be given as its text."""
    positions = graph.nodes.positions
    is_one = isinstance(names, str) or not isinstance(names, Iterable)
    is_one = is_one or (isinstance(names, tuple | frozenset) and names in positions)
    names = [names] if is_one else list(names)
    if not names or not all(isinstance(name, Hashable) for name in names):
        raise InputError("Give the names of one or more nodes to start from.")
    found = [positions.get(name) for name in names]
    if None in found:
        found = NodeIndex(graph).find(names)
    if None in found:
        name = names[found.index(None)]
        texts = {str(node).casefold(): node for node in islice(graph.nodes, NAMES_COMPARED)}
        close = [texts[text] for text in get_close_matches(str(name).casefold(), texts, cutoff=0.7)]
        cure = f"Did you mean {' or '.join(map(quote, close))}?"
        other = f"Name one of its nodes, such as {quote_all(graph.nodes[:3])}."
        raise InputError(f"The graph has no node {quote(name)}. {cure if close else other}")
    return np.array(list(dict.fromkeys(found)))
