"""One worker process, seen from outside: started when needed, watched, and replaced if it dies."""

import os
import signal
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, wait
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from math import inf
from threading import Event
from typing import Any

import psutil
from loky.backend.context import LokyContext
from pebble import ProcessExpired, ProcessPool

from coterie.study import in_worker
from coterie.study.jobs import Finished, Job, Limits, Task, stages_of
from coterie.study.outcome import Outcome
from coterie.study.packed_graph import PackedGraph
from coterie.study.warm_up import warm_ups

MEMORY_POLL_SECONDS = 0.02
BRIEF_SECONDS = 0.2  # Tasks that are expected to take less are sent in batches.
BATCH_TIME_LIMIT = 2.0  # After this many seconds, a batch's jobs are run again one by one.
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


class _OverMemoryLimit(Exception):
    """The process grew by more than its limit, and was killed."""


class _ProcessLost(Exception):
    """The process has ended, with this outcome for its job."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class Worker:
    """Each has a Pebble pool of its own, so that it is known which process holds which stages.

    On Linux the process ends with the thread that started it.
    """

    def __init__(self, stopping: Event | None = None) -> None:
        self._stopping = stopping or Event()
        self._pool: ProcessPool | None = None
        self._process: psutil.Process | None = None
        self._graph: PackedGraph | None = None
        self._warm: set[Hashable] = set()  # the warm-ups that this process has had
        self._fatal: set[Job] = set()  # the jobs whose warm-up ended a process
        self._history: dict[str, tuple[float, int]] = {}  # seconds, and the size of the graph

    def run(self, *tasks: Task) -> Iterator[Finished]:
        """Brief tasks go in batches, since a call to the process costs as much as such a task."""
        for (is_brief, *_), group in groupby(
            tasks, lambda task: (self.forecast(task) < BRIEF_SECONDS, task.graph, task.limits)
        ):
            alike = list(group)
            if is_brief and (finished := self._run_batch(alike)):
                yield from finished
            else:
                for task in alike:
                    yield from self._run_singly(task)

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
        self._warm.clear()

    def _run_batch(self, tasks: list[Task]) -> list[Finished]:
        """Nothing if the process is lost, since it is then unknown which job was to blame."""
        jobs = [(job, _keeps_source(task)) for task in tasks for job in task.jobs]
        limits = tasks[0].limits._replace(seconds=BATCH_TIME_LIMIT)
        try:
            self._prepare(*tasks)
            timed = self._call(limits, in_worker.run_jobs, jobs)
        except _ProcessLost:
            self._history.clear()
            return []
        pairs = zip(jobs, timed, strict=True)
        return [self._finish(tasks[0], job, *each) for (job, _), each in pairs]

    def _run_singly(self, task: Task) -> Iterator[Finished]:
        keeps_source = _keeps_source(task)
        for _, group in groupby(task.jobs, lambda job: stages_of(job.method)):
            jobs, failed = list(group), None
            part = task._replace(jobs=tuple(jobs))
            if len(jobs) > 1:  # A shared stage that breaks a limit should do so only once.
                failed = self._try(part, in_worker.cache_distances, jobs[0], keeps_source)
            for job in jobs:
                found = failed or self._try(part, in_worker.run_jobs, [(job, keeps_source)])
                outcome, seconds = (found, inf) if isinstance(found, Outcome) else found[0]
                yield self._finish(task, job, outcome, seconds)

    def _finish(self, task: Task, job: Job, outcome: Outcome, wall_seconds: float) -> Finished:
        # Pebble's limit sees neither a stage from the cache nor the single jobs of a batch.
        seconds = max(wall_seconds, outcome.seconds or 0)
        if outcome.ok and seconds > (task.limits.seconds or inf):
            outcome = _timeout(task.limits)
        self._history[job.method] = seconds if outcome.ok else inf, _size(task.graph)
        return job, with_settings(outcome, job, task.limits)

    def _try(self, task: Task, function: Callable[..., Any], *arguments: Any) -> Any:
        """What the function returns within the task's limits, or else the failure's `Outcome`."""
        # A job that crashes does so again. One whose process was killed from outside does not.
        for _ in range(2):
            try:
                self._prepare(task)
                return self._call(task.limits, function, *arguments)
            except _ProcessLost as lost:
                outcome = lost.outcome
                if outcome.status != "crashed":
                    break
        return outcome

    def _prepare(self, *tasks: Task) -> None:
        """Have a process that holds the tasks' graph and has warmed up their methods."""
        graph, _, limits = tasks[0]
        if self._pool is None:
            self._pool = ProcessPool(1, context=_Context())
            self._call(UNLIMITED, in_worker.initialise, os.getpid())
        for key, job, sample, time_limit in chain.from_iterable(map(warm_ups, tasks)):
            if key in self._warm or job in self._fatal:
                continue
            try:
                self._call(limits._replace(seconds=time_limit), in_worker.warm_up, job, sample)
            except _ProcessLost:  # The method may still work on the job's own graph.
                self._fatal.add(job)
                return self._prepare(*tasks)
            self._warm.add(key)
        if graph != self._graph:
            self._call(UNLIMITED, in_worker.load, graph)
            self._graph = graph

    def _call(self, limits: Limits, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return self._watch(limits, function, arguments)
        except TimeoutError:
            outcome = _timeout(limits)
        except _OverMemoryLimit:
            cause = f"It took more than {limits.gigabytes:g} GB of memory."
            outcome = Outcome(status="memory", cause=cause)
        except ProcessExpired as expired:
            outcome = Outcome(status="crashed", cause=_exit_message(expired.exitcode))
        except (BrokenExecutor, psutil.NoSuchProcess, MemoryError):
            outcome = Outcome(status="crashed", cause="The worker died before the job began.")
        self.close()
        raise _ProcessLost(outcome)

    def _watch(self, limits: Limits, function: Callable[..., Any], arguments: Any) -> Any:
        """Pebble keeps the time limit. It has no limit on memory, so we poll for that."""
        assert self._pool is not None
        if not self._pool.active:
            raise BrokenExecutor
        ceiling = limits.gigabytes and self._resident_bytes() + limits.gigabytes * 1e9
        future = self._pool.schedule(function, arguments, timeout=limits.seconds)
        while not wait([future], MEMORY_POLL_SECONDS).done:
            if self._stopping.is_set():
                raise CancelledError
            if self._process and ceiling and self._resident_bytes() > ceiling:
                self._process.kill()  # `close` would leave it 0.1 s in which to take more.
                raise _OverMemoryLimit
        if function is in_worker.initialise:
            self._process = psutil.Process(future.result())
        return future.result()

    def _resident_bytes(self) -> int:
        try:
            return self._process.memory_info().rss if self._process else 0
        except psutil.NoSuchProcess:  # Pebble will say how it ended.
            return 0


def with_settings(outcome: Outcome, job: Job, limits: Limits) -> Outcome:
    """The outcome, with the seed, k and limits that the job was given."""
    return replace(
        outcome, seed=job.seed, k=job.k, time_limit=limits.seconds, memory_limit=limits.gigabytes
    )


def _keeps_source(task: Task) -> bool:
    """Whether the task's pipelines make several kinds of distance from their first stage."""
    return stages_of(task.jobs[0].method) != stages_of(task.jobs[-1].method)


def _size(graph: PackedGraph) -> int:
    return 1 + graph.n_nodes + graph.n_edges


def _timeout(limits: Limits) -> Outcome:
    return Outcome(status="timeout", cause=f"It took more than {limits.seconds:g} s.")


def _exit_message(code: int) -> str:
    if code < 0:
        return f"The worker was ended by signal {-code} ({signal.strsignal(-code)})."
    return f"The worker exited with status {code}."
