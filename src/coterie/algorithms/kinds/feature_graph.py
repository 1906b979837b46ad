"""One graph from the edges and the nodes' features."""

from itertools import combinations
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, issparse, triu

from coterie.algorithms.kinds.density_valleys import MANY_DIMENSIONS, Valleys
from coterie.algorithms.kinds.held_out import CLEAR_Z, held_out_fit
from coterie.algorithms.kinds.reduction import (
    DIMENSIONS,
    add_noise_dimensions,
    leading_components,
    tf_idf,
)
from coterie.algorithms.kinds.step import Step
from coterie.algorithms.shared.louvain_levels import louvain
from coterie.core.arrays import Floats, Mask
from coterie.core.numerics.nearest import neighbour_count, neighbour_graph, unit_rows
from coterie.metrics import ari

# The weight of many neighbours in a node's smoothed features. Its own have the weight 1.
SMOOTHING = 2.0
HALF_DEGREE = 10  # This many neighbours get half of that weight.
REPEATABLE = 0.7
MARGIN = 1.1  # The ratio by which a singular value must exceed that of shuffled columns.
SAMPLED_EDGES = 50_000


def add_features(adjacency: csr_array, features: Any, rng: np.random.Generator) -> Step:
    """Mix the graph with that of the nearest features, weighted by how informative they are."""
    points, by_angle = _points(features, rng), issparse(features)
    degrees, nearest = np.diff(adjacency.indptr), _nearest(points, by_angle, rng)
    if _agreement(adjacency, points, rng) <= CLEAR_Z:
        is_clear = adjacency.nnz and held_out_fit([triu(adjacency, format="coo")], rng).is_clear[0]
        if not is_clear and _have_groups(features, points, nearest, rng):
            note = "The features have groups and the links show none, so the features led."
            return Step(_mix_graphs(adjacency, nearest, 0.1), [note])
        note = (
            "Linked nodes' features are no more alike than chance, so they only placed lone nodes."
        )
    elif _repeatability(adjacency, rng) > REPEATABLE and not _have_groups(
        features, points, nearest, rng
    ):
        note = "The links have clear groups and the features none, so they only placed lone nodes."
    else:
        walk = diags_array(1 / adjacency.sum(axis=1).clip(1e-300)) @ adjacency
        smoothing = (SMOOTHING * degrees / (degrees + HALF_DEGREE))[:, None]
        points = (points + smoothing * (walk @ points)) / (1 + smoothing)
        nearest = _nearest(unit_rows(points) if by_angle else points, by_angle, rng)
        return Step(
            _mix_graphs(adjacency, nearest), ["Linked nodes have like features, so both counted."]
        )
    usual = np.median(adjacency.data) if adjacency.nnz else 1
    return Step(adjacency + usual * _edges_of_lone_nodes(nearest, degrees == 0), [note])


def _repeatability(adjacency: csr_array, rng: np.random.Generator) -> float:
    """The mean adjusted Rand index between runs of Louvain's method."""
    runs = [louvain(adjacency, rng) for _ in range(3)]
    return float(np.mean([ari(one, other) for one, other in combinations(runs, 2)]))


def _have_groups(
    features: Any, points: Floats, nearest: csr_array, rng: np.random.Generator
) -> bool:
    """Whether features cluster: by a density valley, or in many dimensions by correlation."""
    if not nearest.nnz:
        return False
    if issparse(features):
        entries = features.tocoo()
        ends = entries.row, rng.permutation(entries.col)
        shuffled = csr_array((entries.data, ends), features.shape)
        own, chance = (_spread(tf_idf(each, floor=1), 1, rng) for each in (features, shuffled))
        return own > MARGIN * chance
    valleys = Valleys(points, nearest, rng)
    if valleys.dimensions >= MANY_DIMENSIONS:
        return _spread(features, 0, rng) > MARGIN * _spread(rng.permuted(features, axis=0), 0, rng)
    partitions = (louvain(nearest, rng, resolution) for resolution in (0.1, 0.3, 1))
    return max(map(valleys.evidence, partitions)) > valleys.needed


def _spread(table: Any, component: int, rng: np.random.Generator) -> float:
    """The leading singular value, or the second if the first only reflects the table's mean."""
    return float(np.linalg.norm(leading_components(table, rng, component + 1)[:, -1]))


def _points(features: Any, rng: np.random.Generator) -> Floats:
    """Sparse counts, such as of words, are compared by angle, and measurements by distance."""
    if issparse(features):
        return unit_rows(leading_components(tf_idf(features, floor=1), rng))
    return features if features.shape[1] <= DIMENSIONS else leading_components(features, rng)


def _nearest(points: Floats, by_angle: bool, rng: np.random.Generator) -> csr_array:
    """The graph of nearest neighbours. A row without counts gets no edges."""
    n = len(points)
    known = np.flatnonzero(points.any(axis=1)) if by_angle else np.arange(n)
    found = neighbour_graph(
        add_noise_dimensions(points[known], rng), neighbour_count(len(known)), rng
    ).tocoo()
    return csr_array((found.data, (known[found.row], known[found.col])), shape=(n, n))


def _agreement(adjacency: csr_array, points: Floats, rng: np.random.Generator) -> float:
    """Moran's I in standard errors: how far linked nodes are more alike than any two."""
    edges = triu(adjacency, format="coo")
    if not edges.nnz:
        return 0.0
    some = rng.permutation(edges.nnz)[:SAMPLED_EDGES]
    ones, others = points[edges.row[some]], points[edges.col[some]]
    centre = (ones.mean(axis=0) + others.mean(axis=0)) / 2
    products = ((ones - centre) * (others - centre)).sum(axis=1) * np.sqrt(edges.data[some])
    return float(products.sum() / np.sqrt((products**2).sum() + 1e-300))


def _mix_graphs(adjacency: csr_array, nearest: csr_array, share: float = 1.0) -> csr_array:
    """Add the graphs at equal mean weights, damping hubs so that their features still count."""
    if not (adjacency.nnz and nearest.nnz):
        return adjacency + nearest
    adjacency, nearest = adjacency / adjacency.data.mean(), nearest / nearest.data.mean()
    usual = nearest.sum() / nearest.shape[0]
    damping = diags_array(np.sqrt(usual / adjacency.sum(axis=1).clip(usual)))
    return share * (damping @ adjacency @ damping) + nearest


def _edges_of_lone_nodes(nearest: csr_array, is_lone: Mask) -> csr_array:
    """The edges of lone nodes, with a total weight of 1 for each: too little to move the others."""
    arcs = diags_array(is_lone / nearest.sum(axis=1).clip(1e-300)) @ nearest
    return arcs + arcs.T
