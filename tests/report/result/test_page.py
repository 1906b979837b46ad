"""The result's page, driven in a browser and checked against the library."""

from dataclasses import replace
from io import StringIO
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import coterie as ct
from coterie.cli import main
from coterie.core.errors import TooLargeError
from coterie.report import arrangement, result
from coterie.report.result import result_data
from tests.graphs import karate
from tests.report.result.reader import cut_at, downloaded, find, rows, written
from tests.results import overlapping, triangles

HOSTILE = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    '<a href="x">y</a>',
    "<!--<script>",
    "=1+1",
    'say "no", twice',
    "%{x} &amp; {{ 7 * 7 }}",
    "Zoë\u2028李",
    "__proto__",
]


@pytest.fixture(scope="module")
def club():
    """The karate club with its weights and factions, two separate edges and a lone node."""
    graph = nx.karate_club_graph()
    graph.add_edges_from([(100, 101), (90, 91)])
    graph.add_node(50)
    graph = ct.read(graph)
    factions = pd.DataFrame({"club": ["Hi"] * 10 + ["Officer"] * 24 + [None] * 5})
    return ct.hierarchy(replace(graph, attributes=factions), confidence=True)


def test_every_cut_is_that_of_the_library(show, club):
    page = show(club)
    assert downloaded(page) == written(club)
    assert len(rows(page)) == club.cut().k > club.best_k
    verdict, header = club.verdict, page.inner_text("header")
    assert f"{verdict.test}, statistic {verdict.statistic:.2f}" in header
    for k, stability in club.stability.items():
        assert f"stability {stability:.2f}" in page.inner_text(f"#levels [value='{k}']")
    for k in [1, 3, 2, 7, 20, 39]:
        page.fill("#slider", str(k))
        cut, table = club.cut(k), rows(page)
        assert len(table) == k
        assert downloaded(page) == written(club, k=k)
        assert f"modularity {club.modularity[k]:z.3f}" in page.inner_text("#status")
        assert (f"{cut.strays.sum()} stray" in page.inner_text("#status")) == cut.strays.any()
        measures = ct.metrics.community_table(club.graph, cut, members=4)
        for row, expected, stability in zip(table, measures, cut.stability, strict=True):
            assert row[:2] == [f"#{expected.community}", str(expected.size)]
            shares = [0 if cell == "–" else float(cell[:-1]) / 100 for cell in row[2:4]]
            assert shares == pytest.approx(expected[2:4], rel=0.05)
            assert float(row[4]) == pytest.approx(stability, abs=0.0051)
            assert row[-1] == " · ".join(map(str, expected.best_connected))
    page.click("text=pieces apart")
    assert downloaded(page) == written(club)


def test_the_keyboard_reaches_a_cut_a_node_and_a_community(show, club):
    page, cut = show(club, k=2), club.cut(3)
    page.focus("#slider")
    page.keyboard.press("ArrowRight")
    assert len(rows(page)) == 3

    node = int(cut.confidence[:34].argmin())
    find(page, str(node))
    assert f"{node} is in #{cut.labels[node]}" in page.inner_text("#status")
    confidence = page.inner_text("#details dt:text('Confidence') + dd")
    assert float(confidence) == pytest.approx(cut.confidence[node], abs=0.0051)
    page.fill("#search", "nobody")
    assert "No node" in page.inner_text("#matches")

    page.keyboard.press("Escape")
    assert "Uncertain nodes" in page.inner_text("#details h2")
    page.press("[data-community='1'] button", "Enter")
    members = page.locator("#details .names button").all_inner_texts()
    assert sorted(map(int, members)) == cut.communities[1]
    commonest = club.graph.attributes["club"][cut.labels == 1].mode()[0]
    assert rows(page)[1][5].startswith(commonest)
    assert "Make-up by club" in page.inner_text("#details")


def test_the_pictures_follow_the_slider_and_the_mouse(show):
    page = show(triangles())
    fills = "points => new Set(points.map(point => point.style.fill)).size"
    for k in [2, 3]:
        cut_at(page, k)
        assert page.eval_on_selector_all("#network .point", fills) == k
        assert page.eval_on_selector_all("#tree .point", fills) == k
        assert page.locator("#matrix .xtick").count() == k
    page.locator("#network .point").first.click(force=True)
    page.wait_for_selector("#communities .chosen")
    assert page.inner_text("#details h2") in triangles().nodes
    page.click("#zoom")
    page.wait_for_selector("text=Zoom out")


def test_names_stay_text(show):
    tree = triangles(HOSTILE)
    graph = replace(tree.graph, attributes=pd.DataFrame({HOSTILE[1]: HOSTILE[:3] * 3}))
    page = show(replace(tree, graph=graph), title=HOSTILE[0])
    assert page.inner_text("h1") == HOSTILE[0]
    for name in HOSTILE:
        find(page, name)
        assert page.text_content("#details h2") == name
        assert name[:8] in page.text_content("#network")
        assert name[:8] in page.text_content("#tree")
        assert page.locator("main :is(img, a, script)").count() == 0
    assert "\n'=1+1," in downloaded(page) == written(tree)
    saved = ElementTree.fromstring(page.download("#tree-svg"))
    assert all(name[:8] in "".join(saved.itertext()) for name in HOSTILE)
    assert not [each for each in saved.iter() if each.tag.endswith(("}a", "}script", "}img"))]


