"""Mean shift with a flat kernel.

All windows move together, by sparse products. scikit-learn's `MeanShift` moves one at a time, and
takes 100 times as long at 400 nodes.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.neighbourhoods._adjacency_rows import DIGITS, squared_distances
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.method import algorithm
from coterie.core.numerics.eigen import one_blas_thread
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter

MAX_ROUNDS = 300


@algorithm(
    output="partition",
    traits=["neighbour_similarity"],
    weighted=True,
    parameters={
        "quantile": Parameter(
            float,
            "the share of the nodes that the bandwidth takes in, on average",
            grid=(0.1, 0.2, 0.3),
            above=0,
            at_most=1,
        ),
    },
    citation="Comaniciu and Meer (2002), IEEE Transactions on Pattern Analysis and Machine "
    "Intelligence 24:603",
    max_nodes=5_000,
    dense_copies=8,
)
def meanshift(adjacency: csr_array) -> Callable[[float], Ints]:
    """Move each row of the adjacency matrix to the mean of those near it; group by end point."""
    rows = in_mean_edges(adjacency)
    distances = squared_distances(rows)
    ranked = np.sort(distances, axis=1)

    def labels(quantile: float) -> Ints:
        bandwidth = np.sqrt(ranked[:, max(int(len(ranked) * quantile), 1) - 1]).mean()
        reach = bandwidth**2 + 1e-9
        with one_blas_thread():
            modes, counts = _modes(rows, distances <= reach, reach)
            kept = _distinct_modes(modes[np.argsort(-counts, kind="stable")], reach)
        return _centre_distances(kept, rows).round(DIGITS).argmin(axis=0)

    return labels


def _centre_distances(centres: Floats, rows: csr_array) -> Floats:
    """The squared distance from each centre to each row of a symmetric matrix."""
    return (centres**2).sum(axis=1)[:, None] - 2 * (centres @ rows) + rows.power(2).sum(axis=1)


def _modes(rows: csr_array, windows: Mask, reach: float) -> tuple[Floats, Ints]:
    """The modes at which the windows converge, and how many rows each window then holds."""
    followed: set[bytes] = set()
    modes, counts = [], []
    for round_ in range(MAX_ROUNDS):
        # A window that has been seen before leads nowhere new.
        fresh = {np.packbits(window).tobytes(): window for window in windows}
        windows = np.array([window for key, window in fresh.items() if key not in followed])
        if len(windows) == 0:
            break
        followed.update(fresh)
        sizes = windows.sum(axis=1)
        centres = (windows @ rows) / sizes[:, None]
        before, windows = windows, _centre_distances(centres, rows) <= reach
        at_rest = (
            (before == windows).all(axis=1) | ~windows.any(axis=1) | (round_ == MAX_ROUNDS - 1)
        )
        modes.append(centres[at_rest])
        counts.append(sizes[at_rest])
        windows = windows[~at_rest]
    return np.concatenate(modes), np.concatenate(counts)


def _distinct_modes(modes: Floats, reach: float) -> Floats:
    """Drop each mode that lies within the bandwidth of an earlier one that is kept."""
    products, is_kept = modes @ modes.T, np.ones(len(modes), bool)
    norms = products.diagonal()
    for mode in range(len(modes)):
        if is_kept[mode]:
            is_kept[mode + 1 :] &= (norms[mode] + norms - 2 * products[mode] > reach)[mode + 1 :]
    return modes[is_kept]
