"""For long work: progress bars, a notice of compiling, and a Ctrl-C that acts at once."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from typing import Any


@contextmanager
def long_work(*, announce_compiling: bool = True) -> Iterator[None]:
    """Ctrl-C ends the process at once in this block, so it must leave nothing to clean up."""
    with ExitStack() as stack:
        stack.enter_context(_abrupt_interrupts())
        stack.enter_context(progress_bars())
        if announce_compiling:
            stack.enter_context(_announce_compiling())
        yield


@contextmanager
def progress_bars() -> Iterator[None]:
    """Show the steps that take long, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    from coterie.cli.bars import Bars

    with Bars().watching():
        yield


def orderly_termination() -> AbstractContextManager[None]:
    """For work that has files to remove: SIGTERM unwinds it, as Ctrl-C does."""
    return _replace_handler(
        signal.SIGTERM, signal.SIG_DFL, lambda number, _: sys.exit(128 + number)
    )


def _abrupt_interrupts() -> AbstractContextManager[None]:
    # Python's own handler would wait for the kernel, compiler or C library that is running.
    return _replace_handler(signal.SIGINT, signal.default_int_handler, signal.SIG_DFL)


@contextmanager
def _replace_handler(number: int, usual: Any, handler: Any) -> Iterator[None]:
    """Use another handler for a signal, unless the program has set one of its own."""
    in_charge = threading.current_thread() is threading.main_thread()
    if not in_charge or signal.getsignal(number) is not usual:
        yield
        return
    signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, usual)


def _announce_compiling() -> AbstractContextManager[Any]:
    from numba.core import event

    class Announcer(event.Listener):
        def on_start(self, happening: event.Event) -> None:
            _announce()

        def on_end(self, happening: event.Event) -> None:
            pass

    return event.install_listener("numba:compile", Announcer())


@cache
def _announce() -> None:
    print("Compiling kernels for the first time. Later runs start quickly.", file=sys.stderr)
