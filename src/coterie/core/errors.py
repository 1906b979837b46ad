"""Mistakes that a user can mend. Each message is one line that names the cause and the cure."""

from collections.abc import Iterable
from difflib import get_close_matches


class CoterieError(Exception):
    """The base of every error that Coterie raises on purpose.

    Examples:
        >>> import coterie as ct
        >>> try:
        ...     ct.detect("karate", k=99)
        ... except ct.CoterieError as error:
        ...     print(error)
        k must be a whole number from 1 to 34 (the nodes), not 99.
    """


class InputError(CoterieError, ValueError):
    """A file, graph or value cannot be used as given."""


class MethodError(CoterieError, ValueError):
    """A method is unknown, or cannot do what was asked of it."""


class TooLargeError(CoterieError, MemoryError):
    """The input is past a stated limit of memory or work."""


class MissingExtraError(CoterieError, ImportError):
    """An optional dependency is not installed."""


class CoterieWarning(UserWarning):
    """A caveat on a plain value, such as a list or a number, which cannot carry notes."""


def nearest(word: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid names most like a mistyped one."""
    names = sorted(valid)
    if close := get_close_matches(word.lower(), names, n=3, cutoff=0.6):
        return f"Did you mean {' or '.join(close)}?"
    if len(names) <= 12:
        return f"Choose from {', '.join(names)}." if names else "There are none."
    return f"The nearest are {', '.join(get_close_matches(word.lower(), names, n=3, cutoff=0))}."
