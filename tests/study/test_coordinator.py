import csv
import sqlite3
from contextlib import closing

import networkx as nx
import pytest

import coterie as ct
from coterie.study import coordinator, in_worker
from coterie.study.worker import with_settings
from tests.study.helpers import rows_of

GRAPHS = [{"files": "*.csv"}, {"generator": "lfr", "n": 50, "overlapping": [False, True]}]
STUDY = {"seed": 1, "methods": ["lpa_semisync", "ppmi+average"], "graphs": GRAPHS}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a study's jobs in this process, in a folder with a ring of cliques and its truth."""

    def run_here(tasks, workers):
        for task in tasks:
            loaded = in_worker.LoadedGraph(task.graph)
            for job in task.jobs:
                yield [(job, with_settings(loaded.run(job), job, task.limits))]

    monkeypatch.setattr(coordinator, "run_locally", run_here)
    monkeypatch.chdir(tmp_path)
    write_ring(tmp_path, 4)
    truth = "".join(f"{node},{node // 5}\n" for node in range(15))
    (tmp_path / "ring.truth.csv").write_text("node,group\n" + truth)
    return lambda path="a.sqlite", retry=False, **changes: ct.study.run(
        STUDY | changes, path, retry=retry
    )


def write_ring(folder, cliques):
    edges = nx.ring_of_cliques(cliques, 5).edges
    (folder / "ring.csv").write_text("".join(f"{a},{b}\n" for a, b in edges))


def test_each_row_is_what_detect_and_the_metrics_give(run, tmp_path):
    status = run(methods=["lpa_semisync", "ppmi+average", "kclique"], true_k=True)
    assert (status.graphs, status.finished, status.missing) == (3, {"ok": 9}, 0)
    (tmp_path / "ring.csv").unlink()
    with ct.study.Results("a.sqlite") as results:
        ring, *others = results.graphs()
        assert (ring.name, ring.synthetic, len(ring.truth.nodes)) == ("ring.csv", False, 15)
        for stored in others:
            assert stored.truth == ct.generators.lfr(**stored.settings)[1]
        for stored in (ring, *others):
            for row in stored.rows():
                assert row.k == (stored.truth.k if row.method == "ppmi+average" else None)
                direct = ct.detect(stored.graph, row.method, k=row.k, seed=row.seed)
                assert (row.result, row.parameters) == (direct, direct.parameters)
                assert row.onmi == pytest.approx(ct.metrics.onmi(direct, stored.truth))
                assert row.coverage == pytest.approx(ct.metrics.coverage(stored.graph, direct))
                if row.ari is not None:
                    assert row.ari == pytest.approx(ct.metrics.ari(direct, stored.truth))
        assert all(row.ari is not None for row in ring.rows())


def test_a_method_runs_with_and_without_overlap_under_names_that_detect_takes(run):
    graphs = {"generator": "lfr", "n": 80, "overlapping": True}
    run(methods=["louvain", {"method": "louvain", "overlap": True}], graphs=graphs)
    with ct.study.Results("a.sqlite") as results:
        (stored,) = results.graphs()
        plain, wide = stored.rows()
        assert wide.method == "louvain(overlap=True)" and wide.seed == plain.seed
        assert wide.result == ct.detect(stored.graph, "louvain", seed=wide.seed, overlap=True)
        assert wide.result == ct.detect(stored.graph, wide.method, seed=wide.seed)
        assert sum(wide.result.sizes) > sum(plain.result.sizes) == 80
    traits = {node.method: node.traits for node in ct.asn.load_map("a.sqlite").nodes}
    assert set(traits[wide.method]) - set(traits["louvain"]) == {"overlapping"}


def test_overlap_is_true_or_false(run):
    with pytest.raises(ct.CoterieError, match="overlap"):
        run(methods=["louvain(overlap=0.5)"])
    with pytest.raises(ct.CoterieError, match="overlap"):
        ct.detect("karate", "louvain(overlap=0.5)")


