"""The connection to a Dask cluster, and its failures in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from coterie.core.errors import CoterieError, InputError, MissingExtraError
from coterie.core.version import __version__

PATIENCE = 10  # seconds to wait for the scheduler

_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def open_client(scheduler: Any) -> Iterator[Any]:
    """A client for an address, a cluster or another client, which is left open."""
    try:
        from distributed import Client
    except ImportError as error:
        raise MissingExtraError(
            "A scheduler needs Dask, from the extra 'cluster'. In Coterie's checkout, run: "
            'pip install ".[cluster]"'
        ) from error
    if isinstance(scheduler, Client):
        yield scheduler
        return
    try:
        client = Client(scheduler, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {scheduler}. Start `dask scheduler`, and give the "
            "address that it prints."
        ) from error
    with client:
        yield client


@contextmanager
def sweeping_on(scheduler: Any) -> Iterator[None]:
    """Within this block, the default method uses the cluster, if there is one."""
    if scheduler is None:
        yield
        return
    with open_client(scheduler) as client:
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)


def current_client() -> Any:
    return _client.get()


@contextmanager
def explained_failures(then: str = "run again") -> Iterator[None]:
    from asyncio import CancelledError

    try:
        yield
    except CoterieError:
        raise
    except (Exception, CancelledError) as error:
        reason = " ".join(str(error).split())[:200]
        raise InputError(
            f"The Dask cluster failed ({type(error).__name__}: {reason}). Check that it is up and "
            f"has Coterie installed throughout, and {then}."
        ) from error


def require_version(version: str) -> None:
    """On a worker, check that it has the release of the process that sent the work."""
    if version != __version__:
        raise InputError(
            f"A Dask worker has Coterie {__version__}, not {version}. Install the same "
            "release throughout."
        )
