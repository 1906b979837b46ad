"""Keep working with a result: on changing graphs, under a cap on size, and around a node.

python -m benchmarks.changing FOLDER [nights networks events drift max_size around enrichment]

FOLDER holds the labelled networks. Times are CPU seconds; set COTERIE_THREADS=1 for one core.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from time import process_time

import igraph as ig
import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control, fisher_exact

import coterie as ct
from benchmarks.datasets import networks_in
from benchmarks.deep import header, splitting_snapshots
from coterie.core.subgraph import subgraph

NIGHTS = 30
# Blocks, their size, a node's edges inside and outside, and the share that moves at each step.
DRIFTS = [(4, 32, 8, 8, 0.1), (3, 80, 6, 4, 0.05), (4, 100, 6, 6, 0.05), (8, 60, 5, 6, 0.1)]


def row(*cells: object) -> None:
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def timed(function: Callable, *arguments, **options) -> tuple:
    start = process_time()
    return function(*arguments, **options), process_time() - start


def with_edges(graph: ct.Graph, sources, targets, weights) -> ct.Graph:
    kept, n = sources != targets, graph.n_nodes
    arcs = csr_array((weights[kept], (sources[kept], targets[kept])), shape=(n, n))
    return ct.Graph(graph.nodes, arcs.maximum(arcs.T) if graph.weighted else (arcs + arcs.T).sign())


def changed(graph: ct.Graph, share: float, rng: np.random.Generator) -> ct.Graph:
    """Move a share of the edges to random pairs. As in an edge list, lone nodes drop out."""
    sources, targets, weights = (each.copy() for each in graph.edges[:3])
    chosen = rng.choice(len(sources), max(round(share * len(sources)), 1), replace=False)
    sources[chosen], targets[chosen] = rng.integers(graph.n_nodes, size=(2, len(chosen)))
    return with_edges(graph, sources, targets, weights)


def nightly(graph: ct.Graph, seed: int) -> Iterator[ct.Graph]:
    rng = np.random.default_rng(seed)
    for _ in range(NIGHTS):
        graph = changed(graph, 0.01, rng)
        yield subgraph(graph, np.flatnonzero(graph.strengths))


def warm_leiden(graph: ct.Graph, before: dict) -> tuple[dict, float]:
    """igraph's Leiden from the earlier labels; its seconds leave out building its graph."""
    network = ig.Graph(graph.n_nodes, np.column_stack(graph.edges[:2]))
    labels = [before.get(name, -1 - at) for at, name in enumerate(graph.nodes)]
    start = np.unique(labels, return_inverse=True)[1].tolist()
    weights = graph.edges.weights.tolist() if graph.weighted else None
    found, seconds = timed(
        network.community_leiden, "modularity", weights, initial_membership=start
    )
    return dict(zip(graph.nodes, found.membership, strict=True)), seconds


def kept(result: ct.Partition) -> float:
    return result.changes.stayed / (result.changes.stayed + result.changes.moved)


def follow(graphs: list[ct.Graph], first: ct.Partition, step: Callable) -> tuple:
    """The last result, each night's share of nodes that kept their number, and its seconds."""
    result, shares, seconds = first, [], []
    for graph in graphs:
        result, spent = step(graph, result)
        shares.append(kept(result))
        seconds.append(spent)
    return result, shares, seconds


def from_result(graph: ct.Graph, before: ct.Partition) -> tuple:
    return timed(ct.detect, graph, previous=before)


def from_table(graph: ct.Graph, before: ct.Partition) -> tuple:
    return timed(ct.detect, graph, previous=before.to_frame())


def from_leiden(graph: ct.Graph, before: ct.Partition) -> tuple:
    labels, seconds = warm_leiden(graph, dict(zip(before.nodes, before.labels, strict=True)))
    found = ct.Partition.of(graph.nodes, list(labels.values()))
    return ct.Timeline.of([before, found]).partitions[1], seconds


