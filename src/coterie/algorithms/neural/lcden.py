import numpy as np
from scipy.sparse import csr_array, diags_array

from coterie.algorithms.neural._communities import (
    ESTIMATED_COUNT,
    RESTARTS,
    community_count,
    community_slots,
)
from coterie.algorithms.shared.lloyd import kmeans_labels
from coterie.core.arrays import Ints
from coterie.core.component import DIMENSION
from coterie.core.method import algorithm
from coterie.core.numerics.units import in_mean_edges
from coterie.embeddings.shared.adjacency_autoencoder import (
    EMPHASIS,
    PENALTY,
    Objective,
    encode_adjacency,
    even_emphasis,
    loss_weight,
)
from coterie.embeddings.shared.autoencoder import NETWORK_PARAMETERS, code_widths


@algorithm(
    output="partition",
    weighted=True,
    citation="Chen, Nie, Wang, Kong, Wang and Huang (2021), Applied Sciences 11",
    parameters={
        "k": ESTIMATED_COUNT,
        "dim": DIMENSION,
        "closeness": loss_weight("how near a node's code stays to its former neighbours'", 4.0),
        "emphasis": EMPHASIS,
        "sparsity": loss_weight("the weight of keeping the units mostly silent", 0.1),
        "penalty": PENALTY,
        **NETWORK_PARAMETERS,
    },
    simplifies="It encodes each node's links, where the authors also count short paths.",
    max_nodes=50_000,
    extra="neural",
    uses_gpu=True,
)
def lcden(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    k: int | None,
    dim: int | None,
    closeness: float,
    emphasis: float | None,
    sparsity: float,
    penalty: float,
    layers: int | None,
    epochs: int | None,
    previous: csr_array | None = None,
) -> Ints:
    """k-means on the codes of a sparse autoencoder. In `track`, the last graph steadies it."""
    n, adjacency = adjacency.shape[0], in_mean_edges(adjacency)
    pulling = _former_links(adjacency, previous)
    k = community_count(adjacency + pulling, k, rng)
    if k in (1, n):
        return np.arange(n) % k
    widths = code_widths(n, dim or community_slots(k), layers)
    emphasis = emphasis or even_emphasis(adjacency)
    # Relative to the error on an edge, the pull means the same at any size of graph.
    objective = Objective(emphasis, closeness * emphasis**2 / widths[-1], penalty, sparsity)
    codes = encode_adjacency(adjacency, pulling, widths, objective, epochs, rng)
    return kmeans_labels(codes, k, rng, RESTARTS)


def _former_links(adjacency: csr_array, previous: csr_array | None) -> csr_array:
    """Each node's links in the snapshot before, or its present ones if it had none."""
    if previous is None or not previous.nnz:
        return adjacency
    is_new = np.diff(previous.indptr) == 0
    return in_mean_edges(previous) + diags_array(is_new, dtype=float) @ adjacency
