"""A map over runs of a network's rows, on threads or on the cluster that holds those rows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from coterie.algorithms.shared.cluster_shards import ClusterShards
from coterie.algorithms.shared.network import LARGE, Network, Shard
from coterie.core.numerics import scratch
from coterie.core.numerics.cluster import current_client
from coterie.core.numerics.threads import parallel_map, thread_count

Outcome = TypeVar("Outcome")

_shards: ContextVar[ClusterShards | None] = ContextVar("shards", default=None)


@contextmanager
def on_cluster(network: Network) -> Iterator[None]:
    """Within this block, maps over a large network go to the cluster, if there is one."""
    client = current_client()
    token = _shards.set(ClusterShards(client, network) if client and network.is_large else None)
    try:
        yield
    finally:
        _shards.reset(token)


def cluster_shards(network: Network) -> ClusterShards | None:
    shards = _shards.get()
    return shards if shards and shards.network is network else None


def map_shards(
    function: Callable[..., Outcome], network: Network, first: int, last: int, *shared: Any
) -> list[Outcome]:
    """`function(shard, *shared)` of shards that cover the nodes from `first` to `last`, in order.

    What the function makes of a node must not depend on where the shards are divided.
    """
    if shards := cluster_shards(network):
        return shards.map(function, first, last, *shared)
    ends, whole = int(network.indptr[last] - network.indptr[first]), Shard(0, network)
    count = max(ends // scratch.BLOCK, thread_count() if 16 * ends >= LARGE else 1)
    shares = (network.indptr[first] + ends * np.arange(1, count) // count).astype(
        network.indptr.dtype
    )
    bounds = [first, *np.searchsorted(network.indptr, shares).clip(first).tolist(), last]
    return parallel_map(lambda span: function(whole.part(*span), *shared), pairwise(bounds))
