"""The writing side of a results file."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from time import monotonic
from typing import Any

from coterie.core.errors import InputError
from coterie.io.atomic import PathLike, check_outputs
from coterie.study.entrants import Entrant
from coterie.study.jobs import Finished
from coterie.study.packing import PackedGraph
from coterie.study.results import OUTCOME_COLUMNS, PLANNED_RESULTS, Results
from coterie.study.schema import explained, transaction
from coterie.study.sources import Source
from coterie.study.specification import Study

COMMIT_EVERY = 0.25  # seconds: the most work that a kill can lose, beside the jobs under way
# A failure stands only as long as the limits under which it happened.
SETTLED = "(status = 'ok' OR NOT ? AND time_limit IS ? AND memory_limit IS ?)"
ADD_CONTENTS = f"INSERT OR IGNORE INTO contents VALUES (?{', ?' * len(PackedGraph._fields)})"
ADD_OMISSION = "INSERT OR IGNORE INTO omissions VALUES (?, ?)"
ADD_RESULT = f"""INSERT INTO results (graph, method, {", ".join(OUTCOME_COLUMNS)})
    VALUES (?, ?{", ?" * len(OUTCOME_COLUMNS)}) ON CONFLICT (graph, method) DO UPDATE
    SET {", ".join(f"{name} = excluded.{name}" for name in OUTCOME_COLUMNS)}
    WHERE status != 'ok'"""

_columns_of = attrgetter(*OUTCOME_COLUMNS)


class Store(Results):
    """Plans a study in a file and takes its results. Other runs may share the file."""

    def __init__(self, path: PathLike, study: Study, retry: bool = False) -> None:
        check_outputs([path])
        super().__init__(path, create=True)
        self._study, self._settling = study, (retry, *study.limits)
        self._method_ids: dict[Entrant, int] = {}
        self._contents: list[tuple[Any, ...]] = []
        self._omissions: list[tuple[int, str]] = []
        self._results: list[tuple[Any, ...]] = []
        self._committed_at = monotonic()

    def plan(self) -> int:
        """Make this the file's study, and count the jobs that are still to do."""
        numbers: dict[tuple[Entrant, ...], int] = {}
        with self._writing():
            for table in ("planned_graphs", "planned_methods"):
                self.query(f"DELETE FROM {table}")
            self.query("REPLACE INTO study VALUES ('name', ?)", (self._study.name,))
            for section in self._study.sections:
                if section.entrants not in numbers:
                    numbers[section.entrants] = len(numbers)
                    self._plan_methods(section.entrants, numbers[section.entrants])
                for source in section.sources():
                    self._plan_graph(source, numbers[section.entrants])
            settled = f"SELECT count(*) FROM {PLANNED_RESULTS} WHERE {SETTLED}"
            return self.n_jobs - self.query(settled, self._settling)[0][0]

    def missing(
        self, source: Source, entrants: tuple[Entrant, ...]
    ) -> tuple[int, dict[int, Entrant]]:
        """The graph's id, and the methods that it lacks by their ids."""
        graph = self._id_of("graphs", digest=source.digest)
        settled = f"SELECT method FROM results WHERE graph = ? AND {SETTLED}"
        done = {method for (method,) in self.query(settled, (graph, *self._settling))}
        numbered = ((self._method_ids[entrant], entrant) for entrant in entrants)
        return graph, {method: entrant for method, entrant in numbered if method not in done}

    def add_contents(self, graph: int, packed: PackedGraph, omissions: Iterable[str] = ()) -> None:
        self._contents.append((graph, *packed))
        self._omissions += [(graph, kind) for kind in omissions]

    def add(self, finished: list[Finished]) -> None:
        """Each job's tag is the ids of its graph and its method."""
        self._results += [(*job.tag, *_columns_of(outcome)) for job, outcome in finished]
        if monotonic() - self._committed_at >= COMMIT_EVERY:
            self.commit()

    def commit(self) -> None:
        if self._contents or self._results:
            with self._writing():
                self._database.executemany(ADD_CONTENTS, self._contents)
                self._database.executemany(ADD_OMISSION, self._omissions)
                self._database.executemany(ADD_RESULT, self._results)
            self._contents, self._omissions, self._results = [], [], []
            self._committed_at = monotonic()

    def close(self) -> None:
        try:
            self.commit()
        finally:
            super().close()

    def _plan_methods(self, entrants: tuple[Entrant, ...], section: int) -> None:
        for position, entrant in enumerate(entrants):
            method = self._method_ids[entrant] = self._id_of(
                "methods",
                name=entrant.name,
                true_k=entrant.true_k,
                study_seed=self._study.seed,
                trial=entrant.trial,
                revision=entrant.revision,
                implied=entrant.implied,
            )
            self.query("INSERT INTO planned_methods VALUES (?, ?, ?)", (section, method, position))

    def _plan_graph(self, source: Source, section: int) -> None:
        place = self._id_of("graphs", digest=source.digest), section
        known = "SELECT graph, section FROM planned_graphs WHERE name = ?"
        if not (earlier := self.query(known, (source.name,))):
            self.query(
                """INSERT INTO planned_graphs VALUES
                ((SELECT coalesce(max(position) + 1, 0) FROM planned_graphs), ?, ?, ?, ?, ?)""",
                (source.name, *place, source.generator, json.dumps(source.settings)),
            )
        elif earlier != [place]:
            raise InputError(
                f"{source.name} is in two [[graphs]] tables with different settings. Keep one."
            )

    def _id_of(self, table: str, **identity: Any) -> int:
        values = tuple(identity.values())
        matching = " AND ".join(f"{name} = ?" for name in identity)
        while not (found := self.query(f"SELECT id FROM {table} WHERE {matching}", values)):
            marks = ", ".join("?" * len(values))
            self.query(f"INSERT INTO {table} ({', '.join(identity)}) VALUES ({marks})", values)
        return found[0][0]

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with explained(self.path), transaction(self._database):
            yield
