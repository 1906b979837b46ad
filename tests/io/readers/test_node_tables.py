import networkx as nx
import pandas as pd
import pytest

import coterie as ct
from coterie.io import read_groups

EDGES = "a,b\nb,c\n"


@pytest.mark.parametrize(
    "text",
    [
        "Id,age,zip\nc,3,007\nd,4,008\na,1,009",
        "id,age,zip\nc,3,007\nd,4,008\na,1,009\nTotal,8,",
        "age;zip;name\n3;007;c\n4;008;d\n1;009;a",
        '"age" "zip"\n"c" 3 "007"\n"d" 4 "008"\n"a" 1 "009"',
        "id,age,zip\nc,3,007\nd,4,008\na,1,009\nb,NA,",
        "Our people\n\nwho,age,zip\nc,3,007\nd,4,008\na,1,009",
        ",who,age,zip\n0,c,3,007\n1,d,4,008\n2,a,1,009",
    ],
)
def test_a_node_table_adds_nodes_and_attributes(read, write, text):
    graph = read(EDGES, nodes=write(text, "nodes.csv"))
    assert (graph.nodes, graph.n_edges, graph.adjacency.shape) == (tuple("abcd"), 2, (4, 4))
    assert graph.attributes.fillna(0).to_dict("list") == {
        "age": [1, 0, 3, 4],
        "zip": ["009", 0, "007", "008"],
    }


@pytest.mark.parametrize(
    ("text", "decimal"),
    [
        ("id,size\na,.5\nb,1.2e3\nc,1e-05", None),
        ("id;size\na;0,5\nb;1.200\nc;1e-05", None),
        ('id,size\na,0.5\nb,"1,200"\nc,0.00001', "."),
    ],
)
def test_attributes_are_numbers_however_they_are_written(read, write, text, decimal):
    graph = read(EDGES, nodes=write(text, "nodes.csv"), decimal=decimal)
    assert graph.attributes["size"].tolist() == [0.5, 1200, 1e-5]


def test_columns_with_one_title_are_both_kept(read, write):
    graph = read(EDGES, nodes=write("id,x,x\na,1,2", "nodes.csv"))
    assert graph.attributes.iloc[0].to_dict() == {"x (2)": 1, "x (3)": 2}


@pytest.mark.parametrize("text", ["Di Poe\na\nb", "name\nDi Poe", "Di Poe"])
def test_a_plain_list_of_names(read, write, text):
    graph = read(EDGES, nodes=write(text, "nodes.txt"))
    assert (graph.nodes, graph.attributes) == (("a", "b", "c", "Di Poe"), None)


def test_nodes_from_a_frame_or_for_integer_nodes(read, write):
    frame = pd.DataFrame({"age": [4, 1]}, index=["d", "a"])
    assert read(EDGES, nodes=frame).attributes["age"].fillna(0).tolist() == [1, 0, 0, 4]
    assert ct.read(nx.path_graph(2), nodes=write("0\n1\n2", "nodes.txt")).nodes == (0, 1, 2)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("id,age\na,1\na,2", "Line 3 repeats"),
        ("id,age\nx,1", "None of"),
        ("id,x\na,1\n,2", "Line 3"),
        ("id;x\na;7\nb;1.200", "decimal="),
    ],
)
def test_faulty_node_tables_are_refused(refusal, write, text, phrase):
    assert phrase in refusal(EDGES, nodes=write(text, "nodes.csv"))


@pytest.mark.parametrize("graph", [None, nx.path_graph(5)])
@pytest.mark.parametrize(
    "text",
    [
        "0\tx\n1\tx\n2\tx\n3\ty",
        "0 7\n1 7\n2 7\n3 8",
        "node,community,level_2\n0,0,0\n1,0,1\n2,0,1\n3,1,1\n4,,",
        "Class;Id\nx;0\nx;1\nx;2\ny;3",
        "Id,Label,modularity_class\n0,a,5\n1,b,5\n2,c,5\n3,d,6",
        "wer,wo\n0,x\n1,x\n2,x\n3,y",
        "Known groups\n\nnode,group\n0,x\n1,x\n2,x\n3,y\n3,y",
        "0 1 2\n3",
        "circle0\t0\t1\t2\ncircle1\t3",
    ],
)
def test_groups_on_just_the_labelled_nodes(write, text, graph):
    truth = read_groups(write(text), graph and ct.read(graph))
    assert isinstance(truth, ct.Partition)
    assert truth.communities == ([[0, 1, 2], [3]] if graph else [["0", "1", "2"], ["3"]])


