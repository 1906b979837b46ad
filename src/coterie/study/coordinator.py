"""From a study to its results: plan, find what is missing, run it, and store it as it arrives."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from coterie.core import progress
from coterie.core.errors import CoterieError, InputError
from coterie.core.numerics.cluster import open_client
from coterie.io.atomic import PathLike
from coterie.study.aggregates import Status, status
from coterie.study.dask_pool import run_on_cluster
from coterie.study.graph_files import ChangedError
from coterie.study.in_worker import failure
from coterie.study.jobs import Finished, Task, tasks_on
from coterie.study.local_pool import run_locally, worker_count
from coterie.study.packed_graph import PackedGraph, omissions
from coterie.study.papers import BUILT_IN
from coterie.study.specification import Study
from coterie.study.store import Store
from coterie.study.worker import with_settings

STEP = "Running the study"
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


def run(
    study: PathLike | Mapping[str, Any],
    output: PathLike,
    *,
    workers: int | None = None,
    scheduler: Any = None,
    retry: bool = False,
) -> Status:
    """Do whatever jobs of a study the results file still lacks.

    Args:
        study: A TOML file, a dict with the same keys, or the name of a built-in study.
        output: The SQLite file of results, which is made if need be.
        workers: The number of local processes. By default, one for each core.
        scheduler: The address of a Dask scheduler, or a `Client`, to run there instead.
        retry: Also do again the jobs that failed.

    Returns:
        The file's `Status`, with the number of jobs that this call did as `ran`.

    Examples:
        >>> import coterie as ct
        >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
        >>> ct.study.run(study, "results.sqlite").finished
        {'ok': 2}
    """
    if workers is not None and scheduler is not None:
        raise InputError(
            "workers is for this machine, and Dask has its own. Give only one of them."
        )
    if Path(output).suffix.lower() in TABLE_SUFFIXES:
        raise InputError(
            f"Results go to an SQLite file, not to {output}. Name one such as results.sqlite; "
            "`coterie study export` makes a table of it."
        )
    count = worker_count(workers)
    if isinstance(study, str) and study.lower() in BUILT_IN:
        study = BUILT_IN[study.lower()]()
    checked = Study.of(study) if isinstance(study, Mapping) else Study.load(study)
    ran = 0
    with ExitStack() as stack:
        client = None if scheduler is None else stack.enter_context(open_client(scheduler))
        store = stack.enter_context(Store(output, checked, retry))
        advance = stack.enter_context(progress.step(STEP, store.plan()))

        def record(finished: list[Finished]) -> None:
            nonlocal ran
            store.add(finished)
            ran += len(finished)
            advance(len(finished))

        tasks = _missing_tasks(checked, store, record)
        arrivals = run_locally(tasks, count) if client is None else run_on_cluster(tasks, client)
        for finished in stack.enter_context(closing(arrivals)):
            record(finished)
    return replace(status(output), ran=ran)


def _missing_tasks(
    study: Study, store: Store, record: Callable[[list[Finished]], None]
) -> Iterator[Task]:
    for section in study.sections:
        for source in section.sources():
            graph, missing = store.missing(source, section.methods)
            if not missing:
                continue
            packed, refusal = store.contents(graph), None
            if packed is None:
                record([])  # Commit what has arrived, since reading a file may be slow.
                try:
                    made, truth = source.make()
                    packed = PackedGraph.of(made, truth)
                    store.add_contents(graph, packed, omissions(made))
                    del made, truth  # Only the packed graph stays in memory while its jobs run.
                except ChangedError:
                    continue  # Its jobs stay missing, and the next run reads the file again.
                except (CoterieError, MemoryError) as error:
                    refusal = failure(error)
            jobs = [
                setting.job(study.seed, source.key, packed and packed.n_groups, (graph, method))
                for method, setting in missing.items()
            ]
            if packed:
                yield from tasks_on(packed, jobs, study.limits)
            elif refusal:
                record([(job, with_settings(refusal, job, study.limits)) for job in jobs])
