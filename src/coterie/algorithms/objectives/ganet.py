"""GA-Net, a genetic algorithm."""

import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.shared.genetic import evolve
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.parameter import Parameter


@algorithm(
    output="partition",
    weighted=True,
    citation="Pizzuti (2008), Parallel Problem Solving from Nature X",
    parameters={
        "exponent": Parameter(
            float, "how much density counts", grid=(1.0, 1.5, 2.0), above=0, at_most=20
        ),
        "population": Parameter(int, "the number of genomes", default=300, at_least=2),
        "generations": Parameter(int, "the number of generations", default=30, at_least=1),
    },
)
def ganet(
    adjacency: csr_array,
    rng: np.random.Generator,
    exponent: float,
    population: int,
    generations: int,
) -> Ints:
    """Breed partitions in which each node follows one neighbour, for dense communities."""
    return evolve(adjacency, rng, exponent=exponent, population=population, generations=generations)
