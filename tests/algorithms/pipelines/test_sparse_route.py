import random
import tracemalloc
from functools import cache
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import is_monotonic, is_valid_linkage

import coterie as ct
from coterie.core.errors import MethodError, TooLargeError
from tests.graphs import as_sets, karate, small_graphs

LOCAL = ["ppmi", "rooted_pagerank", "k_step", "katz", "overlap", "adamic_adar", "wasserman_faust"]
METHODS = [
    *(f"{name}+{last}" for name in LOCAL for last in ("average", "complete", "single", "genie")),
    *(f"spectral({name})+ward" for name in LOCAL),
    *(f"hope+{last}" for last in ("ward", "average", "single", "genie")),
    "laplacian_eigenmaps(distance=cosine)+average",
]


@cache
def blocks():
    return ct.generators.sbm(n=600, k=12, p_in=0.3, p_out=0.005, seed=1)


@pytest.fixture
def small_is_large(monkeypatch):
    """Everything that waits for a large graph happens from 100 nodes on."""
    for name, value in {
        "algorithms.pipelines.execution.EXACT_NODES": 100,
        "core.numerics.subspace.LANCZOS_SIZE": 100,
        "core.numerics.subspace.RUN": 128,
        "embeddings.shared.skip_gram.SHARED_NODES": 100,
        "linkages.vector_distances.RUN": 128,
        "linkages.sparse.LAST_CLUSTERS": 5,
        "similarities.partners.ALL_PARTNERS": 0,
        "similarities.partners.RUN": 128,
    }.items():
        monkeypatch.setattr(f"coterie.{name}", value)


@pytest.mark.parametrize("start", range(5))
@given(graph=small_graphs(max_nodes=9), data=st.data())
def test_every_cut_is_exact_and_nested(start, graph, data):
    tree = ct.hierarchy(graph, data.draw(st.sampled_from(METHODS[start::5])), route="sparse")
    cuts = [as_sets(tree.cut(k)) for k in range(1, len(graph) + 1)]
    assert list(map(len, cuts)) == list(range(1, len(graph) + 1))
    assert all(len(coarse - fine) == 1 for coarse, fine in pairwise(cuts))
    if len(graph) > 1:
        assert np.isfinite(tree.heights).all()
        assert is_valid_linkage(tree.linkage)
        assert is_monotonic(tree.linkage)


@pytest.mark.parametrize(
    "method",
    [
        *(f"{name}+average" for name in LOCAL[:-1]),
        "ppmi+complete",
        "adamic_adar+genie",
        "spectral(ppmi)+ward",
        "spectral(katz)+average",
        "laplacian_eigenmaps+genie",
        "hope+ward",
        "grarep(steps=2)+average",
        "node2vec+ward",
        "deepwalk(distance=cosine)+average",
    ],
)
def test_the_sparse_route_is_as_accurate_as_the_exact_one(method, request):
    graph, truth = blocks()
    exact = ct.detect(graph, method, k=12)
    request.getfixturevalue("small_is_large")
    sparse = ct.detect(graph, method, k=12)
    assert (exact.parameters["route"], sparse.parameters["route"]) == ("exact", "sparse")
    assert ct.metrics.ari(sparse, truth) > max(ct.metrics.ari(exact, truth) - 0.02, 0.8)


@pytest.mark.parametrize(
    "route", ["spectral(ppmi)", "laplacian_eigenmaps", "hope", "grarep(steps=2)"]
)
def test_many_communities_are_found_from_a_sketch(route, small_is_large):
    graph = nx.ring_of_cliques(140, 6)
    found = ct.detect(graph, f"{route}+ward", k=140)
    assert as_sets(found) == as_sets(np.arange(840).reshape(140, 6).tolist())


def test_a_sketch_has_few_columns_unless_more_are_asked_for(small_is_large):
    graph = nx.ring_of_cliques(140, 6)
    assert ct.embeddings.hope(graph, k=140).dim == 128
    assert ct.embeddings.hope(graph, dim=140).dim == 140


def test_hope_needs_no_dense_matrix_for_rooted_pagerank(small_is_large, monkeypatch):
    monkeypatch.setattr("coterie.similarities.algebra.lapack", None)
    monkeypatch.setitem(ct.embeddings.hope.function.__globals__, "LANCZOS_SIZE", 100)
    graph, truth = blocks()
    found = ct.detect(graph, "hope(proximity=rooted_pagerank)+ward", k=12)
    assert ct.metrics.ari(found, truth) > 0.95


