"""Call an algorithm at each point of its grid, and keep the best answer by its criterion."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.description_length import description_length
from coterie.algorithms.shared.community_counts import likely_counts
from coterie.core import progress
from coterie.core.cover import distinct_groups, membership_matrix
from coterie.core.declaration import accepted_arguments
from coterie.core.errors import MethodError
from coterie.core.method import Method
from coterie.core.numerics.forests import groups_of_pairs
from coterie.core.numerics.seeds import generator
from coterie.core.parameter import Parameter
from coterie.core.trees import completed, modularity_by_k
from coterie.metrics.objectives import lazar_modularity, newman_modularity

Grids = Mapping[str, Sequence[Any]]


class Answer(NamedTuple):
    parameters: dict[str, Any]
    found: Any  # labels from 0, distinct groups, or a Tree


def best_answer(
    method: Method, adjacency: csr_array, given: Mapping[str, Any], k: int | None, seed: int
) -> Answer:
    """The first of the best answers. With k, only answers of exactly k communities count.

    Lázár's score does not mind nodes that are left out, so a tie goes to the cover with most nodes.
    """
    grids = _grids(method, given, k, adjacency)
    n_points = int(np.prod([len(grid) for grid in grids.values()]))
    criterion = method.default_criterion and given.get("criterion", method.default_criterion)
    score = _scorer(method, adjacency, criterion, k) if n_points > 1 else lambda found: 0.0
    best, best_rank = None, (False, -np.inf, 0)
    with progress.step(f"Running {method.name}", n_points if n_points > 1 else None) as advance:
        for parameters, raw in _calls(method.function, (adjacency,), grids, seed):
            found = _normalise_output(method, raw)
            honours_k = parameters.get("k") is None or _count(method, found) == parameters["k"]
            rank = (
                honours_k,
                round(score(found), 12),
                _n_covered(found) if method.output == "cover" else 0,
            )
            if best is None or rank > best_rank:
                best, best_rank = Answer(parameters, found), rank
            advance(1)
    assert best is not None
    if not best_rank[0]:
        if k is not None:
            raise MethodError(
                f"{method.name} found {_count(method, best.found)} communities here, not the {k} "
                "asked for. Leave out k, or use the default method, nested, which gives any k."
            )
        del best.parameters["k"]
    if criterion and n_points > 1:
        best.parameters["criterion"] = criterion
    return best


def _grids(method: Method, given: Mapping[str, Any], k: int | None, adjacency: csr_array) -> Grids:
    fixed = {**given, "k": k} if k else given
    grids = {
        name: (fixed[name],) if name in fixed else _grid(parameter, adjacency)
        for name, parameter in method.parameters.items()
        if not (name == "criterion" and method.default_criterion)
    }
    if "k" in grids and not k and method.parameters["k"].grid:
        grids["k"] = tuple(count for count in grids["k"] if 2 * count <= adjacency.shape[0]) or (1,)
    return grids


def _grid(parameter: Parameter, adjacency: csr_array) -> Sequence[Any]:
    """The declared values, and larger ones if the graph has more communities than those give."""
    grid, for_count = parameter.grid, parameter.for_count
    if not grid or for_count is None or for_count(adjacency.shape[0] // 2) <= max(grid):
        return grid or (parameter.default,)
    counts = likely_counts(adjacency)
    larger = sorted({value for value in map(for_count, counts) if value > max(grid)})
    is_far_too_coarse = for_count(counts[0] // 2) > max(grid)
    return larger if is_far_too_coarse else [*grid, *larger]


def _calls(
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    grids: Grids,
    seed: int,
    depth: int = 1,
) -> Iterator[tuple[dict[str, Any], Any]]:
    """Every grid point with its output. A function that returns a function shares its work."""
    now = accepted_arguments(function, grids)
    later = {name: grid for name, grid in grids.items() if name not in now}
    for values in product(*now.values()):
        point = dict(zip(now, values, strict=True))
        # Each point starts from the same state, so asking for it alone gives the same answer.
        random = accepted_arguments(function, {"rng": generator(seed, depth)})
        output = function(*arguments, **random, **point)
        if callable(output):
            for rest, found in _calls(output, (), later, seed, depth + 1):
                yield point | rest, found
        elif later:
            raise MethodError(f"The method declares {', '.join(later)} but never takes it.")
        else:
            yield point, output


def _normalise_output(method: Method, raw: Any) -> Any:
    if method.output == "partition":
        return np.unique(np.asarray(raw), return_inverse=True)[1]
    return distinct_groups(raw) if method.output == "cover" else raw


def _count(method: Method, found: Any) -> int:
    return int(found.max()) + 1 if method.output == "partition" else len(found)


def _n_covered(groups: Any) -> int:
    return len(np.unique(np.concatenate(groups))) if groups else 0


def _scorer(
    method: Method, adjacency: csr_array, criterion: str, k: int | None
) -> Callable[[Any], float]:
    """A function that is higher for better answers."""
    if criterion != "description_length":
        return partial(_modularity, method, adjacency, k)
    length = description_length(adjacency)

    def negative_length(found: Any) -> float:
        is_partition = method.output == "partition"
        groups = groups_of_pairs(np.arange(len(found)), found) if is_partition else found
        return -length(groups) / adjacency.nnz if groups else -np.inf

    return negative_length


def _modularity(method: Method, adjacency: csr_array, k: int | None, found: Any) -> float:
    n = adjacency.shape[0]
    if method.output == "tree":
        by_k = modularity_by_k(completed(found, n, np.arange(n))[0], adjacency)
        return float(by_k[min(k, n)] if k else np.nanmax(by_k))
    if method.output == "partition":
        return newman_modularity(adjacency, found)
    if not found:
        return -np.inf
    if method.overlapping:
        return lazar_modularity(adjacency, membership_matrix(found, n))
    labels = np.arange(n)  # a node that is left out counts as a community of its own
    for group in found:
        labels[group] = group[0]
    return newman_modularity(adjacency, labels)
