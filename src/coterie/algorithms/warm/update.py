"""From earlier communities to present ones, on a network in which every node has an edge."""

from functools import cached_property

import numpy as np
from scipy.special import kl_div

from coterie.algorithms.nested.cores import Cores
from coterie.algorithms.nested.planted_partition import tally_communities
from coterie.algorithms.shared.network import pieces, representatives
from coterie.algorithms.warm import constants
from coterie.algorithms.warm.difference import Difference
from coterie.algorithms.warm.lifts import Lifts
from coterie.algorithms.warm.merges import attach, merge_closest, merge_indistinct
from coterie.algorithms.warm.moves import move_to_mode
from coterie.algorithms.warm.splits import Part, find_parts
from coterie.core.arrays import Ints, Mask, first_of_each
from coterie.core.numerics.seeds import new_state


class Update:
    """The steps change `labels` in turn, and keep them numbered from 0 without gaps."""

    def __init__(
        self,
        nodes: Cores,
        earlier: Ints,
        components: Ints,
        difference: Difference,
        sizes: tuple[int, int],
        rng: np.random.Generator,
    ) -> None:
        """Place the nodes whose `earlier` label is -1, and measure the scale."""
        self.nodes, self.components, self.difference = nodes, components, difference
        (self.min_size, self.max_size), self.rng = sizes, rng
        self.changes, self.is_new = difference.changed_edges(rng), earlier < 0
        self.labels = _close_gaps(np.where(self.is_new, _own_labels(earlier), earlier))
        if self.is_new.any():
            is_left = self._attach(self.is_new)
            self.labels = _close_gaps(np.where(is_left, len(earlier) + components, self.labels))
        self.favoured = np.where(self.is_new, -1, self.labels)  # a node needs evidence to leave it
        self.lifts = Lifts.of(tally_communities(nodes, self.labels), nodes.edge_weight)

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1

    def run(self, k: int | None) -> None:
        """With `k`, aim for that many communities, and leave strays where they ride along."""
        active, untested = self.changes > 0, self._draw_tested()
        for _ in range(constants.ROUNDS):
            merged = np.zeros_like(active)
            # All merges come first, as moves would fit the boundaries between them to chance.
            while (joined := self._merge(active)).any():
                merged |= joined
            self._move(active | merged)
            active = self._split(untested, has_room=k is None or k > self.k)
            untested = active | merged
            if not untested.any():
                break
        self._move(active)
        self._connect(keep_strays=k is not None)
        if k is not None and k != self.k:
            self._force_count(k)

    def _draw_tested(self) -> Mask:
        """The members of the communities to look inside, which is the slowest step.

        A community that changed little is drawn with a chance in proportion to its change. So a
        gradual split is found a few graphs after it is complete, and a sudden one at once.
        """
        degrees = np.diff(self.nodes.network.indptr)
        shares = np.bincount(self.labels, self.changes) / np.bincount(self.labels, degrees)
        # Thresholds come from the changes, or one seed would test the same communities daily.
        thresholds = np.bincount(self.labels, self.changes.clip(max=1e3).round(3)) * np.pi % 1
        return (shares > constants.SURELY_TESTED * thresholds)[self.labels]

    def _merge(self, changed: Mask) -> Mask:
        """Returns the nodes of the communities that merged."""
        labels = self.labels

        def lift_change(first: int, second: int) -> float:
            groups = np.flatnonzero(labels == first), np.flatnonzero(labels == second)
            return self.difference.lift_change(*groups)

        communities = self.nodes.contract(labels)
        joined = merge_indistinct(
            communities, self.lifts, self._communities_of(changed), self.max_size, lift_change
        )
        return self._join(joined)

    def _join(self, joined: Ints) -> Mask:
        is_merged = (np.bincount(joined) > 1)[joined][self.labels]
        if is_merged.any():
            self._set(joined[self.labels], is_merged)
        return is_merged

    def _move(self, active: Mask) -> None:
        if not active.any():
            return
        labels, favoured, prior_nats = self.labels, self.favoured, constants.PRIOR_NATS
        if self._pooled is not None:
            labels = favoured = move_to_mode(
                self._pooled, labels, favoured, prior_nats / 2, active, self.max_size
            )
            prior_nats = constants.POOLED_PRIOR_NATS
        self._set(move_to_mode(self.nodes, labels, favoured, prior_nats, active, self.max_size))

    @cached_property
    def _pooled(self) -> Cores | None:
        """Both graphs together, if they have so few edges in common that each adds evidence."""
        network = self.nodes.network
        is_redrawn = constants.REDRAWN * len(network.indices) < self.changes.sum() < np.inf
        return Cores.of_nodes(self.difference.pooled(network)) if is_redrawn else None

    def _split(self, tested: Mask, has_room: bool) -> Mask:
        """Returns the nodes of the communities that split."""
        lifts = self.lifts
        parts = self._find_parts(tested, lifts.resolution, max(lifts.least_size, self.min_size))
        return self._set_apart([part for part in parts if self._has_left(part, has_room)])

    def _has_left(self, part: Part, has_room: bool) -> bool:
        """Real communities have parts that pass any test, and had them before too. So a part must
        have drawn apart since, or else be plainly as distinct as the communities are.

        Without room for one more community a split costs a merge, so a slight fall is not enough.
        """
        _, outer_lift, resolution, small_size, _ = self.lifts
        if part.gain <= 0 or part.lift >= resolution:
            return False
        change = self.difference.lift_change(part.members, part.rest)
        if change * constants.CHANGED_LIFT < 1:
            edges = part.lift * part.expected / self.nodes.edge_weight + 0.5
            if not change or kl_div(edges, edges / change) > constants.SPLIT_NATS:
                return True
        if change >= (constants.FALLING if has_room else 1 / constants.CHANGED_LIFT):
            return False
        size, is_distinct = len(part.members), part.lift < constants.DISTINCT * outer_lift
        if part.explains_all and size >= small_size / 4:
            return is_distinct or (
                part.lift < 0.75 * resolution and part.gain > constants.SHARP * size
            )
        return is_distinct and size >= small_size / 2 and part.lift < resolution / 8

    def _find_parts(self, tested: Mask, resolution: float, least_size: float) -> list[Part]:
        chosen = self._communities_of(tested) & (np.bincount(self.labels) >= 2 * least_size)
        state = new_state(self.rng)
        return find_parts(self.nodes, self.labels, chosen, resolution, least_size, state)

    def _set_apart(self, parts: list[Part]) -> Mask:
        labels, is_split = self.labels.copy(), np.zeros(len(self.labels), np.bool_)
        for number, part in enumerate(parts, self.k):
            labels[part.members] = number
            is_split[part.members] = is_split[part.rest] = True
        self._set(labels, is_split)
        return is_split

    def _connect(self, keep_strays: bool) -> None:
        """A piece that is cut off from its community joins a neighbour, unless it is large."""
        labels, piece_of = self.labels, pieces(self.nodes.network, self.labels)
        if piece_of.max() == labels.max() and not keep_strays:
            return
        members, sizes = representatives(piece_of), np.bincount(piece_of)
        is_loose = sizes < self.lifts.small_size / 2
        largest = first_of_each(labels[members], -sizes)
        is_loose[largest] = False
        self.labels = piece_of
        self._attach(is_loose[piece_of])
        if keep_strays:
            self._keep_strays(self.labels[members[largest]][labels])

    def _keep_strays(self, hosts: Ints) -> None:
        """Undivided components ride along with their `hosts`, and new ones with the largest."""
        components, sizes = self.components, np.bincount(self.labels)
        component_sizes = np.bincount(components)[components]
        is_whole = sizes[self.labels] == component_sizes
        is_new = (np.bincount(components, ~self.is_new) == 0)[components]
        hosts = np.where(
            is_new & (3 * component_sizes <= component_sizes.max()), sizes.argmax(), hosts
        )
        self._set(np.where(is_whole, hosts[representatives(components)][components], self.labels))

    def _force_count(self, k: int) -> None:
        """Make the best splits or the least bad merges. The tree makes any that are still due."""
        everyone, changed = (
            np.ones(len(self.labels), np.bool_),
            np.zeros(len(self.labels), np.bool_),
        )
        for _ in range(min(self.k - k, constants.FORCED_STEPS)):
            changed |= self._join(merge_closest(self.nodes.contract(self.labels), self.lifts))
        resolution = self.lifts.resolution
        for _ in range(constants.FORCED_STEPS):
            if self.k >= k:
                break
            parts = self._find_parts(everyone, resolution, 2)
            parts.sort(key=lambda part: (part.lift - resolution) * part.expected)
            changed |= self._set_apart(parts[: k - self.k])
            resolution *= 1 if parts else 1.5
        self._move(changed)
        self._connect(keep_strays=True)

    def _attach(self, is_loose: Mask) -> Mask:
        """Join the communities of these nodes to others. Returns those that found none."""
        loose = self._communities_of(is_loose)
        joined = attach(self.nodes.contract(self.labels), loose)[self.labels]
        self.labels = _close_gaps(joined)
        return loose[joined]

    def _communities_of(self, nodes: Mask) -> Mask:
        """For each community, whether it holds any of these nodes."""
        return np.bincount(self.labels, nodes) > 0

    def _set(self, labels: Ints, unbound: Mask | None = None) -> None:
        """Take new labels. The `unbound` nodes need evidence to leave theirs from now on."""
        favoured = self.favoured if unbound is None else np.where(unbound, -1, self.favoured)
        is_used = np.bincount(labels, minlength=favoured.max() + 1) > 0
        numbers = np.r_[np.where(is_used, np.cumsum(is_used) - 1, -1), -1].astype(np.int32)
        self.labels, self.favoured = numbers[labels], numbers[favoured]


def _own_labels(labels: Ints) -> Ints:
    return labels.max() + 1 + np.arange(len(labels))


def _close_gaps(labels: Ints) -> Ints:
    return (np.cumsum(np.bincount(labels) > 0) - 1).astype(np.int32)[labels]
