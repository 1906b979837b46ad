import csv
import io
import json

import igraph
import networkx as nx
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from tests.io.edges import edges, edges_of
from tests.io.readers.samples import NUMBERED, SAMPLES


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", SAMPLES)
def test_labelled_formats(read, name, line_end):
    graph = read("\ufeff" + SAMPLES[name].replace("\n", line_end), name.upper())
    assert (edges_of(graph), sorted(graph.nodes)) == (edges("a-b b-c:2"), list("abcd"))


@pytest.mark.parametrize("name", NUMBERED)
def test_numbered_formats(read, name):
    graph = read(NUMBERED[name], name)
    assert (edges_of(graph), graph.nodes) == (edges("1-2 2-3:2"), tuple("1234"))


@pytest.mark.parametrize(
    "name",
    ["labels.gml", "default.graphml", "spells.gexf", "edges.net", "full.dl", "d3.json", "apoc.csv"],
)
def test_the_content_tells_the_format_and_weights_can_be_ignored(read, name):
    assert edges_of(read(SAMPLES[name], "download", weight=False)) == edges("a-b b-c")


def test_every_outside_file_gives_its_counts(shared):
    folder = shared / "data" / "formats"
    with (folder / "expected.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            graph = ct.read(folder / row["file"], layer=1 if "NM=2" in row["quirks"] else None)
            assert (graph.n_nodes, graph.n_edges) == (int(row["nodes"]), int(row["edges"])), row


WRITERS = {
    "gml": nx.write_gml,
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "net": nx.write_pajek,
    "json": lambda graph, file: file.write(json.dumps(nx.node_link_data(graph)).encode()),
    "cyjs": lambda graph, file: file.write(json.dumps(nx.cytoscape_data(graph)).encode()),
}
NAMES = st.text("ab7 é<&',#", min_size=1, max_size=4).filter(lambda name: name == name.strip())
WEIGHTS = st.floats(1e-9, 1e9)


@pytest.mark.parametrize("extension", WRITERS)
@given(rows=st.lists(st.tuples(NAMES, NAMES, WEIGHTS), min_size=1, max_size=6))
def test_what_networkx_writes_comes_back(read, extension, rows):
    original, file = nx.Graph(), io.BytesIO()
    original.add_weighted_edges_from(rows)
    WRITERS[extension](original, file)
    graph = read(file.getvalue(), f"graph.{extension}")
    assert list(graph.nodes) == list(original)
    expected = {frozenset((u, v)): w for u, v, w in original.edges(data="weight") if u != v}
    assert edges_of(graph) == expected


@pytest.mark.parametrize("extension", ["graphml", "gml"])
def test_what_igraph_writes_comes_back(tmp_path, extension):
    original = igraph.Graph.TupleList([("a", "b", 1), ("b", "c", 2)], weights=True)
    original.vs["age"] = [30, 40, 50]
    original.write(str(path := tmp_path / f"graph.{extension}"))
    graph = ct.read(path)
    assert edges_of(graph) == edges("a-b b-c:2")
    assert graph.attributes["age"].tolist() == [30, 40, 50]


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("symmetry", ["general", "symmetric"])
def test_what_scipy_writes_comes_back(read, dense, symmetry):
    matrix, file = nx.to_scipy_sparse_array(nx.karate_club_graph()) / 3, io.BytesIO()
    scipy.io.mmwrite(file, matrix.toarray() if dense else matrix, symmetry=symmetry)
    assert read(file.getvalue()).adjacency.toarray() == pytest.approx(matrix.toarray())


@pytest.mark.parametrize(
    "text",
    [
        '*Vertices 3\n1 "Al"\n2 "Al"\n3 "Bo"\n*Edges\n1 3\n2 3',
        'graph [ node [ id 1 label "Al" ] node [ id 2 label "Al" ] node [ id 3 label "Bo" ] '
        "edge [ source 1 target 3 ] edge [ source 2 target 3 ] ]",
        '<gexf><node id="1" label="Al"/><node id="2" label="Al"/><node id="3" label="Bo"/>'
        '<edge source="1" target="3"/><edge source="2" target="3"/></gexf>',
        "dl n=3 format=edgelist1 labels: Al Al Bo\ndata:\n1 3\n2 3",
    ],
)
def test_two_nodes_with_one_label_stay_two(read, text):
    graph = read(text)
    assert (graph.nodes, graph.n_edges) == (("Al (1)", "Al (2)", "Bo"), 2)


@pytest.mark.parametrize(
    "text",
    [
        "*Vertices 5 2\n1 a\n2 b\n3 x\n4 y\n5 z\n*Matrix\n1 0 2\n0 3 0",
        "dl nr=2, nc=3\nrow labels:\na b\ncol labels:\nx y z\ndata:\n1 0 2\n0 3 0",
        "dl nr=2 nc=3 format=edgelist2\nlabels embedded\ndata:\na x\nb y 3\na z 2",
    ],
)
def test_two_mode_files(read, text):
    graph = read(text)
    assert (edges_of(graph), graph.reading.modes) == (edges("a-x a-z:2 b-y:3"), (2, 3))


@pytest.mark.parametrize(
    "text",
    [
        "dl n=2 nm=2\nlevel labels:\nlikes\nfights\ndata:\n0 1\n1 0\n0 5\n5 0",
        "dl n=2 nm=2 format=edgelist1\nmatrix labels:\nlikes,fights\ndata:\n1 2\n!\n1 2 5",
        '*Vertices 2\n*Arcs :1 "likes"\n1 2\n*Arcs :2 "fights"\n1 2 5',
    ],
)
def test_layers_are_chosen_by_name_or_number(read, refusal, text):
    assert "'likes', 'fights'" in refusal(text) and "layer=" in refusal(text)
    assert edges_of(read(text, layer=1)) == edges("1-2")
    assert edges_of(read(text, layer="Fights")) == edges("1-2:5")


def test_another_attribute_can_be_the_weight(read, refusal):
    text = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 weight 3 calls 7 ] ]"
    assert edges_of(read(text, weight="calls")) == edges("1-2:7")
    assert "'weight', 'calls'" in refusal(text, weight="visits")


