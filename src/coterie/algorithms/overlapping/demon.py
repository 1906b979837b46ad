from collections import defaultdict
from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._egos import local_communities
from coterie.algorithms.overlapping._indexed_cover import IndexedCover
from coterie.core.method import algorithm
from coterie.core.parameter import Parameter


@algorithm(
    output="cover",
    weighted=False,
    traits=["overlapping", "spreading"],
    parameters={
        "threshold": Parameter(
            float,
            "two communities merge if this share of the smaller lies in the larger",
            (0.25, 0.5, 0.75, 1.0),
            above=0,
            at_most=1,
        ),
        "min_local_size": Parameter(
            int, "smaller local communities, ego included, are ignored", default=4, at_least=3
        ),
    },
    citation="Coscia, Rossetti, Giannotti and Pedreschi (2012), KDD",
    revision=1,
)
def demon(
    adjacency: csr_array, rng: np.random.Generator, min_local_size: int
) -> Callable[..., list[set[int]]]:
    """Let each node find the communities among its neighbours, and merge those that agree."""
    views = [
        [ego, *others]
        for ego, others in local_communities(adjacency, rng)
        if len(others) + 1 >= min_local_size
    ]

    return lambda threshold: _merge_views(views, threshold)


def _merge_views(views: list[list[int]], threshold: float) -> list[set[int]]:
    """Merge each local community into the oldest one that it matches, or else add it.

    A community that shares only a hub with it can match only if one of the two is tiny.
    """
    cover = IndexedCover()
    oldest: dict[int, int] = {}  # of the communities that hold each node
    tiny: defaultdict[int, set[int]] = defaultdict(set)  # those that hold it, and once were tiny
    for view in views:
        hub, overlaps = cover.overlaps_beside_hub(view)
        hub_only = dict.fromkeys([oldest[hub], *tiny[hub]] if hub in oldest else [], 1)
        matches = [
            number
            for number, shared in (hub_only | overlaps).items()
            if shared / len(view) >= threshold or shared / cover.size(number) >= threshold
        ]
        host = min(matches) if matches else cover.add(())
        cover.extend(host, view)
        is_tiny = 1 / cover.size(host) >= threshold
        for node in view:
            if oldest.get(node, host) >= host:
                oldest[node] = host
            if is_tiny:
                tiny[node].add(host)
    return list(cover.communities.values())
