"""The tables of an analysis: the paper's three, and those behind its figures."""

from typing import get_args

import numpy as np
import pandas as pd

from coterie.asn.ground_truth import nearest_to_truth
from coterie.asn.observations import MEASURES, Observations
from coterie.asn.robustness import Contrast
from coterie.asn.similarity_network import SimilarityNetwork
from coterie.core.method import Trait

STATISTICS = (
    *("communities", "size", "density", "modularity", "lazar_modularity"),
    *("conductance", "normalised_cut", "coverage"),
)
# The means whose graphs methods.csv counts. Other scores have the graphs of "communities".
COUNTED = "seconds", "self_agreement", "communities", "modularity", "lazar_modularity"
# Section 4.2 of the paper, on its own 73 algorithms: Pearson's r, or for the last two an NMI.
PUBLISHED = {
    ("max", "lfk"): 0.94,
    ("max", "sum"): 0.99,
    ("lfk", "sum"): 0.97,
    ("synthetic (max)", "real (max)"): 0.55,
    ("synthetic (lfk)", "real (lfk)"): 0.51,
    ("synthetic (sum)", "real (sum)"): 0.51,
    ("mutual top", "averaged"): 0.63,
    ("mutual top", "thresholded"): 0.46,
}


def build_tables(
    network: SimilarityNetwork, with_truth: SimilarityNetwork | None, contrasts: list[Contrast]
) -> dict[str, pd.DataFrame]:
    methods = _methods(network)
    return {
        "table-1": _traits_by_group(network),
        "table-2": _statistics_by_group(network, methods),
        "table-3": _nearest_to_truth(with_truth, methods),
        "methods": methods,
        "pairs": _pairs(network),
        "weights": _weight_distribution(network),
        "robustness": _robustness(contrasts),
        "failures": _failures(network.observations),
    }


def _methods(network: SimilarityNetwork) -> pd.DataFrame:
    observations, nodes = network.observations, network.map.nodes
    table = pd.DataFrame(
        {
            "method": network.methods,
            "family": [node.family for node in nodes],
            "traits": [" ".join(node.traits) for node in nodes],
            "groups": [" ".join(map(str, node.groups)) for node in nodes],
            "strength": [node.strength for node in nodes],
        }
        | {name: observations.means(name) for name in MEASURES}
        | {"seconds": observations.seconds}
        | {"timeouts": [observations.failures[method, "timeout"] for method in network.methods]}
        | {
            f"{name}_graphs": (~np.isnan(observations.measurements(name))).sum(axis=0)
            for name in COUNTED
        }
    )
    # The two modularities are on different scales, and each method is judged by its own.
    overlapping = np.array(["overlapping" in node.traits for node in nodes])
    for name, others in (("modularity", overlapping), ("lazar_modularity", ~overlapping)):
        table.loc[others, name], table.loc[others, f"{name}_graphs"] = np.nan, 0
    return table


def _traits_by_group(network: SimilarityNetwork) -> pd.DataFrame:
    """The share of each group's methods that have each of Coscia's four traits."""
    traits = get_args(Trait)
    held = np.array([[trait in each.traits for trait in traits] for each in network.profiles])
    rows = (
        (
            group.number,
            len(members),
            *held[members].mean(0),
            group.stability,
            "; ".join(group.methods),
        )
        for group, members in zip(network.map.groups, network.grouped.groups, strict=True)
    )
    return pd.DataFrame(rows, columns=["group", "n", *traits, "stability", "methods"])


def _statistics_by_group(network: SimilarityNetwork, methods: pd.DataFrame) -> pd.DataFrame:
    """Means over communities, then graphs, then a group's methods, with the last step's error."""
    rows = (
        (number, len(members), *methods.loc[members, STATISTICS].agg(["mean", "sem"]).unstack())
        for number, members in enumerate(network.grouped.groups, 1)
    )
    names = (name + suffix for name in STATISTICS for suffix in ("", "_se"))
    return pd.DataFrame(rows, columns=["group", "n", *names])


def _nearest_to_truth(with_truth: SimilarityNetwork | None, methods: pd.DataFrame) -> pd.DataFrame:
    columns = ["rank", "method", "weight", "agreement", "groups"]
    if with_truth is None:
        return pd.DataFrame(columns=columns)
    weights, agreement = with_truth.weights[-1, :-1], with_truth.agreement[-1]
    best, ranks = nearest_to_truth(weights)
    named = methods.iloc[best].reset_index()
    return named.assign(rank=ranks, weight=weights[best], agreement=agreement[best])[columns]


def _pairs(network: SimilarityNetwork) -> pd.DataFrame:
    """Every pair, whether or not the backbone keeps it."""
    tally, edges = network.tally, network.grouped.backbone
    matrices: dict[str, np.ndarray] = {
        "weight": network.weights,
        "synthetic": tally.counts(tally.synthetic),
        "real": tally.counts(~tally.synthetic),
        "compared": tally.compared,
        "agreement": network.agreement,
        "thresholded": tally.thresholded,
    }
    for name in ("score", "sdev", "z"):
        matrices[name] = np.full(network.weights.shape, np.nan)
        matrices[name][edges.sources, edges.targets] = getattr(edges, name)
    matrices |= {"kept": network.grouped.linked, "stability": network.stability.edges}
    pairs, names = np.triu_indices(len(network.methods), 1), np.array(network.methods, object)
    ends = {"source": names[pairs[0]], "target": names[pairs[1]]}
    return pd.DataFrame(ends | {name: matrix[pairs] for name, matrix in matrices.items()})


def _weight_distribution(network: SimilarityNetwork) -> pd.DataFrame:
    weights, counts = np.unique(network.grouped.backbone.weights.astype(int), return_counts=True)
    at_least = np.cumsum(counts[::-1])[::-1] / counts.sum()
    return pd.DataFrame({"weight": weights, "pairs": counts, "share_at_least": at_least})


def _robustness(contrasts: list[Contrast]) -> pd.DataFrame:
    columns = "check", "first", "second", "pearson", "spearman", "groups_onmi"
    table = pd.DataFrame({name: [getattr(each, name) for each in contrasts] for name in columns})
    return table.assign(published=[PUBLISHED[each.first, each.second] for each in contrasts])


def _failures(observations: Observations) -> pd.DataFrame:
    rows = (
        (*key, count, *observations.causes[key])
        for key, count in sorted(observations.failures.items())
    )
    return pd.DataFrame(rows, columns=["method", "status", "graphs", "first_graph", "cause"])