@pytest.mark.parametrize("route", ["exact", "sparse"])
def test_refining_puts_right_the_nodes_that_merge_across_an_edge(route):
    graph, truth = ct.generators.sbm(n=1500, k=10, p_in=0.06, p_out=0.003, seed=0)
    refined, plain = (
        ct.hierarchy(graph, "ppmi+average", k=10, route=route, refine=each)
        for each in (True, False)
    )
    assert ct.metrics.ari(refined.cut(), truth) > 0.95 > ct.metrics.ari(plain.cut(), truth)
    assert (np.diff(refined.heights) >= 0).all()
    assert refined.heights[-1] == pytest.approx(plain.heights[-1], rel=0.05)
    assert "refine=False" in refined.notes[-1]
    assert "refine" not in "".join(plain.notes)


def test_the_name_of_a_result_says_whether_it_was_refined(small_is_large):
    for graph, refines in (karate(), False), (blocks()[0], True):
        found = ct.detect(graph, "ppmi+average")
        assert found.method == f"ppmi(refine={refines})+average"
        again = ct.detect(graph, found.method)
        assert (again, again.provenance) == (found, found.provenance)


def test_only_average_linkage_refines():
    assert ct.detect(karate(), "ppmi+genie").method == "ppmi+genie"
    with pytest.raises(ct.CoterieError, match="Only average linkage"):
        ct.detect(karate(), "ppmi+genie", refine=True)


def test_hope_is_compared_by_cosine_since_hubs_have_long_vectors():
    graph, truth = ct.generators.lfr(1000, 0.3, seed=0)
    own = ct.detect(graph, "hope+average", k=truth.k)
    euclidean = ct.detect(graph, "hope+average", k=truth.k, distance="euclidean")
    assert own.parameters["distance"] == "cosine"
    assert ct.metrics.ari(own, truth) > 0.9 > ct.metrics.ari(euclidean, truth)


@pytest.mark.parametrize("method", ["ppmi+average", "spectral(ppmi)+ward", "node2vec+genie"])
def test_neither_threads_nor_the_order_of_rows_matter(method, small_is_large, monkeypatch):
    rows, trees = list(nx.from_scipy_sparse_array(blocks()[0].adjacency).edges), []
    for threads in (1, 3):
        monkeypatch.setenv("COTERIE_THREADS", str(threads))
        random.Random(threads).shuffle(rows)
        trees.append(ct.hierarchy(nx.Graph(rows), method, k=12))
    assert np.array_equal(trees[0].heights, trees[1].heights)
    assert trees[0].cut(100) == trees[1].cut(100)


@pytest.mark.parametrize("unit", [1e-100, 1e100])
@pytest.mark.parametrize("name", LOCAL)
def test_the_unit_of_the_weights_does_not_matter(name, unit):
    weights = (np.kron(np.eye(2), np.full((6, 6), 9.9)) + 0.1) * (1 - np.eye(12))
    found = ct.detect(weights * unit, f"{name}+average", k=2, route="sparse", refine=False)
    assert as_sets(found) == as_sets([range(6), range(6, 12)])


def test_either_route_can_be_forced_and_is_recorded(small_is_large):
    assert ct.detect(blocks()[0], "k_step+average", route="exact").parameters["route"] == "exact"
    first = ct.detect(karate(), "spectral(ppmi)+ward", k=2, route="sparse")
    again = ct.detect(karate(), first.method, k=2)
    assert again.parameters["route"] == "sparse"
    assert (again, again.provenance) == (first, first.provenance)


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("ppmi+ward", "ward has no sparse form for a similarity"),
        ("hope+complete", "complete has no sparse form for vectors"),
        ("hope+diana", "diana has no sparse form"),
        ("blondel_gajardo+average", "blondel_gajardo has no sparse form"),
        ("hope(distance=manhattan)+ward", "euclidean and cosine"),
        ("k_step(steps=9)+average", "past 5 steps"),
        ("katz(decay=0.9)+average", "diverges"),
    ],
)
def test_what_has_no_sparse_form_stays_exact_or_is_refused(
    method, cause, small_is_large, monkeypatch
):
    with pytest.raises(MethodError, match=cause):
        ct.hierarchy(karate(), method, route="sparse")
    assert ct.hierarchy(nx.ring_of_cliques(21, 5), method).parameters["route"] == "exact"
    monkeypatch.setattr("coterie.core.numerics.memory.available_memory", lambda: 10**8)
    with pytest.raises(TooLargeError, match=f"would need.*{cause}"):
        ct.hierarchy(nx.ring_of_cliques(1000, 5), method)


@pytest.mark.parametrize("graph", [nx.star_graph, nx.path_graph], ids=["star", "path"])
def test_memory_grows_only_with_the_graph(graph):
    graph = ct.read(graph(12_000))
    ct.hierarchy(karate(), "ppmi+average", route="sparse")  # compiles
    tracemalloc.start()
    tree = ct.hierarchy(graph, "ppmi+average")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert tree.parameters["route"] == "sparse"
    assert peak < graph.n_nodes**2
