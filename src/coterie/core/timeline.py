"""A result for each of a sequence of snapshots, whose nodes may come and go."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from coterie.core.arrays import Ints
from coterie.core.changes import Changes
from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.nodes import Nodes
from coterie.core.partition import Partition

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Timeline:
    """The communities of each snapshot, with numbers that follow them through time.

    Attributes:
        times: The time of each snapshot.
        partitions: The result of each: a Partition, or a Cover if communities may overlap.

    Examples:
        >>> import coterie as ct
        >>> ct.track({2023: "karate", 2024: "karate"}, k=2)
        <Timeline: 2 communities over 2 snapshots>
    """

    times: tuple[Hashable, ...]
    partitions: tuple[Partition | Cover, ...]

    @classmethod
    def of(cls, partitions: Mapping[Any, Any] | Sequence[Any]) -> "Timeline":
        """Match the communities of each result, from any method, with those of the one before.

        Args:
            partitions: Partitions or covers, oldest first, or a dict of them by time.

        Returns:
            A Timeline, in which a community keeps its number while it lasts.

        Examples:
            >>> import coterie as ct
            >>> old, new = (ct.Partition.of("abcde", each) for each in ([*"xxxyy"], [*"xxyyy"]))
            >>> ct.Timeline.of([old, new]).labels[1].tolist()
            [0, 0, 1, 1, 1]
        """
        from coterie.io.previous import earlier_result

        timed = by_time(partitions)
        results: list[Partition | Cover] = []
        for time, now in timed.items():
            if not isinstance(now, Partition | Cover):
                raise InputError(f"A timeline is made of partitions, and that of {time} is none.")
            previous = earlier_result(results[-1], now.nodes).previous if results else None
            results.append(now._inherit_numbers(previous))
        return cls(tuple(timed), tuple(results))

    @property
    def identities(self) -> tuple[Ints, ...]:
        """For each snapshot, the lasting number of each community, largest first."""
        return tuple(result.numbers for result in self.partitions)

    @property
    def labels(self) -> list[Ints]:
        """For each snapshot, the lasting number of each of its nodes' communities."""
        labels = [each.labels for each in self.partitions if isinstance(each, Partition)]
        if len(labels) < len(self):
            raise InputError("Overlapping communities have no labels. Use to_frame().")
        return labels

    @property
    def communities(self) -> list[dict[int, list[Any]]]:
        """For each snapshot, the names of the nodes under each lasting number."""
        return [
            dict(zip(result.numbers.tolist(), result.communities, strict=True))
            for result in self.partitions
        ]

    @property
    def changes(self) -> list[Changes | None]:
        """For each snapshot, how it differs from the one before; None if there was none."""
        return [result.changes for result in self.partitions]

    @property
    def citation(self) -> str:
        """A sentence for a methods section, and its references."""
        return self.partitions[-1].citation

    def memberships(self) -> tuple[Ints, np.ndarray, dict[str, np.ndarray]]:
        """The table of `to_frame` as arrays, without loading pandas.

        Returns:
            For each row, its snapshot's place and its node's name; and the other columns by
            title.

        Examples:
            >>> import coterie as ct
            >>> snapshots, names, _ = ct.Timeline.of([ct.Partition.of("ab", [0, 1])]).memberships()
            >>> snapshots.tolist(), names.tolist()
            ([0, 0], ['a', 'b'])
        """
        names, tables = [], []
        for result in self.partitions:
            rows, columns = result.memberships()
            names.append(result.nodes.array[rows])
            tables.append(columns)
        titles = [t for t in ("community", "strength") if all(t in table for table in tables)]
        columns = {title: np.ma.concatenate([table[title] for table in tables]) for title in titles}
        snapshots = np.repeat(np.arange(len(self)), list(map(len, names)))
        return snapshots, np.concatenate(names), columns

    def to_frame(self) -> "pd.DataFrame":
        """A row for each membership in each snapshot.

        Returns:
            A data frame with the columns time, node and community, and strength if there is one.

        Examples:
            >>> import coterie as ct
            >>> ct.Timeline.of({2024: ct.Partition.of("ab", [0, 1])}).to_frame().values.tolist()
            [[2024, 'a', 0], [2024, 'b', 1]]
        """
        import pandas as pd

        snapshots, names, columns = self.memberships()
        times = Nodes.of(self.times).array[snapshots].tolist()
        frame = pd.DataFrame({"time": times, "node": names, **columns})
        return frame.astype({"community": "Int64"}) if frame["community"].hasnans else frame

    def write(self, path: str | PathLike[str], **options: Any) -> None:
        """Write the table as .csv, .tsv, .parquet or .xlsx, or with the changes as .json.

        Args:
            path: The file. Its extension names the format.
            **options: Those of `coterie.write`.

        Examples:
            >>> import coterie as ct
            >>> ct.track(["karate", "karate"]).write("timeline.csv")
        """
        from coterie.io.writers import write

        write(self, path, **options)

    def plot(self, **options: Any) -> Any:
        """Draw an alluvial diagram of the communities through time.

        Args:
            **options: Those of `coterie.plot.alluvial`.

        Returns:
            The matplotlib axes.

        Examples:
            >>> import coterie as ct
            >>> ax = ct.track(["karate", "karate"]).plot()
        """
        from coterie.report.figures.flows import alluvial

        return alluvial(self, **options)

    def __len__(self) -> int:
        return len(self.times)

    def __repr__(self) -> str:
        count = len(np.unique(np.concatenate(self.identities)))
        return f"<Timeline: {count:,} communities over {len(self):,} snapshots>"


def by_time(items: Any) -> dict[Hashable, Any]:
    if isinstance(items, Mapping):
        timed = dict(items)
    elif isinstance(items, Sequence | Iterator) and not isinstance(items, str):
        timed = dict(enumerate(items))
    else:
        raise InputError(
            "Give the snapshots as a list, oldest first, or as a dict by time. For one table, name "
            "its column of times with time=."
        )
    if not timed:
        raise InputError("There are no snapshots. Give at least one.")
    return timed
