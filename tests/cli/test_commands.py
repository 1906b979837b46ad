import json
import re
from io import StringIO
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import coterie as ct


def test_the_summary_tells_what_was_read_cleaned_and_found(coterie):
    Path("ring.csv").write_text(Path("ring.csv").read_text() + "n0,n0\nn0,n1\nalone,alone\n")
    status, out, err = coterie("detect ring.csv")
    assert (status, err) == (0, "")
    for phrase in (
        "ring.csv",
        "2 loops dropped, 1 repeated row added up",
        "21 nodes, 44 weighted edges, 2 components",
        "nested, seed 0",
        "The structure is real.",
        "Independent runs agree at 1.00",
        "k = 4 (recommended, stability 1.00)",
        "5 communities (unlinked pieces set apart), modularity 0.6",
    ):
        assert phrase in out
    assert re.search(r"^0 +5 +100% +2\.5% +n0, n1, n2$", out, re.MULTILINE)


def test_a_table_on_standard_output_has_it_to_itself(coterie):
    _, out, err = coterie("detect karate -k 3 --seed 2 -o -")
    table, tree = pd.read_csv(StringIO(out)), ct.hierarchy("karate", k=3, seed=2)
    assert list(table) == ["node", "community", *(f"level_{k}" for k in tree.levels)]
    assert table["community"].tolist() == tree.cut().labels.tolist()
    assert "3 communities" in err


def test_cut_gives_what_detect_gave(coterie):
    first = coterie("detect ring.csv --confidence --save tree -o a.csv -o a.nwk --json")
    second = coterie("cut tree --confidence -o b.txt --output-format csv --json")
    assert Path("a.csv").read_text() == Path("b.txt").read_text()
    assert json.loads(first.out) | {"written": ["b.txt"]} == json.loads(second.out)
    assert "confidence" in pd.read_csv("a.csv")
    out = coterie("cut tree -k 7").out
    assert "7 communities, modularity" in out and "Stability" in out and "on average" in out


def test_min_size_reaches_the_cut(coterie):
    coterie("detect karate --save tree")
    expected = ct.hierarchy("karate").cut(min_size=8).sizes.tolist()
    for command in ("detect karate", "cut tree"):
        summary = json.loads(coterie(f"{command} --min-size 8 --json").out)
        assert [row["size"] for row in summary["communities"]] == expected


def test_strays_are_marked(coterie):
    graph = nx.karate_club_graph()
    graph.add_edges_from([("a", "b")])
    nx.write_edgelist(graph, "club.txt", data=False)
    assert "Strays" in coterie("detect club.txt -k 2 -o out.csv").out
    assert pd.read_csv("out.csv").query("stray")["node"].tolist() == ["a", "b"]


def test_noise_is_called_noise(coterie):
    nx.write_edgelist(nx.gnm_random_graph(200, 1200, seed=1), "noise.txt", data=False)
    out = coterie("detect noise.txt").out
    assert "1 community" in out and ct.hierarchy("noise.txt").verdict.reason in out


@pytest.mark.parametrize("options", ["", "-k 3"])
def test_noise_gets_no_confidence_and_no_stability(coterie, options):
    nx.write_edgelist(nx.gnm_random_graph(200, 1200, seed=1), "noise.txt", data=False)
    command = f"detect noise.txt --confidence {options}"
    out = coterie(command).out
    assert "No community structure" in out and "Confidence" not in out and "Stability" not in out
    summary = json.loads(coterie(f"{command} --json").out)
    assert not {"mean_confidence", "uncertain_nodes"} & summary.keys()
    assert not summary["level_stability"]
    assert not any("stability" in row for row in summary["communities"])
    tree = ct.hierarchy("noise.txt", confidence=True)
    assert "Stability" not in tree._repr_html_() + tree.cut()._repr_html_()


@pytest.mark.parametrize("report", ["a.svg", "a.html"])
def test_a_report_names_the_method_as_it_was_asked_for(coterie, report):
    coterie(f"detect ring.csv --report {report}")
    text = Path(report).read_text(encoding="utf-8")
    assert "nested, seed 0" in text and "confidence=True" not in text
    coterie(f"detect ring.csv --confidence --report {report}")
    assert "nested(confidence=True), seed 0" in Path(report).read_text(encoding="utf-8")


