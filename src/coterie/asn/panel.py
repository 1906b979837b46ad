"""A few fast methods that span a map, for a quick second opinion on any graph."""

from collections.abc import Sequence

import numpy as np

from coterie.asn.method_map import MethodGroup, Node
from coterie.core.arrays import Floats

SIZE = 10
LEAST_ANSWERED = 0.95
DEFAULT_METHOD = "nested"


def panel(
    nodes: Sequence[Node], groups: Sequence[MethodGroup], agreement: Floats
) -> tuple[str, ...]:
    """The default method, and the most typical candidate of each group that still lacks one.

    A candidate nearly always answers, declares no limit on size, and is among the faster two
    thirds. Up to ten, candidates are then added that most raise the other methods' agreement with
    their closest member of the panel.
    """
    slowest = np.quantile([node.seconds for node in nodes if node.seconds] or [0], 2 / 3)
    candidates = [
        node.method
        for node in nodes
        if (node.answered or 0) >= LEAST_ANSWERED
        and not node.limited
        and (node.seconds or np.inf) <= slowest
        and node.method.partition("(")[0] != DEFAULT_METHOD
    ]
    chosen: list[str] = []
    for group in groups:
        if not set(group.methods) & set(chosen):
            chosen += [method for method in group.methods if method in candidates][:1]

    similarity = dict(zip((node.method for node in nodes), np.nan_to_num(agreement), strict=True))
    if DEFAULT_METHOD in similarity:
        chosen.insert(0, DEFAULT_METHOD)

    def coverage_with(method: str) -> float:
        return np.max([similarity[each] for each in (*chosen, method)], axis=0).sum()

    while len(chosen) < SIZE and (others := [each for each in candidates if each not in chosen]):
        chosen.append(max(others, key=coverage_with))
    return tuple(chosen)
