"""The answers of several methods on one graph, and all that follows from them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from scipy.spatial.distance import squareform

from coterie import metrics
from coterie.comparison.consensus_tree import consensus
from coterie.comparison.disputes import NOWHERE, Matching, is_undivided
from coterie.comparison.method_scores import MethodScores, agreement_matrix, score_method
from coterie.core import progress
from coterie.core.arrays import Floats, Ints, frozen
from coterie.core.cover import Cover
from coterie.core.errors import MethodError
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.core.partition import Partition
from coterie.core.strings import pluralise
from coterie.study.outcome import Outcome, scores
from coterie.study.packed_graph import omissions

if TYPE_CHECKING:
    import pandas as pd

LEAST_AGREEMENT = 0.5  # the mean agreement between the methods of a family
DISPUTED = 1 / 3  # the least disagreement of a disputed node


@dataclass(frozen=True, eq=False, repr=False)
class ComparedMethods:
    """The answers of several methods, and what follows from them. `Comparison` adds the page."""

    graph: Graph
    rows: tuple[MethodScores, ...]
    results: Mapping[str, Partition | Cover]
    truth: Partition | Cover | None = None
    k: int | None = None
    seed: int = 0
    time_limit: float | None = None
    seeds: int = 1

    @property
    def answers(self) -> dict[str, Partition | Cover]:
        """The results that have a community. Only these are compared."""
        return {method: result for method, result in self.results.items() if result.k}

    @property
    def notes(self) -> tuple[str, ...]:
        """What the graph holds that no method saw."""
        return notes_on(self.graph)

    @property
    def agreement(self) -> "pd.DataFrame":
        """The overlapping NMI of every two answers, with the methods as index and columns."""
        import pandas as pd

        return pd.DataFrame(self._agreement.copy(), list(self.answers), list(self.answers))

    @property
    def families(self) -> list[list[str]]:
        """Groups of methods whose answers agree by 0.5 or more on average, largest first."""
        methods = list(self.answers)
        return [[methods[place] for place in family] for family in families_of(self._agreement)]

    @cached_property
    def consensus(self) -> Hierarchy:
        """A hierarchy from all the answers. Its `cut()` keeps together what most of them do."""
        self.require_answers()
        with progress.step("Finding the consensus"):
            tree = consensus(self.graph, self.answers.values(), k=self.k, seed=self.seed)
        made = replace(
            tree.provenance, parameters={"methods": list(self.answers)}, notes=self.notes
        )
        return replace(tree, provenance=made)

    @cached_property
    def agreed(self) -> Partition:
        """`consensus.cut()`, which disagreement is measured from."""
        return self.consensus.cut()

    @cached_property
    def consensus_row(self) -> MethodScores:
        """The scores of the agreed communities."""
        found: dict[str, Any] = scores(self.graph, self.agreed, self.truth)
        return score_method("consensus", Outcome(status="ok", **found), self.graph, [self.agreed])

    @cached_property
    def matchings(self) -> dict[str, Matching]:
        """Each answer, set against the agreed communities."""
        return {method: Matching.of(each, self.agreed) for method, each in self.answers.items()}

    @cached_property
    def placements(self) -> Ints:
        """By answer and node: the agreed community that it is put with, or -1 for none."""
        return frozen([matching.places for matching in self.matchings.values()], np.int32)

    @cached_property
    def undivided(self) -> list[str]:
        """The methods whose answers divide nothing, and so could move no node."""
        return [method for method, each in self.answers.items() if is_undivided(each, self.graph)]

    @cached_property
    def votes(self) -> tuple[Ints, Ints]:
        """For each node, the number of answers that move it, and of those that could have."""
        places = self.placements[[method not in self.undivided for method in self.answers]]
        is_placed = places != NOWHERE
        return (is_placed & (places != self.agreed.labels)).sum(axis=0), is_placed.sum(axis=0)

    @cached_property
    def disagreement(self) -> Floats:
        """For each node, the share that move it among the answers that place it."""
        against, cast = self.votes
        return frozen(against / np.maximum(cast, 1), np.float64)

    @cached_property
    def disputed_positions(self) -> Ints:
        """Where the disputed nodes are in `graph.nodes`: most disputed first, then by degree."""
        order, degrees = self.graph.nodes.order, np.diff(self.graph.adjacency.indptr)
        order = order[self.disagreement[order] >= DISPUTED - 1e-9]
        return frozen(order[np.lexsort((-degrees[order], -self.disagreement[order]))], np.int64)

    @property
    def disputed(self) -> list[Any]:
        """The nodes that a third of the answers or more put elsewhere, most disputed first."""
        return self.graph.nodes.array[self.disputed_positions].tolist()

    def require_answers(self) -> None:
        """Raise an error that names the cause, if no method gave an answer.

        Examples:
            >>> import coterie as ct
            >>> ct.compare("karate", "louvain", seeds=1).require_answers()
        """
        if not self.answers:
            first = self.rows[0]
            cure = "Raise the time limit." if first.status == "timeout" else "Name other methods."
            raise MethodError(f"No method gave an answer. {first.method}: {first.cause} {cure}")

    def records(self) -> list[dict[str, Any]]:
        """The rows as dicts, each with its family, from 1, and its agreement with the consensus.

        Returns:
            A dict for each method, with the columns of `to_frame`.

        Examples:
            >>> import coterie as ct
            >>> ct.compare("karate", "louvain", seeds=1).records()[0]["family"]
            1
        """
        numbers = {name: number for number, names in enumerate(self.families, 1) for name in names}
        records = []
        for row in self.rows:
            record = asdict(row)
            if self.truth is None:
                record = {name: record[name] for name in record if not name.startswith("truth")}
            cause = record.pop("cause")
            record["consensus_agreement"] = self._consensus_agreement.get(row.method)
            records.append(record | {"family": numbers.get(row.method), "cause": cause})
        return records

    def to_frame(self) -> "pd.DataFrame":
        """The table of scores.

        Returns:
            A row for each method, in the order given.

        Examples:
            >>> import coterie as ct
            >>> ct.compare("karate", "louvain", seeds=1).to_frame()["method"].tolist()
            ['louvain']
        """
        import pandas as pd

        frame = pd.DataFrame(self.records())
        numeric = frame.columns.difference(["method", "status", "cause"])
        counts = dict.fromkeys(["communities", "runs", "family"], "Int64")
        return frame.astype(dict.fromkeys(numeric, "float64") | counts)

    @cached_property
    def _agreement(self) -> Floats:
        return agreement_matrix(list(self.answers.values()))

    @cached_property
    def _consensus_agreement(self) -> dict[str, float]:
        return {name: metrics.onmi(answer, self.agreed) for name, answer in self.answers.items()}

    def __repr__(self) -> str:
        methods, nodes = pluralise(len(self.rows), "method"), pluralise(self.graph.n_nodes, "node")
        return f"<Comparison: {methods} on {nodes}, {len(self.answers)} with an answer>"


def notes_on(graph: Graph) -> tuple[str, ...]:
    if not (unused := omissions(graph)):
        return ()
    return (
        f"Not used: the graph's {', '.join(unused)}. Every method saw one layer of positive, "
        "undirected edges, so the default's answer may differ from that of detect.",
    )


def families_of(agreement: Floats) -> list[list[int]]:
    """Groups by average linkage, largest first, each with like beside like."""
    if len(agreement) < 2:
        return [[0]] * len(agreement)
    distances = squareform((1 - agreement).clip(0), checks=False)
    tree = linkage(distances, "average", optimal_ordering=True)
    labels, order = fcluster(tree, 1 - LEAST_AGREEMENT, "distance"), leaves_list(tree)
    groups = [order[labels[order] == label].tolist() for label in np.unique(labels)]
    return sorted(groups, key=lambda group: (-len(group), min(group)))
