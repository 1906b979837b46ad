"""The catalogue's methods and the components of pipelines, as plain data."""

from typing import Any, get_args

from coterie.algorithms.catalogue import find_method, methods, methods_matching
from coterie.core.component import Component
from coterie.core.errors import MethodError
from coterie.core.method import CAPABILITIES, Method, Trait
from coterie.io.plain_json import json_value

TRAITS = (*get_args(Trait), *CAPABILITIES)
COMPONENT_FAMILIES = ("similarities", "embeddings", "linkages")


def of_methods() -> list[dict[str, Any]]:
    return [_method_record(method) for method in methods()]


def of_components() -> list[dict[str, Any]]:
    from coterie.embeddings import EMBEDDINGS
    from coterie.linkages import LINKAGES
    from coterie.similarities import SIMILARITIES

    registers: list[dict[str, Any]] = [SIMILARITIES, EMBEDDINGS, LINKAGES]
    return [
        _record(component, "component", family, ["weighted"] * component.weighted)
        for family, register in zip(COMPONENT_FAMILIES, registers, strict=True)
        for component in register.values()
    ]


def find_record(name: str) -> dict[str, Any]:
    try:
        return _method_record(find_method(name))
    except MethodError:
        for record in of_components():
            if record["name"] == name:
                return record
        raise


def search_methods(words: str) -> list[dict[str, Any]]:
    """The methods that have these words in their titles or authors, the best first."""
    return [_method_record(method) for method in methods_matching(words)]


def _method_record(method: Method) -> dict[str, Any]:
    traits = [*sorted(method.traits), *(each for each in CAPABILITIES if getattr(method, each))]
    return _record(method, "method", method.family, traits) | {
        "gives": "hierarchy" if method.hierarchical else method.output,
        "limit": method.limit,
        "max_nodes": method.max_nodes,
        "max_edges": method.max_edges,
    }


def _record(
    declared: Method | Component, kind: str, family: str, traits: list[str]
) -> dict[str, Any]:
    return {
        "name": declared.name,
        "kind": kind,
        "family": family,
        "summary": declared.summary,
        "traits": traits,
        "parameters": {
            name: {
                "meaning": parameter.meaning,
                "valid": parameter.expectation,
                "default": json_value(parameter.default),
                "grid": json_value(parameter.grid),
            }
            for name, parameter in declared.parameters.items()
        },
        "citation": declared.citation,
        "simplifies": declared.simplifies,
        "extra": declared.extra,
        "uses_gpu": declared.uses_gpu,
        "dense": declared.dense_copies > 0,
    }
