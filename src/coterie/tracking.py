"""`track`: communities through a sequence of snapshots."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from coterie.api import detect
from coterie.core import progress
from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.partition import Partition
from coterie.core.timeline import Timeline, by_time
from coterie.io.previous import earlier_result
from coterie.io.snapshots import read_snapshots

__all__ = ["Timeline", "track"]


def track(
    snapshots: Any,
    method: Any = "nested",
    *,
    k: int | Iterable[int | None] | None = None,
    time: str | int | None = None,
    window: str | float | None = None,
    previous: Any = None,
    **options: Any,
) -> Timeline:
    """Follow communities through time. Each snapshot starts from the result of the one before.

    Args:
        snapshots: A list of anything that `read` takes, oldest first, or a dict of them by time.
            A node is known by its name, and need not be in every snapshot. With `time`, one table.
        method: Any method. The default and lcden use the snapshot before. Others run afresh on
            each, and their communities are matched.
        k: The number of communities, or one for each snapshot. By default the method decides.
        time: The table's column of times: numbers, or dates such as 2024-01-31.
        window: The span of time in a snapshot: a number; "day", "week", "month", "quarter" or
            "year"; or a duration such as "6h" or "10d". By default each time is a snapshot.
        previous: A result for the first snapshot to start from, as for `detect`, or a Timeline.
        **options: Those of `detect`, such as `seed`, `min_size` and the method's parameters.

    Returns:
        A Timeline, with a result for each snapshot.

    Examples:
        >>> import coterie as ct
        >>> import networkx as nx
        >>> timeline = ct.track({2023: nx.ring_of_cliques(3, 6), 2024: nx.ring_of_cliques(4, 6)})
        >>> timeline.changes[1].born
        (3,)
    """
    if time is not None:
        snapshots = read_snapshots(snapshots, time, window)
    elif window is not None:
        raise InputError("A window divides one table by time. Name its column of times with time=.")
    timed = by_time(snapshots)
    counts = list(k) if isinstance(k, Iterable) else [k] * len(timed)
    if len(counts) != len(timed):
        raise InputError(f"k needs one number, or one for each of the {len(timed):,} snapshots.")
    results: list[Partition | Cover] = []
    for snapshot, count in progress.track(
        list(zip(timed.values(), counts, strict=True)), "Snapshots"
    ):
        # Unlike `previous=` from a user, a snapshot may share no node with the one before.
        earlier = partial(earlier_result, results[-1]) if results else previous
        results.append(detect(snapshot, method, k=count, previous=earlier, **options))
    return Timeline(tuple(timed), tuple(results))
