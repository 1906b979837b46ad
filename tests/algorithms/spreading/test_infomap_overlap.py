import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import entr

import coterie as ct
from coterie.algorithms.spreading._second_order_map_equation import Walk, codelength, move_states
from coterie.algorithms.spreading.infomap_overlap import shortest_code
from tests.bare import blurred, linked_graphs, matrix_of
from tests.graphs import as_sets, karate

SHARING = nx.compose(nx.complete_graph(5), nx.complete_graph(range(4, 9)))


def state_links(adjacency):
    """The flow from each state to each other one, written out."""
    edges, strengths = adjacency.tocoo(), adjacency.sum(axis=1)
    follows = edges.col[:, None] == edges.row
    return follows * np.outer(edges.data, edges.data / strengths[edges.row]) / strengths.sum()


def slow_codelength(adjacency, modules):
    def bits(rates):
        return entr(np.array(rates) / (sum(rates) or 1)).sum() * sum(rates) / np.log(2)

    links, inside = state_links(adjacency), [modules == module for module in set(modules)]
    exits = [links[members][:, ~members].sum() for members in inside]
    visits = [np.bincount(adjacency.indices, links.sum(axis=0) * members) for members in inside]
    return bits(exits) + sum(bits([out, *words]) for out, words in zip(exits, visits, strict=True))


def library_run(adjacency):
    infomap = pytest.importorskip("infomap")
    network, links = infomap.Network(), state_links(adjacency)
    network.add_state_nodes(dict(enumerate(adjacency.indices.tolist())))
    network.add_links(np.column_stack([*links.nonzero(), links[links > 0]]))
    return infomap.run(network, two_level=True, directed=True, num_trials=10, seed=1)


@pytest.mark.parametrize(
    ("graph", "length", "one_level"),
    [
        (SHARING, 2.905374781, 3.121928095),
        (nx.barbell_graph(5, 0), 2.642755006, 3.315667876),
        (karate(), 4.231381008, 4.704422599),
    ],
)
def test_codelengths_are_those_of_the_authors_program(graph, length, one_level):
    code = shortest_code(matrix_of(graph), np.random.default_rng(0))
    assert (code.codelength, code.one_level_codelength) == pytest.approx((length, one_level))


def test_only_a_node_that_belongs_to_both_cliques_is_shared():
    assert as_sets(ct.detect(SHARING, "infomap_overlap")) == as_sets([range(5), range(4, 9)])
    bridged = ct.detect(nx.barbell_graph(5, 0), "infomap_overlap")
    assert as_sets(bridged) == as_sets([range(5), range(5, 10)])


def test_karate_has_three_modules_that_share_two_nodes():
    cover = ct.detect(karate(), "infomap_overlap")
    assert cover.sizes.tolist() == [19, 11, 6]
    assert np.flatnonzero(cover.membership.sum(axis=1) > 1).tolist() == [0, 2]


def test_the_objective_is_the_librarys_and_the_search_is_as_good():
    ratios = []
    for graph in [*map(blurred, range(8)), nx.random_labeled_tree(30, seed=0)]:
        adjacency = matrix_of(graph)
        theirs = library_run(adjacency)
        modules = np.array([module for _, module in sorted(theirs.modules(states=True).items())])
        assert codelength(Walk.on(adjacency), modules - 1) == pytest.approx(theirs.codelength)
        ours = shortest_code(adjacency, np.random.default_rng(0))
        ratios.append(ours.codelength / theirs.codelength)
    assert np.mean(ratios) <= 1
    assert max(ratios) < 1.001


@given(linked_graphs(), st.integers(0, 99))
def test_moving_blocks_never_lengthens_the_code(graph, seed):
    adjacency, rng = matrix_of(graph), np.random.default_rng(seed)
    walk, (modules, keys) = (
        Walk.on(adjacency),
        rng.integers(min(4, adjacency.nnz), size=(2, adjacency.nnz)),
    )
    before = slow_codelength(adjacency, modules)
    assert codelength(walk, modules) == pytest.approx(before)
    assert slow_codelength(adjacency, move_states(walk, modules, keys, rng)) <= before + 1e-9


def test_lone_nodes_are_in_no_module_of_a_code():
    adjacency = matrix_of(nx.disjoint_union(nx.empty_graph(2), SHARING))
    code = shortest_code(adjacency, np.random.default_rng(0))
    assert as_sets(code.communities) == as_sets([range(2, 7), range(6, 11)])
