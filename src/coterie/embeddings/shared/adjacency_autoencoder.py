"""The autoencoder of SDNE and LCDEN: it rebuilds each node's links, and pulls codes together.

In SDNE the pull is along the same links. In LCDEN it is along those of the snapshot before.
"""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse
from scipy.special import logit

from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.csr import with_weights
from coterie.core.numerics.device import jax
from coterie.core.parameter import Parameter
from coterie.embeddings.shared.autoencoder import Layer, encode_rows, new_layer, traced_codes
from coterie.embeddings.shared.padding import as_table, pad_array, real_part, rows_of
from coterie.embeddings.shared.training import in_batches, noise, noise_keys, train_parameters

PRETRAINING_RATE, RATE = 0.01, 0.02
ACTIVITY = 0.2  # the mean output of a unit that the sparsity penalty aims at


def loss_weight(meaning: str, default: float | None, at_least: float = 0) -> Parameter:
    return Parameter(float, meaning, default=default, at_least=at_least, at_most=1e4)


EMPHASIS = loss_weight("how many times an error on an edge is magnified", None, at_least=1)
PENALTY = loss_weight("the weight of the network's squared weights", 0.1)


class Objective(NamedTuple):
    emphasis: float
    closeness: float
    penalty: float
    sparsity: float = 0.0


def even_emphasis(adjacency: csr_array) -> float:
    """The emphasis at which the edges count as much as all other pairs together."""
    return float(adjacency.shape[0] / adjacency.nnz**0.5)


def encode_adjacency(
    adjacency: csr_array,
    pulling: csr_array,
    widths: list[int],
    objective: Objective,
    epochs: int | None,
    rng: np.random.Generator,
) -> Floats:
    """A code for each node. Both graphs have a mean weight near 1, and no isolated node."""
    n, links, pulling = adjacency.shape[0], _compress_weights(adjacency), _compress_weights(pulling)
    encoder, rows = [], links
    for width in widths:
        encoder.append(_boltzmann_machine(rows, width, epochs, rng))
        rows = encode_rows(rows, encoder[-1])

    # One random neighbour, times the node's strength, stands for the sum over all of them.
    schedule = in_batches(n, epochs, rng, lambda nodes: _random_neighbours(pulling, nodes, rng))
    network = encoder, [layer.weights for layer in encoder]
    per_node = Objective(*np.array(objective._replace(penalty=objective.penalty / n), np.float32))
    constants = as_table(links), pad_array(pulling.sum(axis=1)), real_part(n), per_node
    encoder, _ = train_parameters(_loss, network, *constants, schedule=schedule, rate=RATE)
    return reduce(encode_rows, encoder, links)


def _compress_weights(adjacency: csr_array) -> csr_array:
    # Sigmoids give at most 1, and the logarithm keeps a few heavy edges from hiding the others.
    levels = np.log1p(adjacency.data)
    return with_weights(adjacency, (levels / levels.max()).astype(np.float32))


def _random_neighbours(links: csr_array, nodes: Ints, rng: np.random.Generator) -> Ints:
    """For each node, a neighbour drawn in proportion to weight."""
    totals = np.r_[0, np.cumsum(links.data, dtype=float)]
    first, end = links.indptr[nodes], links.indptr[nodes + 1]
    entries = np.searchsorted(totals, rng.uniform(totals[first], totals[end]), side="right") - 1
    return links.indices[entries.clip(first, end - 1)].astype(np.int32)


def _boltzmann_machine(
    rows: Any, n_codes: int, epochs: int | None, rng: np.random.Generator
) -> Layer:
    """One layer of the deep belief network that the autoencoder starts from."""
    n_nodes, width = rows.shape
    centre = np.float32(0 if issparse(rows) else 0.5)  # links lie in [0, 1], codes around 0
    usual = logit(np.clip(rows.mean(axis=0) + centre, 1e-6, 1 - 1e-6))
    layer = new_layer(width, n_codes, rng)._replace(input_bias=pad_array(usual))
    constants = as_table(rows), real_part(width), centre
    schedule = in_batches(n_nodes, epochs, rng, noise_keys(rng))
    layer = train_parameters(
        _divergence, layer, *constants, schedule=schedule, rate=PRETRAINING_RATE
    )

    # Sparse rows barely activate the units, and so weak a signal would vanish in the next layer.
    signals = rows @ layer.weights[:width]
    gain = 1 / max(float(signals.std(axis=0).mean()), 1e-3)
    return layer._replace(weights=gain * layer.weights, code_bias=-gain * signals.mean(axis=0))


def _divergence(layer: Layer, batch: Any, table: Any, is_real: Any, centre: Any) -> Any:
    """Hinton's contrastive divergence, after one step."""
    (nodes, keys), nn = batch, jax().nn

    def free_energy(inputs: Any) -> Any:
        signals = inputs @ layer.weights + layer.code_bias
        return -(inputs @ layer.input_bias).sum() - (nn.softplus(signals) - signals / 2).sum()

    rows = rows_of(table, nodes)
    states = (noise(keys, len(layer.code_bias)) - 0.5 < traced_codes(rows, layer)) - 0.5
    reconstruction = (nn.sigmoid(states @ layer.weights.T + layer.input_bias) - centre) * is_real
    return free_energy(rows) - free_energy(jax().lax.stop_gradient(reconstruction))


def _loss(
    network: Any, batch: Any, table: Any, strengths: Any, is_real: Any, objective: Objective
) -> Any:
    (encoder, decoder), (nodes, neighbours), jnp = network, batch, jax().numpy
    rows = rows_of(table, nodes)
    codes = signal = reduce(traced_codes, encoder, rows)
    for layer, weights in zip(encoder[::-1], decoder[::-1], strict=True):
        rebuilt = jax().nn.sigmoid(signal[:, : weights.shape[1]] @ weights.T + layer.input_bias)
        signal = rebuilt - 0.5
    errors = (rebuilt - rows) * (is_real + (objective.emphasis - 1) * (rows > 0))
    pulled_to = reduce(traced_codes, encoder, rows_of(table, neighbours))
    gaps = strengths[nodes] @ ((codes - pulled_to) ** 2).sum(axis=1)
    sizes = sum((weights**2).sum() for weights in [*decoder, *(each.weights for each in encoder)])
    activity = (codes.mean(axis=0) + 0.5).clip(1e-6, 1 - 1e-6)
    excess = ACTIVITY * jnp.log(ACTIVITY / activity)
    excess += (1 - ACTIVITY) * jnp.log((1 - ACTIVITY) / (1 - activity))
    return (
        ((errors**2).sum() + objective.closeness * gaps) / len(rows)
        + objective.penalty * sizes
        + objective.sparsity * excess.sum()
    )
