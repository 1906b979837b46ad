"""Where runs start in a long array, as the rows of a CSR matrix do."""

from typing import Any

import numpy as np

from coterie.core.arrays import Ints, Mask

SHORT = 2**31 - 1  # the highest offset that has 32 bits


def offset_type(most: int) -> type[np.integer[Any]]:
    return np.int32 if most <= SHORT else np.int64


def offsets(counts: Ints | Mask) -> Ints:
    """Where each run of these lengths starts, and where the last ends."""
    starts = np.zeros(len(counts) + 1, offset_type(int(counts.sum(dtype=np.int64))))
    np.cumsum(counts, dtype=starts.dtype, out=starts[1:])
    return starts


def batch_bounds(starts: Ints, size: int) -> Ints:
    """Divide the runs that have these `offsets` into batches of about `size` entries."""
    firsts = np.searchsorted(starts, np.arange(0, starts[-1], size).astype(starts.dtype))
    return np.unique(np.concatenate([[0, len(starts) - 1], firsts]))
