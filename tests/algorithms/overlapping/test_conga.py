from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import coterie as ct
from coterie.algorithms.shared.betweenness import split_betweenness
from tests.algorithms.overlapping.samples import blurred
from tests.graphs import as_sets, karate


@pytest.mark.parametrize("graph", [karate(), blurred(0, weighted=False)])
def test_betweenness_counts_the_shortest_paths_that_each_move_cuts(graph):
    ends = np.array(graph.edges)
    rated = split_betweenness(ends, len(graph), moves=len(ends))
    by_edge = nx.edge_betweenness_centrality(graph, normalized=False)
    assert rated.edges == pytest.approx([by_edge[edge] for edge in graph.edges])

    side = {}
    for (u, v), moved in zip(ends.tolist(), rated.moved.tolist(), strict=True):
        side[u, v], side[v, u] = moved
    crossing = Counter()
    for source, target in combinations(graph, 2):
        paths = list(nx.all_shortest_paths(graph, source, target))
        for path in paths:
            for before, node, after in zip(path, path[1:], path[2:], strict=False):
                crossing[node] += (side[node, before] != side[node, after]) / len(paths)
    assert np.count_nonzero(rated.splits) > 5
    assert rated.splits == pytest.approx([crossing[node] for node in range(len(graph))])


def test_without_a_node_worth_splitting_it_is_girvan_newman():
    graph = nx.barbell_graph(5, 0)
    expected = next(nx.community.girvan_newman(graph))
    assert as_sets(ct.detect(graph, "conga", k=2)) == as_sets(expected)


def test_a_hub_is_split_among_all_its_cliques():
    cliques = [{0, *range(first, first + 4)} for first in range(1, 17, 4)]
    assert as_sets(ct.detect(nx.windmill_graph(4, 5), "conga", k=4)) == as_sets(cliques)


def test_batches_of_moves_do_not_chip_off_single_nodes():
    graph, truth = ct.generators.lfr(n=200, mu=0.15, seed=0)
    assert ct.detect(graph, "conga", k=truth.k, batch=30).sizes.min() > 1


def test_it_goes_on_to_single_nodes():
    assert ct.detect(karate(), "conga", k=34).k == 34