def test_a_cover_has_no_slider_and_lists_its_overlaps(show):
    page = show(overlapping(list("abcdefghi")), width=360)
    assert page.locator("#slider, #tree").count() == 0
    assert "Not tested against noise" in page.inner_text("#finding")
    assert [row[1] for row in rows(page)] == ["4", "2"]
    assert "1 node in several" in page.inner_text("#details")
    assert downloaded(page) == written(overlapping(list("abcdefghi")))
    find(page, "c")
    assert "c is in #0, #1" in page.inner_text("#status")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_page_of_overlaps_keeps_the_verdict_and_names_the_layers(open_page, tmp_path):
    edges = nx.to_pandas_edgelist(nx.karate_club_graph()).assign(layer=["<b>x</b>", "y"] * 39)
    edges.to_csv(source := tmp_path / "club.csv", index=False)
    assert main(["detect", str(source), "--overlap", "--report", str(tmp_path / "a.html")]) == 0
    page, cover = open_page(tmp_path / "a.html"), ct.detect(source, overlap=True)
    assert [int(row[1]) for row in rows(page)] == cover.sizes.tolist()
    assert downloaded(page) == written(cover) and "strength" in written(cover)
    assert sum(cover.sizes) > 34 and "<b>x</b>: 39 edges" in page.text_content("body")
    assert page.locator("#slider").count() == 0 and "Not tested" not in page.inner_text("#finding")


def test_a_large_graph_is_drawn_as_communities(show, monkeypatch):
    monkeypatch.setattr(arrangement, "MOST_NODES", 1000)
    monkeypatch.setattr(result_data, "MOST_DRAWN_LABELS", 0)
    tree = ct.hierarchy(nx.ring_of_cliques(200, 6))
    tree = replace(tree, samples=np.array([tree.cut(k).labels for k in tree.levels]))
    page = show(tree, k=7)
    assert page.locator("#network .point").count() == 7
    cut_at(page, 200)
    assert {row[4] for row in rows(page)} == {"1.00"}
    cut_at(page, 601)
    assert len(rows(page)) == 500
    page.click("#more")
    assert len(rows(page)) == 601
    find(page, "1199")
    assert f"1199 is in #{tree.cut(601).labels[1199]}" in page.inner_text("#status")
    assert downloaded(page) == written(tree.without_confidence(), k=601)


@pytest.mark.parametrize("graph", [nx.empty_graph(1), nx.empty_graph(3), nx.complete_graph(9)])
def test_a_graph_with_no_structure_says_so(show, graph):
    tree = ct.hierarchy(graph, confidence=True)
    page = show(tree)
    assert "No community structure" in page.inner_text("#finding")
    assert "Stability" not in page.inner_text("main") and "at least" not in page.inner_text("main")
    assert downloaded(page) == written(tree.without_confidence())
    assert "Stability" not in tree.cut()._repr_html_()


def test_a_cover_with_no_communities_opens(show):
    graph = ct.read(karate())
    page = show(ct.Cover.of(graph.nodes, [], graph=graph))
    assert "34 nodes in none" in page.inner_text("#details")


def test_a_page_is_the_same_each_time_and_is_refused_past_its_limit(tmp_path, club, monkeypatch):
    for name in "ab":
        club.write_page(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    monkeypatch.setattr(result, "MOST_NODES", 10)
    with pytest.raises(TooLargeError, match="holds up to 10 nodes"):
        club.write_page(tmp_path / "c")
    assert not (tmp_path / "c").exists()


def test_the_commands_write_pages(open_page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    nx.write_edgelist(karate(), "club.txt", data=False)
    detect = ["detect", str(tmp_path / "club.txt")]
    assert main([*detect, "-o", "plain.csv"]) == 0
    assert main([*detect, "-o", "out.csv", "--save", "tree", "--report", "page.html"]) == 0
    assert (tmp_path / "out.csv").read_text() == (tmp_path / "plain.csv").read_text()
    assert str(tmp_path) not in (tmp_path / "page.html").read_text()
    page = open_page(tmp_path / "page.html")
    assert "34 nodes, 78 edges" in page.inner_text("header")
    assert "Stability" in page.inner_text("#communities thead")
    assert (
        pd.read_csv(StringIO(downloaded(page)))
        .iloc[:, :2]
        .equals(pd.read_csv("out.csv").iloc[:, :2])
    )

    assert main(["cut", "tree", "-k", "9", "--min-size", "4", "--report", "cut.html"]) == 0
    folded = written(ct.Hierarchy.load("tree"), k=9, min_size=4)
    assert downloaded(open_page(tmp_path / "cut.html")) == folded

    for path, cause in [("club.txt", "also an input"), ("nowhere/page.html", "no folder")]:
        assert main([*detect, "--report", path]) == 2
        assert cause in capsys.readouterr().err
