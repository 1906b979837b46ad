import networkx as nx
import numpy as np
import pytest

import coterie as ct
from coterie.algorithms.search import best_answer
from coterie.core.method import COMMUNITY_COUNT, algorithm
from coterie.core.parameter import Parameter
from coterie.core.trees import Tree

BRIDGED = ct.read(nx.barbell_graph(3, 0)).adjacency
BY_MODULARITY = {"criterion": "modularity"}


def declared(function, parameters, output="partition", **details):
    details |= {"family": "tests", "weighted": True, "citation": "None"}
    return algorithm(output=output, parameters=parameters, **details)(function)


def choice_among(answers, output, k=None, given=None, graph=BRIDGED, **details):
    grid = {"choice": Parameter(int, "", grid=tuple(range(len(answers))))}
    method = declared(lambda adjacency, choice: answers[choice], grid, output, **details)
    return best_answer(method, graph, given or {}, k, 0).parameters["choice"]


def test_the_first_partition_of_highest_modularity_wins():
    answers = [[0] * 6, [0, 0, 1, 1, 2, 2], [7, 7, 7, -1, -1, -1], [1, 1, 1, 0, 0, 0]]
    assert choice_among(answers, "partition") == 2


def test_covers_are_judged_by_their_trait():
    # Lázár's measure does not mind the triangle that is left out, and Newman's does.
    answers = [[], [[0, 1, 2]], [[0, 1, 2], [4, 5]]]
    assert choice_among(answers, "cover", given=BY_MODULARITY, traits=["overlapping"]) == 1
    assert choice_among(answers, "cover") == 2


def test_the_shortest_description_has_every_clique_and_nothing_more():
    graph = ct.read(nx.ring_of_cliques(6, 6)).adjacency
    cliques = [list(range(first, first + 6)) for first in range(0, 36, 6)]
    halves, thirds = np.arange(36).reshape(2, 18), np.arange(36).reshape(12, 3)
    answers = [[], cliques[:2], halves, thirds, [*cliques, *thirds], [range(36)], cliques]
    assert choice_among(answers, "cover", graph=graph, traits=["overlapping"]) == 6


def test_the_criterion_is_recorded_where_it_chose():
    assert ct.detect("karate", "kclique").parameters["criterion"] == "description_length"
    assert ct.detect("karate", "kclique", clique_size=3).parameters == {"clique_size": 3}
    found = ct.detect("karate", "nise", criterion="modularity")
    assert ct.detect("karate", found.method) == found and "modularity" in found.method
    with pytest.raises(ct.CoterieError, match="one of 'description_length', 'modularity'"):
        ct.detect("karate", "nise", criterion="lazar")


def test_a_method_may_have_a_criterion_of_its_own():
    def halves(adjacency, criterion, size):
        return [range(size)] if criterion == "mine" else []

    own = {"criterion": Parameter(str, "", default="mine"), "size": Parameter(int, "", (2, 3))}
    method = declared(halves, own, "cover", traits=["overlapping"])
    assert best_answer(method, BRIDGED, {}, None, 0).parameters == {"criterion": "mine", "size": 3}


def test_a_tie_goes_to_the_cover_with_most_nodes():
    answers = [[[0, 1, 2]], [[0, 1, 2], [3, 4, 5]], [[3, 4, 5]]]
    assert choice_among(answers, "cover", given=BY_MODULARITY, traits=["overlapping"]) == 1


def test_trees_are_judged_by_their_best_cut_or_else_at_k():
    triangles = Tree(np.array([[1, 2], [0, 6], [3, 4], [5, 8]]))
    couples = Tree(np.array([[0, 1], [4, 5], [2, 3]]))
    assert choice_among([couples, triangles], "tree") == 1
    assert choice_among([couples, triangles], "tree", k=5) == 0


def test_a_returned_function_shares_the_work_and_each_point_has_the_same_chances():
    starts, draws = [], []

    def staged(adjacency, outer, fixed):
        starts.append((outer, fixed))

        def finish(inner, rng):
            draws.append(rng.random())
            return np.arange(6) // inner

        return finish

    grids = {"outer": Parameter(int, "", (1, 2)), "inner": Parameter(int, "", (2, 3, 6))}
    method = declared(staged, grids | {"fixed": Parameter(int, "", default=9)})
    assert best_answer(method, BRIDGED, {}, None, 0)[0] == {"outer": 1, "fixed": 9, "inner": 3}
    assert starts == [(1, 9), (2, 9)] and len(draws) == 6
    assert best_answer(method, BRIDGED, {"inner": 5}, None, 0).parameters["inner"] == 5
    assert len(set(draws)) == 1


CLIQUES_AND_STRAYS = nx.disjoint_union(nx.caveman_graph(4, 10), nx.caveman_graph(50, 2))


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (nx.barbell_graph(3, 0), [2, 3]),
        (nx.caveman_graph(10, 6), [*COMMUNITY_COUNT.grid]),
        (CLIQUES_AND_STRAYS, [*COMMUNITY_COUNT.grid]),
        (nx.caveman_graph(24, 4), [*COMMUNITY_COUNT.grid, 24, 27, 30]),
        (nx.caveman_graph(100, 4), [100, 112, 125]),
        (nx.caveman_graph(100, 2), [100]),
    ],
)
def test_the_grid_of_k_follows_the_graph_up_to_half_its_nodes(graph, expected):
    tried = []

    def blocks(adjacency, k):
        tried.append(k)
        return np.arange(len(graph)) % k

    best_answer(declared(blocks, {"k": COMMUNITY_COUNT}), ct.read(graph).adjacency, {}, None, 0)
    assert tried == expected


@pytest.mark.parametrize("name", ["normalised_cut", "dcsbm", "vbmod", "spinglass", "nise"])
def test_more_communities_than_the_declared_grid_are_found(name):
    cliques = [range(first, first + 12) for first in range(0, 540, 12)]
    assert ct.metrics.onmi(ct.detect(nx.ring_of_cliques(45, 12), name), cliques) > 0.95


def test_a_k_that_is_not_honoured_is_an_error_if_asked_for_and_is_never_recorded():
    method = declared(lambda adjacency, k: np.zeros(6), {"k": COMMUNITY_COUNT})
    assert best_answer(method, BRIDGED, {}, None, 0).parameters == {}
    with pytest.raises(ct.CoterieError, match="not the 3 asked for"):
        best_answer(method, BRIDGED, {}, 3, 0)


def test_a_parameter_that_is_never_taken_is_an_error():
    method = declared(lambda adjacency: np.zeros(6), {"unused": Parameter(int, "", default=1)})
    with pytest.raises(ct.CoterieError, match="declares unused but never takes it"):
        best_answer(method, BRIDGED, {}, None, 0)


@pytest.mark.parametrize(
    ("output", "returned"),
    [
        ("partition", None),
        ("partition", [0]),
        ("partition", [{0, 1, 2}, {3, 4, 5}]),
        ("partition", (2, np.zeros(6))),
        ("cover", [0, 0, 0, 1, 1, 1]),
        ("cover", [[0, 6]]),
        ("cover", [[-1, 0]]),
        ("tree", np.zeros(6)),
        ("labels", np.zeros(6)),
    ],
)
def test_an_answer_that_is_not_of_the_declared_kind_is_refused(output, returned):
    method = declared(lambda adjacency: returned, {}, output)
    with pytest.raises(ct.CoterieError, match=f"declares output='{output}', but returned"):
        best_answer(method, BRIDGED, {}, None, 0)
