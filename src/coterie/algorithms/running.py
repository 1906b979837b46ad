"""From a declared algorithm and a graph to a result: all that algorithms need not do themselves."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from coterie.algorithms.search import Answer, best_answer
from coterie.core.arrays import Ints
from coterie.core.cover import Cover
from coterie.core.declaration import accepted_arguments
from coterie.core.errors import MethodError
from coterie.core.graph import Graph, adjacency_view
from coterie.core.hierarchy import Hierarchy, small_component_notes
from coterie.core.method import Method
from coterie.core.notation import Stage
from coterie.core.numerics.memory import require_dense, too_large
from coterie.core.numerics.seeds import generator
from coterie.core.partition import Partition
from coterie.core.result import Provenance
from coterie.core.trees import Tree, complete_tree


def run(
    method: Method,
    graph: Graph,
    given: Mapping[str, Any],
    k: int | None,
    seed: int,
    node_data: Callable[[Ints], Mapping[str, Any]] = lambda order: {},
) -> Partition | Cover | Hierarchy:
    """Run a method with parameters that have been checked.

    `node_data` makes further arguments for the function, from the order in which it sees the nodes.
    """
    if k is not None and not method.takes_k:
        raise MethodError(
            f"{method.name} chooses the number of communities itself. Leave out k, or use the "
            "default method, nested, which gives any k."
        )
    if method.output == "hierarchy" and graph.n_nodes:
        return _run_on_whole_graph(method, graph, given, k, seed)

    order = graph.nodes.shuffled(generator(seed))
    is_linked = np.diff(graph.adjacency.indptr)[order] > 0
    linked, lone = order[is_linked], order[~is_linked]
    _check_limits(method, len(linked), graph.n_edges)
    if len(linked):
        adjacency = adjacency_view(graph, linked, method.weighted)
        supplied = _bind_arguments(method, node_data(linked))
        answer = best_answer(supplied, adjacency, given, k and min(k, len(linked)), seed)
    else:
        nothing = np.empty(0, np.int64)
        answer = Answer(dict(given), Tree(nothing) if method.output == "tree" else nothing)
    provenance = _provenance(method, graph, {**answer.parameters, **given}, given, k, seed)

    if method.output == "tree" and graph.n_nodes:
        return Hierarchy(
            graph, *complete_tree(answer.found, len(linked), np.r_[linked, lone]), provenance
        )
    # Lone nodes are communities of their own, but for those that would go past k.
    n_alone = len(lone) if k is None else max(0, k - len(linked))
    if method.output == "cover":
        alone = lone[: 0 if k is None else n_alone, None]
        groups = [*(linked[group] for group in answer.found), *alone]
        return Cover.of(graph.nodes, groups, provenance=provenance, graph=graph)
    labels, strays = np.zeros(graph.n_nodes, np.int64), np.zeros(graph.n_nodes, bool)
    if len(linked):
        labels[linked] = answer.found
    labels[lone[:n_alone]] = len(linked) + np.arange(n_alone)
    strays[lone[n_alone:]] = True
    if k is not None:
        notes = small_component_notes(graph.components, labels)
        provenance = replace(provenance, notes=(*provenance.notes, *notes))
    return Partition.of(graph.nodes, labels, provenance=provenance, graph=graph, strays=strays)


def _bind_arguments(method: Method, data: Mapping[str, Any]) -> Method:
    """The method with these arguments filled in, in place of any parameters of their names."""
    if not data:
        return method
    others = {name: each for name, each in method.parameters.items() if name not in data}
    return replace(method, function=partial(method.function, **data), parameters=others)


def _run_on_whole_graph(
    method: Method, graph: Graph, given: Mapping[str, Any], k: int | None, seed: int
) -> Hierarchy:
    _check_limits(method, graph.n_nodes, graph.n_edges)
    values = {name: given.get(name, each.default) for name, each in method.parameters.items()}
    context = accepted_arguments(method.function, {"k": k, "seed": seed})
    tree: Hierarchy = method.function(graph, **context, **values)
    provenance = _provenance(method, graph, values, given, k, seed)
    chosen, notes = {**values, **tree.parameters}, (*provenance.notes, *tree.provenance.notes)
    name = tree.method if method.family == "pipelines" else provenance.method
    provenance = replace(provenance, method=name, parameters=chosen, notes=notes)
    return replace(tree, provenance=provenance)


def _check_limits(method: Method, n_nodes: int, n_edges: int) -> None:
    for count, limit, noun in (
        (n_nodes, method.max_nodes, "nodes"),
        (n_edges, method.max_edges, "edges"),
    ):
        if limit is not None and count > limit:
            raise too_large(method.name, f"at most {limit:,} {noun}", f"{count:,}")
    require_dense(n_nodes, method.name, method.dense_copies)


def _provenance(
    method: Method,
    graph: Graph,
    values: Mapping[str, Any],
    given: Mapping[str, Any],
    k: int | None,
    seed: int,
) -> Provenance:
    searched = tuple(
        name
        for name in values
        if method.parameters[name].grid and name not in given and not (name == "k" and k)
    )
    # k is left out of the name: `k=` also decides what becomes of lone nodes.
    written = {name: values[name] for name in values if name in {*given, *searched} - {"k"}}
    notes = [f"{method.name} is simplified: {method.simplifies}"] if method.simplifies else []
    if graph.weighted and not method.weighted:
        notes.append(f"{method.name} cannot use weights, so every edge counted the same.")
    name = str(Stage(method.name, written))
    return Provenance(name, dict(values), int(seed), k, searched, tuple(notes))
