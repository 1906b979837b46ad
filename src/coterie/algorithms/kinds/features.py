"""One graph from the links and the nodes' features."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, issparse, triu

from coterie.algorithms.kinds.cloud import Valleys
from coterie.algorithms.kinds.held_out import CLEAR_Z, held_out_fit
from coterie.algorithms.kinds.profiles import DIMENSIONS, blurred, leading_components, tf_idf
from coterie.algorithms.kinds.step import Step
from coterie.algorithms.shared.louvain import louvain
from coterie.core.arrays import Floats, Mask
from coterie.core.numerics.nearest import neighbour_count, neighbour_graph, unit_rows

SMOOTHING = 2.0  # the say of many neighbours in a node's features, against 1 for its own
HALF_DEGREE = 10  # so many neighbours have half of that say
SAMPLED_EDGES = 50_000


def add_features(links: csr_array, features: Any, rng: np.random.Generator) -> Step:
    """Join the links to a graph of nearest neighbours, as far as the features deserve it."""
    points = _points(features, rng)
    degrees = np.diff(links.indptr)
    if _agreement(links, points, rng) > CLEAR_Z:
        walk = diags_array(1 / links.sum(axis=1).clip(1e-300)) @ links
        points = points + (SMOOTHING * degrees / (degrees + HALF_DEGREE))[:, None] * (walk @ points)
        nearest = _nearest(
            unit_rows(points) if issparse(features) else points, issparse(features), rng
        )
        return Step(_mixed(links, nearest), ["Linked nodes have like features, so both counted."])
    nearest = _nearest(points, issparse(features), rng)
    if not links.nnz or not held_out_fit([triu(links, format="coo")], rng).is_clear[0]:
        partitions = (louvain(nearest, rng, resolution) for resolution in (0.1, 0.3, 1))
        valleys = Valleys(points, nearest, rng)
        if nearest.nnz and max(map(valleys.evidence, partitions)) > valleys.needed:
            note = "The features have groups and the links show none, so the features led."
            return Step(_mixed(links, nearest, 0.1), [note])
    note = "Linked nodes' features are no more alike than chance, so they only placed lone nodes."
    return Step(
        links + _of_lone_nodes(nearest, degrees == 0) * np.median(links.data if links.nnz else 1),
        [note],
    )


def _points(features: Any, rng: np.random.Generator) -> Floats:
    """Sparse counts, such as of words, are compared by angle, and measurements by distance."""
    if issparse(features):
        return unit_rows(leading_components(tf_idf(features, floor=1), rng))
    return features if features.shape[1] <= DIMENSIONS else leading_components(features, rng)


def _nearest(points: Floats, by_angle: bool, rng: np.random.Generator) -> csr_array:
    """A row of no counts is like no other."""
    n = len(points)
    known = np.flatnonzero(points.any(axis=1)) if by_angle else np.arange(n)
    found = neighbour_graph(blurred(points[known], rng), neighbour_count(len(known)), rng).tocoo()
    return csr_array((found.data, (known[found.row], known[found.col])), shape=(n, n))


def _agreement(links: csr_array, points: Floats, rng: np.random.Generator) -> float:
    """Moran's I in standard errors: how far linked nodes are more alike than any two."""
    edges = triu(links, format="coo")
    if not edges.nnz:
        return 0.0
    some = rng.permutation(edges.nnz)[:SAMPLED_EDGES]
    ones, others = points[edges.row[some]], points[edges.col[some]]
    centre = (ones.mean(axis=0) + others.mean(axis=0)) / 2
    products = ((ones - centre) * (others - centre)).sum(axis=1) * np.sqrt(edges.data[some])
    return float(products.sum() / np.sqrt((products**2).sum() + 1e-300))


def _mixed(links: csr_array, nearest: csr_array, say: float = 1.0) -> csr_array:
    """A link weighs as much as a mean neighbour. A node's links together weigh no more than all."""
    if not (links.nnz and nearest.nnz):
        return links + nearest
    links, nearest = links / links.data.mean(), nearest / nearest.data.mean()
    usual = nearest.sum() / nearest.shape[0]
    damping = diags_array(np.sqrt(usual / links.sum(axis=1).clip(usual)))
    return say * (damping @ links @ damping) + nearest


def _of_lone_nodes(nearest: csr_array, is_lone: Mask) -> csr_array:
    """The edges of lone nodes, with a total weight of 1 for each: too little to move the others."""
    arcs = diags_array(is_lone / nearest.sum(axis=1).clip(1e-300)) @ nearest
    return arcs + arcs.T
