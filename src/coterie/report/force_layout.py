"""Where to draw a network: each community in a disc of its own, and linked discs side by side.

Nodes repel like charges in a plane, which under a pull to the centre fills a disc evenly, and
edges are springs that decide who sits next to whom. igraph's Fruchterman-Reingold layout is no
faster, leaves longer edges, and must be stretched to fill a disc, which shows false subgroups.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array

from coterie.core.aggregation import aggregate
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel

SWEEPS = 240
REPELLERS = 300  # in a larger group, each sweep takes a different sample of about this many
MOST_DISCS = 600  # beyond it, the smallest groups share the last disc
GAP = 1.2  # around each disc, where neighbouring nodes are about 1.8 apart


def network_layout(
    adjacency: csr_array, labels: Ints, rng: np.random.Generator, families: Ints | None = None
) -> Floats:
    """A point for each node, with about π of area to itself.

    Args:
        labels: The group of each node.
        families: A coarser group of each node. Discs of one family keep together.
    """
    if not len(labels):
        return np.empty((0, 2))
    _, groups, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    groups = np.minimum(np.argsort(np.argsort(-sizes, kind="stable")), MOST_DISCS - 1)[groups]
    centres, radii = disc_layout(adjacency, groups, rng, families)
    order = np.argsort(groups, kind="stable")
    groups, springs = groups[order], _springs(adjacency[order][:, order]).tocoo()
    inside = groups[springs.row] == groups[springs.col]
    inner = csr_array((springs.data * inside, springs.coords), shape=springs.shape)

    # A node is pulled towards the discs that it has edges to.
    directions = centres[groups[springs.col]] - centres[groups[springs.row]]
    directions /= np.maximum(np.hypot(*directions.T), 1e-9)[:, None]
    outward_pulls = np.zeros((len(groups), 2))
    np.add.at(
        outward_pulls,
        springs.row,
        directions * (springs.data * radii[groups[springs.row]])[:, None],
    )

    bounds = np.r_[0, np.cumsum(np.bincount(groups))]
    stiffness = np.clip(radii / 3, 0.7, 4)[groups]
    inner = diags_array(stiffness) @ inner
    points = _relax(inner, np.ones(len(groups)), bounds, outward_pulls, np.ones(len(groups)), rng)
    points -= (np.add.reduceat(points, bounds[:-1]) / np.diff(bounds)[:, None])[groups]
    reach = np.maximum.reduceat(np.hypot(*points.T), bounds[:-1])
    points *= ((radii - 0.6) / np.maximum(reach, 1e-9))[groups, None]
    points += centres[groups]
    _separate(points, np.full(len(points), 0.6), bounds, 12)
    return points[np.argsort(order)]


def disc_layout(
    adjacency: csr_array, labels: Ints, rng: np.random.Generator, families: Ints | None = None
) -> tuple[Floats, Floats]:
    """The centre and radius of a disc for each of the groups 0..k-1. No two overlap."""
    radii = np.sqrt(np.bincount(labels))
    weights = _weights_between_groups(adjacency, labels)
    if families is not None:
        family = np.zeros(len(radii), np.int64)
        family[labels] = families
        weights = strengthen_inner_edges(weights, family, 4)
    room = radii + np.maximum(GAP * np.minimum(radii / 2.5, 1), radii / 8)
    # With a weaker pull to the centre, a group with no outside edges drifts to the rim.
    gravity = np.where(np.diff(weights.indptr) > 0, 1.0, 0.8)
    bounds, still = np.array([0, len(radii)]), np.zeros((len(radii), 2))
    centres = _relax(1.5 * _springs(weights.power(2)), room**2, bounds, still, gravity, rng)
    centres -= np.average(centres, axis=0, weights=room**2)
    centres = centres @ np.linalg.eigh(centres.T @ (centres * room[:, None] ** 2))[1][:, ::-1]
    centres *= (1.15, 0.87)  # pictures are wider than they are high
    _separate(centres, room, bounds, SWEEPS)
    return centres, radii


def spiral(ranks: Floats) -> Floats:
    """Vogel's spiral, whose first n points fill a disc of radius √n evenly."""
    angles = ranks * np.pi * (3 - np.sqrt(5))
    return np.sqrt(ranks + 0.5)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def _weights_between_groups(adjacency: csr_array, labels: Ints) -> csr_array:
    """The weight between each two groups, as a share of the heaviest edge."""
    shares = adjacency.astype(float)
    shares.data /= shares.data.max(initial=0)
    weights = aggregate(shares, labels)
    return weights - diags_array(weights.diagonal())


