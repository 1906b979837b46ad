"""A network's shards on the workers of a Dask cluster.

Each shard is sent once, and Dask moves it to its worker's disk when memory is short. Each worker
also has a replica of the arrays over the nodes, to which only the changed entries are sent.
The network stays with the caller too, so whatever a lost worker held can be sent again.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from pkgutil import resolve_name
from threading import Lock, local
from typing import Any

import numpy as np

from coterie.algorithms.shared.network import Network, Shard
from coterie.core import progress
from coterie.core.numerics import scratch
from coterie.core.numerics.cluster import explained_failures, require_version
from coterie.core.numerics.offsets import batch_bounds
from coterie.core.version import __version__

SHARDS_A_THREAD = 32  # so that each batch of a sweep has work for every thread
ATTEMPTS = 5  # at one map, before the cluster is given up
WAIT_FOR_WORKER = 60  # seconds


class ClusterShards:
    def __init__(self, client: Any, network: Network) -> None:
        self.client, self.network = client, network
        self._shards: dict[int, tuple[str, Any]] = {}  # the worker and the future of each
        self._lock, self._own = Lock(), local()  # passes run side by side, each with its replicas
        with explained_failures():
            count = SHARDS_A_THREAD * sum(self._workers().values())
        size = min(len(network.indices) // count + 1, 2 * scratch.BLOCK)
        self._spans = list(pairwise(batch_bounds(network.indptr, size).tolist()))

    def map(self, function: Callable[..., Any], first: int, last: int, *shared: Any) -> list[Any]:
        # By name, since a pickled kernel would be compiled anew.
        name = f"{function.__module__}:{function.__name__}"
        with explained_failures():
            for _ in range(ATTEMPTS - 1):
                # Dask reports a lost worker by many errors, among them a plain KeyError.
                with suppress(Exception):
                    return self._attempt(name, first, last, shared)
                self._own.replicas = {}
            return self._attempt(name, first, last, shared)

    def _attempt(self, name: str, first: int, last: int, shared: Sequence[Any]) -> list[Any]:
        shards = self._placed_shards()
        workers = {worker for worker, _ in shards.values()}
        replicas, futures = self._replicas(workers, shared), []
        for number, (start, stop) in enumerate(self._spans):
            if max(start, first) < min(stop, last):
                (worker, shard), span = shards[number], (max(start, first), min(stop, last))
                arguments = __version__, name, shard, *span, replicas[worker]
                futures.append(self.client.submit(_run, *arguments, workers=worker, pure=False))
        while waiting := [future for future in futures if not future.done()]:
            try:
                waiting[0].exception(timeout=1)
            except TimeoutError:
                # A task that is tied to a lost worker could wait for ever.
                if not workers <= self.client.nthreads().keys():
                    raise ConnectionError("A worker was lost.") from None
        return self.client.gather(futures)

    def _workers(self) -> dict[str, int]:
        if not (threads := self.client.nthreads()):
            self.client.wait_for_workers(1, timeout=WAIT_FOR_WORKER)
        return threads or self.client.nthreads()

    def _placed_shards(self) -> dict[int, tuple[str, Any]]:
        """Send each shard that no worker has to the one with the fewest for its threads."""
        with self._lock:
            threads = self._workers()
            self._shards = {
                number: (worker, future)
                for number, (worker, future) in self._shards.items()
                if worker in threads and future.status == "finished"
            }
            held = Counter(worker for worker, _ in self._shards.values())
            missing = [number for number in range(len(self._spans)) if number not in self._shards]
            for number in progress.track(missing, "Sending shards to the workers"):
                worker = min(threads, key=lambda worker: held[worker] / threads[worker])
                payload = _Arrays(_pack_shard(self.network, *self._spans[number]))
                self._shards[number] = worker, self._scatter(payload, worker)
                held[worker] += 1
            return dict(self._shards)

    def _replicas(self, workers: set[str], shared: Sequence[Any]) -> dict[str, Any]:
        own, shapes = self._own, list(map(np.shape, shared))
        if getattr(own, "replicas", {}).keys() != workers or own.shapes != shapes:
            own.sent, own.shapes = _Arrays([np.array(each) for each in shared]), shapes
            own.replicas = {worker: self._scatter(own.sent, worker) for worker in workers}
            return dict(own.replicas)
        changes = _Arrays([])
        for sent, array in zip(own.sent.arrays, map(np.ravel, shared), strict=True):
            places = np.flatnonzero(sent.ravel() != array).astype(np.int32)
            changes.arrays += [places, array[places]]
        _update(own.sent, changes)
        for worker, replica in own.replicas.items():
            arguments = replica, self._scatter(changes, worker)
            own.replicas[worker] = self.client.submit(
                _update, *arguments, workers=worker, pure=False
            )
        return dict(own.replicas)

    def _scatter(self, payload: "_Arrays", worker: str) -> Any:
        return self.client.scatter([payload], workers=[worker], hash=False, timeout=2)[0]


class _Arrays:
    """Arrays that Dask neither searches for tasks nor takes apart, but whose size it knows."""

    def __init__(self, arrays: list[np.ndarray]) -> None:
        self.arrays = arrays

    def __sizeof__(self) -> int:
        return sum(array.nbytes for array in self.arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        return _receive_arrays, (self.arrays,)


def _receive_arrays(arrays: list[np.ndarray]) -> _Arrays:
    return _Arrays([np.require(array, requirements=["A", "W"]) for array in arrays])


def _pack_shard(network: Network, first: int, last: int) -> list[np.ndarray]:
    start, stop = network.indptr[[first, last]]
    indptr = (network.indptr[first : last + 1] - start).astype(np.int32)
    weights = network.weights[start : start + 1 if scratch.is_constant(network.weights) else stop]
    arrays = indptr, network.indices[start:stop], weights, network.volumes[first:last]
    return [np.array(first), *map(np.array, arrays)]


def _update(replica: _Arrays, changes: _Arrays) -> _Arrays:
    """In place, since nothing reads the earlier replica again."""
    for at, array in enumerate(replica.arrays):
        array.put(changes.arrays[2 * at], changes.arrays[2 * at + 1])
    return replica


def _run(version: str, name: str, shard: _Arrays, first: int, last: int, replica: _Arrays) -> Any:
    require_version(version)
    start, indptr, indices, weights, volumes = shard.arrays
    if len(weights) != len(indices):
        weights = np.broadcast_to(weights, len(indices))
    part = Shard(int(start), Network(indptr, indices, weights, volumes)).part(first, last)
    return resolve_name(name)(part, *(array[()] for array in replica.arrays))
