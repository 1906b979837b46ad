import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

import coterie as ct
from coterie.comparison.method_list import list_methods
from coterie.comparison.trials import _runs_within_limit
from coterie.core.method import algorithm
from coterie.study.outcome import Outcome
from tests.graphs import karate

GOOD = ["louvain", "kclique", "ppmi+average", "dawdler"]
BAD = ["thrower", "dawdler(pause=30)"]


def test_rows_equal_direct_runs_and_failures_are_rows(trouble):
    graph = nx.karate_club_graph()
    truth = {node: club for node, club in graph.nodes(data="club") if node % 7}
    methods = [*GOOD, "latecomer", *BAD]
    # The latecomer's import and compilation alone take longer than the limit.
    found = ct.compare(graph, methods, seed=4, truth=truth, time_limit=1.9, workers=1)
    rows = {row.method: row for row in found.rows}
    assert list(rows) == methods
    assert [row.status for row in found.rows] == ["ok"] * 5 + ["error", "timeout"]
    assert rows["dawdler(pause=30)"].seconds == 1.9
    assert "ValueError" in rows["thrower"].cause
    assert list(found.results) == found.consensus.parameters["methods"] == methods[:5]
    for method in GOOD:
        runs = [ct.detect(graph, method, seed=seed) for seed in (4, 5, 6)]
        row, pairs = rows[method], zip(runs, [*runs[1:], runs[0]], strict=True)
        assert found.results[method] == runs[0]
        assert row.communities == runs[0].k
        assert row.conductance == pytest.approx(ct.metrics.conductance(graph, runs[0]))
        assert row.coverage == pytest.approx(ct.metrics.coverage(graph, runs[0]))
        assert row.truth_onmi == pytest.approx(ct.metrics.onmi(runs[0], truth))
        assert row.seed_agreement == pytest.approx(np.mean([ct.metrics.onmi(*p) for p in pairs]))
    expected = nx.community.modularity(graph, found.results["louvain"].communities)
    assert rows["louvain"].modularity == pytest.approx(expected)
    assert rows["dawdler"].seed_agreement < 0.3


def test_what_no_method_saw_is_said_in_every_result():
    graph = nx.DiGraph(nx.ring_of_cliques(3, 4))
    graph.add_edge(1, 6, weight=-1)
    found = ct.compare(graph, "louvain", seeds=1, workers=1)
    (note,) = found.notes
    assert note.startswith("Not used: the graph's direction, negative edges.")
    assert note in found.results["louvain"].notes and note in found.consensus.notes
    assert found._repr_html_().count("Not used") == 1


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import coterie as ct\nprint('started')\n"
        "found = ct.compare('karate', ['paris', 'louvain'], k=3, seeds=1, workers=1)\n"
        "print(found.results['paris'].k, found.rows[1].status, found.consensus.cut().k)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("started\n3 ok 3\n", "")


def test_a_slow_method_is_repeated_only_while_its_time_lasts():
    counts = [
        _runs_within_limit(Outcome(status="ok", seconds=s), 3, 10) for s in (0, 3, 4, 6, 10.5)
    ]
    assert counts == [3, 3, 2, 1, 1]
    assert _runs_within_limit(Outcome(status="timeout"), 3, 10) == 1


def test_methods_may_be_written_in_any_way():
    pipeline = ct.pipeline(dissimilarity=ct.similarities.ppmi, linkage=ct.linkages.ward)
    given = ["mcl( inflation = 2 )", "mcl(inflation=2)", ct.methods()[0], pipeline, "paris(k=2)"]
    assert list_methods(given) == [
        ("mcl(inflation=2)", False),
        ("nested", True),
        ("ppmi+ward", True),
        ("paris(k=2)", False),
    ]
    assert tuple(entry.method for entry in list_methods(None)) == ct.asn.load_map().panel
    assert len(list_methods(["panel", "all"])) > 70


@algorithm(family="tests", output="partition", weighted=True, citation="-")
def louvain(adjacency):
    """Not the catalogue's."""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": ["liden"]}, "Did you mean leiden"),
        ({"methods": "mcl(inflatoin=2)"}, "inflation"),
        ({"methods": []}, "no methods"),
        ({"methods": [louvain]}, "plug-in"),
        ({"seed": -1}, "seed"),
        ({"seeds": 0}, "seeds"),
        ({"time_limit": 0}, "time_limit"),
        ({"k": 35}, "from 1 to 34"),
        ({"truth": [["a", "b"]]}, "no node in common"),
        ({"graph": nx.Graph()}, "no nodes"),
    ],
)
def test_mistakes_are_refused_before_any_work(options, message):
    with pytest.raises(ct.CoterieError, match=message):
        ct.compare(**{"graph": karate(), **options})
