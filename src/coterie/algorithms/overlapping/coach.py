from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._group import (
    UNLABELLED,
    Group,
    closest_neighbour,
    density_with,
    fill,
    label_pieces,
    toggle,
)
from coterie.algorithms.overlapping._indexed_cover import IndexedCover
from coterie.core import progress
from coterie.core.arrays import Ints, Mask
from coterie.core.method import algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.parameter import Parameter

DENSE = 0.7

Core = tuple[int, ...]


@algorithm(
    output="cover",
    weighted=False,
    traits=["overlapping"],
    parameters={
        "max_affinity": Parameter(
            float,
            "of two cores at least this alike, only the better is kept",
            (0.1, 0.225, 0.5),
            above=0,
            at_most=1,
        )
    },
    citation="Wu, Li, Kwoh and Ng (2009), BMC Bioinformatics 10:169",
)
def coach(adjacency: csr_array) -> Callable[..., list[Ints]]:
    """Find dense cores in neighbourhoods, and attach the nodes linked to most of a core."""
    group = Group.on(adjacency)
    scores = dict(_cores(group))

    def attach_periphery(core: set[int]) -> Ints:
        group.reset(list(core))
        reached = group.order[: group.tally["reach"][0]]
        is_kept = 2 * group.nodes["edges"][reached] > len(core)
        is_kept[: len(core)] = True
        return reached[is_kept]

    return lambda max_affinity: list(map(attach_periphery, _distinct(scores, max_affinity)))


def _cores(group: Group) -> Iterator[tuple[Core, float]]:
    """The preliminary cores of every neighbourhood, each with its density times its size."""
    is_central = np.zeros(len(group.order), bool)
    for ego in progress.track(range(len(group.order)), "Finding cores"):
        central = _central_nodes(group, group.neighbourhood(ego))
        if len(central) < 2:
            continue
        is_central[central] = True
        # A sparse part loses its hubs and falls into pieces, and each piece inherits those hubs.
        parts = [(central, central[:0])]
        while parts:
            part, hubs = parts.pop()
            pieces = _pieces_without_hubs(group, part)
            if len(pieces):
                hubs = np.concatenate([hubs, part[pieces < 0]])
                parts += [(part[pieces == piece], hubs) for piece in range(pieces.max() + 1)]
            elif score := _make_dense(group, np.concatenate([part, hubs]), is_central):
                yield tuple(sorted(group.members().tolist())), score
        is_central[central] = False


def _distinct(scores: dict[Core, float], max_affinity: float) -> list[set[int]]:
    cover, kept_scores = IndexedCover(), dict[int, float]()
    for core, score in scores.items():
        rival, affinity = -1, 0.0
        for number, shared in cover.overlaps(core).items():
            if (alike := shared**2 / (len(core) * cover.size(number))) > affinity:
                rival, affinity = number, alike
        if affinity >= max_affinity:
            if score <= kept_scores[rival]:
                continue
            cover.remove(rival)
        kept_scores[cover.add(core)] = score
    return list(cover.communities.values())


@kernel
def _central_nodes(group: Group, neighbourhood: Ints) -> Ints:
    """Those with at least the mean inner degree, once nodes of inner degree 1 are gone."""
    fill(group, neighbourhood)
    tally = group.tally[0]
    for node in neighbourhood[1:]:
        if group.nodes[node].edges == 1:
            toggle(group, node)
    count = 0
    for place in range(tally.size):
        node = group.order[place]
        if group.nodes[node].edges * tally.size >= tally.inner_ends:
            neighbourhood[count] = node
            count += 1
    return neighbourhood[:count]


@kernel
def _pieces_without_hubs(group: Group, part: Ints) -> Ints:
    """Label nodes of at least mean degree -1, and the rest by piece. Empty for a dense part."""
    fill(group, part)
    size, ends = len(part), group.tally[0].inner_ends
    labels = np.empty(size, np.int64)
    if size == 1 or ends / (size * (size - 1)) >= DENSE:
        return labels[:0]
    for place in range(size):
        labels[place] = -1 if group.nodes[part[place]].edges * size >= ends else UNLABELLED
    label_pieces(group, labels)
    return labels


@kernel
def _make_dense(group: Group, nodes: Ints, allowed: Mask) -> float:
    """Trim the nodes until they are dense, then add others while they stay so."""
    fill(group, nodes)
    tally = group.tally[0]
    while tally.size > 1 and tally.inner_ends / (tally.size * (tally.size - 1)) < DENSE:
        weakest = group.order[0]
        for place in range(tally.size):
            if group.nodes[group.order[place]].edges < group.nodes[weakest].edges:
                weakest = group.order[place]
        toggle(group, weakest)
    node = closest_neighbour(group, allowed)
    while node >= 0 and density_with(group, node) >= DENSE:
        toggle(group, node)
        node = closest_neighbour(group, allowed)
    return tally.inner_ends / (tally.size - 1) if tally.size > 1 else 0.0
