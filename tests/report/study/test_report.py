import csv
import math
from dataclasses import replace

import networkx as nx
import pytest
from matplotlib.figure import Figure

import coterie as ct
from coterie.report.study import published, sections
from coterie.report.study.paper_tables import published_ari
from coterie.report.study.report_folder import RECORD
from coterie.study import Outcome, coordinator
from coterie.study.aggregates import by_method
from coterie.study.papers.brzozowski import REFERENCES, SELECTED


def fill(monkeypatch, outcome_of):
    """Give each job a made-up outcome, so that the report's arithmetic can be checked."""

    def run_here(tasks, workers):
        for task in tasks:
            yield [(job, outcome_of(job, task.graph)) for job in task.jobs]

    monkeypatch.setattr(coordinator, "run_locally", run_here)


def table(path, *keys):
    with path.open(newline="") as stream:
        return {tuple(row[key] for key in keys): row for row in csv.DictReader(stream)}


def test_the_papers_tables_and_figures(tmp_path, monkeypatch):
    def made_up(job, graph):
        if job.method.startswith("hope"):
            return Outcome(status="timeout", cause="slow", time_limit=50)
        ari = graph.n_nodes / (200 if "steps=5" in job.method else 1000)
        return Outcome(status="ok", ari=ari, onmi=ari, seconds=graph.n_nodes / 10)

    fill(monkeypatch, made_up)
    monkeypatch.setitem(sections.STYLE, "savefig.dpi", 30)
    study = ct.study.brzozowski2023(sample=2)
    assert [recipe.settings["n"] for recipe in study["graphs"][1]["objects"]] == [15, 80]
    ct.study.run(study, tmp_path / "a.sqlite")
    page, *files = ct.study.report(tmp_path / "a.sqlite", tmp_path / "out")
    names = {path.name for path in files}
    assert {f"table_{number}.csv" for number in range(3, 11)} <= names
    assert {f"figure_{number}.png" for number in range(1, 6)} <= names
    assert all(path.stat().st_size and path.name in page.read_text("utf-8") for path in files)

    row = table(page.with_name("table_5.csv"), "stage", "linkage")["k_step", "ward"]
    assert (row["parameter"], row["paper_parameter"], row["paper_ari"]) == ("5", "3.0", "0.61")
    ours = [float(row[name]) for name in ("ari", "ari_sd", "ari_at_paper_value")]
    assert ours == pytest.approx([47.5 / 200, 65 / 2**0.5 / 200, 47.5 / 1000])
    rows = table(page.with_name("table_9.csv"), "stage", "linkage")
    assert (rows["dngr", "ward"]["most_seconds"], rows["hope", "ward"]["ari"]) == ("8.0", "")
    assert (rows["hope", "ward"]["most_seconds"], rows["hope", "ward"]["timeouts"]) == ("50.0", "2")
    assert "≥50.0000" in page.read_text("utf-8")
    leiden = table(page.with_name("table_10.csv"), "name")["Leiden",]
    assert (leiden["karate_ari"], leiden["paper_karate_ari"]) == ("0.034", "0.46")
    assert leiden["dolphins_modularity"] == ""


def test_means_have_their_counts_and_a_timeout_counts_at_its_limit(tmp_path, monkeypatch):
    def made_up(job, graph):
        is_small = graph.n_nodes == 20
        if job.method == "spinglass" and not is_small:
            return Outcome(status="timeout", cause="Slow.", time_limit=30)
        score = 0.5 if job.method == "leiden" else 1.0 if is_small else 0.1
        flat = {} if job.method == "demon" and not is_small else {"ari": score, "modularity": 0.4}
        seconds = 1 if job.method == "leiden" else 0.003
        return Outcome(status="ok", onmi=score, communities=2, seconds=seconds, **flat)

    def recorded(figure, *arguments, **options):
        figures.append(figure)

    fill(monkeypatch, made_up)
    monkeypatch.setattr(Figure, "savefig", recorded)
    figures, graphs = [], [{"generator": "sbm", "n": [20, 30, 40]}]
    ct.study.run({"methods": ["spinglass", "demon", "leiden"], "graphs": graphs}, tmp_path / "a")
    page, *_ = ct.study.report(tmp_path / "a", tmp_path)
    rows, text = table(tmp_path / "methods.csv", "method"), page.read_text("utf-8")
    demon, slow = rows["demon",], rows["spinglass",]
    assert (demon["ok"], demon["ari"], demon["ari_jobs"], demon["onmi_jobs"]) == ("3", "", "1", "3")
    assert (float(slow["seconds"]), slow["timeouts"]) == (pytest.approx(60.003 / 3), "2")
    assert "| n/a (1) |  | 0.400 (3) |" in text and "| ≥20.0010 (3) |" in text
    quality, speed = figures[0].axes
    names = [label.get_text() for label in quality.get_yticklabels()]
    assert names == ["leiden (3)", "demon (3)", "spinglass (1)"]
    assert [line.get_marker() for line in speed.lines] == ["o", "o", ">"]


