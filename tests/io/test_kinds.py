"""Direction, signs, layers and modes, from the input to the graph and back out."""

from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from coterie.io.exports import to_igraph, to_networkx
from coterie.metrics.kind_summary import kind_summary

COLUMNS = ["source", "target", "weight", "layer"]
ROWS = [
    ("a", "b", 2, "work"),
    ("b", "a", 1, "work"),
    ("a", "b", 1, "=play"),
    ("c", "b", -3, "work"),
]
VISITS = pd.DataFrame({"person": [1, 1, 2, 3, 3], "event": [1, 2, 1, 3, 4]})


def edges_of(graph):
    sources, targets, weights, directed, layers = graph.edges
    ends = zip(graph.nodes.array[sources], graph.nodes.array[targets], strict=True)
    layers = layers.tolist() if layers else [None] * len(weights)
    return {
        (*(pair if directed else sorted(pair)), layer): weight
        for pair, layer, weight in zip(ends, layers, weights, strict=True)
    }


def table(text, tmp_path, name="ties.csv", **options):
    (tmp_path / name).write_text(text)
    return ct.read(tmp_path / name, **options)


ENDS = st.sampled_from("abcd")


@given(
    st.lists(st.tuples(ENDS, ENDS, st.integers(-3, 3), st.sampled_from("xy")), min_size=1),
    st.booleans(),
)
def test_rows_add_up_as_in_a_plain_loop(rows, directed):
    rows = [*rows, ("a", "e", 1, "x")]  # so that the whole is not symmetric
    graph = ct.read(pd.DataFrame(rows, columns=COLUMNS), directed=directed)
    sums, net = Counter(), np.zeros((graph.n_nodes,) * 2)
    for source, target, weight, layer in (row for row in rows if row[0] != row[1]):
        sums[*((source, target) if directed else sorted((source, target))), layer] += weight
        net[graph.nodes.index(source), graph.nodes.index(target)] += weight
    assert edges_of(graph) == {edge: weight for edge, weight in sums.items() if weight}
    assert (graph.adjacency.toarray() == (net + net.T).clip(0)).all()
    assert (graph.adjacency.data > 0).all()


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx", "parquet", "graphml", "gexf"])
def test_every_export_writes_them_back(tmp_path, extension, directed):
    graph = ct.read(pd.DataFrame(ROWS, columns=COLUMNS), directed=directed)
    ct.write(graph, path := tmp_path / f"ties.{extension}")
    for subject in (path, to_networkx(graph), to_igraph(graph)):
        again = ct.read(subject)
        assert again.directed == directed and edges_of(again) == edges_of(graph)
    if reader := {"graphml": nx.read_graphml, "gexf": nx.read_gexf}.get(extension):
        assert edges_of(ct.read(reader(path))) == edges_of(graph)


@pytest.mark.parametrize(
    ("name", "text", "directed"),
    [
        ("a.gml", "graph [ directed 1 edge [ source 2 target 1 ] ]", True),
        ("a.gml", "graph [ edge [ source 2 target 1 ] ]", False),
        ("a.net", "*Vertices 2\n*Arcs\n2 1", True),
        ("a.net", "*Vertices 2\n*Arcs\n*Edges\n2 1", False),
        ("a.json", '{"directed": true, "links": [{"source": "2", "target": "1"}]}', True),
        ("a.json", '{"links": [{"source": "2", "target": "1"}]}', False),
        ("a.csv", "Source,Target,Type\n2,1,Directed", True),
        ("a.csv", "Source,Target,Type\n2,1,Undirected", False),
        ("a.csv", "source,target\n2,1", False),
        ("out.a", "% asym unweighted\n2 1", True),
    ],
)
def test_the_format_says_whether_it_is_directed(tmp_path, name, text, directed):
    graph = table(text, tmp_path, name)
    assert edges_of(graph) == {(*("21" if directed else "12"), None): 1}
    assert table(text, tmp_path, name, directed=not directed).directed != directed


def test_an_undirected_edge_among_arcs_goes_both_ways(tmp_path):
    graph = table("*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3", tmp_path, "a.net")
    assert set(to_networkx(graph).edges) == {("1", "2"), ("2", "3"), ("3", "2")}


def test_reciprocal_ties_are_no_repeated_rows():
    digraph = nx.gnp_random_graph(20, 0.3, seed=0, directed=True)
    graph = ct.read(digraph)
    assert graph.reading.repeats == 0
    assert 2 * graph.reading.both_ways == round(nx.reciprocity(digraph) * digraph.size())
    back = ct.detect(graph).to_networkx()
    assert type(back) is nx.DiGraph and set(back.edges) == set(digraph.edges)


