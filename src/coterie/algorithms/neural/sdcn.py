from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array

from coterie.algorithms.features import FEATURES
from coterie.algorithms.neural._communities import (
    ESTIMATED_COUNT,
    IMPOSSIBLE,
    STEPS,
    community_count,
    community_slots,
    kmeans_centres,
    spectral_rows,
)
from coterie.algorithms.shared.hard_labels import strongest_groups
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.csr import transitions
from coterie.core.numerics.device import jax
from coterie.core.numerics.eigen import one_blas_thread
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.seeds import draw_seed
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter
from coterie.embeddings.shared.padding import as_table, pad_array, padded_size, real_part, times
from coterie.embeddings.shared.training import Schedule, evaluate_on_device, train_parameters

RATE = 0.001
CLUSTERING_WEIGHT, CONVOLUTION_WEIGHT = 0.1, 0.01
WIDTHS = (2, 2, 8)  # of the hidden layers, in widths of the input
JITTER = 0.01


class SdcnWeights(NamedTuple):
    encoder: Any  # a list of (weights, bias)
    decoder: Any
    convolutions: Any  # a list of weights
    centres: Any


class Inputs(NamedTuple):
    features: Any
    is_node: Any
    is_feature: Any


@algorithm(
    output="partition",
    weighted=True,
    citation="Bo, Wang, Shi, Zhu, Lu and Cui (2020), WWW",
    parameters={
        "k": ESTIMATED_COUNT,
        "features": FEATURES,
        "components": Parameter(int, "the principal components that are kept", at_least=1),
        "steps": STEPS,
    },
    simplifies=(
        "Principal components of the features and the links take the place of pretraining, and "
        "the network is narrower than the authors'."
    ),
    extra="neural",
    uses_gpu=True,
)
def sdcn(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    k: int | None,
    features: Floats | None,
    components: int | None,
    steps: int,
) -> Ints:
    """An autoencoder groups the nodes' features, and teaches a graph convolutional network."""
    adjacency = in_mean_edges(adjacency)
    n, k = adjacency.shape[0], community_count(adjacency, k, rng)
    if k in (1, n):
        return np.arange(n) % k
    count = min(components or k, n)
    slots, width = community_slots(k), community_slots(max(k, count))
    per_width = 2000.0 * width + 600.0 * padded_size(n) + 24.0 * padded_size(adjacency.nnz)
    require_memory(per_width * width, f"sdcn with {k:,} communities")

    # A node counts as much as all of its neighbours, or a weak graph would drown its features.
    walk = (eye_array(n) + transitions(adjacency)).tocsr() / 2
    with one_blas_thread():
        rows, clarity = spectral_rows(adjacency, count, rng)
        codes = _unit_spread(rows)
        if features is not None:
            # Clear structure in the edges adds columns, so that useless features cannot drown it.
            blended = _principal_components(walk @ features, count, rng)
            codes = _principal_components(np.hstack([blended, clarity**0.5 * codes]), count, rng)
        network = _first_network(pad_array(kmeans_centres(codes, k, rng), slots, width), rng)
    inputs = Inputs(pad_array(codes, padded_size(n), width), real_part(n), real_part(count, width))
    constants = inputs, as_table(walk), real_part(k, slots)
    network = train_parameters(_loss, network, *constants, schedule=Schedule(steps), rate=RATE)
    return strongest_groups(evaluate_on_device(_predictions, network, *constants)[:n, :k])


def _principal_components(features: Floats, count: int, rng: np.random.Generator) -> Floats:
    """The codes of the best linear autoencoder. A deeper one would overfit the noise."""
    from sklearn.utils.extmath import randomized_svd

    centred = features - features.mean(axis=0)
    vectors, values, _ = randomized_svd(centred, count, random_state=draw_seed(rng))
    return _unit_spread(vectors * values)


def _unit_spread(rows: Floats) -> Floats:
    """Centred rows, whose mean square is 1 for each of their dimensions."""
    centred = rows - rows.mean(axis=0)
    return centred / (centred.std() or 1)


def _first_network(centres: Floats, rng: np.random.Generator) -> SdcnWeights:
    """Layers that hand their input on unchanged, since relu(x) - relu(-x) is x."""
    width = centres.shape[1]
    halves = [np.linalg.qr(rng.normal(size=(each * width // 2, width)))[0].T for each in WIDTHS]
    frames = [np.eye(width), *(np.hstack([half, -half]) for half in halves), np.eye(width)]

    def layers(frames: list[Floats]) -> list[Any]:
        weights = [first.T @ second for first, second in pairwise(frames)]
        weights = [each + rng.normal(0, JITTER / len(each) ** 0.5, each.shape) for each in weights]
        return [(np.float32(each), np.zeros(each.shape[1], np.float32)) for each in weights]

    convolutions = [*(weights for weights, _ in layers(frames)), centres.T]
    return SdcnWeights(layers(frames), layers(frames[::-1]), convolutions, centres)


def _signals(layers: Any, signal: Any) -> list[Any]:
    """The output of each layer. All but the last are rectified."""
    signals: list[Any] = []
    for weights, bias in layers[:-1]:
        signals.append(signal := jax().nn.relu(signal @ weights + bias))
    return [*signals, signal @ layers[-1][0] + layers[-1][1]]


def _predictions(network: SdcnWeights, inputs: Inputs, walk: Any, is_community: Any) -> Any:
    """The log of each node's memberships, by convolutions that are fed the encoder's signals."""

    def convolve(signal: Any, weights: Any) -> Any:
        # Multiply the graph by the narrower matrix, which costs less.
        if weights.shape[0] < weights.shape[1]:
            return times(walk, signal) @ weights
        return times(walk, signal @ weights)

    nn, signal = jax().nn, inputs.features
    delivered = _signals(network.encoder, signal)
    for weights, encoded in zip(network.convolutions[:-1], delivered, strict=True):
        signal = (nn.relu(convolve(signal, weights)) + encoded) / 2
    scores = convolve(signal, network.convolutions[-1])
    return nn.log_softmax(scores + IMPOSSIBLE * (1 - is_community))


def _loss(network: SdcnWeights, _: Any, inputs: Inputs, walk: Any, is_community: Any) -> Any:
    jnp, centres = jax().numpy, network.centres
    codes = _signals(network.encoder, inputs.features)[-1]
    squares = (codes**2).sum(axis=1)[:, None] - 2 * codes @ centres.T + (centres**2).sum(axis=1)
    nearness = IMPOSSIBLE * (1 - is_community) - jnp.log1p(jnp.maximum(squares, 0))
    assigned = jax().nn.log_softmax(nearness)
    shares = jax().lax.stop_gradient(jnp.exp(assigned))
    targets = shares**2 / (inputs.is_node @ shares + 1 - is_community)
    targets /= targets.sum(axis=1, keepdims=True)
    # The targets are held fixed, so their own entropy is left out of both divergences.
    predicted = _predictions(network, inputs, walk, is_community)
    fit = (targets * (CLUSTERING_WEIGHT * assigned + CONVOLUTION_WEIGHT * predicted)).sum(axis=1)
    errors = (_signals(network.decoder, codes)[-1] - inputs.features) ** 2
    losses = errors @ inputs.is_feature / inputs.is_feature.sum() - fit
    return inputs.is_node @ losses / inputs.is_node.sum()
