"""The map equation for a walker who remembers the node that it came from.

A state is an entry of the adjacency matrix: at `indices[state]`, having come from that row. All
states at a node leave it alike, so the flow that stays in a module is a sum over nodes of
(arrivals in the module) x (departures in the module) / visits. The links between states, whose
number is the sum of the squared degrees, are therefore never built.
"""

from math import log2
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.edges import reverse_edges
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.csr import entry_rows
from coterie.core.numerics.kernel import kernel

MAX_SWEEPS = 10
ARRIVE, DEPART, STATES = 0, 1, 2  # what is tallied for a set of states at a node
SIZE, FLOW, EXIT = 0, 1, 2  # what is tallied for a module


class Walk(NamedTuple):
    indptr: Ints
    ends: Ints  # for each state: the node that it is at (ARRIVE), the node that it left (DEPART)
    mirrors: Ints  # the state that goes the other way
    flows: Floats  # of each state; they sum to 1
    visits: Floats  # of each node

    @classmethod
    def on(cls, adjacency: csr_array) -> "Walk":
        flows = adjacency.data / adjacency.data.sum()
        ends = np.column_stack([adjacency.indices, entry_rows(adjacency)]).astype(np.int64)
        visits = adjacency.sum(axis=1) / adjacency.data.sum()
        return cls(adjacency.indptr.astype(np.int64), ends, reverse_edges(adjacency), flows, visits)


class Tallies(NamedTuple):
    """Node j lists the modules that touch it in the slots from 2 * indptr[j] to stops[j]."""

    stops: Ints
    listed: Ints
    at_node: Floats
    of_module: Floats

    @classmethod
    def of(cls, walk: Walk, modules: Ints) -> "Tallies":
        size = len(modules)
        empty = np.empty(2 * size, np.int64), np.zeros((2 * size, 3)), np.zeros((size, 3))
        tallies = cls(2 * walk.indptr[:-1], *empty)
        _tally(walk, tallies, modules, np.full(size, -1))
        return tallies


def codelength(walk: Walk, modules: Ints) -> float:
    """Bits per step, for a module number (below the number of states) on each state."""

    def total(values: Floats) -> float:
        values = values[values > 0]
        return float((values * np.log2(values)).sum())

    tallies = Tallies.of(walk, modules)
    flows, exits = tallies.of_module[:, FLOW], tallies.of_module[:, EXIT]
    index = total(exits.sum(keepdims=True)) - total(exits)
    return index + total(flows + exits) - total(exits) - total(tallies.at_node[:, ARRIVE])


def move_states(walk: Walk, modules: Ints, keys: Ints, rng: np.random.Generator) -> Ints:
    """Better modules, from 0. States that agree in both module and key move as one block."""
    blocks = modules * (keys.max() + 1) + keys
    members = np.argsort(blocks, kind="stable")
    starts = np.flatnonzero(np.diff(blocks[members], prepend=-1, append=-1))
    modules, tallies = modules.copy(), Tallies.of(walk, modules)
    for _ in range(MAX_SWEEPS):
        order = rng.permutation(len(starts) - 1)
        unused = np.flatnonzero(tallies.of_module[:, SIZE] == 0)
        if not _sweep(walk, tallies, modules, members, starts, order, unused):
            break
    return (np.cumsum(tallies.of_module[:, SIZE] > 0) - 1)[modules]


@kernel
def _plogp(flow: float) -> float:
    return flow * log2(flow) if flow > 0 else 0.0


@kernel
def _tally(walk: Walk, tallies: Tallies, modules: Ints, slots: Ints) -> None:
    (indptr, _, mirrors, flows, visits), (stops, listed, at_node, of_module) = walk, tallies
    for node in range(len(visits)):
        for leaving in range(indptr[node], indptr[node + 1]):
            of_module[modules[leaving], SIZE] += 1
            for side in range(2):
                module = modules[leaving if side == DEPART else mirrors[leaving]]
                if slots[module] < 2 * indptr[node]:
                    slots[module], listed[stops[node]] = stops[node], module
                    stops[node] += 1
                at_node[slots[module], side] += flows[leaving]
                at_node[slots[module], STATES] += 1
        for slot in range(2 * indptr[node], stops[node]):
            arriving = at_node[slot, ARRIVE]
            of_module[listed[slot], FLOW] += arriving
            of_module[listed[slot], EXIT] += arriving * (1 - at_node[slot, DEPART] / visits[node])