@pytest.mark.parametrize("signs", [("+", "-"), ("1", "-1"), ("Positive", "NEG"), ("+1.0", "−1")])
def test_a_column_of_signs(tmp_path, signs):
    text = "who,whom,sign,weight\na,b,{},2\nb,c,{},3".format(*signs)
    assert list(edges_of(table(text, tmp_path)).values()) == [2, -3]
    assert list(edges_of(table(text, tmp_path, weight=False)).values()) == [1, -1]


@pytest.mark.parametrize(
    ("text", "options", "complaint"),
    [
        ("source,target,sign\na,b,+\nb,c,-\nc,d,odd", {}, "Line 4 has the sign 'odd'"),
        ("source,target,sign\na,b,+\nb,c,", {}, "Line 3 has no sign"),
        ("source,target,sign\na,b,1\nb,c,0", {}, "0 may mean"),
        ("source,target,sign,weight\na,b,+,-2", {}, "Line 2 has the sign +"),
        ("source,target\na,b", {"layer": "x"}, "no layers"),
        ("source,target,layer\na,b,x", {"layer": "y"}, "no layer 'y'"),
        ("source,target,tie\na,b,x", {"layer_column": "ti"}, "no column 'ti'"),
        ("source,target\na,b", {"layer_column": "target"}, "column of their own"),
    ],
)
def test_mistakes_are_refused(tmp_path, text, options, complaint):
    with pytest.raises(ct.CoterieError, match=complaint):
        table(text, tmp_path, **options)


def test_layers_are_found_named_picked_or_ignored(tmp_path):
    text = "head,relation,tail,year\na,likes,b,1\nb,helps,c,2\na,,c,2"
    assert table(text, tmp_path).layers == ("(blank)", "helps", "likes")
    assert table(text, tmp_path, layer_column="year").layers == ("1", "2")
    assert table(text, tmp_path, layer_column=False).layers == ()
    assert edges_of(table(text, tmp_path, layer="Helps")) == {("b", "c", None): 1}


def test_each_layers_modularity_is_that_of_networkx():
    layers = {"club": nx.karate_club_graph(), "ring": nx.cycle_graph(34)}
    multigraph = nx.MultiGraph()
    for name, layer in layers.items():
        multigraph.add_edges_from(layer.edges(data=True), layer=name)
    result = ct.detect(multigraph)
    for each in kind_summary(result.graph, result.labels)["layers"]:
        layer = layers[each["name"]]
        assert each["edges"] == layer.size()
        assert each["modularity"] == pytest.approx(nx.community.modularity(layer, result.to_sets()))


def test_a_correlation_matrix_counts_each_pair_once():
    matrix = np.corrcoef(np.random.default_rng(0).normal(size=(30, 9)))
    assert (matrix != matrix.T).any()
    graph = ct.read(matrix)
    assert graph.signed and not graph.directed
    assert np.allclose(graph.adjacency.toarray(), matrix.clip(0) - np.eye(30))


@pytest.mark.parametrize("reader", [pd.read_csv, pd.read_parquet, pd.read_excel])
@pytest.mark.parametrize("overlap", [False, True])
def test_two_mode_results_join_back(tmp_path, reader, overlap):
    result = ct.detect(ct.read(VISITS, format="two-mode-edges"), overlap=overlap)
    result.write(path := tmp_path / f"out.{reader.__name__[5:].replace('excel', 'xlsx')}")
    for frame in (result.to_frame(), reader(path)):
        ids = frame.astype({"id": int}).groupby("mode")["id"].agg(set)
        assert ids.to_dict() == {title: set(column) for title, column in VISITS.items()}
    assert ct.io.read_groups(path, result.graph).communities == result.communities


def test_modes_are_noticed_declared_and_written_back(tmp_path):
    davis = nx.davis_southern_women_graph()
    edges = nx.to_pandas_edgelist(davis, "woman", "event")
    for subject in (edges, pd.crosstab(edges["woman"], edges["event"])):
        assert kind_summary(ct.read(subject))["modes"] == {"woman": 18, "event": 14}
    assert kind_summary(ct.read(davis))["modes"] == {"row": 18, "column": 14}
    assert ct.read(edges[:3]).modes is None
    ct.write(ct.read(edges), tmp_path / "davis.graphml")
    assert kind_summary(ct.read(tmp_path / "davis.graphml"))["modes"] == {"woman": 18, "event": 14}
    larger = ct.read(edges, nodes=pd.DataFrame({"node": ["Zoe"]}))
    assert ct.detect(larger).to_frame()["mode"].isna().sum() == 1
