from collections import Counter
from itertools import combinations, product
from math import log

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import minimize

from coterie.algorithms import description_length as module
from coterie.algorithms.description_length import cover_length, description_length
from tests.bare import blurred, matrix_of

GROUPS = [np.arange(12), np.arange(9, 20), np.arange(18, 27)]  # they overlap, and leave 3 out


@pytest.mark.parametrize("weighted", [False, True])
def test_the_edges_cost_what_a_general_optimiser_finds_over_all_pairs(weighted, monkeypatch):
    monkeypatch.setattr(module, "ROUNDS", 300)
    adjacency = matrix_of(blurred(0, weighted))
    weights = adjacency.toarray() / adjacency.data.mean()
    members = np.array([np.isin(range(30), group) for group in GROUPS])
    strengths, pairs = weights.sum(axis=1), np.triu_indices(30, 1)
    propensities = [strengths, *(members * strengths / members.sum(axis=0).clip(1))]
    sources = np.array([np.outer(each, each)[pairs] for each in propensities])

    def cost(logs):
        rates, seen = np.exp(logs) @ sources, weights[pairs]
        if weighted:
            return (rates - seen * np.log(rates)).sum()
        return np.where(seen, -np.log(1 - np.exp(-rates)), rates).sum()

    of_cover = cover_length(members.sum(axis=1), members.sum(axis=0))
    expected = of_cover + minimize(cost, np.full(4, -5.0)).fun
    assert description_length(adjacency)(GROUPS) == pytest.approx(expected, abs=1e-3)


def test_a_partition_costs_the_logarithm_of_how_many_are_like_it():
    # Those of 6 nodes with sizes 1, 2 and 3, counted one by one; and 10 ways to have 3 sizes.
    labellings = sum(Counter(each) == {0: 1, 1: 2, 2: 3} for each in product(range(3), repeat=6))
    sizes = len(list(combinations(range(5), 2)))
    found = cover_length(np.array([1, 2, 3]), np.ones(6, int))
    assert found == pytest.approx(log(labellings * sizes / 6))


@pytest.mark.parametrize("unit", [1e-100, 7, 1e100])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_unit_of_the_weights_does_not_matter(unit, weighted):
    adjacency = matrix_of(blurred(1, weighted))
    scaled, plain = description_length(adjacency * unit), description_length(adjacency)
    assert scaled(GROUPS) == pytest.approx(plain(GROUPS))


def test_groups_without_edges_and_a_perfect_fit_are_finite():
    length = description_length(matrix_of(nx.caveman_graph(2, 4)))
    perfect, useless = [np.arange(4), np.arange(4, 8)], [np.array([0]), np.array([1, 5])]
    assert 0 < length(perfect) < length(useless) < np.inf