def afresh(graph: ct.Graph, before: ct.Partition) -> tuple:
    found, seconds = timed(ct.detect, graph)
    return ct.Timeline.of([before, found]).partitions[1], seconds


def main_k(result: ct.Partition, graph: ct.Graph) -> int:
    """The communities of the largest component. In `cut(k)`, strays do not count either."""
    return len(set(result.labels[graph.components == np.bincount(graph.components).argmax()]))


def nights(options: argparse.Namespace) -> None:
    titles = "Kept, worst night", "Kept, mean", "k, first and last", "Strays", "Modularity"
    header("Graph", "Way", *titles, "Fresh, same k", "Fresh, k with strays", "Seconds a night")
    random.seed(options.seed)
    for name, graph in (
        ("facebook_pages", ct.read(options.folder / "facebook_pages.edges.tsv")),
        ("LFR, 20,000 nodes", ct.generators.lfr(20_000, 0.3, seed=options.seed)[0]),
    ):
        graphs, first = list(nightly(graph, options.seed)), ct.detect(graph)
        ct.detect(graphs[0], previous=first)  # loads the kernels
        leiden = ct.Partition.of(graph.nodes, list(warm_leiden(graph, {})[0].values()))
        fresh = ct.hierarchy(graphs[-1]).modularity
        for way, start, step in (
            ("`previous=` a result", first, from_result),
            ("`previous=` a table", first, from_table),
            ("Warm-started Leiden", leiden, from_leiden),
            ("Fresh runs, matched", first, afresh),
        ):
            last, shares, seconds = follow(graphs, start, step)
            k, quality = main_k(last, graphs[-1]), ct.metrics.modularity(graphs[-1], last)
            counts = f"{start.k}, {k}", last.k - k
            scores = quality, fresh[k], fresh[last.k], np.mean(seconds)
            row(name, way, min(shares), np.mean(shares), *counts, *scores)


def networks(options: argparse.Namespace) -> None:
    header("Way", "Networks", "Kept, mean", "Nights with 98% kept", "Modularity less fresh, median")
    random.seed(options.seed)
    measured: dict[str, list] = {"`previous=`": [], "Warm-started Leiden": []}
    for _, graph, _ in networks_in(options.folder):
        graphs = list(nightly(graph, options.seed))
        fresh = ct.hierarchy(graphs[-1]).modularity
        leiden = ct.Partition.of(graph.nodes, list(warm_leiden(graph, {})[0].values()))
        ways = (ct.detect(graph), from_result), (leiden, from_leiden)
        for samples, (start, step) in zip(measured.values(), ways, strict=True):
            last, shares, _ = follow(graphs, start, step)
            gap = ct.metrics.modularity(graphs[-1], last) - fresh[main_k(last, graphs[-1])]
            samples.append([np.mean(shares), np.mean(np.array(shares) >= 0.98), gap])
    for way, samples in measured.items():
        row(way, len(samples), *np.mean(samples, 0)[:2], np.median(samples, 0)[2])


def replanted(graph: ct.Graph, members: np.ndarray, groups: np.ndarray, seed: int) -> ct.Graph:
    """Deal the ends of the edges among some nodes afresh, within each of their new groups."""
    sources, targets, weights = graph.edges[:3]
    is_inner = np.isin(sources, members) & np.isin(targets, members)
    ends = np.random.default_rng(seed).permutation(np.r_[sources[is_inner], targets[is_inner]])
    pairs = ends[np.argsort(groups[ends], kind="stable")].reshape(-1, 2)
    outer = sources[~is_inner], targets[~is_inner]
    return with_edges(graph, np.r_[outer[0], pairs[:, 0]], np.r_[outer[1], pairs[:, 1]], weights)


