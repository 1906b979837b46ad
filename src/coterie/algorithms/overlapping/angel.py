from collections.abc import Callable, Collection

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
            "a community merges into those that hold more than this share of it",
            (0.25, 0.4, 0.6, 0.75),
            at_least=0,
            below=1,
        )
    },
    citation="Rossetti (2019), Complex Networks and Their Applications VIII",
    revision=1,
)
def angel(adjacency: csr_array, rng: np.random.Generator) -> Callable[..., list[set[int]]]:
    """DEMON's successor: merge each local community into all those that mostly contain it."""
    views = [others for _, others in local_communities(adjacency, rng)]

    def find_cover(threshold: float) -> list[set[int]]:
        cover = IndexedCover()
        min_size = max(3, int(1 / (1 - threshold)))
        for view in views:
            if len(view) >= min_size and not _merge_into_hosts(cover, view, threshold):
                cover.add(view)
        count = None
        while count != len(cover.communities):
            count = len(cover.communities)
            for number in sorted(cover.communities, key=cover.size):
                if _merge_into_hosts(cover, cover.communities[number], threshold, number):
                    cover.remove(number)
        return list(cover.communities.values())

    return find_cover


def _merge_into_hosts(
    cover: IndexedCover, nodes: Collection[int], threshold: float, itself: int | None = None
) -> bool:
    is_one_enough = 1 / len(nodes) > threshold
    overlaps = cover.overlaps(nodes) if is_one_enough else cover.overlaps_beside_hub(nodes)[1]
    hosts = [
        number
        for number, shared in overlaps.items()
        if shared / len(nodes) > threshold and number != itself
    ]
    for host in hosts:
        cover.extend(host, nodes)
    return bool(hosts)