@pytest.mark.parametrize("text", ["a,1\nb,1\nb,2\nc,2", "a\t1\nb\t1 2\nc\t2", "a 1\nb 1 2\nc 2"])
def test_overlapping_groups(write, text):
    truth = read_groups(write(text))
    assert isinstance(truth, ct.Cover) and truth.communities == [["a", "b"], ["b", "c"]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.csv", '"","name","group"\n"1","A a","x"\n"2","b\'","x"\n"3","c","y"\n"4","d",NA'),
        ("codes.csv", "node,group\nA a,NA\nb',NA\nc,EU"),
        ("pasted.csv", "node,group\nA\xa0a,x\nb\u2019,x\nc,y"),
        ("reversed.csv", "x,A a\nx,b'\ny,c"),
        ("columns.csv", "Red,Blue\nA a,c\nb',"),
        ("seurat.csv", ",orig.ident,seurat_clusters\nA a,s,0\nb',s,0\nc,s,1"),
        ("sets.gmt", "ONE\tsome words\tA a\tb'\tp\tq\tr\nTWO\td\tc\ts\tt"),
    ],
)
def test_groups_as_people_save_them(read, write, name, text):
    truth = read_groups(write(text, name), read("A a,b'\nb',c\nc,d"))
    assert truth.to_sets() == [{"A a", "b'"}, {"c"}]


def test_the_graph_shows_that_spaces_are_inside_names(read, write):
    graph = read("A a,B b\nc,d\ne,f\nf,G g")
    truth = read_groups(write("A a\tB b\tc\nd\te\tf\tG g"), graph)
    assert truth.to_sets() == [{"d", "e", "f", "G g"}, {"A a", "B b", "c"}]


def test_a_cell_may_list_groups_but_a_path_is_one(write):
    assert read_groups(write("node,group\na,x\nb,x;y\nc,y")).communities == [["a", "b"], ["b", "c"]]
    assert isinstance(read_groups(write("node,group\na,x\nb,x;y\nc,x;z")), ct.Partition)


def test_a_pajek_partition_follows_the_vertices(read, write):
    graph = read("*Vertices 3\n1 c\n2 a\n3 b\n*Edges\n1 2")
    truth = read_groups(write("*Vertices 3\n1\n2\n2", "groups.clu"), graph)
    assert truth.communities == [["a", "b"], ["c"]]
    with pytest.raises(ct.CoterieError, match="2 vertices"):
        read_groups(write("*Vertices 2\n1\n2", "groups.clu"), graph)


def test_groups_from_memory():
    graph, labels = ct.read(nx.path_graph(3)), {0: "x", 1: "x", 2: "y"}
    frame = pd.DataFrame({"node": ["0", "1", "2"], "group": list("xxy")})
    for groups in (labels, pd.Series(labels), frame):
        assert read_groups(groups, graph).communities == [[0, 1], [2]]


def test_groups_may_use_the_ids_of_a_graph_file(read, write):
    graph = read('graph [ node [ id 1 label "a" ] node [ id 2 label "b" ] ]')
    assert read_groups(write("1,x\n2,y"), graph).communities == [["a"], ["b"]]


def test_names_outside_the_graph_are_counted(read, write):
    graph = read(EDGES)
    truth = read_groups(write("z,x\na,x\nb,y"), graph)
    assert truth.nodes == ("a", "b") and "1 ('z')" in truth.notes[0]
    with pytest.raises(ct.CoterieError, match="None of the names"):
        read_groups(write("y,x\nz,x"), graph)


@pytest.mark.parametrize("text", ["node,group\n", "x\ny\nz", "id,age,height\na,1,2\nb,3,4"])
def test_tables_without_groups_are_refused(write, text):
    with pytest.raises(ct.CoterieError):
        read_groups(write(text))


@pytest.mark.parametrize(
    ("names", "notes"),
    [
        ("abc", []),
        ("abcd", ["Nodes added by the node table: 1 ('d')."]),
        ("ab", ["Nodes that the node table lacks: 1."]),
    ],
)
def test_a_node_table_is_noted_only_where_it_differs_from_the_graph(read, write, names, notes):
    graph = read(EDGES, nodes=write("\n".join(["id", *names]), "nodes.csv"))
    assert [note for note in graph.reading.notes if "node table" in note] == notes


def test_a_file_of_features_in_another_encoding_names_no_option(read, write):
    features = write("id,x\na,1\nJosé,2\n".encode("cp1252"), "features.csv")
    with pytest.raises(ct.CoterieError, match=r"Line 3 is not UTF-8 text\. Save it as UTF-8\.$"):
        ct.detect(read(EDGES), features=features)
