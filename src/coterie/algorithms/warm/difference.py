"""How the present graph differs from the one that the earlier communities were found in."""

from dataclasses import dataclass

import numpy as np

from coterie.algorithms.shared.network import Network, network_of
from coterie.algorithms.warm import constants
from coterie.core.arrays import Floats, Ints
from coterie.core.graph import Graph
from coterie.io.previous import Earlier


@dataclass(frozen=True)
class Difference:
    """Nodes are numbered as in the network that the warm start works on."""

    graph: Graph
    order: Ints  # each node's position in `graph`
    earlier: Earlier

    def changed_edges(self, rng: np.random.Generator) -> Floats:
        """For each node, about how many of its edges changed; infinity if that is not known.

        Each graph's matrix is multiplied by the same random vector. The squared difference of the
        products estimates the squared change in each row, without lining the two matrices up.
        """
        _, earlier, places, _ = self.earlier
        if earlier is None or places is None or not earlier.n_edges:
            return np.full(len(self.order), np.inf)
        places = places[self.order]
        known = places >= 0
        now, before = np.zeros(self.graph.n_nodes), np.empty(earlier.n_nodes)
        now[self.order] = rng.normal(size=len(self.order))
        before[earlier.nodes.order] = rng.normal(size=len(before))
        before[places[known]] = now[self.order[known]]
        sums = _product(self.graph, now)[self.order] - known * _product(earlier, before)[places]
        return (sums**2).round(6) + ~known

    def lift_change(self, first: Ints, second: Ints) -> float:
        """The lift between two groups over what it was: 0 if one is new, and NaN if not known."""
        _, earlier, places, _ = self.earlier
        if earlier is None or places is None:
            return np.nan
        groups = self.order[first], self.order[second]
        former = [places[group][places[group] >= 0] for group in groups]
        if any(2 * len(old) < len(group) for old, group in zip(former, groups, strict=True)):
            return 0.0
        return round(_lift(self.graph, *groups) / _lift(earlier, *former), 9)

    def pooled(self, network: Network) -> Network:
        """The network with the earlier edges added, at a part of the weight."""
        former = self.earlier.former_edges(self.order)
        if not former.nnz:
            return network
        # The cap keeps outliers out, as tempering does in the network.
        weights = (former.data / np.median(former.data)).clip(max=2)
        former.data = (
            constants.MEMORY * network.weights.mean(dtype=float) * weights / weights.mean()
        )
        return network_of(network.adjacency + former)


def _product(graph: Graph, vector: Floats) -> Floats:
    """With the weights in units of the mean edge."""
    adjacency = graph.summable.adjacency
    return adjacency @ vector / (adjacency.data.mean() if graph.weighted else 1.0)


def _lift(graph: Graph, first: Ints, second: Ints) -> float:
    """Half an edge more keeps it above 0. It is infinite for a group that has no edges."""
    graph, (few, many) = graph.summable, sorted((first, second), key=len)
    is_other, strengths = np.zeros(graph.n_nodes), graph.strengths
    is_other[many] = 1
    if not strengths[few].any() or not strengths[many].any():
        return np.inf
    between = (graph.adjacency[few] @ is_other).sum() + strengths.sum() / (4 * graph.n_edges)
    return float(between / strengths[few].sum() * strengths.sum() / strengths[many].sum())
