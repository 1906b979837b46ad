"""Scores for one result, for a tree, and for the agreement between two results."""

from coterie.metrics.cover_agreement import f1, omega
from coterie.metrics.groupings import shared_nodes
from coterie.metrics.overlapping_nmi import onmi, onmi_matrices
from coterie.metrics.partition_agreement import ami, ari, nmi, variation_of_information
from coterie.metrics.quality import (
    CommunityRow,
    community_table,
    conductance,
    coverage,
    density,
    inter_density,
    intra_density,
    lazar_modularity,
    modularity,
    normalised_cut,
)
from coterie.metrics.tree_quality import dasgupta_cost, dendrogram_purity

__all__ = [
    "CommunityRow",
    "ami",
    "ari",
    "community_table",
    "conductance",
    "coverage",
    "dasgupta_cost",
    "dendrogram_purity",
    "density",
    "f1",
    "inter_density",
    "intra_density",
    "lazar_modularity",
    "modularity",
    "nmi",
    "normalised_cut",
    "omega",
    "onmi",
    "onmi_matrices",
    "shared_nodes",
    "variation_of_information",
]
