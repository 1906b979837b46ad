import time
from dataclasses import replace

import psutil

import coterie as ct


def rows_of(path):
    """Everything about each job but its time."""
    with ct.study.Results(path) as results:
        return {
            (stored.name, row.method, row.trial): replace(row, seconds=None)
            for stored in results.graphs()
            for row in stored.rows(trial=None)
        }


def finished(path):
    try:
        return sum(ct.study.status(path).finished.values())
    except ct.CoterieError:  # it is yet to be made
        return 0


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def all_gone(processes):
    def gone(process):
        try:
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(gone, processes))
