"""Points, features, signs, layers, modes, roles and overlaps, beside the peers of measured.tsv.

    python -m benchmarks.kinds FOLDER [PART ...] [--seeds N]

FOLDER holds kinds/. Each table has the adjusted Rand index of the recommended cut and at the true
k, as a mean over the seeds, and then the means of the two halves of `datasets.halves`.
"""

import argparse
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn import datasets as toys

import coterie as ct
from benchmarks.datasets import Case, halves
from coterie.generators import coscia_grid, lfr, sbm
from coterie.metrics import ari, onmi


def _sets(data: Path, kind: str) -> Iterator[tuple[str, Path, ct.Partition]]:
    for path in sorted((data / "kinds" / kind).glob("*.labels.tsv")):
        name, groups = path.name.removesuffix(".labels.tsv"), pd.read_csv(path, sep="\t", dtype=str)
        groups = groups.query("group != '0'") if name == "other_hdbscan" else groups  # its noise
        yield name, path.with_name(name), ct.Partition.of(groups["node"], groups["group"])


def _cases(data: Path, kind: str, **options: Any) -> Iterator[Case]:
    for name, stem, truth in _sets(data, kind):
        yield Case(name, ct.read(f"{stem}.edges.tsv", **options), truth)


def _scores(
    cases: Iterable[Case], seeds: int, build: Callable[[Case, int], ct.Hierarchy] | None = None
) -> pd.DataFrame:
    rows = []
    for half, some in halves(iter(cases)).items():
        for case, seed in ((case, seed) for case in some for seed in range(seeds)):
            tree = build(case, seed) if build else ct.hierarchy(case.graph, seed=seed)
            cut, at_k = tree.cut(), tree.cut(case.truth.k)
            rows.append((half, case.name, cut.k, ari(cut, case.truth), ari(at_k, case.truth)))
    frame = pd.DataFrame(rows, columns=["half", "name", "k", "coterie", "at true k"])
    return frame.groupby(["half", "name"], sort=False).mean()


def _show(title: str, scores: pd.DataFrame, data: Path | None = None, kind: str = "") -> None:
    """The peers' figures were measured once, and come with the data. A * means given k."""
    if data is not None:
        measured = pd.read_csv(data / "kinds" / "measured.tsv", sep="\t")
        peers = measured[(measured["kind"] == kind) & measured["role"].isin(["flat", "native"])]
        titles = peers["method"] + np.where(peers["true_k_given"], "*", "")
        scores = scores.join(
            peers.assign(peer=titles).pivot_table("ari", "name", "peer"), on="name"
        )
    means = pd.concat([scores.groupby("half", sort=False).mean(), scores.mean().to_frame("all").T])
    print(
        f"\n{title}\n{pd.concat([scores.droplevel('half'), means]).round(3).to_string()}",
        flush=True,
    )


def _as_points(name: str, values: np.ndarray, truth: ct.Partition) -> Case:
    frame = pd.DataFrame(values).rename(index=str)
    return Case(name, ct.read(frame, format="points"), truth)


def points(data: Path, seeds: int) -> None:
    shared = (
        _as_points(name, np.load(f"{stem}.points.npy"), truth)
        for name, stem, truth in _sets(data, "points")
    )
    _show("Points", _scores(shared, seeds), data, "points")