def strengthen_inner_edges(weights: csr_array, labels: Ints, factor: float) -> csr_array:
    """A copy in which the edges inside a group are heavier."""
    edges = weights.tocoo()
    factors = np.where(labels[edges.row] == labels[edges.col], factor, 1)
    return csr_array((edges.data * factors, edges.coords), shape=weights.shape)


def _springs(weights: csr_array) -> csr_array:
    """Each row scaled to add up to 1, so that hubs and the unit of weight make no difference."""
    return diags_array(1 / np.maximum(weights.sum(axis=1), 1e-300)) @ weights


def _relax(
    springs: csr_array,
    charges: Floats,
    bounds: Ints,
    outward_pulls: Floats,
    gravity: Floats,
    rng: np.random.Generator,
) -> Floats:
    """Move points from random starts until the forces balance. `bounds` parts them into groups."""
    spans = np.repeat(np.sqrt(np.add.reduceat(charges, bounds[:-1])), np.diff(bounds))[:, None]
    points = rng.normal(size=(len(charges), 2)) * spans / 2
    stiffness = springs.sum(axis=1)[:, None]
    for sweep in range(SWEEPS):
        # Springs start out strong, which untangles the picture before it sets.
        done = sweep / SWEEPS
        tension = 1 + 8 * max(1 - 2 * done, 0)
        forces = outward_pulls - gravity[:, None] * points
        forces += tension * (springs @ points - stiffness * points)
        _add_repulsion(forces, points, charges, bounds, sweep)
        moves = 0.6 * forces / (1 + tension * stiffness)
        longest = spans * (0.3 * (1 - done) ** 2 + 0.002)
        points += moves / np.maximum(np.hypot(*moves.T)[:, None] / longest, 1)
    return points


@kernel
def _add_repulsion(
    forces: Floats, points: Floats, charges: Floats, bounds: Ints, sweep: int
) -> None:
    for group in range(len(bounds) - 1):
        start, end = bounds[group], bounds[group + 1]
        stride = 1 + (end - start) // (REPELLERS + 1)
        for body in range(start, end):
            push_x = push_y = 0.0
            for other in range(start + sweep % stride, end, stride):
                x, y = points[body, 0] - points[other, 0], points[body, 1] - points[other, 1]
                push = stride * charges[other] / (x * x + y * y + 0.05 * charges[other])
                push_x += push * x
                push_y += push * y
            forces[body, 0] += push_x
            forces[body, 1] += push_y


@kernel
def _separate(points: Floats, radii: Floats, bounds: Ints, sweeps: int) -> None:
    """Push overlapping discs of one group apart. The smaller gives way."""
    for group in range(len(bounds) - 1):
        for _ in range(sweeps):
            for body in range(bounds[group], bounds[group + 1]):
                for other in range(bounds[group], body):
                    x = points[body, 0] - points[other, 0] + 1e-9
                    y = points[body, 1] - points[other, 1]
                    needed = radii[body] + radii[other]
                    if x * x + y * y < needed * needed:
                        excess = needed / (x * x + y * y) ** 0.5 - 1
                        share = radii[other] / needed
                        points[body, 0] += x * excess * share
                        points[body, 1] += y * excess * share
                        points[other, 0] -= x * excess * (1 - share)
                        points[other, 1] -= y * excess * (1 - share)
