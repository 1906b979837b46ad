import html
import json
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import coterie as ct
from coterie.report.map import FILES
from coterie.study import Outcome
from tests.asn.studies import CLANS, clannish, study

pytestmark = pytest.mark.filterwarnings("error")


def test_map_writes_every_file_and_alternatives_reads_the_folder(coterie):
    def answer(method, trial, graph, truth):
        if method == "hlc" and truth is None:
            return Outcome(status="error", cause="=1+1")
        return clannish(method, trial, graph, truth)

    study(Path("results.sqlite"), answer)
    status, out, err = coterie("map results.sqlite -o new/map --resamples 5")
    assert (status, err) == (0, "")
    assert "18 methods on 8 synthetic and 4 real graphs" in out
    assert "4 error" in out
    folder = Path("new/map")
    assert {path.name for path in folder.iterdir()} == set(FILES)
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in folder.glob("*.png"))
    assert pd.read_csv(folder / "failures.csv").iloc[0].tolist()[3:] == ["'=real0", "'=1+1"]

    found, graph = ct.asn.load_map(folder), nx.read_graphml(folder / "map.graphml")
    assert list(graph) == found.methods
    assert (
        graph.number_of_edges() == len(found.edges) == pd.read_csv(folder / "pairs.csv").kept.sum()
    )
    assert all(graph[edge.source][edge.target]["weight"] == edge.weight for edge in found.edges)
    assert set(nx.read_graphml(folder / "category.graphml")) == set(CLANS[2])

    listed = json.loads(coterie("alternatives kmeans --study new/map --json").out)
    assert {each["method"] for each in listed} == set(CLANS[1]) - {"kmeans"}
    assert listed == json.loads(coterie("alternatives kmeans --study results.sqlite --json").out)
    assert "No faster method" in coterie("alternatives leiden --faster --study new/map").out


@pytest.mark.parametrize("options", ["", "--delta 1000 --ties random --variant SUM"])
def test_the_smallest_study_gets_a_map_that_says_what_it_lacks(coterie, options):
    study(Path("results.sqlite"), methods=["leiden", "tabu"], synthetic=0, real=1)
    status, out, _ = coterie(f"map results.sqlite -o map --resamples 2 --json {options}")
    findings = json.loads(out)
    assert status == 0
    assert findings == json.loads(Path("map/findings.json").read_text())
    assert findings["network"]["edges"] == (0 if options else 1)
    assert findings["category"] is findings["with_truth"] is findings["path_test"] is None
    assert "no ground truth" in " ".join(findings["notes"])
    assert pd.read_csv("map/table-3.csv").empty


@pytest.mark.parametrize(
    ("name", "start"), [("a.html", b"<!doctype"), ("a.PDF", b"%PDF"), ("a.svg", b"<?xml")]
)
def test_the_shipped_map_is_written_as_its_suffix_says(coterie, name, start):
    assert coterie(f"map --report {name}") == (0, f"Wrote  {name}\n", "")
    assert Path(name).read_bytes().startswith(start)


def test_the_maps_warnings_are_in_all_that_shows_it(coterie):
    def answer(method, trial, graph, truth):
        if method == "louvain" and truth is None:
            return Outcome(status="timeout", cause="Slow.", time_limit=100)
        return None if method == "tabu" and truth else clannish(method, trial, graph, truth)

    study(Path("a.sqlite"), answer, CLANS[0], synthetic=1, real=1)
    found = json.loads(coterie("map a.sqlite --resamples 0 --report a.html --json").out)
    warnings = ct.asn.load_map("a.sqlite").warnings
    assert warnings == found["notes"][: len(warnings)]
    for words in ("may be noise", "unfinished", "slower than shown: louvain."):
        assert words in " ".join(warnings)
    coterie("map a.sqlite --resamples 0 --report a.svg")
    listed = coterie("alternatives leiden --study a.sqlite").out
    page, figure = (html.unescape(Path(name).read_text("utf-8")) for name in ("a.html", "a.svg"))
    assert all(each in page and each in listed and each[:40] in figure for each in warnings)
    assert "chance" not in page.partition("<footer>")[0]
    (row,) = (line.split() for line in listed.splitlines() if line.startswith("louvain"))
    # The geometric mean of 0.02 s and the limit, against leiden's 0.01 s.
    assert row[2] == f">{(0.02 * 100) ** 0.5 / 0.01:.0f}x"


def test_alternatives_prints_five_with_their_figures(coterie):
    status, out, _ = coterie("alternatives spinglass")
    rows = [line.split()[:2] for line in out.splitlines()[1:6]]
    assert status == 0
    assert rows == [[each.method, f"{each.agreement:.2f}"] for each in ct.alternatives("spinglass")]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("map missing.sqlite -o map", "no file"),
        ("map ring.csv -o map", "not a database"),
        ("map ring.csv -o ring.csv", "Name a folder"),
        ("map ring.csv -o ring.csv/deep/map", "Cannot write"),
        ("map ring.csv -o map --top 0", "at least 1"),
        ("map ring.csv", "--output"),
        ("map", "--report map.html"),
        ("map -o map", "Name a study's results"),
        ("map --report map.html --top 3", "only --report"),
        ("map --report map.jpg", ".png"),
        ("map ring.csv --report ring.csv", "also an input"),
        ("alternatives lieden", "Did you mean leiden"),
        ("alternatives leiden --study ring.csv", "not a map"),
        ("alternatives leiden --study .", "Cannot read"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(coterie, command, words):
    status, out, err = coterie(command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err
    assert [path.name for path in Path().iterdir()] == ["ring.csv"]
