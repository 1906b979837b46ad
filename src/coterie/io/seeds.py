"""Find the nodes that a user names."""

from collections.abc import Hashable, Iterable
from difflib import get_close_matches
from itertools import islice
from typing import Any

import numpy as np

from coterie.core.arrays import Ints
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.io.readers.names import NAMES_COMPARED
from coterie.io.readers.tables.node_table import NodeIndex
from coterie.io.readers.text import listed, shown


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
        raise _unknown(names[found.index(None)], graph)
    return np.array(list(dict.fromkeys(found)))


def _unknown(name: Any, graph: Graph) -> InputError:
    texts = {str(node).casefold(): node for node in islice(graph.nodes, NAMES_COMPARED)}
    close = [texts[text] for text in get_close_matches(str(name).casefold(), texts, cutoff=0.7)]
    cure = f"Did you mean {' or '.join(map(shown, close))}?"
    other = f"Name one of its nodes, such as {listed(graph.nodes[:3])}."
    return InputError(f"The graph has no node {shown(name)}. {cure if close else other}")
