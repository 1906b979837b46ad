"""What nodes and methods are called in a picture: short names that can still be told apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

from coterie.core.graph import Graph
from coterie.core.strings import shorten
from coterie.io.readers.node_names import distinct_names, label_column

LEAST_WIDTH = 12
WORD_LENGTHS = 12, 9, 6, 4  # that the words in a method's name are cut to, in turn


def node_labels(graph: Graph) -> list[str]:
    """Each node's label, or else its name. A label that several share is followed by the name."""
    names, title = list(map(str, graph.nodes)), label_column(graph)
    if graph.attributes is None or title is None:
        return names
    given = zip(graph.attributes[title], names, strict=True)
    labels = [label if isinstance(label, str) and label else name for label, name in given]
    return distinct_names(labels, names)[0]


def abbreviations(texts: Sequence[str], width: int) -> list[str]:
    """Each text cut to about `width` letters. Texts that start alike keep where they differ.

    >>> abbreviations(["Institute of Applied Physics", "Institute of Applied Biology"], 18)
    ['Instit…Physics', 'Instit…Biology']
    """
    short = {text: shorten(text, width) for text in texts if len(text) > width}
    counts, head, alike = Counter(short.values()), width // 3, defaultdict(list)
    for text, cut in short.items():
        if counts[cut] > 1:
            alike[text[:head]].append(text)
    for start, group in alike.items():
        letters = zip(min(group), max(group), strict=False)
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], letters)))
        # Resume at the start of the word in which they differ, if that is near.
        near = range(shared, max(shared - LEAST_WIDTH // 2, head), -1)
        resume = next((at for at in near if not group[0][at - 1].isalnum()), near.stop)
        rests = abbreviations([text[resume:] for text in group], max(width - head, LEAST_WIDTH))
        for text, rest in zip(group, rests, strict=True):
            short[text] = start + "…" * (resume > head) + rest
    return [short.get(text, text) for text in texts]


def short_method_names(methods: Sequence[str], width: int) -> list[str]:
    """Of about `width` letters, where cutting the long words does that and keeps them distinct.

    >>> short_method_names(["laplacian_eigenmaps(dim=16)+ward", "leiden"], 24)
    ['laplacian…(dim=16)+ward', 'leiden']
    """
    short = [_with_short_words(method, width) for method in methods]
    counts = Counter(short)
    distinct = [
        cut if counts[cut] == 1 else whole for cut, whole in zip(short, methods, strict=True)
    ]
    return abbreviations(distinct, 2 * width)


def _with_short_words(method: str, width: int) -> str:
    """Only the names of stages and parameters are cut, and never a value."""
    text = method
    for length in WORD_LENGTHS:
        if len(text) > width:
            text = re.sub(rf"(^|[(+,] ?)([a-z_]{{{length}}})\w{{2,}}", r"\1\2…", method)
    return text
