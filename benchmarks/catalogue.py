"""The catalogue's accuracy and cost on LFR graphs. Times are CPU seconds on one thread, warm.

python -m benchmarks.catalogue accuracy [--repeats 10] [--workers 2]
python -m benchmarks.catalogue choice [--repeats 2] [--seed 2] [--labelled FOLDER]
python -m benchmarks.catalogue hub [--sizes 2000 8000 32000]
python -m benchmarks.catalogue total [--graphs 5]
python -m benchmarks.catalogue times [--sizes 100 1000 10000] [--limit 10] [--peer-nodes 1000]

Each also takes --methods NAME ...
"""

import argparse
import os
import warnings
from collections import defaultdict
from contextlib import redirect_stderr, redirect_stdout
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import networkx as nx
from threadpoolctl import threadpool_limits

import coterie as ct
from benchmarks.datasets import networks
from benchmarks.workers import PATIENCE, START_UP, Outcome, outcome_of, timed, worker_pool
from coterie.algorithms.catalogue import all_names, find_method

K = 10
MOST_LOSS = 0.03  # of a method's own choice against its best single setting
MOST_LABELLED_NODES = 160
HUB_METHODS = ("mcl", "rmcl", "demon", "angel")
# Our settings, then cdlib's function and the same settings in its words: one grid point each.
PEERS = {
    "kclique": ({"clique_size": 4}, "kclique", {"k": 4}),
    "demon": ({"threshold": 0.25}, "demon", {"epsilon": 0.25}),
    "hlc": ({}, "hierarchical_link_community", {}),
    "lfm": ({"alpha": 1}, "lfm", {"alpha": 1}),
    "angel": ({"threshold": 0.25}, "angel", {"threshold": 0.25}),
    "conga": ({"k": K}, "conga", {"number_communities": K}),
    "lais2": ({}, "lais2", {}),
    "dpclus": ({"min_density": 0.9}, "dpclus", {"d_threshold": 0.9}),
    "coach": ({"max_affinity": 0.225}, "coach", {"affinity_threshold": 0.225}),
    "graph_entropy": ({}, "graph_entropy", {}),
    "infomap": ({}, "infomap", {}),
    "edgebetween": ({"k": K}, "girvan_newman", {"level": K - 1}),
    "walktrap": ({"steps": 4}, "walktrap", {}),
    "labelperc": ({}, "label_propagation_raghavan", {}),
    "lpa_semisync": ({}, "label_propagation_cordasco_gargano", {}),
    "ganxis": ({"threshold": 0.1}, "slpa", {"t": 100, "r": 0.1}),
    "mcl": ({"inflation": 2}, "markov_clustering", {"inflation": 2}),
    "fluid": ({"k": K}, "async_fluid", {"k": K}),
    "paris": ({}, "paris", {}),
    "lpanni": ({}, "lpanni", {}),
    "der": ({"k": 2, "steps": 3}, "der", {"walk_len": 3}),
    "leadeig": ({}, "eigenvector", {}),
    "fastgreedy": ({}, "greedy_modularity", {}),
    "louvain": ({}, "louvain", {}),
    "spinglass": ({}, "spinglass", {}),
    "ganet": ({"exponent": 1.5}, "ga", {"r": 1.5}),
    "normalised_cut": ({"k": K}, "r_spectral_clustering", {"n_clusters": K}),
    "rsc": (
        {"k": K},
        "r_spectral_clustering",
        {"n_clusters": K, "method": "regularized_with_kmeans"},
    ),
    "scan": ({"similarity": 0.5, "core_size": 4}, "scan", {"epsilon": 0.5, "mu": 3}),
    "mcode": ({"tolerance": 0.2}, "mcode", {"weight_threshold": 0.2}),
    "olc": ({"k": K}, "principled_clustering", {"cluster_count": K}),
    "bigclam": ({"k": K}, "big_clam", {"dimensions": K, "affiliation_method": "threshold"}),
    "em": ({"k": K}, "em", {"k": K}),
    "bp": ({}, "belief", {}),
}
# Another library does the work of these, so they are left out of the median.
BORROWED = {"infomap", "labelperc", "fastgreedy"}


@cache
def graph_of(n: int) -> ct.Graph:
    return ct.generators.lfr(n, 0.2)[0]