def split_and_merge(graph: ct.Graph, truth: ct.Partition, seed: int) -> tuple[list, list]:
    """Five snapshots. The largest community splits in the third, and two merge in the fifth."""
    rng, labels = np.random.default_rng(seed), truth.labels.copy()
    graphs, truths = [graph], [truth]
    for time in range(1, 5):
        graph = changed(graph, 0.01, rng)
        members = np.flatnonzero(labels == 0 if time == 2 else np.isin(labels, (1, 2)))
        if time in (2, 4):
            labels[members[::2] if time == 2 else members] = truth.k if time == 2 else 1
            graph = replanted(graph, members, labels, seed)
        graphs.append(graph)
        truths.append(ct.Partition.of(graph.nodes, labels))
    return graphs, truths


def events(options: argparse.Namespace) -> None:
    header("Graph", "Way", "ARI at the split", "ARI at the merge", "Just those two events")
    for name, make in {
        "6 blocks of 100": lambda seed: ct.generators.sbm([100] * 6, 0.15, 0.01, seed=seed),
        "LFR, 5,000 nodes": lambda seed: ct.generators.lfr(5000, 0.3, seed=seed),
    }.items():
        seeds = range(options.seed, options.seed + options.repeats)
        cases = [split_and_merge(*make(seed), seed) for seed in seeds]
        for way, step in (
            ("`track`", from_result),
            ("`previous=` a table", from_table),
            ("Warm-started Leiden", from_leiden),
        ):
            samples = []
            for graphs, truths in cases:
                found = [ct.detect(graphs[0])]
                for graph in graphs[1:]:
                    found.append(step(graph, found[-1])[0])
                counts = [(len(each.changes.split), len(each.changes.merged)) for each in found[1:]]
                scores = (ct.metrics.ari(found[time], truths[time]) for time in (2, 4))
                samples.append([*scores, counts == [(0, 0), (1, 0), (0, 0), (0, 1)]])
            hits = f"{sum(each[2] for each in samples)} of {len(samples)}"
            row(name, way, *np.min(samples, 0)[:2], hits)


def drifting(k: int, size: int, inside: int, outside: int, drift: float, seed: int) -> tuple:
    """Eight block models, each drawn afresh after some nodes have changed their block."""
    rng, n = np.random.default_rng(seed), k * size
    labels, graphs, truths = np.arange(n) // size, [], []
    for _ in range(8):
        chances = np.where(labels[:, None] == labels, inside / size, outside / (n - size))
        upper = np.triu(rng.random((n, n)) < chances, 1)
        graphs.append(ct.read(csr_array(1.0 * (upper | upper.T))))
        truths.append(ct.Partition.of(range(n), labels))
        labels = np.where(rng.random(n) < drift, rng.integers(k, size=n), labels)
    return graphs, truths


def drift(options: argparse.Namespace) -> None:
    ways = {
        "`track`": lambda graphs, ks: ct.track(graphs, k=ks).partitions,
        "Separate runs": lambda graphs, ks: [*map(lambda g, k: ct.detect(g, k=k), graphs, ks)],
        "LCDEN": lambda graphs, ks: ct.track(graphs, "lcden", k=ks).partitions,
    }
    header("Mean ARI; blocks, size, edges inside, outside, drift", "k", *ways)
    seeds = range(options.seed, options.seed + options.repeats)
    models = {", ".join(map(str, each)): [drifting(*each, s) for s in seeds] for each in DRIFTS}
    models["3 blocks, of which one splits"] = [splitting_snapshots(seed) for seed in seeds]
    for name, cases in models.items():
        for is_given in (False, True):
            scores = [
                [
                    np.mean([*map(ct.metrics.ari, way(graphs, ks), truths)])
                    for way in ways.values()
                    for ks in [[truth.k if is_given else None for truth in truths]]
                ]
                for graphs, truths in cases
            ]
            row(name, "given" if is_given else "left out", *np.mean(scores, 0))


