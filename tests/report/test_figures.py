import io
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from scipy.spatial.distance import cdist, pdist

import coterie as ct
from coterie.cli import main
from coterie.io.content import Content
from coterie.report import arrangement, palette
from tests.graphs import karate
from tests.results import overlapping, trees, triangles


def drawn(function, *arguments, **options):
    ax = Figure(figsize=(6, 5), dpi=30).subplots()
    assert function(*arguments, ax=ax, **options) is ax
    ax.figure.savefig(io.BytesIO(), format="raw")
    return ax


def of_kind(ax, kind):
    return [each for each in ax.collections if isinstance(each, kind)]


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_the_dendrogram_has_the_heights_and_the_names():
    tree = triangles([r"$\nothing$", *"bcdefghi"])
    ax = drawn(tree.plot, k=3)
    upright = [line[0, 0] for line in ax.collections[0].get_segments() if line[0, 1] != line[1, 1]]
    assert sorted(upright) == tree.heights.tolist()
    assert [label.get_text() for label in ax.get_yticklabels()] == list(tree.nodes)
    assert len(np.unique(ax.collections[1].get_facecolors(), axis=0)) == 3
    assert ax.lines[0].get_xdata()[0] == 3
    folded = drawn(ct.plot.dendrogram, tree, leaves=3).get_yticklabels()
    assert [label.get_text() for label in folded] == ["c (3)", "d (3)", "g (3)"]


def test_the_matrix_shows_every_edge_in_the_order_of_the_tree():
    tree = ct.hierarchy(karate())
    order = arrangement.Branches.of(tree).order
    darkest = drawn(ct.plot.matrix, tree).images[0].get_array().min(axis=2)
    assert ((darkest < 0.8) == tree.graph.adjacency[order][:, order].toarray()).all()


def test_quality_is_the_modularity_of_each_cut():
    graph = karate()
    tree = ct.hierarchy(graph)
    ks, values = drawn(ct.plot.quality, tree).lines[0].get_data()
    expected = [nx.community.modularity(graph, tree.cut(int(k)).communities) for k in ks]
    assert ks.tolist() == list(range(1, 35))
    assert values == pytest.approx(expected)


def test_the_network_draws_each_node_and_edge_once():
    for result, options in (overlapping(), {}), ([["NA"], ["7"]], {"graph": triangles().graph}):
        ax = drawn(ct.plot.network, result, **options)
        assert len(ax.collections[-1].get_offsets()) == 9
        assert sum(len(each.get_segments()) for each in of_kind(ax, LineCollection)) == 11


def test_the_network_is_coloured_by_an_attribute_that_the_legend_names():
    tree, teams = triangles(list("abcdefghi")), ["$x$", "_y", None, "$x$", "_y", "$x$"] + ["z"] * 3
    graph = replace(tree.graph, attributes=pd.DataFrame({"$team": teams}))
    ax = drawn(ct.plot.network, tree := replace(tree, graph=graph), colour_by="$team")
    legend = ax.get_legend()
    assert legend_of(ax) == ["$x$ (3)", "z (3)", "_y (2)", "(no value) (1)"]
    assert not any(text.get_parse_math() for text in [legend.get_title(), *legend.get_texts()])
    inks = dict(zip(["$x$", "z", "_y", None], legend.legend_handles, strict=True))
    expected = [inks[teams[node]].get_color() for node in arrangement.Branches.of(tree).order]
    assert list(map(to_hex, ax.collections[-1].get_facecolors())) == expected
    assert legend_of(drawn(ct.plot.network, tree)) == ["#0 (3)", "#1 (3)", "#2 (3)"]
    assert drawn(ct.plot.network, tree, legend=False).get_legend() is None
    with pytest.raises(ct.CoterieError, match=r"no attribute 'team'.*\$team"):
        ct.plot.network(tree, colour_by="team")


def test_figures_use_lasting_numbers_and_colour_the_parts_of_an_opened_community(tmp_path):
    graph = nx.ring_of_cliques(4, 5)
    (tmp_path / "a.csv").write_text(
        "node,community\n" + "".join(f"{at},{at // 5 + 40}\n" for at in graph)
    )
    result = ct.detect(graph, previous=tmp_path / "a.csv")
    assert legend_of(drawn(ct.plot.network, result)) == [f"#{at} (5)" for at in range(40, 44)]
    assert ">43</td>" in result._repr_html_()
    opened = arrangement.Arrangement(Content.of(ct.hierarchy(graph), 1, max_size=5))
    assert len(set(opened.styles)) == 5


def test_a_legend_counts_the_communities_that_it_has_no_room_for():
    *named, rest = legend_of(drawn(ct.plot.network, ct.hierarchy(nx.path_graph(90)), 80))
    assert rest == f"and {80 - len(named)} more"


