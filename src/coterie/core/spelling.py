"""Spell an option as the caller would type it: a keyword in Python, a flag on the command line."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_AS_FLAGS = ContextVar("as_flags", default=False)


@contextmanager
def spelled_as_flags(flags: bool = True) -> Iterator[None]:
    """Within this block, messages name flags or, with False, keywords."""
    token = _AS_FLAGS.set(flags)
    try:
        yield
    finally:
        _AS_FLAGS.reset(token)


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
