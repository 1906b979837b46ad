"""Run tasks in worker processes on this machine."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from time import monotonic, sleep

from loky import cpu_count

from coterie.core.errors import InputError
from coterie.core.numerics.memory import available_memory
from coterie.core.numerics.threads import thread_count
from coterie.core.parameter import Parameter
from coterie.study.jobs import Finished, Task
from coterie.study.worker import BRIEF_SECONDS, Worker

HEARTBEAT_SECONDS = 0.25  # The caller regains control at least this often, to store results.
GATHER_SECONDS = 0.02  # Results are collected at intervals, as waking for each one is costly.
BATCH_SIZE = 24
JOBS_AHEAD = 32  # for each worker
WORKER_BYTES = 700e6  # with every library loaded
WORKERS = Parameter(int, "the number of worker processes", at_least=1, at_most=1024)


def worker_count(asked: int | None) -> int:
    if asked is None:
        return max(1, min(thread_count(), cpu_count(), int(available_memory() / WORKER_BYTES)))
    if not WORKERS.accepts(asked):
        raise InputError(f"workers must be {WORKERS.expectation}, not {asked!r}.")
    return asked


def run_locally(tasks: Iterable[Task], workers: int) -> Generator[list[Finished], None, None]:
    """Jobs as they finish, and an empty list at each heartbeat while none does.

    Tasks are drawn only a little ahead of need. Closing the generator ends the workers.
    """
    waiting: SimpleQueue[Task | None] = SimpleQueue()
    arrived: SimpleQueue[Finished | BaseException] = SimpleQueue()
    stopping = Event()

    def serve() -> None:
        with closing(Worker(stopping)) as worker:
            try:
                while (task := waiting.get()) and not stopping.is_set():
                    for finished in worker.run(*_take_batch(task, waiting, worker)):
                        arrived.put(finished)
            except BaseException as error:
                arrived.put(error)

    threads: list[Thread] = []
    upcoming, open_jobs, longest = iter(tasks), 0, JOBS_AHEAD
    try:
        while True:
            # Making a graph may be slow, and must not keep finished jobs from being stored.
            pause_at = monotonic() + HEARTBEAT_SECONDS
            while open_jobs < 2 * workers * longest and (task := next(upcoming, None)):
                waiting.put(task)
                open_jobs, longest = open_jobs + len(task.jobs), max(longest, len(task.jobs))
                if len(threads) < workers:
                    threads.append(Thread(target=serve, name="coterie-worker", daemon=True))
                    threads[-1].start()
                if monotonic() > pause_at:
                    break
            if not open_jobs:
                return
            finished = list(_arrivals(arrived))
            open_jobs -= len(finished)
            yield finished
    finally:
        stopping.set()
        for _ in threads:
            waiting.put(None)
        for thread in threads:
            thread.join()


def _take_batch(first: Task, waiting: SimpleQueue[Task | None], worker: Worker) -> list[Task]:
    """Add waiting tasks only while the batch is brief, so that slow ones go to other workers."""
    tasks, seconds = [first], worker.forecast(first)
    with suppress(Empty):
        while seconds < BRIEF_SECONDS and len(tasks) < BATCH_SIZE:
            if (task := waiting.get_nowait()) is None:
                waiting.put(None)
                break
            tasks.append(task)
            seconds += worker.forecast(task)
    return tasks


def _arrivals(arrived: SimpleQueue[Finished | BaseException]) -> Iterator[Finished]:
    sleep(GATHER_SECONDS)
    timeout = HEARTBEAT_SECONDS
    while True:
        try:
            item = arrived.get(timeout=timeout)
        except Empty:
            return
        if isinstance(item, BaseException):
            raise item
        yield item
        timeout = 0
