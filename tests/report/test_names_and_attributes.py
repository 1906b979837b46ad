from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from coterie.report.categories import categories
from coterie.report.display_names import abbreviations, node_labels

PHRASES = st.sampled_from(["Department of ", "Physics ", "Biology ", "x" * 30, "1", "2"])


@given(st.lists(st.lists(PHRASES, max_size=6).map("".join), max_size=12), st.integers(12, 30))
def test_abbreviations_tell_texts_apart(texts, width):
    short = abbreviations(texts, width)
    assert len(set(short)) == len(set(texts))
    for text, cut in zip(texts, short, strict=True):
        assert cut == text if len(text) <= width else cut[:4] == text[:4]


def test_abbreviations_keep_the_word_that_differs():
    texts = ["Institute of Applied Physics", "Institute of Applied Phonetics", "Other " * 9]
    assert abbreviations(texts, 18) == ["Instit…Physics", "Instit…Phonetics", "Other Other Other…"]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ({"Label": ["Al", "Al", None, "Bo"]}, ["Al (0)", "Al (1)", "2", "Bo"]),
        ({"label": ["cat", "dog", "cat", "dog"]}, ["0", "1", "2", "3"]),
    ],
)
def test_a_label_is_a_name_unless_it_is_a_class(column, expected):
    graph = replace(ct.read(nx.path_graph(4)), attributes=pd.DataFrame(column))
    assert node_labels(graph) == expected


FIFTHS = [f"{low} to {low + 4}" for low in range(0, 25, 5) for _ in range(5)]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["b", None, "a", "b"], [["b", "(no value)", "a", "b"]]),
        ([1.0, np.nan, 1.0, 2.5], [["1", "(no value)", "1", "2.5"]]),
        (range(25), [FIFTHS]),
        ([*range(25)] * 2, [list(map(str, range(25))) * 2, FIFTHS * 2]),
        ([[1], [1]], [["[1]", "[1]"]]),
        (["an", "identifier"], []),
        ([None, None], []),
    ],
)
def test_attributes_become_groups(values, expected):
    found = [each for each in categories("title", pd.Series(values)) if each.are_groups]
    assert [[each.values[code] for code in each.codes] for each in found] == expected


def test_ranges_have_the_digits_that_tell_them_apart():
    assert categories("x", pd.Series(np.arange(25) / 7))[0].values[1] == "0 to 0.571"
    assert categories("x", pd.Series(1 + np.arange(25) / 1e5))[0].values[1] == "1 to 1.00004"
