import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln, pdtrc

from coterie.core.arrays import Floats, Ints
from coterie.core.component import DIMENSION
from coterie.core.numerics.csr import normalised_adjacency
from coterie.core.numerics.kernel import kernel
from coterie.core.parameter import Parameter
from coterie.core.progress import track
from coterie.embeddings.embedding import Embedder

DEFAULT_DIMENSION = 100
# The share of a typical mode that is left at the narrow scale and at the wide one.
DECAYS = np.array([0.95, 0.8])
# The authors' scales grow with √n. Past this size they would blur every neighbourhood alike.
WIDEST_SCALE_AT = 200
EXACT_WORK = 5e7  # nodes × entries of the matrix
FAINT_HEAT = 1e-3
CHUNK_NODES = 512


@Embedder.declare(
    citation="Donnat, Zitnik, Hallac and Leskovec (2018), KDD",
    parameters={
        "dim": DIMENSION,
        "scale": Parameter(float, "the wider time for heat to spread", at_least=1e-9, at_most=100),
        "horizon": Parameter(
            float, "the last point of the characteristic function", default=100.0, above=0
        ),
        "tolerance": Parameter(float, "heat too faint to pass on", at_least=0, below=1),
    },
)
def graphwave(
    adjacency: csr_array,
    *,
    dim: int | None,
    scale: float | None,
    horizon: float,
    tolerance: float | None,
) -> Floats:
    """Structural roles, from the way in which heat spreads out of each node.

    Examples:
        >>> import coterie as ct
        >>> ct.embeddings.graphwave("karate", dim=4).vectors.shape
        (34, 4)
    """
    n, dim = adjacency.shape[0], dim or DEFAULT_DIMENSION
    scale = scale or -np.log(DECAYS[-1]) * np.sqrt(min(n, WIDEST_SCALE_AT) / 2)
    if tolerance is None:
        tolerance = 0.0 if n * adjacency.nnz <= EXACT_WORK else FAINT_HEAT
    spread = normalised_adjacency(adjacency, adjacency.sum(axis=1))
    series = _heat_series(scale * np.log(DECAYS) / np.log(DECAYS[-1]))
    remaining = pdtrc(np.arange(len(series)), scale)

    n_points = -(-dim // (2 * len(DECAYS)))
    spacing = horizon / n_points
    sums = np.zeros((n, n_points, len(DECAYS)), complex)
    unplaced = _total_heat(spread, series)
    matrix = spread.indptr, spread.indices, spread.data
    scratch = np.empty(n, np.int64), np.full(n, -1), np.zeros((2, n)), np.zeros((n, len(DECAYS)))
    for first in track(range(0, n, CHUNK_NODES), "Spreading heat"):
        sources = np.arange(first, min(n, first + CHUNK_NODES))
        _describe(*matrix, series, remaining, tolerance, spacing, sources, sums, unplaced, *scratch)
    # The heat that was pruned is spread so thinly that exp(itx) is about 1 + itx for it.
    sums.imag += spacing * np.arange(1, n_points + 1)[:, None] * unplaced[:, None]
    return (1 + sums / n).view(float).reshape(n, -1)[:, :dim]


def _heat_series(scales: Floats) -> Floats:
    """exp(−s(I − N)) is a Poisson mixture of the powers of N: a row of weights for each power."""
    powers = np.arange(1000)
    powers = powers[: 1 + (pdtrc(powers, scales.max()) > 1e-12).sum(), None]
    return np.exp(powers * np.log(scales) - scales - gammaln(powers + 1))


def _total_heat(spread: csr_array, series: Floats) -> Floats:
    heat, total = np.ones(spread.shape[0]), np.zeros((spread.shape[0], series.shape[1]))
    for shares in series:
        total += heat[:, None] * shares
        heat = spread @ heat
    return total


@kernel
def _describe(
    indptr: Ints,
    indices: Ints,
    weights: Floats,
    series: Floats,
    remaining: Floats,
    tolerance: float,
    spacing: float,
    sources: Ints,
    sums: np.ndarray,
    unplaced: Floats,
    reached: Ints,
    reached_from: Ints,
    heat: Floats,
    wavelet: Floats,
) -> None:
    """For each coefficient x of a wavelet, add exp(itx) − 1 to `sums`; take x from `unplaced`."""
    for source in sources:
        reached[0], reached_from[source], count = source, source, 1
        heat[0, source] = 1
        for power in range(len(series)):
            now, then = power % 2, 1 - power % 2
            for index in range(count):
                node = reached[index]
                amount, heat[now, node] = heat[now, node], 0
                for scale in range(series.shape[1]):
                    wavelet[node, scale] += series[power, scale] * amount
                if amount * remaining[power] <= tolerance or power == len(series) - 1:
                    continue
                for edge in range(indptr[node], indptr[node + 1]):
                    neighbour = indices[edge]
                    heat[then, neighbour] += amount * weights[edge]
                    if reached_from[neighbour] != source:
                        reached[count], reached_from[neighbour] = neighbour, source
                        count += 1

        for index in range(count):
            for scale in range(series.shape[1]):
                coefficient, wavelet[reached[index], scale] = wavelet[reached[index], scale], 0
                unplaced[source, scale] -= coefficient
                turn = phase = complex(np.cos(spacing * coefficient), np.sin(spacing * coefficient))
                for point in range(sums.shape[1]):
                    sums[source, point, scale] += phase - 1
                    phase *= turn
