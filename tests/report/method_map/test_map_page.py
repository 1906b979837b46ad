from dataclasses import replace
from itertools import combinations

import coterie as ct
from tests.report.saved import clipped_in_print, saved_texts

HOSTILE = "</script><img src=x onerror=alert(1)>"
DRAWN = "body[aria-busy=false]"


def test_choosing_a_method_shows_its_neighbours_traits_and_cost(tmp_path, open_page):
    shipped = ct.asn.load_map()
    ct.plot.method_map(tmp_path / "map.html")
    page = open_page(tmp_path / "map.html")
    assert page.locator("#groups tbody tr").count() == len(shipped.groups)
    boxes = page.eval_on_selector_all(
        "#chart .annotation-text", "names => names.map(name => name.getBoundingClientRect())"
    )
    assert len(boxes) > len(shipped.nodes) / 2
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        assert min(across, min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])) < 2

    texts = saved_texts(page, "chart")
    assert {*shipped.methods, f"Group 1 ({len(shipped.groups[0].methods)})"} <= set(texts)
    assert "Stability" in saved_texts(page, "groups")

    page.select_option("#method", "walktrap")
    page.wait_for_selector(DRAWN)
    node = shipped.nodes[shipped.methods.index("walktrap")]
    tags = page.locator("#details .tags span").all_text_contents()
    assert tags == [trait.replace("_", " ") for trait in node.traits]
    assert "faster than" in page.text_content("#details .facts")
    listed = set(page.locator("#neighbours button").all_text_contents())
    ends = [{edge.source, edge.target} for edge in shipped.edges]
    assert listed >= {name for pair in ends if "walktrap" in pair for name in pair} - {"walktrap"}
    closest = f"{ct.alternatives('walktrap')[0].agreement:.3f}"
    assert abs(float(page.text_content("#neighbours td")) - float(closest)) < 0.006

    page.check("#faster")
    faster = {each.method for each in shipped.nodes if (each.seconds or 1e9) < node.seconds}
    assert set(page.locator("#neighbours button").all_text_contents()) <= faster

    assert "faster methods closest to walktrap" in " ".join(saved_texts(page, "neighbours"))

    marker = page.locator("#chart .point").nth(shipped.methods.index("leiden")).bounding_box()
    page.mouse.click(marker["x"] + marker["width"] / 2, marker["y"] + marker["height"] / 2)
    page.wait_for_selector("#details h2 >> text='leiden'")
    if page.context.browser.browser_type.name == "chromium":
        assert clipped_in_print(page) == []


def test_ties_fall_as_in_alternatives_and_timeouts_are_marked(tmp_path, open_page):
    shipped = ct.asn.load_map()
    tied = tuple((0.5,) * len(row) for row in shipped.agreements)
    found = replace(shipped, agreements=tied, timed_out=("louvain",))
    ct.plot.method_map(tmp_path / "map.html", found)
    page = open_page(tmp_path / "map.html")
    page.select_option("#method", "spinglass")
    for faster in (False, True):
        page.set_checked("#faster", faster)
        listed = ct.alternatives("spinglass", count=8, faster=faster, study=found)
        shown = page.locator("#neighbours button").all_text_contents()
        assert shown[:8] == [each.method for each in listed]
    assert page.text_content("#neighbours tr:has-text('louvain') td:last-child").startswith(">")
    assert "slower than shown: louvain." in page.inner_text("header")


def test_a_bare_map_with_a_hostile_name_fits_a_phone(tmp_path, open_page):
    shipped = ct.asn.load_map()
    unknown = dict.fromkeys(["seconds", "answered", "self_agreement"])
    node = replace(shipped.nodes[0], method=HOSTILE, groups=(), traits=(HOSTILE,), **unknown)
    nodes = node, replace(node, method="twin")
    bare = replace(shipped, nodes=nodes, edges=(), groups=(), agreements=((), (None,)))
    ct.plot.method_map(tmp_path / "map.html", bare)
    page = open_page(tmp_path / "map.html", width=360)
    page.select_option("#method", HOSTILE)
    page.wait_for_selector(DRAWN)
    assert page.text_content("#details h2") == HOSTILE
    assert page.text_content("#chart .annotation-text").startswith("</script><img")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
