from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._indexed_cover import IndexedCover
from coterie.algorithms.overlapping._oslom_subgraph import Module, Subgraph
from coterie.core import progress
from coterie.core.method import algorithm
from coterie.core.numerics.csr import row_groups
from coterie.core.numerics.units import in_mean_edges
from coterie.core.parameter import Parameter

NEARLY_ALL = 0.8  # parts that cover this share of a module may replace it
MOST = 0.5  # parts that are significant within this share of their union stay apart
SLIGHT_OVERLAP = 0.05
MAX_ROUNDS = 10


@algorithm(
    output="cover",
    weighted=True,
    traits=["overlapping"],
    parameters={
        "threshold": Parameter(
            float,
            "the chance that a group passes as significant in noise",
            (0.05, 0.1, 0.3),
            above=0,
            below=1,
        ),
        "runs": Parameter(int, "the searches whose results are pooled", default=10, at_least=1),
        "outliers": Parameter(
            bool, "whether to leave out nodes that belong significantly nowhere", default=False
        ),
    },
    citation="Lancichinetti, Radicchi, Ramasco and Fortunato (2011), PLoS ONE 6:e18961",
    simplifies="it finds the lowest level of the hierarchy only, cleans a group in 5 trials "
    "instead of 25, and tries unions in pairs and of significant modules only.",
)
def oslom(
    adjacency: csr_array, rng: np.random.Generator, threshold: float, runs: int, outliers: bool
) -> list[Module]:
    """OSLOM: the smallest groups whose members are tied more closely than chance allows."""
    subgraph = Subgraph(in_mean_edges(adjacency), np.arange(adjacency.shape[0]), threshold, rng)

    @cache
    def minimal(module: Module) -> list[Module]:
        """The module, or the significant parts into which nearly all of it divides."""
        inner = subgraph.within(module).significant_modules()
        parts = _outermost(filter(None, map(subgraph.prune, inner)))
        if module in parts or len(_union(parts)) <= NEARLY_ALL * len(module):
            return [module]
        return [piece for part in parts for piece in minimal(part)]

    found: list[Module] = []
    for _ in progress.track(range(runs), "Searching for significant modules"):
        for module in _outermost(subgraph.significant_modules()):
            found += minimal(module)
    modules = _resolve_pairs(subgraph, _outermost(found, partial(_are_distinct, subgraph)))
    return modules if outliers else _assign_outliers(subgraph, modules)


def _union(modules: Iterable[Module]) -> Module:
    return frozenset[int]().union(*modules)


def _outermost(
    modules: Iterable[Module], gives_way: Callable[[Module, list[Module]], bool] | None = None
) -> list[Module]:
    """Largest first, each module replaces those that lie half in it, or is replaced by them."""
    ranked = sorted(dict.fromkeys(modules), key=len, reverse=True)
    waiting, kept = IndexedCover(ranked), []
    for number, module in enumerate(ranked):
        if number in waiting.communities:
            waiting.remove(number)
            shares = waiting.overlaps(module).items()
            parts = [other for other, shared in shares if 2 * shared >= waiting.size(other)]
            if not (gives_way and gives_way(module, [ranked[part] for part in parts])):
                kept.append(module)
                for part in parts:
                    waiting.remove(part)
    return kept


def _are_distinct(subgraph: Subgraph, module: Module, parts: list[Module]) -> bool:
    """Whether the parts that other runs found are significant within the module itself."""
    if len(parts) < 2:
        return False
    inside = subgraph.within(_union([module, *parts]))
    return len(_union(map(inside.prune, parts))) > MOST * len(module)


def _resolve_pairs(subgraph: Subgraph, modules: list[Module]) -> list[Module]:
    """Unite the close pairs that are not distinct, and trim the overlap of those that are."""
    tried = set[frozenset[Module]]()
    neighbours = [nodes.tolist() for nodes in row_groups(subgraph.adjacency)]
    for _ in range(MAX_ROUNDS):
        alive = dict.fromkeys(modules)
        for first, second in _close_pairs(modules, neighbours):
            pair = frozenset([first, second])
            if first in alive and second in alive and pair not in tried:
                tried.add(pair)
                if replacements := _replacements(subgraph, first, second):
                    del alive[first], alive[second]
                    alive |= dict.fromkeys(replacements)
        if list(alive) == modules:
            break
        modules = _outermost(alive)
    return modules


def _close_pairs(
    modules: list[Module], neighbours: list[list[int]]
) -> Iterator[tuple[Module, Module]]:
    """Each module with those that it overlaps, and with the one that it has most edges to."""
    cover = IndexedCover(modules)
    for number, module in enumerate(modules):
        for other, shared in cover.overlaps(module).most_common():
            if other > number and shared > SLIGHT_OVERLAP * min(len(module), cover.size(other)):
                yield module, modules[other]
        linked: Counter[int] = cover.overlaps(
            other for node in module for other in neighbours[node] if other not in module
        )
        for other, _ in linked.most_common(1):
            yield module, modules[other]


def _replacements(subgraph: Subgraph, first: Module, second: Module) -> list[Module]:
    """What two modules should become, judged within their union; nothing if they should stay."""
    union = first | second
    if len(union) == len(subgraph.names):
        return []
    parts = list(map(subgraph.within(union).prune, (first, second)))
    if len(_union(parts)) <= MOST * len(union):
        parts = [subgraph.prune(union)]
    elif first & second:
        parts = list(map(subgraph.prune, parts))
        if not all(parts) or _overlap(*parts) >= _overlap(first, second):
            return []
    else:
        return []
    return parts if len(_union(parts)) > NEARLY_ALL * len(union) else []


def _overlap(first: Module, second: Module) -> float:
    return len(first & second) / min(len(first), len(second))


def _assign_outliers(subgraph: Subgraph, modules: list[Module]) -> list[Module]:
    """Give each node in no module to the neighbouring one where it scores best, wave by wave."""
    covered, modules = set(_union(modules)), list(modules)
    changed: Iterable[int] = range(len(modules))
    while changed:
        offers: dict[int, tuple[float, int]] = {}
        for number in changed:
            for node, score in subgraph.neighbour_scores(modules[number]):
                if node not in covered and (score, number) < offers.get(node, (np.inf, 0)):
                    offers[node] = score, number
        joining: dict[int, list[int]] = {}
        for node, (_, number) in offers.items():
            joining.setdefault(number, []).append(node)
        for number, nodes in joining.items():
            modules[number] = modules[number].union(nodes)
        covered.update(offers)
        changed = list(joining)
    return _outermost(modules)
