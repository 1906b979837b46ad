"""The single figures of an analysis, as plain values."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from coterie.asn.ground_truth import mean_path
from coterie.asn.network import Network
from coterie.core.version import __version__
from coterie.io.plain_json import json_value

if TYPE_CHECKING:
    from coterie.asn.analysis import Analysis

FORMAT_VERSION = 1


def findings(analysis: "Analysis") -> dict[str, Any]:
    category, truth, test = analysis.category, analysis.with_truth, analysis.path_test
    weights = analysis.network.grouped.backbone.weights
    document = {
        "format_version": FORMAT_VERSION,
        "version": __version__,
        "settings": asdict(analysis.settings),
        "sample": asdict(analysis.evidence.sample),
        "weights": {"median": np.median(weights), "largest": np.sort(weights)[:-4:-1].astype(int)},
        "network": _shape(analysis.network),
        "category": category and _shape(category),
        "with_truth": truth and _shape(truth),
        "path_test": test
        and {
            "methods": test.n_methods,
            "mean_path": test.observed,
            "draws": len(test.drawn),
            "as_close": test.hits,
            "p_value": test.p_value,
        },
        "robustness": analysis.tables["robustness"].to_dict("records"),
        "failures": analysis.tables["failures"].groupby("status")["graphs"].sum().to_dict(),
        "notes": analysis.notes,
    }
    return json_value(document)


def _shape(network: Network) -> dict[str, Any]:
    found = network.grouped
    edges = found.backbone
    is_automatic = edges.given_delta is None and edges.weakest is not None
    return {
        "methods": edges.n_nodes,
        "edges": edges.kept.sum(),
        "delta": edges.delta,
        "delta_set_by": network.methods[edges.weakest or 0] if is_automatic else None,
        "density": found.density,
        "transitivity": found.transitivity,
        "components": connected_components(edges.adjacency)[0],
        "mean_path": mean_path(found.hops),
        "codelength": found.code.codelength,
        "one_level_codelength": found.code.one_level_codelength,
        "groups": [asdict(group) for group in network.map.groups],
    }
