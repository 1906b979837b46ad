"""GA-Net's genetic search for the partition of highest community score.

A genome names one neighbour for each node, and the components of those links are its groups.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from coterie.core import progress
from coterie.core.arrays import Floats, Ints
from coterie.core.numerics.disjoint_sets import set_labels, unite
from coterie.core.numerics.kernel import kernel
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.seeds import State, below, new_state, next_bits, uniform

ELITE_SHARE = 0.1
CROSSOVER_RATE = 0.8
MUTATION_RATE = 0.2


def evolve(
    adjacency: csr_array,
    rng: np.random.Generator,
    *,
    exponent: float,
    population: int,
    generations: int,
    inner_degrees: Callable[[Ints], Floats] | None = None,
) -> Ints:
    """The labels of the fittest genome. A node without neighbours is a group of its own.

    `inner_degrees` is a quicker way, if the graph has one, from rows of labels to each node's
    degree within its group.
    """
    n = adjacency.shape[0]
    require_memory(24.0 * population * n, f"A population of {population:,}", "Lower it.")
    links = adjacency.indptr.astype(np.int32), adjacency.indices.astype(np.int32)
    weights = adjacency.data / adjacency.data.max(initial=1e-300)
    degrees_of = inner_degrees or partial(_inner_degrees, *links, weights)

    def scored(genomes: Ints) -> Floats:
        labels = _decode_genomes(genomes)
        return _community_scores(labels, degrees_of(labels), float(exponent))

    state = new_state(rng)
    genomes = np.empty((population, n), np.int32)
    _draw_genomes(*links, genomes, state)
    fitness = scored(genomes)
    n_elite = max(1, int(ELITE_SHARE * population))
    for _ in progress.track(range(generations), "Evolving"):
        elite = np.argsort(-fitness, kind="stable")[:n_elite]
        wheel = np.cumsum(fitness)
        parents = np.searchsorted(wheel, wheel[-1] * rng.random((population - n_elite, 2)))
        children = _breed(*links, genomes, parents, state)
        genomes = np.concatenate([genomes[elite], children])
        fitness = np.concatenate([fitness[elite], scored(children)])
    return _decode_genomes(genomes[[fitness.argmax()]])[0]


@kernel
def _random_gene(indptr: Ints, indices: Ints, node: int, state: State) -> int:
    degree = indptr[node + 1] - indptr[node]
    return indices[indptr[node] + below(state, degree)] if degree else node


@kernel
def _draw_genomes(indptr: Ints, indices: Ints, genomes: Ints, state: State) -> None:
    for row in range(genomes.shape[0]):
        for node in range(genomes.shape[1]):
            genomes[row, node] = _random_gene(indptr, indices, node, state)


@kernel
def _breed(indptr: Ints, indices: Ints, genomes: Ints, parents: Ints, state: State) -> Ints:
    n = genomes.shape[1]
    children = np.empty((len(parents), n), np.int32)
    for child in range(len(parents)):
        crosses = uniform(state) < CROSSOVER_RATE
        for node in range(n):
            parent = np.int64(next_bits(state) >> np.uint64(63)) if crosses else 0
            children[child, node] = genomes[parents[child, parent], node]
        if uniform(state) < MUTATION_RATE:
            node = below(state, n)
            children[child, node] = _random_gene(indptr, indices, node, state)
    return children


@kernel
def _decode_genomes(genomes: Ints) -> Ints:
    n = genomes.shape[1]
    labels, parents = np.empty(genomes.shape, np.int32), np.empty(n, np.int32)
    for row in range(len(genomes)):
        for node in range(n):
            parents[node] = node
        for node in range(n):
            unite(parents, node, np.int64(genomes[row, node]))  # type: ignore[arg-type]
        groups = set_labels(parents)
        for node in range(n):
            labels[row, node] = groups[node]
    return labels


@kernel
def _inner_degrees(indptr: Ints, indices: Ints, weights: Floats, labels: Ints) -> Floats:
    degrees = np.empty(labels.shape)
    for row in range(len(labels)):
        groups = labels[row]
        for node in range(len(groups)):
            group, inner = groups[node], 0.0
            for edge in range(indptr[node], indptr[node + 1]):
                inner += weights[edge] * (groups[indices[edge]] == group)
            degrees[row, node] = inner
    return degrees


@kernel
def _community_scores(labels: Ints, inner_degrees: Floats, exponent: float) -> Floats:
    """Over all groups, the inner volume times the mean of (inner degree / size) ** exponent."""
    n = labels.shape[1]
    scores, totals = np.empty(len(labels)), np.empty((n, 3))
    # Powers are slow, and most nodes have the inner degree that they had in the last genome.
    bases, raised = np.zeros(n), np.zeros(n)
    for row in range(len(labels)):
        for group in range(n):
            totals[group, 0] = totals[group, 1] = totals[group, 2] = 0.0
        for node in range(n):
            group, inner = labels[row, node], inner_degrees[row, node]
            if inner != bases[node]:
                bases[node], raised[node] = inner, inner**exponent
            totals[group, 0] += 1
            totals[group, 1] += inner
            totals[group, 2] += raised[node]
        scores[row] = 0.0
        for group in range(n):
            size, volume, powers = totals[group, 0], totals[group, 1], totals[group, 2]
            if size:
                scores[row] += volume * powers / size ** (exponent + 1)
    return scores