def test_finding_nothing_earns_no_nmi(tmp_path, monkeypatch):
    fill(monkeypatch, lambda *_: Outcome(status="ok", communities=0, modularity=0, nmi=0.46))
    ct.study.run({"methods": "kclique", "graphs": [{"generator": "sbm"}]}, tmp_path / "a")
    with ct.study.Results(tmp_path / "a") as results:
        (summary,) = by_method(results)
    assert (summary.empty, summary.means["nmi"]) == (1, (0, 1))


@pytest.fixture
def reported(tmp_path, monkeypatch):
    """Report into one folder on a study that has a failure or none, and give the page."""
    fill(monkeypatch, lambda job, _: Outcome(status="ok" if job.method == "leiden" else "error"))

    def report(*methods):
        known = nx.path_graph(9), {0: "a", 8: "b"}
        ct.study.run({"methods": list(methods), "graphs": [{"objects": {"g": known}}]}, path)
        return ct.study.report(path, tmp_path / "out")[0].read_text("utf-8")

    path = tmp_path / "a.sqlite"
    return report


def test_a_partial_truth_is_said(reported):
    assert "g: 2 of 9 nodes" in reported("leiden")


def test_a_rerun_removes_its_own_stale_files_and_no_others(reported, tmp_path):
    failures, own = tmp_path / "out/failures.csv", tmp_path / "out/table_3.csv"
    reported("leiden", "louvain")
    own.write_text("mine")
    assert failures.exists()
    assert "failures.csv" not in reported("leiden") and not failures.exists()
    failures.write_text("also mine")
    reported("leiden")
    assert (own.read_text(), failures.read_text()) == ("mine", "also mine")


@pytest.mark.parametrize("changed", ["failures.csv", RECORD])
def test_a_stale_file_that_may_have_been_edited_stays_and_is_named(reported, tmp_path, changed):
    reported("leiden", "louvain")
    (tmp_path / "out" / changed).write_text("edited")
    for _ in range(2):
        assert "were not removed: failures.csv." in reported("leiden")
        assert (tmp_path / "out/failures.csv").exists()


def test_published_figures():
    assert len(published.tables_4_to_9()) == 156
    found = [published_ari(method) for method in (*SELECTED.values(), *REFERENCES.values())]
    assert found[:9] == [0.50, 0.52, 0.63, 0.58, 0.20, 0.19, 0.57, 0.59, 0.52]
    assert found[9:-1] == [0.51, 0.15, 0.66, 0.64, 0.29]
    assert math.isnan(found[-1])  # the default is not in the paper


def test_users_text_stays_text(tmp_path, monkeypatch):
    failure = Outcome(status="error")
    fill(monkeypatch, lambda job, graph: replace(failure, cause="=SUM(1)|<b>[x](y)"))
    study = {"name": "<i>", "methods": "louvain", "graphs": [{"generator": "sbm"}]}
    ct.study.run(study, tmp_path / "a.sqlite")
    page, *_ = ct.study.report(tmp_path / "a.sqlite", tmp_path)
    assert "<" not in page.read_text() and r"=SUM(1)\|&lt;b>\[x\](y)" in page.read_text()
    assert "'=SUM(1)" in (tmp_path / "failures.csv").read_text()
