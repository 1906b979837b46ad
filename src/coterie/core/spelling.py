"""Spell an option as the caller would type it: a keyword in Python, a flag on the command line."""

import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from coterie.core.errors import InputError

_AS_FLAGS: ContextVar[bool | None] = ContextVar("as_flags", default=None)  # None in plain Python


@contextmanager
def spelled_as_flags(flags: bool = True) -> Iterator[None]:
    """Within this block, messages name flags or, with False, keywords."""
    token = _AS_FLAGS.set(flags)
    try:
        yield
    finally:
        _AS_FLAGS.reset(token)


@contextmanager
def keywords_belong_to(function: str, keywords: Iterable[str]) -> Iterator[None]:
    """An error that advises one of these keywords also names the function that takes it.

    The caller may have called another, such as `detect`, which takes none of them.
    """
    try:
        yield
    except InputError as error:
        if _AS_FLAGS.get() is not None or not re.search(rf" ({'|'.join(keywords)})=", str(error)):
            raise
        raise type(error)(f"{error} Keywords go to {function}.") from None


def spell_for_caller(python: str, command: str) -> str:
    """Whichever of the two the caller would type."""
    return command if _AS_FLAGS.get() else python


def option(*names: str, **values: Any) -> str:
    """Options for a message, by their names alone or with their values.

    `option(source="a", weight=False)` gives `source='a', weight=False` in Python, and
    `--source a --weight none` on the command line.
    """
    if _AS_FLAGS.get():
        flags = [f"--{name.replace('_', '-')}" for name in names]
        return " and ".join(flags) or " ".join(map(_flag, values, values.values()))
    keywords = (f"{name}={value!r}" for name, value in values.items())
    return " and ".join(f"{name}=" for name in names) or ", ".join(keywords)


def _flag(name: str, value: Any) -> str:
    if name == "weight" and value is False:
        return "--weight none"
    if isinstance(value, bool):
        return option(name if value else f"no_{name}")
    return f"{option(name)} {shlex.quote(str(value))}"
