"""A scikit-learn clusterer for a precomputed adjacency matrix."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_non_negative, validate_data

from coterie.api import solve
from coterie.core.errors import MethodError
from coterie.core.partition import Partition
from coterie.io.content import Content


class CommunityClustering(ClusterMixin, BaseEstimator):
    """Cluster samples by the communities of the graph that links them.

    Args:
        n_clusters: The exact number of clusters. By default the method decides.
        method: Any method that puts each node in one community, as for `coterie.detect`.
        min_size: As for `Hierarchy.cut`.
        random_state: The seed, or a RandomState to draw it from. None is the seed 0.

    Attributes:
        labels_: The cluster of each sample, from 0, largest first.
        n_clusters_: The number of clusters.
        partition_: The clusters as a `Partition`.
        hierarchy_: The `Hierarchy`, to cut again at any k; None if the method builds no tree.

    Examples:
        >>> import coterie as ct
        >>> adjacency = ct.read("karate").adjacency
        >>> ct.integrations.CommunityClustering(2).fit_predict(adjacency).shape
        (34,)
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        method: Any = "nested",
        min_size: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.method = method
        self.min_size = min_size
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the clusters.

        Args:
            X: A square matrix, dense or sparse, of the weights of edges, not of distances.
            y: Ignored.

        Returns:
            The fitted estimator.

        Examples:
            >>> import coterie as ct
            >>> adjacency = ct.read("karate").adjacency
            >>> ct.integrations.CommunityClustering(2).fit(adjacency).n_clusters_
            2
        """
        matrix = validate_data(self, X, accept_sparse="csr", dtype=np.float64)
        check_non_negative(matrix, type(self).__name__)
        seed = self.random_state or 0
        if isinstance(seed, np.random.RandomState):
            seed = seed.randint(2**31 - 1)
        found = solve(matrix, self.method, k=self.n_clusters, seed=seed, options={})
        content = Content.of(found, min_size=self.min_size)
        if not isinstance(content.result, Partition):
            raise MethodError(
                f"{found.method} can put a node in several communities or in none, which labels "
                "cannot say. Use coterie.detect, or another method."
            )
        self.partition_, self.hierarchy_ = content.result, content.tree
        self.labels_ = content.result.labels.copy()
        self.n_clusters_ = content.result.k
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = True
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        return tags
