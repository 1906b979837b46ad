import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import coterie as ct
from tests.study.helpers import all_gone, finished, rows_of, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="children end with their parent")


def launch(start, study, path, **options):
    return start("coterie", "study", "run", study, "-o", path, "-j", 1, **options)


def is_sound(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_study_that_is_killed_again_and_again_ends_like_an_unbroken_one(start, steady, tmp_path):
    (study, unbroken), path = steady, tmp_path / "a.sqlite"
    for moment in (
        lambda run: path.exists(),  # while it is planned
        lambda run: len(run.children()) > 1,  # while a worker starts
        lambda run: finished(path) > 30,
    ):
        run = launch(start, study, path, stderr=subprocess.DEVNULL)
        wait_until(lambda run=run, moment=moment: moment(run))
        kept, children = finished(path), run.children(recursive=True)
        run.kill()
        run.wait()
        wait_until(lambda children=children: all_gone(children))
        assert is_sound(path)
        assert finished(path) >= kept
    kept = finished(path)
    assert ct.study.run(study, path, workers=2).ran == len(unbroken) - kept
    assert rows_of(path) == unbroken


def test_a_worker_in_a_long_job_ends_with_its_coordinator_and_ctrl_c_is_clean(start, tmp_path):
    study = tmp_path / "study.toml"
    study.write_text('methods = ["dawdler", "dawdler(pause=500)"]\n[[graphs]]\ngenerator = "sbm"')
    # A shell's background jobs ignore Ctrl-C, and their children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for how in (signal.SIGKILL, signal.SIGINT):
        path = tmp_path / f"{how.name}.sqlite"
        run = launch(start, study, path, stderr=subprocess.PIPE, text=True)
        wait_until(lambda path=path: finished(path))
        children = run.children(recursive=True)
        run.send_signal(how)
        _, words = run.communicate(timeout=120)
        wait_until(lambda children=children: all_gone(children))
        shutil.copy(path, tmp_path / "copy.sqlite")  # the one file is all there is
        assert ct.study.status(tmp_path / "copy.sqlite").finished == {"ok": 1}
    assert run.returncode == 130
    assert words.endswith("The same command resumes from here.\n")


def test_two_runs_may_share_a_file(start, steady, tmp_path):
    (study, unbroken), path = steady, tmp_path / "a.sqlite"
    runs = [launch(start, study, path) for _ in range(2)]
    assert [run.wait(240) for run in runs] == [0, 0]
    assert is_sound(path)
    assert rows_of(path) == unbroken
