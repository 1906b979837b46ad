"""Untimed calls that import and compile a method's code before its first job in a process."""

from collections.abc import Hashable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.api import resolve_method
from coterie.core.errors import CoterieError
from coterie.core.graph import Graph
from coterie.core.nodes import Nodes
from coterie.core.notation import Stage, parse
from coterie.core.partition import Partition
from coterie.embeddings.shared.padding import padded_size
from coterie.study.jobs import Job, Task, stages_of
from coterie.study.packed_graph import PackedGraph

TIME_LIMIT = 300.0  # seconds for a warm-up on a small graph, in case the method hangs
JAX_SECONDS = 30.0  # added to a job's time limit while JAX compiles for the size of its graph
N_NODES, N_GROUPS = 48, 3


class WarmUp(NamedTuple):
    key: Hashable  # warm-ups with equal keys compile the same code
    job: Job
    graph: PackedGraph
    time_limit: float | None


def warm_ups(task: Task) -> Iterator[WarmUp]:
    """The calls after which the task's jobs have nothing left to import or compile."""
    graph, limit = task.graph, task.limits.seconds
    weighted = graph.weights is not None
    for job in task.jobs:
        small = Job(_with_default_numbers(job.method), k=job.k and N_GROUPS)
        for sample in _small_graphs(weighted):
            yield WarmUp((small, sample), small, sample, TIME_LIMIT)
        if _uses_jax(job.method):  # JAX compiles again for each shape of its padded arrays.
            stages = stages_of(job.method)
            shape = padded_size(graph.n_nodes), padded_size(2 * graph.n_edges), job.k
            key = stages.source if stages else job.method, shape
            yield WarmUp(key, job, graph, limit and limit + JAX_SECONDS)


@lru_cache(maxsize=4096)
def _with_default_numbers(method: str) -> str:
    """Names and flags choose the code that runs. Numbers could only make the warm-up slow."""

    def strip(stage: Stage) -> Stage:
        kept = {name: x for name, x in stage.options.items() if type(x) not in (int, float)}
        return Stage(stage.name, kept, tuple(map(strip, stage.inner)))

    return "+".join(str(strip(stage)) for stage in parse(method))


@lru_cache(maxsize=4096)
def _uses_jax(method: str) -> bool:
    try:
        return resolve_method(method, {})[0].extra == "neural"
    except CoterieError:  # The job itself will report this.
        return False


@cache
def _small_graphs(weighted: bool) -> tuple[PackedGraph, ...]:
    """One clear and one faint, since a method may test a faint structure with further code."""
    return _planted_partition(0.5, 0.05, weighted), _planted_partition(0.25, 0.07, weighted)


def _planted_partition(p_in: float, p_out: float, weighted: bool) -> PackedGraph:
    """With its truth, so that the scores are compiled too."""
    rng, labels = np.random.default_rng(0), np.arange(N_NODES) % N_GROUPS
    probabilities = np.where(labels[:, None] == labels, p_in, p_out)
    upper = np.triu(rng.random(probabilities.shape) < probabilities, 1).astype(float)
    if weighted:
        upper *= 0.5 + rng.random(upper.shape)
    nodes = Nodes.of(list(range(N_NODES)))
    return PackedGraph.of(Graph(nodes, csr_array(upper + upper.T)), Partition.of(nodes, labels))
