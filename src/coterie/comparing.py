"""`compare`, which runs several methods on one graph, and the `Comparison` that it returns."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coterie.comparison.compared_methods import ComparedMethods, notes_on
from coterie.comparison.method_list import list_methods
from coterie.comparison.method_scores import score_method
from coterie.comparison.trials import run_trials
from coterie.core import progress
from coterie.core.arrays import is_covered
from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.hierarchy import validate_k
from coterie.core.numerics.seeds import generator
from coterie.core.parameter import Parameter, validate_values
from coterie.core.partition import Partition
from coterie.io import read
from coterie.io.atomic import PathLike
from coterie.metrics.groupings import membership_on
from coterie.report.base_page import write_page
from coterie.report.comparison import comparison_display, comparison_page
from coterie.study.jobs import Job
from coterie.study.local_pool import worker_count
from coterie.study.packed_graph import PackedGraph

LEAST_SECONDS, EDGES_A_SECOND = 10, 20_000
SETTINGS = {
    "seeds": Parameter(int, "how many seeds each method runs under", at_least=1, at_most=100),
    "time_limit": Parameter(float, "the seconds for each method", at_least=0.01, at_most=1e6),
}


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(ComparedMethods):
    """What `compare` found.

    Attributes:
        rows: A `MethodScores` for every method, failed or not, in the order given.
        results: The Partition or Cover of each method that finished.

    Examples:
        >>> import coterie as ct
        >>> ct.compare("karate", "louvain", seeds=1).families
        [['louvain']]
    """

    def write_page(self, path: PathLike, *, title: str | None = None) -> None:
        """Write an interactive page that works offline.

        Args:
            path: The HTML file to write.
            title: By default, the name of the graph's file.

        Examples:
            >>> import coterie as ct
            >>> ct.compare("karate", "louvain", seeds=1).write_page("comparison.html")
        """
        write_page(path, lambda: comparison_page(self, title))

    def _repr_html_(self) -> str:
        return comparison_display(self)


def compare(
    graph: Any,
    methods: Any = None,
    *,
    k: int | None = None,
    seed: int = 0,
    seeds: int = 3,
    truth: Any = None,
    time_limit: float | None = None,
    workers: int | None = None,
) -> Comparison:
    """Run several methods on one graph, in parallel, and see how far they agree.

    A method that fails, runs out of time or finds no community is a row that says so.

    Args:
        graph: Anything that `read` takes.
        methods: Methods or pipelines, written as for `detect`. "panel", the default, stands for
            a few fast methods that span the map of methods, and "all" for the catalogue.
        k: The number of communities, for the consensus and the methods that take one.
        seed: Each method's answer is that of `detect` with this seed.
        seeds: Each method runs under this many seeds, or as many as fit in its time, to see
            whether it agrees with itself.
        truth: Known groups to score against, as a file, a result, a mapping or lists of nodes.
        time_limit: Seconds for each method, not counting compilation. By default 10, and one
            more for every 20,000 edges.
        workers: The number of processes. By default, one for each core.

    Returns:
        A `Comparison`, with each method's scores and result, and their consensus.

    Examples:
        >>> import coterie as ct
        >>> found = ct.compare("karate", ["louvain", "lpa_semisync"], seeds=1)
        >>> found.to_frame()["status"].tolist()
        ['ok', 'ok']
    """
    chosen, workers = list_methods(methods), worker_count(workers)
    generator(seed)  # refuses a bad seed here, rather than once for each method
    settings = validate_values("compare", SETTINGS, {"seeds": seeds, "time_limit": time_limit})
    graph = read(graph)
    if not graph.n_nodes:
        raise InputError("The graph has no nodes, so there is nothing to compare. Check the input.")
    k = None if k is None else validate_k(k, graph.n_nodes)
    truth = None if truth is None else _known_groups(truth, graph)
    limit = settings.get("time_limit", LEAST_SECONDS + graph.n_edges // EDGES_A_SECOND)

    jobs = [Job(entry.method, int(seed), k if entry.takes_k else None) for entry in chosen]
    seeds = settings.get("seeds", 1)
    trials = run_trials(PackedGraph.of(graph, truth), jobs, seeds, limit, workers)
    rows, results = [], {}
    for job, outcomes in progress.track(list(zip(jobs, trials, strict=True)), "Scoring"):
        answers = [each for outcome in outcomes if (each := outcome.result_on(graph)) is not None]
        rows.append(score_method(job.method, outcomes[0], graph, answers))
        if answers:
            made = answers[0].provenance
            made = replace(made, notes=(*notes_on(graph), *made.notes))
            results[job.method] = replace(answers[0], provenance=made)
    return Comparison(graph, tuple(rows), results, truth, k, int(seed), limit, seeds)


def _known_groups(truth: Any, graph: Graph) -> Partition | Cover:
    """On just those of the graph's nodes that have a group."""
    membership = membership_on(truth, graph.nodes)
    known = is_covered(membership)
    if not known.any():
        raise InputError("The truth gives no node of the graph a group. Check it, or leave it out.")
    names, membership = graph.nodes.array[known], membership[known]
    if membership.nnz == len(names):
        return Partition.of(names, membership.indices)
    columns = membership.tocsc()
    return Cover.of(names, np.split(columns.indices, columns.indptr[1:-1]))
