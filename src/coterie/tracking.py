"""Communities through a sequence of snapshots, whose nodes may come and go."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from coterie.algorithms.neural.lcden import lcden
from coterie.algorithms.running import run
from coterie.core import progress
from coterie.core.arrays import Ints, frozen
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.hierarchy import checked_k
from coterie.core.nodes import Nodes
from coterie.core.numerics.device import computing_on, require_device, require_extra
from coterie.core.parameter import checked_values
from coterie.core.partition import Partition
from coterie.io import read

if TYPE_CHECKING:
    import pandas as pd

STEADIED = "The snapshot before steadied this result, so only `track` makes it again."
LEAST_OVERLAP = 0.2  # Jaccard's index, below which a community is no heir of another


@dataclass(frozen=True, eq=False, repr=False)
class Timeline:
    """A partition for each snapshot, and numbers that follow the communities through them."""

    times: tuple[Hashable, ...]
    partitions: tuple[Partition, ...]
    identities: tuple[Ints, ...]  # for each partition, the lasting number of each community

    @classmethod
    def of(cls, partitions: Mapping[Any, Partition] | Sequence[Partition]) -> "Timeline":
        """Match the communities of each partition, from any method, with those of the last."""
        timed = _timed(partitions)
        identities: list[Ints] = []
        before, n_used = None, 0
        for time, now in timed.items():
            if not isinstance(now, Partition):
                raise InputError(f"A timeline is made of partitions, and that of {time} is none.")
            numbers = np.full(now.k, -1)
            if before is not None:
                forebears, heirs = _matches(before, now)
                numbers[heirs] = identities[-1][forebears]
            newborn = np.flatnonzero(numbers < 0)
            numbers[newborn] = n_used + np.arange(len(newborn))
            identities.append(frozen(numbers, np.int64))
            before, n_used = now, n_used + len(newborn)
        return cls(tuple(timed), tuple(timed.values()), tuple(identities))

    @property
    def labels(self) -> list[Ints]:
        """For each snapshot, the lasting number of each of its nodes' communities."""
        pairs = zip(self.identities, self.partitions, strict=True)
        return [numbers[partition.labels] for numbers, partition in pairs]

    @property
    def communities(self) -> list[dict[int, list[Any]]]:
        """For each snapshot, the names of the nodes under each lasting number."""
        return [
            dict(zip(numbers.tolist(), partition.communities, strict=True))
            for numbers, partition in zip(self.identities, self.partitions, strict=True)
        ]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each node of each snapshot: time, node and community."""
        import pandas as pd

        sizes = [len(partition.nodes) for partition in self.partitions]
        columns = {
            "time": np.repeat(Nodes.of(self.times).array, sizes).tolist(),
            "node": np.concatenate([partition.nodes.array for partition in self.partitions]),
            "community": np.concatenate(self.labels),
        }
        return pd.DataFrame(columns)

    def __len__(self) -> int:
        return len(self.times)

    def __repr__(self) -> str:
        count = len(np.unique(np.concatenate(self.identities)))
        return f"<Timeline: {count:,} communities over {len(self):,} snapshots>"


def track(
    snapshots: Mapping[Any, Any] | Iterable[Any],
    *,
    k: int | Iterable[int | None] | None = None,
    seed: int = 0,
    device: str = "cpu",
    **parameters: Any,
) -> Timeline:
    """Follow communities through time with LCDEN, in which each snapshot steadies the next.

    Args:
        snapshots: A list of anything that `read` takes, oldest first, or a dict of them by time.
            A node is known by its name, and need not be in every snapshot.
        k: The number of communities, or one for each snapshot. By default each is estimated.
        seed: The same snapshots and seed give the same communities.
        device: "cpu" or "gpu".
        **parameters: Those of the method lcden.
    """
    given = checked_values(lcden.name, lcden.parameters, parameters)
    require_extra(lcden.extra, "track")
    require_device(device, "track", lcden.uses_gpu)
    graphs = {time: read(snapshot) for time, snapshot in _timed(snapshots).items()}
    counts = _counts(k, list(graphs.values()))
    partitions: dict[Hashable, Any] = {}
    before = None
    with computing_on(device):
        for time, count in progress.track(list(zip(graphs, counts, strict=True)), "Snapshots"):
            graph = graphs[time]
            found = run(lcden, graph, given, count, seed, partial(_previous, before, graph))
            notes = found.notes if before is None else (*found.notes, STEADIED)
            partitions[time] = replace(found, provenance=replace(found.provenance, notes=notes))
            before = graph
    return Timeline.of(partitions)


def _timed(items: Any) -> dict[Hashable, Any]:
    if isinstance(items, Mapping):
        timed = dict(items)
    elif isinstance(items, Sequence | Iterator) and not isinstance(items, str):
        timed = dict(enumerate(items))
    else:
        raise InputError("Give the snapshots as a list, oldest first, or as a dict by time.")
    if not timed:
        raise InputError("There are no snapshots. Give at least one.")
    return timed


def _counts(k: Any, graphs: list[Graph]) -> list[int | None]:
    counts = list(k) if isinstance(k, Iterable) else [k] * len(graphs)
    if len(counts) != len(graphs):
        raise InputError(f"k needs one number, or one for each of the {len(graphs):,} snapshots.")
    return [
        None if count is None else checked_k(count, graph.n_nodes)
        for count, graph in zip(counts, graphs, strict=True)
    ]


def _previous(before: Graph | None, graph: Graph, order: Ints) -> dict[str, Any]:
    """The links that the nodes had among themselves in the snapshot before, in this order."""
    if before is None:
        return {}
    same = _same_nodes(graph.nodes.array[order], before.nodes)
    return {"previous": (same @ before.adjacency @ same.T).tocsr().sorted_indices()}


def _same_nodes(names: Any, others: Nodes) -> csr_array:
    """A matrix of names by others, with 1 where the two are one node."""
    places = np.array([others.positions.get(name, -1) for name in names], np.int64)
    kept = np.flatnonzero(places >= 0)
    return csr_array((np.ones(len(kept)), (kept, places[kept])), shape=(len(names), len(others)))


def _matches(before: Partition, now: Partition) -> tuple[Ints, Ints]:
    """The pairing of communities with most overlap, counted on the nodes that both have."""
    same = _same_nodes(before.nodes, now.nodes)
    shared = (before.membership.T @ same @ now.membership).tocoo()
    either = shared.sum(axis=1)[shared.row] + shared.sum(axis=0)[shared.col] - shared.data
    is_close = shared.data / either >= LEAST_OVERLAP
    forebears, heirs = shared.row[is_close], shared.col[is_close]
    # Each community may also pair with a stand-in of its own, which is worth no overlap.
    everyone = np.arange(before.k)
    worths = np.r_[1 + (shared.data / either)[is_close], np.ones(before.k)]
    pairs = np.r_[forebears, everyone], np.r_[heirs, now.k + everyone]
    options = csr_array((worths, pairs), shape=(before.k, now.k + before.k))
    forebears, heirs = min_weight_full_bipartite_matching(options, maximize=True)
    return forebears[heirs < now.k], heirs[heirs < now.k]
