"""What each constant of the default method is worth: the change in each score without it.

python -m benchmarks.constants FOLDER [NAME ...]

Only the tuning half of the labelled data is used, and generated graphs from seeds that no other
benchmark has. Scores on labelled data move by about 0.01 with the seed alone.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import networkx as nx
import numpy as np

import coterie as ct
from benchmarks import datasets
from benchmarks.labelled import agreement, finest_level, onmi_on_labelled
from coterie import generators
from coterie.algorithms.nested import constants
from coterie.metrics import ari

# The value that switches each constant off, or else the simplest one.
WITHOUT = {
    "WEIGHT_SPREAD": 1e6,
    "DENSE": 2,
    "TOP_RESOLUTION": 1,
    "WORK": 0,
    "PASSES": (2, 2),
    "RUNS_PER_OCTAVE": (2, 2),
    "CLEAR": 0,
    "SWEEPS": 0,
    "COOLING": 1,
    "POOLING": 1e9,
    "MODULARITY_VOTE": 1e6,
    "COSINE": 0,
    "EDGE_VOTE": 0,
    "WINDOW": 1,
    "DOUBT_PENALTY": 0,
    "SHARP": 0.5,
    "STABLE": 0.01,
    "SAME_LEVEL": 0.9999,
    "SMALL_GROUP_NATS": 0,
    "UNANIMOUS": 2,
    "REWIRING_Z": 0,
    "EXCESS_TRIANGLES": np.inf,
    "CHANCE_AGREEMENT": np.inf,
    "CLUMPS": 0,
}


def scorer(data: Path) -> Callable[[], dict[str, float]]:
    def tuning(cases):
        return datasets.halves(cases)["tuning"]

    real = [*map(datasets.largest_component, tuning(datasets.networks(data)))]
    points, complexes = tuning(datasets.points(data)), list(datasets.complexes(data))
    planted = [recipe.build() for recipe in generators.brzozowski_grid(1, seed=5)[::5]]
    recipes = generators.coscia_grid(1, seed=7)
    small = [recipe.build() for recipe in recipes if not recipe.settings["overlapping"]]
    planted += [generators.lfr(n=2000, mu=mu, mean_degree=20, seed=5) for mu in (0.5, 0.6)]
    special = _special_cases()
    nested = [
        datasets.planted_levels(*m, True, s) for m in datasets.NESTED_MODELS for s in (50, 51)
    ]
    noise = [ct.read(model(200, seed)) for model in datasets.NOISE.values() for seed in (50, 51)]

    def accuracy(cases) -> float:
        return np.mean([ari(ct.detect(graph), truth) for *_, graph, truth in cases])

    def scores() -> dict[str, float]:
        trees = [[ct.hierarchy(case.graph, seed=seed) for seed in range(2)] for case in real]
        pairs = [(t, case.truth) for case, each in zip(real, trees, strict=True) for t in each]
        finest = [onmi_on_labelled(finest_level(ct.hierarchy(g)), t) for _, g, t in complexes]
        return {
            "networks": np.mean([ari(tree.cut(), truth) for tree, truth in pairs]),
            "true k": np.mean([ari(tree.cut(truth.k), truth) for tree, truth in pairs]),
            "seeds": np.mean([agreement([tree.cut() for tree in each]) for each in trees]),
            "points": accuracy(points),
            "complexes": np.mean(finest),
            "planted": accuracy(planted),
            "small LFR": accuracy(small),
            "special": accuracy(special),
            "levels": np.mean([ct.hierarchy(g).levels == [t.k for t in ts] for g, ts in nested]),
            "noise": np.mean([not ct.hierarchy(graph).levels for graph in noise]),
        }

    return scores


def _special_cases() -> list[tuple[ct.Graph, ct.Partition]]:
    """A similarity matrix, groups in heavy weights, stars, and a clique in noise."""
    four = np.arange(120) % 4
    same, stars = four[:, None] == four, nx.disjoint_union_all([nx.star_graph(30)] * 4)
    nx.add_path(stars, range(0, 124, 31))
    cases = [
        (np.where(same, 0.6, 0.5), four),
        (nx.to_numpy_array(nx.gnp_random_graph(120, 0.12, 5)) * np.where(same, 5, 1), four),
        (stars, np.arange(124) // 31),
        (
            nx.compose(nx.gnm_random_graph(3000, 15_000, 5), nx.complete_graph(20)),
            np.arange(3000) < 20,
        ),
    ]
    return [(ct.read(graph), ct.Partition.of(range(len(truth)), truth)) for graph, truth in cases]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=list(WITHOUT))
    options = parser.parse_args()
    scores = scorer(options.folder)
    base = scores()
    print(" " * 18, *(f"{name:>9}" for name in base))
    print(f"{'as it is':18}", *(f"{value:9.3f}" for value in base.values()), flush=True)
    for name in options.names:
        with patch.object(constants, name, WITHOUT[name]):
            changes = (f"{value - base[score]:+9.3f}" for score, value in scores().items())
            print(f"{name:18}", *changes, flush=True)
