"""What was read, which method ran and what it found, in plain words."""

from dataclasses import asdict
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from coterie.core.cover import Cover
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.core.partition import Partition
from coterie.core.result import Provenance
from coterie.core.words import (
    VERDICTS,
    counted,
    describe_cleaning,
    describe_method,
    describe_size,
    listed,
)
from coterie.io.description import kind_facts, kind_summary

Facts = list[tuple[str, str]]


class Finding(NamedTuple):
    kind: str  # "real", "gradual", "noise" or "untested"
    headline: str
    reason: str


def finding(tree: Hierarchy | None) -> Finding:
    """Whether the structure is real."""
    if tree is None or tree.verdict is None:
        reason = "Most methods find communities even in a random graph. The default method checks."
        return Finding("untested", "Not tested against noise.", reason)
    return Finding(tree.verdict.kind, VERDICTS[tree.verdict.kind], tree.verdict.reason)


def file_name(graph: Graph) -> str:
    """Without its folders, which are nobody else's business when a page is sent on."""
    return PurePath(graph.reading.source).name


def graph_facts(graph: Graph, result: Partition | Cover | None = None) -> Facts:
    labels = result.labels if isinstance(result, Partition) else None
    reading, components = graph.reading, len(np.bincount(graph.components))
    size = describe_size(graph.n_nodes, graph.n_edges, graph.weighted)
    columns = ", ".join(f"{role} = {name}" for role, name in reading.columns.items())
    origin = listed(file_name(graph), reading.format)
    facts = [
        ("Read", f"{origin} ({columns})" if "source" in reading.columns else origin),
        ("Cleaned", describe_cleaning(asdict(reading), graph.directed)),
        *(("Note", note) for note in reading.notes),
        ("Graph", listed(size, components > 1 and f"{components:,} components")),
        *kind_facts(kind_summary(graph, labels)),
    ]
    return [fact for fact in facts if fact[1]]


def method_facts(made: Provenance) -> Facts:
    method = describe_method(made.method, made.searched, made.seed)
    return [("Method", method), *(("Note", note) for note in made.notes)]


def describe_result(result: Partition | Cover) -> str:
    counts = np.diff(result.membership.indptr)
    several, none = int((counts > 1).sum()), int((counts == 0).sum())
    return listed(
        counted(result.k, "community", "communities"),
        several and f"{counted(several, 'node')} in several",
        none and f"{counted(none, 'node')} in none",
    )
