"""The graphs that several checks use, and one call of a method, checked for side effects."""

import pickle
import random
import warnings
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from functools import wraps
from io import StringIO
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np
from scipy.cluster.hierarchy import is_monotonic, is_valid_linkage

from coterie.api import solve
from coterie.core.cover import Cover
from coterie.core.errors import CoterieError
from coterie.core.hierarchy import Hierarchy
from coterie.core.method import Method
from coterie.core.partition import Partition

SEED = 7
CLIQUES = [set(range(first, first + 6)) for first in range(0, 24, 6)]


class ConformanceError(CoterieError, AssertionError):
    """A method breaks a promise that every method makes."""


def ring_of_cliques(weight: float = 1) -> nx.Graph:
    graph = nx.ring_of_cliques(4, 6)
    nx.set_edge_attributes(graph, weight, "weight")
    return graph


def noisy_graph() -> nx.Graph:
    """Communities faint enough that chance and ties decide the answer."""
    edges = nx.planted_partition_graph(3, 10, 0.45, 0.15, seed=2).edges
    return nx.Graph((f"n{u}", f"n{v}", {"weight": 1 + (u + v) % 3 / 10}) for u, v in edges)


def run_and_check(
    method: Method, graph: Any, description: str, k: int | None = None
) -> Partition | Cover:
    """A result that has been checked, from a call that left no trace."""
    inputs = [(graph, _contents(graph))]

    @wraps(method.function)
    def recording_function(given: Any, **arguments: Any) -> Any:
        inputs.append((given, _contents(given)))
        return method.function(given, **arguments)

    states, printed = _random_states(), StringIO()
    try:
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            with redirect_stdout(printed), redirect_stderr(printed):
                made = solve(
                    graph, replace(method, function=recording_function), k=k, seed=SEED, options={}
                )
        # Deprecations are between libraries, and users do not see them.
        noise = [str(w.message) for w in warned if "Deprecation" not in w.category.__name__]
        require(not noise, f"it warns: {noise[:1]}")
        require(not printed.getvalue(), f"it prints {printed.getvalue()[:80]!r}")
        require(_random_states() == states, "it touches the global random state")
        require(all(_contents(now) == then for now, then in inputs), "it changes its input")
        return _validate_result(method, graph, made)
    except Exception as error:
        error.add_note(f"on {description}")
        raise


def _validate_result(
    method: Method, graph: Any, made: Partition | Cover | Hierarchy
) -> Partition | Cover:
    if isinstance(made, Hierarchy) and len(graph) > 1:
        sound = is_valid_linkage(made.linkage) and is_monotonic(made.linkage)
        require(sound and np.isfinite(made.heights).all(), "SciPy would refuse its linkage")
    result = made.cut() if isinstance(made, Hierarchy) else made
    require(list(map(repr, result.nodes)) == list(map(repr, graph)), "it changes nodes' names")
    groups = [set(group) for group in result.communities]
    shared = any(one & other for one, other in combinations(groups, 2))
    require(method.overlapping or not shared, "it overlaps, but lacks that trait")
    require(all(groups), "it has an empty community")
    return result


def require(condition: object, failure: str) -> None:
    if not condition:
        raise ConformanceError(failure)


def _contents(graph: Any) -> Any:
    if isinstance(graph, nx.Graph):
        return repr((graph.nodes(data=True), graph.edges(data=True)))
    matrix = getattr(graph, "adjacency", graph)
    return [array.tobytes() for array in (matrix.indptr, matrix.indices, matrix.data)]


def _random_states() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002
