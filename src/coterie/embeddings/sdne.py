import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.component import DIMENSION
from coterie.embeddings.embedding import Embedder, suitable_dimension
from coterie.embeddings.shared.adjacency_autoencoder import (
    EMPHASIS,
    PENALTY,
    Objective,
    encode_adjacency,
    even_emphasis,
    loss_weight,
)
from coterie.embeddings.shared.autoencoder import NETWORK_PARAMETERS, code_widths


@Embedder.declare(
    citation="Wang, Cui and Zhu (2016), KDD",
    parameters={
        "dim": DIMENSION,
        "closeness": loss_weight("the weight of the distance between neighbours' codes", 0.5),
        "emphasis": EMPHASIS,
        "penalty": PENALTY,
        **NETWORK_PARAMETERS,
    },
    extra="neural",
    uses_gpu=True,
)
def sdne(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    dim: int | None,
    closeness: float,
    emphasis: float | None,
    penalty: float,
    layers: int | None,
    epochs: int | None,
) -> Floats:
    """The codes of an autoencoder that rebuilds each node's links and keeps neighbours close.

    Examples:
        >>> import coterie as ct
        >>> ct.pipeline(embedding=ct.embeddings.sdne(dim=4), linkage="average")
        <Pipeline sdne(dim=4)+average>
    """
    n = adjacency.shape[0]
    widths = code_widths(n, dim or suitable_dimension(n), layers)
    objective = Objective(emphasis or even_emphasis(adjacency), closeness, penalty)
    return encode_adjacency(adjacency, adjacency, widths, objective, epochs, rng)
