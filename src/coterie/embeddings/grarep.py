from collections.abc import Iterator
from functools import reduce

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.component import DIMENSION
from coterie.core.numerics.csr import transitions
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.subspace import needs_sketch
from coterie.core.parameter import Parameter
from coterie.core.progress import track
from coterie.embeddings.embedding import Embedder, normalise_rows
from coterie.embeddings.shared.svd import left_factor

DEFAULT_STEPS = 3
AFFORDABLE_ENTRIES = 2e7
BYTES_PER_ENTRY = 110  # a power, its logarithm, and the copies that the SVD makes


@Embedder.declare(
    citation="Cao, Lu and Xu (2015), CIKM",
    parameters={
        "dim": DIMENSION,
        "steps": Parameter(int, "the longest walk that is factorised", at_least=1, at_most=100),
        "negatives": Parameter(float, "the noise that shifts each matrix", default=1.0, above=0),
    },
    simplifies="The blocks of all steps are projected onto their dim leading axes.",
)
def grarep(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    dim: int | None,
    steps: int | None,
    negatives: float,
    k: int,
) -> Floats:
    """Factors of the log probabilities of walks of 1, 2, 3... steps.

    Examples:
        >>> import coterie as ct
        >>> ct.embeddings.grarep("karate", dim=4).vectors.shape
        (34, 4)
    """
    is_sketched = not dim and needs_sketch(adjacency.shape[0], k)
    dim, blocks = dim or max(2, k), []
    for power in track(_powers(adjacency, steps), "Factorising walks"):
        blocks.append(
            normalise_rows(left_factor(_log_odds(power, negatives), dim, rng, is_sketched))
        )
    if is_sketched:
        # Sketches are independent, so their sum is a sketch of the joined blocks.
        return reduce(np.add, blocks)
    joined = np.hstack(blocks)
    left, values, _ = np.linalg.svd(joined, full_matrices=False)
    return left[:, :dim] * values[:dim]


def _powers(adjacency: csr_array, steps: int | None) -> Iterator[csr_array]:
    """Powers of the transition matrix. By default they stop before one that would be too full."""
    n, degrees = adjacency.shape[0], np.diff(adjacency.indptr).astype(np.int64)
    power = one_step = transitions(adjacency)
    yield power
    for length in range(2, (steps or DEFAULT_STEPS) + 1):
        entries = np.minimum(power.astype(bool) @ degrees, n).sum()
        if steps is None and entries > AFFORDABLE_ENTRIES:
            return
        require_memory(BYTES_PER_ENTRY * entries, f"Step {length} of grarep", "Use fewer steps.")
        power = power @ one_step
        yield power


def _log_odds(power: csr_array, negatives: float) -> csr_array:
    odds = power.copy()
    odds.data /= power.sum(axis=0)[odds.indices]
    odds.data = np.maximum(np.log(odds.data) + np.log(power.shape[0]) - np.log(negatives), 0)
    odds.eliminate_zeros()
    return odds
