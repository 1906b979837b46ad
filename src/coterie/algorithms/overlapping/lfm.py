import numpy as np
from scipy.sparse import csr_array

from coterie.algorithms.overlapping._group import Group, alpha_parameter, climb, cover_from_seeds
from coterie.core.arrays import Ints
from coterie.core.method import algorithm
from coterie.core.numerics.units import in_mean_edges


@algorithm(
    output="cover",
    weighted=True,
    traits=["overlapping"],
    parameters={"alpha": alpha_parameter(0.8, 1.0, 1.2, 1.5)},
    citation="Lancichinetti, Fortunato and Kertész (2009), New Journal of Physics 11:033015",
)
def lfm(adjacency: csr_array, rng: np.random.Generator, alpha: float) -> list[Ints]:
    """Grow the natural community of one uncovered node after another, by local fitness."""
    group = Group.on(in_mean_edges(adjacency))
    seeds = rng.permutation(adjacency.shape[0])
    return cover_from_seeds(group, seeds, lambda _: climb(group, alpha, sheds=True))
