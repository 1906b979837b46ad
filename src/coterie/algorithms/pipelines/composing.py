"""Put a pipeline together from Python objects."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from coterie.algorithms.pipelines.execution import Pipeline
from coterie.algorithms.pipelines.parsing import Kind, find_component, usage_of
from coterie.algorithms.pipelines.routes import DirectRoute, EmbeddingRoute, Route, SpectralRoute
from coterie.algorithms.pipelines.user_stages import (
    UserEmbeddingRoute,
    UserMatrix,
    UserStage,
    run_user_linkage,
)
from coterie.core.component import Component
from coterie.core.errors import MethodError
from coterie.core.notation import parse
from coterie.embeddings import EMBEDDINGS
from coterie.linkages import LINKAGES, Linkage
from coterie.similarities import SIMILARITIES


def pipeline(
    *,
    similarity: Any = None,
    dissimilarity: Any = None,
    spectral: Any = None,
    embedding: Any = None,
    linkage: Any = "ward",
    distance: Any = None,
    **settings: Any,
) -> Pipeline:
    """A method for `hierarchy` or `detect`, from one of the first four arguments and a linkage.

    Each stage is a name such as "katz(decay=0.1)", a component such as `similarities.katz`, or your
    own. Your own first stage is an array in the order of `graph.nodes`, a data frame indexed by
    node, or a function that takes the `Graph` and returns either.

    Args:
        similarity: A square matrix that is high for alike nodes.
        dissimilarity: Distances between the nodes, square or condensed.
        spectral: A similarity, whose leading eigenvectors place the nodes.
        embedding: A vector for each node, which may also be an `Embedding` or a dict. Your
            function is passed `k` and `seed` if it names them.
        linkage: Your own takes SciPy's condensed distances and returns its linkage matrix.
        distance: For `spectral` and `embedding`: "euclidean", "manhattan", "chebyshev", "cosine",
            or a function of two vectors.
        **settings: Parameters of any stage, such as `dim` or `gini`.

    Returns:
        A `Pipeline`, which goes wherever the name of a method does.

    Examples:
        >>> import coterie as ct
        >>> method = ct.pipeline(spectral="ppmi", linkage="ward")
        >>> ct.detect("karate", method, k=2).method
        'spectral(ppmi)+ward'
    """
    slots = {
        "similarity": similarity,
        "dissimilarity": dissimilarity,
        "spectral": spectral,
        "embedding": embedding,
    }
    filled = [slot for slot, stage in slots.items() if stage is not None]
    if len(filled) != 1:
        raise MethodError(f"A pipeline takes exactly one of {', '.join(slots)}.")
    route = _route(filled[0], slots[filled[0]])
    if distance is not None and isinstance(route, DirectRoute):
        raise MethodError(
            "distance is for the vectors of spectral or embedding. Pass distances between nodes "
            "as dissimilarity."
        )
    if callable(distance):
        route = replace(route, metric=distance)
    elif distance is not None:
        settings["distance"] = distance
    stages = {**slots, "distance": route.metric, "linkage": linkage}
    notes = tuple(
        f"The {slot} stage was your own, so to run this again pass the pipeline, not its name."
        for slot, stage in stages.items()
        if stage is not None and not isinstance(stage, str | Component)
    )
    return Pipeline(route, _linkage(linkage), notes).configured(settings)


def _route(slot: str, stage: Any) -> Route[Any]:
    if slot == "embedding":
        if embedder := _component(stage, "embedding", EMBEDDINGS):
            return EmbeddingRoute(embedder)
        return UserEmbeddingRoute(Component("own_embedding", UserStage(stage)))
    is_distance = slot == "dissimilarity"
    measure = _component(stage, "similarity", SIMILARITIES) or UserMatrix(
        "own_dissimilarity" if is_distance else "own_similarity",
        UserStage(stage),
        dense_copies=3 if callable(stage) else 2,
        is_distance=is_distance,
    )
    return SpectralRoute(measure) if slot == "spectral" else DirectRoute(measure)


def _linkage(stage: Any) -> Linkage:
    if linkage := _component(stage, "linkage", LINKAGES):
        return linkage
    if not callable(stage):
        raise MethodError(
            f"linkage must be one of {', '.join(LINKAGES)}, or a function of condensed distances."
        )
    return Linkage("own_linkage", partial(run_user_linkage, stage))


def _component(stage: Any, kind: str, known: Mapping[str, Kind]) -> Kind | None:
    """The component that a stage is or names. None for a user's own function or array."""
    if isinstance(stage, str):
        first, *others = parse(stage)
        if others:
            raise MethodError(f"{kind} is one stage, and {stage!r} is several. Pass each apart.")
        return find_component(first, kind, known)
    if not isinstance(stage, Component):
        return None
    if not isinstance(stage, type(next(iter(known.values())))):
        raise MethodError(f"{stage.name} is no {kind}. {usage_of(stage.name)}".strip())
    return stage
