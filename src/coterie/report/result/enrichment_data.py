"""The values that communities have more of than chance explains, for a result's page."""

from pathlib import PurePath
from typing import Any

import pandas as pd

from coterie.core.cover import Cover
from coterie.core.partition import Partition
from coterie.metrics.enrichment import SIGNIFICANT
from coterie.report.arrangement import Arrangement
from coterie.report.categories import Categories
from coterie.report.display_names import abbreviations

MOST_TESTED = 20  # a table of features can have thousands of columns


def enrichment_by_title(arrangement: Arrangement, found: list[Categories]) -> dict[str, Any]:
    """For the first attributes that group nodes: the tests of the result, and of each level."""
    tested = [each for each in found if each.are_groups][:MOST_TESTED]
    results: dict[int | str, Partition | Cover] = {"opening": arrangement.result}
    if tested and arrangement.tree is not None:
        unrated = arrangement.tree.without_confidence()
        results |= {k: unrated.cut(k) for k in unrated.levels}
    return {
        each.title: {key: _significant(_tests(result, each)) for key, result in results.items()}
        for each in tested
    }


def asked_enrichment(arrangement: Arrangement) -> dict[str, Any] | None:
    """The tests that `--enrichment` asked for, such as those of a file of gene sets."""
    for source, tests in (arrangement.content.enrichment or {}).items():
        columns = arrangement.graph.attributes
        title = source if columns is not None and source in columns else PurePath(source).name
        return {"title": title, "tests": _significant(tests)}
    return None


def _tests(result: Partition | Cover, attribute: Categories) -> pd.DataFrame:
    return result.enrichment(
        [attribute.values[code] if code else None for code in attribute.codes.tolist()]
    )


def _significant(tests: pd.DataFrame) -> dict[str, Any]:
    tests = tests[tests["q_value"] < SIGNIFICANT]
    values = list(map(str, tests["value"]))
    numbers = {
        title: tests[title].to_numpy() for title in ("community", "count", "expected", "q_value")
    }
    return numbers | {"value": values, "short": abbreviations(values, 26)}