def test_partial_and_overlapping_truths_are_scored(coterie):
    rows = "".join(f"n{node},{node // 5}\n" for node in range(12))
    Path("truth.csv").write_text(rows)
    assert "ARI 1.000, NMI 1.000, AMI 1.000 against 3 groups on 12 of 20 nodes" in (
        coterie("detect ring.csv --truth truth.csv").out
    )
    Path("truth.csv").write_text(rows + "n0,1\n")
    truth = json.loads(coterie("detect ring.csv --truth truth.csv --json").out)["truth"]
    assert truth["overlapping"] and 0.5 < truth["onmi"] < 1


def test_a_cover_is_summed_up(coterie):
    Path("bow.csv").write_text("a,b\nb,c\nc,a\nc,d\nd,e\ne,c\ne,f\n")
    out = coterie(["detect", "bow.csv", "-m", "kclique(clique_size=3)", "-o", "out.csv"]).out
    assert "1 node in several, 1 node in none" in out and "overlapping modularity" in out
    assert len(pd.read_csv("out.csv")) == 7


def test_football_by_the_conferences(coterie, shared):
    stem = shared / "data" / "labelled" / "football"
    assert coterie(["detect", f"{stem}.edges.tsv", "-k", "12", "-o", "out.csv"]).status == 0
    assert ct.metrics.ari("out.csv", f"{stem}.labels.tsv") >= 0.88


def test_info_takes_the_reading_options(coterie):
    Path("a.csv").write_bytes("when;x;y;n\n1;Zoë;Al;2\n2;Al;Bo;4\n".encode("latin-1"))
    Path("nodes.csv").write_text("id,team\nAl,red\nCy,blue\n")
    command = "info a.csv --source x --target y --encoding latin-1 --nodes nodes.csv"
    out = coterie(f"{command} --weight n").out
    for phrase in ("weight = n", "4 nodes, 2 weighted edges", "2 to 4, median 3", "Zoë", "team"):
        assert phrase in out
    assert json.loads(coterie(f"{command} --weight none --json").out)["graph"]["weighted"] is False
    assert "--encoding" in coterie("info a.csv").err


def test_a_two_mode_graph_is_pointed_out(coterie):
    nx.write_edgelist(nx.davis_southern_women_graph(), "a.csv", delimiter=",", data=False)
    assert "two-mode" in coterie("detect a.csv").out


@pytest.mark.parametrize(
    ("command", "settings"),
    [
        ("sbm --sizes 20,9 --p-in 0.1 --p-out 0", {"sizes": [20, 9], "p_in": 0.1, "p_out": 0}),
        ("lfr -n 80 --mu 0.2 --overlapping", {"n": 80, "mu": 0.2, "overlapping": True}),
    ],
)
def test_generate_writes_the_edges_and_the_truth(coterie, command, settings):
    assert coterie(f"generate {command} --seed 3 -o g.tsv").status == 0
    graph, truth = getattr(ct.generators, command[:3])(seed=3, **settings)
    again = ct.read("g.tsv")
    assert (again.n_nodes, again.n_edges) == (graph.n_nodes, graph.n_edges)
    groups = pd.read_csv("g.truth.tsv", sep="\t").groupby("community")["node"]
    assert groups.apply(sorted).tolist() == truth.communities
    assert (
        coterie(f"generate {command} --seed 3").out.replace(",", "\t") == Path("g.tsv").read_text()
    )


def test_methods_lists_filters_and_describes(coterie):
    def names(options):
        return [entry["name"] for entry in json.loads(coterie(f"methods --json {options}").out)]

    catalogue = ct.methods()
    assert names("") == [method.name for method in catalogue]
    assert names("--trait overlapping --trait weighted") == [
        method.name for method in catalogue if method.overlapping and method.weighted
    ]
    assert names("--family inference") == [m.name for m in catalogue if m.family == "inference"]
    assert "ward" in names("--family linkages") and "ppmi" in names("--components")
    assert {"leiden", "node2vec"} <= set(coterie("methods").out.split())
    assert "inflation" in coterie("methods mcl").out and "gini" in coterie("methods genie").out