def clouds(data: Path, seeds: int) -> None:
    """How often one cloud gets a level, and made-up sets of several."""
    rows = []
    for n, dimensions, seed in (
        (n, d, s) for n in (200, 2000) for d in (2, 5, 30) for s in range(seeds)
    ):
        rng, shape = np.random.default_rng(seed), (n, dimensions)
        draws = {
            "normal": rng.normal(size=shape),
            "stretched": rng.normal(size=shape) * np.geomspace(4, 1, dimensions),
            "uniform": rng.random(shape),
            "heavy tails": rng.standard_t(3, shape),
            "log-normal": rng.lognormal(size=shape),
        }
        rows += [
            (name, dimensions, ct.hierarchy(ct.read(each, format="points")).structured)
            for name, each in draws.items()
        ]
    found = pd.DataFrame(rows, columns=["cloud", "dimensions", "levels"])
    print("\nThe share of single clouds that get a level")
    print(found.pivot_table("levels", "cloud", "dimensions").round(2))
    made = {
        "moons": toys.make_moons(800, noise=0.1, random_state=3),
        "circles": toys.make_circles(1000, noise=0.08, factor=0.5, random_state=3),
        "12 blobs in 2": toys.make_blobs(2400, 2, centers=12, cluster_std=0.5, random_state=3),
        "8 blobs in 20": toys.make_blobs(1600, 20, centers=8, cluster_std=7, random_state=3),
        "10 blobs of 10": toys.make_blobs(100, 5, centers=10, cluster_std=0.5, random_state=3),
    }
    cases = (
        _as_points(name, x, ct.Partition.of(map(str, range(len(y))), y))
        for name, (x, y) in made.items()
    )
    _show("Made-up points", _scores(cases, seeds))


def scale(data: Path, seeds: int) -> None:
    """100,000 points in 50 dimensions, with the share of true neighbours that are found."""
    ct.hierarchy(ct.read(toys.make_blobs(21_000, 8, random_state=0)[0], format="points"))  # compile
    values, truth = toys.make_blobs(100_000, 50, centers=20, cluster_std=4, random_state=0)
    start = time.process_time()
    graph = ct.read(values, format="points")
    read = time.process_time()
    result = ct.detect(graph)
    seconds = f"{read - start:.1f} to read and {time.process_time() - read:.1f} to detect"
    nearest = np.argsort(cdist(values[:200], values), axis=1)[:, 1:16]
    recall = np.take_along_axis(graph.adjacency[:200].toarray(), nearest, axis=1).mean()
    score = ari(result, ct.Partition.of(graph.nodes, truth))
    print(f"\n100,000 x 50: CPU seconds {seconds}; recall {recall:.2f}; ARI {score:.3f}")


def features(data: Path, seeds: int) -> None:
    def build(case: Case, seed: int) -> ct.Hierarchy:
        path = data / "kinds" / "features" / f"{case.name}.features.npz"
        return ct.hierarchy(case.graph, features=path, seed=seed)

    _show("Features", _scores(_cases(data, "features"), seeds, build), data, "features")
    rows = []
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        for graph, truth in (
            sbm(n=400, k=4, p_in=0.1, p_out=0.01, seed=seed),
            lfr(1000, 0.4, seed=seed),
        ):
            n, alone = graph.n_nodes, ari(ct.detect(graph), truth)
            noise = {
                "2 normal": rng.normal(size=(n, 2)),
                "100 normal": rng.normal(size=(n, 100)),
                "500 words": rng.random((n, 500)) < 0.03,
            }
            rows.append(
                {
                    name: alone - ari(ct.detect(graph, features=x), truth)
                    for name, x in noise.items()
                }
            )
    print(f"\nThe greatest cost of noisy features\n{pd.DataFrame(rows).max().round(3).to_string()}")


