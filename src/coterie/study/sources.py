"""Where a study's graphs come from. A source is cheap: its graph is made only when it is needed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from coterie.core.cover import Cover
from coterie.core.errors import InputError, nearest
from coterie.core.graph import Graph
from coterie.core.parameter import validate_values
from coterie.core.partition import Partition
from coterie.generators import Recipe, block_models, lfr_benchmark
from coterie.io import read, read_groups
from coterie.study.jobs import digest_of, seed_of
from coterie.study.packed_graph import PackedGraph, require_unsigned, storable
from coterie.study.parameter_grid import as_list, grid

GraphWithTruth: TypeAlias = tuple[Graph, Partition | Cover | None]

GENERATORS: dict[str, tuple[Callable[..., Any], Mapping[str, Any]]] = {
    "lfr": (lfr_benchmark.lfr, lfr_benchmark.SETTINGS),
    "sbm": (block_models.sbm, block_models.SETTINGS),
}


@dataclass(frozen=True)
class GraphSource:
    name: str
    key: str  # its name without any folder, from which its jobs' seeds are derived
    digest: str  # of everything that decides the graph, its truth and those seeds
    make: Callable[[], GraphWithTruth]
    generator: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)


def from_recipe(recipe: Recipe) -> GraphSource:
    settings = {**recipe.settings, "seed": recipe.seed}
    digest = digest_of(recipe.model.__name__, sorted(settings.items()))
    return GraphSource(str(recipe), digest, digest, recipe.build, recipe.model.__name__, settings)


def generator_settings(name: str) -> list[str]:
    if name not in GENERATORS:
        raise InputError(f"There is no generator {name!r}. {nearest(name, GENERATORS)}")
    return [*GENERATORS[name][1], *(["sizes"] if name == "sbm" else [])]


def from_generator(
    name: str, axes: Mapping[str, Any], repeats: int, seed: int
) -> Iterator[GraphSource]:
    """A graph's seed depends only on its own settings, so a larger grid keeps the same graphs."""
    model, declared = GENERATORS[name]
    axes = dict(axes)
    if isinstance(sizes := axes.get("sizes"), list) and not any(type(x) is list for x in sizes):
        axes["sizes"] = [sizes]
    for repeat in range(repeats):
        for point in grid(axes):
            own = {"sizes": point.pop("sizes")} if "sizes" in point else {}
            settings = own | validate_values(name, declared, point)
            identity = seed, name, sorted(settings.items()), repeat
            yield from_recipe(Recipe(model, settings, seed_of(*identity)))


def from_objects(graphs: Any) -> list[GraphSource]:
    """From recipes, or a mapping from a name to a graph or to a graph and its truth."""
    if not isinstance(graphs, Mapping):
        if not all(isinstance(each, Recipe) for each in as_list(graphs)):
            raise InputError("objects takes a dict from each graph's name to the graph.")
        return [from_recipe(recipe) for recipe in as_list(graphs)]
    return [_object_source(str(name), value) for name, value in graphs.items()]


def _object_source(name: str, value: Any) -> GraphSource:
    given, groups = value if isinstance(value, tuple) and len(value) == 2 else (value, None)
    graph = require_unsigned(read(given), name)
    if isinstance(groups, Partition | Cover) and set(groups.nodes) - set(graph.nodes):
        raise InputError(f"The truth of {name} has nodes that its graph lacks. Match them.")
    truth = None if groups is None else read_groups(groups, graph)
    digest = digest_of(name, *PackedGraph.of(graph, truth))
    return GraphSource(storable(name), name, digest, lambda: (graph, truth))