def accuracy(names: list[str], repeats: int, workers: int) -> None:
    """Mean overlapping NMI on Coscia's grid, with parameters chosen as in the study coscia2019."""
    graphs = [{"objects": ct.generators.coscia_grid(repeats)}]
    study = {"methods": names, "criterion": "modularity", "graphs": graphs}
    with TemporaryDirectory() as folder:
        ct.study.run(study, path := Path(folder) / "results.sqlite", workers=workers)
        jobs = ct.study.to_frame(path).fillna({"onmi": 0})
    table = jobs.pivot_table("onmi", "method", "graph_overlapping", sort=False)
    print(table.rename(columns={False: "disjoint", True: "overlapping"}).round(2).to_string())


def mean_scores(cases: list, name: str, **settings) -> tuple[float, float]:
    """Overlapping NMI and the share of nodes covered. A refusal scores 0."""
    scores = []
    for graph, truth in cases:
        try:
            found = ct.detect(graph, name, **settings)
        except ct.CoterieError:
            scores.append((0, 0))
        else:
            left_out = len(found.uncovered) if isinstance(found, ct.Cover) else 0
            onmi = ct.metrics.onmi(found, truth) if found.k else 0
            scores.append((onmi, 1 - left_out / graph.n_nodes))
    return tuple(map(mean, zip(*scores, strict=True)))


def choice(names: list[str], cases: list) -> None:
    """Each method's own choice beside the one setting that is best over all the graphs."""
    print(f"Mean overlapping NMI on {len(cases)} graphs")
    print(f"{'':<16} own choice (covered)  by modularity (covered)  best single setting")
    for method in map(find_method, names):
        grids = {name: each.grid for name, each in method.parameters.items() if each.grid}
        if not grids:
            continue
        points = [dict(zip(grids, values, strict=True)) for values in product(*grids.values())]
        singles = [mean_scores(cases, method.name, **point)[0] for point in points]
        own = by_modularity = mean_scores(cases, method.name)
        if method.default_criterion == "description_length":
            by_modularity = mean_scores(cases, method.name, criterion="modularity")
        best = max(singles)
        print(
            f"{method.name:<16}",
            *(f"{onmi:10.3f} ({covered:4.0%})     " for onmi, covered in (own, by_modularity)),
            f"{best:10.3f} {points[singles.index(best)]}",
            "MISSES TARGET" * (own[0] < best - MOST_LOSS),
            flush=True,
        )


