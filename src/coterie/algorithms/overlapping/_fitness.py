"""Hill climbing on a group's fitness: its inner weight over its volume to the power alpha."""

from typing import Any

from coterie.algorithms.overlapping._group import REAL_GAIN, Group, toggle
from coterie.core.numerics.kernel import kernel
from coterie.core.parameter import Parameter


def alpha_parameter(*grid: float) -> Parameter:
    return Parameter(float, "higher values give smaller communities", grid, above=0, at_most=10)


@kernel
def climb(group: Group, alpha: float, sheds: bool) -> None:
    """Add single nodes while that raises the fitness. If it `sheds`, removals come first."""
    tally = group.tally[0]
    for _ in range(10 * len(group.order)):
        needed = tally.inner / tally.volume**alpha * REAL_GAIN
        chosen = -1
        first = 0 if sheds and tally.size >= 3 else tally.size
        for place in range(first, tally.reach):
            if place == tally.size and chosen >= 0:
                break
            fitness = fitness_after(group.nodes[group.order[place]], tally, alpha)
            if fitness > needed:
                chosen, needed = group.order[place], fitness * REAL_GAIN
        if chosen < 0:
            return
        toggle(group, chosen)


@kernel
def fitness_after(state: Any, tally: Any, alpha: float) -> float:
    """The fitness if the node with this state changed sides."""
    sign = -1 if state.place < tally.size else 1
    volume = tally.volume + sign * state.cost
    return (tally.inner + 2 * sign * state.weight) / (volume if alpha == 1 else volume**alpha)
