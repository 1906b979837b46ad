"""One similarity network: of all the methods, of one category, or with the truth among them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coterie.asn.backbone_groups import GroupedBackbone, Stability, bootstrap
from coterie.asn.layout import layout
from coterie.asn.method_map import Edge, MethodGroup, MethodMap, Node, Sample
from coterie.asn.observations import Observations, Profile
from coterie.asn.panel import panel
from coterie.asn.tally import AgreementTally
from coterie.core.arrays import Floats, Ints

TRUTH = Profile("ground_truth")
LARGEST_Z = 1e9  # z is infinite where sdev is 0, and JSON has no infinity


@dataclass(frozen=True)
class SimilarityNetwork:
    observations: Observations
    tally: AgreementTally
    places: Ints  # its nodes, among those of the tally
    delta: float | None = None
    resamples: int = 0

    @cached_property
    def profiles(self) -> list[Profile]:
        return [[*self.observations.profiles, TRUTH][place] for place in self.places]

    @cached_property
    def methods(self) -> list[str]:
        return [profile.method for profile in self.profiles]

    @cached_property
    def weights(self) -> Ints:
        return self._submatrix(self.tally.counts())

    @cached_property
    def agreement(self) -> Floats:
        return self._submatrix(self.tally.mean)

    @cached_property
    def grouped(self) -> GroupedBackbone:
        return GroupedBackbone.of(self.weights, self.delta, self.observations.settings.seed)

    @cached_property
    def stability(self) -> Stability:
        if not self.resamples:
            unknown = np.full(self.weights.shape, np.nan), np.full(len(self.grouped.groups), np.nan)
            return Stability(*unknown)
        return bootstrap(
            self.grouped,
            lambda graphs: self._submatrix(self.tally.counts(graphs)),
            self.tally.synthetic,
            self.resamples,
            self.observations.settings.seed,
        )

    @cached_property
    def map(self) -> MethodMap:
        nodes, groups = self._nodes(), self._groups()
        observed, synthetic = self.observations, self.tally.synthetic
        return MethodMap(
            sample=Sample(
                synthetic=int(synthetic.sum()),
                real=int((~synthetic).sum()),
                least_nodes=min(observed.graph_sizes),
                most_nodes=max(observed.graph_sizes),
            ),
            variant=observed.settings.variant,
            top=observed.settings.top,
            delta=_round_z(self.grouped.backbone.delta),
            panel=panel(nodes, groups, self.agreement),
            groups=groups,
            nodes=nodes,
            edges=self._edges(),
            agreements=tuple(
                tuple(map(_round_share, row[:place])) for place, row in enumerate(self.agreement)
            ),
            weights=tuple(tuple(row[:place].tolist()) for place, row in enumerate(self.weights)),
            timed_out=tuple(each for each in self.methods if observed.failures[each, "timeout"]),
            notes=observed.notes,
        )

    def _nodes(self) -> tuple[Node, ...]:
        observed, membership = self.observations, self.grouped.membership
        columns = observed.seconds, observed.means("answered"), observed.means("self_agreement")
        seconds, answered, self_agreement = (np.r_[each, np.nan][self.places] for each in columns)
        points = layout(self.grouped, self.agreement).round(3).tolist()
        return tuple(
            Node(
                **profile._asdict(),
                seconds=None if math.isnan(seconds[node]) else float(f"{seconds[node]:.3g}"),
                answered=_round_share(answered[node]),
                self_agreement=_round_share(self_agreement[node]),
                groups=tuple((np.flatnonzero(membership[node]) + 1).tolist()),
                strength=int(self.weights[node].sum()),
                x=points[node][0],
                y=points[node][1],
            )
            for node, profile in enumerate(self.profiles)
        )

    def _edges(self) -> tuple[Edge, ...]:
        pairs = self.grouped.backbone
        columns = (column[pairs.kept] for column in (pairs.sources, pairs.targets, pairs.z))
        return tuple(
            Edge(
                source=self.methods[source],
                target=self.methods[target],
                weight=int(self.weights[source, target]),
                z=_round_z(z),
                stability=_round_share(self.stability.edges[source, target]),
            )
            for source, target, z in zip(*columns, strict=True)
        )

    def _groups(self) -> tuple[MethodGroup, ...]:
        def most_typical_first(members: Ints) -> Sequence[int]:
            inner = self.weights[np.ix_(members, members)].sum(axis=1)
            return members[np.argsort(-inner, kind="stable")].tolist()

        return tuple(
            MethodGroup(
                number=place + 1,
                methods=tuple(self.methods[node] for node in most_typical_first(members)),
                stability=_round_share(self.stability.groups[place]),
            )
            for place, members in enumerate(self.grouped.groups)
        )

    def _submatrix(self, matrix: np.ndarray) -> np.ndarray:
        return matrix[np.ix_(self.places, self.places)]


def _round_share(value: float) -> float | None:
    return None if math.isnan(value) else round(float(value), 3)


def _round_z(z: float) -> float:
    return round(float(np.clip(z, -LARGEST_Z, LARGEST_Z)), 2)
