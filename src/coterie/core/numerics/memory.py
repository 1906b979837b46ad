"""How much memory may be used, and the refusal of a step that will not fit."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf

from coterie.core.errors import InputError, TooLargeError
from coterie.core.numerics.cgroups import memory_headroom
from coterie.core.spelling import option

ALWAYS_FITS = 2**26
DEFAULT_ALTERNATIVE = "Use the default method, nested, whose memory grows with the edges."
_SIZE = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*([kmgt])(i?)b?\s*", re.IGNORECASE)

_ceiling: ContextVar[float] = ContextVar("ceiling", default=inf)


@contextmanager
def memory_budget(memory: str | float | None, whole_process: bool = False) -> Iterator[None]:
    """Allow so many bytes, or text such as "8GB": in all, or beyond what the process holds now."""
    if memory is None:
        yield
        return
    token = _ceiling.set(min(_ceiling.get(), _bytes(memory) + (0 if whole_process else _held())))
    try:
        yield
    finally:
        _ceiling.reset(token)


def available_memory() -> int:
    """The least of what the machine, its control groups and the budget leave."""
    import psutil

    left = min(psutil.virtual_memory().available, memory_headroom(), _ceiling.get() - _held())
    return max(int(left), 0)


def require_memory(n_bytes: float, step: str, alternative: str = DEFAULT_ALTERNATIVE) -> None:
    if n_bytes > ALWAYS_FITS and n_bytes > (available := available_memory()):
        raise TooLargeError(
            f"{step} would need {n_bytes / 1e9:,.1f} GB of memory, and "
            f"{available / 1e9:,.1f} GB is available. {alternative}"
        )


def require_dense(n: int, step: str, copies: float = 1, itemsize: int = 8) -> None:
    """Check that `copies` matrices of n x n fit."""
    require_memory(copies * itemsize * float(n) ** 2, f"{step} on {n:,} nodes")


def too_large(method: str, limit: str, amount: str) -> TooLargeError:
    """The refusal of a graph that is past one of a method's limits."""
    excess = f"{method} takes {limit}, and this graph has {amount}."
    return TooLargeError(f"{excess} {DEFAULT_ALTERNATIVE}")


def more_memory() -> str:
    """The cure for a lack of memory that no other method avoids."""
    return "Use a larger machine." if _ceiling.get() == inf else f"Raise {option('memory')}."


def _held() -> int:
    """The resident bytes, without the pages of files."""
    import psutil

    usage = psutil.Process().memory_info()
    return int(usage.rss - getattr(usage, "shared", 0))


def _bytes(memory: str | float) -> float:
    if isinstance(memory, str) and (match := _SIZE.fullmatch(memory)):
        number, prefix, binary = match.groups()
        size = float(number) * (1024 if binary else 1000) ** (1 + "kmgt".index(prefix.lower()))
    else:
        # A small bare number is more likely to mean gigabytes than bytes.
        size = memory if isinstance(memory, int | float) and memory >= 10**6 else 0
    if not size:
        raise InputError(
            f"{memory!r} is no amount of memory. Give a unit, as in {option(memory='8GB')}."
        )
    return size
