"""One worker process, seen from outside: started when needed, watched, and replaced if it dies."""

import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, wait
from dataclasses import replace
from functools import partial
from itertools import groupby
from math import inf
from threading import Event
from time import monotonic
from typing import Any

import psutil
from loky.backend.context import LokyContext
from pebble import ProcessExpired, ProcessPool

from coterie.study import attempts
from coterie.study.clock import ALARM
from coterie.study.jobs import Finished, Job, Limits, Task, stages_of
from coterie.study.outcome import Outcome
from coterie.study.packing import PackedGraph

POLL = 0.02  # seconds between looks at the memory
BRIEF = 0.2  # seconds
LEASH = 2.0  # seconds after which a job that should have been brief is started again by itself
ALLOWANCE = 900 if ALARM else 0  # seconds for imports and compilation, should either hang
THREAD_SETTINGS = (
    "COTERIE_THREADS",
    "MKL_NUM_THREADS",
    "NPROC",  # JAX's
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# Jobs run on the CPU, and JAX would otherwise start CUDA in every worker.
ENVIRONMENT = dict.fromkeys(THREAD_SETTINGS, "1") | {"JAX_PLATFORMS": "cpu"}
UNLIMITED = Limits(None, None)


class _Context(LokyContext):
    """Unlike Python's own spawning, loky's needs no main guard in the user's script."""

    Process = staticmethod(partial(LokyContext.Process, env=ENVIRONMENT))


class _Ended(Exception):
    """The process is lost, with this outcome for its job."""

    def __init__(self, **details: Any) -> None:
        self.outcome = Outcome(**details)


class Worker:
    """Each has a Pebble pool of its own, so that it is known which process holds which stages.

    On Linux the process ends with the thread that started it.
    """

    def __init__(self, stopping: Event | None = None) -> None:
        self._stopping = stopping or Event()
        self._pool: ProcessPool | None = None
        self._process: psutil.Process | None = None
        self._graph: PackedGraph | None = None
        self._history: dict[str, tuple[float, int]] = {}  # seconds, and the size of the graph

    def run(self, *tasks: Task) -> Iterator[Finished]:
        """Jobs that have proved brief travel together, as each trip costs as much as one."""
        for (is_brief, *_), group in groupby(
            tasks, lambda task: (self.forecast(task) < BRIEF, task.graph, task.limits)
        ):
            alike = list(group)
            if is_brief and (finished := self._together(alike)):
                yield from finished
            else:
                for task in alike:
                    yield from self._one_by_one(task)

    def forecast(self, task: Task) -> float:
        """The seconds that a task should take, by its methods' last jobs here."""
        total = 0.0
        for job in task.jobs:
            seconds, size = self._history.get(job.method, (inf, 1))
            total += seconds * max(_size(task.graph) / size, 1) ** 2
        return total

    def close(self) -> None:
        if self._pool is not None:
            self._pool.stop()
            self._pool.join()
        self._pool = self._process = self._graph = None

    def _together(self, tasks: list[Task]) -> list[Finished]:
        """Nothing if the process is lost, since it is then unknown which job was to blame."""
        graph, _, limits = tasks[0]
        orders = [(job, _keeps_source(task)) for task in tasks for job in task.jobs]
        leash = min(limits.seconds or inf, LEASH)
        try:
            self._load(graph)
            timed = self._call(Limits(LEASH, limits.gigabytes), attempts.attempt_all, orders, leash)
        except _Ended:
            self.close()
            self._history.clear()
            return []
        return [
            self._noted(tasks[0], job, outcome, seconds)
            for (job, _), (outcome, seconds) in zip(orders, timed, strict=True)
        ]

    def _one_by_one(self, task: Task) -> Iterator[Finished]:
        for _, group in groupby(task.jobs, lambda job: stages_of(job.method)):
            jobs, start = list(group), monotonic()
            # A shared stage that breaks a limit does so once, not once for each pipeline.
            lost = len(jobs) > 1 and self._try(attempts.prepare, task, jobs[0])
            for job in jobs:
                outcome = lost or self._try(attempts.attempt, task, job)
                yield self._noted(task, job, outcome, monotonic() - start)
                start = monotonic()

    def _noted(self, task: Task, job: Job, outcome: Outcome, seconds: float) -> Finished:
        self._history[job.method] = seconds if outcome.ok else inf, _size(task.graph)
        return job, stamped(outcome, job, task.limits)

    def _try(self, function: Callable[..., Any], task: Task, job: Job) -> Any:
        arguments = job, task.limits.seconds, _keeps_source(task)
        # A job that crashes does so again. One whose process was killed from outside does not.
        for _ in range(2):
            try:
                self._load(task.graph)
                return self._call(task.limits, function, *arguments)
            except _Ended as ended:
                self.close()
                outcome = ended.outcome
                if outcome.status != "crashed":
                    break
        return outcome

    def _load(self, graph: PackedGraph) -> None:
        if self._pool is None:
            self._pool = ProcessPool(1, context=_Context())
            self._call(UNLIMITED, attempts.begin, os.getpid())
        if graph != self._graph:
            self._call(UNLIMITED, attempts.load, graph)
            self._graph = graph

    def _call(self, limits: Limits, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return self._watched(limits, function, arguments)
        except TimeoutError:
            raise _timed_out(limits) from None
        except ProcessExpired as death:
            if ALARM and limits.seconds and death.exitcode == -ALARM:
                raise _timed_out(limits) from None
            raise _Ended(status="crashed", cause=_obituary(death.exitcode)) from None
        except (BrokenExecutor, psutil.NoSuchProcess, MemoryError):
            raise _Ended(status="crashed", cause="The worker died before the job began.") from None

    def _watched(self, limits: Limits, function: Callable[..., Any], arguments: Any) -> Any:
        assert self._pool is not None
        if not self._pool.active:
            raise BrokenExecutor
        ceiling = limits.gigabytes and self._resident() + limits.gigabytes * 1e9
        backstop = limits.seconds and limits.seconds + ALLOWANCE
        future = self._pool.schedule(function, arguments, timeout=backstop)
        while not wait([future], POLL).done:
            if self._stopping.is_set():
                raise CancelledError
            if ceiling and self._resident() > ceiling:
                self._kill()
                cause = f"It took more than {limits.gigabytes:g} GB of memory."
                raise _Ended(status="memory", cause=cause)
        if function is attempts.begin:
            self._process = psutil.Process(future.result())
        return future.result()

    def _resident(self) -> int:
        try:
            return self._process.memory_info().rss if self._process else 0
        except psutil.NoSuchProcess:  # Pebble will say how it ended
            return 0

    def _kill(self) -> None:
        """Sooner than `close`, which leaves a tenth of a second in which to take more memory."""
        assert self._process is not None
        self._process.kill()


def stamped(outcome: Outcome, job: Job, limits: Limits) -> Outcome:
    """The outcome with what the job was given."""
    return replace(
        outcome, seed=job.seed, k=job.k, time_limit=limits.seconds, memory_limit=limits.gigabytes
    )


def _keeps_source(task: Task) -> bool:
    return stages_of(task.jobs[0].method) != stages_of(task.jobs[-1].method)


def _size(graph: PackedGraph) -> int:
    return 1 + graph.n_nodes + graph.n_edges


def _timed_out(limits: Limits) -> _Ended:
    return _Ended(status="timeout", cause=f"It took more than {limits.seconds:g} s.")


def _obituary(code: int) -> str:
    if code < 0:
        return f"The worker was ended by signal {-code} ({signal.strsignal(-code)})."
    return f"The worker exited with status {code}."
