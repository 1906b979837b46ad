"""From a graph and an earlier result to the default method's result."""

from dataclasses import replace
from typing import Any

import numpy as np

from coterie.algorithms.nested.constants import CHAIN
from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.default_method import analysed_graph, hierarchy_from_forest, nested
from coterie.algorithms.nested.posterior import sample_count
from coterie.algorithms.nested.sampler import sample_partition
from coterie.algorithms.nested.tempering import subtract_background, temper_weights
from coterie.algorithms.shared import strays
from coterie.algorithms.shared.network import network_of, pieces
from coterie.algorithms.warm import constants
from coterie.algorithms.warm.difference import Difference
from coterie.algorithms.warm.tree import keep_strays_in_place, tree_around
from coterie.algorithms.warm.update import Update
from coterie.core import progress
from coterie.core.arrays import Ints
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy, Verdict, find_strays
from coterie.core.numerics.seeds import generator, new_state, substate
from coterie.core.numerics.threads import parallel_map
from coterie.core.partition import Partition
from coterie.core.result import CONTINUED, Provenance
from coterie.io.previous import Earlier


def warm_start(
    graph: Graph,
    seed: int,
    k: int | None,
    *,
    confidence: bool,
    features: str,
    own: Any,
    earlier: Earlier,
    sizes: tuple[int, int],
    needs_tree: bool,
) -> Hierarchy | Partition:
    """Like `nested`, from the earlier communities. The tree is left out unless it is needed.

    Splits, merges and moves respect the least and greatest `sizes`, which the caller will apply.
    """
    derived, notes, _ = analysed_graph(graph, features, own, seed)
    analysed, n = derived or graph, graph.n_nodes
    order = graph.nodes.shuffled(generator(seed))
    # With each community's nodes side by side, a pass over the edges mostly stays in the cache.
    # 16 bits sort fastest, and numbers that wrap around do no harm.
    order = order[np.argsort(earlier.previous.labels[order].astype(np.int16), kind="stable")]
    is_linked = np.diff(analysed.adjacency.indptr)[order] > 0
    order, n_linked = np.r_[order[is_linked], order[~is_linked]], int(is_linked.sum())

    with progress.step("Updating the communities"):
        update = _update_communities(analysed, order, n_linked, earlier, k, sizes, seed)
        if isinstance(update, str):
            tree = nested.function(graph, seed, confidence=confidence, features=features, own=own)
            note = f"It started afresh, as {update}. Numbers carry over where communities match."
            return replace(tree, provenance=Provenance(notes=(*tree.provenance.notes, note)))
        labels = _with_lone_nodes(update.labels, earlier.previous.labels[order], k is not None)
    provenance = Provenance(notes=(*notes, CONTINUED))
    if needs_tree or confidence or k not in (None, labels.max() + 1):
        with progress.step("Building the tree"):
            tree = _tree(analysed, order, update, labels, k, confidence, seed)
        return replace(tree, graph=graph, derived=derived, provenance=provenance)
    found = np.empty(n, np.int64)
    found[order] = labels
    stray_nodes = None if k is None else find_strays(analysed.components, found)
    details = {"provenance": provenance, "graph": graph, "derived": derived, "strays": stray_nodes}
    return Partition.of(graph.nodes, found, **details)


def _update_communities(
    graph: Graph,
    order: Ints,
    n_linked: int,
    earlier: Earlier,
    k: int | None,
    sizes: tuple[int, int],
    seed: int,
) -> Update | str:
    """The present communities, or why the earlier ones are nothing to start from."""
    previous, linked = earlier.previous, order[:n_linked]
    is_known = previous.labels[linked] >= 0
    if not n_linked or is_known.mean() < constants.LEAST_KNOWN:
        return "few linked nodes had an earlier community"
    network = network_of(graph.adjacency, linked)
    nodes = Cores.of_nodes(subtract_background(temper_weights(network)))
    labels = np.where(is_known, np.searchsorted(previous.numbers, previous.labels[linked]), -1)
    difference = Difference(graph, linked, earlier)
    update = Update(nodes, labels, pieces(network), difference, sizes, generator(seed, 1))
    if _is_undivided(update):
        return "the earlier communities did not divide the graph"
    if update.lifts.evidence < constants.LEAST_EVIDENCE and update.changes.any():
        return "the earlier communities no longer explain the edges"
    update.run(k)
    return "the earlier communities all merged" if _is_undivided(update) else update


def _is_undivided(update: Update) -> bool:
    """Whether one community is nearly all of each main component, as it is in noise."""
    is_main = strays.tiers(update.components) == 0
    k, components = update.k, update.components[is_main].astype(np.int64)
    cells, counts = np.unique(components * k + update.labels[is_main], return_counts=True)
    sizes = np.bincount(components)[cells // k]
    return bool(sizes[counts >= constants.UNDIVIDED * sizes].sum() == len(components))


def _with_lone_nodes(labels: Ints, earlier: Ints, ride_along: bool) -> Ints:
    """Each is a community of its own, or else stays with the most of its earlier community."""
    n_linked, count = len(labels), labels.max() + 1
    if not ride_along:
        return np.r_[labels, count + np.arange(len(earlier) - n_linked)]
    groups = np.unique(earlier, return_inverse=True)[1]
    cells, counts = np.unique(groups[:n_linked] * count + labels, return_counts=True)
    hosts = count + np.arange(groups.max() + 1)
    hosts[groups[earlier < 0]] = np.bincount(labels).argmax()
    cells = cells[np.argsort(counts, kind="stable")]
    hosts[cells // count] = cells % count
    return np.unique(np.r_[labels, hosts[groups[n_linked:]]], return_inverse=True)[1]


def _tree(
    graph: Graph,
    order: Ints,
    update: Update,
    labels: Ints,
    k: int | None,
    confidence: bool,
    seed: int,
) -> Hierarchy:
    nodes, state = update.nodes, new_state(generator(seed, 2))
    forest, count = tree_around(nodes, labels, state)
    if k is not None:
        piece_of = _with_lone_nodes(pieces(nodes.network, update.labels), labels, False)
        forest, count = keep_strays_in_place(forest, labels, piece_of), int(labels.max()) + 1
    evidence = update.lifts.evidence
    reason = (
        f"The earlier communities explain the present edges by {evidence:,.0f} nats more than "
        "the degrees alone do."
    )
    if k is not None:
        reason += " The number of communities was given, and was not tested."
    levels = (count,) if count > 1 else ()
    verdict = Verdict(levels, count, reason, test="persistence", statistic=round(evidence, 4))

    def sample(number: int) -> Ints:
        found = sample_partition(nodes, update.labels, substate(state, 1, number), np.ones(CHAIN))
        return _with_lone_nodes(found[0], labels, False)

    draws = None
    if confidence:
        draws = np.array(parallel_map(sample, range(sample_count(graph.n_edges))))
        draws = draws[:, np.argsort(order)]
    return hierarchy_from_forest(graph, forest, order, verdict, draws)
