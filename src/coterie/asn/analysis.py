"""All of sections 3 and 4 of Coscia (2019), on the results of any study."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from scipy.sparse.csgraph import connected_components

from coterie.algorithms.catalogue import FAMILIES
from coterie.asn.ground_truth import PathTest, mean_path, nearest_to_truth
from coterie.asn.method_map import MethodMap
from coterie.asn.observations import Observations, Profile
from coterie.asn.robustness import Contrast, contrasts
from coterie.asn.settings import MapSettings
from coterie.asn.similarity_network import SimilarityNetwork
from coterie.core.errors import InputError, nearest
from coterie.core.method import CAPABILITIES, Trait
from coterie.core.version import __version__
from coterie.io.atomic import PathLike
from coterie.io.plain_json import json_value
from coterie.study.results import Results

if TYPE_CHECKING:
    import pandas as pd

FINDINGS_VERSION = 1  # of the format of findings.json


def analyse(results: PathLike, **settings: Any) -> "Analysis":
    """Read a study's results and compare its methods. Each finding is worked out on first use.

    Args:
        results: The file that `coterie study run` wrote.
        **settings: `variant`, `top`, `ties`, `threshold`, `delta`, `category`, `resamples` and
            `seed`, as for `coterie map`.

    Returns:
        An `Analysis`, with the `map`, its `tables` and its `findings`.

    Examples:
        >>> import coterie as ct
        >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
        >>> _ = ct.study.run(study, "results.sqlite")
        >>> ct.asn.analyse("results.sqlite", resamples=0).map.methods
        ['louvain', 'lpa_semisync']
    """
    chosen = MapSettings.of(**settings)
    with Results(results) as study:
        # In the order of their names, so that the order in the study changes nothing.
        profiles = [Profile.of(method) for method in sorted(study.methods)]
        known = {*get_args(Trait), *CAPABILITIES, *FAMILIES, "pipelines"}
        known.update(*(profile.categories for profile in profiles))
        if (category := chosen.category) not in known:
            raise InputError(
                f"There is no trait or family {category!r}. {nearest(category, known)}"
            )
        observations = Observations(study, profiles, chosen)
    if not observations.agreement.counts().any():
        raise InputError(
            f"{study.path} has no graph on which two methods gave similar communities. A map "
            "needs a study of several methods; see `coterie study status`."
        )
    return Analysis(observations)


@dataclass(frozen=True, repr=False)
class Analysis:
    """What `analyse` found. A finding that the study cannot give is None, and `notes` says why.

    Examples:
        >>> import coterie as ct
        >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
        >>> _ = ct.study.run(study, "results.sqlite")
        >>> ct.asn.analyse("results.sqlite", resamples=0).findings["network"]["methods"]
        2
    """

    observations: Observations

    @property
    def settings(self) -> MapSettings:
        """The settings that were given to `analyse`, with the defaults filled in."""
        return self.observations.settings

    @property
    def map(self) -> MethodMap:
        """The main network, as plain data."""
        return self.network.map

    @cached_property
    def network(self) -> SimilarityNetwork:
        """The weights among all the methods, with their backbone and its groups."""
        observations, places = self.observations, np.arange(len(self.observations.profiles))
        delta, resamples = self.settings.delta, self.settings.resamples
        return SimilarityNetwork(observations, observations.agreement, places, delta, resamples)

    @cached_property
    def category(self) -> SimilarityNetwork | None:
        """The weights among one category's methods, with a backbone and a delta of their own."""
        observations, settings = self.observations, self.settings
        places = np.flatnonzero(
            [settings.category in each.categories for each in observations.profiles]
        )
        network = SimilarityNetwork(
            observations, observations.agreement, places, resamples=settings.resamples
        )
        return network if network.weights.any() else None

    @cached_property
    def with_truth(self) -> SimilarityNetwork | None:
        """The network of the synthetic graphs, where the truth competes as the last method."""
        tally = self.observations.with_truth
        network = SimilarityNetwork(self.observations, tally, np.arange(len(tally.compared)))
        return network if network.weights[-1].any() else None

    @cached_property
    def path_test(self) -> PathTest | None:
        """Whether the methods nearest the truth lie closer on the main map than random ones."""
        if self.with_truth is None:
            return None
        best, _ = nearest_to_truth(self.with_truth.weights[-1, :-1])
        test = PathTest.of(self.network.grouped.hops, best, self.settings.seed)
        return None if np.isnan(test.observed) else test

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """The main network set against those from other graphs or other settings."""
        return list(contrasts(self.network))

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """Each table that `coterie map` writes, by the name of its file."""
        from coterie.asn.tables import build_tables  # Only the tables need pandas.

        return build_tables(self.network, self.with_truth, self.contrasts)

    @cached_property
    def findings(self) -> dict[str, Any]:
        """The figures that stand in the paper's text, as plain values."""
        category, truth, test = self.category, self.with_truth, self.path_test
        weights = self.network.grouped.backbone.weights
        document = {
            "format_version": FINDINGS_VERSION,
            "version": __version__,
            "settings": asdict(self.settings),
            "sample": asdict(self.map.sample),
            "weights": {
                "median": np.median(weights),
                "largest": np.sort(weights)[:-4:-1].astype(int),
            },
            "network": _shape(self.network),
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
            "robustness": self.tables["robustness"].to_dict("records"),
            "failures": self.tables["failures"].groupby("status")["graphs"].sum().to_dict(),
            "notes": self.notes,
        }
        return json_value(document)

    @property
    def gaps(self) -> dict[str, str]:
        """Why each part of the analysis that is missing is missing."""
        sample, gaps = self.map.sample, {}
        if not (sample.synthetic and sample.real):
            gaps["graphs"] = "Synthetic graphs cannot be set against real ones without both kinds."
        if self.category is None:
            gaps["category"] = f"No two methods of the category {self.settings.category} agree."
        if not sample.synthetic:
            gaps["truth"] = "The study has no synthetic graphs, and so no ground truth."
        elif self.with_truth is None:
            gaps["truth"] = "No method came near the ground truth."
        elif self.path_test is None:
            gaps["paths"] = "No path of the map joins two of the methods nearest the ground truth."
        return gaps

    @property
    def notes(self) -> list[str]:
        """Caveats for the reader."""
        notes = self.map.warnings
        if np.isnan(self.observations.means("self_agreement")).all():
            notes.append("No method ran with several seeds, so none has a self-agreement.")
        return [*notes, *self.gaps.values()]

    def __repr__(self) -> str:
        counts = len(self.observations.profiles), len(self.observations.agreement.synthetic)
        return "<Analysis of {:,} methods on {:,} graphs>".format(*counts)


def _shape(network: SimilarityNetwork) -> dict[str, Any]:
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
