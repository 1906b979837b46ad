"""The writing side of a results file."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from time import monotonic
from typing import Any

from coterie.core.errors import InputError
from coterie.io.atomic import PathLike, check_outputs
from coterie.study.jobs import Finished
from coterie.study.method_settings import MethodSetting
from coterie.study.packed_graph import PackedGraph
from coterie.study.results import OUTCOME_COLUMNS, PLANNED_RESULTS, Results
from coterie.study.schema import explain_errors, transaction
from coterie.study.sources import GraphSource
from coterie.study.specification import Study

COMMIT_SECONDS = 0.25  # A kill loses at most this much work, besides the jobs under way.
# A failed job is run again if a retry is asked for, or if the limits have changed.
IS_FINAL = "(status = 'ok' OR NOT ? AND time_limit IS ? AND memory_limit IS ?)"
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
        self._study, self._final_values = study, (retry, *study.limits)
        self._method_ids: dict[MethodSetting, int] = {}
        self._contents: list[tuple[Any, ...]] = []
        self._omissions: list[tuple[int, str]] = []
        self._results: list[tuple[Any, ...]] = []
        self._committed_at = monotonic()

    def plan(self) -> int:
        """Make this the file's study, and count the jobs that are still to do."""
        numbers: dict[tuple[MethodSetting, ...], int] = {}
        with self._transaction():
            for table in ("planned_graphs", "planned_methods"):
                self.query(f"DELETE FROM {table}")
            self.query("REPLACE INTO study VALUES ('name', ?)", (self._study.name,))
            for section in self._study.sections:
                if section.methods not in numbers:
                    numbers[section.methods] = len(numbers)
                    self._plan_methods(section.methods, numbers[section.methods])
                for source in section.sources():
                    self._plan_graph(source, numbers[section.methods])
            final = f"SELECT count(*) FROM {PLANNED_RESULTS} WHERE {IS_FINAL}"
            return self.n_jobs - self.query(final, self._final_values)[0][0]

    def missing(
        self, source: GraphSource, methods: tuple[MethodSetting, ...]
    ) -> tuple[int, dict[int, MethodSetting]]:
        """The graph's id, and the methods that it lacks by their ids."""
        graph = self._id_of("graphs", digest=source.digest)
        final = f"SELECT method FROM results WHERE graph = ? AND {IS_FINAL}"
        done = {method for (method,) in self.query(final, (graph, *self._final_values))}
        numbered = ((self._method_ids[setting], setting) for setting in methods)
        return graph, {method: setting for method, setting in numbered if method not in done}

    def add_contents(self, graph: int, packed: PackedGraph, omissions: Iterable[str] = ()) -> None:
        self._contents.append((graph, *packed))
        self._omissions += [(graph, kind) for kind in omissions]

    def add(self, finished: list[Finished]) -> None:
        """Each job's tag is the ids of its graph and its method."""
        self._results += [(*job.tag, *_columns_of(outcome)) for job, outcome in finished]
        if monotonic() - self._committed_at >= COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        if self._contents or self._results:
            with self._transaction():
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

    def _plan_methods(self, methods: tuple[MethodSetting, ...], section: int) -> None:
        for position, setting in enumerate(methods):
            method = self._method_ids[setting] = self._id_of(
                "methods",
                name=setting.name,
                true_k=setting.true_k,
                study_seed=self._study.seed,
                trial=setting.trial,
                revision=setting.revision,
                implied=setting.implied,
            )
            self.query("INSERT INTO planned_methods VALUES (?, ?, ?)", (section, method, position))

    def _plan_graph(self, source: GraphSource, section: int) -> None:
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
    def _transaction(self) -> Iterator[None]:
        with explain_errors(self.path), transaction(self._database):
            yield
