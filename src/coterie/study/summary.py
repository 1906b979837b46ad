"""How far a study has come, and what has failed."""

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
    """The state of a results file. It may be asked while a run is under way."""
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
