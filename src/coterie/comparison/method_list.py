"""The methods to compare, checked before any work starts."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from coterie.algorithms.catalogue import all_names, find_method
from coterie.algorithms.pipelines import Pipeline
from coterie.api import resolve_method, split_overlap
from coterie.asn.lookup import load_map
from coterie.core.errors import MethodError
from coterie.core.method import Method
from coterie.core.notation import parse
from coterie.core.parameter import validate_values

PANEL, ALL = "panel", "all"


class ListedMethod(NamedTuple):
    method: str  # in the notation
    takes_k: bool  # and has none written in it


def list_methods(methods: Any) -> list[ListedMethod]:
    """Each method once, in the order given. None stands for the panel."""
    if methods is None or isinstance(methods, str) or not isinstance(methods, Iterable):
        methods = [PANEL if methods is None else methods]
    found = [_check_method(text) for method in methods for text in _expand_method(method)]
    if not found:
        raise MethodError("There are no methods to compare. Name some, or leave them out.")
    return list(dict.fromkeys(found))


def _expand_method(method: Any) -> Iterable[str]:
    if not isinstance(method, str):
        return [_name_of(method)]
    if method.lower() == PANEL:
        return load_map().panel
    return all_names() if method.lower() == ALL else [method]


def _name_of(method: Any) -> str:
    """Workers get a method by its name, so the name must lead back to the same method."""
    try:
        if isinstance(method, Method) and find_method(method.name) == method:
            return method.name
        if isinstance(method, Pipeline) and resolve_method(str(method), {}):
            return str(method)
    except MethodError:
        pass
    raise MethodError(
        f"Worker processes cannot find {method!r}. Write a method as text, such as 'leiden', and "
        "install one of your own as a plug-in."
    )


def _check_method(text: str) -> ListedMethod:
    declared, options = resolve_method(split_overlap(text)[0], {})
    has_k = options.pop("k", None) is not None
    validate_values(declared.name, declared.parameters, options)
    return ListedMethod("+".join(map(str, parse(text))), declared.takes_k and not has_k)
