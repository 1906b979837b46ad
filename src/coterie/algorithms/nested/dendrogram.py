"""The merges above the cores, with the tally of every cluster, so that each cut can be scored."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from coterie.algorithms.nested import planted_partition
from coterie.algorithms.nested.agreement import index_from_pairs, pairs_by_cut
from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.planted_partition import INSIDE, SQUARES, VOLUME
from coterie.algorithms.shared.agglomeration import labels_after, merges_of
from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.numerics.kernel import kernel
from coterie.core.trees import Tree, completed, joined_weights


@dataclass(frozen=True)
class Dendrogram:
    """A cut is named by the number of merges below it: the first is the cores, and the last the
    components. The scores have an entry for each cut."""

    cores: Cores
    forest: Ints
    known_weights: Floats | None = None  # `merge_weights`, if known from another order of merges

    @cached_property
    def merges(self) -> Ints:
        return merges_of(self.forest, self.cores.network.n)

    @cached_property
    def merge_weights(self) -> Floats:
        """The weight between the two sides of each merge."""
        if self.known_weights is not None:
            return self.known_weights
        n, whole = self.cores.network.n, self.merges
        if len(whole) < n - 1:
            whole = completed(Tree(whole), n, np.arange(n))[0]
        return joined_weights(whole, self.cores.network.rows)[: len(self.forest)]

    @cached_property
    def tallies(self) -> Floats:
        """A row for each core, and then for the cluster that each merge makes."""
        n = self.cores.network.n
        tallies = np.zeros((n + len(self.forest), 4))
        tallies[:n] = planted_partition.tally_communities(self.cores, np.arange(n, dtype=np.int32))
        tallies[n:, INSIDE] = 2 * self.merge_weights
        _add_upwards(self.merges, tallies)
        return tallies

    @cached_property
    def k(self) -> Ints:
        return self.cores.network.n - np.arange(len(self.forest) + 1)

    @cached_property
    def pairs(self) -> Floats:
        return pairs_by_cut(self.merges, self.cores.sizes)

    @cached_property
    def modularity(self) -> Floats:
        return planted_partition.modularity(self.tallies, self.sum_by_cut)

    @cached_property
    def gain(self) -> Floats:
        weight = self.cores.edge_weight
        return planted_partition.description_length_gain(self.tallies, weight, self.sum_by_cut)

    @cached_property
    def gain_of_sides(self) -> Floats:
        """For each merge, what it gains to tell its two sides apart in the graph of just those."""
        count = len(self.merges)
        sides = self.tallies[self.merges]
        between = self.tallies[self.cores.network.n :, INSIDE] - sides[..., INSIDE].sum(axis=1)
        volumes = sides[..., INSIDE] + between[:, None] / 2
        sides[..., SQUARES] *= (volumes / sides[..., VOLUME]) ** 2
        sides[..., VOLUME] = volumes
        graph_of = np.repeat(np.arange(count), 2)
        return planted_partition.description_length_gain(
            sides.reshape(-1, 4), self.cores.edge_weight, partial(np.bincount, graph_of), graph_of
        )

    def labels(self, cut: int) -> Ints:
        return labels_after(self.forest[:cut], self.cores.network.n)

    def community_sizes(self, cut: int) -> Floats:
        """For each core, the nodes in its community."""
        labels = self.labels(cut)
        return np.bincount(labels, self.cores.sizes).astype(float)[labels]

    def below(self, cut: int) -> Mask:
        """The merges that a cut has made."""
        return np.arange(len(self.forest)) < cut

    def communities(self, made: Mask) -> Mask:
        """The clusters that are left once these merges are made."""
        is_left = np.r_[np.ones(self.cores.network.n, np.bool_), made]
        is_left[self.merges[made]] = False
        return is_left

    def similarity(self, first: Mask, second: Mask) -> float:
        """The adjusted Rand index of the partitions that two sets of merges make."""
        joined, n = np.diff(self.pairs), self.cores.sizes.sum()
        counts = [self.pairs[0] + joined[made].sum() for made in (first & second, first, second)]
        return float(index_from_pairs(*[*counts, n * (n - 1) / 2]))

    def sum_by_cut(self, values: Floats) -> Floats:
        """Sum a value of every cluster over the clusters of each cut."""
        n = self.cores.network.n
        changes = values[n:] - values[self.merges[:, 0]] - values[self.merges[:, 1]]
        return values[:n].sum() + np.r_[0, np.cumsum(changes)]

    def best_subtrees(self, values: Floats, cut: int) -> Mask:
        """The merges, all below `cut`, whose clusters have the highest sum of `values`."""
        return _best_subtrees(self.merges, values.copy(), cut)

    def starting_with(self, early: Mask) -> "Dendrogram":
        """The same tree, with the merges of some subtrees moved to the front."""
        if early[: early.sum()].all():
            return self
        order = np.argsort(~early, kind="stable")
        return Dendrogram(self.cores, self.forest[order], self.merge_weights[order])


@kernel
def _add_upwards(merges: Ints, tallies: Floats) -> None:
    n = len(tallies) - len(merges)
    for step in range(len(merges)):
        for column in range(tallies.shape[1]):
            below = tallies[merges[step, 0], column] + tallies[merges[step, 1], column]
            tallies[n + step, column] += below


@kernel
def _best_subtrees(merges: Ints, values: Floats, cut: int) -> Mask:
    n, is_made = len(values) - len(merges), np.zeros(len(values), np.bool_)
    for step in range(cut):
        apart = values[merges[step, 0]] + values[merges[step, 1]]
        is_made[n + step] = values[n + step] >= apart
        values[n + step] = max(values[n + step], apart)
    for step in range(cut - 1, -1, -1):
        if is_made[n + step]:
            is_made[merges[step, 0]] = is_made[merges[step, 1]] = True
    return is_made[n:]
