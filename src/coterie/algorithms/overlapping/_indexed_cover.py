"""A changing collection of communities that knows which of them hold each node."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, count


class IndexedCover:
    def __init__(self, communities: Iterable[Iterable[int]] = ()) -> None:
        self.communities: dict[int, set[int]] = {}  # by number, oldest first
        self.memberships: defaultdict[int, list[int]] = defaultdict(list)
        self._numbers = count()
        for nodes in communities:
            self.add(nodes)

    def add(self, nodes: Iterable[int]) -> int:
        number = next(self._numbers)
        self.communities[number] = set()
        self.extend(number, nodes)
        return number

    def extend(self, number: int, nodes: Iterable[int]) -> None:
        community = self.communities[number]
        for node in nodes:
            if node not in community:
                community.add(node)
                self.memberships[node].append(number)

    def remove(self, number: int) -> None:
        for node in self.communities.pop(number):
            self.memberships[node].remove(number)

    def overlaps(self, nodes: Iterable[int]) -> Counter[int]:
        """How many of the nodes each community holds, for those that hold any."""
        return Counter(chain.from_iterable(map(self.memberships.__getitem__, nodes)))

    def overlaps_beside_hub(self, nodes: Collection[int]) -> tuple[int, Counter[int]]:
        """The node that is in most communities, and `overlaps` but for those that hold only it.

        Going through a hub's communities for each of its neighbours would take quadratic time.
        """
        hub = max(nodes, key=lambda node: len(self.memberships[node]))
        shared = self.overlaps(node for node in nodes if node != hub)
        shared.update([number for number in shared if hub in self.communities[number]])
        return hub, shared

    def size(self, number: int) -> int:
        return len(self.communities[number])