@kernel
def _sweep(
    walk: Walk,
    tallies: Tallies,
    modules: Ints,
    members: Ints,
    starts: Ints,
    order: Ints,
    unused: Ints,
) -> int:
    """Move each block to the module that shortens the code most. Returns how many moved."""
    (indptr, ends, _, flows, visits), (stops, listed, at_node, of_module) = walk, tallies
    block_at, nodes = np.zeros((len(visits), 3)), np.empty(len(visits), np.int64)
    linked, shared = np.zeros(len(flows)), np.zeros(len(flows))
    met_by, candidates = np.zeros(len(flows), np.int64), np.empty(len(flows) + 1, np.int64)
    all_exits, n_unused, n_moved = 0.0, len(unused), 0
    for module in range(len(flows)):
        all_exits += of_module[module, EXIT]

    for block in order:
        size, home = starts[block + 1] - starts[block], modules[members[starts[block]]]
        n_nodes, flow = 0, 0.0
        for place in range(starts[block], starts[block + 1]):
            state = members[place]
            flow += flows[state]
            for side in range(2):
                node = ends[state, side]
                if block_at[node, STATES] == 0:
                    nodes[n_nodes] = node
                    n_nodes += 1
                block_at[node, side] += flows[state]
                block_at[node, STATES] += 1

        # Lift the block out, and note the flow and the code words that it shares with each module.
        exits, n_candidates = flow, 1
        candidates[0], met_by[home] = home, block + 1
        for place in range(n_nodes):
            node = nodes[place]
            arriving, leaving = block_at[node, ARRIVE], block_at[node, DEPART] / visits[node]
            exits -= arriving * leaving
            alone = _plogp(arriving)
            for slot in range(stops[node] - 1, 2 * indptr[node] - 1, -1):
                module = listed[slot]
                if module == home:
                    for column in range(3):
                        at_node[slot, column] -= block_at[node, column]
                    if at_node[slot, STATES] == 0:
                        stops[node] -= 1
                        listed[slot] = listed[stops[node]]
                        for column in range(3):
                            at_node[slot, column] = at_node[stops[node], column]
                        continue
                if met_by[module] != block + 1:
                    met_by[module], candidates[n_candidates] = block + 1, module
                    n_candidates += 1
                there = at_node[slot, ARRIVE]
                linked[module] += arriving * at_node[slot, DEPART] / visits[node] + there * leaving
                if arriving > 0 and there > 0:
                    shared[module] += _plogp(there + arriving) - _plogp(there) - alone
        of_module[home, SIZE] -= size
        of_module[home, FLOW] -= flow
        of_module[home, EXIT] -= exits - linked[home]
        all_exits -= exits - linked[home]
        if of_module[home, SIZE] > 0 and n_unused > 0:
            candidates[n_candidates] = unused[n_unused - 1]
            n_candidates += 1

        best, least, best_added = home, np.inf, 0.0
        for place in range(n_candidates):
            module = candidates[place]
            added, before = exits - linked[module], of_module[module, EXIT]
            words = before + of_module[module, FLOW]
            cost = _plogp(all_exits + added) - 2 * (_plogp(before + added) - _plogp(before))
            cost += _plogp(words + added + flow) - _plogp(words) - shared[module]
            linked[module] = shared[module] = 0
            if cost < least - 1e-7 * flow:
                best, least, best_added = module, cost, added

        n_moved += best != home
        if best != home and of_module[best, SIZE] == 0:
            n_unused -= 1
        of_module[best, SIZE] += size
        of_module[best, FLOW] += flow
        of_module[best, EXIT] += best_added
        all_exits += best_added
        for place in range(starts[block], starts[block + 1]):
            modules[members[place]] = best
        for place in range(n_nodes):
            node = nodes[place]
            slot = 2 * indptr[node]
            while slot < stops[node] and listed[slot] != best:
                slot += 1
            is_new = slot == stops[node]
            listed[slot] = best
            stops[node] += is_new
            for column in range(3):
                earlier = 0.0 if is_new else at_node[slot, column]
                at_node[slot, column] = block_at[node, column] + earlier
                block_at[node, column] = 0
    return n_moved
