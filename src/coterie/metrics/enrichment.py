"""Which values of an attribute each community has more of than chance explains."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Floats
from coterie.core.graph import Graph
from coterie.core.hierarchy import Hierarchy
from coterie.io.node_values import node_values

if TYPE_CHECKING:
    import pandas as pd


def enrichment(result: Any, attribute: Any, *, encoding: str = "utf-8") -> "pd.DataFrame":
    """The work of `Result.enrichment`.

    The population is the N nodes that have any value. If K of them have this one, and a community
    holds n of them, then p is the chance of at least `count` in n draws without replacement.
    """
    import pandas as pd
    from scipy.stats import hypergeom

    result = replace(result, draws=None).cut() if isinstance(result, Hierarchy) else result
    graph = result.graph or Graph(result.nodes, csr_array((len(result.nodes),) * 2))
    values, holders, notes = node_values(attribute, graph, encoding)
    has_value = np.diff(holders.indptr) > 0
    members = result.membership
    population, draws, totals = has_value.sum(), has_value @ members, holders.sum(axis=0)
    counts = (members.T @ holders).tocoo()
    ranks, columns = counts.coords
    # Small communities repeat the same few tests, and each takes SciPy a while.
    cases, case_of = np.unique(
        np.array([counts.data, totals[columns], draws[ranks]], np.int64),
        axis=1,
        return_inverse=True,
    )
    p_values = hypergeom.sf(cases[0] - 1, population, cases[1], cases[2])[case_of.ravel()]
    expected = draws[ranks] * totals[columns] / population
    frame = pd.DataFrame(
        {
            "community": result.numbers[ranks],
            "value": pd.Series(values).take(columns).reset_index(drop=True),
            "count": counts.data.astype(np.int64),
            "expected": expected,
            "p_value": p_values,
            "q_value": q_values(p_values, int(np.count_nonzero(draws)) * len(values)),
        }
    )
    order = np.lexsort((columns, -surprise(counts.data, expected), p_values, ranks))
    frame = frame.take(order).reset_index(drop=True)
    frame.attrs = {"population": int(population), "notes": notes}
    return frame


def surprise(count: Any, expected: Any) -> Any:
    """count x ln(count / expected), which ranks the tests whose p is too small for a float."""
    return count * np.log(count / expected)


def q_values(p_values: Floats, n_tests: int) -> Floats:
    """Benjamini and Hochberg's (1995) adjustment. The tests that are not listed have p = 1."""
    order = np.argsort(p_values, kind="stable")
    scaled = p_values[order] * n_tests / np.arange(1, len(order) + 1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1].clip(max=1)
    return adjusted
