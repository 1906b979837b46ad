"""version_1.sql was written by the first release. It is never to be made anew."""

import sqlite3
from contextlib import closing
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from coterie.study.packed_graph import PackedGraph
from coterie.study.schema import connect
from tests.graphs import as_sets, small_graphs

STUDY = {
    "name": "pinned",
    "seed": 7,
    "methods": ["ppmi+average", "kclique(clique_size=3)", "kmeans(k=99)"],
    "graphs": [{"files": "bow.csv"}, {"generator": "sbm", "n": 12, "k": 2, "p_in": 0.9}],
}
FILES = {
    "bow.csv": "a,b,1\nb,c,1\na,c,1\nc,007,2.5\nc,é,2.5\n007,é,2.5\n",
    "bow.truth.csv": "node,group\na,x\nb,x\né,y\n",
}


@pytest.fixture
def old(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as database:
        database.executescript(Path(__file__).with_name("version_1.sql").read_text("utf-8"))
    return tmp_path / "old.sqlite"


def test_a_file_of_version_1_opens(old):
    with ct.study.Results(old) as results:
        assert (results.name, results.methods) == ("pinned", STUDY["methods"])
        bow, blocks = results.graphs()
        assert (bow.graph.nodes, bow.n_edges) == (("a", "b", "c", "007", "é"), 6)
        assert bow.graph.strengths.tolist() == [2, 2, 7, 5, 5]
        assert bow.truth.communities == [["a", "b"], ["é"]]
        tree, cliques, refused = bow.rows()
        assert as_sets(tree.result) == as_sets([["c", "007", "é"], ["a"], ["b"]])
        assert as_sets(cliques.result) == as_sets([["c", "007", "é"], ["a", "b", "c"]])
        assert (tree.ari, cliques.parameters) == (0, {"clique_size": 3})
        assert (refused.status, refused.result) == ("refused", None)
        assert (blocks.generator, blocks.settings["n"], blocks.truth.k) == ("sbm", 12, 2)


def test_its_study_is_known_again_and_needs_no_work(old, monkeypatch):
    monkeypatch.chdir(old.parent)
    for name, text in FILES.items():
        Path(name).write_bytes(text.encode())
    status = ct.study.run(STUDY, old)
    assert (status.ran, status.set_aside, status.finished) == (0, 0, {"ok": 4, "refused": 2})


@pytest.mark.parametrize(
    ("name", "settings", "is_reused"),
    [
        ("clusterone(min_density=0.3)", {}, False),  # its algorithm has changed
        ("kclique", {}, False),  # its criterion has
        ("kclique", {"criterion": "modularity"}, True),
        ("hope+ward", {}, False),
        ("hope+ward", {"distance": "euclidean"}, True),
        ("node2vec+ward", {}, True),
    ],
)
def test_old_results_are_set_aside_if_the_method_would_now_answer_otherwise(
    old, name, settings, is_reused
):
    with closing(sqlite3.connect(old)) as database, database:
        database.execute("UPDATE methods SET name = ? WHERE id = 2", (name,))
    study = STUDY | settings | {"methods": [name], "graphs": STUDY["graphs"][1:]}
    status = ct.study.run(study, old)
    assert (status.ran, status.set_aside) == ((0, 5) if is_reused else (1, 6))
    assert ct.study.run(study, old).ran == 0


def test_a_study_says_what_its_graphs_held_that_no_method_saw(tmp_path, old):
    ring = nx.ring_of_cliques(3, 4)
    layered = nx.to_pandas_edgelist(ring).assign(layer=["x", "y", "z"] * 7)
    graphs = {"plain": ring, "arcs": nx.DiGraph(ring), "layered": layered}
    study = {"methods": "louvain", "graphs": [{"objects": graphs}]}
    direction, layers = ct.study.run(study, old, workers=1).notes
    assert "the direction of 1 graph, such as arcs." in direction
    assert "the layers of 1 graph, such as layered." in layers
    page, *_ = ct.study.report(old, tmp_path / "report")
    assert direction in page.read_text("utf-8")
    study["graphs"] = [{"objects": {"plain": ring}}]
    assert ct.study.run(study, old).notes == []


def test_reading_leaves_an_old_file_as_it_was(old):
    before = old.read_bytes()
    assert len(ct.study.to_frame(old)) == 6 and ct.study.status(old).notes == []
    assert old.read_bytes() == before


def test_the_path_is_never_made_a_uri(tmp_path, monkeypatch):
    # This is what Windows makes of \\server\share, and SQLite refuses the server's name.
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server{path.as_posix()}")
    monkeypatch.chdir(tmp_path)
    for name in ("50% #1.sqlite", "é.sqlite"):
        connect(Path(name), create=True).close()
        connect(Path(name)).close()
        assert (tmp_path / name).stat().st_size


def test_the_layout_changes_only_with_the_version(old, tmp_path):
    layouts = []
    for path in (old, tmp_path / "new.sqlite"):
        with closing(connect(path, create=True)) as database:
            queries = "SELECT sql FROM sqlite_master ORDER BY name", "PRAGMA user_version"
            layouts.append([database.execute(query).fetchall() for query in queries])
    assert layouts[0] == layouts[1]


def test_a_later_version_is_refused(old):
    with closing(sqlite3.connect(old)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(ct.CoterieError, match="Upgrade"):
        ct.study.Results(old)


@given(small_graphs(), st.data())
def test_a_graph_and_any_partial_truth_come_back(network, data):
    graph = ct.read(network)
    pairs = st.lists(st.tuples(st.sampled_from(graph.nodes), st.integers(0, 3)), min_size=1)
    pairs = data.draw(pairs)
    nodes = list(dict.fromkeys(node for node, _ in pairs))
    groups = [[nodes.index(node) for node, at in pairs if at == group] for group in range(4)]
    for truth in (ct.Cover.of(nodes, groups), ct.Partition.of(nodes, list(dict(pairs).values()))):
        back, known = PackedGraph.of(graph, truth).unpack()
        assert (back.nodes, known, set(known.nodes)) == (graph.nodes, truth, set(nodes))
        for part in ("indptr", "indices", "data"):
            ours, theirs = getattr(back.adjacency, part), getattr(graph.adjacency, part)
            assert np.array_equal(ours, theirs) and ours.dtype == theirs.dtype