def max_size(options: argparse.Namespace) -> None:
    titles = "Communities", "Fewest possible", "Largest", "Of one node", "Modularity", "Seconds"
    header("Graph", "Way", *titles)
    sizes = {"min_size": 50, "max_size": 1000}
    graph, truth = ct.generators.lfr(100_000, 0.3, seed=options.seed, **sizes)
    pages = ct.read(options.folder / "facebook_pages.edges.tsv")
    for name, each, groups in (("LFR", graph, truth), ("facebook_pages", pages, ct.detect(pages))):
        tree, fewest = ct.hierarchy(each), int(np.ceil(groups.sizes / 200).sum())
        # The plain way: the first k at which no community is too large.
        k = 1 + int((tree.linkage[:, 3][::-1] > 200).nonzero()[0].max()) + 1
        for way, limit in (("`max_size=200`", {"max_size": 200}), ("A k as high", {"k": k})):
            found, seconds = timed(tree.cut, **limit)
            counts = found.k, fewest, found.sizes[0], (found.sizes == 1).sum()
            row(name, way, *counts, ct.metrics.modularity(each, found), seconds)


def around(options: argparse.Namespace) -> None:
    header("LFR nodes, mu 0.3", "Way", "Jaccard index, mean", "Milliseconds, median", "Longest")
    for n in options.sizes:
        graph, truth = ct.generators.lfr(n, 0.3, seed=options.seed)
        seeds = np.random.default_rng(options.seed).choice(n, 100).tolist()
        ways = {"`around`": lambda seed, graph=graph: ct.around(graph, [seed])}
        if n <= 10_000:
            peer = nx.from_scipy_sparse_array(graph.adjacency)
            expand = nx.community.greedy_source_expansion
            ways["networkx's greedy expansion"] = lambda seed, peer=peer: expand(peer, source=seed)  # noqa: B023
        for way, find in ways.items():
            find(seeds[0])  # the first call indexes the names
            samples = []
            for seed in seeds:
                found, seconds = timed(find, seed)
                planted = set(np.flatnonzero(truth.labels == truth.labels[seed]).tolist())
                samples.append([len(planted & {*found}) / len(planted | {*found}), 1000 * seconds])
            jaccard, times = np.transpose(samples)
            row(f"{n:,}", way, jaccard.mean(), f"{np.median(times):.0f}", f"{times.max():.0f}")


def enrichment(options: argparse.Namespace) -> None:
    titles = "Greatest relative difference from SciPy", "Shuffles with any finding"
    header("Network", "Findings at q < 0.05", *titles)
    for name in ("football", "email_eu_core", "facebook_pages"):
        graph = ct.read(options.folder / f"{name}.edges.tsv")
        truth = ct.io.read_groups(options.folder / f"{name}.labels.tsv", graph)
        result, values = ct.detect(graph), truth.labels
        table = result.enrichment(values)
        counts = (result.membership.T @ truth.membership).toarray()
        own, other = counts.sum(1, keepdims=True) - counts, counts.sum(0) - counts
        cells = np.stack([counts, own, other, graph.n_nodes - counts - own - other], -1)
        p = [fisher_exact(each, "greater").pvalue for each in cells.reshape(-1, 2, 2)]
        q = false_discovery_control(p).reshape(counts.shape)[table["community"], table["value"]]
        difference = (abs(table["q_value"] - q) / q.clip(1e-300)).max()
        rng = np.random.default_rng(options.seed)
        least = [result.enrichment(rng.permutation(values))["q_value"].min() for _ in range(100)]
        findings = (table["q_value"] < 0.05).sum()
        row(name, findings, f"{difference:.0e}", f"{sum(each < 0.05 for each in least)} of 100")


PARTS = {
    part.__name__: part for part in (nights, networks, events, drift, max_size, around, enrichment)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="of the labelled networks")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--seed", type=int, default=100, help="the constants were chosen below 100")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 1_000_000])
    options = parser.parse_args()
    for part in options.parts or PARTS:
        PARTS[part](options)


if __name__ == "__main__":
    main()
