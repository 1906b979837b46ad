"""The groups of a backbone, its shape, and how well both survive resampling."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import shortest_path

from coterie.algorithms.spreading.infomap_overlap import Code, shortest_code
from coterie.asn.backboning import Backbone, backbone
from coterie.core import progress
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.cover import distinct_groups, membership_matrix
from coterie.core.numerics.seeds import generator

TRIALS = 10


@dataclass(frozen=True)
class GroupedBackbone:
    """A backbone with its groups, largest first. A node without edges is in none."""

    backbone: Backbone
    code: Code

    @classmethod
    def of(cls, weights: Ints | Floats, delta: float | None, seed: int) -> "GroupedBackbone":
        """Overlapping Infomap on the backbone, with its weights."""
        edges = backbone(weights, delta)
        if not edges.kept.any():
            return cls(edges, Code([], 0.0, 0.0))
        code = shortest_code(edges.adjacency, generator(seed), TRIALS)
        groups = sorted(distinct_groups(code.communities), key=lambda each: (-len(each), *each))
        return cls(edges, code._replace(communities=groups))

    @property
    def groups(self) -> list[Ints]:
        return self.code.communities

    @property
    def membership(self) -> Floats:
        return membership_matrix(self.groups, self.backbone.n_nodes).toarray()

    @property
    def linked(self) -> Mask:
        return self.backbone.adjacency.toarray() > 0

    @property
    def hops(self) -> Floats:
        """The length of the shortest path between each pair, or inf."""
        return shortest_path(self.backbone.adjacency, unweighted=True)

    @property
    def density(self) -> float:
        n = self.backbone.n_nodes
        return self.backbone.adjacency.nnz / max(n * (n - 1), 1)

    @property
    def transitivity(self) -> float:
        """The share of the paths of two edges whose ends are linked."""
        linked = self.linked
        paths = linked.astype(float) @ linked
        return float(paths[linked].sum() / max(paths.sum() - paths.trace(), 1))


class Stability(NamedTuple):
    edges: Floats  # for each pair, the share of resamples whose backbone has it
    groups: Floats  # for each group, the mean Jaccard index with its best match


def bootstrap(
    found: GroupedBackbone,
    counts: Callable[[Ints], Ints],
    synthetic: Mask,
    resamples: int,
    seed: int,
) -> Stability:
    """Redraw the graphs with replacement, each kind apart, and redo the backbone and groups.

    Args:
        found: What all the graphs gave.
        counts: The weights that some graphs give.
        synthetic: The kind of each graph.
        resamples: How often to redraw them.
        seed: For the draws, and for Infomap.
    """
    rng, original = generator(seed, 1), found.membership
    kinds = np.flatnonzero(synthetic), np.flatnonzero(~synthetic)
    edges, groups = np.zeros(found.linked.shape), np.zeros(len(found.groups))
    for _ in progress.track(range(resamples), "Resampling the graphs"):
        drawn = np.concatenate([rng.choice(graphs, len(graphs)) for graphs in kinds])
        again = GroupedBackbone.of(counts(drawn), found.backbone.given_delta, seed)
        common = original.T @ again.membership
        either = original.sum(axis=0)[:, None] + again.membership.sum(axis=0) - common
        edges += again.linked
        groups += (common / either).max(axis=1, initial=0)
    return Stability(edges / resamples, groups / resamples)
