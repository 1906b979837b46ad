"""What the neural methods recover, gain from features and from the past, and cost.

python -m benchmarks.deep [recovery features time cost] [--repeats 5] [--sizes 100 1000]
"""

import argparse
from itertools import pairwise
from time import process_time

import networkx as nx
import numpy as np

import coterie as ct
from coterie.algorithms.shared.lloyd import kmeans_labels

METHODS = ("vgraph", "vgraph_overlapping", "sdcn", "lcden", "leiden")
BLOCKS = [30] * 4
SPLIT_AT = 3


def noisy_features(truth: ct.Partition, gap: float, seed: int) -> np.ndarray:
    """16 columns of unit noise, around centres that are `gap` apart."""
    noise = np.random.default_rng(seed).normal(size=(len(truth.nodes), 16))
    return noise + gap / 2**0.5 * np.eye(truth.k, 16)[truth.labels]


def splitting_snapshots(seed: int) -> tuple[list[nx.Graph], list[ct.Partition]]:
    """Six faint block models. The largest block splits, and a twentieth of the nodes is away."""
    rng, graphs, truths = np.random.default_rng(seed), [], []
    for time in range(2 * SPLIT_AT):
        sizes = [60, 30, 30] if time < SPLIT_AT else BLOCKS
        chances = np.where(np.eye(len(sizes)), 7 / np.array(sizes), 0.055)
        graph = nx.stochastic_block_model(sizes, chances, seed=int(rng.integers(2**31)))
        graph.remove_nodes_from(rng.choice(120, 6, replace=False))
        graphs.append(graph)
        truths.append(ct.Partition.of(graph, [block for _, block in graph.nodes(data="block")]))
    return graphs, truths


def accuracy_and_steadiness(found: list[ct.Partition], truths: list[ct.Partition]) -> list[float]:
    """The mean ARI with the truth, and between neighbouring snapshots that have the same truth."""
    steps = [pair for time, pair in enumerate(pairwise(found), 1) if time != SPLIT_AT]
    pairs = zip(found, truths, strict=True), steps
    return [float(np.mean([_ari_on_shared(*pair) for pair in each])) for each in pairs]


def _ari_on_shared(first: ct.Partition, second: ct.Partition) -> float:
    shared = set(first.nodes) & set(second.nodes)
    groups = ([shared.intersection(each) for each in one.communities] for one in (first, second))
    return ct.metrics.ari(*([list(each) for each in one if each] for one in groups))


def header(*titles: str) -> None:
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|")


def row(title: str, samples: list[list[float]]) -> None:
    print(f"| {title} | {' | '.join(f'{mean:.2f}' for mean in np.mean(samples, 0))} |", flush=True)


def recovery(options: argparse.Namespace) -> None:
    header("Omega index, k left out", *METHODS)
    graphs = {
        "4 blocks of 30, chances 0.4 and 0.03": lambda s: ct.generators.sbm(
            BLOCKS, 0.4, 0.03, seed=s
        ),
        "4 blocks of 30, chances 0.25 and 0.07": lambda s: ct.generators.sbm(
            BLOCKS, 0.25, 0.07, seed=s
        ),
        "Overlapping LFR, 100 nodes, mu 0.1": lambda s: ct.generators.lfr(overlapping=True, seed=s),
    }
    for title, make in graphs.items():
        cases = map(make, range(options.repeats))
        row(
            title,
            [[ct.metrics.omega(ct.detect(g, m), truth) for m in METHODS] for g, truth in cases],
        )


def features(options: argparse.Namespace) -> None:
    header("Chances; gap", "sdcn, links alone", "k-means, features alone", "sdcn, both")
    for inside, across, gap in ((0.2, 0.1, 4), (0.2, 0.1, 2.5), (0.4, 0.03, 0)):
        samples = []
        for seed in range(options.repeats):
            graph, truth = ct.generators.sbm(BLOCKS, inside, across, seed=seed)
            table = noisy_features(truth, gap, seed)
            alone = ct.Partition.of(graph.nodes, kmeans_labels(table, 4, np.random.default_rng(0)))
            bare, both = (ct.detect(graph, "sdcn", k=4, features=each) for each in (None, table))
            samples.append([ct.metrics.ari(found, truth) for found in (bare, alone, both)])
        row(f"{inside} and {across}; {gap}", samples)


def over_time(options: argparse.Namespace) -> None:
    header("Method", "ARI with the truth", "ARI with the snapshot before")
    ways = {
        "`track` with `lcden`": lambda graphs, ks: ct.track(graphs, "lcden", k=ks).partitions,
        "`lcden` on each": lambda graphs, ks: [
            ct.detect(graph, "lcden", k=k) for graph, k in zip(graphs, ks, strict=True)
        ],
        "The same, k left out": lambda graphs, ks: ct.track(graphs, "lcden").partitions,
        "`leiden` on each": lambda graphs, ks: [ct.detect(graph, "leiden") for graph in graphs],
    }
    cases = [splitting_snapshots(seed) for seed in range(options.repeats)]
    for title, way in ways.items():
        found = ((way(graphs, [each.k for each in truths]), truths) for graphs, truths in cases)
        row(title, [accuracy_and_steadiness(*each) for each in found])


def cost(options: argparse.Namespace) -> None:
    header("LFR nodes, mu 0.3", "Method", "CPU seconds, first call", "Later calls", "Omega index")
    for n in options.sizes:
        graph, truth = ct.generators.lfr(n, 0.3)
        for method in ("vgraph", "sdcn", "lcden"):
            seconds = []
            for _ in range(2):
                start, found = process_time(), ct.detect(graph, method)
                seconds.append(process_time() - start)
            row(f"{n:,} | `{method}`", [[*seconds, ct.metrics.omega(found, truth)]])


PARTS = {"cost": cost, "recovery": recovery, "features": features, "time": over_time}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 1000])
    options = parser.parse_args()
    for part in options.parts or PARTS:
        PARTS[part](options)


if __name__ == "__main__":
    main()
