"""Read a pipeline from the notation, and say what is wrong with one that cannot be read."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

from coterie.algorithms.pipelines.execution import Pipeline
from coterie.algorithms.pipelines.routes import DirectRoute, EmbeddingRoute, Route, SpectralRoute
from coterie.core.component import Component
from coterie.core.errors import MethodError, nearest
from coterie.core.notation import Stage
from coterie.embeddings import EMBEDDINGS
from coterie.linkages import LINKAGES
from coterie.similarities import SIMILARITIES

Kind = TypeVar("Kind", bound=Component)

COMPONENTS: dict[str, Mapping[str, Component]] = {
    "similarity": SIMILARITIES,
    "embedding": EMBEDDINGS,
    "linkage": LINKAGES,
}


def parse_pipeline(stages: Sequence[Stage]) -> Pipeline:
    if len(stages) != 2:
        raise MethodError(
            f"There is no method {'+'.join(map(str, stages))!r}. Settings are written name=value, "
            "and a pipeline has two stages, as in spectral(katz, dim=4)+ward."
        )
    return Pipeline(_route(stages[0]), find_component(stages[1], "linkage", LINKAGES))


def find_component(stage: Stage, kind: str, known: Mapping[str, Kind]) -> Kind:
    """The component that a stage names, with the stage's settings."""
    return _look_up(stage, kind, known).configured(stage.options)


def advice_on(name: str, methods: Sequence[str], described: Sequence[str] = ()) -> str:
    """What to write in place of a lone name that is none of the methods.

    `described` are the methods that it fits by their titles or authors, the best first.
    """
    if described and not usage_of(name):
        return f"Did you mean {' or '.join(described[:3])}?"
    closest = get_close_matches(name, [*methods, *SIMILARITIES, *EMBEDDINGS, *LINKAGES], 1, 0.75)
    return usage_of(name) or usage_of("".join(closest)) or nearest(name, methods)


def usage_of(name: str) -> str:
    """How to use a name that is only part of a method. Empty for any other name."""
    if name == "spectral":
        return "spectral takes a similarity and needs a linkage, as in spectral(ppmi)+ward."
    if name in LINKAGES:
        return f"{name} is a linkage, the last stage of a pipeline, as in ppmi+{name}."
    if name in SIMILARITIES or name in EMBEDDINGS:
        kind = "a similarity" if name in SIMILARITIES else "an embedding"
        return f"{name} is {kind}, the first stage of a pipeline, as in {name}+ward."
    return ""


def _route(stage: Stage) -> Route[Any]:
    if stage.name == "spectral":
        if len(stage.inner) != 1:
            raise MethodError("spectral takes one similarity, as in spectral(ppmi, dim=4)+ward.")
        similarity = find_component(stage.inner[0], "similarity", SIMILARITIES)
        return SpectralRoute(similarity).configured(stage.options)
    known = {**SIMILARITIES, **EMBEDDINGS}
    source = _look_up(stage, "similarity or embedding", known, others=("spectral",))
    if stage.name in SIMILARITIES:
        return DirectRoute(SIMILARITIES[stage.name]).configured(stage.options)
    return EmbeddingRoute(source).configured(stage.options)


def _look_up(
    stage: Stage, kind: str, known: Mapping[str, Kind], others: Sequence[str] = ()
) -> Kind:
    if stage.name not in known:
        cure = usage_of(stage.name) or nearest(stage.name, [*known, *others])
        raise MethodError(f"There is no {kind} {stage.name!r}. {cure}")
    if stage.inner:
        raise MethodError(f"{stage.name} takes its settings as name=value, not {stage.inner[0]}.")
    return known[stage.name]
