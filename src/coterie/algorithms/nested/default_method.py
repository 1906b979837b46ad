"""From a graph to the default method's hierarchy. `fit.py` has the steps."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from coterie.algorithms.features import FEATURES, are_asked_for, node_features
from coterie.algorithms.kinds.derivation import Derivation, derive_graph
from coterie.algorithms.kinds.point_levels import review_levels
from coterie.algorithms.nested.fit import Fit, fit_network
from coterie.algorithms.nested.posterior import posterior_samples, sample_count
from coterie.algorithms.nested.stability import Level
from coterie.algorithms.shared import strays
from coterie.algorithms.shared.agglomeration import merges_of
from coterie.algorithms.shared.network import network_of
from coterie.core import progress
from coterie.core.arrays import Floats, Ints
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy, Verdict
from coterie.core.method import algorithm
from coterie.core.numerics.nearest import euclidean_coordinates
from coterie.core.numerics.scratch import require_node_memory
from coterie.core.numerics.seeds import generator, new_state
from coterie.core.parameter import Parameter
from coterie.core.result import Provenance

CLOSE_CALL = 0.05  # a verdict with more doubt than this says so
NO_EDGES = np.empty((0, 2), np.int32)


@algorithm(
    family="default",
    output="hierarchy",
    weighted=True,
    traits=["modularity"],
    revision=1,
    parameters={
        "confidence": Parameter(bool, "also say how sure each placement is", default=False),
        "features": FEATURES,
    },
    citation="Coterie's own; its resolution is from Newman (2016), Physical Review E 94:052315",
)
def nested(
    graph: Graph, seed: int, *, confidence: bool, features: str, own: Any = None
) -> Hierarchy:
    """Nested communities for every k, with the levels that the data supports."""
    derived, notes, is_dependent = analysed_graph(graph, features, own, seed)
    points = None
    if graph.points is not None and derived is None:
        by_name = graph.nodes.order[graph.nodes.order < len(graph.points.coordinates)]
        points = euclidean_coordinates(graph.points.coordinates[by_name], graph.points.metric)[
            np.argsort(by_name)
        ]
    tree = nested_tree(derived or graph, seed, confidence, points, is_dependent)
    return replace(tree, graph=graph, derived=derived, provenance=Provenance(notes=notes))


def analysed_graph(graph: Graph, features: str, own: Any, seed: int) -> Derivation:
    """The graph to analyse in place of the given one, if any, and the notes on how it was made."""
    # `features` only names an array or a frame, which itself comes as `own`.
    table, given = None, features if own is None else own
    if are_asked_for(given):
        table = node_features(graph, given, keep_counts=True)
    derived = derive_graph(
        graph, table and table.values, seed, lambda plain: bool(nested_tree(plain, seed).levels)
    )
    return derived._replace(notes=(table.note, *derived.notes)) if table else derived


def nested_tree(
    graph: Graph,
    seed: int,
    confidence: bool = False,
    points: Floats | None = None,
    is_dependent: bool = False,
) -> Hierarchy:
    """On the adjacency matrix alone, or on a neighbour graph with the `points` of its nodes."""
    n = graph.n_nodes
    require_node_memory(n)
    groups = _shuffled_tiers(graph, seed)
    n_main = len(groups[0])
    main, minor = (
        fit_network(
            partial(network_of, graph.adjacency, nodes), new_state(generator(seed, 1)), is_dependent
        )
        if len(nodes)
        else None
        for nodes in groups[:2]
    )
    if main and points is not None:
        main = review_levels(main, points[groups[0]], generator(seed, 4))

    # The minor components stay at their best level until the main ones pass their coarsest.
    levels = main.levels if main else []
    early, late = np.split(minor.forest + n_main, [minor.best_cut]) if minor else [NO_EDGES] * 2
    coarsest = max((level.cut for level in levels), default=0)
    lower, upper = np.split(main.forest if main else NO_EDGES, [coarsest])
    finest = len(early) + min((level.cut for level in levels), default=0)
    forest, times = strays.join_components(np.vstack([early, lower, late, upper]), n, finest)
    counts = [n - int(np.searchsorted(times, len(early) + level.cut)) for level in levels]
    # Where strays make two levels' counts equal, the better level is kept.
    by_k = {k: level for k, level in reversed([*zip(counts, levels, strict=True)]) if k > 1}
    by_k = dict(sorted(by_k.items()))
    verdict = _verdict(main, by_k, max(counts[0], min(by_k)) if by_k else 1)

    draws = None
    if confidence:
        draws = _draws(graph, groups, main, minor, [*by_k.values()], seed)
    del main, minor, lower, upper, early, late, times  # a huge graph has no room for them too
    return hierarchy_from_forest(graph, forest, np.concatenate(groups), verdict, draws)


def hierarchy_from_forest(
    graph: Graph, forest: Ints, order: Ints, verdict: Verdict, draws: Ints | None
) -> Hierarchy:
    """Node i of the forest is `order[i]` in the graph. The cut into k has the height ln(n / k)."""
    n = graph.n_nodes
    merges = np.r_[order, n : 2 * n - 1][merges_of(forest, n)]
    heights = np.log(n / np.arange(n - 1, 0, -1))
    return Hierarchy(graph, merges, heights, verdict=verdict, samples=draws)


def _shuffled_tiers(graph: Graph, seed: int) -> list[Ints]:
    """Far smaller components are analysed apart, so that adding one changes nothing in the rest."""
    by_name = graph.nodes.order.astype(np.int32)
    tiers = strays.tiers(graph.components)[by_name]
    return [generator(seed).permutation(by_name[tiers == tier]) for tier in range(3)]


def _verdict(main: Fit | None, levels: dict[int, Level], best: int) -> Verdict:
    if main is None:
        return Verdict((), 1, "The graph has no edges.")
    evidence, chance = main.evidence, main.evidence.chance_of_structure
    doubt = round(min(chance, 1 - chance), 4)
    caveat = " It is a close call, which another seed may reverse." if doubt > CLOSE_CALL else ""
    return Verdict(
        tuple(levels),
        best,
        evidence.reason + caveat,
        tuple(level.stability for level in levels.values()),
        evidence.test,
        round(evidence.statistic, 4),
        doubt,
        evidence.is_gradual,
    )


def _draws(
    graph: Graph,
    groups: list[Ints],
    main: Fit | None,
    minor: Fit | None,
    levels: list[Level],
    seed: int,
) -> Ints:
    """Posterior samples on all nodes, equally many for each level."""
    n, count, state = graph.n_nodes, sample_count(graph.n_edges), new_state(generator(seed, 2))
    # A minor component that is left whole is one community in every sample.
    draws = np.tile((n + graph.components).astype(np.int32), (max(len(levels), 1), count, 1))
    if main:
        chosen = progress.track(levels or main.candidates[:1], "Measuring confidence")
        for rows, level in zip(draws, chosen, strict=True):
            rows[:, groups[0]] = posterior_samples(main, level, count, state)
    if minor and minor.levels:
        components = graph.components[groups[1]]
        divided = np.isin(components, components[minor.forest[minor.best_cut :]])
        samples = len(groups[0]) + posterior_samples(minor, minor.levels[0], count, state)
        draws[..., groups[1][divided]] = samples[:, divided]
    return draws.reshape(-1, n)
