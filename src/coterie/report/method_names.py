"""Methods' names made short. Variants differ in their values, so those stay."""

import re
from collections import Counter
from collections.abc import Sequence

from coterie.report.names import abbreviations

WORD_LENGTHS = 12, 9, 6, 4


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
