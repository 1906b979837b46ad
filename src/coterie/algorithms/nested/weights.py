"""Put weights of any ordinary kind on one footing: counts, probabilities or similarities."""

import numpy as np

from coterie.algorithms.nested import constants
from coterie.algorithms.shared.network import Network
from coterie.core.arrays import Floats
from coterie.core.numerics.kernel import kernel

NO_EXCESS = 1e-3  # the share of its weight that an edge always keeps, so that no path is lost


def temper_weights(network: Network) -> Network:
    """Limit the say of outliers and heavy tails. Every node must have an edge.

    Let x be a weight over that of a strong edge: the median of the nodes' heaviest. Above 1, x
    becomes 2 - 1 / sqrt(x), so no outlier counts for more than two strong edges. Then x is raised
    to the power, from 1/2 to 1, that brings a strong edge nearest `WEIGHT_SPREAD` mean ones.
    """
    if not network.is_weighted:
        return network
    weights, spread = network.weights, constants.WEIGHT_SPREAD
    strong = float(np.median(np.maximum.reduceat(weights, network.indptr[:-1])))
    observed = strong / np.minimum(weights, strong).mean(dtype=np.float64)
    exponent = np.log(spread) / np.log(np.clip(observed, spread, spread**2))
    return _with_weights(network, _tempered(weights, strong, exponent))


def is_similarity_matrix(network: Network) -> bool:
    return len(network.indices) > constants.DENSE * network.n**2 and network.is_weighted


def subtract_background(network: Network) -> Network:
    """In a similarity matrix, keep each weight's excess over the configuration model."""
    if not is_similarity_matrix(network):
        return network
    indptr, indices, weights, volumes = network
    rate = volumes.sum() / (volumes.sum() ** 2 - (volumes**2).sum())
    expected = np.repeat(volumes, np.diff(indptr)) * volumes[indices] * rate
    excess = np.maximum(weights - expected, NO_EXCESS * weights)
    return _with_weights(network, excess.astype(np.float32))


def _with_weights(network: Network, weights: Floats) -> Network:
    return network._replace(weights=weights).without_loops()


@kernel
def _tempered(weights: Floats, strong: float, exponent: float) -> Floats:
    tempered = np.empty_like(weights)
    for edge in range(len(weights)):
        ratio = weights[edge] / strong
        tempered[edge] = (ratio if ratio <= 1 else 2 - ratio**-0.5) ** exponent
    return tempered
