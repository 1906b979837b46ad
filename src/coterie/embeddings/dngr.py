from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.component import DIMENSION
from coterie.core.numerics.device import namespace
from coterie.core.parameter import Parameter
from coterie.embeddings.embedding import Embedder, suitable_dimension
from coterie.embeddings.shared import training
from coterie.embeddings.shared.autoencoder import (
    NETWORK_PARAMETERS,
    Layer,
    code_widths,
    encode_rows,
    new_layer,
    traced_codes,
)
from coterie.embeddings.shared.padding import pad_array
from coterie.embeddings.shared.training import in_batches, train_parameters
from coterie.similarities import ppmi

RATE = 0.1  # over the square root of the width, as weights shrink with it
ROW_LENGTH = 2.0  # keeps the sigmoids clear of saturation at any size of graph


@Embedder.declare(
    citation="Cao, Lu and Xu (2016), AAAI",
    parameters={
        "dim": DIMENSION,
        "continuation": replace(ppmi.parameters["continuation"], default=0.98),
        "steps": replace(ppmi.parameters["steps"], default=10),
        "noise": Parameter(
            float, "the share of inputs that is masked", default=0.2, at_least=0, at_most=0.9
        ),
        **NETWORK_PARAMETERS,
    },
    dense_copies=1.5,
    extra="neural",
    uses_gpu=True,
    distance="cosine",
)
def dngr(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    dim: int | None,
    continuation: float,
    steps: int,
    noise: float,
    layers: int | None,
    epochs: int | None,
) -> Floats:
    """The codes that stacked denoising autoencoders give to the rows of the PPMI matrix.

    Examples:
        >>> import coterie as ct
        >>> ct.pipeline(embedding=ct.embeddings.dngr(dim=4), linkage="average")
        <Pipeline dngr(dim=4)+average>
    """
    n = adjacency.shape[0]
    widths = code_widths(n, dim or suitable_dimension(n), layers)
    rows = ppmi(continuation=continuation, steps=steps).compute(adjacency).astype(np.float32)
    for width in widths:
        rows -= rows.mean(axis=0)
        squares = namespace(rows).einsum("ij,ij->i", rows, rows)
        rows *= ROW_LENGTH / (float(squares.mean()) ** 0.5 or 1)
        rows = encode_rows(rows, _denoiser(rows, width, noise, epochs, rng))
    return rows


def _denoiser(
    rows: Floats, n_codes: int, share: float, epochs: int | None, rng: np.random.Generator
) -> Layer:
    n_nodes, width = rows.shape
    layer = new_layer(width, n_codes, rng)
    schedule = in_batches(n_nodes, epochs, rng, training.noise_keys(rng))
    constants = pad_array(rows), np.float32(share)
    return train_parameters(_error, layer, *constants, schedule=schedule, rate=RATE / width**0.5)


def _error(layer: Layer, batch: Any, rows: Any, share: Any) -> Any:
    nodes, keys = batch
    clean = rows[nodes]
    masked = clean * (training.noise(keys, rows.shape[1]) >= share) / (1 - share)
    rebuilt = traced_codes(masked, layer) @ layer.weights.T + layer.input_bias
    return ((rebuilt - clean) ** 2).sum()
