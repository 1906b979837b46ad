"""The benchmark of Lancichinetti, Fortunato and Radicchi (2008), with overlapping nodes (2009)."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from coterie.core.arrays import Floats, Ints
from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.numerics.seeds import generator
from coterie.core.parameter import Parameter, validate_values
from coterie.core.partition import Partition
from coterie.generators.assignment import assign_communities
from coterie.generators.planting import planted_graph, require_room
from coterie.generators.power_laws import degree_law, draw_degrees, longest_tail
from coterie.generators.wiring import wire

SETTINGS = {
    "n": Parameter(int, "the number of nodes", at_least=10),
    "mu": Parameter(float, "the share of edges between communities", at_least=0, at_most=1),
    "mean_degree": Parameter(float, "the mean degree", at_least=1),
    "max_degree": Parameter(int, "the largest degree", at_least=1),
    "degree_exponent": Parameter(float, "the exponent of the degrees", at_least=0, at_most=10),
    "size_exponent": Parameter(float, "the exponent of the sizes", at_least=0, at_most=10),
    "min_size": Parameter(int, "the size of the smallest community", at_least=2),
    "max_size": Parameter(int, "the size of the largest community", at_least=2),
    "overlapping": Parameter(bool, "whether some nodes are in several communities"),
    "overlapping_nodes": Parameter(int, "how many nodes are in several communities", at_least=0),
    "memberships": Parameter(int, "how many communities each of those is in", at_least=2),
}
LEAST_SHARE_WIRED = 0.9


@dataclass(frozen=True)
class LfrSettings:
    """The arguments of `lfr`, with every default filled in."""

    n: int
    mu: float
    mean_degree: float
    max_degree: int
    degree_exponent: float
    size_exponent: float
    min_size: int
    max_size: int
    overlapping_nodes: int
    memberships: int


def lfr(
    n: int = 100,
    mu: float = 0.1,
    *,
    seed: int = 0,
    mean_degree: float | None = None,
    max_degree: int | None = None,
    degree_exponent: float = 2.0,
    size_exponent: float = 1.0,
    min_size: int | None = None,
    max_size: int | None = None,
    overlapping: bool = False,
    overlapping_nodes: int | None = None,
    memberships: int | None = None,
) -> tuple[Graph, Partition | Cover]:
    """An LFR graph, whose degrees and community sizes follow power laws, and its communities.

    The model is that of Lancichinetti, Fortunato and Radicchi (2008), with the overlaps of
    Lancichinetti and Fortunato (2009). From 50 to 100 nodes the defaults are those of
    `coscia_grid`.

    Args:
        n: The number of nodes.
        mu: The share of edges whose ends have no community in common.
        seed: The same settings and seed give the same graph.
        mean_degree: By default 6 at 100 nodes, rising to 20 at about 1,100.
        max_degree: By default n / 5, and at most 100.
        degree_exponent: The share of nodes of degree d falls as d to the minus this.
        size_exponent: Likewise for the sizes of communities.
        min_size: By default the least degree, and at least 3.
        max_size: By default just enough to hold the node of largest degree with its neighbours.
        overlapping: Put some nodes in several communities. Either of the next two implies it.
        overlapping_nodes: How many. By default n / 10.
        memberships: How many communities each is in. By default 2 below 80 nodes, or else 3.

    Returns:
        The graph, and its planted communities: a Cover if any node overlaps, or else a
        Partition.

    Examples:
        >>> import coterie as ct
        >>> graph, truth = ct.generators.lfr(n=200, mu=0.2, min_size=20, max_size=50)
        >>> graph.n_nodes, int(truth.sizes.min()) >= 20
        (200, True)
    """
    arguments = {name: value for name, value in locals().items() if name in SETTINGS}
    settings = _fill_defaults(validate_values("lfr", SETTINGS, arguments))
    members, communities, edges = _draw_graph(settings, generator(seed))
    graph, provenance = planted_graph("lfr", asdict(settings), seed, settings.n, edges)
    if not settings.overlapping_nodes:
        return graph, Partition.of(graph.nodes, communities, provenance=provenance, graph=graph)
    by_community = members[np.argsort(communities, kind="stable")]
    groups = np.split(by_community, np.cumsum(np.bincount(communities)))
    return graph, Cover.of(graph.nodes, groups, provenance=provenance, graph=graph)


def _draw_graph(settings: LfrSettings, rng: np.random.Generator) -> tuple[Ints, Ints, Ints]:
    """The node and the community of each membership, and the edges."""
    n, size_law = settings.n, (settings.min_size, settings.max_size, settings.size_exponent)
    law = degree_law(settings.mean_degree, settings.max_degree, settings.degree_exponent)
    degrees = draw_degrees(law, n, rng)
    counts = np.ones(n, np.int64)
    counts[rng.choice(n, settings.overlapping_nodes, replace=False)] = settings.memberships
    members = np.repeat(np.arange(n), counts)
    # Small graphs can draw sizes that their degrees do not fit, and cost little to draw again.
    attempts = 2 + 200_000 // int(degrees.sum() + 1000)
    for attempt in range(1, attempts + 1):
        inner = _round_at_random((1 - settings.mu) * degrees, rng)
        shares = _split_evenly(inner, counts)
        communities = assign_communities(members, shares, *size_law, rng)
        if communities is None:
            continue
        edges = _trim_to_mu(
            *wire(members, communities, shares, degrees - inner, rng), settings.mu, rng
        )
        all_linked = np.bincount(edges.ravel(), minlength=n).all()
        enough = len(edges) >= LEAST_SHARE_WIRED * (degrees.sum() // 2)
        if enough and (all_linked or 2 * attempt >= attempts):
            return members, communities, edges
    raise InputError(
        f"Communities of {settings.min_size} to {settings.max_size} of the {n:,} nodes cannot "
        f"hold degrees of mean {settings.mean_degree:g} and at most {settings.max_degree} at "
        f"mu={settings.mu:g}. Lower the degrees or the overlap, or change min_size and max_size."
    )


def _fill_defaults(given: dict[str, Any]) -> LfrSettings:
    """Derive each setting that was left out from those that were not."""
    given = {"n": 100, "mu": 0.1, "degree_exponent": 2.0, "size_exponent": 1.0} | given
    n, mu = given["n"], given["mu"]
    # The largest degree whose inner part fits in the largest community.
    fitting = min((given.get("max_size", n) - 1) / max(1 - mu, 1 / n), n - 1)
    usual = min(max(6, 0.6 * math.sqrt(n)), 20, n / 5, 0.6 * given.get("max_degree", fitting))
    mean = given.setdefault("mean_degree", max(usual, 1))
    require_room(n, n * min(mean, n) / 2)
    highest = max(min(n // 5, 100, int(fitting)), math.ceil(min(mean, n) * 5 / 3))
    highest = max(longest_tail(mean, highest, given["degree_exponent"]), math.ceil(mean))
    most = given.setdefault("max_degree", min(highest, n - 1))
    if not mean <= most < n:
        raise InputError(f"mean_degree ({mean:g}) <= max_degree ({most}) < n ({n}) must hold.")

    least = int(np.flatnonzero(degree_law(mean, most, given["degree_exponent"]))[0])
    smallest = given.setdefault(
        "min_size", min(max(least, 3), max(given.get("max_size", n) // 2, 2))
    )
    largest = given.setdefault("max_size", min(max(most + 1, 2 * smallest), n))
    if not smallest <= largest <= n:
        raise InputError(f"min_size ({smallest}) <= max_size ({largest}) <= n ({n}) must hold.")

    overlaps = given.pop("overlapping", False) or "memberships" in given
    overlapping = given.setdefault("overlapping_nodes", n // 10 if overlaps else 0)
    memberships = given.setdefault("memberships", 2 if n < 80 else 3)
    if overlapping > n:
        raise InputError(f"overlapping_nodes ({overlapping}) must be at most n ({n}).")
    n_memberships = n + overlapping * (memberships - 1)
    require_room(n_memberships, 0)
    if -(-n_memberships // largest) > n_memberships // smallest:
        raise InputError(
            f"No sizes from {smallest} to {largest} add up to {n_memberships:,} members. "
            "Lower min_size or raise max_size."
        )
    return LfrSettings(**given)


def _round_at_random(values: Floats, rng: np.random.Generator) -> Ints:
    """Round each up with the chance of its fraction, in such a way that their sum is kept."""
    whole, fractions = np.divmod(values, 1)
    carried = np.floor(np.cumsum(fractions) + rng.random())
    return (whole + np.diff(carried, prepend=0)).astype(np.int64)


def _split_evenly(totals: Ints, counts: Ints) -> Ints:
    """Split each total into its count of parts, which differ by at most 1."""
    turn = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return (np.repeat(totals, counts) + turn) // np.repeat(counts, counts)


def _trim_to_mu(inside: Ints, across: Ints, mu: float, rng: np.random.Generator) -> Ints:
    """All the edges, less a few inside or across communities, so that the mixing is mu."""
    edges, n_inside = np.vstack([inside, across]), len(inside)
    excess = len(across) - mu * len(edges)  # the surplus of edges across, which may be negative
    if abs(excess) <= 0.5:
        return edges
    kind = np.arange(n_inside, len(edges)) if excess > 0 else np.arange(n_inside)
    surplus = min(round(abs(excess) / (1 - mu if excess > 0 else mu)), len(kind))
    # Take them from nodes of high degree, so that no node becomes isolated.
    weaker_end = np.bincount(edges.ravel())[edges[kind]].min(axis=1)
    keys = rng.random(len(kind)) * (0.9 - weaker_end)
    return np.delete(edges, kind[np.argpartition(keys, surplus - 1)[:surplus]], axis=0)
