"""The graphs that the default method is measured on: labelled, planted and random."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.neighbors import kneighbors_graph

import coterie as ct
from coterie import generators
from coterie.io import read_groups

# Networks of other kinds, as plain graphs. None is a version of a labelled network.
FLATTENED = {
    "two-mode": "southern_women zoo house_votes_1984 olympics_list_words cora_words classic3",
    "features": "acm blogcatalog",
    "signed": "gahuku_gama sampson senate109 sp_stocks_2008",
    "multilayer": "aucs highschool twitter_olympics aminer",
}
# Groups at each level, subgroup size, and link chances from outside to inside.
NESTED_MODELS = [
    ((3, 4), 25, (0.01, 0.1, 0.5)),
    ((2, 2), 40, (0.01, 0.1, 0.4)),
    ((5, 3), 30, (0.004, 0.06, 0.4)),
    ((2, 3, 3), 25, (0.003, 0.025, 0.12, 0.6)),
    ((3, 3, 3), 30, (0.002, 0.015, 0.1, 0.6)),
    ((4, 2, 4), 40, (0.0005, 0.008, 0.07, 0.4)),
]


class Case(NamedTuple):
    name: str
    graph: ct.Graph
    truth: ct.Partition | ct.Cover  # of some or all of the nodes


def halves(cases: Iterable[Case]) -> dict[str, list[Case]]:
    """Every other case by size. Constants are chosen on the first half only."""
    ordered = sorted(cases, key=lambda case: case.graph.n_nodes)
    return {"tuning": ordered[::2], "held out": ordered[1::2]}


def networks(data: Path) -> Iterator[Case]:
    return networks_in(data / "labelled")


def networks_in(folder: Path) -> Iterator[Case]:
    """Each NAME.edges.tsv with its NAME.labels.tsv, or those marked `scored` in index.tsv."""
    names = sorted(path.name.removesuffix(".edges.tsv") for path in folder.glob("*.edges.tsv"))
    if (folder / "index.tsv").exists():
        names = pd.read_csv(folder / "index.tsv", sep="\t").query("scored == 'yes'")["name"]
    return (_read(folder, name) for name in names)


def complexes(data: Path) -> Iterator[Case]:
    for name in ("collins", "human_pips", "krogancore"):
        yield _read(data / "kinds" / "complexes", name)


def flattened(data: Path) -> Iterator[Case]:
    """Without modes, features, negative edges or layers."""
    for kind, names in FLATTENED.items():
        for name in names.split():
            path = data / "kinds" / kind / name
            edges = pd.read_csv(f"{path}.edges.tsv", sep="\t", dtype={"source": str, "target": str})
            edges = edges.query("weight > 0") if "weight" in edges else edges[["source", "target"]]
            graph = ct.read(edges, format="edges")
            groups = pd.read_csv(f"{path}.labels.tsv", sep="\t", dtype=str)
            groups = groups[groups["node"].isin(set(graph.nodes))]
            yield Case(name, graph, ct.Partition.of(groups["node"], groups["group"]))


def points(data: Path) -> Iterator[Case]:
    for path in sorted((data / "kinds" / "points").glob("*.points.npy")):
        name = path.name.removesuffix(".points.npy")
        groups = pd.read_csv(path.with_name(f"{name}.labels.tsv"), sep="\t")
        if name == "other_hdbscan":  # its group 0 is noise
            groups = groups.query("group != 0")
        truth = ct.Partition.of(groups["node"].tolist(), groups["group"])
        yield Case(name, ct.read(neighbour_graph(np.load(path))), truth)


def _read(folder: Path, name: str) -> Case:
    graph = ct.read(folder / f"{name}.edges.tsv")
    return Case(name, graph, read_groups(folder / f"{name}.labels.tsv", graph))


def neighbour_graph(rows: np.ndarray) -> csr_array:
    nearest = kneighbors_graph(rows, 15)
    return csr_array(nearest.maximum(nearest.T))


def largest_component(case: Case) -> Case:
    """Of a case whose nodes are all labelled."""
    name, graph, truth = case
    kept = np.flatnonzero(graph.components == np.bincount(graph.components).argmax())
    names = [graph.nodes[node] for node in kept]
    groups = truth.labels[[truth.nodes.positions[node] for node in names]]
    component = ct.Graph(type(graph.nodes)(names), graph.adjacency[kept][:, kept])
    return Case(name, component, ct.Partition.of(names, groups))


def planted_levels(shape, size, chances, unequal: bool, seed: int):
    """A graph from a row of `NESTED_MODELS`, and its partition at each level."""
    rng = np.random.default_rng(seed)

    def sizes(shape: tuple[int, ...]):
        if not shape:
            return int(rng.integers(0.6 * size, 2 * size)) if unequal else size
        count = rng.integers(2, shape[0] + 2) if unequal else shape[0]
        return [sizes(shape[1:]) for _ in range(count)]

    return generators.nested_sbm(sizes(shape), chances[1:], chances[0], seed=seed)


def _power_law(n: int, seed: int) -> nx.Graph:
    degrees = (3 * (1 + np.random.default_rng(seed).pareto(1.5, n))).astype(int).clip(max=n // 4)
    degrees[0] += degrees.sum() % 2
    return nx.Graph(nx.configuration_model(degrees.tolist(), seed=seed))


def _giant(graph: nx.Graph) -> nx.Graph:
    return graph.subgraph(max(nx.connected_components(graph), key=len))


def _normal(seed: int, *shape: int) -> np.ndarray:
    return np.random.default_rng(seed).normal(size=shape)


def _projection(n: int, seed: int) -> np.ndarray:
    """Each node is in four of n / 2 events, on average."""
    members = 1.0 * (np.random.default_rng(seed).random((n, n // 2)) < 8 / n)
    return members @ members.T


NOISE: dict[str, Callable[[int, int], object]] = {
    "Erdős–Rényi, degree 8": lambda n, seed: nx.gnm_random_graph(n, 4 * n, seed),
    "Erdős–Rényi, degree 2.5": lambda n, seed: nx.gnm_random_graph(n, 5 * n // 4, seed),
    "Erdős–Rényi, degree 1.5": lambda n, seed: nx.gnm_random_graph(n, 3 * n // 4, seed),
    "Erdős–Rényi, degree 1": lambda n, seed: nx.gnm_random_graph(n, n // 2, seed),
    "Giant component, degree 1.5": lambda n, seed: _giant(nx.gnm_random_graph(n, 3 * n // 4, seed)),
    "Uniform random tree": lambda n, seed: nx.random_labeled_tree(n, seed=seed),
    "Power-law degrees": _power_law,
    "Barabási–Albert": lambda n, seed: nx.barabasi_albert_graph(n, 3, seed),
    "Neighbours in a 30-dimensional blob": lambda n, seed: neighbour_graph(_normal(seed, n, 30)),
    "Projection of a two-mode graph": _projection,
    "Positive correlations": lambda n, seed: np.corrcoef(_normal(seed, n, 100)).clip(0),
    "Absolute correlations": lambda n, seed: abs(np.corrcoef(_normal(seed, n, 100))),
}
