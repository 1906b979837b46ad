from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import is_monotonic, is_valid_linkage, linkage
from scipy.spatial.distance import squareform

import coterie as ct
from coterie.comparison import consensus, votes
from tests.comparisons import answer, blocks
from tests.graphs import as_sets, karate, small_graphs


@st.composite
def graphs_with_answers(draw):
    graph = draw(small_graphs())
    groups = st.lists(st.lists(st.sampled_from(list(graph)), min_size=1), max_size=4)
    graph = ct.read(graph)
    return graph, [answer(graph, each) for each in draw(st.lists(groups, min_size=1, max_size=4))]


@given(graphs_with_answers())
def test_every_cut_is_exact_and_nested(case):
    graph, answers = case
    tree = consensus(graph, answers)
    cuts = [tree.cut(k) for k in range(1, graph.n_nodes + 1)]
    assert [cut.k for cut in cuts] == list(range(1, graph.n_nodes + 1))
    for coarse, fine in pairwise(cuts):
        assert len(set(zip(coarse.labels, fine.labels, strict=True))) == fine.k
    if graph.n_nodes > 1:
        assert is_valid_linkage(tree.linkage) and is_monotonic(tree.linkage)
    assert ((tree.heights >= 0) & (tree.heights <= 1)).all()


@given(graphs_with_answers())
def test_shares_equal_a_count_over_all_pairs(case):
    graph, answers = case
    together, cast = np.zeros((2, graph.n_nodes, graph.n_nodes))
    for each in answers:
        rows = each.membership.toarray()
        lengths = np.outer(*[np.sqrt(rows.sum(axis=1))] * 2)
        together += rows @ rows.T / np.maximum(lengths, 1)
        cast += lengths > 0
    labels = np.arange(graph.n_nodes) // 3
    pooled = votes.Votes.of([each.membership for each in answers], graph.adjacency).aggregate(
        labels
    )
    larger, smaller, shares = pooled.shares()
    linked = {
        frozenset(pair) for pair in zip(*labels[list(graph.adjacency.nonzero()),], strict=True)
    }
    assert set(map(frozenset, zip(larger, smaller, strict=True))) == {
        p for p in linked if len(p) > 1
    }
    for one, other, share in zip(larger, smaller, shares, strict=True):
        block = np.ix_(labels == one, labels == other)
        assert share == pytest.approx(together[block].sum() / max(cast[block].sum(), 1), abs=1e-8)


def test_with_fine_steps_it_is_scipys_average_linkage(monkeypatch):
    monkeypatch.setattr(votes, "STEPS", 10**6)
    rng = np.random.default_rng(1)
    graph = ct.read(nx.complete_graph(9))
    # Overlaps make the shares irrational, so none are tied.
    memberships = [np.c_[rng.random((9, 5)) < 0.4, np.ones(9)] for _ in range(6)]
    covers = [ct.Cover.of(graph.nodes, map(np.flatnonzero, each.T)) for each in memberships]
    units = [each.membership.toarray() for each in covers]
    units = [each / np.linalg.norm(each, axis=1, keepdims=True) for each in units]
    distances = 1 - np.mean([each @ each.T for each in units], axis=0)
    expected = linkage(squareform(distances, checks=False), "average")[:, 2]
    assert consensus(graph, covers).heights == pytest.approx(expected, abs=1e-8)


def test_unanimous_answers_come_back_even_past_the_resolution_limit(tmp_path):
    cliques = blocks(5, 30)
    tree = consensus(nx.ring_of_cliques(30, 5), [cliques] * 3)
    assert as_sets(tree.cut()) == as_sets(cliques)
    assert tree.structured is None
    tree.save(tmp_path / "tree")
    assert ct.Hierarchy.load(tmp_path / "tree").cut() == tree.cut()


def test_the_majority_decides_and_the_minority_orders_the_merges():
    fine, coarse = blocks(5, 4), blocks(10, 2)
    tree = consensus(nx.ring_of_cliques(4, 5), [fine, coarse, fine])
    assert as_sets(tree.cut()) == as_sets(fine)
    assert as_sets(tree.cut(2)) == as_sets(coarse)
    assert tree.heights[-3:] == pytest.approx([2 / 3, 2 / 3, 1])
    assert consensus(nx.ring_of_cliques(4, 5), [fine, coarse, coarse]).cut().k == 2


def test_a_shared_node_does_not_pull_two_communities_together():
    graph = nx.compose(nx.complete_graph(6), nx.complete_graph(range(5, 11)))
    cut = consensus(graph, [[range(6), range(5, 11)]] * 2).cut()
    assert sorted(cut.sizes) == [5, 6]


def test_an_answer_abstains_on_the_nodes_it_leaves_out():
    cliques = blocks(5, 4)
    tree = consensus(nx.ring_of_cliques(4, 5), [cliques, cliques[:1], cliques[:1], []])
    assert as_sets(tree.cut()) == as_sets(cliques)


def test_tiny_components_do_not_use_up_k():
    graph = karate()
    graph.add_edges_from([(40, 41), (42, 43)])
    graph.add_node(44)
    tree = consensus(graph, [ct.detect(graph, "louvain", seed=seed) for seed in range(3)])
    assert {frozenset({40, 41}), frozenset({44})} < as_sets(tree.cut())
    labels = tree.cut(2).labels
    assert labels[0] != labels[33]


def test_the_order_of_the_rows_changes_nothing():
    graph = karate()
    answers = [ct.detect(graph, "louvain", seed=seed).communities for seed in range(4)]
    one, other = (consensus(each, answers) for each in (graph, nx.Graph(list(graph.edges)[::-1])))
    assert all(one.cut(k) == other.cut(k) for k in range(1, 35))


def test_a_large_graph_needs_no_dense_matrix():
    n = 60_000
    graph = ct.read(nx.to_scipy_sparse_array(nx.cycle_graph(n)))
    labelings = np.arange(n) // 10, np.arange(n) // 10, np.zeros(n), (np.arange(n) + 3) // 20
    cut = consensus(graph, [ct.Partition.of(graph.nodes, each) for each in labelings]).cut()
    assert (cut.sizes == 10).all()


def test_answers_about_other_nodes_are_refused():
    with pytest.raises(ct.CoterieError, match="no node in common"):
        consensus(karate(), [[["a", "b"]]])
    with pytest.raises(ct.CoterieError, match="at least one result"):
        consensus(karate(), [])
