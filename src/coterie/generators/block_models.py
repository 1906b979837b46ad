"""Stochastic block models, flat and nested, in time linear in the nodes and edges."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from coterie.core.arrays import Ints
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.numerics.seeds import generator
from coterie.core.parameter import Parameter, validate_values
from coterie.core.partition import Partition
from coterie.generators.planting import planted_graph, require_room

COUNT = Parameter(int, "a number of nodes or communities", at_least=1)
CHANCE = Parameter(float, "the chance that a pair of nodes is linked", at_least=0, at_most=1)
SETTINGS = {"n": COUNT, "k": COUNT, "p_in": CHANCE, "p_out": CHANCE}


def sbm(
    sizes: Sequence[int] | None = None,
    p_in: float | None = None,
    p_out: float | None = None,
    *,
    n: int | None = None,
    k: int | None = None,
    seed: int = 0,
) -> tuple[Graph, Partition]:
    """The stochastic block model of Holland, Laskey and Leinhardt (1983).

    Each pair of nodes has an edge with the chance `p_in` or `p_out`, independently of the others.

    Args:
        sizes: The size of each community. Or give `n` and `k`.
        p_in: The chance of an edge inside a community. By default a node has about 12 of these,
            with a chance of at most 0.5.
        p_out: The chance of an edge between communities. By default a node has about a fifth
            as many of these as of the others.
        n: The number of nodes (100), to be shared evenly among the communities.
        k: The number of communities (4).
        seed: The same settings and seed give the same graph.

    Returns:
        The graph, and its planted communities.

    Examples:
        >>> import coterie as ct
        >>> graph, truth = ct.generators.sbm([30, 20], p_in=0.5, p_out=0.05)
        >>> graph.n_nodes, truth.sizes.tolist()
        (50, [30, 20])
    """
    given = validate_values("sbm", SETTINGS, {"n": n, "k": k, "p_in": p_in, "p_out": p_out})
    if sizes is None:
        n = given.get("n", 100)
        k = given.get("k", min(4, n))
        if k > n:
            raise InputError(f"{n:,} nodes cannot make {k:,} communities. Lower k or raise n.")
        require_room(n, 0)
        sizes = (n // k + (np.arange(k) < n % k)).tolist()
    elif given.keys() & {"n", "k"}:
        raise InputError("Give either sizes, or n and k, but not both.")
    blocks, *finer = _block_sizes(sizes)
    if finer:
        raise InputError("sizes of sbm must be one list of numbers. For levels, use nested_sbm.")
    n = int(blocks.sum())
    others_inside = max(float((blocks * (blocks - 1)).sum() / n), 1)
    inside = given.get("p_in", min(0.5, 12 / others_inside))
    others_outside = max(n - 1 - others_inside, others_inside)
    across = given.get("p_out", min(inside * others_inside / others_outside, 1) / 5)
    settings = {"sizes": blocks.tolist(), "p_in": inside, "p_out": across}
    graph, (truth,) = _block_model("sbm", settings, seed, [blocks], [across, inside])
    return graph, truth


def nested_sbm(
    sizes: Sequence[Any] = ((25,) * 4,) * 3,
    p_in: Sequence[float] = (0.1, 0.5),
    p_out: float = 0.01,
    *,
    seed: int = 0,
) -> tuple[Graph, list[Partition]]:
    """A block model with groups inside groups, and the truth at each level, coarse to fine.

    Args:
        sizes: The sizes of the finest communities, in lists nested as deep as there are levels.
            `[[25] * 4] * 3` is 3 groups, each of 4 subgroups of 25 nodes.
        p_in: For each level, coarse to fine, the chance of an edge between two nodes that share
            a community at that level and at no finer one.
        p_out: The chance of an edge between nodes that share no community.
        seed: The same settings and seed give the same graph.

    Returns:
        The graph, and its planted communities at each level.

    Examples:
        >>> import coterie as ct
        >>> graph, levels = ct.generators.nested_sbm()
        >>> [truth.k for truth in levels]
        [3, 12]
    """
    levels = _block_sizes(sizes)
    if not _is_list(p_in) or len(p_in := list(p_in)) != len(levels):
        raise InputError(f"p_in needs a chance for each of the {len(levels)} levels of sizes.")
    if not all(map(CHANCE.accepts, chances := [p_out, *p_in])):
        raise InputError(f"p_out and each entry of p_in must be {CHANCE.expectation}.")
    settings = {"sizes": sizes, "p_in": p_in, "p_out": p_out}
    return _block_model("nested_sbm", settings, seed, levels, chances)


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _block_sizes(sizes: Any) -> list[Ints]:
    """The size of every block at each level of nested lists, coarse to fine."""
    items = list(sizes) if _is_list(sizes) else []
    if items and all(map(COUNT.accepts, items)):
        require_room(sum(map(int, items)), 0)
        return [np.array(items, np.int64)]
    parts = [_block_sizes(item) for item in items]
    if len(set(map(len, parts))) != 1:
        raise InputError("sizes must list whole numbers above 0, all nested to the same depth.")
    totals = np.array([part[0].sum() for part in parts])
    return [totals, *map(np.concatenate, zip(*parts, strict=True))]


def _block_model(
    model: str, settings: dict[str, Any], seed: int, levels: list[Ints], chances: list[float]
) -> tuple[Graph, list[Partition]]:
    rng, n = generator(seed), int(levels[0].sum())
    # With the blocks in a row, the later nodes that first meet a node at one level are a range:
    # from the end of its block at the next finer level to the end of its block at this one.
    ends = [np.repeat(np.cumsum(sizes), sizes) for sizes in (np.array([n]), *levels)]
    ranges = list(zip([*ends[1:], np.arange(1, n + 1)], ends, chances, strict=True))
    require_room(n, sum(chance * (stops - starts).sum() for starts, stops, chance in ranges))
    edges = np.vstack([_random_pairs(*each, rng) for each in ranges])
    places = rng.permutation(n)
    graph, provenance = planted_graph(model, settings, seed, n, np.argsort(places)[edges])
    return graph, [
        Partition.of(graph.nodes, blocks[places], provenance=provenance, graph=graph)
        for blocks in ends[1:]
    ]


def _random_pairs(starts: Ints, stops: Ints, chance: float, rng: np.random.Generator) -> Ints:
    """Each pair (i, j) with starts[i] <= j < stops[i], with the given chance."""
    pairs_so_far = np.cumsum(stops - starts)
    chosen = _successes(int(pairs_so_far[-1]), chance, rng)
    sources = np.searchsorted(pairs_so_far, chosen, side="right")
    return np.column_stack([sources, stops[sources] - (pairs_so_far[sources] - chosen)])


def _successes(trials: int, chance: float, rng: np.random.Generator) -> Ints:
    """Which of many independent trials succeed, from the geometric gaps between them."""
    runs, last = [np.empty(0, np.int64)], -1
    while chance > 0 and last < trials:
        gaps = rng.geometric(chance, int((trials - last) * chance) + 4)
        runs.append(last + np.cumsum(gaps.clip(1, trials + 1)))
        last = int(runs[-1][-1])
    successes = np.concatenate(runs)
    return successes[successes < trials]
