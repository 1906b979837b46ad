"""Arrays over the edges, which move to disk when memory is short.

An array on disk is a mapped file, so kernels read it like any other, and give the same answer.
The file has no name. The system frees it when the process ends, however that happens.
"""

import mmap
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike

from coterie.core.errors import TooLargeError
from coterie.core.numerics import memory

LEAN = 2**22  # from this many edge ends, equal weights are stored once and work goes in blocks
BLOCK = 2**21  # the entries of a long array that one step takes
LARGEST_WINDOW = 4 * 10**9  # bytes; more would only take memory from the cache of files
NODE_BYTES = 110  # of all the arrays over the nodes, at their peak
ROW_BYTES = 40  # of all those over the edges, for each row of a table without weights
_ELSEWHERE = "Free some space, or set TMPDIR to a folder on a larger disk."


class EdgeArray:
    """A long array that is written from its start to its end."""

    def __init__(
        self, dtype: DTypeLike, expected: int, n_nodes: int = 0, is_bound: bool = False
    ) -> None:
        """It may grow past the `expected` length. If that `is_bound`, it may stay far shorter.

        Room is left for the arrays over `n_nodes`, which must stay in memory.
        """
        self._dtype, self._n_nodes, self._count = np.dtype(dtype), n_nodes, 0
        capacity = self._capacity(expected)
        self._cannot_fit = capacity < expected and not is_bound
        # Memory that is set aside but never written costs nothing.
        self._values = np.empty(0 if self._cannot_fit else capacity, dtype)
        self._file: IO[bytes] | None = None

    def extend(self, values: np.ndarray) -> None:
        end = self._count + len(values)
        if self._file is None and end > len(self._values):
            held, capacity = self._values[: self._count], self._capacity(4 * end)
            if self._cannot_fit or capacity < 2 * end:
                self._file = tempfile.TemporaryFile(dir=scratch_folder())  # noqa: SIM115
                self._values = self._values[:0].copy()
                self._write(held)
            else:
                self._values = np.empty(capacity, self._dtype)
                self._values[: self._count] = held
        if self._file is None:
            self._values[self._count : end] = values
        else:
            self._write(values)
        self._count = end

    def finish(self) -> np.ndarray:
        if self._file is None:
            return self._values[: self._count]
        with self._file:
            return np.frombuffer(mmap.mmap(self._file.fileno(), 0), self._dtype)

    def _capacity(self, wanted: int) -> int:
        if wanted < LEAN:
            return wanted
        return min(wanted, spare_memory(self._n_nodes) // self._dtype.itemsize)

    def _write(self, values: np.ndarray) -> None:
        assert self._file is not None
        try:
            self._file.write(np.ascontiguousarray(values, self._dtype).data)
            self._file.flush()
        except OSError as error:
            raise TooLargeError(
                f"The edges cannot be kept in {scratch_folder()}: {error.strerror}. {_ELSEWHERE}"
            ) from None


class Weights:
    """Like an `EdgeArray` of floats, but nothing is stored for as long as all are 1."""

    def __init__(self, expected: int, n_nodes: int, are_counts: bool) -> None:
        """A few repeated rows give every edge a weight. On disk, such counts take 32 bits."""
        is_short = are_counts and 8 * expected > spare_memory(n_nodes)
        self._array, self._ones = EdgeArray("f4" if is_short else "f8", expected, n_nodes), 0
        self._are_ones = True

    def extend(self, values: np.ndarray) -> None:
        if self._are_ones and (values != 1).any():
            self._are_ones = False
            for block in blocks(self._ones):
                self._array.extend(np.broadcast_to(1.0, self._ones)[block])
        if self._are_ones:
            self._ones += len(values)
        else:
            self._array.extend(values)

    def finish(self) -> np.ndarray:
        return unit_weights(self._ones) if self._are_ones else self._array.finish()


def spare_memory(n_nodes: int = 0) -> int:
    """The bytes that one array over the edges may take. A few are in use at any time."""
    return max(memory.available_memory() - NODE_BYTES * n_nodes // 2, 0) // 4


def window_size(bytes_each: int, n_nodes: int) -> int:
    """How many entries of an array on disk to bring into memory at a time."""
    return max(min(2 * spare_memory(n_nodes), LARGEST_WINDOW) // bytes_each, BLOCK)


def require_node_memory(n_nodes: int) -> None:
    step = f"The arrays over {n_nodes:,} nodes, which cannot go to disk,"
    memory.require_memory(NODE_BYTES * n_nodes, step, memory.more_memory())


def require_disk_for(rows: int, weighted: bool) -> None:
    """Before a table is read, check the disk if its edges will not stay in memory."""
    needed = rows * ROW_BYTES * (1 + weighted)
    if rows < LEAN or needed < memory.available_memory():
        return
    if needed > (free := shutil.disk_usage(scratch_folder()).free):
        raise TooLargeError(
            f"The {rows:,} rows do not fit in memory, and would need {needed / 1e9:,.1f} GB in "
            f"{scratch_folder()}, which has {free / 1e9:,.1f} GB free. {_ELSEWHERE}"
        )


def scratch_folder() -> Path:
    """The folder for temporary files, unless that is itself held in memory, as /tmp often is."""
    import psutil

    folder, fallback = Path(tempfile.gettempdir()).resolve(), Path("/var/tmp")
    mounts = (m for m in psutil.disk_partitions(all=True) if folder.is_relative_to(m.mountpoint))
    kinds = {len(mount.mountpoint): mount.fstype for mount in mounts}
    in_memory = kinds and kinds[max(kinds)] in ("tmpfs", "ramfs")
    return fallback if in_memory and fallback.is_dir() else folder


def is_on_disk(array: Any) -> bool:
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(getattr(array, "obj", array), mmap.mmap)


def blocks(count: int) -> Iterator[slice]:
    """Steps through a long array, so that no intermediate result is as long. At least one."""
    return (slice(start, start + BLOCK) for start in range(0, max(count, 1), BLOCK))


def working_copy(array: np.ndarray) -> np.ndarray:
    """A copy to be changed in any order."""
    if _fits_for_random_access(len(array), array.dtype):
        return array.copy()
    copy = EdgeArray(array.dtype, len(array))
    for block in blocks(len(array)):
        copy.extend(array[block])
    return copy.finish()


def blank(count: int, dtype: DTypeLike) -> np.ndarray:
    """An array to be filled in any order."""
    if _fits_for_random_access(count, dtype):
        return np.empty(count, dtype)
    return working_copy(np.broadcast_to(np.zeros(1, dtype), count))


def _fits_for_random_access(count: int, dtype: DTypeLike) -> bool:
    """Random access is slow on disk, so such an array may take more memory than others."""
    return count < LEAN or count * np.dtype(dtype).itemsize <= 1.5 * spare_memory()


def unit_weights(count: int, dtype: DTypeLike = np.float64) -> np.ndarray:
    """Ones. Many are a read-only view of one number; few are not worth compiling kernels for."""
    return np.broadcast_to(np.ones(1, dtype), count) if count >= LEAN else np.ones(count, dtype)


def is_constant(weights: np.ndarray) -> bool:
    """Whether the array is a view of one number."""
    return weights.strides == (0,) and len(weights) > 0


def extremes(weights: np.ndarray) -> tuple[float, float]:
    """The least weight and the greatest. Of none, both are 1."""
    stored = weights[:1] if is_constant(weights) else weights
    return (float(stored.min()), float(stored.max())) if len(stored) else (1.0, 1.0)
