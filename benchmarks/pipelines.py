"""The pipelines at their defaults: accuracy against targets, warm times, and one large graph.

python -m benchmarks.pipelines battery [--graphs 288] [--methods spectral ppmi+average]
python -m benchmarks.pipelines distances [--methods hope dngr] [--seed 2]
python -m benchmarks.pipelines large [--nodes 20000]

The paper's own tables come from `coterie study run brzozowski2023`.
"""

import argparse
import resource
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import coterie as ct
from coterie.algorithms.pipelines.routes import DirectRoute, EmbeddingRoute, SpectralRoute
from coterie.study.jobs import pipeline_of
from coterie.study.papers.brzozowski import CLASSICAL, GENIES
from coterie.study.papers.subsets import spread_over_grid

TARGETS = {
    "ppmi+average": 0.62,
    "wasserman_faust+ward": 0.59,
    "wasserman_faust+genie(gini=0.1)": 0.51,
    "k_step(steps=3)+ward": 0.60,
    "katz+ward": 0.60,
    "spectral(ppmi)+ward": 0.65,
    "spectral(katz)+ward": 0.65,
    "dngr(dim=6)+ward": 0.58,
    "node2vec(dim=6)+ward": 0.51,
    "deepwalk(dim=6)+ward": 0.51,
    "harp(dim=6)+ward": 0.44,
    "grarep(dim=6)+ward": 0.51,
    "hope(dim=6)+ward": 0.59,
    "graph_factorisation(dim=12)+ward": 0.41,
    "laplacian_eigenmaps+ward": 0.63,
}
UNPUBLISHED = (
    *(
        f"{route}+{linkage}"
        for route in ("katz", "rooted_pagerank")
        for linkage in CLASSICAL + GENIES
    ),
    *(f"{route}+diana" for route in ("wasserman_faust", "k_step(steps=3)", "katz", "ppmi")),
    "spectral(rooted_pagerank)+ward",
    *(f"spectral({inner}, unit_rows=False)+ward" for inner in ("ppmi", "katz")),
)
ROUTES = {"similarity": DirectRoute, "spectral": SpectralRoute, "embedding": EmbeddingRoute}


def chosen(words, methods):
    """Each word is a pipeline, or a kind of route that stands for all such `methods`."""
    picked = []
    for word in words:
        if word in ROUTES:
            picked += [
                each for each in methods if isinstance(pipeline_of(each).route, ROUTES[word])
            ]
        else:
            picked.append(word)
    return tuple(dict.fromkeys(picked))


def battery(arguments):
    methods = chosen(arguments.methods, [*TARGETS, *UNPUBLISHED])
    recipes = spread_over_grid(ct.generators.brzozowski_grid(), 12, 24, arguments.graphs)
    study = {"methods": methods, "true_k": True, "graphs": [{"objects": recipes}]}
    with TemporaryDirectory() as folder:
        ct.study.run(study, path := Path(folder) / "results.sqlite", workers=arguments.workers)
        jobs = ct.study.to_frame(path)
    largest = jobs.n_nodes.max()
    print(f"Mean ARI at the true k on {len(recipes):,} block models; warm CPU ms a graph\n")
    print(row("Method", "ARI", "s.e.", "Target", "ms", f"ms, n={largest}", "Failed", ""))
    for method, own in jobs.groupby("method", sort=False):
        target = TARGETS.get(method)
        times = own.seconds.mean(), own.seconds[own.n_nodes == largest].mean()
        cells = [
            f"{own.ari.mean():.3f}",
            f"{own.ari.sem():.3f}",
            f"{target:.2f}" if target else "",
            *(f"{1000 * seconds:.1f}" for seconds in times),
            (own.status != "ok").sum(),
            "" if not target else "meets target" if own.ari.mean() >= target else "MISSES TARGET",
        ]
        print(row(method, *cells))


def distances(arguments):
    """Each embedding under both distances, on graphs whose degrees vary little, and then much."""
    seed = arguments.seed
    kinds = {
        "block models": [recipe.build() for recipe in ct.generators.brzozowski_grid(1, seed)[::7]],
        "LFR": [ct.generators.lfr(1500, mu, seed=seed) for mu in (0.3, 0.4, 0.5)],
    }
    print(f"Mean ARI at the true k, Euclidean / cosine: ward and average on {', '.join(kinds)}")
    for name in arguments.methods:
        embedder, cells = ct.embeddings.EMBEDDINGS[name], []
        for cases in kinds.values():
            embedded = [(graph, truth, embedder(graph, k=truth.k)) for graph, truth in cases]
            for linkage in ("ward", "average"):
                scores = (_mean_ari(embedded, each, linkage) for each in ("euclidean", "cosine"))
                cells.append("{:.2f} / {:.2f}".format(*scores))
        print(row(f"{name} ({embedder.distance})", *cells), flush=True)


def _mean_ari(embedded, distance, linkage):
    return mean(
        ct.metrics.ari(ct.detect(graph, method, k=truth.k), truth)
        for graph, truth, vectors in embedded
        for method in [ct.pipeline(embedding=vectors, distance=distance, linkage=linkage)]
    )


def large(arguments):
    n, k = arguments.nodes, 20
    graph, truth = ct.generators.sbm(n=n, k=k, p_in=12 * k / n, p_out=4 / n, seed=0)
    wall, cpu = perf_counter(), process_time()
    found = ct.detect(graph, arguments.method, k=k)
    wall, cpu = perf_counter() - wall, process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(
        f"{arguments.method} on {n:,} nodes and {graph.n_edges:,} edges: {peak:.1f} GB at the "
        f"peak, {wall:.0f} s, {cpu:.0f} CPU s, ARI {ct.metrics.ari(found, truth):.3f}"
    )


def row(name, *cells):
    return f"{name:<48}" + "".join(f" {cell:>10}" for cell in cells)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    parsers = {run: commands.add_parser(run.__name__) for run in (battery, distances, large)}
    for run, command in parsers.items():
        command.set_defaults(run=run)
    parsers[battery].add_argument(
        "--methods", nargs="+", default=ROUTES, help=f"pipelines, or {', '.join(ROUTES)}"
    )
    parsers[battery].add_argument("--graphs", type=int, default=2880, help="the size of a sample")
    parsers[battery].add_argument("--workers", type=int, default=2)
    communal = [name for name in ct.embeddings.EMBEDDINGS if name not in ("struc2vec", "graphwave")]
    parsers[distances].add_argument("--methods", nargs="+", default=communal)
    parsers[distances].add_argument(
        "--seed", type=int, default=2, help="the defaults were set on 1"
    )
    parsers[large].add_argument("--nodes", type=int, default=20_000)
    parsers[large].add_argument("--method", default="ppmi+average")
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
