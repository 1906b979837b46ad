"""Add up a node's weight to each label around it, in time that grows only with its degree."""

import numpy as np

from coterie.core.arrays import Ints
from coterie.core.numerics.kernel import kernel_with


# It allocates nothing, and counting references to its arrays would slow the callers' loops.
@kernel_with(forceinline=True, _nrt=False)
def add_weight(weight_to: np.ndarray, seen: Ints, count: int, label: int, weight: float) -> int:
    """The first `count` entries of `seen` are the labels with any weight. Returns the new count."""
    if weight_to[label] == 0 and weight > 0:
        seen[count] = label
        count += 1
    weight_to[label] += weight
    return count
