"""Put weights of any ordinary kind on one footing: counts, probabilities or similarities."""

import numpy as np

from coterie.algorithms.nested import constants
from coterie.algorithms.shared.network import Network
from coterie.core.arrays import Floats
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.scratch import blocks

NO_EXCESS = 1e-3  # the share of its weight that an edge always keeps, so that no path is lost


def temper_weights(network: Network) -> Network:
    """Limit the influence of outliers and heavy tails. Every node must have an edge.

    Let x be a weight over that of a strong edge: the median of the nodes' heaviest. Above 1, x
    becomes 2 - 1 / sqrt(x), so no outlier counts for more than two strong edges. Then x is raised
    to the power, from 1/2 to 1, that brings a strong edge nearest `WEIGHT_SPREAD` mean ones.
    The weights of a huge network are overwritten.
    """
    if not network.is_weighted:
        return network
    weights, spread = network.weights, constants.WEIGHT_SPREAD
    strong = float(np.median(np.maximum.reduceat(weights, network.indptr[:-1])))
    parts = [weights[block] for block in blocks(len(weights))]
    capped = sum(np.minimum(part, strong).sum(dtype=np.float64) for part in parts)
    observed = strong / (capped / len(weights))
    exponent = np.log(spread) / np.log(np.clip(observed, spread, spread**2))
    tempered = weights if network.is_huge else weights.copy()
    _temper(tempered, strong, exponent)
    return _with_weights(network, tempered)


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
def _temper(weights: Floats, strong: float, exponent: float) -> None:
    given, tempered = np.float32(0), 0.0
    for edge in range(len(weights)):
        # Powers are slow, and counts repeat.
        if weights[edge] != given:
            given, ratio = weights[edge], weights[edge] / strong
            tempered = (ratio if ratio <= 1 else 2 - ratio**-0.5) ** exponent
        weights[edge] = tempered