def test_xml_follows_its_declared_encoding(read):
    text = '<?xml version="1.0" encoding="ISO-8859-1"?><gexf><node id="é"/></gexf>'
    assert read(text.encode("latin-1")).nodes == ("é",)


def graphml(keys, body, direction="undirected"):
    return f'<graphml>{keys}<graph edgedefault="{direction}">{body}</graph></graphml>'


@pytest.mark.parametrize("extension", ["graphml", "gexf", "json"])
def test_declared_types_are_kept(read, extension):
    original, file = nx.Graph([("a", "b")]), io.BytesIO()
    values = {"version": ["1.10", "1.1"], "old": [True, False], "n": [1, 2], "x": [1e-5, 2.0]}
    for title, column in values.items():
        nx.set_node_attributes(original, dict(zip("ab", column, strict=True)), title)
    WRITERS[extension](original, file)
    attributes = read(file.getvalue()).attributes
    assert attributes.to_dict("list") == values
    assert [dtype.kind for dtype in attributes.dtypes] == list("Obif")


def test_a_value_of_another_type_than_declared_is_refused(refusal):
    key = '<key id="k" for="node" attr.name="old" attr.type="boolean"/>'
    assert "'maybe'" in refusal(graphml(key, '<node id="a"><data key="k">maybe</data></node>'))


def test_text_that_looks_like_numbers_is_no_weight(read):
    key = '<key id="k" for="edge" attr.name="zip" attr.type="string"/>'
    graph = read(graphml(key, '<edge source="a" target="b"><data key="k">7</data></edge>'))
    assert not graph.weighted and graph.reading.notes == ("Edge attributes not used: 'zip'.",)


def test_gml_tells_numbers_from_text(read):
    graph = read(
        'graph [ node [ id 1 x 1.E-05 v "1.10" ] node [ id 2 x +2 v "1.1" ] '
        "edge [ source 1 target 2 weight 1.E-05 ] ]"
    )
    assert graph.attributes.to_dict("list") == {"x": [1e-5, 2], "v": ["1.10", "1.1"]}
    assert graph.adjacency[0, 1] == 1e-5


@pytest.mark.parametrize("scope", ['for="all"', ""])
def test_a_default_for_all_reaches_nodes_and_edges(read, scope):
    key = f'<key id="k" {scope} attr.name="size" attr.type="int"><default>3</default></key>'
    body = '<node id="a"/><node id="b"><data key="k">5</data></node><edge source="a" target="b"/>'
    graph = read(graphml(key, body))
    assert (graph.attributes["size"].tolist(), edges_of(graph)) == ([3, 5], edges("a-b:3"))


def test_a_group_of_yed_is_no_node_unless_an_edge_ends_at_it(read):
    def labels(*texts):
        return (
            '<data key="d">' + "".join(f"<y:NodeLabel>{t}</y:NodeLabel>" for t in texts) + "</data>"
        )

    body = (
        f'<node id="n0" yfiles.foldertype="folder">{labels("Team", "Folder 2")}<graph>'
        f'<node id="n0::n0">{labels("a")}</node></graph></node><node id="n1">{labels("b")}</node>'
        '<edge source="n0::n0" target="n1"/>'
    )
    graph = read(graphml("", body))
    assert graph.nodes == ("a", "b")
    assert graph.attributes["group"].fillna("").tolist() == ["Team", ""]
    graph = read(graphml("", body + '<edge source="n0" target="n1"/>'))
    assert edges_of(graph) == edges("a-b Team-b") and "'Team'" in graph.reading.notes[0]


ARCS = '<edge source="1" target="2"/><edge source="2" target="1"/><edge source="3" target="4"/>'


@pytest.mark.parametrize(
    "text",
    [
        graphml("", ARCS + '<edge source="2" target="3" directed="false"/>', "directed"),
        graphml("", ARCS.replace("/>", ' directed="true"/>') + '<edge source="2" target="3"/>'),
        f'<gexf><graph defaultedgetype="directed">{ARCS}<edge source="2" target="3" type="mutual"/>'
        "</graph></gexf>",
        "*Vertices 4\n*Arcs\n1 2\n2 1\n3 4\n*Edges\n2 3",
    ],
)
def test_an_undirected_edge_weighs_as_much_as_a_pair_of_arcs(read, text):
    assert edges_of(read(text)) == edges("1-2:2 2-3:2 3-4")


