import networkx as nx
import pytest

import coterie as ct
from coterie.report.comparison import comparison_text
from tests.comparisons import TIMEOUT, blocks, comparison

RING = nx.ring_of_cliques(4, 5)
FINE, COARSE = blocks(5, 4), blocks(10, 2)
MOVED = [FINE[0][1:], [0, *FINE[1]], *FINE[2:]]
STRIPES = [list(range(start, 20, 5)) for start in range(5)]


def test_agreement_and_families():
    found = comparison(RING, {"odd": STRIPES, "a": FINE, "b": MOVED, "c": FINE}, [("bad", "No.")])
    assert found.agreement.loc["a", "b"] == pytest.approx(ct.metrics.onmi(FINE, MOVED))
    assert [set(family) for family in found.families] == [{"a", "b", "c"}, {"odd"}]
    table = found.to_frame().set_index("method")
    assert table.family.tolist()[:4] == [2, 1, 1, 1]
    assert table.loc["a", "consensus_agreement"] == ct.metrics.onmi(FINE, found.consensus)
    assert table.loc["bad"].dropna().to_dict() == {"status": "error", "runs": 0, "cause": "No."}


def test_a_node_that_moves_is_disputed():
    found = comparison(RING, {"a": FINE, "b": MOVED, "c": FINE})
    assert found.disputed == [0]
    assert found.disagreement.tolist() == [1 / 3] + [0] * 19


def test_a_method_that_finds_nothing_is_flagged_and_changes_nothing():
    answers = {"a": FINE, "b": MOVED, "c": FINE}
    before, after = comparison(RING, answers), comparison(RING, {"none": [], **answers})
    assert (after.rows[0].status, after.results["none"].k) == ("empty", 0)
    assert after.disagreement.tolist() == before.disagreement.tolist()
    assert after.agreement.equals(before.agreement) and after.families == before.families
    assert (after.consensus.merges == before.consensus.merges).all()
    assert after.records()[1:] == before.records()
    assert comparison_text.main_facts(after) == comparison_text.main_facts(before)
    assert comparison_text.warnings(after) == ["1 of 4 methods gave no answer: none (empty)."]
    with pytest.raises(ct.CoterieError, match="It found no community"):
        comparison(RING, {"none": []}).consensus.cut()


@pytest.mark.parametrize("abstainer", [FINE[2:], blocks(1, 20), blocks(20, 1)])
def test_an_answer_that_could_not_move_a_node_has_no_say_on_it(abstainer):
    answers = {"a": FINE, "b": MOVED, "c": FINE, "d": FINE, "e": FINE, "f": abstainer}
    assert comparison(RING, answers).disagreement[0] == 1 / 5


def test_a_timeout_counts_at_its_limit_and_missing_runs_are_named():
    found = comparison(RING, {"a": FINE}, [("slow", TIMEOUT)], seeds=3)
    assert found.to_frame().seconds.tolist() == [0.1, 10]
    assert "&gt;10.00" in found._repr_html_()
    assert "fewer than 3 runs: a (1)." in found._repr_html_()


def test_a_difference_of_scale_overlap_or_coverage_is_no_dispute():
    halves = [part for block in FINE for part in (block[:2], block[2:])]
    others = {"coarse": COARSE, "halves": halves, "some": FINE[:1], "none": []}
    others["shared"] = [FINE[0], [0, *FINE[1]], *FINE[2:]]
    found = comparison(RING, {"a": FINE, "b": FINE, **others})
    assert found.agreed.k == 4
    assert not found.disagreement.any()


def test_a_node_with_no_majority_is_disputed():
    graph = nx.compose(nx.ring_of_cliques(3, 5), nx.star_graph([15, 0, 5, 10]))
    cliques = blocks(5, 3)
    homes = {str(at): [*cliques[:at], [*cliques[at], 15], *cliques[at + 1 :]] for at in range(3)}
    assert comparison(graph, homes).disputed == [15]


def test_without_answers_there_is_a_table_but_no_consensus():
    found = comparison(RING, {}, [("bad", "It broke.")])
    assert found.to_frame().status.tolist() == ["error"]
    assert "It broke." in found._repr_html_()
    with pytest.raises(ct.CoterieError, match="No method gave an answer"):
        found.consensus.cut()


def test_the_notebook_display_keeps_names_as_text():
    name = "<script>x</script>"
    graph, rename = nx.relabel_nodes(RING, {0: name}), {0: name}.get
    answers = {"a": FINE, "b": MOVED, "c": FINE}
    answers = {m: [[rename(x, x) for x in group] for group in each] for m, each in answers.items()}
    html = comparison(graph, answers)._repr_html_()
    assert "&lt;script&gt;x" in html and "<script" not in html
    assert html.count("<tr>") == 5
