import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from coterie.cli.commands.compare import _split_methods
from coterie.cli.terminal import Terminal


def test_the_panel_with_every_output(coterie):
    Path("truth.csv").write_text("node,group\n" + "".join(f"n{i},g{i // 5}\n" for i in range(20)))
    status, out, err = coterie(
        "compare ring.csv --truth truth.csv --json -o out.csv --table table.csv --save tree "
        "--report page.html --workers 1 --seeds 1 --time-limit 60"
    )
    assert (status, err) == (0, "")
    found = json.loads(out)["comparison"]
    assert len(found["methods"]) >= 5 and {row["status"] for row in found["methods"]} == {"ok"}
    assert found["consensus"]["truth_ari"] == 1
    table = list(csv.DictReader(Path("table.csv").read_text().splitlines()))
    assert [row["method"] for row in table] == list(found["agreement"])
    assert coterie("cut tree -o -").out.splitlines() == Path("out.csv").read_text().splitlines()
    assert "Disputed nodes" in Path("page.html").read_text()


def test_the_table_has_a_row_for_a_failure(coterie):
    status, out, _ = coterie("compare ring.csv --workers 1 --methods louvain,paris paris(k=99)")
    assert status == 0
    assert "Modularity" in out and "paris(k=99) (refused)" in out
    assert "The two answers are much the same" in out and "4 communities" in out


def test_a_report_with_an_images_suffix_is_a_figure(coterie):
    methods = "louvain paris kclique(clique_size=9)"
    status, out, _ = coterie(f"compare ring.csv --directed -j 1 --report a.svg -m {methods}")
    assert status == 0 and "Not used: the graph's direction" in out
    root = ElementTree.parse("a.svg").getroot()
    texts = [each.text for each in root.iter("{http://www.w3.org/2000/svg}text")]
    assert {"louvain", "paris", "#0 (5)"} <= set(texts)
    assert "kclique(clique_size=9) (empty)" in " ".join(texts)


def test_a_narrow_terminal_keeps_the_whole_of_a_name(capsys):
    terminal, name = Terminal(), "laplacian_eigenmaps(dim=16)+ward"
    terminal.width = 24
    terminal.table(["k", "Method"], [["12", name]], wrap=True)
    _, *lines = capsys.readouterr().out.splitlines()
    assert "".join(line[4:] for line in lines) == name and max(map(len, lines)) <= 24


def test_without_an_answer_nothing_is_written(coterie):
    status, out, err = coterie("compare ring.csv -m paris(k=99) -o out.csv --workers 1")
    assert status == 2 and "(refused)" in out and err.startswith("Error: No method")
    assert not Path("out.csv").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.csv -m liden", "Did you mean leiden"),
        ("ring.csv --table ring.csv", "ring.csv"),
        ("ring.csv --table table.xlsx", ".csv or .tsv"),
        ("-m louvain leiden ring.csv", "ring.csv is a file. Name one network, before"),
        ("ring.csv -m Panel -j 0", "workers must be"),
        ("ring.csv -m ALL -k 99", "k must be"),
        ("absent.csv --report page.jpg", ".png"),
        ("ring.csv -m ,", "no methods"),
        ("ring.csv --seeds 0", "seeds"),
    ],
)
def test_mistakes_get_one_line(coterie, arguments, message):
    status, _, err = coterie(f"compare {arguments}")
    assert status == 2 and message in err and err.count("\n") == 1


def test_commas_and_spaces_separate_only_whole_methods():
    assert _split_methods("a, f(x=1,g(y=2),z=3)+b,c,") == ["a", "f(x=1,g(y=2),z=3)+b", "c"]
    assert _split_methods("a f (x = 1) b + c  d") == ["a", "f (x = 1)", "b + c", "d"]