def test_a_pajek_relation_goes_by_its_own_number(read, refusal):
    text = '*Vertices 3\n*Arcs :5 "c"\n1 3\n*Arcs :1 "a"\n1 2\n*Edges :1\n2 3\n*Arcs\n5: 2 3 4'
    assert edges_of(read(text, layer=1)) == edges_of(read(text, layer="a")) == edges("1-2 2-3")
    assert edges_of(read(text, layer=5)) == edges("1-3 2-3:4")
    assert "1, 5" in refusal(text, layer=2)


def test_pajek_labels_are_decoded(read):
    assert read('*Vertices 2\n1 "&#34;Al&#34;"\n2 "R&D"\n*Edges\n1 2').nodes == ('"Al"', "R&D")


def test_infomaps_dialect(read):
    graph = read("*Vertices 3\n1 a\n2 x\n3 y\n*Bipartite 2\n1 2 4\n1 3")
    assert (edges_of(graph), graph.reading.modes) == (edges("a-x:4 a-y"), (1, 2))
    assert edges_of(read("# made by hand\n*Links\n7 9 2\n9 0")) == edges("7-9:2 9-0")
    for links in (
        "*Intra\n1 1 2\n2 1 3 5\n*Inter\n1 1 2 1",
        "*Multilayer\n1 1 1 2\n2 1 2 3 5\n1 1 2 1",
    ):
        graph = read("*Vertices 3\n" + links, layer=2)
        assert edges_of(graph) == edges("1-3:5") and "between layers" in graph.reading.notes[0]


@pytest.mark.parametrize("names", [[5, 3, 9], [(0, 1), (1, 1), (2, 0)], [1, "1", "a"]])
def test_node_link_ids_keep_their_types(read, names):
    original = nx.path_graph(names)
    nx.set_node_attributes(original, dict(zip(names, "xyz", strict=True)), "name")
    graph = read(json.dumps(nx.node_link_data(original)))
    assert list(graph.nodes) == names and edges_of(graph) == edges_of(ct.read(original))


def test_lgl_under_another_name_is_asked_about(read, refusal, tmp_path):
    original = igraph.Graph.TupleList([("a", "b", 1), ("b", "c", 2), ("c", "a", 3)], weights=True)
    original.write_lgl(str(path := tmp_path / "graph.lgl"))
    assert edges_of(ct.read(path)) == edges("a-b b-c:2 a-c:3")
    assert "format='lgl'" in refusal(path.read_text())
    assert edges_of(read("# 1\n1 2\n1 3\n# 2\n2 3\n")) == edges("1-2 1-3 2-3")


BANNER = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize(
    ("name", "text", "phrase"),
    [
        ("a.gml", SAMPLES["labels.gml"][:-5], "cut short"),
        ("a.gml", "graph [\nnode [ id 1 ]\nnode [ id 1 ] ]", "Line 3 repeats"),
        ("a.gml", "graph [\nedge [ source 1 target 2 value 1e999 ] ]", "Line 2"),
        ("a.graphml", SAMPLES["default.graphml"][:-20], "cut short"),
        ("a.gexf", "<gexf></gexf>", "no nodes"),
        ("a.net", "*Vertices 2\n1 a\n", "cut short"),
        ("a.net", "*Vertices 2\n*Edges\n1 3", "Line 3 names node 3"),
        ("a.net", SAMPLES["matrix.net"][:-4], "cut short"),
        ("a.dl", SAMPLES["full.dl"][:-4], "cut short"),
        ("a.dl", SAMPLES["full.dl"] + "1", "Line 9"),
        ("a.graph", "3 2\n2\n1 3\n", "cut short"),
        ("a.graph", "1 2\n2 3\n3 1\n", "format='edges'"),
        ("a.mtx", BANNER + "3 3 2\n1 2 1\n", "cut short"),
        ("a.mtx", BANNER + "3 3 2\n1 2 1\n2 3 1,5\n", "Line 4"),
        ("a.mtx", BANNER + "3 3 1\n0 2 1\n", "outside"),
        ("a.json", SAMPLES["d3.json"][:-9], "cut short"),
        ("a.json", '{"links": [{"source": 1}]}', "Entry 1 has an edge with no source or no target"),
        ("a.json", '{"nodes": [{"id": 1}, {"id": 1}], "links": []}', "Entry 2 repeats"),
        pytest.param("a.json", "[" * 1_000_000, "nested", id="deep JSON"),
        ("a.lgl", "a 1\n", "Line 1"),
        ("a.net", "*Vertices 2\n*States\n1 1", "'*States'"),
        ("a.sif", "a b\n", "format='edges'"),
    ],
)
def test_damaged_files_are_refused(refusal, name, text, phrase):
    assert phrase in refusal(text, name)
