"""Each panel of the result's page says what networkx or the library says."""

import re
from base64 import b64decode
from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread

import coterie as ct
from coterie.cli import main
from coterie.report import arrangement, palette
from tests.report.result.reader import (
    cut_at,
    downloaded,
    drawn_nodes,
    facts,
    find,
    listed,
    plotted,
    rows,
    settled,
    texts,
    written,
)
from tests.results import triangles

STEM = "Department of Theoretical and Applied Mathematics, University of Somewhere, unit "
TITLE = "The department in which this person worked at the first wave"


def test_the_tree_gives_each_community_the_size_and_colour_of_the_table(show):
    graph = nx.disjoint_union_all([nx.ring_of_cliques(5, 10), *[nx.path_graph(2)] * 4])
    page = show(ct.hierarchy(graph))
    for k in None, 3, 9, 45:
        k and cut_at(page, k)
        sizes = {row[0]: row[1] for row in rows(page)}
        labels = " ".join(texts(page, "#tree .textpoint")).replace("\xa0", " ")
        found = re.findall(r"(#\d+) (\d+) node", labels)
        assert len(dict(found)) == len(found) >= min(k or 5, 5)
        assert dict(found).items() <= sizes.items()
        inks = page.eval_on_selector_all(
            "#communities .swatch", "all => all.map(e => e.style.background)"
        )
        tips = plotted(page, "tree", "data[0].hovertext")
        fills = page.eval_on_selector_all("#tree .point", "all => all.map(e => e.style.fill)")
        for tip, fill in zip(tips, fills, strict=True):
            if number := re.search(r"#(\d+)", tip):
                assert inks[int(number[1])] == fill


def test_an_edge_counts_for_every_community_that_it_leads_to(show):
    graph = nx.complete_graph(10)
    groups = [range(size) for size in range(10, 2, -1)]
    page = show(ct.Cover.of(ct.read(graph).nodes, groups, graph=ct.read(graph)))
    numbers = {label["text"] for label in plotted(page, "network", "layout.annotations")}
    assert {f"#{number}" for number in range(8)} <= numbers
    slices = {shape.get("fillcolor") for shape in plotted(page, "network", "layout.shapes")}
    assert set(palette.HUES[:8]) <= slices
    find(page, "0")
    page.click("#details li button:text('and 2 more')")
    shares = [len(set(graph[0]) & set(group)) / 9 for group in groups]
    assert listed(page, "Share of its edges") == {
        f"#{number}": f"{share:.0%}" for number, share in enumerate(shares)
    }


