"""Whether edges follow communities, judged on edges that had no part in finding them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from coterie.algorithms.shared.louvain_levels import louvain
from coterie.core.arrays import Floats

FOLDS = 3
TRAINING_LAYERS = 6  # the most layers whose own communities are tried
CLEAR_Z = 4.0


class HeldOutFit(NamedTuple):
    """The modularity of each layer's held-out edges."""

    modularity: Floats  # about 0 for random edges, however many and heavy
    error: Floats  # its standard error

    @property
    def is_clear(self) -> np.ndarray:
        return self.modularity > CLEAR_Z * self.error


def held_out_fit(layers: Sequence[coo_array], rng: np.random.Generator) -> HeldOutFit:
    """Each layer's best modularity, under the communities of any large layer or of their sum.

    A layer lists each of its edges once, with a positive weight.
    """
    n, count = layers[0].shape[0], len(layers)
    sizes = np.array([layer.nnz for layer in layers])
    owners = np.repeat(np.arange(count), sizes)
    sources, targets, weights = (
        np.concatenate([getattr(each, name) for each in layers]) for name in ("row", "col", "data")
    )
    # A pair is in the same fold in every layer, or one layer would give away another's edges.
    draws = rng.random(n)
    folds = ((draws[sources] * draws[targets] * 1e6) % FOLDS).astype(int)
    training_sets = [
        owners == layer for layer in np.argsort(-sizes, kind="stable")[:TRAINING_LAYERS]
    ]
    training_sets += [owners >= 0] * (count > 1)
    surplus, variance = np.zeros((2, len(training_sets), count))
    for fold in range(FOLDS):
        is_held = folds == fold
        owner, weight = owners[is_held], weights[is_held]
        for at, is_training in enumerate(training_sets):
            seen = is_training & ~is_held
            arcs = csr_array((weights[seen], (sources[seen], targets[seen])), shape=(n, n))
            labels = louvain(arcs + arcs.T, rng)
            ends = labels[sources[is_held]], labels[targets[is_held]]
            volumes = csr_array(
                (np.r_[weight, weight], (np.r_[owner, owner], np.r_[ends])), shape=(count, n)
            )
            chance = (volumes**2).sum(axis=1) / volumes.sum(axis=1).clip(1e-100) ** 2
            surplus[at] += np.bincount(
                owner, weight * ((ends[0] == ends[1]) - chance[owner]), count
            )
            variance[at] += np.bincount(owner, weight**2, count) * chance * (1 - chance)
    best = surplus.argmax(axis=0), np.arange(count)
    totals = np.bincount(owners, weights, count).clip(1e-100)
    return HeldOutFit(surplus[best] / totals, np.sqrt(variance[best]) / totals)
