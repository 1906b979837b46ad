"""The outcome of one job, and the scores that are stored with it."""

import json
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from coterie import metrics
from coterie.core.aggregation import newman_modularity
from coterie.core.cover import Cover
from coterie.core.graph import Graph
from coterie.core.partition import Partition
from coterie.core.result import Provenance
from coterie.core.version import __version__
from coterie.io.stored_values import decode_record, decode_value
from coterie.metrics.objectives import lazar_modularity
from coterie.study.packed_graph import unpack_communities

# "refused" is a CoterieError, such as a graph past a method's limit. "error" is any other
# exception, and "crashed" the death of the worker.
JobStatus: TypeAlias = Literal["ok", "refused", "error", "timeout", "memory", "crashed"]


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """Plain values, one for each column of the table `results`. A failed job has no scores.

    Examples:
        >>> import coterie as ct
        >>> ct.study.Outcome(status="timeout", time_limit=60).least_seconds
        60
    """

    status: JobStatus
    cause: str = ""
    seconds: float | None = None  # of CPU, without imports, compilation and scoring
    seed: int | None = None
    k: int | None = None  # the number of communities that was asked for
    communities: int | None = None  # the number found
    modularity: float | None = None  # Newman's, unless communities overlap
    lazar_modularity: float | None = None  # for a Cover
    coverage: float | None = None
    ari: float | None = None  # against the truth, unless either side overlaps
    nmi: float | None = None  # likewise
    onmi: float | None = None  # against the truth; the variant "max"
    provenance: str | None = None  # JSON
    members: bytes | None = None
    time_limit: float | None = None  # seconds
    memory_limit: float | None = None  # gigabytes
    version: str = __version__

    @property
    def ok(self) -> bool:
        """Whether the job gave communities."""
        return self.status == "ok"

    @property
    def least_seconds(self) -> float | None:
        """The job's time. One that ran out of time would have taken its limit or more."""
        return self.time_limit if self.status == "timeout" else self.seconds

    @property
    def parameters(self) -> dict[str, Any]:
        """The value of each of the method's parameters: given, chosen or default."""
        return decode_value(json.loads(self.provenance)["parameters"]) if self.provenance else {}

    def result_on(self, graph: Graph) -> Partition | Cover | None:
        """Unpack the job's communities.

        Args:
            graph: The graph that the job was given.

        Returns:
            The communities, or None if the job failed.

        Examples:
            >>> import coterie as ct
            >>> ct.study.Outcome(status="timeout").result_on(ct.read("karate")) is None
            True
        """
        if self.members is None or self.provenance is None:
            return None
        provenance = decode_record(Provenance, json.loads(self.provenance))
        return unpack_communities(self.members, graph.nodes, provenance=provenance, graph=graph)


def scores(
    graph: Graph, result: Partition | Cover, truth: Partition | Cover | None
) -> dict[str, float]:
    found: dict[str, float] = {"communities": result.k}
    if isinstance(result, Partition):
        found |= {"modularity": newman_modularity(graph.adjacency, result.labels), "coverage": 1.0}
    else:
        membership = result.membership
        found["lazar_modularity"] = lazar_modularity(graph.adjacency, membership)
        found["coverage"] = np.count_nonzero(np.diff(membership.indptr)) / max(graph.n_nodes, 1)
        if not _overlaps(result):
            found["modularity"] = metrics.modularity(graph, result)
    if truth is not None:
        found["onmi"] = metrics.onmi(result, truth)
        if not (_overlaps(result) or _overlaps(truth)):
            found |= {"ari": metrics.ari(result, truth), "nmi": metrics.nmi(result, truth)}
    return found


def _overlaps(result: Partition | Cover) -> bool:
    if isinstance(result, Partition) or not result.members:
        return False
    return bool(np.bincount(np.concatenate(result.members)).max() > 1)
