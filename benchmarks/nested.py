"""The default method on planted and random graphs, and how its cost grows.

python -m benchmarks.nested battery | coscia | levels | noise | confidence | shapes
python -m benchmarks.nested scaling [--edges ...]
"""

import argparse
from functools import partial
from itertools import product
from time import perf_counter

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array

import coterie as ct
from benchmarks.contenders import answer, flat_answer, lfr, measured
from benchmarks.datasets import NESTED_MODELS, NOISE, planted_levels
from coterie.generators import brzozowski_grid, coscia_grid, sbm
from coterie.metrics import ami, ari, onmi
from coterie.study.papers.coscia import GRID_SEED


def battery() -> None:
    """The 2,880 block models of Brzozowski et al., beside Leiden."""
    rows = []
    for recipe in brzozowski_grid():
        graph, truth = recipe.build()
        start = perf_counter()
        tree = ct.hierarchy(graph)
        seconds = perf_counter() - start
        cuts = {"true k": tree.cut(truth.k), "recommended": tree.cut()}
        cuts["leiden"] = answer("leiden", graph)
        row = {
            f"{f.__name__} {name}": f(cut, truth) for f in (ari, ami) for name, cut in cuts.items()
        }
        rows.append(row | {"structured": tree.structured, "n": graph.n_nodes, "ms": seconds * 1e3})
    frame = pd.DataFrame(rows)
    means = {"all": frame.mean(), "structure found": frame[frame["structured"]].mean()}
    print(pd.DataFrame(means).drop(["n", "ms"]).round(3))
    print(
        "milliseconds at 100 nodes:",
        frame.query("n == 100")["ms"].quantile([0.5, 0.99]).round(1).to_dict(),
    )


def coscia() -> None:
    """The 480 disjoint LFR graphs of Coscia, of 50 to 100 nodes, from a seed that is held out."""
    rows = []
    for recipe in coscia_grid(seed=GRID_SEED):
        if not recipe.settings["overlapping"]:
            graph, truth = recipe.build()
            cuts = {name: flat_answer(name, graph) for name in ("nested", "leiden", "infomap")}
            rows += [(name, ari(cut, truth), onmi(cut, truth)) for name, cut in cuts.items()]
    print(pd.DataFrame(rows, columns=["method", "ari", "onmi"]).groupby("method").mean().round(3))


def levels(repeats: int = 20) -> None:
    """How often `levels` is exactly the planted levels."""
    for model in NESTED_MODELS:
        right = {False: 0, True: 0}
        for unequal, seed in product(right, range(repeats)):
            graph, truths = planted_levels(*model, unequal, seed)
            right[unequal] += ct.hierarchy(graph).levels == [truth.k for truth in truths]
        print(f"{model[0]}: of {repeats}, {right[False]} with equal sizes, {right[True]} unequal")


def noise() -> None:
    """How often a random graph is found to have no structure."""
    for name, model in NOISE.items():
        counts = []
        for n, repeats in ((100, 50), (300, 30), (1000, 10)):
            quiet = sum(not ct.hierarchy(model(n, seed)).structured for seed in range(repeats))
            counts.append(f"{quiet} of {repeats} at {n} nodes")
        print(f"{name}: {', '.join(counts)}", flush=True)


def confidence() -> None:
    """The share of nodes placed right, by confidence, with communities matched one to one."""
    families = {
        "battery": [recipe.build() for recipe in brzozowski_grid(1)],
        "sparse blocks": [sbm(n=600, k=4, p_in=0.055, p_out=0.012, seed=s) for s in range(10)],
        "LFR": [lfr(n, mu) for n in (1000, 5000) for mu in (0.55, 0.6, 0.65)],
    }
    columns = {}
    for name, cases in families.items():
        frames = []
        for graph, truth in cases:
            if (tree := ct.hierarchy(graph, confidence=True)).structured:
                cut = tree.cut()
                overlap = (cut.membership.T @ truth.membership).toarray()
                matches = np.full(cut.k, -1)
                found, planted = linear_sum_assignment(overlap, maximize=True)
                matches[found] = planted
                right = matches[cut.labels] == truth.labels
                frames.append(pd.DataFrame({"confidence": cut.confidence, "right": right}))
        nodes = pd.concat(frames)
        bins = pd.cut(nodes["confidence"], [0, 0.4, 0.6, 0.75, 0.85, 0.95, 1], include_lowest=True)
        columns[name] = nodes.groupby(bins, observed=False)["right"].mean()
    print(pd.DataFrame(columns).round(2))


def shapes() -> None:
    """Graphs that make agglomeration quadratic elsewhere, at two sizes."""
    ends = {
        "star": lambda leaf: (leaf * 0, leaf),
        "path": lambda node: (node - 1, node),
        "triangles": lambda node: (node, node - node % 3 + (node + 1) % 3),
        "windmill": lambda node: (np.r_[node * 0, node[:-1:2]], np.r_[node, node[1::2]]),
    }
    ct.hierarchy(lfr(20_000, 0.6)[0])
    for name, edges in ends.items():
        for n in (30_000, 300_000):
            rows = edges(np.arange(1, n))
            graph = ct.read(coo_array((np.ones(len(rows[0])), rows), shape=(n, n)))
            print(
                f"{name}, {n} nodes: {measured(partial(ct.hierarchy, graph))[1]:.2f} s", flush=True
            )


def scaling(edges: list[float]) -> None:
    """Time and memory on LFR graphs at mu 0.4, from a SciPy matrix."""
    for n in (20_000, 250_000):  # large and huge graphs have kernels of their own
        ct.hierarchy(lfr(n, 0.4)[0].adjacency)
    for count in edges:
        graph, truth = lfr(int(count) // 10, 0.4)
        matrix, size = graph.adjacency, graph.n_edges
        del graph
        graph, read_seconds, held = measured(partial(ct.read, matrix))
        tree, seconds, added = measured(partial(ct.hierarchy, graph))
        print(
            f"{size:,} edges: read in {read_seconds:.2f} s, hierarchy in {seconds:.2f} s with "
            f"{added:,.0f} MB beside the graph's {held:,.0f} MB, "
            f"{(held + added) * 1e6 / size:.0f} bytes an edge, "
            f"ARI {ari(tree.cut(), truth):.3f}",
            flush=True,
        )


def main() -> None:
    parts = {f.__name__: f for f in (battery, coscia, levels, noise, confidence, shapes, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--edges", type=float, nargs="+", default=[1e5, 1e6, 1e7])
    options = parser.parse_args()
    parts["scaling"] = partial(scaling, options.edges)
    for name in options.parts:
        print(f"\n{name}")
        parts[name]()


if __name__ == "__main__":
    main()