def test_signs_and_direction_are_drawn():
    arcs = [("a", "b", 1), ("b", "c", 1), ("b", "a", -1), ("d", "c", -1), ("c", "a", 1)]
    (graph := nx.DiGraph()).add_weighted_edges_from(arcs)
    groups = ct.Partition.of("abcd", [0, 0, 0, 1], graph=ct.read(graph))
    ax = drawn(ct.plot.network, groups)
    names = {tuple(label.xy): label.get_text() for label in ax.texts}
    found = []
    for lines, heads in zip(of_kind(ax, LineCollection), of_kind(ax, PolyCollection), strict=True):
        sign = -1 if to_hex(lines.get_color()[0]) == palette.NEGATIVE else 1
        ends = np.array(lines.get_segments())
        assert (heads.get_offsets() == ends[:, 1]).all()
        found += [(names[tuple(source)], names[tuple(target)], sign) for source, target in ends]
    assert sorted(found) == sorted(arcs)
    assert {"arc, to its target", "negative edge"} <= set(legend_of(ax))

    order = arrangement.Arrangement.of(groups).names
    red, _, blue = np.moveaxis(drawn(ct.plot.matrix, groups).images[0].get_array(), 2, 0)
    assert ((blue - red).round() == nx.to_numpy_array(graph, order)).all()


def test_modes_have_shapes_of_their_own():
    graph = ct.read(np.eye(3, 5) + np.eye(3, 5, 2), format="two-mode-matrix")
    ax = drawn(ct.plot.network, ct.Partition.of(graph.nodes, [0] * 8, graph=graph))
    assert [len(each.get_offsets()) for each in ax.collections[-2:]] == [3, 5]
    assert legend_of(ax)[-2:] == ["row", "column"]


def test_every_community_of_a_cover_has_its_colour_and_its_number():
    graph = ct.read(nx.complete_graph(5))
    ax = drawn(ct.plot.network, [range(5), range(4), range(3)], graph=graph, names=False)
    assert {label.get_text() for label in ax.texts} == {"#0", "#1", "#2"}
    slices = Counter(map(to_hex, ax.collections[-2].get_facecolors()))
    assert [slices[hue] for hue in palette.HUES[:3]] == [4, 4, 3]


def test_report_writes_the_figure_that_its_name_asks_for(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    triangles([r"$\nothing$", "a\x1bz", *"李defghi"]).save("tree")
    for name, start in ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<?xml"):
        assert main(["cut", "tree", "--report", name]) == 0
        assert (tmp_path / name).read_bytes().startswith(start)
    assert capsys.readouterr().err.count("font lacks some letters") == 2
    texts = set(ElementTree.parse("a.svg").getroot().itertext())
    assert {r"$\nothing$", "#2 (3)", "Network: 3 communities"} <= texts

    (tmp_path / "empty.csv").touch()  # refused only when it is read
    for command in "detect", "cut":
        capsys.readouterr()
        assert main([command, "empty.csv", "--report", "a.jpg"]) == 2
        assert ".png, .pdf" in capsys.readouterr().err
    with pytest.raises(ct.CoterieError, match=r"Name it b\.html"):
        triangles().write_page("b.png")


@pytest.mark.parametrize("most_nodes", [5000, 10])
def test_gexf_opens_on_the_same_picture(tmp_path, monkeypatch, most_nodes):
    monkeypatch.setattr(arrangement, "MOST_NODES", most_nodes)
    monkeypatch.setattr(arrangement, "MOST_BUBBLES", 3)
    tree = ct.hierarchy(karate())
    tree.write(tmp_path / "a.gexf", k=4)
    nodes = nx.read_gexf(tmp_path / "a.gexf", node_type=int).nodes
    looks = [nodes[tree.nodes[node]]["viz"] for node in arrangement.Branches.of(tree).order]
    points = np.array([(each["position"]["x"], each["position"]["y"]) for each in looks]) / 20
    colours = ["#{r:02x}{g:02x}{b:02x}".format(**each["color"]) for each in looks]
    ax = drawn(ct.plot.network, tree, 4)
    assert pdist(points).min() > 1
    if most_nodes > 34:
        markers = of_kind(ax, PathCollection)
        nearest = cdist(np.vstack([each.get_offsets() for each in markers]), points)
        assert nearest.min(axis=0).max() < 1e-3
        fills = [to_hex(fill) for each in markers for fill in each.get_facecolors()]
        assert colours == [fills[marker] for marker in nearest.argmin(axis=0)]
        return
    markers = ax.collections[-1]
    for disc, colour in zip(markers.get_paths(), markers.get_facecolors(), strict=True):
        assert disc.contains_points(points).tolist() == [each == to_hex(colour) for each in colours]


def test_a_large_network_is_drawn_as_bubbles(monkeypatch):
    monkeypatch.setattr(arrangement, "MOST_NODES", 10)
    ax = drawn(ct.plot.network, ct.hierarchy(karate()), 4)
    assert len(ax.collections[-1].get_paths()) == 4


@settings(max_examples=6)
@given(trees(st.integers(0, 50)))
@pytest.mark.filterwarnings("error")
def test_any_tree_can_be_drawn(tree):
    for function in ct.plot.dendrogram, ct.plot.network, ct.plot.matrix, ct.plot.quality:
        assert np.isfinite(drawn(function, tree).viewLim.bounds).all()


@pytest.mark.parametrize(
    ("function", "subject", "cure"),
    [
        ("dendrogram", overlapping(), "coterie.hierarchy"),
        ("network", triangles().graph, "coterie.detect"),
        ("matrix", ct.Partition.of("ab", [0, 1]), "`graph`"),
    ],
)
def test_what_cannot_be_drawn_is_refused(function, subject, cure):
    with pytest.raises(ct.CoterieError, match=cure):
        getattr(ct.plot, function)(subject)
