"""How alike each two nodes are. `katz(graph)` is a matrix, and `katz(decay=0.1)` a stage."""

from coterie.similarities.neighbours import adamic_adar, overlap, wasserman_faust
from coterie.similarities.path_counts import blondel_gajardo, katz
from coterie.similarities.similarity import Similarity
from coterie.similarities.walks import k_step, ppmi, rooted_pagerank

__all__ = [  # noqa: RUF022, since listings and studies follow this order
    "wasserman_faust",
    "overlap",
    "adamic_adar",
    "k_step",
    "katz",
    "rooted_pagerank",
    "blondel_gajardo",
    "ppmi",
    "SIMILARITIES",
    "Similarity",
]

SIMILARITIES: dict[str, Similarity] = {name: globals()[name] for name in __all__ if name.islower()}
