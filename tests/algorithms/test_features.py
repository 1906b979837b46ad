import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.stats import zscore

import coterie as ct
from coterie.algorithms.features import node_features
from coterie.core.errors import InputError

AGES = [30.0, 20, 50, 44]
EXPECTED = zscore(AGES)[:, None]


@pytest.fixture
def graph():
    graph = nx.path_graph("dcba")
    for node, age, town, size in zip("dcba", AGES, "xyxx", ["1e-05", ".5", "", "2"], strict=True):
        graph.nodes[node].update(age=age, town=town, size=size, id=ord(node))
    return ct.read(graph)


def test_every_source_lines_up_with_the_nodes(graph):
    frame = pd.DataFrame({"age": [*AGES, 99]}, index=[*"dcba", "z"]).sort_index()
    column = np.array(AGES)[:, None]
    for given in ("age", ["age"], AGES, 1e200 * column, csr_array(column), frame, frame["age"]):
        assert np.allclose(node_features(graph, given).values, EXPECTED)


def test_attributes_are_used_only_on_request(graph):
    assert node_features(graph, None).values is None
    assert "features=all" in node_features(graph, "none").note


def test_all_means_the_numbers_and_gaps_take_the_mean(graph):
    values, note = node_features(graph, "all")
    assert values.shape == (4, 2) and values[2, 1] == 0
    assert "age, size." in note and "1 in all" in note


def test_text_becomes_a_column_for_each_value(graph):
    values = node_features(graph, "town, age").values
    assert np.allclose(values, np.c_[[0.5, -1.5, 0.5, 0.5], [-0.5, 1.5, -0.5, -0.5], EXPECTED])


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ("aeg", "Did you mean age"),
        ("own", "Pass that"),
        (np.ones((3, 2)), "has 4 nodes"),
        (np.ones((4, 2)), "the same for every node"),
        (np.empty((4, 0)), "the same for every node"),
        ([1, 2, 3, np.inf], "finite"),
        ({"a": 1}, "must be names"),
        (pd.DataFrame({"age": AGES}), "such as 'd'"),
        (pd.DataFrame({"age": AGES}, index=[*"aabc"]), "twice"),
    ],
)
def test_bad_features_are_refused(graph, given, complaint):
    with pytest.raises(InputError, match=complaint):
        node_features(graph, given)


def test_features_need_attributes_and_a_method_that_takes_them():
    with pytest.raises(InputError, match="nodes="):
        node_features(ct.read("karate"), "all")
    with pytest.raises(ct.CoterieError, match="no parameter 'features'"):
        ct.detect("karate", "leiden", features=np.eye(34))
