"""vGraph's model: a node picks a community, and the community picks the edge's other end."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array, triu

from coterie.algorithms.neural._communities import (
    ESTIMATED_COUNT,
    IMPOSSIBLE,
    STEPS,
    community_count,
    community_slots,
    kmeans_centres,
    spectral_rows,
)
from coterie.algorithms.shared.edges import two_step_weights
from coterie.core.arrays import Floats
from coterie.core.method import algorithm
from coterie.core.numerics.csr import with_weights
from coterie.core.numerics.device import jax
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter
from coterie.embeddings.shared.padding import pad_array, padded_size, real_part
from coterie.embeddings.shared.training import Schedule, evaluate_on_device, train_parameters

RATE = 0.05
JITTER = 0.03
FEWEST_EDGES = 512
BYTES_PER_ENTRY = 64  # of an edges x communities array, in all its copies

PARAMETERS = {
    "k": ESTIMATED_COUNT,
    "smoothing": Parameter(
        float, "how alike neighbours' memberships are kept", default=0.1, at_least=0, at_most=1e4
    ),
    "steps": STEPS,
}
# What `vgraph` and `vgraph_overlapping` declare alike.
vgraph_algorithm = partial(
    algorithm,
    weighted=True,
    citation="Sun, Qu, Hoffmann, Huang and Tang (2019), NeurIPS",
    simplifies="It starts from a spectral clustering and sums over the communities of an edge, "
    "where the authors start at random and sample one.",
    extra="neural",
    uses_gpu=True,
)


class Vectors(NamedTuple):
    nodes: Any
    contexts: Any
    communities: Any


class EdgeTable(NamedTuple):
    """The edges of the graph, each listed once."""

    firsts: Any
    seconds: Any
    weights: Any
    bonds: Any  # the weight of the gap between its ends' memberships


def edge_posteriors(
    adjacency: csr_array,
    rng: np.random.Generator,
    k: int | None,
    smoothing: float,
    steps: int,
) -> tuple[coo_array, Floats]:
    """Each edge once, and the chance that each community made it."""
    adjacency = in_mean_edges(adjacency)
    n, k = adjacency.shape[0], community_count(adjacency, k, rng)
    slots = community_slots(k)
    once = triu(adjacency, format="coo")
    length = padded_size(once.nnz, FEWEST_EDGES)
    needed = BYTES_PER_ENTRY * float(length + 2 * padded_size(n)) * slots
    require_memory(needed, f"vGraph with {k:,} communities")

    bonds = smoothing * once.data * triu(_jaccard(adjacency), format="coo").data
    edges = EdgeTable(*(pad_array(each, length) for each in (once.row, once.col, once.data, bonds)))
    is_community = real_part(k, slots)
    vectors = _first_vectors(adjacency, k, rng)
    constants = edges, real_part(n), is_community
    vectors = train_parameters(_loss, vectors, *constants, schedule=Schedule(steps), rate=RATE)
    logs = evaluate_on_device(_log_posteriors, vectors, edges, is_community)
    return once, np.exp(logs[: once.nnz, :k])


def at_nodes(edges: coo_array, per_edge: Floats) -> Floats:
    """For each node, the weighted sum of the rows of its edges."""
    numbers = np.arange(edges.nnz)
    entries = np.r_[edges.row, edges.col], np.r_[numbers, numbers]
    return csr_array((np.r_[edges.data, edges.data], entries)) @ per_edge


def _jaccard(adjacency: csr_array) -> csr_array:
    """For each edge, the share of its ends' neighbours that they have in common."""
    degrees = np.diff(adjacency.indptr)
    common = two_step_weights(adjacency.sign())
    either = np.repeat(degrees, degrees) + degrees[adjacency.indices] - common
    return with_weights(adjacency, common / either)


def _first_vectors(adjacency: csr_array, k: int, rng: np.random.Generator) -> Vectors:
    """Start with an axis for each spectral group. A random start ends in uniform posteriors."""
    rows, _ = spectral_rows(adjacency, k, rng)
    leanings = np.maximum(rows @ kmeans_centres(rows, k, rng).T, 0)
    slots = community_slots(k)
    starts = (pad_array(each, len(each), slots) for each in (leanings, leanings, np.eye(k)))
    nodes, contexts, communities = (each + rng.normal(0, JITTER, each.shape) for each in starts)
    shape = padded_size(len(nodes)), slots
    return Vectors(
        pad_array(nodes, *shape), pad_array(contexts, *shape), pad_array(communities, slots, slots)
    )


def _log_chances(scores: Any, is_real: Any, axis: int = 1) -> Any:
    return jax().nn.log_softmax(scores + IMPOSSIBLE * (1 - is_real), axis)


def _log_posteriors(vectors: Vectors, edges: EdgeTable, is_community: Any) -> Any:
    products = vectors.nodes[edges.firsts] * vectors.nodes[edges.seconds]
    return _log_chances(products @ vectors.communities.T, is_community)


def _loss(vectors: Vectors, _: Any, edges: EdgeTable, is_node: Any, is_community: Any) -> Any:
    """The negative evidence bound over both directions of each edge, and the smoothing."""
    exp = jax().numpy.exp
    picks = _log_chances(vectors.nodes @ vectors.communities.T, is_community)
    emits = _log_chances(vectors.contexts @ vectors.communities.T, is_node[:, None], axis=0)
    # Over both directions, each end picks once and is emitted once.
    both, memberships = picks + emits, exp(picks)
    posteriors = _log_posteriors(vectors, edges, is_community)
    surprises = exp(posteriors) * (2 * posteriors - both[edges.firsts] - both[edges.seconds])
    gaps = (memberships[edges.firsts] - memberships[edges.seconds]) ** 2
    return edges.weights @ surprises.sum(axis=1) + 2 * edges.bonds @ gaps.sum(axis=1)
