"""The default method and its peers behind one interface, and how a run is measured."""

import ctypes
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

import igraph
import numpy as np
from scipy.sparse import csr_matrix, triu

import coterie as ct
from coterie.algorithms.shared.agglomeration import merges_of
from coterie.core.trees import Tree, completed

# Mean degree 20, exponents 2 and 1.
LFR = {"mean_degree": 20, "max_degree": 100, "min_size": 20, "max_size": 500}


@dataclass(frozen=True)
class Contender:
    """Only `run` is timed: each method starts from the graph in its own library's form."""

    convert: Callable[[ct.Graph], Any]
    run: Callable[[Any, int], Any]
    result: Callable[[ct.Graph, Any], ct.Partition | ct.Hierarchy]
    max_nodes: float = np.inf


def as_igraph(graph: ct.Graph) -> igraph.Graph:
    edges = triu(graph.adjacency).tocoo()
    converted = igraph.Graph(graph.n_nodes, np.column_stack([edges.row, edges.col]))
    if graph.weighted:
        converted.es["weight"] = edges.data
    return converted


def as_networkit(graph: ct.Graph) -> Any:
    import networkit

    edges = triu(graph.adjacency).tocoo()
    ends = edges.row.astype(np.uint64), edges.col.astype(np.uint64)
    rows = (edges.data, ends) if graph.weighted else ends
    return networkit.GraphFromCoo(rows, n=graph.n_nodes, weighted=graph.weighted)


def in_igraph(call: Callable[[igraph.Graph, str | None], Any]) -> Callable[[Any, int], Any]:
    def run(graph: igraph.Graph, seed: int) -> Any:
        random.seed(seed)
        return call(graph, "weight" if graph.is_weighted() else None)

    return run


def plm(graph: Any, seed: int) -> Any:
    import networkit

    networkit.setNumberOfThreads(2)
    networkit.setSeed(seed, True)
    return networkit.community.PLM(graph).run().getPartition()


def paris(matrix: csr_matrix, seed: int) -> np.ndarray:
    from sknetwork.hierarchy import Paris

    return Paris(reorder=False).fit_transform(matrix)


def from_paris(graph: ct.Graph, linkage: np.ndarray) -> ct.Hierarchy:
    # Paris's own ordering by height can put a merge before its children when rounding ties them.
    n = graph.n_nodes
    leaves, heights = list(range(n)), [0.0] * n
    for first, second, height, _ in linkage.tolist():
        leaves.append(leaves[int(first)])
        heights.append(max(height, heights[int(first)], heights[int(second)]))
    links = np.array(leaves)[linkage[np.argsort(heights[n:], kind="stable"), :2].astype(int)]
    return from_merges(graph, merges_of(links, n))


def from_membership(graph: ct.Graph, found: Any) -> ct.Partition:
    return ct.Partition.of(graph.nodes, found.membership)


def from_merges(graph: ct.Graph, merges: Any) -> ct.Hierarchy:
    n = graph.n_nodes
    return ct.Hierarchy(graph, *completed(Tree(np.array(merges)), n, np.arange(n)))


CONTENDERS = {
    "nested": Contender(
        lambda graph: graph,
        lambda graph, seed: ct.hierarchy(graph, seed=seed),
        lambda _, tree: tree,
    ),
    "leiden": Contender(
        as_igraph,
        in_igraph(lambda graph, weights: graph.community_leiden("modularity", weights)),
        from_membership,
    ),
    "infomap": Contender(
        as_igraph,
        in_igraph(lambda graph, weights: graph.community_infomap(weights, trials=1)),
        from_membership,
    ),
    "plm": Contender(
        as_networkit, plm, lambda graph, found: ct.Partition.of(graph.nodes, found.getVector())
    ),
    "paris": Contender(lambda graph: csr_matrix(graph.adjacency), paris, from_paris, 100_000),
    "walktrap": Contender(
        as_igraph,
        in_igraph(lambda graph, weights: graph.community_walktrap(weights).merges),
        from_merges,
        8_000,
    ),
}


def answer(name: str, graph: ct.Graph, seed: int = 0) -> Any:
    contender = CONTENDERS[name]
    return contender.result(graph, contender.run(contender.convert(graph), seed))


def flat_answer(name: str, graph: ct.Graph, seed: int = 0) -> ct.Partition:
    """What a user gets who does not give k."""
    result = answer(name, graph, seed)
    return result.cut() if isinstance(result, ct.Hierarchy) else result


def measured(call: Callable[[], Any]) -> tuple[Any, float, float]:
    """The call's value, its seconds, and the peak megabytes that it added (Linux only)."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before, start = _megabytes("VmRSS"), perf_counter()
    value = call()
    return value, perf_counter() - start, _megabytes("VmHWM") - before


def _megabytes(field: str) -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6


def lfr(n: int, mu: float, generator: str = "coterie") -> tuple[ct.Graph, ct.Partition]:
    """An LFR graph whose communities have 20 to 500 nodes, or at most a tenth of them all."""
    largest = min(LFR["max_size"], n // 10)
    if generator == "coterie":
        return ct.generators.lfr(n=n, mu=mu, seed=1, **LFR | {"max_size": largest})
    import networkit

    networkit.setNumberOfThreads(1)
    networkit.setSeed(1, False)
    maker = networkit.generators.LFRGenerator(n)
    maker.generatePowerlawDegreeSequence(LFR["mean_degree"], LFR["max_degree"], -2)
    maker.generatePowerlawCommunitySizeSequence(LFR["min_size"], largest, -1)
    maker.setMu(mu)
    graph = ct.read(networkit.algebraic.adjacencyMatrix(maker.generate()))
    return graph, ct.Partition.of(graph.nodes, maker.getPartition().getVector())
