from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.label_weights import add_weight
from coterie.algorithms.shared.rows import Rows
from coterie.algorithms.spreading._propagation import TIED, connected_communities, heaviest_label
from coterie.core import progress
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.seeds import State, below, new_state
from coterie.core.parameter import Parameter


@algorithm(
    output="cover",
    traits=["overlapping", "spreading"],
    weighted=True,
    parameters={
        "threshold": Parameter(
            float,
            "the share of a node's memory that a label must fill",
            grid=tuple(step / 20 for step in range(1, 11)),
            at_least=0,
            at_most=1,
        ),
        "rounds": Parameter(int, "how often each node listens", default=100, at_least=1),
    },
    citation="Xie, Szymanski and Liu (2011), ICDM Workshops",
)
def ganxis(
    adjacency: csr_array, rng: np.random.Generator, rounds: int
) -> Callable[[float], list[Ints]]:
    """Speaker-listener propagation (SLPA): nodes remember the labels that they hear most."""
    n, state = adjacency.shape[0], new_state(rng)
    require_memory(24.0 * n * rounds, f"ganxis with {rounds:,} rounds", "Use fewer rounds.")
    memories = np.repeat(np.arange(n), rounds + 1).reshape(n, -1)
    lengths = np.ones(n, np.int64)
    for _ in progress.track(range(rounds), "Passing labels on"):
        _listen(Rows.of(adjacency), rng.permutation(n), memories, lengths, state)

    pairs, counts = np.unique(memories + n * np.arange(n)[:, None], return_counts=True)
    nodes, labels = np.divmod(pairs, n)
    favourites = np.lexsort((-counts, nodes))[np.searchsorted(nodes, np.arange(n))]

    def communities(threshold: float) -> list[Ints]:
        kept = counts >= TIED * threshold * (rounds + 1)
        kept[favourites] = True
        return connected_communities(adjacency, nodes[kept], labels[kept])

    return communities


@kernel
def _listen(rows: Rows, order: Ints, memories: Ints, lengths: Ints, state: State) -> None:
    indptr, indices, weights = rows
    weight_to, seen = np.zeros(len(order)), np.empty(len(order), np.int64)
    for node in order:
        count = 0
        for edge in range(indptr[node], indptr[node + 1]):
            speaker = indices[edge]
            spoken = memories[speaker, below(state, lengths[speaker])]
            count = add_weight(weight_to, seen, count, spoken, weights[edge])
        memories[node, lengths[node]] = heaviest_label(weight_to, seen, count, -1, state)
        lengths[node] += 1
