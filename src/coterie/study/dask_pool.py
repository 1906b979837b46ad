"""Run tasks on Dask distributed. Graphs travel with their tasks, so no file system is shared.

Each Dask thread hands its jobs to a `Worker`, so limits and crashes are handled in one way.
"""

import multiprocessing
import warnings
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from queue import Empty, SimpleQueue
from threading import Timer
from time import monotonic
from typing import Any

from coterie.core.numerics.cluster import PATIENCE, explained_failures, require_version
from coterie.core.version import __version__
from coterie.study.jobs import Finished, Task
from coterie.study.local_pool import HEARTBEAT_SECONDS
from coterie.study.worker import Worker

BATCH_SECONDS = 1.0  # A batch then returns what it has, and the rest is sent again.
LARGEST_BATCH = 128
CURE = "run again to resume"
IDLE_SECONDS = 10  # An unused process is then ended, in case its coordinator was killed.

_idle: dict[Worker, Timer] = {}  # on each Dask worker


def run_on_cluster(tasks: Iterable[Task], client: Any) -> Generator[list[Finished], None, None]:
    """Like `run_locally`. Batches grow while they end in time, as a Dask task costs 4 ms."""
    upcoming = iter(tasks)
    returned: deque[Task] = deque()
    running: dict[Any, list[Task]] = {}
    arrived: SimpleQueue[Any] = SimpleQueue()
    size, slots, counted_at = 1, 1, -BATCH_SECONDS
    try:
        while True:
            if monotonic() - counted_at > BATCH_SECONDS:  # workers come and go
                with explained_failures(CURE):
                    slots, counted_at = sum(client.nthreads().values()) or 1, monotonic()
            while len(running) < 2 * slots and (batch := _batch(returned, upcoming, size)):
                with explained_failures(CURE), warnings.catch_warnings():
                    warnings.filterwarnings("ignore", "Sending large graph")
                    future = client.submit(_Batch(batch, __version__).run, pure=False)
                running[future] = batch
                future.add_done_callback(arrived.put)
            if not running:
                return
            try:
                future = arrived.get(timeout=HEARTBEAT_SECONDS)
            except Empty:
                yield []
                continue
            with explained_failures(CURE):
                batch, done = running.pop(future), future.result()
            future.release()
            returned.extend(batch[len(done) :])
            size = len(done) if len(done) < len(batch) else max(size, 2 * len(done))
            size = min(size, LARGEST_BATCH)
            yield [finished for task in done for finished in task]
    finally:
        with suppress(Exception):  # the cluster may be what failed
            client.cancel(list(running))
            client.run(_end_idle_workers, on_error="ignore", callback_timeout=PATIENCE)


def _batch(returned: deque[Task], upcoming: Iterator[Task], size: int) -> list[Task]:
    again = [returned.popleft() for _ in range(min(size, len(returned)))]
    return [*again, *islice(upcoming, size - len(again))]


class _Batch:
    """Dask would search plain lists and tuples for its own tasks, and rebuild them."""

    def __init__(self, tasks: list[Task], version: str) -> None:
        self.tasks, self.version = tasks, version

    def run(self) -> list[list[Finished]]:
        require_version(self.version)
        # A daemon such as a Dask worker may not start processes. Ours end with their parent.
        multiprocessing.current_process().daemon = False
        done, start = [], monotonic()
        with _borrow_worker() as worker:
            for task in self.tasks:
                done.append(list(worker.run(task)))
                if monotonic() - start > BATCH_SECONDS:
                    break
        return done


@contextmanager
def _borrow_worker() -> Iterator[Worker]:
    try:
        worker, timer = _idle.popitem()
        timer.cancel()
    except KeyError:
        worker = Worker()
    try:
        yield worker
    finally:
        timer = _idle[worker] = Timer(IDLE_SECONDS, _end, [worker])
        timer.daemon = True
        timer.start()


def _end(worker: Worker) -> None:
    if timer := _idle.pop(worker, None):
        timer.cancel()
        worker.close()


def _end_idle_workers() -> None:
    for worker in list(_idle):
        _end(worker)