def test_nodes_are_found_and_shown_by_their_labels(show, tmp_path):
    graph = nx.ring_of_cliques(25, 5)
    labels = ["NotreDame", "Łukasz", "O’Brien", *(f"{STEM}{at}" for at in range(3, 125))]  # noqa: RUF001
    nodes = pd.DataFrame({"Id": range(125), "Label": labels, TITLE: np.arange(125) // 5 + 100})
    nx.write_edgelist(graph, tmp_path / "edges.txt", data=False)
    nodes.assign(email=[f"{at}@x" for at in range(125)]).to_csv(tmp_path / "nodes.csv", index=False)
    tree = ct.hierarchy(ct.read(tmp_path / "edges.txt", nodes=tmp_path / "nodes.csv"))
    draws = np.random.default_rng(0).integers(25, size=(4 * len(tree.levels), 125))
    page = show(tree := replace(tree, samples=draws), k=25)
    assert sorted(row[5] for row in rows(page)) == [f"{code} (100%)" for code in range(100, 125)]
    assert len({name for row in rows(page) for name in row[-1].split(" · ")}) == 100

    page.click("#details .more")
    assert len(texts(page, "#details li")) == (tree.cut(25).confidence < 0.9).sum() > 100
    for typed, node in ("Notre Dame", 0), ("lukasz", 1), ("o'brien", 2), ("12", 12):
        find(page, typed)
        assert page.text_content("#details h2") == labels[node]
    assert facts(page).items() >= {"Id": "12", TITLE: "102", "email": "12@x"}.items()
    assert page.locator("#details dd").first.bounding_box()["width"] > 150

    page.fill("#search", "somewhere dep")
    page.click("#matches button:text('and 114 more')")
    page.click("#matches button:text('and 22 more')")
    assert len(set(texts(page, "#matches button"))) == 122
    cut_off = "all => all.filter(each => each.scrollWidth > each.clientWidth).length"
    assert page.eval_on_selector_all("#matches button", cut_off) == 0

    page.select_option("#colouring", index=1)
    settled(page)
    assert texts(page, "#network-legend span") == [f"{code} (5)" for code in range(100, 125)]


def test_signs_direction_and_weights_are_shown(show):
    arcs = [("a", "b", 3), ("b", "c", 1), ("b", "a", -2), ("d", "b", -1), ("c", "a", 1)]
    (graph := nx.DiGraph()).add_weighted_edges_from([*arcs, ("b", "d", 4)])
    page = show(ct.Partition.of("abcd", [0, 0, 0, 1], graph=ct.read(graph)))
    trace, found, heads = plotted(page, "network", "data[0]"), [], 0
    points = np.column_stack([trace["x"], trace["y"]])
    for shape in plotted(page, "network", "layout.shapes"):
        heads += shape["path"].count("Z")
        if "fillcolor" not in shape:
            ends = np.array(re.findall(r"-?[\d.]+", shape["path"]), float).reshape(-1, 2, 1, 2)
            pairs = np.array(trace["text"])[abs(ends - points).sum(axis=-1).argmin(axis=-1)]
            found += [(*pair, shape["line"]["color"] == palette.NEGATIVE) for pair in pairs]
    assert sorted(found) == sorted((*ends, w < 0) for *ends, w in graph.edges(data="weight"))
    assert heads == len(graph.edges)
    assert texts(page, "#network-legend span") == ["arc, to its target", "negative edge"]

    source = plotted(page, "matrix", "data[0].source").partition(",")[2]
    cells = imread(BytesIO(b64decode(source)))[..., :3]
    for sign, colour in (1, palette.POSITIVE), (-1, palette.NEGATIVE):
        is_inked = abs(cells - to_rgb(colour)).max(axis=2) < 0.03
        assert (is_inked == (sign * nx.to_numpy_array(graph, trace["text"]) > 0)).all()

    find(page, "b")
    assert facts(page)["Positive weight"] == "5 out, 3 in"
    assert facts(page)["Negative weight"] == "2 out, 1 in"
    assert listed(page, "Share of its positive weight") == {"#0": "50%", "#1": "50%"}


def test_two_modes_are_drawn_and_downloaded(show):
    table = pd.DataFrame({"person": ["=a", "=a", "1", "1"], "event": ["1", "x, y", "1", "z"]})
    tree = ct.hierarchy(graph := ct.read(table, format="two-mode-edges"))
    page = show(tree)
    assert downloaded(page) == written(tree) and ",mode,id\n" in written(tree)
    shapes = zip(drawn_nodes(page), plotted(page, "network", "data[0].marker.symbol"), strict=True)
    events = {name for name, side in zip(graph.nodes, graph.modes.sides, strict=True) if side}
    assert {name for name, shape in shapes if shape == "square"} == events


def test_a_large_network_opens_down_to_its_nodes_and_survives_a_reload(show, monkeypatch):
    monkeypatch.setattr(arrangement, "MOST_NODES", 100)
    graph = nx.ring_of_cliques(61, 10)
    page = show(tree := ct.hierarchy(graph), k=1)
    page.click("[data-community='0'] button")
    settled(page)
    sizes = list(map(int, re.findall(r"<b>(\d+) node", str(plotted(page, "network", "data[0]")))))
    assert len(sizes) > 2 and sum(sizes) == len(graph)
    page.locator("#network .point").first.click(force=True)
    page.wait_for_selector("#network-note:has-text('nodes of a part')")
    settled(page)
    part = sorted(map(int, drawn_nodes(page)))
    assert len(part) == sizes[0] and part in tree.cut(61).communities

    cut_at(page, 7)
    find(page, "340")
    page.reload()
    settled(page)
    assert len(rows(page)) == 7 and page.text_content("#details h2") == "340"
    assert sorted(map(int, drawn_nodes(page))) == sorted([340, *graph[340]])
    page.click("#back")
    settled(page)
    cut = tree.cut(7)
    assert sorted(map(int, drawn_nodes(page))) == cut.communities[cut.labels[340]]


def test_enrichment_is_that_of_the_library(show):
    graph = ct.read(nx.ring_of_cliques(4, 12))
    teams = ["x"] * 12 + ["y"] * 5 + ["z"] * 7 + ["z", "w"] * 11 + [None] * 2
    tree = ct.hierarchy(replace(graph, attributes=pd.DataFrame({"team": teams})))
    page, tests = show(tree), tree.cut().enrichment("team").query("q_value < 0.05")
    x, y = (tests.set_index("value").loc[value] for value in "xy")
    cells = {row[0]: row[5] for row in rows(page)}
    assert cells[f"#{x.community:.0f}"] == f"×{x['count'] / x.expected:.1f}"
    assert cells[f"#{y.community:.0f}"] == f"y ×{y['count'] / y.expected:.1f}"
    assert list(cells.values()).count("–") == 4 - tests["community"].nunique()
    page.click(f"[data-community='{y.community:.0f}'] button")
    counts, q = listed(page, "Enriched")["y"].split(", q = ")
    assert counts == f"5 against {y.expected:.1f}"
    assert float(q) == pytest.approx(y.q_value, abs=5e-4)
    cut_at(page, 7)
    assert "not tested at this k" in page.inner_text("#table-note")


def test_the_page_shows_the_sets_that_enrichment_asked_for(open_page, tmp_path):
    nx.write_edgelist(nx.ring_of_cliques(4, 8), edges := tmp_path / "edges.txt", data=False)
    sets, path = {"wing": range(7), "eye": range(7, 32, 3)}, tmp_path / "sets.gmt"
    path.write_text("".join("\t".join(map(str, [name, "na", *sets[name]])) + "\n" for name in sets))
    report = tmp_path / "page.html"
    assert main(["detect", str(edges), "--enrichment", str(path), "--report", str(report)]) == 0
    page, best = open_page(report), ct.detect(edges).enrichment(path).iloc[0]
    assert rows(page)[0][-2] == f"wing ×{best['count'] / best.expected:.1f}"
    assert "sets.gmt" in page.inner_text("#table-note")
    assert str(tmp_path) not in report.read_text()


def test_numbers_and_changes_follow_the_previous_result(show, tmp_path):
    graph = nx.ring_of_cliques(6, 6)
    before = [90] * 12 + [7] * 3 + [8] * 3 + [20] * 7 + [31] * 5
    pd.DataFrame({"node": range(30), "community": before}).to_csv(tmp_path / "a.csv", index=False)
    tree = ct.hierarchy(graph, previous=tmp_path / "a.csv")
    page, cut = show(tree, k=6), tree.cut(6)
    changes = cut.changes
    counts = f"{changes.moved} nodes moved, {changes.stayed} kept their number, 6 arrived"
    assert counts in page.inner_text("header") and "7, 8 into" in page.inner_text("header")
    assert [row[0] for row in rows(page)] == [f"#{number}" for number in cut.numbers]
    said = {row[0]: row[-2] for row in rows(page)}
    assert [said[f"#{cut.labels[node]}"] for node in (0, 6, 12, 18, 30)] == [
        *(f"lost #{cut.labels[6]}", "split from #90", "merged from #7, #8", "–", "new")
    ]
    assert f"{changes.moved} nodes moved" in page.inner_text("#details")
    for k in 6, 2, 11:
        cut_at(page, k)
        assert downloaded(page) == written(tree, k=k)
    find(page, "24")
    assert facts(page)["previous community"] == "#20"
    assert facts(page)["Community"].strip() == f"#{tree.cut(11).labels[24]}"


def test_every_panel_is_saved_with_its_title_legend_and_names(show):
    names = ["Ann", "Bob", "Cy\x1b", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy"]
    page = show(triangles(names), title="Friends & <foes>")
    for panel in "network", "tree", "matrix", "communities":
        saved = set(ElementTree.fromstring(page.download(f"#{panel}-svg")).itertext())
        words = " ".join(saved)
        assert "Friends & <foes>: " in words and "drawn(size=3)" in words
        assert all(f"#{number}" in words for number in range(3))
        assert panel == "matrix" or ("Ann" in words and "Ivy" in words)
    pixels = imread(BytesIO(page.download("#matrix-png")))[..., :3]
    assert pixels.shape[1] > 2000
    for hue in palette.HUES[:3]:
        assert (abs(pixels[::9, ::9] - to_rgb(hue)).max(axis=2) < 0.01).mean() > 0.01


def test_printing_clips_nothing(show):
    page = show(ct.hierarchy(nx.ring_of_cliques(30, 3)), k=30)
    if page.context.browser.browser_type.name != "chromium":
        pytest.skip("Only Chromium can be told to lay a page out for print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    page.add_style_tag(content="main { width: 700px; margin: 0 }")  # as paper, with no resize event
    # Plotly may be drawing again, so the elements are found and measured in one step.
    clipped = """selector => [...document.querySelectorAll(selector)].filter(each => {
      const [box, card] = [each, each.closest(".card")].map(one => one.getBoundingClientRect());
      return box.right > card.right || box.bottom > card.bottom;
    }).length"""
    assert page.evaluate(clipped, ".point, .textpoint, .xtick, td") == 0
