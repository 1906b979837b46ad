"""Which values of an attribute each community has more of than chance explains."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import is_covered
from coterie.core.cover import Cover
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.hierarchy import communities_of
from coterie.core.partition import Partition
from coterie.io.groups import node_values

if TYPE_CHECKING:
    import pandas as pd

SIGNIFICANT = 0.05  # the q below which a value may name a community
MOST_ATTRIBUTES = 32  # a wider table holds features, and takes long to test


def enrichment(result: Any, attribute: Any, *, encoding: str = "utf-8") -> "pd.DataFrame":
    """A hypergeometric test of each value in each community. See `Result.enrichment`.

    The population is the N nodes that have any value. If K of them have this one, and a community
    holds n of them, then p is the chance of at least `count` in n draws without replacement.
    """
    import pandas as pd
    from scipy.stats import false_discovery_control, hypergeom

    result = communities_of(result)
    graph = result.graph or Graph(result.nodes, csr_array((len(result.nodes),) * 2))
    values, holders, notes = node_values(attribute, graph, encoding)
    has_value = is_covered(holders)
    members = result.membership
    population, sizes, totals = has_value.sum(), has_value @ members, holders.sum(axis=0)
    counts = (members.T @ holders).tocoo()
    ranks, columns = counts.coords
    # Small communities repeat the same few tests, and each takes SciPy a while.
    cases, case_of = np.unique(
        np.array([counts.data, totals[columns], sizes[ranks]], np.int64),
        axis=1,
        return_inverse=True,
    )
    p_values = hypergeom.sf(cases[0] - 1, population, cases[1], cases[2])[case_of.ravel()]
    expected = sizes[ranks] * totals[columns] / population
    # Pairs that never occur are not listed, but count as tests with p = 1.
    n_tests = int(np.count_nonzero(sizes)) * len(values)
    q_values = false_discovery_control(p_values) * (n_tests / max(len(p_values), 1))
    frame = pd.DataFrame(
        {
            "community": result.numbers[ranks],
            "value": pd.Series(values).take(columns).reset_index(drop=True),
            "count": counts.data.astype(np.int64),
            "expected": expected,
            "p_value": p_values,
            "q_value": q_values.clip(max=1),
        }
    )
    order = np.lexsort((columns, -_g_term(counts.data, expected), p_values, ranks))
    frame = frame.take(order).reset_index(drop=True)
    frame.attrs = {"population": int(population), "notes": notes}
    return frame


def _g_term(count: Any, expected: Any) -> Any:
    """count x ln(count / expected), which ranks the tests whose p is too small for a float."""
    return count * np.log(count / expected)


def most_enriched(result: Partition | Cover) -> dict[int, dict[str, Any]]:
    """For each community that has one, its strongest significant value of any node attribute.

    Attributes that are measurements or names are passed over. Each of the others is tested at an
    equal share of the level `SIGNIFICANT`, so that many attributes find no more in noise than one.
    """
    attributes = None if result.graph is None else result.graph.attributes
    if attributes is None:
        return {}
    tables = {}
    for title in attributes.columns[:MOST_ATTRIBUTES]:
        with suppress(InputError, TypeError):  # measurements, no values, or unhashable ones
            if 1 < attributes[title].nunique() <= attributes[title].count() / 2:
                tables[title] = enrichment(result, title)
    return strongest_rows(tables)


def strongest_rows(tables: "Mapping[Any, pd.DataFrame]") -> dict[int, dict[str, Any]]:
    """By community, from a table of `enrichment` for each attribute."""
    rows = [
        {"attribute": title, **row}
        for title, table in tables.items()
        for row in table[table["q_value"] < SIGNIFICANT / len(tables)]
        .drop_duplicates("community")
        .to_dict("records")
    ]
    rows.sort(key=lambda row: (-row["p_value"], _g_term(row["count"], row["expected"])))
    return {row.pop("community"): row for row in rows}
