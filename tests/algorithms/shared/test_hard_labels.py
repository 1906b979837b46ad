import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import coterie as ct
from coterie.algorithms.shared.hard_labels import as_cover, strongest_groups
from tests.graphs import karate

tied_strengths = st.integers(1, 5).flatmap(
    lambda k: arrays(float, st.tuples(st.integers(k, 8), st.just(k)), elements=st.integers(0, 2))
)


@given(tied_strengths)
def test_every_group_gets_a_node_and_no_more_nodes_move_than_must(strengths):
    labels, choices, k = strongest_groups(strengths), strengths.argmax(axis=1), strengths.shape[1]
    assert set(labels) == set(range(k))
    assert (labels != choices).sum() == k - len(set(choices))


@given(tied_strengths)
def test_a_cover_has_k_different_groups_that_hold_every_node(strengths):
    groups = as_cover(strengths > 0, strongest_groups(strengths))
    assert len({tuple(group) for group in groups}) == strengths.shape[1]
    assert set(np.concatenate(groups)) == set(range(len(strengths)))


@pytest.mark.parametrize("name", ["sbm", "dcsbm", "em", "bp", "olc", "bigclam", "mmsb"])
@pytest.mark.parametrize("graph", [karate(), nx.complete_graph(9), nx.star_graph(8)], ids=str)
def test_any_k_is_honoured(name, graph):
    counts = [1, 2, 5, len(graph) - 1, len(graph)]
    assert [len(ct.detect(graph, name, k=k)) for k in counts] == counts
