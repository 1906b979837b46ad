"""Each format is read back by another library."""

import csv
import gzip
import json
from dataclasses import replace

import igraph as ig
import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

import coterie as ct
from coterie.core.cleaning import graph_from_edges
from coterie.io.formats import WRITERS, xlsx
from tests.results import AWKWARD, LEVEL_2, MORE_AWKWARD, overlapping, triangles, weighted_edges

HEADER = ["node", "community", "level_2", "level_3"]
both_name_lists = pytest.mark.parametrize("names", [AWKWARD, MORE_AWKWARD])


def rows_of(path):
    """The header and the rows of any table, with None for an empty cell."""
    if path.suffix == ".xlsx":
        return [list(row) for row in openpyxl.load_workbook(path).worksheets[0].values]
    if path.suffix == ".parquet":
        table = pq.read_table(path)
        return [table.column_names, *(list(row.values()) for row in table.to_pylist())]
    with path.open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ",")
    return [header, *([name, *(int(c) if c else None for c in cells)] for name, *cells in rows)]


@both_name_lists
@pytest.mark.parametrize("extension", ["csv", "tsv", "parquet", "xlsx"])
def test_a_table_has_the_cut_and_then_the_levels(tmp_path, extension, names):
    tree = triangles(names)
    ct.write(tree, path := tmp_path / f"out.{extension}", k=4)
    shown = ["'=1+1" if name == "=1+1" and "sv" in extension else name for name in names]
    rows = zip(shown, tree.cut(4).labels, LEVEL_2, tree.cut(3).labels, strict=True)
    assert rows_of(path) == [HEADER, *map(list, rows)]


@pytest.mark.parametrize("extension", ["csv", "tsv", "parquet", "xlsx"])
def test_a_cover_has_a_row_for_each_membership(tmp_path, extension):
    overlapping(list("abcdefghi")).write(path := tmp_path / f"out.{extension}")
    rows = zip("abccdefghi", [0, 0, 0, 1, 0, 1, None, None, None, None], strict=True)
    assert rows_of(path) == [HEADER[:2], *map(list, rows)]


def test_strays_and_ratings_are_columns(tmp_path):
    rated = replace(
        triangles().cut(2),
        strays=np.arange(9) == 8,
        confidence=np.arange(9) / 8,
        stability=[1, 0.5],
    )
    for name, read in [("a.csv", pd.read_csv), ("a.xlsx", pd.read_excel)]:
        rated.write(tmp_path / name)
        frames = read(tmp_path / name), rated.to_frame()
        pd.testing.assert_frame_equal(*(frame.drop(columns="node") for frame in frames))


def test_names_are_text_cells_in_a_workbook(tmp_path):
    triangles([*AWKWARD[2:], " padded\r\n", "_x0041_"]).write(tmp_path / "out.xlsx")
    workbook = openpyxl.load_workbook(tmp_path / "out.xlsx")
    cells = workbook["communities"]["A"][1:]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    assert [cell.value for cell in cells[-4:]] == ["=1+1", "<b>x</b>", " padded\r\n", "_x0041_"]
    assert dict(workbook["about"].values)["method"] == "drawn(size=3)"


def test_a_workbook_refuses_what_excel_would_cut_off(tmp_path, monkeypatch):
    with pytest.raises(ct.CoterieError, match="A cell holds"):
        triangles(["x" * 40_000, *range(8)]).write(tmp_path / "out.xlsx")
    monkeypatch.setattr(xlsx, "MAX_ROWS", 8)
    with pytest.raises(ct.CoterieError, match="A sheet holds"):
        triangles().write(tmp_path / "out.xlsx")


def test_parquet_keeps_whole_numbers_and_the_provenance(tmp_path):
    triangles(range(9)).write(tmp_path / "out.parquet")
    table = pq.read_table(tmp_path / "out.parquet")
    assert table["node"].to_pylist() == list(range(9))
    about = json.loads(table.schema.metadata[b"coterie"])
    assert (about["format_version"], about["parameters"], about["seed"]) == (1, {"size": 3}, 7)


def test_json_holds_partitions_and_covers(tmp_path):
    tree, path = triangles([("a", 1), np.int64(1), 2.5, *"bcdefg"]), tmp_path / "out.json"
    tree.write(path)
    document = json.loads(path.read_text())
    assert document["nodes"][:4] == [["a", 1], 1, 2.5, "b"]
    assert (document["labels"], document["levels"]["2"]) == (tree.cut().labels.tolist(), LEVEL_2)
    assert (document["format_version"], document["method"]) == (1, "drawn(size=3)")
    overlapping().write(path)
    document = json.loads(path.read_text())
    assert (document["kind"], document["communities"]) == ("cover", overlapping().communities)


def read_by_networkx(path):
    if path.suffix == ".gexf":
        return nx.read_gexf(path)
    graph = nx.read_graphml(path)
    return nx.relabel_nodes(graph, dict(graph.nodes(data="name")))


