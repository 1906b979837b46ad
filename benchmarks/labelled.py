"""The default method's own answer on labelled data, beside Leiden and Infomap.

python -m benchmarks.labelled FOLDER repeatability | points | flattened | complexes | speed

FOLDER holds labelled/ and kinds/, as benchmarks/datasets.py reads them.
"""

import argparse
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import triu
from sklearn.cluster import HDBSCAN

import coterie as ct
from benchmarks import datasets
from benchmarks.contenders import CONTENDERS, flat_answer, measured
from coterie.metrics import ari, onmi

METHODS = "nested", "leiden", "infomap"
SEEDS = range(5)


def agreement(cuts: list[ct.Partition]) -> float:
    return np.mean([ari(*pair) for pair in combinations(cuts, 2)])


def thinned(graph: ct.Graph, seed: int) -> ct.Graph:
    """Without 1% of its edges."""
    upper = triu(graph.adjacency, format="csr")
    upper.data[np.random.default_rng(seed).permutation(upper.nnz)[: round(upper.nnz / 100)]] = 0
    upper.eliminate_zeros()
    return ct.Graph(graph.nodes, (upper + upper.T).sorted_indices())


def finest_level(tree: ct.Hierarchy) -> ct.Partition:
    """With its strays set apart."""
    labels = tree.cut(max(tree.levels, default=1)).labels
    return ct.Partition.of(tree.nodes, labels * len(labels) + tree.graph.components)


def onmi_on_labelled(cut: ct.Partition, truth: ct.Cover) -> float:
    names = sorted({name for group in truth.communities for name in group})
    labels = cut.labels[[cut.nodes.positions[name] for name in names]]
    return onmi(ct.Partition.of(names, labels), truth)


def show(rows: list[dict]) -> None:
    frame = pd.DataFrame(rows)
    means = frame.groupby(["half", "name", "method"], sort=False).mean().unstack("method")
    totals = {"all": means.mean(), "least": means.min()}
    print(means.round(3).to_string())
    print(pd.concat([means.groupby("half").mean(), pd.DataFrame(totals).T]).round(3).to_string())


def repeatability(data: Path) -> None:
    """ARI between seeds, and against a copy without 1% of the edges, on largest components."""
    rows = []
    for half, cases in datasets.halves(datasets.networks(data)).items():
        for name, graph, _ in map(datasets.largest_component, cases):
            for method in METHODS:
                cuts = [flat_answer(method, graph, seed) for seed in SEEDS]
                copies = [flat_answer(method, thinned(graph, seed), seed) for seed in SEEDS]
                scores = {"seeds": agreement(cuts), "edges": np.mean([*map(ari, cuts, copies)])}
                rows.append({"half": half, "name": name, "method": method, **scores})
    show(rows)


def _accuracy(half: str, case: datasets.Case) -> list[dict]:
    cuts = [(method, flat_answer(method, case.graph, seed)) for method in METHODS for seed in SEEDS]
    about = {"half": half, "name": case.name}
    return [about | {"method": method, "ari": ari(cut, case.truth)} for method, cut in cuts]


def points(data: Path) -> None:
    """ARI on graphs of 15 neighbours. HDBSCAN has the points, and its noise counts as a group."""
    rows = []
    for half, cases in datasets.halves(datasets.points(data)).items():
        for case in cases:
            rows += _accuracy(half, case)
            cloud = np.load(data / "kinds" / "points" / f"{case.name}.points.npy")
            labels = HDBSCAN(min_cluster_size=15, copy=True).fit_predict(cloud)
            score = ari(ct.Partition.of(case.graph.nodes, labels + 1), case.truth)
            rows.append(rows[-1] | {"method": "hdbscan", "ari": score})
    show(rows)


def flattened(data: Path) -> None:
    """ARI on networks of other kinds, as plain graphs."""
    show([row for case in datasets.flattened(data) for row in _accuracy("tuning", case)])


def complexes(data: Path) -> None:
    """ONMI with protein complexes, on the proteins that are in one."""
    rows = []
    for name, graph, truth in datasets.complexes(data):
        for seed in SEEDS:
            cuts = {method: flat_answer(method, graph, seed) for method in METHODS}
            cuts["finest level"] = finest_level(ct.hierarchy(graph, seed=seed))
            for method, cut in cuts.items():
                score = onmi_on_labelled(cut, truth)
                rows.append({"half": "tuning", "name": name, "method": method, "onmi": score})
    show(rows)


def speed(data: Path) -> None:
    """The median seconds of five runs, on the networks of 100,000 edges or more."""
    index = pd.read_csv(data / "labelled" / "index.tsv", sep="\t").query("edges >= 100_000")
    for name in index["name"]:
        graph, medians = ct.read(data / "labelled" / f"{name}.edges.tsv"), []
        for contender in (CONTENDERS["nested"], CONTENDERS["leiden"]):
            run = partial(contender.run, contender.convert(graph))
            medians.append(np.median([measured(partial(run, seed))[1] for seed in SEEDS]))
        ours, leiden = medians
        print(f"{name}: {ours:.2f} s, Leiden {leiden:.2f} s, ratio {ours / leiden:.1f}", flush=True)


if __name__ == "__main__":
    parts = {f.__name__: f for f in (repeatability, points, flattened, complexes, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    options = parser.parse_args()
    for part in options.parts:
        print(f"\n{part}")
        parts[part](options.folder)
