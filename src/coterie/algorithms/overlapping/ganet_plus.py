from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._line_graph import (
    edge_numbers,
    line_graph,
    nodes_of_clusters,
    pair_limit,
    require_few_pairs,
)
from coterie.algorithms.shared.genetic import evolve
from coterie.core.arrays import Floats, Ints
from coterie.core.method import algorithm
from coterie.core.numerics.kernel import kernel
from coterie.core.parameter import Parameter


@algorithm(
    output="cover",
    weighted=False,
    traits=["overlapping"],
    parameters={
        "exponent": Parameter(
            float, "higher values favour denser communities", (1.0, 1.5, 2.0), above=0, at_most=10
        ),
        "population": Parameter(int, "the genomes in each generation", default=40, at_least=2),
        "generations": Parameter(int, "the rounds of breeding", default=25, at_least=0),
    },
    citation="Pizzuti (2009), GECCO",
    simplifies="a genome is scored by its clusters on the line graph, not by their nodes.",
    limit=pair_limit(),
    misses_cliques="every edge is in a community, so one between cliques brings in an outsider.",
)
def ganet_plus(adjacency: csr_array) -> Callable[..., list[Ints]]:
    """GA-Net+: a genetic search for clusters of edges, each giving a community of their ends."""
    require_few_pairs(adjacency, "ganet_plus")
    links = line_graph(adjacency, adjacency.data, adjacency.data)
    inner_degrees = partial(_touching_edges, adjacency.indptr, edge_numbers(adjacency))

    def find_cover(
        rng: np.random.Generator, exponent: float, population: int, generations: int
    ) -> list[Ints]:
        labels = evolve(
            links,
            rng,
            exponent=exponent,
            population=population,
            generations=generations,
            inner_degrees=inner_degrees,
        )
        return nodes_of_clusters(adjacency, labels)

    return find_cover


@kernel
def _touching_edges(indptr: Ints, edges: Ints, labels: Ints) -> Floats:
    """How many edges of its own cluster each edge touches, without reading the line graph."""
    touching, counts = np.zeros(labels.shape), np.zeros(labels.shape[1])
    for row in range(len(labels)):
        for node in range(len(indptr) - 1):
            for entry in range(indptr[node], indptr[node + 1]):
                counts[labels[row, edges[entry]]] += 1
            for entry in range(indptr[node], indptr[node + 1]):
                touching[row, edges[entry]] += counts[labels[row, edges[entry]]] - 1
            for entry in range(indptr[node], indptr[node + 1]):
                counts[labels[row, edges[entry]]] = 0
    return touching
