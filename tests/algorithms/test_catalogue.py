import pytest

import coterie as ct
from coterie.algorithms.catalogue import FAMILIES, find_method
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
