import os
import sys
from contextlib import closing
from unittest.mock import patch

import networkx as nx
import psutil
import pytest
from numba.core import event

import coterie as ct
from coterie.algorithms.pipelines import routes
from coterie.similarities import walks
from coterie.study import in_worker, warm_up, worker
from coterie.study.jobs import Job, Limits, Task, tasks_on
from coterie.study.local_pool import run_locally
from coterie.study.packed_graph import PackedGraph
from tests.graphs import karate

posix = pytest.mark.skipif(sys.platform == "win32", reason="the faults are made with signals")
PIPELINES = [
    f"{route}+{linkage}"
    for linkage in ("ward", "average", "genie")
    for route in ("k_step", "spectral(k_step)", "spectral(k_step, distance=cosine)")
]


@posix
def test_each_failure_is_an_outcome_and_the_next_job_runs(trouble):
    expected = {
        "thrower": ("error", "ValueError: =1+1 is <b>wrong</b>"),
        "quitter": ("error", "SystemExit: 3"),
        "no_such_method": ("refused", "There is no method"),
        "survivor": ("ok", ""),
        "segfault": ("crashed", "signal 11"),
        "dawdler(pause=600)": ("timeout", "more than 0.2 s"),
        "latecomer": ("ok", ""),  # though its import alone sleeps past the limit
        "hog": ("memory", "more than 0.1 GB"),
        "dawdler": ("ok", ""),
    }
    before = set(psutil.Process().children())
    graph = PackedGraph.of(ct.read(karate()))
    limits = {"dawdler(pause=600)": Limits(0.2), "latecomer": Limits(1.9), "hog": Limits(600, 0.1)}
    tasks = [Task(graph, (Job(method),), limits.get(method, Limits())) for method in expected]
    outcomes = {job.method: outcome for some in run_locally(tasks, 1) for job, outcome in some}
    for method, (status, cause) in expected.items():
        assert outcomes[method].status == status, outcomes[method]
        assert cause in outcomes[method].cause
    assert outcomes["latecomer"].seconds < 0.3  # of CPU, which its import alone uses up
    left = set(psutil.Process().children()) - before
    assert all("resource_tracker" in " ".join(child.cmdline()) for child in left)


def test_among_jobs_sent_together_only_the_guilty_one_fails(trouble, monkeypatch):
    monkeypatch.setattr(worker, "BRIEF_SECONDS", 1e6)
    jobs = [Job("dawdler"), Job("fickle"), Job("dawdler", seed=1)]
    statuses = []
    with closing(worker.Worker()) as alone:
        for n in (5, 4, 3):
            tasks = tasks_on(PackedGraph.of(ct.read(nx.path_graph(n))), jobs, Limits())
            statuses += [outcome.status for _, outcome in alone.run(*tasks)]
    assert statuses == ["ok"] * 7 + ["crashed", "ok"]


def test_a_job_past_its_limit_times_out_in_a_batch_too(trouble, monkeypatch):
    monkeypatch.setattr(worker, "BRIEF_SECONDS", 1e6)
    graph, jobs = PackedGraph.of(ct.read(karate())), (Job("dawdler(pause=0.1)"),)
    with closing(worker.Worker()) as alone:
        ((_, first),) = alone.run(Task(graph, jobs, Limits()))
        ((_, second),) = alone.run(Task(graph, jobs, Limits(0.05)))
    assert (first.status, second.status) == ("ok", "timeout")


def test_a_method_that_hangs_on_every_graph_is_warmed_up_once(trouble, monkeypatch):
    monkeypatch.setattr(warm_up, "TIME_LIMIT", 0.2)
    task = Task(PackedGraph.of(ct.read(karate())), (Job("sleeper"),), Limits(0.2))
    with closing(worker.Worker()) as alone:
        assert [outcome.status for _, outcome in alone.run(task, task)] == ["timeout"] * 2


@pytest.mark.parametrize("method", ["nested", "louvain", "ppmi(steps=2)+average"])
def test_a_warm_up_leaves_nothing_to_import_or_compile(method):
    task = Task(PackedGraph.of(ct.read(karate())), (Job(method),), Limits())
    for each in warm_up.warm_ups(task):
        assert in_worker.LoadedGraph(each.graph).run(each.job).ok
    modules = set(sys.modules)
    with event.install_recorder("numba:compiler_lock") as compilations:
        assert in_worker.LoadedGraph(task.graph).run(task.jobs[0]).ok
    assert (compilations.buffer, set(sys.modules) - modules) == ([], set())


def test_results_are_those_of_detect_with_any_node_names():
    graph = ct.read(nx.relabel_nodes(nx.karate_club_graph(), lambda node: ("member", node)))
    jobs = [Job(method, seed=5, k=3) for method in PIPELINES] + [Job("lpa_semisync", seed=2)]
    tasks = tasks_on(PackedGraph.of(graph), jobs, Limits())
    outcomes = dict(pair for some in run_locally(tasks, 1) for pair in some)
    assert outcomes.keys() == set(jobs)
    for job, outcome in outcomes.items():
        direct = ct.detect(graph, job.method, k=job.k, seed=job.seed)
        assert outcome.result_on(graph) == direct
        assert outcome.result_on(graph).provenance == direct.provenance
        assert outcome.modularity == pytest.approx(ct.metrics.modularity(graph, direct))


def test_shared_stages_are_computed_once():
    jobs = [Job(method, seed=1, k=2) for method in PIPELINES]
    (task,) = tasks_on(PackedGraph.of(ct.read(karate())), jobs, Limits())
    loaded = in_worker.LoadedGraph(task.graph)
    with (
        patch.object(walks, "transitions", wraps=walks.transitions) as similarity,
        patch.object(routes, "leading_eigenpairs", wraps=routes.leading_eigenpairs) as spectra,
    ):
        assert all(loaded.run(job, keeps_source=True).ok for job in task.jobs)
    assert (similarity.call_count, spectra.call_count) == (1, 2)


def test_jobs_with_other_seeds_or_k_share_nothing():
    jobs = [Job("ppmi+ward"), Job("ppmi+average", seed=1), Job("ppmi+single", k=2), Job("louvain")]
    assert len(list(tasks_on(None, jobs, Limits()))) == 4


def test_a_worker_keeps_jax_to_the_cpu(monkeypatch):
    monkeypatch.setenv("JAX_PLATFORMS", "cuda,cpu")
    with closing(worker.Worker()) as alone:
        alone._prepare(Task(PackedGraph.of(ct.read(karate())), (), Limits()))
        assert alone._call(worker.UNLIMITED, os.getenv, "JAX_PLATFORMS") == "cpu"
