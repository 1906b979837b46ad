import subprocess
import sys
import tracemalloc

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

import coterie as ct
from tests.io.edges import edges, edges_of

ROWS = [("a", "b", 1), ("b", "c", 2)]
PATH = edges("a-b b-c:2")
MATRIX = np.array([[0, 1, 0], [1, 0, 2], [0, 2, 0]])


def weighted(kind):
    graph = kind([("a", "b")])
    graph.add_edge("b", "c", weight=2)
    return graph


@pytest.mark.parametrize(
    "graph",
    [
        weighted(nx.Graph),
        weighted(nx.DiGraph),
        weighted(nx.Graph).to_directed(),
        nx.MultiGraph([("a", "b"), ("b", "c"), ("c", "b")]),
        igraph.Graph.TupleList(ROWS, weights=True),
        igraph.Graph.from_networkx(weighted(nx.Graph)),
        ROWS,
        list(weighted(nx.Graph).edges(data=True)),
        list(weighted(nx.MultiGraph).edges(keys=True, data=True)),
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS, columns=["From", "To", "Weight"]).iloc[:, ::-1],
        pd.DataFrame(ROWS, columns=["p", "q", "calls"]).astype({"p": "category"}),
        pd.DataFrame(ROWS, columns=["p", "q", "w"]).convert_dtypes(dtype_backend="pyarrow"),
        pa.table({"source": ["a", "b"], "target": ["b", "c"], "weight": [1, 2]}),
        pd.DataFrame(MATRIX, index=list("abc"), columns=list("abc")),
        pd.DataFrame(MATRIX, index=list("abc"), columns=list("abc"))[["c", "a", "b"]],
        pd.DataFrame(MATRIX, columns=list("abc")),
        pd.DataFrame(MATRIX, index=list("abc"), columns=list("abc")).reset_index(),
        pd.DataFrame(ROWS, columns=["s", "t", "count"]),
    ],
)
def test_named_graphs(graph):
    assert edges_of(ct.read(graph)) == PATH
    assert set(edges_of(ct.read(graph, weight=False))) == set(PATH)


@pytest.mark.parametrize(
    "convert",
    [np.array, np.triu, np.ndarray.tolist, pd.DataFrame, sparse.csr_matrix, sparse.lil_array],
)
def test_a_matrix_has_the_nodes_0_to_n(convert):
    graph = ct.read(convert(MATRIX))
    assert graph.nodes == (0, 1, 2)
    assert (graph.adjacency.toarray() == MATRIX).all()
    assert not ct.read(convert(MATRIX), weight=False).weighted


def test_a_small_frame_of_numbers_is_edges():
    rows = [(0, 1, 5), (1, 2, 6), (2, 0, 7)]
    for graph in (
        rows,
        pd.DataFrame(rows),
        pd.DataFrame(rows, index=list("xyz"), columns=list("uvw")),
    ):
        assert sorted(edges_of(ct.read(graph)).values()) == [5, 6, 7]
    assert ct.read(np.array(rows), format="edges").n_edges == 3


def test_names_keep_their_types():
    names = [7, "7", (0, 1), 2.5, " x "]
    assert list(ct.read(nx.path_graph(names)).nodes) == names
    assert list(ct.read(list(nx.path_graph(names).edges)).nodes) == names
    assert list(map(type, ct.read(pd.DataFrame({"u": [1], "v": [2]})).nodes)) == [int, int]


def test_two_mode_tables():
    graph = ct.read(pd.crosstab(["a", "a", "b"], [["x", "y", "x"]]))
    assert (edges_of(graph), graph.reading.modes) == (edges("a-x a-y b-x"), (2, 2))
    assert ct.read(np.ones((2, 3)), format="two-mode-matrix").n_edges == 6


