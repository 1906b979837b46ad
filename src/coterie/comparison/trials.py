"""Run every method once, and then under further seeds if its time allows."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing

from coterie.core import progress
from coterie.core.numerics.memory import available_memory
from coterie.study.jobs import Job, Limits, Task, tasks_on
from coterie.study.local_pool import run_locally
from coterie.study.outcome import Outcome
from coterie.study.packed_graph import PackedGraph


class _Backlog(deque[Task], Iterator[Task]):
    """The pool asks again whenever a job ends, so an outcome can add tasks for the same workers."""

    def __iter__(self) -> Iterator[Task]:
        return self

    def __next__(self) -> Task:
        if not self:
            raise StopIteration
        return self.popleft()


def run_trials(
    graph: PackedGraph, jobs: Sequence[Job], seeds: int, time_limit: float, workers: int
) -> list[list[Outcome]]:
    """For each job its outcome, and then those under the next seeds."""
    limits = Limits(
        seconds=time_limit, gigabytes=round(available_memory() / workers / 1e9, 1) or 0.1
    )
    numbered = [job._replace(tag=place) for place, job in enumerate(jobs)]
    backlog = _Backlog(tasks_on(graph, numbered, limits))
    outcomes: list[dict[int, Outcome]] = [{} for _ in jobs]
    with (
        progress.step("Running methods", len(jobs) * seeds) as advance,
        closing(run_locally(backlog, min(workers, len(jobs) * seeds))) as arrivals,
    ):
        for finished in arrivals:
            for job, outcome in finished:
                if not outcomes[job.tag]:
                    count = _runs_within_limit(outcome, seeds, time_limit)
                    repeats = (job._replace(seed=job.seed + step) for step in range(1, count))
                    backlog.extend(tasks_on(graph, repeats, limits))
                    advance(seeds - count)
                outcomes[job.tag][job.seed] = outcome
                advance(1)
    return [[by_seed[seed] for seed in sorted(by_seed)] for by_seed in outcomes]


def _runs_within_limit(first: Outcome, seeds: int, time_limit: float) -> int:
    """How many runs like the first fit in the limit. A failure is not repeated."""
    if first.seconds is None:
        return 1
    return seeds if seeds * first.seconds <= time_limit else max(int(time_limit / first.seconds), 1)
