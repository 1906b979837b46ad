"""What the output of a timeline holds, in the shapes that the writers take."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from coterie.core.kinds import Coded
from coterie.core.nodes import Nodes
from coterie.core.timeline import Timeline
from coterie.io.content import Content, Table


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
    def table(self) -> Table:
        snapshots, names, columns = self.timeline.memberships()
        rows = np.fromiter(map(self.nodes.positions.__getitem__, names), np.int64, len(names))
        # A number that died before the first snapshot is in no row, and must not be used again.
        if self.timeline.partitions[0].previous is not None:
            columns["next_number"] = np.full(len(rows), self.timeline.partitions[-1].next_number)
        return Table({"node": rows}, columns, {"time": Coded(self.timeline.times, snapshots)})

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
