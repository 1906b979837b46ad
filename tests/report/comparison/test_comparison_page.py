import html
import re

import networkx as nx
import numpy as np
import pytest

import coterie as ct
from tests.comparisons import TIMEOUT, blocks, comparison
from tests.report.saved import clipped_in_print, saved_texts

HOSTILE = "</script><img src=x onerror=alert(1)><b>x</b>"
DRAWN = "body[aria-busy=false]"


@pytest.fixture(scope="module")
def found():
    def named(groups):
        return [[node or HOSTILE for node in group] for group in groups]

    fine = blocks(5, 6)
    moved = [fine[0][1:], [0, *fine[1]], *fine[2:]]
    answers = {"fine": fine, "twin": fine, HOSTILE: moved, "coarse": blocks(15, 2), "moved": moved}
    answers["shared"] = [fine[0], [0, *fine[1]], fine[2]]
    graph = nx.relabel_nodes(nx.ring_of_cliques(6, 5), {0: HOSTILE})
    answers = {method: named(groups) for method, groups in answers.items()}
    return comparison(graph, answers, [("broken", HOSTILE)])


@pytest.fixture(scope="module")
def path(found, tmp_path_factory):
    path = tmp_path_factory.mktemp("comparison") / "page.html"
    found.write_page(path, title=HOSTILE)
    return path


def trace(page, figure, field):
    return page.evaluate(f"document.getElementById('{figure}').data[0].{field}")


def tips(page, stripe):
    return trace(page, "consensus", f"text[{stripe}]")


def name_in(tip):
    name = html.unescape(re.match("<b>(.*?)</b>", tip)[1])
    return int(name) if name.isdigit() else name


def test_the_views_show_the_comparison_and_names_stay_text(found, path, open_page):
    page = open_page(path)
    methods = [method for family in found.families for method in family]
    assert page.locator("#methods tbody th").all_text_contents() == [*methods, "broken"]
    expected = found.agreement.loc[methods, methods].to_numpy()
    assert np.allclose(trace(page, "agreement", "z"), expected)
    assert page.text_content("h1") == page.text_content("#disputes tbody th") == HOSTILE
    assert HOSTILE in page.text_content("#methods tr.error")

    page.click("#disputes tbody button")
    page.wait_for_selector(DRAWN)
    assert (
        page.locator("#network .annotation-text").first.text_content().startswith("</script><img")
    )
    assert page.locator("img").count() == 0
    page.fill("#search", "nobody")
    assert page.locator("#disputes tbody tr").count() == 0

    page.click("#methods thead >> text='k'")
    counts = page.locator("#methods tbody tr.ok td:nth-of-type(2)").all_text_contents()
    assert counts == ["6", "6", "6", "6", "3", "2"]
    page.click("#methods tr[data-method=coarse]")
    page.wait_for_selector(DRAWN)
    assert len(set(trace(page, "network", "marker.color"))) == 2

    # At any k a tooltip has the agreed number, and the size of the library's cut.
    for k in (1, 2, 11, 30):
        page.fill("#slider", str(k))
        page.wait_for_selector(DRAWN)
        cut = found.consensus.cut(k)
        shown = [re.findall(r"#(\d+)<br>.* of (\d+)", tip)[0] for tip in tips(page, 0)]
        nodes = [found.graph.nodes.positions[name_in(tip)] for tip in tips(page, 0)]
        expected = np.c_[found.agreed.labels[nodes], cut.sizes[cut.labels[nodes]]]
        assert np.array_equal(np.array(shown, int), expected)


def test_the_heading_disputes_and_saved_panels_leave_nothing_out(tmp_path, open_page):
    fine = blocks(5, 120)
    moved = [[*block[1:], 5 * ((at + 1) % 120)] for at, block in enumerate(fine)]
    movers = [f"laplacian_eigenmaps(dim={dim})+ward" for dim in range(10, 18)]
    answers = dict.fromkeys(movers, moved) | {f"steady{at}": fine for at in range(12)}
    graph = nx.relabel_nodes(nx.ring_of_cliques(120, 5), {0: "Łukasz O’Brien"})  # noqa: RUF001
    names = list(ct.read(graph).nodes)
    answers = {m: [[x or names[0] for x in group] for group in each] for m, each in answers.items()}
    truth = ct.Partition.of(range(1, 98), np.arange(97) % 2)
    found = comparison(graph, answers, [("slow", TIMEOUT), ("broken", "No.")], truth=truth)
    found.write_page(tmp_path / "page.html")
    page = open_page(tmp_path / "page.html")

    heading = page.inner_text("header")
    assert "2 of 22 methods gave no answer: slow (timeout), broken (error)." in heading
    assert "covers 97 of 600 nodes" in heading
    page.click("#methods thead >> text='Time'")
    assert page.text_content("#methods tbody th") == "slow"
    ticks = page.locator("#agreement .ytick").all_text_contents()
    assert len(set(ticks)) == 20 and sum("(dim=17)+ward" in tick for tick in ticks) == 1

    assert page.locator("#disputes tbody tr").count() == 100
    page.click("text=and 20 more")
    assert page.locator("#disputes tbody tr").count() == 120
    page.fill("#search", "lukasz o'brien")
    own, other = (found.agreed.labels[names.index(node)] for node in (1, 596))
    agreed, against, camp = page.locator("#disputes td").all_text_contents()
    assert (agreed, against) == (f"#{own}", "8 of 20")
    assert camp.startswith(f"#{other}: ") and sorted(camp.split(": ")[1].split(", ")) == movers
    stripe = 1 + [method for family in found.families for method in family].index(movers[0])
    (tip,) = (each for each in tips(page, stripe) if name_in(each) == names[0])
    assert f"Agreed community #{own}<br>" in tip and f"+ward moves it to #{other}," in tip

    for panel in ("methods", "agreement", "consensus"):
        texts = saved_texts(page, panel)
        assert set(movers) <= set(texts) and "slow (timeout)" in " ".join(texts)
    assert "#0 (5)" in saved_texts(page, "network") and names[0] in saved_texts(page, "disputes")
    assert page.download("#agreement-png").startswith(b"\x89PNG")
    if page.context.browser.browser_type.name == "chromium":
        assert clipped_in_print(page) == []


def test_a_large_graph_is_sampled_and_fits_a_phone(tmp_path, open_page):
    large = comparison(nx.cycle_graph(6000), {"fine": blocks(10, 600), "coarse": blocks(600, 10)})
    large.write_page(tmp_path / "page.html")
    page = open_page(tmp_path / "page.html", width=360)
    assert page.locator("#network").count() == 0
    assert "5,000 evenly spaced" in page.text_content("#consensus-note")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_page_is_refused_an_images_name(found, tmp_path):
    with pytest.raises(ct.CoterieError, match="A page is HTML"):
        found.write_page(tmp_path / "page.png")


def test_one_answer_on_one_node(tmp_path, open_page):
    comparison(nx.empty_graph(1), {"only": [[0]]}).write_page(tmp_path / "page.html")
    assert "No node is" in open_page(tmp_path / "page.html").text_content("#disputes-note")