def test_a_rerun_does_only_what_is_missing(run):
    assert [run().ran, run().ran] == [6, 0]
    more_methods = {"methods": ["ppmi+ward", *STUDY["methods"]]}
    assert run(**more_methods).ran == 3
    more_graphs = {"graphs": [GRAPHS[1] | {"n": [60, 50], "repeats": 2}, GRAPHS[0]]}
    assert run(**more_methods, **more_graphs).ran == 6 * 3
    run("fresh.sqlite", **more_methods, **more_graphs)
    assert rows_of("a.sqlite") == rows_of("fresh.sqlite")


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        ({"seed": 2}, 6),
        ({"true_k": True}, 3),
        ({"methods": ["lpa_semisync", "ppmi(steps=2)+average"]}, 3),
        ({"graphs": [GRAPHS[0], GRAPHS[1] | {"mu": 0.3}]}, 4),
        ({"graphs": [GRAPHS[0] | {"header": True}, GRAPHS[1]]}, 2),
    ],
)
def test_a_changed_setting_is_never_answered_from_old_rows(run, change, redone):
    run()
    status = run(**change)
    assert (status.ran, status.set_aside) == (redone, redone)
    run("fresh.sqlite", **change)
    assert rows_of("a.sqlite") == rows_of("fresh.sqlite")
    assert run().ran == 0  # and the old rows were kept


def test_a_changed_file_is_never_answered_from_old_rows(run, tmp_path):
    run()
    write_ring(tmp_path, 6)
    assert run().ran == 2
    assert rows_of("a.sqlite")["ring.csv", "ppmi+average", 0].communities == 6
    (tmp_path / "ring.truth.csv").write_text("node,group\n0,a\n1,b\n")
    assert run().ran == 2


def test_a_file_that_changes_during_the_run_is_left_for_the_next(run, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        plan = coordinator.Store.plan
        patch.setattr(
            coordinator.Store, "plan", lambda store: (write_ring(tmp_path, 6), plan(store))[1]
        )
        assert run().missing == 2
    assert run().ran == 2


def test_failures_stand_until_a_retry_or_new_limits(run, trouble):
    assert run(methods="stumbler").finished == {"error": 3}
    assert run(methods="stumbler").ran == 0
    assert run(methods="stumbler", time_limit=5).ran == 3
    (trouble / "mended").touch()
    assert run(methods="stumbler", time_limit=5, retry=True).finished == {"ok": 3}
    assert run(methods="stumbler", time_limit=9, retry=True).ran == 0


def test_an_unreadable_graph_is_a_row_for_each_method(run, tmp_path):
    (tmp_path / "bad.csv").write_text("source,target,weight\na,b,-1\n")
    status = run()
    assert status.finished == {"ok": 6, "refused": 2}
    assert "bad.csv" in status.failures[0].cause


def test_trials_differ_in_their_seeds_and_the_first_is_unmoved(run):
    run()
    first = rows_of("a.sqlite")
    assert run(trials=2).ran == 6
    rows = rows_of("a.sqlite")
    assert first.items() <= rows.items()
    assert len({row.seed for row in rows.values()}) == 12


def test_a_graph_listed_twice_counts_once_or_is_refused(run):
    assert run(graphs=[GRAPHS[0], {"files": ["ring.csv", "."]}]).graphs == 1
    with pytest.raises(ct.CoterieError, match="two"):
        run(graphs=[GRAPHS[0], GRAPHS[0] | {"methods": "louvain"}])
    assert ct.study.status("a.sqlite").jobs == 2


def test_graphs_in_memory_and_an_export_that_keeps_text_as_text(run, tmp_path):
    objects = {"=cmd()": (nx.barbell_graph(4, 0), {0: "a", 1: "a", 7: "b"}), "a,\nb": [(1, 2)]}
    run(graphs=[{"objects": objects}], methods="ppmi+average")
    ct.study.export("a.sqlite", "table.csv")
    with (tmp_path / "table.csv").open(newline="") as stream:
        first, second = csv.DictReader(stream)
    assert (first["graph"], first["status"], first["communities"]) == ("'=cmd()", "ok", "2")
    assert (first["ari"], second["ari"], second["graph"]) == ("1.0", "", "a,\nb")
    assert ct.study.to_frame("a.sqlite").graph.tolist() == list(objects)
    with pytest.raises(ct.CoterieError, match="also an input"):
        ct.study.export("a.sqlite", "a.sqlite")


def test_other_files_are_left_alone(run, tmp_path):
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE mine (x)")
    (tmp_path / "notes.txt").write_text("mine")
    for path in (tmp_path / "other.db", tmp_path / "notes.txt", tmp_path / "ring.csv"):
        before = path.read_bytes()
        cure = "coterie study export" if path.suffix == ".csv" else "coterie study run"
        with pytest.raises(ct.CoterieError, match=cure):
            run(path)
        assert path.read_bytes() == before
