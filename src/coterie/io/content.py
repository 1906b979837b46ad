"""What the output of a graph, a result or a timeline holds, in the shapes that writers share."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import islice
from typing import IO, TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from coterie.core.arrays import Ints
from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.core.kinds import Coded, Edges
from coterie.core.nodes import Nodes
from coterie.core.overlaps import add_overlaps
from coterie.core.partition import Partition
from coterie.core.timeline import Timeline
from coterie.core.version import __version__

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
BATCH = 50_000  # pieces of text or numbers that a writer holds at a time


class OutputTable(NamedTuple):
    """Columns of names, as positions in the nodes, then columns of numbers, and then of text."""

    names: dict[str, Ints]
    values: dict[str, np.ndarray]  # an empty cell is masked
    texts: dict[str, Coded]

    @property
    def header(self) -> list[str]:
        return [*self.names, *self.values, *self.texts]

    @property
    def n_rows(self) -> int:
        return len(next(iter(self.names.values())))


@dataclass(frozen=True, eq=False)
class Content:
    """A graph, its communities and the tree that they were cut from, or any of those."""

    nodes: Nodes
    graph: Graph | None = None
    result: Partition | Cover | None = None
    tree: Hierarchy | None = None
    k: int | None = None  # this and the two sizes are what the user asked for
    min_size: int | None = None
    max_size: int | None = None
    enrichment: "Mapping[str, pd.DataFrame] | None" = None  # by attribute, if one was asked for

    @classmethod
    def of(
        cls,
        subject: Any,
        k: int | None = None,
        min_size: int | None = None,
        overlap: bool = False,
        max_size: int | None = None,
    ) -> "Content":
        """The content of a graph or a result. A hierarchy is cut as the arguments say."""
        if isinstance(subject, Hierarchy):
            cut = subject.cut(k, min_size=min_size, max_size=max_size, overlap=overlap)
            k = k or subject.provenance.k
            return cls(subject.nodes, subject.graph, cut, subject, k, min_size, max_size)
        if not isinstance(subject, Graph | Partition | Cover):
            raise InputError(
                f"Expected a Graph, Partition, Cover or Hierarchy, not {type(subject).__name__}. "
                "The result comes first, and then the path."
            )
        if k is not None or min_size is not None or max_size is not None:
            raise InputError("Only a hierarchy can be cut. Leave out k, min_size and max_size.")
        if isinstance(subject, Graph):
            return cls(subject.nodes, subject)
        if overlap and isinstance(subject, Partition):
            subject = add_overlaps(subject)
        return cls(subject.nodes, subject.graph, subject, k=subject.provenance.k)

    def needed_graph(self) -> Graph:
        if self.graph is None:
            raise InputError("These communities have no graph with them. Write them as a table.")
        return self.graph

    @cached_property
    def levels(self) -> dict[int, Ints]:
        """The labels at each of the tree's levels."""
        if self.tree is None:
            return {}
        unrated = self.tree.without_confidence()
        plain = replace(unrated, previous=None)  # lasting numbers belong to one level only
        result, is_whole = self.result, self.min_size is None and self.max_size is None

        def labels(k: int) -> Ints:
            if k != plain.best_k:
                return plain.cut(k).labels
            # Cutting a huge tree again would set the peak of memory.
            is_result = is_whole and isinstance(result, Partition) and result.k == k
            return (cast(Partition, result) if is_result else unrated.cut(k)).labels

        return {k: labels(k) for k in plain.levels}

    @property
    def edges(self) -> Edges:
        return self.needed_graph().edges

    @property
    def mode_columns(self) -> dict[str, Coded]:
        return self.graph.modes.columns if self.graph and self.graph.modes else {}

    @property
    def about(self) -> dict[str, Any]:
        """The format's version and the result's provenance, for formats with room for them."""
        about = {"format_version": FORMAT_VERSION, "coterie_version": __version__}
        if self.result is None:
            return about
        made = self.result.provenance
        return about | {
            "coterie_version": made.version,
            "method": made.method,
            "parameters": dict(made.parameters),
            "seed": made.seed,
            "k": self.k,
            "min_size": self.min_size,
            **({} if self.max_size is None else {"max_size": self.max_size}),
            "notes": list(made.notes),
        }

    @cached_property
    def table(self) -> OutputTable:
        """A row for each node, each membership of a cover, or each edge of a bare graph."""
        if self.result is None:
            return self._edge_table()
        if isinstance(self.result, Cover):
            rows, values = self.result.memberships()
        else:
            rows, values = np.arange(len(self.nodes)), self._partition_columns(self.result)
        texts = {title: column.take(rows) for title, column in self.mode_columns.items()}
        return OutputTable({"node": rows}, values, texts)

    def node_attributes(self, reserved: Collection[str] = ()) -> dict[str, list[Any]]:
        """The result's columns and then the graph's own, as lists with None for no value."""
        columns: dict[str, list[Any]] = {}
        if isinstance(self.result, Partition):
            columns = {name: values.tolist() for name, values in self.table.values.items()}
        elif self.result is not None:
            matrix = self.result.membership
            numbers = self.result.numbers[matrix.indices]
            groups = [part.tolist() for part in np.split(numbers, matrix.indptr[1:])[:-1]]
            columns["community"] = [group[0] if group else None for group in groups]
            columns["communities"] = [" ".join(map(str, group)) or None for group in groups]
            columns["memberships"] = [len(group) for group in groups]
            if self.result.strengths is not None:
                shares = np.split(self.table.values["strength"].data, matrix.indptr[1:])[:-1]
                columns["strengths"] = [" ".join(f"{each:.3g}" for each in part) for part in shares]
        columns |= {title: column.tolist() for title, column in self.mode_columns.items()}
        if self.graph is not None and self.graph.attributes is not None:
            for title, values in self.graph.attributes.items():
                name = str(title)
                while name in columns or name in reserved:
                    name = f"input_{name}"
                columns[name] = values.astype(object).where(values.notna(), None).tolist()
        return columns

    def _partition_columns(self, partition: Partition) -> dict[str, np.ndarray]:
        columns: dict[str, np.ndarray] = {"community": partition.labels}
        columns |= {f"level_{k}": labels for k, labels in self.levels.items()}
        return columns | partition.details

    def _edge_table(self) -> OutputTable:
        # A lone node goes in as a loop, which readers drop while they keep the node.
        edges, has_edge = self.edges, np.zeros(len(self.nodes), bool)
        has_edge[edges.sources] = has_edge[edges.targets] = True
        lone = np.flatnonzero(~has_edge)
        ends = {"source": np.r_[edges.sources, lone], "target": np.r_[edges.targets, lone]}
        values = {"weight": np.pad(edges.weights, (0, len(lone)))} if edges.weighted else {}
        texts = {}
        if edges.layers is not None:
            texts["layer"] = edges.layers._replace(codes=np.pad(edges.layers.codes, (0, len(lone))))
        if edges.directed:  # as Gephi says it
            texts["type"] = Coded(["Directed"], np.zeros(len(ends["source"]), np.int8))
        return OutputTable(ends, values, texts)


