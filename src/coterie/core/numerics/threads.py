"""Threads over `nogil` kernels. Work is divided by the data, never by the number of threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import copy_context
from functools import cache
from math import ceil
from threading import current_thread
from typing import TypeVar

from coterie.core import progress
from coterie.core.errors import InputError
from coterie.core.numerics.cgroups import cpu_quota

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

NAME = "coterie-kernel"


def thread_count() -> int:
    """COTERIE_THREADS, or else the number of cores that this process may use."""
    if setting := os.environ.get("COTERIE_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f"COTERIE_THREADS must be a whole number above 0, not {setting!r}.")
        return int(setting)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return ceil(min(cores or 1, cpu_quota()))


def parallel_map(function: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    """`function` of each item, in order. A map inside another runs on the caller's thread."""
    tasks = list(items)
    return list(parallel_stream(function, tasks, len(tasks)) if tasks[1:] else map(function, tasks))


def parallel_stream(
    function: Callable[[Item], Outcome], items: Iterable[Item], ahead: int = 1
) -> Iterator[Outcome]:
    """Like `parallel_map`, but only `ahead` items wait for a thread, so few outcomes are held."""
    if (threads := thread_count()) == 1 or current_thread().name.startswith(NAME):
        yield from map(function, items)
        return
    running: deque[Future[Outcome]] = deque()
    try:
        for item in items:
            running.append(_submit(threads, function, item))
            if len(running) > threads + ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()


def map_ranges(
    function: Callable[[int, int], object], n: int, size: int, description: str = ""
) -> None:
    """Call `function(start, stop)` on each run of `size` of n items, with progress if described."""
    starts, batch = range(0, n, size), 4 * thread_count()
    with progress.step(description, len(starts)) if description else nullcontext() as advance:
        for first in range(0, len(starts), batch):
            some = starts[first : first + batch]
            parallel_map(lambda start: function(start, min(start + size, n)), some)
            if advance:
                advance(len(some))


def alongside(main: Callable[[], Item], side: Callable[[], Outcome]) -> tuple[Item, Outcome]:
    """Run `side` on one thread of the pool while `main` runs, and maps, as usual."""
    if (threads := thread_count()) == 1:
        return main(), side()
    future = _submit(threads, side)
    return main(), future.result()


def _submit(threads: int, function: Callable[..., Outcome], *arguments: object) -> Future[Outcome]:
    # The caller's context holds its memory budget.
    return _pool(threads, os.getpid()).submit(copy_context().run, function, *arguments)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    # Keyed by process, because a pool's threads do not survive a caller's fork.
    return ThreadPoolExecutor(threads, thread_name_prefix=NAME)