@pytest.mark.parametrize(
    ("names", "ids"),
    [(["José", "7", "a.b"], ["José", "7", "a.b"]), (["a b", "n0", "C#"], ["n0", "n1", "n2"])],
)
def test_graphml_ids_are_the_names_if_the_schema_allows(tmp_path, names, ids):
    original = nx.path_graph(names)
    nx.set_node_attributes(original, "given", "name")
    ct.write(ct.read(original), path := tmp_path / "out.graphml")
    graph = ig.Graph.Read_GraphML(str(path))
    assert (graph.vs["id"], graph.vs["name"], graph.vs["input_name"]) == (ids, names, ["given"] * 3)
    assert list(ct.read(path).nodes) == names


@both_name_lists
@pytest.mark.parametrize("extension", ["graphml", "gexf"])
def test_a_graph_file_has_communities_beside_the_input_attributes(tmp_path, extension, names):
    tree = triangles(names)
    given = {"community": ["a\n<b>", None, *"cdefghi"], "size": np.r_[np.inf, 1:9], "old": True}
    tree = replace(tree, graph=replace(tree.graph, attributes=pd.DataFrame(given)))
    tree.write(path := tmp_path / f"out.{extension}")
    graph = read_by_networkx(path)
    assert list(graph) == names and not graph.is_directed()
    assert {frozenset(e): w for *e, w in graph.edges(data="weight")} == weighted_edges(tree.graph)
    assert [label for _, label in graph.nodes(data="community")] == tree.cut().labels.tolist()
    assert [label for _, label in graph.nodes(data="level_2")] == LEVEL_2
    first = graph.nodes[names[0]]
    assert (first["input_community"], first["size"], first["old"]) == ("a\n<b>", np.inf, True)
    assert "input_community" not in graph.nodes[names[1]]


def test_igraph_reads_graphml(tmp_path):
    triangles().write(tmp_path / "out.graphml")
    graph = ig.Graph.Read_GraphML(str(tmp_path / "out.graphml"))
    assert (graph.vs["name"], graph.vs["level_2"], graph.ecount()) == (AWKWARD, LEVEL_2, 11)
    assert json.loads(graph["coterie"])["seed"] == 7


@pytest.mark.parametrize("extension", ["graphml", "gexf"])
def test_a_graph_file_holds_a_cover(tmp_path, extension):
    overlapping().write(path := tmp_path / f"out.{extension}")
    nodes = read_by_networkx(path).nodes
    assert (nodes["007"]["community"], nodes["007"]["communities"]) == (0, "0 1")
    assert nodes["C#"]["memberships"] == 0 and "community" not in nodes["C#"]


@both_name_lists
def test_newick_has_the_trees_distances(tmp_path, names):
    newick = pytest.importorskip("newick")
    tree = triangles(names)
    tree.write(tmp_path / "out.nwk")
    (root,) = newick.loads((tmp_path / "out.nwk").read_text("utf-8").strip())
    joined = np.zeros((9, 9))
    for fork in root.walk():
        leaves, height = [names.index(leaf.unquoted_name) for leaf in fork.get_leaves()], 0
        while fork.descendants:
            fork = fork.descendants[-1]
            height += fork.length
        joined[np.ix_(leaves, leaves)] = height
    np.testing.assert_allclose(joined, squareform(cophenet(tree.linkage)))


def test_newick_of_a_deep_tree_and_of_one_node(tmp_path):
    for n, start in [(5000, "(" * 4999 + "0:1,1:1):1,2:2)"), (1, "0;\n")]:
        grown = np.r_[0, n : 2 * n][: n - 1]
        merges = np.column_stack([grown, np.arange(1, n)])
        tree = ct.Hierarchy(graph_from_edges(range(n), [], []), merges, np.arange(1, n))
        tree.write(tmp_path / "out.newick")
        assert (tmp_path / "out.newick").read_text().startswith(start)


@pytest.mark.parametrize("extension", WRITERS)
def test_compression_changes_nothing_else(tmp_path, extension):
    plain, packed = tmp_path / f"a.{extension}", tmp_path / f"b.{extension}.GZ".upper()
    triangles().write(plain)
    triangles().write(packed)
    assert gzip.decompress(packed.read_bytes()) == plain.read_bytes()


@pytest.mark.parametrize(
    ("subject", "name", "cause"),
    [
        (triangles, "out.graphlm", "Did you mean graphml"),
        (overlapping, "out.nwk", "holds a tree"),
        (lambda: triangles([7, "7", *"abcdefg"]), "out.csv", "both be written as '7'"),
        (lambda: triangles(["\x1b", *range(8)]), "out.gexf", "XML cannot hold"),
        (lambda: triangles(["\ud800", *range(8)]), "out.tsv", "is not text"),
        (lambda: triangles(["\ud800", *range(8)]), "out.parquet", "is not text"),
        (lambda: ct.Partition.of("ab", [0, 1]), "out.graphml", "no graph"),
        (lambda: [[1, 2]], "out.csv", "not list"),
    ],
)
def test_a_refusal_leaves_the_old_file(tmp_path, subject, name, cause):
    (path := tmp_path / name).write_text("old")
    with pytest.raises(ct.CoterieError, match=cause):
        ct.write(subject(), path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
