import pickle
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import centroid, is_monotonic, linkage
from scipy.spatial.distance import pdist, squareform

import coterie as ct
from coterie.core.errors import InputError, MethodError
from tests.graphs import karate

NAMES = list("hdgacfbe")
GRAPH = nx.path_graph(NAMES)
POINTS = np.random.default_rng(0).normal(size=(8, 3))
SQUARE = squareform(pdist(POINTS))
FRAME = pd.DataFrame(SQUARE, NAMES, NAMES).sort_index().iloc[:, ::-1]


def test_objects_and_names_compose_to_the_notation():
    written = "spectral(katz(decay=0.1), dim=3)+genie(gini=0.1)"
    by_objects = ct.pipeline(
        spectral=ct.similarities.katz(decay=0.1), linkage=ct.linkages.genie(gini=0.1), dim=3
    )
    by_names = ct.pipeline(spectral="katz(decay=0.1)", linkage="genie", dim=3, gini=0.1)
    expected = ct.hierarchy(karate(), written)
    for pipeline in (by_objects, by_names, pickle.loads(pickle.dumps(by_objects))):
        tree = ct.hierarchy(karate(), pipeline)
        assert str(pipeline) == written
        assert tree.provenance == expected.provenance
        assert np.array_equal(tree.linkage, expected.linkage)


@pytest.mark.parametrize(
    "stages",
    [
        {"embedding": POINTS},
        {"embedding": POINTS.tolist()},
        {"embedding": lambda graph: POINTS},
        {"embedding": dict(sorted(zip(NAMES, POINTS, strict=True))) | {"spare": np.zeros(3)}},
        {"embedding": pd.DataFrame(POINTS, NAMES).sort_index()},
        {"embedding": ct.embeddings.Embedding(NAMES[::-1], POINTS[::-1])},
        {"embedding": POINTS, "distance": lambda one, other: np.linalg.norm(one - other)},
        {"embedding": POINTS, "linkage": partial(linkage, method="ward")},
        {"dissimilarity": SQUARE},
        {"dissimilarity": pdist(POINTS)},
        {"dissimilarity": FRAME},
        {"similarity": lambda graph: 7 - SQUARE},
        {"similarity": -FRAME},
    ],
)
def test_your_own_stage_stands_in_any_slot(stages):
    tree = ct.hierarchy(GRAPH, ct.pipeline(**stages))
    assert np.allclose(tree.linkage, linkage(POINTS, "ward"))
    assert "pass the pipeline" in tree.notes[0]


def test_your_own_matrix_is_symmetrised_and_left_alone():
    chances = ct.similarities.k_step(karate())
    before = chances.copy()
    found = ct.detect(karate(), ct.pipeline(spectral=chances), k=2)
    assert found == ct.detect(karate(), "spectral(k_step)+ward", k=2)
    assert np.array_equal(chances, before)


def test_a_similarity_may_be_sparse():
    own = ct.pipeline(spectral=lambda graph: graph.adjacency)
    assert ct.detect(nx.barbell_graph(4, 0), own, k=2).communities == [[0, 1, 2, 3], [4, 5, 6, 7]]


def test_your_embedding_is_told_k_and_the_seed():
    calls = []

    def embed(graph, k, seed):
        calls.append((list(graph.nodes), k, seed))
        return POINTS

    ct.detect(GRAPH, ct.pipeline(embedding=embed), k=3, seed=5)
    assert calls == [(NAMES, 3, 5)]


def test_a_name_with_your_own_distance_does_not_run_as_another_method():
    own = ct.pipeline(spectral="katz", distance=lambda one, other: abs(one - other).min())
    found = ct.detect(GRAPH, own)
    assert "distance" not in found.parameters
    with pytest.raises(MethodError, match="not 'own'"):
        ct.detect(GRAPH, found.method)


def test_falling_heights_are_levelled():
    triangle = np.array([[0, 0], [1, 0], [0.5, 0.9]])
    assert not is_monotonic(centroid(triangle))
    tree = ct.hierarchy(nx.path_graph(3), ct.pipeline(embedding=triangle, linkage=centroid))
    assert tree.heights.tolist() == [1, 1]


def test_one_route_serves_many_linkages():
    graph = ct.read(karate())
    distances = ct.pipeline(similarity="ppmi").route.distances(graph, None, 3)
    for name in ct.linkages.LINKAGES:
        heights = ct.linkages.LINKAGES[name](distances)[:, 2]
        found = ct.hierarchy(graph, f"ppmi+{name}", seed=3)
        assert np.array_equal(np.maximum.accumulate(heights), found.heights)


@pytest.mark.parametrize(
    ("stages", "cure"),
    [
        ({}, "exactly one of"),
        ({"similarity": "katz", "embedding": "hope"}, "exactly one of"),
        ({"similarity": "katz+ward"}, "one stage"),
        ({"similarity": ct.linkages.ward}, "ward is no similarity"),
        ({"embedding": ct.similarities.katz}, "katz is no embedding"),
        ({"similarity": "katz", "distance": "cosine"}, "dissimilarity"),
        ({"similarity": "katz", "linkage": SQUARE}, "function of condensed distances"),
        ({"embedding": "hope", "dims": 3}, "Did you mean dim"),
    ],
)
def test_a_wrong_composition_is_refused(stages, cure):
    with pytest.raises(MethodError, match=cure):
        ct.pipeline(**stages)


@pytest.mark.parametrize(
    ("stages", "cure"),
    [
        ({"embedding": POINTS[:5]}, r"shape \(5, 3\), but the graph has 8 nodes"),
        ({"embedding": POINTS * np.nan}, "finite"),
        ({"embedding": lambda graph: None}, "real numbers"),
        ({"embedding": pd.DataFrame(POINTS)}, "lack 8 of the graph's nodes, such as 'h'"),
        ({"embedding": pd.DataFrame(POINTS, ["a"] * 8)}, "twice"),
        ({"embedding": POINTS, "distance": lambda one, other: -1}, "negative"),
        ({"similarity": POINTS}, "a row and a column for each"),
        ({"dissimilarity": np.triu(SQUARE)}, "symmetric"),
        ({"embedding": POINTS, "linkage": lambda distances: np.zeros((7, 4))}, "each cluster once"),
        ({"embedding": POINTS, "linkage": lambda distances: centroid(distances)[::-1]}, "after"),
    ],
)
def test_what_your_stage_gives_is_checked(stages, cure):
    with pytest.raises(InputError, match=cure):
        ct.hierarchy(GRAPH, ct.pipeline(**stages))
