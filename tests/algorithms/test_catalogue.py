import re
from pathlib import Path
from textwrap import dedent

import pytest

import coterie as ct
from coterie.algorithms import catalogue
from coterie.algorithms.catalogue import FAMILIES, find_method
from coterie.testing import check_method
from docs import make_catalogue


def test_the_default_comes_first_and_each_name_once():
    names = [method.name for method in ct.methods()]
    assert names[0] == "nested"
    assert len(set(names)) == len(names) > 80


def test_each_method_is_filed_under_its_family_and_name():
    for method in ct.methods()[1:]:
        assert method.family in FAMILIES
        assert method.function.__module__ == f"coterie.algorithms.{method.family}.{method.name}"
        assert find_method(method.name) is method


def test_traits_follow_from_the_declaration():
    traits = {m.name: (m.overlapping, m.hierarchical, m.takes_k) for m in ct.methods()}
    assert traits["leiden"] == (False, False, False)
    assert traits["walktrap"] == (False, True, True)
    assert traits["bigclam"] == (True, False, True)


def test_a_mistyped_name_gets_the_nearest():
    with pytest.raises(ct.CoterieError, match="Did you mean leiden"):
        find_method("lieden")


def test_the_page_in_the_docs_is_current():
    written = make_catalogue.PAGE.read_text(encoding="utf-8")
    assert written == make_catalogue.page(), "Run `python -m docs.make_catalogue`."


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("girvan_newman", "edgebetween"),
        ("slpa", "ganxis"),
        ("kernighan_lin", "kerlin"),
        ("clique_percolation", "kclique"),
        ("clauset_newman_moore", "fastgreedy"),
        ("markov_clustering", "mcl"),
        ("guimera", "netcarto"),
    ],
)
def test_a_title_or_its_authors_lead_to_the_method(words, name):
    with pytest.raises(ct.CoterieError, match=f"Did you mean {name}[ ?]"):
        ct.detect("karate", words)


def test_a_file_without_its_method_is_named_with_the_cure(monkeypatch):
    monkeypatch.setitem(catalogue._built_in(), "flow", "coterie.algorithms.spreading._flow")
    with pytest.raises(ct.CoterieError, match=r"_flow must hold an @algorithm named flow.*unders"):
        find_method("flow")


def test_two_files_cannot_share_the_name_of_a_method(monkeypatch):
    monkeypatch.setattr(catalogue, "FAMILIES", ("neural", "neural"))
    with pytest.raises(ct.CoterieError, match=r"neural/lcden\.py has the name of another method"):
        catalogue._built_in.__wrapped__()


def test_the_algorithm_in_the_guide_for_contributors_conforms():
    guide = (Path(__file__).parents[2] / "CONTRIBUTING.md").read_text(encoding="utf-8")
    names = {"__name__": "coterie.algorithms.neighbourhoods.triangles"}
    exec(dedent(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[0]), names)
    assert names["triangles"].family == "neighbourhoods"
    check_method(names["triangles"], new_process=False)
