"""What is sent to a worker: methods to run on one graph, and the limits that each must keep."""

import hashlib
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from coterie.algorithms.pipelines import Pipeline, parse_pipeline
from coterie.core.notation import parse
from coterie.study.outcome import Outcome
from coterie.study.packed_graph import PackedGraph


class Limits(NamedTuple):
    seconds: float | None = 600.0  # on the wall clock, apart from imports and compilation
    gigabytes: float | None = 4.0  # by which the worker's resident memory may grow


class Job(NamedTuple):
    method: str
    seed: int = 0
    k: int | None = None
    tag: Any = None  # the caller's own, to know the job again


class Task(NamedTuple):
    """Jobs that one worker takes together, because they share their first stage."""

    graph: PackedGraph
    jobs: tuple[Job, ...]
    limits: Limits


Finished: TypeAlias = tuple[Job, Outcome]


class Stages(NamedTuple):
    """The work that a job may have in common with others."""

    source: str  # a similarity or an embedding
    route: str  # the distances that are made from it


def tasks_on(graph: PackedGraph, jobs: Iterable[Job], limits: Limits) -> Iterator[Task]:
    groups: dict[Hashable, list[Job]] = {}
    for place, job in enumerate(jobs):
        stages = stages_of(job.method)
        groups.setdefault((stages.source, job.seed, job.k) if stages else place, []).append(job)
    for group in groups.values():
        yield Task(graph, tuple(sorted(group, key=lambda job: stages_of(job.method) or ())), limits)


@lru_cache(maxsize=4096)
def pipeline_of(method: str) -> Pipeline | None:
    stages = parse(method)
    return parse_pipeline(stages) if len(stages) > 1 or stages[0].inner else None


@lru_cache(maxsize=4096)
def stages_of(method: str) -> Stages | None:
    pipeline = pipeline_of(method)
    return Stages(str(pipeline.route.source), str(pipeline.route)) if pipeline else None


def digest_of(*identity: object) -> str:
    """The same for equal plain values, in every process and release."""
    return hashlib.sha256(ascii(identity).encode()).hexdigest()


def seed_of(*identity: object) -> int:
    return int(digest_of(*identity)[:8], 16) >> 1
