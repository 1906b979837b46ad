"""Leading eigenvectors of large sparse matrices, from Chebyshev polynomials on blocks of vectors.

Lanczos needs thousands of steps where eigenvalues crowd together, as those of communities do.
These solvers take a bounded number, and leave eigenvectors of nearly equal values mixed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.polynomial.chebyshev import chebinterpolate
from scipy.linalg import eigh, eigvalsh_tridiagonal
from scipy.sparse import csr_array, issparse

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.eigen import leading_eigenpairs, one_blas_thread
from coterie.core.numerics.kernel import kernel_with, prefetch
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.simd import (
    LANES,
    aligned_copy,
    aligned_zeros,
    load,
    padded_width,
    spread,
    store,
)
from coterie.core.numerics.threads import map_ranges
from coterie.core.progress import track

LANCZOS_SIZE = 10_000
MAX_ROUNDS, MAX_DEGREE = 16, 24
MAX_GAIN = 1e4  # of one eigenvector over another in a round, which float32 must tell apart
SETTLED = 0.01  # the change in a round, as a share of the range of the eigenvalues found
SKETCH_COLUMNS, SKETCH_DEGREE = 128, 80
RUN = 2**13  # rows in one task


@dataclass(frozen=True)
class _Operator:
    """A symmetric matrix over `unit`, in 32 bits, with bounds on its eigenvalues."""

    arrays: tuple[Ints, Ints, Floats]
    unit: float
    lowest: float
    highest: float

    @classmethod
    def of(cls, matrix: Any, rng: np.random.Generator) -> "_Operator":
        matrix = csr_array(matrix)
        unit = float(np.abs(matrix.data).max(initial=0)) or 1.0
        weights = (matrix.data / unit).astype(np.float32, copy=False)
        layout = matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32, copy=False)
        lowest, highest = _extremes(csr_array((weights, *layout[::-1]), matrix.shape), rng)
        margin = 0.01 * (highest - lowest) + 1e-3
        return cls((*layout, weights), unit, lowest - margin, highest + margin)

    def step(self, block: Floats, out: Floats, factor: float, shift: float) -> None:
        """Replace `out` by `factor` (matrix - `shift`) `block` - `out`."""
        scalars = np.float32(factor), np.float32(factor * shift)
        map_ranges(partial(_step, *self.arrays, block, out, *scalars), len(block), RUN)

    def chebyshev(self, block: Floats, top: float) -> Iterator[Floats]:
        """Each polynomial, on the range up to `top`, times the block. It reuses two arrays."""
        middle, radius = (top + self.lowest) / 2, (top - self.lowest) / 2
        other, factor = aligned_zeros(*block.shape), 1.0
        while True:
            yield block
            self.step(block, other, factor / radius, middle)
            block, other, factor = other, block, 2.0


def dominant_eigenpairs(matrix: Any, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """As `leading_eigenpairs`, but only approximate for a sparse matrix that is large."""
    n = matrix.shape[0]
    if not issparse(matrix) or n <= max(LANCZOS_SIZE, 8 * count):
        return leading_eigenpairs(matrix, count, rng)
    width = padded_width(count + LANES // 2)
    require_memory(20.0 * n * width, f"Finding {count:,} eigenvectors", "Use a smaller dim.")
    with one_blas_thread():
        operator = _Operator.of(matrix, rng)
        values, block = _rayleigh_ritz(operator, _random_block(n, width, rng))
        for _ in track(range(MAX_ROUNDS), "Finding eigenvectors"):
            # All below the least value so far is damped, and all above it grows.
            span = operator.highest - operator.lowest
            top = max(values[-1], operator.lowest + span / 10)
            growth = np.arccosh(max(2 * span / (top - operator.lowest) - 1, 1.0001))
            degree = min(int(np.arccosh(MAX_GAIN) / growth), MAX_DEGREE)
            block = next(islice(operator.chebyshev(block, top), degree, None))
            before, (values, block) = values, _rayleigh_ritz(operator, block)
            if np.abs(values - before)[:count].max() <= SETTLED * np.ptp(values) + 1e-6 * span:
                break
    return values[:count] * operator.unit, block[:, :count].astype(np.float64)


def needs_sketch(n: int, count: int) -> bool:
    return n > LANCZOS_SIZE and count > SKETCH_COLUMNS


def sketch(
    matrix: Any,
    count: int,
    rng: np.random.Generator,
    stretch: Callable[[Floats], Floats] = np.ones_like,
) -> Floats:
    """A random projection of the leading eigenvectors, each times `stretch` of its eigenvalue.

    It keeps the distances between their rows, at a cost that does not grow with `count`. Random
    vectors pass through a filter of the spectrum, as in Tremblay et al. (2016).
    """
    n = matrix.shape[0]
    require_memory(24.0 * n * SKETCH_COLUMNS, f"Sketching the eigenvectors of {n:,} nodes")
    with one_blas_thread():
        operator = _Operator.of(matrix, rng)
        middle, radius = operator.highest + operator.lowest, operator.highest - operator.lowest
        edge, damping = _edge(operator, n, count, rng), _jackson()

        def response(points: Any) -> Any:
            values = (middle + radius * np.maximum(points, edge)) / 2 * operator.unit
            return (points > edge) * stretch(values)

        weights = chebinterpolate(response, 16 * SKETCH_DEGREE)[: len(damping)] * damping
        terms = operator.chebyshev(_random_block(n, SKETCH_COLUMNS, rng), operator.highest)
        result = np.zeros((n, SKETCH_COLUMNS), np.float32)
        for weight, term in zip(track(weights, "Sketching eigenvectors"), terms, strict=False):
            for start in range(0, n, 256):  # so that the product stays in the cache
                result[start : start + 256] += np.float32(weight) * term[start : start + 256]
    return result.astype(np.float64) / SKETCH_COLUMNS**0.5


def _edge(operator: _Operator, n: int, count: int, rng: np.random.Generator) -> float:
    """Where in (-1, 1) the spectrum has `count` values above it, from estimates of traces."""
    probes = _random_block(n, LANES, rng)
    terms = islice(operator.chebyshev(aligned_copy(probes), operator.highest), SKETCH_DEGREE + 1)
    traces = np.array([(probes * term).sum(dtype=np.float64) / LANES for term in terms])
    angles, orders = np.linspace(0, np.pi, 4096)[1:-1, None], np.arange(1, len(traces))
    above = np.hstack([angles, 2 * np.sin(orders * angles) / orders]) @ (traces * _jackson())
    return float(np.cos(angles[np.abs(above / np.pi - count).argmin(), 0]))


def _jackson() -> Floats:
    """The damping that keeps a series from ringing around a step."""
    size, orders = SKETCH_DEGREE + 2, np.arange(SKETCH_DEGREE + 1)
    angles = np.pi * orders / size
    return ((size - orders) * np.cos(angles) + np.sin(angles) / np.tan(np.pi / size)) / size


def _random_block(n: int, width: int, rng: np.random.Generator) -> Floats:
    return aligned_copy(rng.integers(2, size=(n, width), dtype=np.int8) * 2 - 1)


def _extremes(matrix: csr_array, rng: np.random.Generator) -> tuple[float, float]:
    """The ends of the spectrum, which a few steps of Lanczos find to well within a hundredth."""
    vector, last = rng.standard_normal(matrix.shape[0], np.float32), np.float32(0)
    vector /= np.linalg.norm(vector)
    diagonal: list[float] = []
    lengths = [1.0]
    while len(diagonal) < 40 and lengths[-1] > 1e-5:
        image = matrix @ vector - lengths[-1] * last
        diagonal.append(float(image @ vector))
        image -= diagonal[-1] * vector
        lengths.append(float(np.linalg.norm(image)))
        vector, last = image / (lengths[-1] or 1), vector
    values = eigvalsh_tridiagonal(diagonal, lengths[1:-1])
    return float(values[0]), float(values[-1])


def _rayleigh_ritz(operator: _Operator, block: Floats) -> tuple[Floats, Floats]:
    """The best eigenpairs within the span of a block, falling, in the block's own memory."""
    image, runs = aligned_zeros(*block.shape), range(0, len(block), RUN)
    operator.step(block, image, 1, 0)
    overlaps, reduced = np.zeros((2, block.shape[1], block.shape[1]))
    for start in runs:
        rows = block[start : start + RUN].astype(np.float64)
        overlaps += rows.T @ rows
        reduced += rows.T @ image[start : start + RUN]
    # A direction that rounding has wiped out gets the least value, and is not divided by.
    floor = np.diag(1e-12 * overlaps.diagonal() + 1e-30)
    values, mixtures = eigh(reduced + operator.lowest * floor, overlaps + floor)
    for start in runs:
        block[start : start + RUN] = block[start : start + RUN] @ mixtures[:, ::-1]
    return values[::-1], block


@kernel_with(fastmath={"contract"})
def _step(
    indptr: Ints,
    indices: Ints,
    weights: Floats,
    block: Floats,
    out: Floats,
    factor: np.float32,
    offset: np.float32,
    start: int,
    stop: int,
) -> None:
    width, last = block.shape[1], np.uint32(max(len(indices) - 1, 0))
    for row in range(start, stop):
        low, high = np.uint32(indptr[row]), np.uint32(indptr[row + 1])
        for part in range(width // LANES):
            axis, sums = part * LANES, spread(np.float32(0))
            for entry in range(low, high):
                prefetch(block, indices[min(entry + high - low, last)] * width + axis)
                sums = sums + spread(weights[entry]) * load(block, indices[entry] * width + axis)
            at = row * width + axis
            store(out, at, spread(factor) * sums - spread(offset) * load(block, at) - load(out, at))
