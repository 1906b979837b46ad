from math import comb

import networkx as nx
import numpy as np
import pytest
from scipy.special import rel_entr

import coterie as ct
from coterie.algorithms.objectives.conclude import _centrality, _distances
from coterie.algorithms.shared.edges import reverse_edges, two_step_weights
from coterie.algorithms.shared.genetic import (
    _community_scores,
    _decode_genomes,
    _inner_degrees,
    evolve,
)
from coterie.core.numerics.seeds import generator
from tests.graphs import as_sets, karate


def divergence(observed, expected):
    both = rel_entr(observed, expected) + rel_entr(1 - observed, 1 - expected)
    return both * np.sign(observed - expected)


def surprise(matrix, labels):
    together = (labels[:, None] == labels) & ~np.eye(len(labels), dtype=bool)
    observed = min(matrix[together].sum() / matrix.sum(), 1)
    return divergence(observed, together.sum() / 2 / comb(len(labels), 2))


def significance(matrix, labels):
    density, total = matrix.sum() / 2 / comb(len(labels), 2), 0
    for label in set(labels):
        inside = labels == label
        if pairs := comb(inside.sum(), 2):
            total += pairs * divergence(matrix[inside][:, inside].sum() / 2 / pairs, density)
    return total


@pytest.mark.parametrize(
    ("graph", "objective"),
    [(karate(), surprise), (nx.karate_club_graph(), surprise), (karate(), significance)],
    ids=["surprise", "weighted surprise", "significance"],
)
def test_no_move_to_a_neighbour_or_to_solitude_gains(graph, objective):
    matrix, labels = nx.to_numpy_array(graph), ct.detect(graph, objective.__name__).labels
    found = objective(matrix, labels)
    for node in graph:
        for label in {-1, *labels[list(graph[node])]}:
            moved = np.where(np.arange(34) == node, label, labels)
            assert objective(matrix, moved) <= found + 1e-9


@pytest.mark.parametrize("name", ["surprise", "significance"])
def test_divergences_have_no_resolution_limit(name):
    assert len(ct.detect(nx.ring_of_cliques(30, 5), name)) == 30
    assert len(ct.detect(nx.complete_graph(8), name)) == 1


def test_values_on_edges_agree_with_dense_algebra():
    adjacency = ct.read(nx.karate_club_graph()).adjacency
    matrix, (rows, columns) = adjacency.toarray(), adjacency.nonzero()
    assert two_step_weights(adjacency) == pytest.approx((matrix @ matrix)[rows, columns])
    assert np.array_equal(rows[reverse_edges(adjacency)], columns)


def test_a_walk_of_conclude_takes_no_edge_twice():
    # On a ring, each of the m - 1 walks then goes round exactly once.
    assert _centrality(
        ct.read(nx.cycle_graph(9)).adjacency, 20, generator(0)
    ).data == pytest.approx(1)


def test_the_distances_of_conclude_follow_their_formula():
    graph, adjacency = karate(), ct.read(karate()).adjacency
    centrality = _centrality(adjacency, 20, generator(0))
    rows = centrality.toarray()
    expected = [
        np.linalg.norm(rows[one] - rows[other]) / np.sqrt(len({*graph[one], *graph[other]}))
        for one, other in zip(*adjacency.nonzero(), strict=True)
    ]
    assert np.array_equal(rows, rows.T)
    assert _distances(adjacency, centrality) == pytest.approx(expected)


def community_score(matrix, labels, exponent):
    blocks = (matrix[labels == label][:, labels == label] for label in set(labels))
    return sum(block.sum() * np.mean(block.mean(axis=1) ** exponent) for block in blocks)


def test_genomes_are_decoded_and_scored_by_the_definition():
    graph, rng = nx.karate_club_graph(), generator(0)
    adjacency = ct.read(graph).adjacency
    genomes = np.array([[rng.choice(graph[node]) for node in graph] for _ in range(5)], np.int32)
    decoded = _decode_genomes(genomes)
    degrees = _inner_degrees(adjacency.indptr, adjacency.indices, adjacency.data, decoded)
    scores = _community_scores(decoded, degrees, 1.5)
    for genome, labels, score in zip(genomes, decoded, scores, strict=True):
        groups = [np.flatnonzero(labels == label) for label in set(labels)]
        assert as_sets(groups) == as_sets(nx.connected_components(nx.Graph(enumerate(genome))))
        assert score == pytest.approx(community_score(adjacency.toarray(), labels, 1.5))


def test_later_generations_are_fitter():
    adjacency = ct.generators.lfr(n=80, mu=0.2, seed=0)[0].adjacency
    scores = [
        community_score(
            adjacency.toarray(),
            evolve(adjacency, generator(0), exponent=1, population=50, generations=generations),
            1,
        )
        for generations in (1, 10, 60)
    ]
    assert scores[0] < scores[1] < scores[2]


def test_evolution_leaves_a_node_without_neighbours_alone():
    adjacency = ct.read(nx.disjoint_union(nx.complete_graph(3), nx.empty_graph(1))).adjacency
    labels = evolve(adjacency, generator(0), exponent=1, population=10, generations=3)
    assert labels.tolist() == [0, 0, 0, 1]
