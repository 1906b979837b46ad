"""Long steps report their progress to a watcher, which decides how to show it."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

Item = TypeVar("Item")
Advance: TypeAlias = Callable[[float], None]
Watcher: TypeAlias = Callable[[str, float | None], AbstractContextManager[Advance]]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def step(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """A step of `total` units of work. The context's value is called with each amount done."""
    watcher = _watcher.get()
    return watcher(description, total) if watcher else nullcontext(lambda amount: None)


def track(items: Iterable[Item], description: str) -> Iterator[Item]:
    with step(description, len(items) if isinstance(items, Sized) else None) as advance:
        for item in items:
            yield item
            advance(1)
