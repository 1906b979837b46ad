"""The quality of a whole tree: a Hierarchy, or a SciPy linkage matrix from any other tool."""

from typing import Any

import numpy as np

from coterie.core.arrays import Ints, is_covered
from coterie.core.errors import InputError
from coterie.core.hierarchy import Hierarchy
from coterie.core.nodes import Nodes
from coterie.core.trees import cluster_totals, joined_weights
from coterie.io import read
from coterie.metrics.groupings import membership_on


def dasgupta_cost(graph: Any, tree: Any, *, normalised: bool = False) -> float:
    """The cost of a tree by Dasgupta (2016). Lower is better.

    It is the sum, over the edges, of the weight times the size of the smallest cluster that holds
    both ends.

    Args:
        graph: Anything that `coterie.read` takes.
        tree: A Hierarchy, or a SciPy linkage matrix whose leaf i is the graph's node i.
        normalised: Divide by the number of nodes and the total weight, which gives at most 1.

    Returns:
        The cost.

    Examples:
        >>> import coterie as ct
        >>> linkage = [[0, 1, 1.0, 2], [2, 3, 2.0, 3]]
        >>> ct.metrics.dasgupta_cost([(0, 1), (1, 2)], linkage)
        5.0
    """
    graph = read(graph)
    n, merges = graph.n_nodes, _merges(tree)
    leaves = tree.nodes if isinstance(tree, Hierarchy) else graph.nodes
    if len(merges) != n - 1 or (leaves != graph.nodes and set(leaves) != set(graph.nodes)):
        raise InputError("The tree's leaves are not the graph's nodes. Use the tree's own graph.")
    if leaves != graph.nodes:
        merges = np.r_[[graph.nodes.positions[name] for name in leaves], n : 2 * n - 1][merges]
    weights = joined_weights(merges, graph.adjacency)
    cost = float(weights @ cluster_totals(merges, np.ones(n))[n:])
    return cost / float(n * weights.sum()) if normalised and cost else cost


def dendrogram_purity(tree: Any, truth: Any) -> float:
    """The dendrogram purity of Heller and Ghahramani (2005).

    For each pair of nodes from one true community, take that community's share of the smallest
    cluster that holds both. The purity is the mean. Nodes without a label are left out.

    Args:
        tree: A Hierarchy, or a SciPy linkage matrix whose leaves are named 0 to n - 1.
        truth: A result, lists of nodes, a mapping from node to label, or a label for each node.

    Returns:
        A score from 0 to 1, which is 1 if every true community is a cluster of the tree.

    Examples:
        >>> import coterie as ct
        >>> linkage = [[0, 1, 1.0, 2], [2, 3, 2.0, 3]]
        >>> ct.metrics.dendrogram_purity(linkage, ["x", "x", "y"])
        1.0
    """
    merges = _merges(tree)
    leaves = tree.nodes if isinstance(tree, Hierarchy) else Nodes.of(range(len(merges) + 1))
    membership = membership_on(truth, leaves)
    sizes = cluster_totals(merges, is_covered(membership).astype(float))[len(leaves) :]
    labels, starts = membership.indices.tolist(), membership.indptr.tolist()
    tallies = {
        leaf: dict.fromkeys(labels[starts[leaf] : starts[leaf + 1]], 1)
        for leaf in range(len(leaves))
    }
    purity, pairs = 0.0, 0
    for step, (left, right, size) in enumerate(
        zip(*merges.T.tolist(), sizes.tolist(), strict=True)
    ):
        # Adding the smaller tally to the larger keeps the total time near linear.
        small, large = sorted((tallies.pop(left), tallies.pop(right)), key=len)
        for label, count in small.items():
            others = large.get(label, 0)
            large[label] = count + others
            purity += count * others * (count + others) / size
            pairs += count * others
        tallies[len(leaves) + step] = large
    return purity / pairs if pairs else 1.0


def _merges(tree: Any) -> Ints:
    if isinstance(tree, Hierarchy):
        return tree.merges.copy()
    try:
        merges = np.array(np.asarray(tree, float)[:, :2], order="C")
        made = len(merges) + 1 + np.arange(len(merges))
        each_once = np.array_equal(np.sort(merges, axis=None), np.arange(2 * len(merges)))
        if each_once and (merges < made[:, None]).all():
            return merges.astype(np.int64)
    except (TypeError, ValueError, IndexError):
        pass
    raise InputError("A tree is the result of `hierarchy`, or a linkage matrix in SciPy's form.")
