"""How a result differs from the `previous` one, for its page."""

from collections.abc import Iterable

import numpy as np

from coterie.core.changes import NO_COMMUNITY, Changes, Previous
from coterie.core.strings import listed
from coterie.report.attributes import Categories
from coterie.report.statement import Facts


def change_facts(changes: Changes | None) -> Facts:
    if changes is None:
        return []
    nodes = {name: getattr(changes, name) for name in ("stayed", "moved", "arrived", "left")}
    events = {name: len(getattr(changes, name)) for name in ("born", "died", "split", "merged")}
    return [
        (
            "Since previous",
            f"Nodes: {_counts(nodes)}. Communities: {_counts(events) or 'the same'}.",
        )
    ]


def origins(changes: Changes) -> dict[int, str]:
    """What happened to each community, for those that do not simply carry on."""
    texts = dict.fromkeys(changes.born, "new")
    for whole, parts in changes.split.items():
        others = [part for part in parts if part != whole]
        texts |= dict.fromkeys(others, f"split from #{whole}") | {whole: f"lost {_numbers(others)}"}
    return texts | {
        whole: f"merged from {_numbers(parts)}" for whole, parts in changes.merged.items()
    }


def previous_categories(previous: Previous) -> Categories:
    """The earlier communities as an attribute of the nodes."""
    labels = previous.labels
    codes = np.where(labels == NO_COMMUNITY, 0, np.searchsorted(previous.numbers, labels) + 1)
    values = ["(none)", *(f"#{number}" for number in previous.numbers)]
    return Categories("previous community", values, codes)


def _numbers(numbers: Iterable[int]) -> str:
    return ", ".join(f"#{number}" for number in numbers)


def _counts(counts: dict[str, int]) -> str:
    return listed(*(count and f"{count:,} {name}" for name, count in counts.items()))
