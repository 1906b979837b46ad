"""The choices that go into a map."""

from dataclasses import dataclass
from typing import Any

from coterie.asn.backboning import DELTA
from coterie.core.parameter import Parameter, validate_values
from coterie.metrics.overlapping_nmi import VARIANTS

PARAMETERS = {
    "variant": Parameter(str, "the kind of overlapping NMI", choices=VARIANTS),
    "top": Parameter(int, "the length of a method's list of the most similar", at_least=1),
    "ties": Parameter(str, "who gets a list's last place", choices=("all", "random")),
    "threshold": Parameter(float, "the thresholded map's least oNMI", above=0, at_most=1),
    "delta": DELTA,
    "category": Parameter(str, "the trait or family that gets a map of its own"),
    "resamples": Parameter(int, "the size of the bootstrap", at_least=0, at_most=100_000),
    "seed": Parameter(int, "the seed", at_least=0),
}


@dataclass(frozen=True)
class MapSettings:
    variant: str = "max"
    top: int = 5
    ties: str = "all"
    threshold: float = 0.5
    delta: float | None = None
    category: str = "overlapping"
    resamples: int = 200
    seed: int = 0

    @classmethod
    def of(cls, **given: Any) -> "MapSettings":
        return cls(**validate_values("the map", PARAMETERS, given))
