"""What was read, which method ran and what it found, in plain words."""

from dataclasses import asdict
from pathlib import PurePath
from typing import NamedTuple, TypeGuard

import numpy as np

from coterie.core.cover import Cover
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.core.partition import Partition
from coterie.core.result import Provenance
from coterie.core.strings import counted, listed
from coterie.metrics.kind_summary import kind_facts, kind_summary
from coterie.report.phrases import VERDICTS, describe_cleaning, describe_method, describe_size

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


def verdict_facts(tree: Hierarchy | None) -> Facts:
    """The numbers behind the finding."""
    if tree is None or tree.verdict is None:
        return []
    verdict, stability = tree.verdict, tree.stability or {}
    test = listed(
        verdict.test,
        verdict.statistic is not None and f"statistic {verdict.statistic:z,.2f}",
        verdict.doubt is not None and f"chance of a wrong verdict {_roughly(verdict.doubt)}",
    )
    levels = listed(*(f"k = {k:,}: {value:.2f}" for k, value in stability.items()))
    facts = [("Test", test), ("Stability", levels)]
    return [fact for fact in facts if fact[1]]


def _roughly(chance: float) -> str:
    return "under 1%" if chance < 0.01 else f"about {chance:.0%}"


def is_rated(result: Partition | Cover, tree: Hierarchy | None = None) -> TypeGuard[Partition]:
    """Whether a result has a confidence and a stability that say something.

    Noise is left as one community for each component, and so is every sample. That agreement is
    no sign of certainty.
    """
    if isinstance(result, Cover) or result.confidence is None:
        return False
    if tree is not None:
        return tree.structured is not False
    return result.k > (1 if result.graph is None else len(np.bincount(result.graph.components)))


def file_name(graph: Graph) -> str:
    """Without its folders, which are nobody else's business when a page is sent on."""
    return PurePath(graph.reading.source).name


def graph_facts(graph: Graph, result: Partition | Cover | None = None) -> Facts:
    labels = result.ranks if isinstance(result, Partition) else None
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
