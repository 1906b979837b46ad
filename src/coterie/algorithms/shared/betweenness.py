"""How many shortest paths use each edge, and how many would be cut by splitting each node."""

from typing import NamedTuple

import numpy as np

from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.numerics.kernel import kernel


class Betweenness(NamedTuple):
    edges: Floats
    splits: Floats  # 0 for a node whose split cannot be among the best moves
    moved: Mask  # for each end of each edge, whether a split hands it to the new copy


def edge_betweenness(ends: Ints, n: int) -> Floats:
    """For each edge of a connected graph, the shortest paths through it (Brandes 2001).

    Each pair of nodes counts once, shared evenly among its shortest paths.
    """
    return _brandes(ends, n, with_pairs=False)[0]


def split_betweenness(ends: Ints, n: int, moves: int) -> Betweenness:
    """Rate the edges of a connected graph, and the splits that may be among its best `moves`."""
    edges, slots, indptr, corners, pairs = _brandes(ends, n, with_pairs=True)

    # A split cuts no more paths than pass through the node, nor than use a lone edge it parts.
    floor = np.partition(edges, -moves)[-moves]
    passing = np.add.reduceat(pairs, corners[:-1]) / 2
    nodes = np.flatnonzero((np.diff(indptr) > 3) & (passing > floor))
    splits, sides = np.zeros(n), np.zeros(ends.size, bool)
    _split(nodes, indptr, corners, pairs, splits, sides)
    return Betweenness(edges, splits, sides[slots].reshape(-1, 2))


def _brandes(ends: Ints, n: int, with_pairs: bool) -> tuple[Floats, Ints, Ints, Ints, Floats]:
    """The edges' betweenness, each end's place in the CSR rows, and `_count_paths`'s arrays."""
    flat = ends.ravel()
    order, degrees = np.argsort(flat, kind="stable"), np.bincount(flat, minlength=n)
    indptr, corners = np.zeros((2, n + 1), np.int64)
    indptr[1:], corners[1:] = np.cumsum(degrees), np.cumsum(degrees**2 * with_pairs)
    flows, pairs, slots = np.zeros(len(flat)), np.zeros(corners[-1]), np.empty_like(order)
    _count_paths(indptr, flat[order ^ 1], corners, flows, pairs)
    slots[order] = np.arange(len(flat))
    return flows[slots[::2]], slots, indptr, corners, pairs


@kernel
def _count_paths(indptr: Ints, indices: Ints, corners: Ints, flows: Floats, pairs: Floats) -> None:
    """`pairs`, unless empty, gets a square for each node: its paths by way in and way out."""
    n = len(indptr) - 1
    depths, queue = np.empty(n, np.int64), np.empty(n + 1, np.uint32)
    paths, onward = np.empty(n), np.empty(n)
    # Each node's edges towards the source and away from it, listed without a branch to mispredict.
    ins, outs = np.empty(len(indices) + 1, np.uint32), np.empty(len(indices) + 1, np.uint32)
    in_ends, out_ends = np.zeros(n + 1, np.uint32), np.zeros(n + 1, np.uint32)
    for source in range(n):
        for node in range(n):
            depths[node], paths[node] = n, 0.0
        depths[source], paths[source], queue[0] = 0, 1.0, source
        queued, n_in, n_out, done = 1, 0, 0, 0
        # The deepest nodes have no edges onwards.
        while queued < n or depths[queue[done]] < depths[queue[n - 1]]:
            node = queue[done]
            depth, count = depths[node], paths[node]
            for edge in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
                other = np.uint32(indices[edge])
                found = depths[other]
                queue[np.uint32(queued)] = other
                ins[np.uint32(n_in)] = outs[np.uint32(n_out)] = edge
                queued += found == n
                n_in += found < depth
                n_out += found > depth
            done += 1
            in_ends[done], out_ends[done] = n_in, n_out
            for place in range(out_ends[done - 1], out_ends[done]):
                other = np.uint32(indices[outs[place]])
                depths[other] = depth + 1
                paths[other] = min(paths[other] + count, 1e300)
        for node in range(n):
            onward[node] = 1 / paths[node]
        for turn in range(done - 1, -1, -1):
            node = queue[turn]
            first, degree = indptr[node], indptr[node + 1] - indptr[node]
            for place in range(out_ends[turn], out_ends[turn + 1]):
                edge = outs[place]
                share = onward[np.uint32(indices[edge])]
                onward[node] += share
                flows[edge] += paths[node] * share
                row = corners[node] + (edge - first) * degree - first
                for entry in range(in_ends[turn], in_ends[turn + (len(pairs) > 0)]):
                    way_in = ins[entry]
                    pairs[np.uint32(row + way_in)] += paths[np.uint32(indices[way_in])] * share


@kernel
def _split(
    nodes: Ints, indptr: Ints, corners: Ints, pairs: Floats, splits: Floats, sides: Mask
) -> None:
    """Gather each node's edges into two bundles, by merging those with fewest paths between."""
    for node in nodes:
        corner, degree = corners[node], indptr[node + 1] - indptr[node]
        # Merging only adds paths, so the least that a row once held stays a lower bound.
        bundles, bounds = np.empty(degree, np.int64), np.zeros(degree)
        for way in range(degree):
            bundles[way] = way
        left = degree
        while left > 1:
            kept = 0
            for way in range(degree):
                if bounds[way] < bounds[kept]:
                    kept = way
            merged, least = -1, np.inf
            for way in range(degree):
                between = pairs[corner + kept * degree + way]
                if between < least and way != kept and bundles[way] == way:
                    merged, least = way, between
            if left == 2:
                splits[node] = least
                for way in range(degree):
                    sides[indptr[node] + way] = bundles[way] == merged
                break
            if least > bounds[kept]:
                bounds[kept] = least
                continue
            for way in range(degree):
                pairs[corner + kept * degree + way] += pairs[corner + merged * degree + way]
                pairs[corner + way * degree + kept] += pairs[corner + way * degree + merged]
                if bundles[way] == merged:
                    bundles[way] = kept
            bounds[merged] = np.inf
            left -= 1
