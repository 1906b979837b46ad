"""A Gibbs sampler of the degree-corrected planted partition, with a density for each community."""

import numpy as np

from coterie.algorithms.nested import constants
from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.planted_partition import (
    INSIDE,
    SIZE,
    SQUARES,
    VOLUME,
    add_to_tally,
    tally_communities,
)
from coterie.algorithms.shared.network import Network, renumber
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.kernel import kernel, kernel_with
from coterie.core.numerics.seeds import State, below, uniform

JEFFREYS = 0.5  # the prior on sizes, under which a community that explains nothing dies out
NEGLIGIBLE = -7.0  # log odds against the best choice


def anneal_partition(cores: Cores, start: Ints, state: State) -> tuple[Ints, Floats]:
    """A few sweeps that cool from the posterior towards its nearest mode."""
    schedule = np.linspace(1, constants.COOLING, constants.SWEEPS)
    return sample_partition(cores, start, state, schedule)


def sample_partition(
    cores: Cores, start: Ints, state: State, inverse_temperatures: Floats
) -> tuple[Ints, Floats]:
    """The labels after one sweep at each inverse temperature, and the tallies of those in use."""
    labels = start.astype(np.int32)
    tallies = tally_communities(cores, labels)
    if len(tallies) > 1:
        _sample(cores, labels, tallies, state, inverse_temperatures, constants.POOLING)
        renumber(labels)
    return labels, tallies[tallies[:, SIZE] > 0]


@kernel
def _sample(
    cores: Cores,
    labels: Ints,
    tallies: Floats,
    state: State,
    inverse_temperatures: Floats,
    pooling: float,
) -> None:
    (indptr, indices, _, volumes), sizes, squares, edge_weight = cores
    k, active = len(tallies), np.ones(len(labels), np.bool_)
    terms, weight_to = np.zeros((k, 3)), np.zeros(k)
    seen, odds = np.zeros(k + 2, np.int32), np.zeros(k + 2)
    for inverse_temperature in inverse_temperatures:
        estimate_odds(tallies, edge_weight, inverse_temperature, pooling, terms)
        for node in range(len(labels)):
            if not active[node]:
                continue
            own, volume = labels[node], volumes[node]
            count, loop = sum_by_community(cores.network, labels, node, weight_to, seen)
            inside = loop + 2 * weight_to[own]
            add_to_tally(tallies, own, -sizes[node], -volume, -squares[node], -inside)

            # One community with no edge to the node stands in for all of them.
            unlinked = k - count
            if unlinked:
                stand_in = own
                while weight_to[stand_in] > 0:
                    stand_in = below(state, k)
                seen[count] = stand_in
                count += 1
            top = -np.inf
            for slot in range(count):
                label = np.uint32(seen[slot])
                pairs = volume * tallies[label, VOLUME]
                odds[slot] = (
                    terms[label, 0] * weight_to[label] - terms[label, 1] * pairs + terms[label, 2]
                )
                if unlinked and slot == count - 1:
                    odds[slot] += np.log(unlinked)
                top = max(top, odds[slot])
            total = 0.0
            for slot in range(count):
                if odds[slot] - top > NEGLIGIBLE:
                    total += np.exp(odds[slot] - top) if odds[slot] < top else 1.0
                odds[slot] = total
            slot, target = 0, uniform(state) * total
            while slot < count - 1 and odds[slot] <= target:
                slot += 1

            chosen = labels[node] = seen[slot]
            inside = loop + 2 * weight_to[chosen]
            add_to_tally(tallies, chosen, sizes[node], volume, squares[node], inside)
            for slot in range(count):
                weight_to[np.uint32(seen[slot])] = 0
            # A node with one plausible community is skipped until a neighbour moves.
            active[node] = total > 1
            if chosen != own:
                for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                    active[np.uint32(indices[edge])] = True


@kernel_with(inline="always")
def sum_by_community(
    network: Network, labels: Ints, node: int, weight_to: Floats, seen: Ints
) -> tuple[int, float]:
    """Add a node's edges to `weight_to` each community, and list those communities in `seen`.

    Returns their number, and the volume of the node's loop.
    """
    count, loop = 0, network.volumes[node]
    for edge in range(np.uint64(network.indptr[node]), np.uint64(network.indptr[node + 1])):
        label = np.uint32(labels[np.uint32(network.indices[edge])])
        seen[count] = label
        count += weight_to[label] == 0
        weight_to[label] += network.weights[edge]
        loop -= network.weights[edge]
    return count, loop


@kernel
def estimate_odds(
    tallies: Floats, unit: float, inverse_temperature: float, pooling: float, terms: Floats
) -> None:
    """For each community: the log odds gained per edge, lost per pair, and given by its size.

    Rates become the chances of an edge of weight `unit` between two average nodes. The odds are
    then Bernoulli's, which on dense graphs are much sharper than Poisson's.
    """
    n = total = inside = pairs_inside = squared_totals = 0.0
    for label in range(len(tallies)):
        n += tallies[label, SIZE]
        total += tallies[label, VOLUME]
        inside += tallies[label, INSIDE]
        pairs_inside += tallies[label, VOLUME] ** 2 - tallies[label, SQUARES]
        squared_totals += tallies[label, VOLUME] ** 2
    to_chance = (total / n) ** 2 / unit
    within = (max(inside, 0) + unit) / (max(pairs_inside, 0) + unit * total)
    between = (max(total - inside, 0) + unit) / (max(total**2 - squared_totals, 0) + unit * total)
    outer = min(between * to_chance, 0.9)
    for label in range(len(tallies)):
        pairs = max(tallies[label, VOLUME] ** 2 - tallies[label, SQUARES], 0)
        rate = (max(tallies[label, INSIDE], 0) + pooling * unit) / (pairs + pooling * unit / within)
        inner = min(max(rate * to_chance, 1.01 * outer), 0.95)
        absence = np.log((1 - outer) / (1 - inner))
        terms[label, 0] = inverse_temperature * (np.log(inner / outer) + absence) / unit
        terms[label, 1] = inverse_temperature * absence / (to_chance * unit)
        terms[label, 2] = inverse_temperature * np.log(tallies[label, SIZE] + JEFFREYS)
