"""What happens inside a worker process. Its state lasts from one call to the next."""

import ctypes
import gc
import json
import os
import signal
import sys
from contextlib import suppress
from functools import cache
from time import monotonic
from typing import Any

from coterie.algorithms.catalogue import find_method
from coterie.api import solve, split_overlap
from coterie.core.errors import CoterieError
from coterie.core.hierarchy import Hierarchy
from coterie.core.method import Method
from coterie.core.notation import parse
from coterie.core.numerics.eigen import one_blas_thread
from coterie.core.numerics.memory import require_dense
from coterie.core.overlaps import add_overlaps
from coterie.core.partition import Partition
from coterie.io.stored_values import encode_record
from coterie.study.jobs import Job, pipeline_of
from coterie.study.outcome import Outcome, scores
from coterie.study.packed_graph import PackedGraph, pack_communities, storable
from coterie.study.stage_cache import (
    CpuClock,
    StageCache,
    with_shared_distances,
    with_shared_source,
)

PR_SET_PDEATHSIG = 1
LONGEST_CAUSE = 500

_clock = CpuClock()


class LoadedGraph:
    """A graph in the worker, with the pipeline stages that were last computed on it."""

    def __init__(self, packed: PackedGraph) -> None:
        self.graph, self.truth = packed.unpack()
        self._sources, self._distances = StageCache(_clock), StageCache(_clock)

    def run(self, job: Job, keeps_source: bool = False) -> Outcome:
        try:
            text, overlap = split_overlap(job.method)
            method, options = self._method(job._replace(method=text), keeps_source)
            start = _clock.now()
            found = solve(self.graph, method, k=job.k, seed=job.seed, options=options)
            result = found.cut() if isinstance(found, Hierarchy) else found
            if overlap and isinstance(result, Partition):
                result = add_overlaps(result)
            return Outcome(
                status="ok",
                seconds=_clock.now() - start,
                provenance=json.dumps(encode_record(result.provenance), separators=(",", ":")),
                members=pack_communities(result, self.graph.nodes),
                **scores(self.graph, result, self.truth),  # type: ignore[arg-type]
            )
        except BaseException as error:  # A plug-in may even call sys.exit.
            return failure(error)

    def cache_distances(self, job: Job, keeps_source: bool) -> None:
        pipeline, graph = self._method(job, keeps_source)[0], self.graph
        # Each job that needs the distances will meet the same error, and report it as its own.
        with suppress(Exception):
            if not pipeline.takes_sparse_route(graph):
                require_dense(graph.n_nodes, str(pipeline.route), pipeline.route.dense_copies)
                pipeline.route.distances(graph, job.k, job.seed)

    def _method(self, job: Job, keeps_source: bool) -> tuple[Any, dict[str, Any]]:
        """The method and its options. A pipeline takes its stages from the caches."""
        if not keeps_source:
            self._sources.clear()
        if (pipeline := pipeline_of(job.method)) is None:
            self._distances.clear()
            return _from_catalogue(job.method)
        if keeps_source:
            pipeline = with_shared_source(pipeline, self._sources, (job.seed, job.k))
        return with_shared_distances(pipeline, self._distances), {}


_loaded: LoadedGraph


def initialise(parent: int) -> int:
    """Make this process silent, easy to stop and unable to outlive its parent. Returns its id."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(0)
    # Pebble's own handler would not run until compiled code had returned.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):
        os.dup2(nowhere, stream)
    with one_blas_thread():  # The first use searches the loaded libraries, which is slow.
        return os.getpid()


def warm_up(job: Job, packed: PackedGraph) -> None:
    LoadedGraph(packed).run(job)
    gc.freeze()  # Otherwise a later job would pay for a garbage collection over the new modules.


def load(packed: PackedGraph) -> None:
    global _loaded
    _loaded = LoadedGraph(packed)


def cache_distances(job: Job, keeps_source: bool) -> None:
    _loaded.cache_distances(job, keeps_source)


def run_jobs(jobs: list[tuple[Job, bool]]) -> list[tuple[Outcome, float]]:
    """Each job's outcome on the loaded graph, with its seconds on the wall clock."""
    timed = []
    for job, keeps_source in jobs:
        start = monotonic()
        timed.append((_loaded.run(job, keeps_source), monotonic() - start))
    return timed


def failure(error: BaseException) -> Outcome:
    refused = isinstance(error, CoterieError)
    words = str(error) if refused else f"{type(error).__name__}: {error}"
    cause = storable(" ".join(words.split())[:LONGEST_CAUSE])
    if refused:
        return Outcome(status="refused", cause=cause)
    return Outcome(status="memory" if isinstance(error, MemoryError) else "error", cause=cause)


@cache  # the search for a plug-in takes longer than many a job
def _from_catalogue(method: str) -> tuple[Method, dict[str, Any]]:
    (stage,) = parse(method)
    return find_method(stage.name), dict(stage.options)
