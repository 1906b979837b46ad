"""What a result's page is given. Nodes are known there by their places in the arrangement.

The browser cuts the tree and measures the communities itself, so every k costs nothing here.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import triu

from coterie.core.arrays import Ints
from coterie.core.changes import LEAST_OVERLAP, NO_COMMUNITY, Changes, Previous
from coterie.core.cover import Cover
from coterie.core.hierarchy import Hierarchy
from coterie.core.partition import Partition
from coterie.io.content import name_texts
from coterie.io.formats.delimited import name_cell
from coterie.io.readers.node_names import label_column
from coterie.metrics.enrichment import SIGNIFICANT
from coterie.report.arrangement import MOST_BUBBLES, Arrangement
from coterie.report.categories import Categories, attribute_categories
from coterie.report.display_names import abbreviations, node_labels
from coterie.report.result.enrichment_data import MOST_TESTED, asked_enrichment, enrichment_by_title
from coterie.report.summary import UNSURE, is_rated

MOST_DRAWN_LABELS = 4_000_000  # beyond it, only the levels are rated, and that is done here
NAME_WIDTH, VALUE_WIDTH = 20, 26


def page_data(arrangement: Arrangement) -> dict[str, Any]:
    graph, order, tree = arrangement.graph, arrangement.order, arrangement.tree
    points = arrangement.points().astype(np.float32)
    return {
        **_names(arrangement),
        "rows": order,
        "ranks": np.argsort(graph.nodes.order)[order],
        "components": (graph if tree is None else tree.analysed).components[order],
        "edges": _edges(arrangement),
        "ties": _ties(arrangement),
        "modes": graph.modes and {"titles": graph.modes.titles, "sides": graph.modes.sides[order]},
        "x": points[:, 0],
        "y": points[:, 1],
        "mostBubbles": MOST_BUBBLES if arrangement.is_large else None,
        "unsure": UNSURE,
        "mostTested": MOST_TESTED,
        "significance": SIGNIFICANT,
        "askedEnrichment": asked_enrichment(arrangement),
        "attributes": _attributes(arrangement),
        "previous": _previous(arrangement),
        "opening": _opening(arrangement),
        "tree": None if tree is None else _tree(arrangement, tree),
    }


def _names(arrangement: Arrangement) -> dict[str, Any]:
    """By row of the input: the names, and each text that takes a name's place."""
    names, labels = name_texts(arrangement.graph.nodes), node_labels(arrangement.graph)
    cells = {
        title: ["" if value is None else name_cell(str(value)) for value in column.tolist()]
        for title, column in arrangement.content.mode_columns.items()
    }
    return {
        "names": names,
        "labels": _where_changed(labels, names),
        "shortLabels": _where_changed(abbreviations(labels, NAME_WIDTH), labels),
        "nameCells": _where_changed(list(map(name_cell, names)), names),
        "modeCells": cells,
    }


def _where_changed(texts: list[str], originals: list[str]) -> list[str]:
    """With "" for each text that is as it was, which takes no room once it is packed."""
    if texts == originals:
        return []
    return ["" if text == was else text for text, was in zip(texts, originals, strict=True)]


def _attributes(arrangement: Arrangement) -> list[dict[str, Any]]:
    graph, previous = arrangement.graph, arrangement.result.previous
    labels = label_column(graph)
    found = [each for each in attribute_categories(graph) if each.title != labels]
    tests = enrichment_by_title(arrangement, found)
    found += [] if previous is None else [_previous_categories(previous)]
    titles = abbreviations([each.title for each in found], VALUE_WIDTH)
    return [
        {
            "title": each.title,
            "shortTitle": title,
            "values": each.values,
            "codes": each.codes[arrangement.order],
            "areRanges": each.are_ranges,
            "areGroups": each.are_groups,
            "shortValues": each.are_groups and abbreviations(each.values, VALUE_WIDTH),
            "styles": each.are_groups and each.styles,
            "enrichment": tests.get(each.title),
        }
        for each, title in zip(found, titles, strict=True)
    ]


def _previous(arrangement: Arrangement) -> dict[str, Any] | None:
    previous, changes = arrangement.result.previous, arrangement.result.changes
    if previous is None or changes is None:
        return None
    return {
        "labels": previous.labels[arrangement.order],
        "nextNumber": previous.next_number,
        "leastOverlap": LEAST_OVERLAP,
        "origins": _origins(changes),
        "died": changes.died,
    }


