"""Compiled kernels on disk, valid for exactly the sources that they were compiled from.

numba stamps a cached function with its own file alone, though the code of every function that it
calls is compiled into it. Its cache also outlives an upgrade of the package.
"""

from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache

PACKAGE = Path(__file__).parents[2]


@cache
def source_digest() -> str:
    """A digest of every Python file in the package."""
    digest = sha256()
    for path in sorted(PACKAGE.rglob("*.py")):
        with suppress(OSError):  # such as an editor's lock, which is a link to nothing
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


class _NamedByDigest(CompileResultCacheImpl):
    # The digest is in the name, so the files of another version are never even unpickled.
    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        return f"{super().get_filename_base(fullname, abiflags)}.{source_digest()}"


class KernelCache(FunctionCache):
    """A cache whose every failure means only that the kernel is compiled again."""

    _impl_class = _NamedByDigest

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)
            self._remove_outdated_files()

    def _remove_outdated_files(self) -> None:
        kernel_name = self._impl.filename_base.partition("-")[0]
        for path in Path(self.cache_path).glob(f"{kernel_name}-*.nb[ic]"):
            if source_digest() not in path.name:
                path.unlink()
