import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from coterie.core.trees import Tree, complete_tree
from tests.graphs import karate, small_graphs


@pytest.mark.parametrize("k", [0, -1, 35, 2.0, "2", True])
def test_a_k_out_of_range_is_refused(k):
    with pytest.raises(ct.CoterieError, match="from 1 to 34"):
        ct.hierarchy(karate()).cut(k)


def test_a_tree_built_for_k_is_cut_there():
    assert ct.hierarchy(karate(), k=7).cut().k == 7


def test_results_cannot_be_changed():
    tree = ct.hierarchy(karate())
    for array in (tree.merges, tree.heights, tree.modularity, tree.cut().labels):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


@given(small_graphs(), st.integers(1, 6), st.data())
def test_min_size_folds_whole_communities_that_have_a_neighbour(graph, min_size, data):
    tree, k = ct.hierarchy(graph), data.draw(st.integers(1, len(graph)))
    plain, folded = tree.cut(k), tree.cut(k, min_size=min_size)
    assert len(np.unique(np.c_[plain.labels, folded.labels], axis=0)) == k
    for community in folded.communities:
        assert len(community) >= min_size or nx.cut_size(graph, community) == 0
    # Two communities that were large enough never end up together.
    large = plain.sizes[plain.labels] >= min_size
    assert len(set(folded.labels[large])) == len(set(plain.labels[large]))


def test_a_small_community_joins_its_best_neighbour():
    graph = nx.disjoint_union_all(map(nx.complete_graph, (10, 10, 4)))
    graph.add_edges_from([(0, 10), (20, 0), (21, 11), (22, 12)])
    assert ct.detect(graph).sizes.tolist() == [10, 10, 4]
    assert ct.detect(graph, min_size=5).communities == [list(range(10, 24)), list(range(10))]


@pytest.mark.parametrize("min_size", [0, 1.5, "3"])
def test_a_bad_min_size_is_refused(min_size):
    with pytest.raises(ct.CoterieError, match="min_size"):
        ct.detect(karate(), min_size=min_size)


@pytest.mark.parametrize("merges", [[[0, 4], [1, 2]], [[0, 1], [1, 2]], [[-1, 1]]])
def test_merges_that_make_no_tree_are_refused(merges):
    with pytest.raises(ct.CoterieError, match="no tree"):
        complete_tree(Tree(np.array(merges)), 3, np.arange(3))