def _origins(changes: Changes) -> dict[int, str]:
    """What happened to each community, for those that do not simply carry on."""
    texts = dict.fromkeys(changes.born, "new")
    for whole, parts in changes.split.items():
        others = [part for part in parts if part != whole]
        texts |= dict.fromkeys(others, f"split from #{whole}")
        texts[whole] = "lost " + ", ".join(f"#{part}" for part in others)
    for whole, parts in changes.merged.items():
        texts[whole] = "merged from " + ", ".join(f"#{part}" for part in parts)
    return texts


def _previous_categories(previous: Previous) -> Categories:
    """The earlier communities as an attribute of the nodes."""
    labels = previous.labels
    codes = np.where(labels == NO_COMMUNITY, 0, np.searchsorted(previous.numbers, labels) + 1)
    values = ["(none)", *(f"#{number}" for number in previous.numbers)]
    return Categories("previous community", values, codes)


def _ties(arrangement: Arrangement) -> dict[str, Any]:
    """The edges as they are drawn, where `_edges` lacks their signs or their direction."""
    graph = arrangement.graph
    sizes = abs(graph.adjacency.data if graph.ties is None else graph.ties.weights)
    about = {"directed": graph.directed, "signed": graph.signed, "weighted": (sizes != 1).any()}
    if not (graph.directed or graph.signed):
        return about | {"unit": graph.adjacency.data.max(initial=0)}
    ties = arrangement.ties
    return about | {
        "unit": sizes.max(initial=0),
        "counts": np.bincount(ties.sources, minlength=graph.n_nodes),
        "targets": ties.targets,
        "weights": ties.weights.astype(np.float32),
    }


def _edges(arrangement: Arrangement) -> dict[str, Any]:
    """Each node's later neighbours, as steps from one to the next: small numbers pack well."""
    upper = triu(arrangement.adjacency, format="csr")
    upper.sort_indices()
    counts = np.diff(upper.indptr)
    previous = np.roll(upper.indices, 1)
    previous[upper.indptr[:-1][counts > 0]] = np.flatnonzero(counts)
    weights = upper.data.astype(np.float32) if (upper.data != 1).any() else None
    return {"counts": counts, "steps": upper.indices - previous, "weights": weights}


def _opening(arrangement: Arrangement) -> dict[str, Any]:
    """The result as it was delivered, which need not be a plain cut of the tree."""
    result, content = arrangement.result, arrangement.content
    membership, order = arrangement.membership, arrangement.order
    remark, tag = "", ""
    if content.max_size is not None:
        least = "up" if content.min_size is None else f"from {content.min_size:,}"
        remark, tag = f"with sizes {least} to {content.max_size:,} nodes", "sizes limited"
    elif content.min_size is not None:
        remark, tag = f"with those under {content.min_size:,} nodes folded in", "small ones folded"
    elif result.k != arrangement.k:
        remark, tag = "with unlinked pieces set apart", "pieces apart"
    return {
        "k": arrangement.k,
        "remark": remark,
        "tag": tag,
        "isCover": isinstance(result, Cover),
        "counts": np.diff(membership.indptr),
        "memberships": membership.indices,
        "labels": arrangement.labels,
        "numbers": arrangement.result.numbers,
        "styles": arrangement.styles[:-1],
        "strengths": _strengths(result, order),
        "strays": None if isinstance(result, Cover) else np.asarray(result.strays)[order],
        "rating": _rating(result, order) if is_rated(result, arrangement.tree) else None,
    }


def _strengths(result: Partition | Cover, order: Ints) -> np.ndarray | None:
    """Of each membership, place by place."""
    if isinstance(result, Partition) or result.strengths is None:
        return None
    nodes, columns = result.memberships()
    by_place = np.argsort(np.argsort(order)[nodes], kind="stable")
    return np.ma.compressed(columns["strength"][by_place])


def _tree(arrangement: Arrangement, tree: Hierarchy) -> dict[str, Any]:
    branches, order = arrangement.branches, arrangement.order
    assert branches is not None
    draws, ratings = None, {}
    if tree.samples is not None and is_rated(arrangement.result, tree):
        if tree.samples.size <= MOST_DRAWN_LABELS:
            draws = np.array([pd.factorize(draw[order], sort=True)[0] for draw in tree.samples])
        else:
            ratings = {k: _rating(tree.cut(k), order) for k in tree.levels}
    return {
        "starts": branches.starts,
        "styles": arrangement.branch_styles,
        "levels": tree.levels,
        "best": tree.best_k,
        "tested": tree.verdict is not None,
        "stability": tree.stability or {},
        "draws": draws,
        "ratings": ratings,
    }


def _rating(result: Partition, order: Ints) -> dict[str, Any]:
    """Confidence is a share of a few draws, so it takes few values."""
    values, codes = np.unique(np.asarray(result.confidence)[order], return_inverse=True)
    return {"values": values, "codes": codes, "stability": result.stability}