def hub(names: list[str], sizes: list[int]) -> None:
    """Cliques of five that all share one node."""
    graphs = [ct.read(nx.windmill_graph(n // 4, 5)) for n in sizes]
    print(f"{'nodes':<18}" + "".join(f"{n:>9,}" for n in sizes))
    for name in names:
        ct.detect("karate", name)
        seconds = (timed(partial(ct.detect, graph, name)).seconds for graph in graphs)
        print(f"{name:<18}" + "".join(f"{each:9.2f}" for each in seconds), flush=True)


def total(names: list[str], n_graphs: int) -> None:
    graphs = [ct.generators.lfr(100, 0.13, seed=seed)[0] for seed in range(n_graphs)]
    seconds = {}
    for name in names:
        ct.detect(graphs[0], name)
        seconds[name] = mean(timed(partial(ct.detect, graph, name)).seconds for graph in graphs)
    for name in sorted(seconds, key=seconds.get, reverse=True):
        print(f"{name:<18}{seconds[name] * 1000:8.1f} ms")
    print(f"{len(names)} methods, grids included: {sum(seconds.values()):.2f} core-seconds a graph")


def ours(name: str, settings: dict, n: int, limit: float) -> Outcome:
    return timed(partial(ct.detect, graph_of(n), name, **settings), limit)


def theirs(name: str, settings: dict, n: int, limit: float) -> Outcome:
    warnings.simplefilter("ignore")
    with Path(os.devnull).open("w") as sink, redirect_stdout(sink), redirect_stderr(sink):
        from cdlib import algorithms

        graph = nx.from_scipy_sparse_array(graph_of(n).adjacency)
        return timed(partial(getattr(algorithms, name), graph, **settings), limit)


def series(pool, run, name: str, settings: dict, sizes: list[int], limit: float) -> list[Outcome]:
    """One outcome for each size. After a time-out, larger sizes are not tried."""
    outcomes = [Outcome("timed out")] * len(sizes)
    warming = 0 if run is ours else 1  # ours may have to compile, whereas cdlib has only to import
    pool.schedule(run, (name, settings, 50, warming), timeout=START_UP).exception()
    for place, n in enumerate(sizes):
        job = pool.schedule(run, (name, settings, n, limit), timeout=PATIENCE * limit)
        outcomes[place] = outcome_of(job)
        if outcomes[place].status == "timed out":
            break
    return outcomes


def cells(outcomes: list[Outcome], limit: float) -> str:
    def cell(outcome: Outcome) -> str:
        shown = {"ok": f"{outcome.seconds:.4f}", "timed out": f">{limit:g}"}
        return shown.get(outcome.status, outcome.status)

    return "".join(f"{cell(outcome):>9}" for outcome in outcomes)


def speed_up(own: Outcome, peer: Outcome, limit: float) -> float:
    """A time-out of cdlib's counts as the limit, and any failure of ours as no speed at all."""
    if own.status != "ok":
        return 0
    return (limit if peer.status == "timed out" else peer.seconds) / own.seconds


def times(names: list[str], sizes: list[int], limit: float, peer_nodes: int) -> None:
    peer_sizes = [n for n in sizes if n <= peer_nodes]
    blocks = {"whole grid": sizes, "one grid point": peer_sizes, "cdlib there": peer_sizes}
    print(f"{'':<18}" + " |".join(f"{text:>{9 * len(ns)}}" for text, ns in blocks.items()))
    print(f"{'nodes':<18}" + " |".join("".join(f"{n:>9,}" for n in ns) for ns in blocks.values()))
    ratios = defaultdict(list)
    with worker_pool(1) as pool:
        for name in names:
            rows = [series(pool, ours, name, {}, sizes, limit)]
            if name in PEERS and peer_sizes:
                settings, *peer = PEERS[name]
                rows.append(series(pool, ours, name, settings, peer_sizes, limit))
                rows.append(series(pool, theirs, *peer, peer_sizes, limit))
                for n, own, other in zip(peer_sizes, *rows[1:], strict=True):
                    if name not in BORROWED and other.status != "crashed":
                        ratios[n].append(speed_up(own, other, limit))
            label = name + "*" * (name in BORROWED)
            print(f"{label:<18}" + " |".join(cells(row, limit) for row in rows), flush=True)
    print("* another library does the work, so it is not in the medians")
    for n, each in ratios.items():
        print(f"{n:,} nodes: {median(each):.1f} times as fast (median of {len(each)})")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=["accuracy", "choice", "hub", "total", "times"])
    parser.add_argument("--methods", nargs="+")
    parser.add_argument("--graphs", type=int, default=5)
    parser.add_argument("--sizes", nargs="+", type=int)
    parser.add_argument("--repeats", type=int, help="graphs at each of Coscia's 96 settings")
    parser.add_argument("--seed", type=int, default=2, help="the criterion was designed on 1")
    parser.add_argument("--labelled", type=Path, help="a data folder, for its small real networks")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--limit", type=float, default=10, help="CPU seconds for one call")
    parser.add_argument("--peer-nodes", type=int, default=1000, help="the most for cdlib")
    arguments = parser.parse_args()
    names = arguments.methods or all_names()
    with threadpool_limits(1):
        if arguments.part == "accuracy":
            accuracy(names, arguments.repeats or 10, arguments.workers)
        elif arguments.part == "choice" and arguments.labelled:
            cases = (case[1:] for case in networks(arguments.labelled))
            choice(names, [case for case in cases if case[0].n_nodes <= MOST_LABELLED_NODES])
        elif arguments.part == "choice":
            recipes = ct.generators.coscia_grid(arguments.repeats or 2, arguments.seed)
            choice(names, [recipe.build() for recipe in recipes])
        elif arguments.part == "hub":
            hub(arguments.methods or HUB_METHODS, arguments.sizes or [2000, 8000, 32_000])
        elif arguments.part == "total":
            total(names, arguments.graphs)
        else:
            sizes = sorted(arguments.sizes or [100, 1000, 10_000])
            times(names, sizes, arguments.limit, arguments.peer_nodes)


if __name__ == "__main__":
    main()
