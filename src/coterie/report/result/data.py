"""What a result's page is given. Nodes are known there by their places in the arrangement.

The browser cuts the tree and measures the communities itself, so every k costs nothing here.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import triu

from coterie.core.arrays import Ints
from coterie.core.cover import Cover
from coterie.core.hierarchy import Hierarchy
from coterie.core.partition import Partition
from coterie.io.content import name_texts
from coterie.io.writers.delimited import name_cell
from coterie.report import palette
from coterie.report.arrangement import MOST_BUBBLES, Arrangement

MOST_DRAWN_LABELS = 4_000_000  # beyond it, only the levels are rated, and that is done here
CONFIDENCE_STEPS = 200
MOST_NUMBERS = 20  # a numeric attribute with more values is split into ranges


def page_data(arrangement: Arrangement) -> dict[str, Any]:
    graph, order = arrangement.content.needed_graph(), arrangement.order
    names, points = name_texts(graph.nodes), arrangement.points().astype(np.float32)
    columns = {} if graph.attributes is None else graph.attributes
    tree = arrangement.content.tree
    return {
        "names": names,
        "cells": {row: cell for row, name in enumerate(names) if (cell := name_cell(name)) != name},
        "rows": order,
        "ranks": np.argsort(graph.nodes.order)[order],
        "components": (graph if tree is None else tree.analysed).components[order],
        "edges": _edges(arrangement),
        "x": points[:, 0],
        "y": points[:, 1],
        "mostBubbles": MOST_BUBBLES if arrangement.is_large else None,
        "colours": palette.COLOURS,
        "shapes": palette.STYLE_SHAPES,
        "confidenceSteps": CONFIDENCE_STEPS,
        "attributes": [
            {"title": str(title), **found}
            for title, values in columns.items()
            if (found := categories(values.iloc[order]))
        ],
        "opening": _opening(arrangement),
        "tree": None if tree is None else _tree(arrangement, tree),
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
    membership = result.membership[arrangement.order]
    membership.sort_indices()
    remark, tag = "", ""
    if content.min_size is not None:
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
        "styles": arrangement.styles[:-1],
        "rating": _rating(result, arrangement.order),
    }


def _tree(arrangement: Arrangement, tree: Hierarchy) -> dict[str, Any]:
    branches, order = arrangement.branches, arrangement.order
    assert branches is not None
    draws, ratings = None, {}
    if tree.draws is not None and tree.draws.size <= MOST_DRAWN_LABELS:
        draws = np.array([pd.factorize(draw[order], sort=True)[0] for draw in tree.draws])
    elif tree.draws is not None:
        ratings = {k: _rating(tree.cut(k), order) for k in tree.levels}
    return {
        "starts": branches.starts,
        "styles": arrangement.branch_styles,
        "levels": tree.levels,
        "best": tree.best_k,
        "tested": tree.verdict is not None,
        "draws": draws,
        "ratings": ratings,
    }


def _rating(result: Partition | Cover, order: Ints) -> dict[str, Any] | None:
    if isinstance(result, Cover) or result.confidence is None:
        return None
    steps = np.floor(result.confidence[order] * CONFIDENCE_STEPS + 1e-9).astype(np.uint8)
    return {"confidence": steps, "stability": result.stability}


def categories(values: pd.Series) -> dict[str, Any] | None:
    """A code for each node, 0 where it has no value. None for what groups nothing, like an ID."""
    if pd.api.types.is_numeric_dtype(values) and values.nunique() > MOST_NUMBERS:
        numbers = values.astype(float).where(np.isfinite)
        fifths = numbers.rank(method="min", pct=True).mul(5).apply(np.ceil)
        ends = numbers.groupby(fifths).agg(["min", "max"])
        ranges = {fifth: f"{low:g} to {high:g}" for fifth, low, high in ends.itertuples()}
        values = fifths.map(ranges)
    texts = values.astype(object).map(_text, na_action="ignore")
    codes, found = pd.factorize(texts, sort=True)
    if not 0 < len(found) < (codes >= 0).sum():
        return None
    return {"codes": codes + 1, "values": ["(no value)", *found]}


def _text(value: Any) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
