"""Each node's strongest partners in a power series of a sparse matrix, by a beam search."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.errors import TooLargeError
from coterie.core.numerics.kernel import kernel, prefetch
from coterie.core.numerics.memory import DEFAULT_ALTERNATIVE, require_memory
from coterie.core.numerics.threads import map_ranges

# Each node keeps its share of this many partners, within bounds, or 3 times the mean degree.
# As many nodes are followed at each step.
ALL_PARTNERS, FEWEST_PARTNERS, MOST_PARTNERS = 2_560_000, 64, 256
FAN = 256  # the most edges that are followed from a node on the way
FADED = 0.03  # a step that adds a smaller share than this to a row is its last
# This many terms stand for an infinite series, whose later terms are negligible.
SERIES_POWERS = np.arange(1, 51)
BYTES_PER_PARTNER = 64  # at the peak of a whole pipeline
RUN = 4096  # rows in one task
FAINTEST = np.float32(1e-36)  # keeps every sum above 0, which marks a node as unseen
GRADES, GRADE_SHIFT = 1024, 17  # values are ranked in 64 grades for each halving, by their bits


class Partners(NamedTuple):
    """Rows of equal length. A node with too few partners is listed again itself, at 0."""

    columns: Ints
    values: Floats
    diagonal: Floats

    def matrix(self) -> csr_array:
        """A sparse matrix of the positive values, which takes over the arrays."""
        n, width = self.columns.shape
        indptr = np.arange(0, n * width + 1, width, dtype=np.int32)
        values = np.maximum(self.values, 0, out=self.values).ravel()
        matrix = csr_array((values, self.columns.ravel(), indptr), shape=(n, n))
        matrix.eliminate_zeros()
        return matrix

    def symmetric(self) -> csr_array:
        """The pairs that either node chose. A beam underestimates, so the larger value wins."""
        transposed = self.matrix().T.tocsr()
        return transposed.maximum(transposed.T.tocsr())


def strongest_partners(
    matrix: csr_array,
    coefficients: Floats,
    first: Floats | None = None,
    sizes: Floats | None = None,
) -> Partners:
    """The largest entries in each row of a sum of powers of a matrix.

    Args:
        matrix: Its entries are positive, and none is much above 1.
        coefficients: Of each power, from the first.
        first: Entries that replace the matrix's own in the first factor of each power.
        sizes: If given, an entry is ranked by its ratio to the sizes of its two nodes together.
    """
    n = matrix.shape[0]
    share = min(max(ALL_PARTNERS // n, FEWEST_PARTNERS), MOST_PARTNERS)
    width = min(max(share, 3 * matrix.nnz // n), n)
    if 2 * n * width >= 2**31:
        raise TooLargeError(
            f"A sparse similarity holds a billion pairs at most. {DEFAULT_ALTERNATIVE}"
        )
    require_memory(BYTES_PER_PARTNER * float(n) * width, f"A sparse similarity of {n:,} nodes")
    found = Partners(
        np.repeat(np.arange(n, dtype=np.int32), width).reshape(n, width),
        np.zeros((n, width), np.float32),
        np.zeros(n, np.float32),
    )
    onward = matrix.data.astype(np.float32)
    layout = matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32, copy=False)
    factors = onward if first is None else first.astype(np.float32), onward
    ranking = np.asarray([] if sizes is None else sizes, np.float32)
    search = partial(
        _search, layout, factors, coefficients.astype(np.float32), FADED, ranking, found
    )
    map_ranges(search, n, RUN, "Finding partners")
    return found


@kernel
def _search(
    layout: tuple[Ints, Ints],
    factors: tuple[Floats, Floats],
    coefficients: Floats,
    faded: float,
    sizes: Floats,
    found: Partners,
    start: int,
    stop: int,
) -> None:
    (indptr, indices), (first, onward), (columns, values, diagonal) = layout, factors, found
    n = len(diagonal)
    beam, arrivals, reached = np.empty((3, n + 1), np.uint32)
    # A node's two sums are of the current power, and of the series so far.
    sums, amounts = np.zeros((n, 2), np.float32), np.empty(n + 1, np.float32)
    bits, counts = amounts.view(np.int32), np.empty(GRADES, np.int32)
    for source in range(start, stop):
        beam[0], amounts[0], n_beam, n_reached, gathered = source, 1, 1, 0, 0.0
        for power in range(len(coefficients)):
            weights, coefficient, n_arrivals, added = (
                onward if power else first,
                coefficients[power],
                0,
                0.0,
            )
            for slot in range(n_beam):
                coming = indptr[beam[min(slot + 4, n_beam - 1)]]
                for offset in (0, 16):
                    prefetch(indices, coming + offset)
                    prefetch(weights, coming + offset)
                low, high, amount = indptr[beam[slot]], indptr[beam[slot] + 1], amounts[slot]
                if power and high - low > FAN:
                    low += source % (high - low - FAN + 1)
                    high = low + FAN
                for edge in range(np.uint32(low), np.uint32(high)):
                    node = arrivals[np.uint32(n_arrivals)] = np.uint32(indices[edge])
                    n_arrivals += sums[node, 0] == 0
                    sums[node, 0] += amount * weights[edge] + FAINTEST
            for slot in range(n_arrivals):
                node = arrivals[slot]
                amounts[slot], sums[node, 0] = sums[node, 0], 0
                if coefficient:
                    reached[np.uint32(n_reached)] = node
                    n_reached += sums[node, 1] == 0
                    sums[node, 1] += coefficient * amounts[slot] + FAINTEST
                    added += coefficient * amounts[slot]
            gathered += added
            if added < faded * gathered or power == len(coefficients) - 1:
                break
            n_beam = _keep_largest(arrivals, bits, n_arrivals, columns.shape[1], counts)
            beam, arrivals = arrivals, beam

        diagonal[source], sums[source, 1] = sums[source, 1], 0
        for slot in range(n_reached):
            node = beam[slot] = reached[slot]
            amounts[slot] = sums[node, 1] / (sizes[source] + sizes[node] if len(sizes) else 1)
        for slot in range(_keep_largest(beam, bits, n_reached, columns.shape[1], counts)):
            columns[source, slot], values[source, slot] = beam[slot], sums[beam[slot], 1]
        for slot in range(n_reached):
            sums[reached[slot], 1] = 0


@kernel
def _keep_largest(nodes: Ints, bits: Ints, count: int, wanted: int, counts: Ints) -> int:
    """Move the nodes of the largest positive floats to the front, with `bits`, and count them."""
    if count <= wanted:
        return count
    top = 0
    for slot in range(count):
        top = max(top, bits[slot])
    counts.fill(0)
    for slot in range(count):
        counts[min((top - bits[slot]) >> GRADE_SHIFT, GRADES - 1)] += 1
    last, spare = 0, wanted
    while counts[last] < spare:
        last, spare = last + 1, spare - counts[last]
    kept = 0
    for slot in range(count):
        grade = min((top - bits[slot]) >> GRADE_SHIFT, GRADES - 1)
        if grade < last or (grade == last and spare):
            nodes[kept], bits[kept] = nodes[slot], bits[slot]
            kept, spare = kept + 1, spare - (grade == last)
    return kept
