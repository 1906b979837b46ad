"""One matrix from several layers, whatever their units, and without those that are noise."""

from collections.abc import Callable
from itertools import compress

import numpy as np
from scipy.sparse import coo_array, csr_array, triu

from coterie.algorithms.kinds.held_out import held_out_fit
from coterie.algorithms.kinds.reduction import relative_weights
from coterie.algorithms.kinds.step import Step
from coterie.core.cleaning import net_matrix
from coterie.core.kinds import Edges
from coterie.core.strings import shorten

NOISE = 1 / 3  # a layer is noise only if its modularity is surely below this share of the best


def merge_layers(
    edges: Edges, n: int, has_communities: Callable[[csr_array], bool], rng: np.random.Generator
) -> Step:
    """Add up the layers, each scaled to a total weight of the square root of its edge count."""
    layers = {name: _compress_weights(layer, n) for name, layer in edges.by_layer().items()}
    layers = {name: layer for name, layer in layers.items() if layer.nnz}
    if not layers:
        return Step(net_matrix(edges, n), [])
    friendly = [_where(layer, layer.data > 0) for layer in layers.values()]
    fit = held_out_fit(friendly, rng)
    best = fit.modularity[fit.is_clear].max(initial=-np.inf)
    is_noise = ~fit.is_clear & (fit.modularity + 2 * fit.error < NOISE * best)
    is_noise &= [layer.data.min() > 0 for layer in layers.values()]
    # Held-out edges miss faint communities that no other layer shares, so the verdict must agree.
    noise = [
        name
        for name, layer in compress(layers.items(), is_noise)
        if not has_communities(csr_array(layer + layer.T))
    ]
    kept = [layer / np.sqrt(layer.nnz) for name, layer in layers.items() if name not in noise]
    notes = ["Each layer was put on a common scale, and the layers were added up."]
    if noise:
        names = ", ".join(repr(shorten(name, 32)) for name in noise[:8]) + ", ..." * (
            len(noise) > 8
        )
        notes.append(f"Layers left out, as they fit no communities better than chance: {names}.")
    rows, columns, weights = (
        np.concatenate([getattr(each, name) for each in kept]) for name in ("row", "col", "data")
    )
    return Step(net_matrix(Edges(rows, columns, weights), n), notes)


def _compress_weights(layer: Edges, n: int) -> coo_array:
    """List each edge once, with the square root of its weight, scaled to a mean of 1."""
    upper = triu(relative_weights(net_matrix(layer, n)), format="coo")
    roots = np.sqrt(np.abs(upper.data))
    upper.data = np.sign(upper.data) * roots * len(roots) / max(roots.sum(), 1e-300)
    return upper


def _where(layer: coo_array, is_kept: np.ndarray) -> coo_array:
    return coo_array((layer.data[is_kept], (layer.row[is_kept], layer.col[is_kept])), layer.shape)
