"""The values that communities have more of than chance explains, for a result's page."""

from dataclasses import replace
from typing import Any

import numpy as np

from coterie.core.cover import Cover
from coterie.core.partition import Partition
from coterie.report.arrangement import Arrangement
from coterie.report.attributes import Categories

SIGNIFICANCE = 0.05  # the false discovery rate
MOST_TESTED = 20  # a table of features can have thousands of columns


def enrichment_by_title(arrangement: Arrangement, found: list[Categories]) -> dict[str, Any]:
    """For the first attributes that group nodes: the tests of the result, and of each level."""
    tested = [each for each in found if each.are_groups][:MOST_TESTED]
    results: dict[int | str, Partition | Cover] = {"opening": arrangement.result}
    if tested and arrangement.tree is not None:
        unrated = replace(arrangement.tree, draws=None)
        results |= {k: unrated.cut(k) for k in unrated.levels}
    return {
        each.title: {key: _significant(result, each) for key, result in results.items()}
        for each in tested
    }


def _significant(result: Partition | Cover, attribute: Categories) -> dict[str, np.ndarray]:
    tests = result.enrichment([code or None for code in attribute.codes.tolist()])
    tests = tests[tests["q_value"] < SIGNIFICANCE].drop(columns="p_value")
    return {title: column.to_numpy(float) for title, column in tests.items()}
