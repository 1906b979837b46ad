"""What a comparison's page is given.

Nodes are known there by their places in the consensus. Only the agreed communities have numbers.
"""

from typing import Any

import numpy as np
from scipy.sparse import triu

from coterie.comparison.compared_methods import ComparedMethods
from coterie.core.arrays import Ints
from coterie.report import palette
from coterie.report.arrangement import MOST_NODES, Arrangement, Branches
from coterie.report.comparison import comparison_text
from coterie.report.display_names import abbreviations, short_method_names

MOST_EDGES = 8_000
MOST_SPLITS = 120
LEAST_CUTS = 60  # that the slider offers
METHOD_WIDTHS = {"narrow": 14, "wide": 28}  # in letters, like the next
NAME_WIDTHS = {"short": 12, "long": 60}


def page_data(found: ComparedMethods) -> dict[str, Any]:
    arrangement, methods = Arrangement.of(found.consensus), comparison_text.ordered_methods(found)
    branches, n = arrangement.branches, found.graph.n_nodes
    assert branches is not None
    # Of a large graph, evenly spaced places stand for the rest.
    places = np.linspace(0, n - 1, min(n, MOST_NODES)).round().astype(np.int64)
    shown, cuts = arrangement.order[places], min(n, max(2 * arrangement.k, LEAST_CUTS))
    names = [arrangement.names[place] for place in places]
    return {
        "n": n,
        "names": {kind: abbreviations(names, width) for kind, width in NAME_WIDTHS.items()},
        "places": places,
        "agreed": {
            "labels": found.agreed.labels[shown],
            "sizes": found.agreed.sizes,
            "styles": arrangement.styles,
        },
        "answers": [_answer(found, method, arrangement.styles, shown) for method in methods],
        "ticks": {
            kind: short_method_names(methods, width) for kind, width in METHOD_WIDTHS.items()
        },
        "agreement": found.agreement.loc[methods, methods].to_numpy(np.float32),
        "familySizes": [len(family) for family in found.families],
        "consensus": {
            "k": arrangement.k,
            "starts": branches.starts[:cuts],
            "styles": arrangement.branch_styles[:cuts],
            "heights": found.consensus.heights[::-1][:cuts].astype(np.float32),
            "lines": _dendrogram(branches, found.consensus.heights),
        },
        "disputes": _disputes(found, methods, arrangement),
        "network": None if arrangement.is_large else _network(arrangement),
    }


def _answer(
    found: ComparedMethods, method: str, agreed_styles: Ints, shown: Ints
) -> dict[str, Any]:
    """The largest part of an agreed community takes its colour, and the others its other shades."""
    answer, (counterparts, communities, placements) = found.answers[method], found.matchings[method]
    order = np.argsort(counterparts, kind="stable")
    ranks = np.empty(answer.k, np.int64)
    ranks[order] = np.arange(answer.k) - np.searchsorted(counterparts[order], counterparts[order])
    shifts = np.where(ranks > 0, 1 + (ranks - 1) % (len(palette.SHAPES) - 1), 0)
    styles = (agreed_styles[counterparts] + shifts * len(palette.HUES)) % palette.NO_STYLE
    return {
        "method": method,
        "placements": placements[shown],
        "sizes": np.r_[answer.sizes, 0][communities[shown]],
        "styles": np.r_[styles, palette.NO_STYLE][communities[shown]],
    }


def _dendrogram(branches: Branches, heights: np.ndarray) -> list[list[float]]:
    """Lines as x0, y0, x1, y1, for the highest splits that leave a visible part on both sides."""
    n, starts = len(branches.order), branches.starts
    visible = np.flatnonzero(branches.sizes >= n / 200)[1 : MOST_SPLITS + 1]
    visible = visible[heights[-visible] > 0]
    runs, lines = {0: (n, 1.0)}, []  # each branch's end, and the height that it hangs from

    def middle(branch: int) -> float:
        return float(starts[branch] + runs[branch][0]) / 2

    for branch, parent in zip(visible.tolist(), branches.parents[visible].tolist(), strict=True):
        (end, top), height = runs[parent], float(heights[-branch])
        lines.append([middle(parent), top, middle(parent), height])
        runs[parent], runs[branch] = (starts[branch], height), (end, height)
        lines.append([middle(parent), height, middle(branch), height])
    return lines + [[middle(each), top, middle(each), 0.0] for each, (_, top) in runs.items()]


def _disputes(
    found: ComparedMethods, methods: list[str], arrangement: Arrangement
) -> dict[str, Any]:
    nodes, (against, cast) = found.disputed_positions, found.votes
    places = np.argsort(arrangement.order)[nodes]
    return {
        "places": places,
        "names": [arrangement.names[place] for place in places],
        "against": against[nodes],
        "cast": cast[nodes],
        "agreed": found.agreed.labels[nodes],
        "placements": [
            (method, found.matchings[method].places[nodes])
            for method in methods
            if method not in found.undivided
        ],
    }


def _network(arrangement: Arrangement) -> dict[str, Any]:
    points, edges = arrangement.points().astype(np.float32), triu(arrangement.adjacency, 1, "coo")
    kept = slice(None, None, 1 + edges.nnz // MOST_EDGES)
    ends = {"from": edges.row[kept], "to": edges.col[kept]}
    return {"x": points[:, 0], "y": points[:, 1], **ends, "edges": edges.nnz}
