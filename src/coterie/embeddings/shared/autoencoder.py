"""Layers of sigmoid units, of which DNGR, SDNE and LCDEN are built."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from coterie.core.arrays import Floats
from coterie.core.numerics.device import jax, on_host
from coterie.core.numerics.memory import require_memory
from coterie.core.parameter import Parameter
from coterie.embeddings.shared.padding import pad_array, padded_size

ONE_LAYER_UP_TO = 1000
BYTES_PER_WEIGHT = 80  # encoder and decoder, with their gradients and moments, old and new

NETWORK_PARAMETERS = {
    "layers": Parameter(
        int, "the layers of the encoder, each half as wide as the last", at_least=1, at_most=5
    ),
    "epochs": Parameter(int, "the passes over the nodes in each stage", at_least=1, at_most=10**6),
}


class Layer(NamedTuple):
    """An encoding layer, which decodes with its weights transposed."""

    weights: Any
    code_bias: Any
    input_bias: Any


def code_widths(n_nodes: int, dim: int, layers: int | None) -> list[int]:
    depth = layers or (1 if n_nodes <= ONE_LAYER_UP_TO else 2)
    widths = [dim * 2**level for level in reversed(range(depth))]
    n_weights = np.dot(np.array([padded_size(n_nodes), *widths[:-1]], float), widths)
    require_memory(BYTES_PER_WEIGHT * n_weights, "The autoencoder", "Use a smaller dim.")
    return widths


def new_layer(n_inputs: int, n_codes: int, rng: np.random.Generator) -> Layer:
    """Small random weights, and zeros where the input is padding."""
    drawn = rng.normal(scale=0.1 / n_inputs**0.5, size=(n_inputs, n_codes))
    weights = pad_array(drawn, padded_size(n_inputs), n_codes)
    return Layer(weights, np.zeros(n_codes, np.float32), np.zeros(len(weights), np.float32))


def encode_rows(rows: Any, layer: Layer) -> Floats:
    """The codes of dense or sparse rows, centred on 0, which only moves a bias."""
    return expit(on_host(rows @ layer.weights[: rows.shape[1]]) + layer.code_bias) - 0.5


def traced_codes(rows: Any, layer: Layer) -> Any:
    """`encode_rows`, for use inside a loss."""
    return jax().nn.sigmoid(rows @ layer.weights[: rows.shape[1]] + layer.code_bias) - 0.5