def name_texts(nodes: Nodes) -> list[str]:
    """Each name as text. Names that would fall together, such as 7 and "7", are refused."""
    texts = list(map(str, nodes))
    if len(set(texts)) < len(texts):
        shared = Counter(texts).most_common(1)[0][0]
        raise InputError(f"Two nodes would both be written as {shared!r}. Rename one of them.")
    return texts


def write_pieces(stream: IO[bytes], pieces: Iterable[str]) -> None:
    remaining = iter(pieces)
    while batch := list(islice(remaining, BATCH)):
        stream.write("".join(batch).encode())


def plain_values(array: np.ndarray) -> Iterator[Any]:
    """An array's entries as Python's own numbers, without a list of them all."""
    for start in range(0, len(array), BATCH):
        yield from array[start : start + BATCH].tolist()


@dataclass(frozen=True, eq=False, kw_only=True)
class TimelineContent(Content):
    """The nodes are those of all snapshots, and the result is the last."""

    timeline: Timeline

    @classmethod
    def of_timeline(cls, timeline: Timeline) -> "TimelineContent":
        nodes = Nodes.of(dict.fromkeys(name for each in timeline.partitions for name in each.nodes))
        last = timeline.partitions[-1]
        limits = {name: last.parameters.get(name) for name in ("min_size", "max_size")}
        return cls(nodes, result=last, k=last.provenance.k, timeline=timeline, **limits)

    @cached_property
    def table(self) -> OutputTable:
        snapshots, names, columns = self.timeline.memberships()
        rows = np.fromiter(map(self.nodes.positions.__getitem__, names), np.int64, len(names))
        # A number that died before the first snapshot is in no row, and must not be used again.
        if self.timeline.partitions[0].previous is not None:
            columns["next_number"] = np.full(len(rows), self.timeline.partitions[-1].next_number)
        return OutputTable({"node": rows}, columns, {"time": Coded(self.timeline.times, snapshots)})

    @property
    def snapshots(self) -> list[dict[str, Any]]:
        return [
            {
                "time": time,
                "numbers": result.numbers,
                "communities": result.communities,
                "next_number": result.next_number,
                "changes": result.changes and asdict(result.changes),
            }
            for time, result in zip(self.timeline.times, self.timeline.partitions, strict=True)
        ]
