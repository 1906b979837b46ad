from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.method import algorithm
from coterie.core.numerics.forests import merges_along
from coterie.core.numerics.nearest_neighbour_chain import agglomerate
from coterie.core.numerics.units import in_mean_edges
from coterie.core.trees import Tree


@algorithm(
    family="spreading",
    output="tree",
    traits=["spreading"],
    weighted=True,
    citation="Bonald, Charpentier, Galland and Hollocou (2018), arXiv:1806.01664",
)
def paris(adjacency: csr_array) -> Tree:
    """Merge the two groups that an edge joins most often, for their volumes.

    A merge's height is vol(a) vol(b) / (weight between a and b x total volume).
    """
    scaled = in_mean_edges(adjacency)
    layout = scaled.indptr.astype(np.int32), scaled.indices.astype(np.int32)
    criterion = _WeightPerVolume(scaled.sum(axis=1))
    links, scores = agglomerate(*layout, scaled.data, criterion, is_strict=True)
    order = np.argsort(-scores, kind="stable")
    return Tree(merges_along(scaled.shape[0], *links[order].T), 1 / scores[order] / scaled.nnz)


class _WeightPerVolume(NamedTuple):
    volumes: Floats

    def similarity(self, cluster: int, other: int, weight: float) -> float:
        return weight / self.volumes[other]

    def score(self, cluster: int, similarity: float) -> float:
        return similarity / self.volumes[cluster]

    def merge(self, cluster: int, other: int) -> None:
        self.volumes[cluster] += self.volumes[other]
