"""Stages that several pipelines share are computed once, and each pipeline is charged for them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import wraps
from time import process_time
from typing import Any

from coterie.algorithms.pipelines import Pipeline
from coterie.algorithms.pipelines.routes import Route
from coterie.core.arrays import Floats
from coterie.core.graph import Graph


class CpuClock:
    """The CPU time of this process, plus that of the stages that were taken from a cache."""

    reused_seconds = 0.0

    def now(self) -> float:
        return process_time() + self.reused_seconds


class StageCache:
    """Holds the last array that was computed, with the CPU time that it took."""

    def __init__(self, clock: CpuClock) -> None:
        self._clock = clock
        self._held: dict[Hashable, tuple[Floats, float]] = {}

    def fetch(self, key: Hashable, compute: Callable[[], Floats]) -> Floats:
        if key in self._held:
            self._clock.reused_seconds += self._held[key][1]
        else:
            self.clear()
            start = self._clock.now()
            self._held[key] = compute(), self._clock.now() - start
        return self._held[key][0]

    def clear(self) -> None:
        self._held.clear()


@dataclass(frozen=True)
class _CachedRoute:
    """Stands in for a route whose settings are final."""

    route: Route[Any]
    cache: StageCache

    def distances(self, graph: Graph, k: int | None, seed: int) -> Floats:
        return self.cache.fetch((str(self), k, seed), lambda: self.route.distances(graph, k, seed))

    def configured(self, settings: Any) -> "_CachedRoute":
        return self

    def __getattr__(self, name: str) -> Any:
        return getattr(self.route, name)

    def __str__(self) -> str:
        return str(self.route)


def with_shared_distances(pipeline: Pipeline, cache: StageCache) -> Pipeline:
    return replace(pipeline, route=_CachedRoute(pipeline.route, cache))  # type: ignore[arg-type]


def with_shared_source(pipeline: Pipeline, cache: StageCache, context: Hashable) -> Pipeline:
    """`context` is whatever else decides the similarity or embedding: the seed and k."""
    source = pipeline.route.source

    @wraps(source.function)
    def cached(*arguments: Any, **values: Any) -> Floats:
        found = cache.fetch((str(source), context), lambda: source.function(*arguments, **values))
        return found.copy()  # routes work in place

    route = replace(pipeline.route, source=replace(source, function=cached))
    return replace(pipeline, route=route)
