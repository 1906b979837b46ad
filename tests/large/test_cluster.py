import os
import signal
from itertools import count

import pytest

import coterie as ct
from coterie.algorithms.shared.cluster_shards import ClusterShards
from coterie.core.numerics.cluster import sweeping_on
from tests.large.test_method import planted

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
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
    with sweeping_on(client):
        tree = ct.hierarchy(matrix)
    assert (tree.merges == ct.hierarchy(matrix).merges).all()
    assert all(tasks > before[worker] + 20 for worker, tasks in executed(client).items())


def test_a_killed_worker_changes_nothing(client, monkeypatch):
    matrix, calls, original = planted()[0], count(), ClusterShards._replicas
    victim = min(client.run(os.getpid).values())

    def kill_midway(*arguments):
        replicas = original(*arguments)
        if next(calls) == 6:
            os.kill(victim, signal.SIGKILL)
        return replicas

    monkeypatch.setattr(ClusterShards, "_replicas", kill_midway)
    with sweeping_on(client.scheduler.address):
        tree = ct.hierarchy(matrix)
    assert victim not in client.run(os.getpid).values()
    assert (tree.merges == ct.hierarchy(matrix).merges).all()
