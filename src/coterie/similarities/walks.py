"""Measures of where random walks lead."""

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.errors import MethodError
from coterie.core.numerics.csr import node_strengths, transitions, with_weights
from coterie.core.numerics.device import assign_at, entrywise, namespace, on_host
from coterie.core.numerics.pairs import PairDistances
from coterie.core.parameter import Parameter
from coterie.similarities.algebra import polynomial, resolvent, row_slices
from coterie.similarities.partners import SERIES_POWERS, Partners, strongest_partners
from coterie.similarities.similarity import Similarity

WALKING_ON = "the chance of walking on, and not returning to the start"
LOCAL_STEPS = 5


def _steps(default: int) -> Parameter:
    return Parameter(int, "the length of the walks", default=default, at_least=1, at_most=1000)


def _arrivals(adjacency: csr_array, coefficients: Floats) -> tuple[Partners, Floats]:
    """The chances of walks to the row's node from its partners, and the nodes' shares of weight."""
    strengths = node_strengths(adjacency)
    backwards = with_weights(adjacency, adjacency.data / strengths[adjacency.indices])
    shares = np.maximum(strengths / (strengths.sum() or 1), 1e-30).astype(np.float32)
    return strongest_partners(backwards, coefficients), shares


def _both_ways(adjacency: csr_array, coefficients: Floats) -> PairDistances:
    """The mean of the two directions, one of which follows from the other."""
    found, shares = _arrivals(adjacency, coefficients)
    found.values[:] *= (1 + shares[found.columns] / shares[:, None]) / 2
    return PairDistances.of_similarity(found.symmetric())


def _sparse_k_step(adjacency: csr_array, *, steps: int) -> PairDistances:
    return _both_ways(adjacency, np.r_[np.zeros(steps - 1), 1.0])


def _too_far(adjacency: csr_array, *, steps: int) -> str:
    return f"k_step has no sparse form past {LOCAL_STEPS} steps." if steps > LOCAL_STEPS else ""


@Similarity.declare(
    citation="Fortunato (2010), Physics Reports 486",
    parameters={"steps": _steps(3)},
    sparse=_sparse_k_step,
    obstacle=_too_far,
)
def k_step(adjacency: csr_array, *, steps: int) -> Floats:
    """The chance that a walk from the row's node is at the column's after exactly `steps` steps.

    Examples:
        >>> import coterie as ct
        >>> ct.similarities.k_step([(0, 1), (1, 2), (2, 3)], steps=2)[0].round(2).tolist()
        [0.5, 0.0, 0.5, 0.0]
    """
    return polynomial(transitions(adjacency), np.r_[np.zeros(steps), 1.0])


def _sparse_rooted_pagerank(adjacency: csr_array, *, continuation: float) -> PairDistances:
    return _both_ways(adjacency, (1 - continuation) * continuation**SERIES_POWERS)


@Similarity.declare(
    citation="Page et al. (1999); Ou, Cui, Pei, Zhang and Zhu (2016), KDD",
    parameters={"continuation": Parameter(float, WALKING_ON, default=0.7, at_least=0, below=1)},
    sparse=_sparse_rooted_pagerank,
)
def rooted_pagerank(adjacency: csr_array, *, continuation: float) -> Floats:
    """The share of time spent at the column's node by a walk that keeps returning to the row's.

    Examples:
        >>> import coterie as ct
        >>> ct.similarities.rooted_pagerank([(0, 1), (1, 2), (2, 3)])[0].round(2).tolist()
        [0.42, 0.35, 0.16, 0.06]
    """
    visits = resolvent(transitions(adjacency), continuation)
    if visits is None:
        raise MethodError("continuation of rooted_pagerank is too near 1. Use 0.9999 or less.")
    visits *= 1 - continuation
    return visits


def _visits(continuation: float, steps: int) -> Floats:
    """A walker is `length` steps out once on its first trip, and again after each return."""
    lengths = np.arange(steps + 1)
    return continuation**lengths * (1 + (1 - continuation) * (steps - lengths))


def _sparse_ppmi(adjacency: csr_array, *, continuation: float, steps: int) -> PairDistances:
    visits = _visits(continuation, steps)[1:]
    found, shares = _arrivals(adjacency, visits / visits.sum())
    away = np.maximum(1 - found.diagonal, 1e-6)
    scales = np.sqrt(shares @ away) / away
    for rows in row_slices(len(shares)):
        columns, odds = found.columns[rows], found.values[rows] / shares[rows, None]
        # Visits that the beam search dropped are assumed to follow the stationary distribution.
        lost = np.maximum(away[rows] - (odds * shares[columns]).sum(axis=1), 0)
        pmi = _positive_pmi(odds + lost[:, None], scales[rows, None], scales[columns])
        found.values[rows] = np.where(odds > 0, pmi, 0)
    return PairDistances.of_similarity(found.symmetric())


@Similarity.declare(
    citation="Cao, Lu and Xu (2016), AAAI",
    parameters={
        "continuation": Parameter(float, WALKING_ON, default=1.0, above=0, at_most=1),
        "steps": _steps(40),
    },
    sparse=_sparse_ppmi,
)
def ppmi(adjacency: csr_array, *, continuation: float, steps: int) -> Floats:
    """The log of how much more often than by chance two nodes meet on a walk, or else 0.

    Walks start from nodes in proportion to their strengths, which makes the matrix symmetric.

    Examples:
        >>> import coterie as ct
        >>> ct.similarities.ppmi([(0, 1), (1, 2), (2, 3)], steps=1)[0].round(2).tolist()
        [0.0, 1.1, 0.0, 0.0]
    """
    cooccurrences = polynomial(transitions(adjacency), _visits(continuation, steps))
    strengths = node_strengths(adjacency)
    cooccurrences *= (strengths / (strengths.max() or 1))[:, None]
    cooccurrences = assign_at(cooccurrences, np.diag_indices(len(strengths)), 0)
    totals = on_host(cooccurrences.sum(axis=1))
    scales = np.divide(np.sqrt(totals.sum()), totals, out=np.zeros(len(totals)), where=totals > 0)
    return entrywise(_positive_pmi, cooccurrences, scales)


def _positive_pmi(cooccurrences: Floats, first_scales: Floats, second_scales: Floats) -> Floats:
    xp = namespace(cooccurrences)
    return xp.log(xp.maximum(cooccurrences * first_scales * second_scales, 1))
