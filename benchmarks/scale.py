"""The pipelines on large graphs, and skip-gram beside gensim's.

python -m benchmarks.scale large [--nodes 100000] [--methods ppmi+average peer:paris]
python -m benchmarks.scale routes [--nodes 3000] [--methods ppmi+average]
python -m benchmarks.scale skip-gram [--nodes 10000]
"""

import argparse
from functools import partial
from time import process_time

import numpy as np

import coterie as ct
from benchmarks.contenders import answer, lfr, measured
from coterie.embeddings.shared.corpus import Corpus, corpus_of_walks, plain_walker
from coterie.embeddings.shared.skip_gram import skip_gram, starting_vectors

MU = 0.3
TARGETS = ("ppmi+average", "node2vec+ward", "peer:paris")
BOTH_ROUTES = (
    "ppmi(refine=True)+average",
    "ppmi(refine=False)+average",
    "ppmi+complete",
    "overlap(refine=True)+average",
    "adamic_adar+genie",
    "k_step(refine=True)+average",
    "spectral(ppmi)+ward",
    "laplacian_eigenmaps+ward",
    "hope+ward",
    "node2vec+ward",
    "node2vec+average",
    "node2vec+genie",
)
DIM, WINDOW, NEGATIVES = 64, 5, 5


def timed(call):
    """The call's value, and its cost in words."""
    start = process_time()
    value, seconds, megabytes = measured(call)
    return value, f"{seconds:7.1f} s {process_time() - start:7.1f} CPU s {megabytes / 1e3:5.2f} GB"


def large(arguments):
    graph, truth = lfr(arguments.nodes or 100_000, MU)
    print(f"{graph}, k = {truth.k}")
    small = lfr(2500, MU)[0]
    for method in arguments.methods or TARGETS:
        if method.startswith("peer:"):
            run = partial(answer, method.removeprefix("peer:"), graph)
        else:
            ct.hierarchy(small, method, k=2, route="sparse")  # compiles
            run = partial(ct.hierarchy, graph, method, k=truth.k)
        tree, cost = timed(run)
        print(f"{method:<36} ARI {ct.metrics.ari(tree.cut(truth.k), truth):.3f} {cost}", flush=True)


def routes(arguments):
    n, k = arguments.nodes or 3000, 10
    blocks = ct.generators.sbm(n=n, k=k, p_in=10 * k / n, p_out=6 / n, seed=0)
    print(f"{'ARI':<36} LFR: exact, sparse; block model: exact, sparse")
    graphs = lfr(n, MU), blocks
    for method in arguments.methods or BOTH_ROUTES:
        scores = [
            ct.metrics.ari(ct.detect(graph, method, k=truth.k, route=route), truth)
            for graph, truth in graphs
            for route in ("exact", "sparse")
        ]
        print(f"{method:<36}", *(f"{score:6.3f}" for score in scores), flush=True)


def against_gensim(arguments):
    from gensim.models import Word2Vec

    graph, truth = lfr(arguments.nodes or 10_000, 0.5)  # hard enough for accuracy to differ
    n, rng = graph.n_nodes, np.random.default_rng(0)
    made = corpus_of_walks(plain_walker(graph.adjacency), n, rng, 10, 40)
    chunks = list(made.chunks())
    sentences = np.vstack(chunks).tolist()
    model = Word2Vec(
        vector_size=DIM, window=WINDOW, negative=NEGATIVES, sg=1, sample=0, min_count=1, workers=2
    )
    model.build_vocab(sentences)

    def ours(chunks=chunks):
        corpus, vectors = Corpus(lambda: iter(chunks), made.visits), starting_vectors(n, DIM, rng)
        return skip_gram(corpus, vectors, rng, window=WINDOW, negatives=NEGATIVES)

    def gensim():
        model.train(sentences, total_examples=len(sentences), epochs=1)
        return model.wv[list(range(n))]

    ours([chunks[0][:1]])  # compiles
    print(f"{made.visits.sum():,.0f} tokens")
    for name, train in {"coterie": ours, "gensim": gensim}.items():
        vectors, cost = timed(train)
        found = ct.detect(graph, ct.pipeline(embedding=vectors, route="sparse"), k=truth.k)
        print(f"{name:<10} ARI {ct.metrics.ari(found, truth):.3f} {cost}", flush=True)


if __name__ == "__main__":
    commands = {"large": large, "routes": routes, "skip-gram": against_gensim}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    parser.add_argument("--nodes", type=int)
    parser.add_argument("--methods", nargs="+")
    arguments = parser.parse_args()
    commands[arguments.command](arguments)
