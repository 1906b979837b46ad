"""Agreement between two partitions. A node that a method left out is a community of its own.

scikit-learn has the same scores, but takes seconds to import. Its `ami` is also about 90 times
slower on 100,000 nodes in 300 communities, and its `ari` and `nmi` 5 to 10 times on 100 nodes.
"""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
from scipy.special import entr, gammaln

from coterie.core.arrays import Floats, Ints
from coterie.core.errors import InputError, nearest
from coterie.core.numerics.kernel import kernel
from coterie.metrics.groupings import align, as_labels

AVERAGES: dict[str, Callable[[float, float], float]] = {
    "arithmetic": lambda first, second: (first + second) / 2,
    "geometric": lambda first, second: math.sqrt(first * second),
    "max": max,
    "min": min,
}


class _Contingency(NamedTuple):
    """The margins and the filled cells of a contingency table."""

    rows: Ints
    columns: Ints
    cells: Ints

    @property
    def same(self) -> bool:
        return len(self.rows) == len(self.columns) == len(self.cells)

    @property
    def entropies(self) -> list[float]:
        return [float(entr(counts / counts.sum()).sum()) for counts in self]


def ari(a: Any, b: Any, *, nodes: Iterable[Hashable] | None = None) -> float:
    """The adjusted Rand index of Hubert and Arabie (1985).

    If A and B are the shares of the pairs of nodes that are together in `a` and in `b`, and C the
    share that are together in both, it is (C − AB) / ((A + B) / 2 − AB).

    Args:
        a: A result, lists of nodes, a mapping from node to label, or a label for each node.
        b: Likewise.
        nodes: The nodes to score on. By default, those of `shared_nodes`.

    Returns:
        1 for equal partitions, and about 0 for unrelated ones.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.ari([0, 0, 1, 1], [0, 0, 1, 2]), 3)
        0.571
    """
    table = _contingency(a, b, nodes, "ari")
    if table.same:
        return 1.0
    first, second, both = (int((counts * (counts - 1)).sum()) for counts in table)
    pairs = math.perm(int(table.cells.sum()), 2)
    return 2 * (both * pairs - first * second) / ((first + second) * pairs - 2 * first * second)


def nmi(
    a: Any, b: Any, average: str = "arithmetic", *, nodes: Iterable[Hashable] | None = None
) -> float:
    """Normalised mutual information (Danon, Díaz-Guilera, Duch and Arenas 2005).

    It is I(a; b) / average(H(a), H(b)), where H is the entropy of a random node's community.

    Args:
        a: A result, lists of nodes, a mapping from node to label, or a label for each node.
        b: Likewise.
        average: Of the two entropies: "arithmetic", "geometric", "max" or "min".
        nodes: The nodes to score on. By default, those of `shared_nodes`.

    Returns:
        A score from 0 to 1, which is 1 for equal partitions.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.nmi([0, 0, 1, 1], [0, 0, 1, 2]), 3)
        0.8
    """
    return max(_normalised_information(_contingency(a, b, nodes, "nmi"), average, 0.0), 0.0)


def ami(
    a: Any, b: Any, average: str = "arithmetic", *, nodes: Iterable[Hashable] | None = None
) -> float:
    """Adjusted mutual information (Vinh, Epps and Bailey 2010).

    It is (I(a; b) − E) / (average(H(a), H(b)) − E), where E is the expected mutual information of
    random partitions with the same sizes.

    Args:
        a: A result, lists of nodes, a mapping from node to label, or a label for each node.
        b: Likewise.
        average: Of the two entropies: "arithmetic", "geometric", "max" or "min".
        nodes: The nodes to score on. By default, those of `shared_nodes`.

    Returns:
        1 for equal partitions, and about 0 for unrelated ones.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.ami([0, 0, 1, 1], [0, 0, 1, 2]), 3)
        0.571
    """
    table = _contingency(a, b, nodes, "ami")
    expected = _expected_information(
        *np.unique(table.rows, return_counts=True),
        *np.unique(table.columns, return_counts=True),
        gammaln(np.arange(table.cells.sum() + 1) + 1),
    )
    return _normalised_information(table, average, expected)


def variation_of_information(a: Any, b: Any, *, nodes: Iterable[Hashable] | None = None) -> float:
    """The distance of Meilă (2007) between two partitions: H(a | b) + H(b | a).

    Args:
        a: A result, lists of nodes, a mapping from node to label, or a label for each node.
        b: Likewise.
        nodes: The nodes to score on. By default, those of `shared_nodes`.

    Returns:
        The distance in bits: 0 for equal partitions, and at most log2 of the number of nodes.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.variation_of_information([0, 0, 1, 1], [0, 0, 1, 2]), 3)
        0.5
    """
    table = _contingency(a, b, nodes, "variation_of_information")
    first, second, joint = table.entropies
    return 0.0 if table.same else (2 * joint - first - second) / math.log(2)


def _contingency(a: Any, b: Any, nodes: Iterable[Hashable] | None, measure: str) -> _Contingency:
    _, *sides = align(a, b, nodes, as_partitions=True)
    first, second = (as_labels(side, measure, "onmi, omega or f1") for side in sides)
    cells = np.unique(first * len(first) + second, return_counts=True)[1]
    return _Contingency(np.bincount(first), np.bincount(second), cells)


def _normalised_information(table: _Contingency, average: str, expected: float) -> float:
    if average not in AVERAGES:
        raise InputError(f"There is no average {average!r}. {nearest(str(average), AVERAGES)}")
    if table.same:
        return 1.0
    first, second, joint = table.entropies
    most = AVERAGES[average](first, second) - expected
    return min((first + second - joint - expected) / most, 1.0) if most > 1e-10 else 0.0


@kernel
def _expected_information(
    rows: Ints, row_repeats: Ints, columns: Ints, column_repeats: Ints, log_factorial: Floats
) -> float:
    """The mean mutual information of random partitions, summed over distinct sizes only."""
    n, total = len(log_factorial) - 1, 0.0
    for i in range(len(rows)):
        for j in range(len(columns)):
            row, column = rows[i], columns[j]
            margins = log_factorial[row] + log_factorial[n - row] - log_factorial[n]
            margins += log_factorial[column] + log_factorial[n - column]
            mean = row * column / n
            reach = 30 + 12 * math.sqrt(mean)  # the chance of a count beyond this is below 1e-20
            least = max(1, row + column - n, int(mean - reach))
            for both in range(least, min(row, column, int(mean + reach)) + 1):
                cells = log_factorial[both] + log_factorial[n - row - column + both]
                cells += log_factorial[row - both] + log_factorial[column - both]
                term = math.exp(margins - cells) * both / n * math.log(both / mean)
                total += row_repeats[i] * column_repeats[j] * term
    return total
