"""What the table says of each method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from coterie import metrics
from coterie.core.arrays import Floats
from coterie.core.cover import Cover
from coterie.core.graph import Graph
from coterie.core.partition import Partition
from coterie.study.outcome import Outcome


@dataclass(frozen=True, kw_only=True)
class MethodScores:
    """One method's scores. A score is None where it does not apply, or the method failed."""

    method: str
    status: str  # "ok", "empty", "timeout", "refused", "memory", "error" or "crashed"
    communities: int | None = None
    modularity: float | None = None  # Newman's, unless communities overlap
    lazar_modularity: float | None = None  # where they do
    conductance: float | None = None  # the mean over the communities
    coverage: float | None = None  # the share of the nodes that are in a community
    seconds: float | None = None  # of CPU; after a timeout, the limit
    seed_agreement: float | None = None  # the mean overlapping NMI between its runs
    truth_onmi: float | None = None
    truth_ari: float | None = None  # this and the next, unless either side overlaps
    truth_nmi: float | None = None
    runs: int = 0  # that finished, each under its own seed
    cause: str = ""  # of a failure


def score_method(
    method: str, outcome: Outcome, graph: Graph, answers: Sequence[Partition | Cover]
) -> MethodScores:
    """From the outcome of a method's first run, and the answers of all its runs."""
    row = MethodScores(method=method, status=outcome.status, seconds=outcome.least_seconds)
    if not outcome.ok:
        return replace(row, cause=outcome.cause)
    row = replace(row, runs=len(answers))
    if not outcome.communities:
        cause = "It found no community."
        return replace(row, status="empty", communities=0, coverage=0.0, cause=cause)
    pairs = agreement_matrix(answers)[np.triu_indices(len(answers), 1)]
    return replace(
        row,
        communities=outcome.communities,
        modularity=outcome.modularity,
        lazar_modularity=outcome.lazar_modularity if outcome.modularity is None else None,
        conductance=metrics.conductance(graph, answers[0]),
        coverage=outcome.coverage,
        seed_agreement=float(pairs.mean()) if len(pairs) else None,
        truth_onmi=outcome.onmi,
        truth_ari=outcome.ari,
        truth_nmi=outcome.nmi,
    )


def agreement_matrix(answers: Sequence[Partition | Cover]) -> Floats:
    """The overlapping NMI of every two answers, as in the map of methods."""
    matrix = metrics.onmi_matrices([answer.membership for answer in answers])["max"].round(12)
    # The measure is 0 for two answers that find nothing, though they are the same.
    is_empty = np.array([answer.k == 0 for answer in answers], bool)
    return np.where(is_empty[:, None] & is_empty, 1.0, matrix)
