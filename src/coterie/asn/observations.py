"""One pass over a study's results, which keeps all that a map is made from."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from coterie import metrics
from coterie.api import resolve_method, split_overlap
from coterie.asn.settings import MapSettings
from coterie.asn.tally import AgreementTally
from coterie.core import progress
from coterie.core.arrays import Floats
from coterie.core.cover import Cover
from coterie.core.errors import CoterieError
from coterie.core.graph import Graph
from coterie.core.method import CAPABILITIES
from coterie.core.partition import Partition
from coterie.study.results import Results, Row, StoredGraph

STRUCTURE = ("size", "density", "conductance", "normalised_cut")
MEASURES = (
    *("seconds", "answered", "one_community", "self_agreement"),
    *("communities", "coverage", "modularity", "lazar_modularity", *STRUCTURE),
)
SHORTEST_TIME = 1e-6  # a clock may be too coarse to notice a job


class Profile(NamedTuple):
    """What the catalogue declares about a method of the study."""

    method: str
    family: str = ""
    traits: tuple[str, ...] = ()
    limited: bool = False

    @classmethod
    def of(cls, method: str) -> "Profile":
        """A method that is unknown here, such as a plug-in of another machine, has no traits."""
        try:  # A study writes the k of a pipeline after it.
            text, overlap = split_overlap(re.sub(r", k=\d+$", "", method))
            declared = resolve_method(text, {})[0]
        except CoterieError:
            return cls(method)
        abilities = (each for each in CAPABILITIES if getattr(declared, each))
        limits = declared.limit, declared.max_nodes, declared.max_edges, declared.dense_copies
        traits = sorted({*declared.traits, "overlapping"} if overlap else declared.traits)
        return cls(method, declared.family, (*traits, *abilities), any(limits))

    @property
    def categories(self) -> set[str]:
        return {self.family, *self.traits} - {""}


class Observations:
    """The agreement between methods and the MEASURES of their answers, on each graph of a study.

    The methods are in the order of `profiles`. In `with_truth`, the truth comes after them.
    """

    def __init__(
        self, results: Results, profiles: Sequence[Profile], settings: MapSettings
    ) -> None:
        self.profiles, self.settings = profiles, settings
        self.agreement = AgreementTally(len(profiles), settings)
        self.with_truth = AgreementTally(len(profiles) + 1, settings)
        self.failures: Counter[tuple[str, str]] = Counter()  # by method and status
        self.causes: dict[tuple[str, str], tuple[str, str]] = {}  # the first graph, and why
        self.n_missing = results.n_jobs  # those that the study has yet to do
        self._study_notes = results.notes
        self._places = {profile.method: place for place, profile in enumerate(profiles)}
        self.graph_sizes: list[int] = []  # the nodes of each graph that was used
        self._measurements: list[Floats] = []
        with progress.step("Comparing the results", results.n_graphs) as advance:
            for stored in results.graphs():
                self._add(stored)
                advance(1)
        self.n_unused = results.n_graphs - len(self.graph_sizes)

    @property
    def notes(self) -> tuple[str, ...]:
        """What the study lacks."""
        notes = []
        if self.n_missing > 0:
            notes.append(f"The study is unfinished. Jobs still to do: {self.n_missing:,}.")
        if self.n_unused:
            notes.append(f"Graphs left out for having fewer than two answers: {self.n_unused:,}.")
        return (*notes, *self._study_notes)

    def measurements(self, name: str) -> Floats:
        """One of the MEASURES as a matrix of graphs by methods, with NaN where there is none."""
        return np.array([each[MEASURES.index(name)] for each in self._measurements])

    def means(self, name: str) -> Floats:
        """Each method's mean over the graphs, or NaN."""
        return _mean(self.measurements(name), axis=0)

    @property
    def seconds(self) -> Floats:
        """Each method's CPU time on a typical graph: its geometric mean, if it ran on all.

        Times are taken relative to the others' on the same graph, so that a method does not look
        fast for having refused the large graphs.
        """
        logs = np.log(self.measurements("seconds").clip(SHORTEST_TIME))
        by_method = np.zeros(logs.shape[1])
        for _ in range(20):
            by_graph = _mean(logs - by_method, axis=1)
            by_method = _mean(logs - by_graph[:, None], axis=0)
        return np.exp(by_method + _mean(by_graph, axis=0))

    def _add(self, stored: StoredGraph) -> None:
        measured = np.full((len(MEASURES), len(self.profiles)), np.nan)
        columns = dict(zip(MEASURES, measured, strict=True))
        answers: dict[int, Row] = {}
        repeats = defaultdict(list)
        for row in stored.rows(trial=None):
            self.n_missing -= 1
            place, answered = self._places[row.method], row.ok and bool(row.communities)
            if answered:
                repeats[place].append(row)
            if row.trial:
                continue
            columns["answered"][place] = answered
            columns["seconds"][place] = row.least_seconds
            if answered:
                answers[place] = row
                columns["one_community"][place] = row.communities == 1
                for name in ("communities", "coverage", "modularity", "lazar_modularity"):
                    columns[name][place] = getattr(row, name)
            else:
                self._record_failure(stored, row)
        if len(answers) < 2:
            return
        for place, rows in repeats.items():
            if len(rows) > 1:
                columns["self_agreement"][place] = self._self_agreement(rows)
        for name, values in zip(STRUCTURE, self._compare(stored, answers), strict=True):
            columns[name][list(answers)] = values
        self.graph_sizes.append(stored.graph.n_nodes)
        self._measurements.append(measured)

    def _record_failure(self, stored: StoredGraph, row: Row) -> None:
        key = row.method, "empty" if row.ok else row.status
        self.failures[key] += 1
        self.causes.setdefault(key, (stored.name, row.cause or "It found no community."))

    def _self_agreement(self, rows: list[Row]) -> float:
        if len({row.members for row in rows}) == 1:
            return 1.0
        matrices = metrics.onmi_matrices([_result(row).membership for row in rows])
        return float(matrices[self.settings.variant][np.triu_indices(len(rows), 1)].mean())

    def _compare(self, stored: StoredGraph, answers: dict[int, Row]) -> Floats:
        """Count the graph, and give the STRUCTURE of each answer. Equal answers are read once."""
        distinct = {row.members: row for row in answers.values()}
        numbers = {members: number for number, members in enumerate(distinct)}
        found = [_result(row) for row in distinct.values()]
        which = [numbers[row.members] for row in answers.values()]

        truth = [stored.truth] if stored.synthetic and stored.truth else []
        places = [*answers, *[len(self.profiles)] * len(truth)]
        picked = [*which, *[len(found)] * len(truth)]
        spread = {}
        for variant, matrix in _similarities([*found, *truth]).items():
            spread[variant] = np.full(self.with_truth.compared.shape, np.nan)
            spread[variant][np.ix_(places, places)] = matrix[np.ix_(picked, picked)]
        self.agreement.add(
            {name: each[:-1, :-1] for name, each in spread.items()}, stored.synthetic
        )
        if truth:
            self.with_truth.add(spread, synthetic=True)
        return _structure(stored.graph, found)[:, which]


def _result(row: Row) -> Partition | Cover:
    assert row.result is not None
    return row.result


def _similarities(found: Sequence[Partition | Cover]) -> dict[str, Floats]:
    matrices = metrics.onmi_matrices([each.membership for each in found])
    # Two answers with a single community do not count as agreeing.
    trivial = np.array([each.k == 1 for each in found])
    for matrix in matrices.values():
        matrix[np.ix_(trivial, trivial)] = np.nan
    return matrices


def _structure(graph: Graph, found: Sequence[Partition | Cover]) -> Floats:
    """Each result's mean over its communities. As each is scored alone, one cover holds all."""
    pooled = Cover(graph.nodes, tuple(group for each in found for group in each.members))
    scores = metrics.density, metrics.conductance, metrics.normalised_cut
    values = [pooled.sizes, *(score(graph, pooled, each=True) for score in scores)]
    counts = np.array([each.k for each in found])
    return np.add.reduceat(np.array(values), np.cumsum(counts) - counts, axis=1) / counts


def _mean(values: Floats, axis: int) -> Any:
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis) / (~np.isnan(values)).sum(axis)
