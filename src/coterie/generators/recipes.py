"""The benchmark graphs of two papers, as recipes that are cheap to list and to send to workers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from coterie.core.graph import Graph
from coterie.core.notation import Stage
from coterie.core.numerics.seeds import draw_seed, generator
from coterie.generators.block_models import sbm
from coterie.generators.lfr_benchmark import lfr


@dataclass(frozen=True)
class Recipe:
    """One graph that has not been made yet. As text, it is the call that makes it."""

    model: Callable[..., tuple[Graph, Any]]
    settings: Mapping[str, Any]
    seed: int

    def build(self) -> tuple[Graph, Any]:
        """The graph and its truth."""
        return self.model(**self.settings, seed=self.seed)

    def __str__(self) -> str:
        return str(Stage(self.model.__name__, {**self.settings, "seed": self.seed}))


def coscia_grid(repeats: int = 10, seed: int = 0) -> list[Recipe]:
    """The 96 LFR settings of Coscia (2019): with ten repeats, his 960 benchmarks."""
    mixings = (0.07, 0.09, 0.11, 0.13, 0.15, 0.17, 0.19, 0.21)
    points = (
        {"n": n, "mu": mu, "overlapping": overlapping}
        for n, mu, overlapping in product(range(50, 101, 10), mixings, (False, True))
    )
    return _repeat_grid(lfr, points, repeats, seed)


def brzozowski_grid(repeats: int = 10, seed: int = 0) -> list[Recipe]:
    """The 288 block models of Brzozowski et al. (2023): with ten repeats, their 2,880 graphs."""
    points = (
        {"n": k * size, "k": k, "p_in": p_in, "p_out": p_out}
        for k, size, p_in, p_out in product(
            (3, 4, 5, 10), (5, 10, 20), (0.4, 0.5, 0.6, 0.7, 0.8, 0.9), (0.05, 0.1, 0.2, 0.3)
        )
    )
    return _repeat_grid(sbm, points, repeats, seed)


def _repeat_grid(
    model: Callable[..., Any], points: Iterable[dict[str, Any]], repeats: int, seed: int
) -> list[Recipe]:
    """Every point once, then every point again: fewer repeats give the start of the same list."""
    rng = generator(seed)
    return [Recipe(model, point, draw_seed(rng)) for _, point in product(range(repeats), points)]
