import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import coterie as ct
from coterie.core.confidence import confidence_and_stability
from tests.graphs import small_graphs


def test_support_by_hand():
    draws = np.array([[5, 5, 5, 2, 2, 2], [0, 0, 1, 1, 1, 1]])
    confidence, stability = confidence_and_stability(np.array([0, 0, 0, 1, 1, 1]), draws)
    assert confidence.tolist() == [1, 1, 0.5, 1, 1, 1]
    assert stability == pytest.approx([(1 + 2 / 3) / 2, (1 + 3 / 4) / 2])


def test_a_draw_counts_against_communities_that_it_splits_or_joins():
    assert confidence_and_stability(np.zeros(3, int), np.array([[0, 0, 1]]))[0].tolist() == [
        1,
        1,
        0,
    ]
    assert confidence_and_stability(np.array([0, 0, 1]), np.zeros((1, 3), int))[0].tolist() == [
        1,
        1,
        0,
    ]


@pytest.mark.parametrize("seed", range(3))
def test_confidence_is_highest_at_the_supported_k(seed):
    tree = ct.hierarchy(
        ct.generators.sbm(n=300, k=6, p_in=0.2, p_out=0.03, seed=seed)[0], confidence=True
    )
    means = {k: tree.cut(k).confidence.mean() for k in range(2, 13)}
    assert tree.levels == [6] and max(means[k] for k in (2, 3, 4, 5)) < means[6] - 0.1
    assert max(means.values()) < means[6] + 0.005


def test_small_components_are_certain():
    graph = nx.disjoint_union_all([nx.karate_club_graph(), *map(nx.path_graph, [1, 2, 3] * 20)])
    assert (ct.detect(graph, confidence=True).confidence[34:] == 1).all()


def test_clear_levels_are_certain():
    graph, _ = ct.generators.nested_sbm([[40] * 4] * 3, (0.08, 0.6), 0.005)
    tree = ct.hierarchy(graph, confidence=True)
    assert list(tree.stability) == [3, 12] and min(tree.stability.values()) > 0.98


@given(small_graphs())
def test_asking_for_confidence_changes_no_community(graph):
    result = ct.detect(graph, confidence=True)
    assert result == ct.detect(graph) and ct.detect(graph).confidence is None
    assert result.confidence.shape == result.labels.shape and len(result.stability) == result.k
    assert ((result.confidence >= 0) & (result.confidence <= 1)).all()


def test_a_node_between_two_cliques_is_a_toss_up():
    graph = nx.disjoint_union(nx.complete_graph(10), nx.complete_graph(10))
    graph.add_edges_from(("between", node) for node in (0, 1, 2, 10, 11, 12))
    tree = ct.hierarchy(graph, confidence=True)
    confidence = tree.cut(2).to_frame().set_index("node")["confidence"]
    assert 0.25 < confidence["between"] < 0.75
    assert confidence.drop("between").min() > 0.95
    assert list(tree.stability) == [2] and tree.stability[2] > 0.9


def test_nine_in_ten_are_right_at_a_confidence_of_nine_tenths():
    right = []
    for seed in range(10):
        graph, truth = ct.generators.sbm(n=300, k=3, p_in=0.09, p_out=0.03, seed=seed)
        result = ct.detect(graph, k=3, confidence=True)
        majority = (result.membership.T @ truth.membership).toarray().argmax(axis=1)
        near = np.abs(result.confidence - 0.9) < 0.05
        right.extend((majority[result.labels] == truth.labels)[near])
    assert len(right) > 200 and np.mean(right) == pytest.approx(0.9, abs=0.06)
