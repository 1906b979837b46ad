import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import coterie as ct
from coterie.study import dask_pool
from tests.study.helpers import all_gone, finished, rows_of, wait_until

pytest.importorskip("distributed")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.mark.skipif(sys.platform != "linux", reason="children end with their parent")
def test_dask_gives_the_local_rows_though_a_worker_is_killed(start, steady, tmp_path):
    (study, unbroken), path, card = steady, tmp_path / "a.sqlite", tmp_path / "scheduler.json"
    elsewhere = {"cwd": tmp_path, "stderr": subprocess.DEVNULL}
    start("dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", card, **elsewhere)
    wait_until(lambda: card.exists() and card.read_text().endswith("}"))
    address = json.loads(card.read_text())["address"]
    worker = ("dask", "worker", address, *LOOPBACK, "--nthreads", 1, "--local-directory", tmp_path)
    victim = start(*worker, "--no-nanny", **elsewhere)
    with ThreadPoolExecutor(1) as background:
        run = background.submit(ct.study.run, study, path, scheduler=address)
        wait_until(lambda: run.done() or finished(path))
        children = victim.children(recursive=True)
        victim.kill()
        assert children and not run.done()
        heir = start(*worker, **elsewhere)
        assert run.result(240).ran == len(unbroken)
    assert rows_of(path) == unbroken
    wait_until(lambda: all_gone(children))
    assert not [each for each in heir.children(recursive=True) if "pebble" in str(each.cmdline())]


def test_a_scheduler_that_is_not_there_is_one_line_and_no_file(
    steady, trouble, tmp_path, monkeypatch
):
    monkeypatch.setattr(dask_pool, "PATIENCE", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(ct.CoterieError, match="Cannot reach a Dask scheduler"):
            ct.study.run(steady[0], tmp_path / "a.sqlite", scheduler=address)
    assert not (tmp_path / "a.sqlite").exists()
