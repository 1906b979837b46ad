import random
from concurrent.futures import ThreadPoolExecutor

import igraph
import networkx as nx
import numpy as np
import pytest

import coterie as ct
from coterie.algorithms.shared.components import per_component
from coterie.algorithms.shared.igraph_bridge import as_igraph, seeded_igraph


def random_edges():
    return igraph.Graph.Erdos_Renyi(30, 0.2).get_edgelist()


def seeded_edges(seed):
    with seeded_igraph(np.random.default_rng(seed)):
        return [random_edges() for _ in range(20)]


def test_as_igraph_keeps_edges_weights_and_lone_nodes():
    matrix = np.array([[0, 2, 0, 0], [2, 0, 0.5, 0], [0, 0.5, 0, 0], [0, 0, 0, 0]])
    graph = as_igraph(ct.read(matrix).adjacency)
    assert graph.get_adjacency(attribute="weight").data == matrix.tolist()


def test_the_seed_decides_and_pythons_generator_is_left_alone():
    state = random.getstate()
    assert seeded_edges(1) == seeded_edges(1) != seeded_edges(2)
    assert random.getstate() == state


def test_igraph_gets_its_default_generator_back_even_after_an_error():
    state = random.getstate()
    expected = random_edges()
    random.setstate(state)
    with pytest.raises(KeyError), seeded_igraph(np.random.default_rng(0)):
        raise KeyError
    assert random_edges() == expected


def test_an_inner_block_does_not_disturb_the_outer_one():
    with seeded_igraph(np.random.default_rng(1)):
        first = random_edges()
        seeded_edges(2)
        second = random_edges()
    assert [first, second] == seeded_edges(1)[:2]


def test_threads_do_not_share_a_generator():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(seeded_edges, range(40))) == list(map(seeded_edges, range(40)))


def test_per_component_gives_no_label_to_two_components():
    graph = nx.empty_graph(6)
    graph.add_edges_from([(0, 3), (3, 5), (1, 4)])
    labels = per_component(ct.read(graph).adjacency, lambda piece: 10 * np.diff(piece.indptr))
    assert labels.tolist() == [0, 2, 3, 1, 2, 0]
