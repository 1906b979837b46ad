import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import coterie as ct
from coterie.core.numerics.seeds import generator
from coterie.embeddings import line
from coterie.embeddings.harp import coarsen_graph
from tests.graphs import as_sets, karate


def test_each_level_of_harp_is_the_quotient_of_the_one_before():
    levels, mergers = coarsen_graph(ct.read(nx.karate_club_graph()).adjacency, 4, generator(0))
    assert levels[-1].shape[0] <= 4 < levels[-2].shape[0]
    for fine, coarse, merged_into in zip(levels, levels[1:], mergers, strict=False):
        members = np.eye(coarse.shape[0])[merged_into]
        expected = members.T @ fine.toarray() @ members
        np.fill_diagonal(expected, 0)
        assert np.allclose(coarse.toarray(), expected)
        assert members.sum(axis=0).max() <= 4


def test_harp_halves_a_star_in_each_round():
    levels, _ = coarsen_graph(ct.read(nx.star_graph(64)).adjacency, 10, generator(0))
    assert [level.shape[0] for level in levels] == [65, 32, 16, 8]


@pytest.mark.parametrize("base", ["deepwalk", "node2vec", "line"])
def test_harp_finds_separate_cliques_with_any_base(base):
    tree = ct.hierarchy(nx.caveman_graph(4, 5), f"harp(base='{base}', coarsest=1, q=2)+ward")
    assert as_sets(tree.cut(4)) == as_sets(np.arange(20).reshape(4, 5).tolist())


def test_line_joins_two_halves_of_unit_length():
    vectors = line(karate(), dim=7).vectors
    assert np.allclose(np.linalg.norm(vectors[:, :4], axis=1), 1)
    assert np.allclose(np.linalg.norm(vectors[:, 4:], axis=1), 1)


def test_first_order_follows_links_and_second_order_shared_neighbours():
    graph = nx.disjoint_union(nx.complete_bipartite_graph(4, 4), nx.complete_bipartite_graph(4, 4))
    first, second = (
        squareform(pdist(line(graph, order=order).vectors)) for order in ("first", "second")
    )
    assert first[0, 4] < first[0, 8] / 2
    assert second[0, 1] < second[0, 4] / 2
