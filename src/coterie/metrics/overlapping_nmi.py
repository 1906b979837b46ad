"""Overlapping NMI, as the program of McDaid, Greene and Hurley (2011) computes it."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats, Ints
from coterie.core.errors import InputError, nearest
from coterie.core.numerics.kernel import kernel
from coterie.metrics.groupings import align_covers

VARIANTS = ("max", "lfk", "sum")


def onmi(a: Any, b: Any, variant: str = "max", *, nodes: Iterable[Hashable] | None = None) -> float:
    """Normalised mutual information for communities that may overlap.

    Each community X is a binary variable over the nodes, and H(X | b) is its least entropy given
    one community of `b`. H(a) and H(a | b) are the sums over the communities of `a`, and
    I = (H(a) − H(a | b) + H(b) − H(b | a)) / 2.

    Args:
        a: A result, lists of nodes, a mapping from node to label, or a label for each node.
        b: Likewise.
        variant: "max" is I / max(H(a), H(b)), and "sum" is 2I / (H(a) + H(b)), after McDaid,
            Greene and Hurley (2011). "lfk" is 1 − H(X | other side) / H(X), averaged within each
            side and then over both, after Lancichinetti, Fortunato and Kertész (2009).
        nodes: The nodes to score on. By default, those in a community of either side.

    Returns:
        A score from 0 to 1, which is 1 for equal communities.

    Examples:
        >>> import coterie as ct
        >>> round(ct.metrics.onmi([[1, 2, 3], [3, 4, 5]], [[1, 2], [3, 4, 5]]), 3)
        0.716
    """
    name = str(variant).lower()
    if name not in VARIANTS:
        raise InputError(f"There is no variant {variant!r}. {nearest(name, VARIANTS)}")
    scores = _scores(align_covers(a, b, nodes), np.array([0]), np.array([1]), True)
    return float(scores[VARIANTS.index(name), 0])


def onmi_matrices(memberships: Sequence[csr_array]) -> dict[str, Floats]:
    """Each variant's symmetric matrix of `onmi` between all pairs of many results on one graph.

    Args:
        memberships: The `membership` of each result: nodes by communities, with the nodes in the
            same order in all. Each pair is scored on the nodes that either covers.

    Returns:
        A matrix of results by results for each of "max", "lfk" and "sum".

    Examples:
        >>> import coterie as ct
        >>> cuts = [ct.hierarchy("karate").cut(k) for k in (2, 3, 4)]
        >>> ct.metrics.onmi_matrices([cut.membership for cut in cuts])["max"].shape
        (3, 3)
    """
    count = len(memberships)
    if len({matrix.shape[0] for matrix in memberships}) > 1:
        raise InputError("The membership matrices must all have a row for each of the same nodes.")
    matrices = np.zeros((len(VARIANTS), count, count))
    if count:
        rows, columns = np.triu_indices(count)
        scores = _scores(memberships, rows, columns, False)
        matrices[:, rows, columns] = matrices[:, columns, rows] = scores
    return dict(zip(VARIANTS, matrices, strict=True))


def _scores(covers: Sequence[csr_array], firsts: Ints, seconds: Ints, all_nodes: bool) -> Floats:
    """The three variants for each pair, from the covers laid along one block diagonal."""
    n = covers[0].shape[0]
    offsets = np.cumsum([0, *(cover.shape[1] for cover in covers)])
    groups = np.concatenate(
        [cover.indices + offset for cover, offset in zip(covers, offsets, strict=False)]
    )
    counts = np.concatenate([np.diff(cover.indptr) for cover in covers])
    by_node = np.r_[0, np.cumsum(counts)], groups.astype(np.int64)
    members = np.repeat(np.tile(np.arange(n), len(covers)), counts)
    sizes = np.bincount(groups, minlength=offsets[-1])
    by_group = np.r_[0, np.cumsum(sizes)], members[np.argsort(groups, kind="stable")]
    logs, scores = np.log2(np.arange(n + 1).clip(1)), np.zeros((3, len(firsts)))
    pairs = firsts.astype(np.int64), seconds.astype(np.int64)
    _score_pairs(*pairs, offsets, *by_node, *by_group, logs, all_nodes, scores)
    return scores


@kernel
def _score_pairs(
    firsts: Ints,
    seconds: Ints,
    offsets: Ints,
    node_starts: Ints,
    groups: Ints,
    group_starts: Ints,
    members: Ints,
    logs: Floats,
    all_nodes: bool,
    scores: Floats,
) -> None:
    n, n_groups = len(logs) - 1, offsets[-1]
    entropy, unexplained = np.empty(n_groups), np.empty(n_groups)
    common, met = np.empty(n_groups, np.int64), np.empty(n_groups, np.int64)
    for group in range(n_groups):
        common[group] = 0

    def bits(count: int, universe: int) -> float:
        return count * (logs[universe] - logs[count])  # `universe` times the usual term

    for pair in range(len(firsts)):
        first, second = firsts[pair], seconds[pair]
        universe = 0
        for node in range(n):
            here, there = first * n + node, second * n + node
            held = node_starts[here + 1] - node_starts[here]
            universe += all_nodes | (held + node_starts[there + 1] > node_starts[there])
        for cover in (first, second):
            for x in range(offsets[cover], offsets[cover + 1]):
                size = group_starts[x + 1] - group_starts[x]
                entropy[x] = unexplained[x] = bits(size, universe) + bits(universe - size, universe)

        for x in range(offsets[first], offsets[first + 1]):
            n_met = 0
            for place in range(group_starts[x], group_starts[x + 1]):
                row = second * n + members[place]
                for entry in range(node_starts[row], node_starts[row + 1]):
                    y = groups[entry]
                    if common[y] == 0:
                        met[n_met] = y
                        n_met += 1
                    common[y] += 1
            for turn in range(n_met):
                y = met[turn]
                both, common[y] = common[y], 0
                only_x = group_starts[x + 1] - group_starts[x] - both
                only_y = group_starts[y + 1] - group_starts[y] - both
                agree = bits(both, universe) + bits(universe - both - only_x - only_y, universe)
                differ = bits(only_x, universe) + bits(only_y, universe)
                # Otherwise a set would be explained by its complement.
                if agree > differ + 1e-12 * universe:
                    unexplained[x] = min(unexplained[x], agree + differ - entropy[y])
                    unexplained[y] = min(unexplained[y], agree + differ - entropy[x])

        information = summed = largest = shares = 0.0
        for cover in (first, second):
            total = explained = share = 0.0
            for x in range(offsets[cover], offsets[cover + 1]):
                if entropy[x] > 0:
                    gain = entropy[x] - max(unexplained[x], 0.0)
                    total += entropy[x]
                    explained += gain
                    share += gain / entropy[x]
            information, summed, largest = (
                information + explained,
                summed + total,
                max(largest, total),
            )
            shares += share / max(offsets[cover + 1] - offsets[cover], 1)
        if largest > 0:
            scores[0, pair], scores[1, pair] = information / largest / 2, shares / 2
            scores[2, pair] = information / summed
        elif offsets[first] < offsets[first + 1] and offsets[second] < offsets[second + 1]:
            scores[0, pair] = scores[1, pair] = scores[2, pair] = 1.0  # both are "everyone"