def camps(
    seed: int, size: int = 100, count: int = 3, degree: float = 15, flipped: float = 0.12
) -> Case:
    """Random edges, positive inside camps and negative between them, but for some that flip."""
    rng, n = np.random.default_rng(seed), size * count
    ends = np.array(np.triu_indices(n, 1))
    sources, targets = ends[:, rng.random(ends.shape[1]) < degree / (n - 1)]
    is_positive = (sources // size == targets // size) != (rng.random(len(sources)) < flipped)
    edges = pd.DataFrame({"source": sources, "target": targets, "sign": 2 * is_positive - 1})
    graph = ct.read(edges)
    return Case(f"draw {seed}", graph, ct.Partition.of(graph.nodes, np.array(graph.nodes) // size))


def signs(data: Path, seeds: int) -> None:
    _show("Signed", _scores(_cases(data, "signed"), seeds), data, "signed")
    draws = list(map(camps, range(10)))
    scores = _scores(draws, 1)
    positive = _scores(
        draws, 1, lambda case, _: ct.hierarchy(ct.Graph(case.graph.nodes, case.graph.adjacency))
    )
    _show("Three camps", scores.assign(positive_part=positive["coterie"]))
    levels = sum(bool(ct.hierarchy(camps(seed, flipped=0.5).graph).levels) for seed in range(20))
    print(f"With random signs, {levels} of 20 draws get a level")
    series = (np.random.default_rng(seed).normal(size=(150, 100)) for seed in range(20))
    levels = sum(bool(ct.hierarchy(np.corrcoef(each)).levels) for each in series)
    print(f"Of 20 correlation matrices of independent series, {levels} get a level")


def layers(data: Path, seeds: int) -> None:
    def with_noise(name: str, stem: Path, truth: ct.Partition) -> Case:
        """Twice as many random edges as all the others, a thousand times as heavy."""
        edges = pd.read_csv(f"{stem}.edges.tsv", sep="\t", dtype={"source": str, "target": str})
        edges["weight"] = edges.get("weight", 1)
        ends = np.random.default_rng(0).choice(
            np.unique(edges[["source", "target"]]), (2, 2 * len(edges))
        )
        noise = pd.DataFrame(
            {"source": ends[0], "target": ends[1], "weight": 1000, "layer": "noise"}
        )
        return Case(name, ct.read(pd.concat([edges, noise])), truth)

    _show("Layers", _scores(_cases(data, "multilayer"), seeds), data, "multilayer")
    _show(
        "With a layer of noise",
        _scores((with_noise(*each) for each in _sets(data, "multilayer")), seeds),
    )


def modes(data: Path, seeds: int) -> None:
    _show("Two-mode", _scores(_cases(data, "two-mode"), seeds), data, "two-mode")
    draws = (
        np.random.default_rng(seed).random((300, 200)) < (0.02, 0.2)[seed % 2] for seed in range(20)
    )
    levels = sum(
        bool(ct.hierarchy(ct.read(each, format="two-mode-matrix")).levels) for each in draws
    )
    print(f"Of 20 random tables, {levels} get a level")


def roles(data: Path, seeds: int) -> None:
    cases = _cases(data, "directed", directed=True)
    scores = _scores(cases, seeds, lambda case, seed: ct.hierarchy(case.graph, "roles", seed=seed))
    _show("Roles. Only the mushroom body's groups are roles", scores, data, "directed")
    draws = (np.random.default_rng(seed).random((200, 200)) < 0.05 for seed in range(20))
    levels = sum(bool(ct.hierarchy(ct.read(each, directed=True), "roles").levels) for each in draws)
    print(f"Of 20 random directed graphs, {levels} get a level")


def overlaps(data: Path, seeds: int) -> None:
    graphs = [
        ("Coscia's", *recipe.build())
        for recipe in coscia_grid(seeds, seed=1)
        if recipe.settings["overlapping"]
    ]
    graphs += [
        (
            f"2,000 nodes, mu {mu}",
            *lfr(2000, mu, overlapping_nodes=shared, memberships=count, seed=7),
        )
        for mu in (0.1, 0.3)
        for shared in (200, 400, 600)
        for count in (2, 3, 4)
    ]
    rows = [
        (name, onmi(ct.detect(graph, overlap=True), truth), onmi(ct.detect(graph, "lpanni"), truth))
        for name, graph, truth in graphs
    ]
    scores = pd.DataFrame(rows, columns=["graphs", "coterie", "lpanni"])
    print(f"\nOverlapping NMI on LFR graphs\n{scores.groupby('graphs').mean().round(3)}")


PARTS = {
    part.__name__: part
    for part in (points, clouds, scale, features, signs, layers, modes, roles, overlaps)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"choose from {', '.join(PARTS)}, not {', '.join(unknown)}")
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.folder, arguments.seeds)
