import os
import signal
from itertools import count
from time import sleep

import pytest

import coterie as ct
from coterie.core.errors import InputError, MethodError
from tests.large.test_method import planted

distributed = pytest.importorskip("distributed")


@pytest.fixture
def client():
    settings = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with (
        distributed.LocalCluster(n_workers=2, silence_logs=50, **settings) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def few_tasks(huge, monkeypatch):
    monkeypatch.setattr("coterie.algorithms.shared.batch_moves.BATCHES", 4)
    monkeypatch.setattr("coterie.algorithms.shared.cluster_shards.SHARDS_A_THREAD", 3)
    monkeypatch.setattr("coterie.algorithms.nested.constants.PASSES", (4, 4))


def executed(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def test_the_workers_sweep_and_the_tree_is_the_same(client):
    matrix, before = planted(weighted=True)[0], executed(client)
    tree = ct.hierarchy(matrix, scheduler=client)
    assert (tree.merges == ct.hierarchy(matrix).merges).all()
    assert all(tasks > before[worker] + 20 for worker, tasks in executed(client).items())


def kill(client, worker):
    """Return once the scheduler has noticed."""
    os.kill(client.run(os.getpid, workers=[worker])[worker], signal.SIGKILL)
    while worker in client.nthreads():
        sleep(0.01)


@pytest.mark.parametrize(
    ("step", "call"),
    [("scatter", 1), ("scatter", 20), ("submit", 20), ("gather", 6)],
    ids=["sending shards", "sending labels", "starting tasks", "fetching moves"],
)
def test_a_killed_worker_changes_nothing(client, monkeypatch, step, call):
    matrix, calls, original, killed = planted()[0], count(), getattr(distributed.Client, step), []

    def kill_first(*arguments, **options):
        if next(calls) == call:
            killed.append(options["workers"][0] if step == "scatter" else min(client.nthreads()))
            kill(client, killed[0])
        return original(*arguments, **options)

    monkeypatch.setattr(distributed.Client, step, kill_first)
    tree = ct.hierarchy(matrix, scheduler=client.scheduler.address)
    assert killed[0] not in client.nthreads()
    assert (tree.merges == ct.hierarchy(matrix).merges).all()


def test_a_cluster_that_keeps_failing_is_given_up(client, monkeypatch):
    def fail(*arguments, **options):
        raise KeyError("no such worker")

    monkeypatch.setattr(distributed.Client, "scatter", fail)
    with pytest.raises(InputError, match=r"The Dask cluster failed \(KeyError"):
        ct.hierarchy(planted()[0], scheduler=client)


def test_what_cannot_use_a_cluster_is_refused():
    with pytest.raises(MethodError, match="Leave out scheduler="):
        ct.detect("karate", "leiden", scheduler="tcp://127.0.0.1:1")
    with pytest.raises(InputError, match="Cannot reach a Dask scheduler"):
        ct.detect("karate", scheduler="no such://address")