@pytest.mark.parametrize(
    "build", [lambda g: g, igraph.Graph.from_networkx, lambda g: list(g.edges(data=True))]
)
def test_the_only_numeric_edge_attribute_is_the_weight_and_others_are_named(build):
    graph = nx.Graph([("a", "b", {"calls": 1, "year": 2001, "by": "x"}), ("b", "c", {"calls": 2})])
    found = ct.read(build(graph))
    assert edges_of(found) == PATH and found.reading.columns == {"weight": "calls"}
    assert "weight=False" in found.reading.notes[0]
    assert "'year'" in found.reading.notes[1] and "'by'" in found.reading.notes[1]
    nx.set_edge_attributes(graph, 7, "texts")
    found = ct.read(build(graph))
    assert not found.weighted and "'calls'" in found.reading.notes[0]
    assert edges_of(ct.read(build(graph), weight="calls")) == PATH


def test_node_attributes_come_along():
    club = nx.karate_club_graph()
    for graph in (club, igraph.Graph.from_networkx(club)):
        assert ct.read(graph).attributes["club"].tolist() == [c for _, c in club.nodes(data="club")]
    assert ct.read(nx.path_graph(2)).attributes is None


def test_a_graph_passes_through():
    graph = ct.read(ROWS)
    assert ct.read(graph) is graph
    assert not ct.read(graph, weight=False).weighted and graph.weighted


@pytest.mark.parametrize("graph", [nx.Graph(), igraph.Graph(), pd.DataFrame(columns=["u", "v"])])
def test_graphs_with_no_nodes(graph):
    assert ct.read(graph).n_nodes == 0


def test_the_neighbour_graph_of_anndata():
    anndata = pytest.importorskip("anndata")
    cells = anndata.AnnData(np.zeros((3, 2)))
    cells.obs_names = list("abc")
    with pytest.raises(ct.CoterieError, match="neighbors"):
        ct.read(cells)
    cells.obsp["connectivities"] = sparse.csr_matrix(MATRIX, dtype=np.float32)
    cells.obsp["other_connectivities"] = sparse.csr_matrix(MATRIX * 2)
    cells.uns["other"] = {"connectivities_key": "other_connectivities"}
    assert edges_of(ct.read(cells)) == PATH
    assert edges_of(ct.read(cells, layer="other")) == edges("a-b:2 b-c:4")


@pytest.mark.parametrize(
    ("graph", "phrase"),
    [
        (None, "not a graph"),
        ("", "no file"),
        ([], "no columns"),
        (np.ones((4, 2)), "square"),
        (pd.DataFrame([("a", "b"), ("b", None)], index=[7, 9]), "index 9 has no target"),
        (pd.DataFrame([("a", "b", 1), ("b", "c", None)]), "index 1 has no weight"),
        (pd.DataFrame({"u": [["a"]], "v": ["b"]}), "lists"),
        (nx.Graph([("a", "b", {"weight": "heavy"})]), "'a' to 'b'"),
        (nx.Graph([("a", "b", {"weight": np.inf})]), "'a' to 'b'"),
    ],
)
def test_unusable_objects_are_refused(graph, phrase):
    with pytest.raises(ct.CoterieError, match=phrase):
        ct.read(graph)


def test_karate_is_built_in_unless_a_file_has_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert edges_of(ct.read("karate")) == edges_of(ct.read(nx.karate_club_graph()))
    (tmp_path / "karate").write_text("a,b")
    assert ct.read("karate").nodes == ("a", "b")


def test_small_inputs_load_no_heavy_library(tmp_path):
    (tmp_path / "edges.csv").write_text("a,b")
    script = (
        "import sys, coterie as ct; ct.read('karate'); ct.read('edges.csv');"
        "print(*{'pandas', 'igraph', 'openpyxl'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split() == []


def test_reading_a_large_unweighted_matrix_takes_no_room_for_weights():
    n, offsets = 2**16, [*range(-40, 0), *range(1, 41)]
    matrix = ct.read(
        sparse.diags_array([1.0] * 80, offsets=offsets, shape=(n, n)).tocsr()
    ).adjacency
    tracemalloc.start()
    ct.read(matrix)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 6 * matrix.nnz  # an index takes 4 bytes, and a weight would take 8 more
