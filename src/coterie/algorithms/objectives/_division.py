"""Divide communities again and again, for as long as modularity rises."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.objectives._moves import LEAST_GAIN
from coterie.algorithms.shared.components import components
from coterie.core import progress
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.units import in_mean_edges

# From a community's subgraph, its nodes' strengths in the whole graph and the total of all
# strengths, to some ways of dividing it.
Divider: TypeAlias = Callable[[csr_array, Floats, float], Iterable[Ints]]


def divide_recursively(adjacency: csr_array, divisions: Divider) -> Ints:
    """Start from the components, and give each community its best division, if that gains."""
    adjacency = in_mean_edges(adjacency)
    strengths, total = adjacency.sum(axis=1), float(adjacency.nnz)
    labels = np.empty(len(strengths), np.int64)
    waiting = list(components(adjacency))
    with progress.step("Dividing", len(labels)) as advance:
        while waiting:
            nodes, subgraph = waiting.pop()
            best, highest = None, LEAST_GAIN
            for parts in divisions(subgraph, strengths[nodes], total) if len(nodes) > 1 else ():
                gain = _gain(subgraph, strengths[nodes], total, parts)
                if gain > highest:
                    best, highest = parts, gain + LEAST_GAIN
            if best is None:
                labels[nodes] = nodes[0]
                advance(len(nodes))
                continue
            for part in np.unique(best):
                members = np.flatnonzero(best == part)
                waiting.append((nodes[members], subgraph[members][:, members]))
    return labels


def _gain(subgraph: csr_array, strengths: Floats, total: float, parts: Ints) -> float:
    crosses = np.repeat(parts, np.diff(subgraph.indptr)) != parts[subgraph.indices]
    volumes = np.bincount(parts, strengths)
    expected = (volumes * (volumes.sum() - volumes)).sum() / total
    return float(expected - subgraph.data[crosses].sum()) / 2
