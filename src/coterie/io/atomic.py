"""Write a file whole or not at all, and find out beforehand whether that can work."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from coterie.core.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]


def expand_user(path: PathLike) -> Path:
    """The path with ~ spelt out. `Path.expanduser` would fail on a file named ~draft."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A stream whose bytes take the place of `path` only if the block ends without an error.

    A link is followed, and an existing file keeps its permissions. A pipe or a device cannot be
    replaced, so it is written to directly.
    """
    path = expand_user(path)
    with _explain_errors(path):
        _check_place(path)
        if _is_special(path):
            with path.open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".coterie-{secrets.token_hex(8)}.part")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def check_outputs(
    outputs: Iterable[PathLike | None], inputs: Iterable[PathLike | None] = ()
) -> None:
    """Refuse an output that cannot be written, or that is an input or another output."""
    taken = [(expand_user(path), "an input") for path in inputs if path is not None]
    for path in (expand_user(path) for path in outputs if path is not None):
        with _explain_errors(path):
            _check_place(path)
            if _is_special(path):
                continue
        for other, role in taken:
            if _same_file(path, other):
                raise InputError(f"Cannot write {path}: it is also {role}. Choose another name.")
        taken.append((path, "another output"))


def _check_place(path: Path) -> None:
    # From Python 3.14, the tests below hide errors such as that of a name that is too long.
    with suppress(FileNotFoundError, NotADirectoryError):
        path.stat()
    folder = Path(os.path.realpath(path)).parent
    if path.is_dir():
        problem = "it is a folder. Name a file"
    elif _is_special(path):
        return
    elif not folder.is_dir():
        problem = f"there is no folder {folder}. Create it first"
    elif path.exists() and not os.access(path, os.W_OK):
        problem = "the file is read-only. Choose another name"
    elif not os.access(folder, os.W_OK | os.X_OK):
        problem = f"the folder {folder} is read-only. Choose another"
    else:
        return
    raise InputError(f"Cannot write {path}: {problem}.")


def _is_special(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:  # one of them is yet to be made
        return os.path.realpath(first) == os.path.realpath(second)


@contextmanager
def _explain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"Cannot write {path}: {reason}. Choose another place.") from error
