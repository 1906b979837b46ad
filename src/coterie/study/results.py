"""Read a results file, one graph at a time. It needs none of the files that the study read."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import PurePath
from typing import Any, Self

from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.partition import Partition
from coterie.core.strings import pluralise
from coterie.io.atomic import PathLike, expand_user
from coterie.study.outcome import Outcome
from coterie.study.packed_graph import PackedGraph
from coterie.study.schema import connect, explain_errors

OUTCOME_COLUMNS = tuple(each.name for each in fields(Outcome))
PLANNED_RESULTS = """planned_graphs JOIN planned_methods USING (section)
    JOIN results USING (graph, method)"""
GRAPHS_PER_QUERY = 500  # Reads are short, so that a slow reader never holds up a run.


@dataclass(frozen=True, kw_only=True)
class Row(Outcome):
    """One method's outcome on one graph.

    Examples:
        >>> import coterie as ct
        >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
        >>> _ = ct.study.run(study, "results.sqlite")
        >>> with ct.study.Results("results.sqlite") as results:
        ...     len(next(results.graphs()).rows()[0].result.nodes)
        100
    """

    method: str  # as the study names it; `result.method` adds the parameters that were chosen
    trial: int  # from 0, where a study runs each method with several seeds
    on: "StoredGraph" = field(repr=False, compare=False)

    @cached_property
    def result(self) -> Partition | Cover | None:
        """The communities. None if the job failed."""
        return self.result_on(self.on.graph) if self.ok else None


@dataclass(frozen=True, eq=False)
class StoredGraph:
    """One graph of a study. Its sizes are None if it is unreadable or has not been reached.

    Examples:
        >>> import coterie as ct
        >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
        >>> _ = ct.study.run(study, "results.sqlite")
        >>> with ct.study.Results("results.sqlite") as results:
        ...     [(stored.n_nodes, stored.truth.k) for stored in results.graphs()]
        [(100, 4)]
    """

    name: str
    generator: str | None  # None for a graph that the user gave
    settings: dict[str, Any]  # the generator's, with its seed
    n_nodes: int | None
    n_edges: int | None
    n_groups: int | None  # in its truth, if it has one
    _results: "Results" = field(repr=False)
    _id: int = field(repr=False)
    _section: int = field(repr=False)

    @property
    def synthetic(self) -> bool:
        """Whether a generator made it."""
        return self.generator is not None

    @property
    def graph(self) -> Graph:
        """The graph, as the methods saw it."""
        return self._unpacked[0]

    @property
    def truth(self) -> Partition | Cover | None:
        """The known groups, on just the nodes that have one."""
        return self._unpacked[1]

    @cached_property
    def packed(self) -> PackedGraph:
        """The graph and its truth as they are stored."""
        if (packed := self._results.contents(self._id)) is None:
            raise InputError(f"The study holds no graph {self.name}. See `coterie study status`.")
        return packed

    def rows(self, trial: int | None = 0) -> list[Row]:
        """The finished jobs on this graph.

        Args:
            trial: Which trial, from 0. None gives all.

        Returns:
            A Row for each, in the order of the methods.

        Examples:
            >>> import coterie as ct
            >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
            >>> _ = ct.study.run(study, "results.sqlite")
            >>> with ct.study.Results("results.sqlite") as results:
            ...     [row.method for row in next(results.graphs()).rows()]
            ['louvain', 'lpa_semisync']
        """
        names = ("method", "trial", *OUTCOME_COLUMNS)
        found = self.select(names, trial)
        return [Row(**dict(zip(names, values, strict=True)), on=self) for values in found]

    def select(self, columns: Iterable[str], trial: int | None = 0) -> list[tuple[Any, ...]]:
        """Like `rows`, but far quicker if only some fields are needed.

        Args:
            columns: Fields of a Row, or SQL expressions.
            trial: Which trial, from 0. None gives all.

        Returns:
            A tuple of these values for each finished job.

        Examples:
            >>> import coterie as ct
            >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
            >>> _ = ct.study.run(study, "results.sqlite")
            >>> with ct.study.Results("results.sqlite") as results:
            ...     next(results.graphs()).select(["method", "status"])
            [('louvain', 'ok'), ('lpa_semisync', 'ok')]
        """
        wanted = ", ".join("name" if column == "method" else column for column in columns)
        return self._results.query(
            f"""SELECT {wanted}
            FROM planned_methods JOIN results USING (method) JOIN methods ON id = method
            WHERE graph = ? AND section = ? AND trial = coalesce(?, trial) ORDER BY position""",
            (self._id, self._section, trial),
        )

    @cached_property
    def _unpacked(self) -> tuple[Graph, Partition | Cover | None]:
        return self.packed.unpack()


class Results:
    """A results file, as the study was last specified. It may be read while a run writes to it.

    Examples:
        >>> import coterie as ct
        >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
        >>> _ = ct.study.run(study, "results.sqlite")
        >>> with ct.study.Results("results.sqlite") as results:
        ...     [row.status for stored in results.graphs() for row in stored.rows()]
        ['ok', 'ok']
    """

    def __init__(self, path: PathLike, *, create: bool = False) -> None:
        self.path = expand_user(path)
        self._database = connect(self.path, create=create)

    @property
    def name(self) -> str:
        """The name of the study, if it has one."""
        return dict(self.query("SELECT key, value FROM study")).get("name", "")

    @property
    def methods(self) -> list[str]:
        """The names of the methods, in the study's order."""
        planned = self.query(
            "SELECT name FROM planned_methods JOIN methods ON id = method"
            " ORDER BY section, position"
        )
        return list(dict.fromkeys(name for (name,) in planned))

    @property
    def n_graphs(self) -> int:
        """The number of graphs in the study, reached or not."""
        return self.query("SELECT count(*) FROM planned_graphs")[0][0]

    @property
    def n_jobs(self) -> int:
        """The number of jobs in the study, finished or not."""
        planned = "planned_graphs JOIN planned_methods USING (section)"
        return self.query(f"SELECT count(*) FROM {planned}")[0][0]

    @property
    def notes(self) -> list[str]:
        """What the graphs held that no method saw. A file of version 1 has no record of that."""
        if not self.query("SELECT 1 FROM sqlite_master WHERE name = 'omissions'"):
            return []
        found = self.query(
            """SELECT kind, count(*), min(name)
            FROM planned_graphs JOIN omissions USING (graph) GROUP BY kind"""
        )
        # Without the graph's folders, as the note goes on pages that are sent on.
        return [
            f"Not used: the {kind} of {pluralise(count, 'graph')}, such as {PurePath(name).name}. "
            "Every method saw one layer of undirected edges."
            for kind, count, name in found
        ]

    def graphs(self) -> Iterator[StoredGraph]:
        """Go through the study's graphs.

        Yields:
            A StoredGraph for each, in the study's order.

        Examples:
            >>> import coterie as ct
            >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
            >>> _ = ct.study.run(study, "results.sqlite")
            >>> with ct.study.Results("results.sqlite") as results:
            ...     [stored.generator for stored in results.graphs()]
            ['sbm']
        """
        for start in range(0, self.n_graphs, GRAPHS_PER_QUERY):
            for name, generator, settings, n, edges, groups, graph, section in self.query(
                """SELECT name, generator, settings, n_nodes, n_edges, n_groups, graph, section
                FROM planned_graphs LEFT JOIN contents USING (graph)
                WHERE position >= ? ORDER BY position LIMIT ?""",
                (start, GRAPHS_PER_QUERY),
            ):
                described = name, generator, json.loads(settings), n, edges, groups
                yield StoredGraph(*described, self, graph, section)

    def contents(self, graph: int) -> PackedGraph | None:
        """A graph and its truth as they are stored. `graphs` gives them unpacked.

        Args:
            graph: Its `id` in the table `graphs`.

        Returns:
            The packed arrays, or None if the file does not hold them.

        Examples:
            >>> import coterie as ct
            >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
            >>> _ = ct.study.run(study, "results.sqlite")
            >>> with ct.study.Results("results.sqlite") as results:
            ...     results.contents(99) is None
            True
        """
        columns = ", ".join(PackedGraph._fields)
        found = self.query(f"SELECT {columns} FROM contents WHERE graph = ?", (graph,))
        return PackedGraph(*found[0]) if found else None

    def query(self, sql: str, values: tuple[Any, ...] = ()) -> list[Any]:
        """Run SQL on the results file.

        Args:
            sql: One statement.
            values: Those of its placeholders.

        Returns:
            A tuple for each row.

        Examples:
            >>> import coterie as ct
            >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
            >>> _ = ct.study.run(study, "results.sqlite")
            >>> with ct.study.Results("results.sqlite") as results:
            ...     results.query("SELECT count(*) FROM results WHERE status = ?", ("ok",))
            [(2,)]
        """
        with explain_errors(self.path):
            return self._database.execute(sql, values).fetchall()

    def close(self) -> None:
        """Close the file, as the end of a `with` block does.

        Examples:
            >>> import coterie as ct
            >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
            >>> _ = ct.study.run(study, "results.sqlite")
            >>> ct.study.Results("results.sqlite").close()
        """
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Results in {self.path}>"
