"""The whole tree in Newick. A branch is as long as the difference of two merges' heights."""

import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from coterie.core.errors import InputError
from coterie.core.hierarchy import Hierarchy
from coterie.io.content import Content, name_texts, write_pieces

_BARE = re.compile(r"[A-Za-z0-9.\-]+")  # outside quotes, an underscore stands for a space


def write_newick(content: Content, stream: BinaryIO) -> None:
    if content.tree is None:
        raise InputError("Newick holds a tree. Write a hierarchy, or choose another format.")
    write_pieces(stream, _pieces(content.tree))


def _pieces(tree: Hierarchy) -> Iterator[str]:
    names, merges = name_texts(tree.nodes), tree.merges
    n = len(names)
    heights = np.r_[np.zeros(n), tree.heights]
    drops = np.zeros(len(heights))
    drops[merges] = tree.heights[:, None] - heights[merges]
    lengths, (firsts, seconds) = drops.tolist(), merges.T.tolist()
    # A stack of clusters to open and text to close them with: a tree can be as deep as it is wide.
    pending: list[int | str] = [";\n", 2 * n - 2]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif item < n:
            name = names[item]
            yield name if _BARE.fullmatch(name) else "'" + name.replace("'", "''") + "'"
        else:
            first, second = firsts[item - n], seconds[item - n]
            pending += (f":{lengths[second]:.12g})", second, f":{lengths[first]:.12g},", first)
            yield "("
