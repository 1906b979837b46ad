"""A function for each promise that a method makes. A failure is reported under its name."""

from collections.abc import Callable
from contextlib import suppress
from typing import get_args

import networkx as nx

from coterie.api import detect
from coterie.core.errors import MethodError
from coterie.core.method import Method, Trait
from coterie.core.notation import parse
from coterie.metrics import omega
from coterie.testing.runs import CLIQUES, SEED, noisy_graph, require, ring_of_cliques, run_and_check


def _declaration(method: Method) -> None:
    require(method.summary and method.citation, "it needs a docstring and a citation")
    require(method.traits <= set(get_args(Trait)), f"traits must be among {get_args(Trait)}")
    require(method.output == "cover" or not method.overlapping, "only a cover can overlap")
    for name, parameter in method.parameters.items():
        for value in (*parameter.grid, parameter.default):
            require(value is None or parameter.accepts(value), f"{name} refuses its own {value!r}")


def _awkward_graphs(method: Method) -> None:
    pieces = nx.Graph([(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3), (6, 7), (8, 8)])
    names = ["NA", "007", 7, "7", 1.5, ("a", 1), "=1+1", "Smith, J.", "é", ""]
    graphs = {
        "no nodes": nx.empty_graph(0),
        "one node": nx.empty_graph(1),
        "no edges": nx.empty_graph(3),
        "one edge": nx.path_graph(2),
        "a path": nx.path_graph(3),
        "a star": nx.star_graph(5),
        "a clique": nx.complete_graph(5),
        "pieces and a lone node": pieces,
        "a ring with odd names": nx.cycle_graph(names),
    }
    for description, graph in graphs.items():
        run_and_check(method, graph, description)


def _planted_cliques(method: Method) -> None:
    graphs = {"a ring of cliques": ring_of_cliques(), "separate cliques": nx.caveman_graph(4, 6)}
    if method.weighted:
        graphs |= {
            f"a ring of cliques of weight {scale:g}": ring_of_cliques(scale)
            for scale in (1e-6, 1e6)
        }
    for description, graph in graphs.items():
        found = [set(group) for group in run_and_check(method, graph, description).communities]
        # Where nodes can be shared, a bridge may join its cliques or be a community itself.
        reach = [nx.node_boundary(graph, each if method.overlapping else []) for each in CLIQUES]
        recovered = len(found) <= len(CLIQUES) + sum(map(len, reach)) / 2 and all(
            any(clique <= group <= clique | near for group in found)
            for clique, near in zip(CLIQUES, reach, strict=True)
        )
        require(recovered or method.misses_cliques, f"on {description} it found {found}")


def _same_answer(method: Method) -> None:
    graph = noisy_graph()
    result = run_and_check(method, graph, "a noisy graph")
    backwards = nx.Graph((v, u, data) for u, v, data in reversed(list(graph.edges(data=True))))
    again = run_and_check(method, graph, "the same again")
    require(again == result, "the same seed gave another answer")
    again = run_and_check(method, backwards, "reversed rows")
    require(again == result, "the order of the rows matters")
    for recorded in (parse(result.method)[0].options, result.parameters):
        again = detect(graph, method, seed=SEED, **recorded)
        require(again == result, f"the recorded parameters {recorded} give another answer")


def _sorted_nodes(method: Method) -> None:
    # The blocks are in the names alone, so any agreement with them has leaked from the order.
    results = [run_and_check(method, nx.gnm_random_graph(24, 60, seed=1), "a random graph")]
    with suppress(MethodError):
        results.append(run_and_check(method, nx.complete_graph(24), "a large clique", k=4))
    require(max(omega(each, CLIQUES) for each in results) < 0.3, "it reads the nodes' order")


def _number_of_communities(method: Method) -> None:
    ring, apart = ring_of_cliques(), nx.caveman_graph(3, 3)
    for graph, k in ((ring, 4), (ring, 1), (ring, 7), (apart, 2), (apart, 9)):
        try:
            found = run_and_check(method, graph, f"{len(graph)} nodes with k={k}", k=k).k
        except MethodError:
            is_easy = k == len(CLIQUES) and method.takes_k and not method.misses_cliques
            require(not is_easy and not method.hierarchical, f"it refused k={k} on cliques")
        else:
            require(found == k, f"it was asked for {k} communities and gave {found}")


def _weights(method: Method) -> None:
    if not method.weighted:
        result = run_and_check(method, noisy_graph(), "a weighted graph")
        require(any("weights" in note for note in result.notes), "it ignores weights silently")
        return
    # Twelve nodes are too few for a method that tests significance.
    for graph in (nx.complete_graph(12), nx.circulant_graph(12, [1, 2]), nx.complete_graph(24)):
        answers, n = set(), len(graph)
        for turn in (0, 3):
            for u, v in graph.edges:
                together = ((u + turn) % n < n / 2) == ((v + turn) % n < n / 2)
                graph[u][v]["weight"] = 10 if together else 0.1
            answers.add(run_and_check(method, graph, "two heavy halves"))
        if len(answers) > 1:
            return
    require(False, "it is declared weighted, but moving the weights changes nothing")


CHECKS: tuple[Callable[[Method], None], ...] = (
    _declaration,
    _awkward_graphs,
    _planted_cliques,
    _same_answer,
    _sorted_nodes,
    _number_of_communities,
    _weights,
)
