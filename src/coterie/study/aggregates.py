"""Counts and means over a study's results: its progress, its failures and each method's scores."""

from dataclasses import dataclass, field
from typing import NamedTuple

from coterie.io.atomic import PathLike
from coterie.study.results import PLANNED_RESULTS, Results


class Failures(NamedTuple):
    method: str
    status: str
    jobs: int
    cause: str  # of one of them


@dataclass(frozen=True)
class Status:
    """How far a study has got. `run` and `status` return one.

    Examples:
        >>> import coterie as ct
        >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
        >>> _ = ct.study.run(study, "results.sqlite")
        >>> ct.study.status("results.sqlite").finished
        {'ok': 2}
    """

    name: str
    graphs: int
    methods: int
    jobs: int
    finished: dict[str, int]  # the number of jobs with each status
    missing: int
    seconds: float  # of CPU, with a shared stage counted for each of its pipelines
    set_aside: int  # rows of earlier specifications, which are kept in case those return
    failures: list[Failures]  # the commonest first
    ran: int = 0  # the jobs done by the call that returned this
    notes: list[str] = field(default_factory=list)  # what the graphs held that no method saw


def status(path: PathLike) -> Status:
    """The state of a results file. It may be asked while a run is under way.

    Args:
        path: The results file of a study.

    Returns:
        The numbers of finished and missing jobs, and the failures.

    Examples:
        >>> import coterie as ct
        >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
        >>> _ = ct.study.run(study, "results.sqlite")
        >>> ct.study.status("results.sqlite").missing
        0
    """
    with Results(path) as results:
        results.query("BEGIN")  # so that the counts agree
        by_status = results.query(
            f"SELECT status, count(*), total(seconds) FROM {PLANNED_RESULTS} GROUP BY status"
        )
        failures = results.query(
            f"""SELECT methods.name, status, count(*), min(cause)
            FROM {PLANNED_RESULTS} JOIN methods ON id = method
            WHERE status != 'ok' GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2"""
        )
        ((stored,),) = results.query("SELECT count(*) FROM results")
        finished = {name: count for name, count, _ in by_status}
        return Status(
            name=results.name,
            graphs=results.n_graphs,
            methods=len(results.methods),
            jobs=results.n_jobs,
            finished=finished,
            missing=results.n_jobs - sum(finished.values()),
            seconds=sum(seconds for *_, seconds in by_status),
            set_aside=max(stored - sum(finished.values()), 0),
            failures=[Failures(*row) for row in failures],
            notes=results.notes,
        )


# A job that ran out of time would have taken its limit or more.
LEAST_SECONDS = "CASE status WHEN 'timeout' THEN time_limit ELSE seconds END"
SCORES = "communities", "modularity", "lazar_modularity", "coverage", "ari", "nmi", "onmi"
ONLY_WITHOUT_OVERLAP = "modularity", "ari", "nmi"


class Mean(NamedTuple):
    value: float | None
    jobs: int  # that have the figure


class MethodMeans(NamedTuple):
    method: str
    ok: int
    failed: int
    empty: int  # of the jobs that are ok, those that found no community
    timeouts: int  # of those that failed
    means: dict[str, Mean]  # of the seconds, and of each of the SCORES


def by_method(results: Results) -> list[MethodMeans]:
    """A score that only some of a method's answers have, as the others overlap, gets no mean.

    It would be a mean over the easy graphs, beside other methods' means over them all.
    """
    figures = {"seconds": LEAST_SECONDS} | {name: name for name in SCORES}
    # NMI takes nodes in no community as single ones, which flatters an answer that has none.
    figures["nmi"] = "nmi * (communities IS NOT 0)"
    columns = ", ".join(f"avg({each}), count({each})" for each in figures.values())
    # An answer lacks Newman's modularity just when its communities overlap.
    found = results.query(
        f"""SELECT methods.name, sum(status = 'ok'), sum(status != 'ok'), sum(communities IS 0),
            sum(status = 'timeout'), sum(status = 'ok' AND modularity IS NULL), {columns}
        FROM {PLANNED_RESULTS} JOIN methods ON id = method GROUP BY 1"""
    )
    summaries = {}
    for method, ok, failed, empty, timeouts, overlapping, *cells in found:
        means = dict(zip(figures, map(Mean, cells[::2], cells[1::2]), strict=True))
        if overlapping:
            means |= {name: means[name]._replace(value=None) for name in ONLY_WITHOUT_OVERLAP}
        summaries[method] = MethodMeans(method, ok, failed, empty, timeouts, means)
    return [summaries[name] for name in results.methods if name in summaries]
