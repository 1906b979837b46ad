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
    """One graph that has not been made yet. As text, it is the call that makes it.

    Attributes:
        model: The generator, such as `lfr`.
        settings: Its arguments, other than the seed.
        seed: Its seed.

    Examples:
        >>> import coterie as ct
        >>> print(ct.generators.Recipe(ct.generators.sbm, {"n": 40}, seed=1))
        sbm(n=40, seed=1)
    """

    model: Callable[..., tuple[Graph, Any]]
    settings: Mapping[str, Any]
    seed: int

    def build(self) -> tuple[Graph, Any]:
        """Make the graph.

        Returns:
            The graph, and its planted communities.

        Examples:
            >>> import coterie as ct
            >>> graph, truth = ct.generators.coscia_grid()[0].build()
            >>> graph.n_nodes
            50
        """
        return self.model(**self.settings, seed=self.seed)

    def __str__(self) -> str:
        return str(Stage(self.model.__name__, {**self.settings, "seed": self.seed}))


def coscia_grid(repeats: int = 10, seed: int = 0) -> list[Recipe]:
    """The 96 LFR settings of Coscia (2019): with ten repeats, his 960 benchmarks.

    Args:
        repeats: How many graphs to make at each setting.
        seed: The source of the graphs' own seeds.

    Returns:
        A Recipe for each graph: every setting once, then every setting again, and so on.

    Examples:
        >>> import coterie as ct
        >>> len(ct.generators.coscia_grid())
        960
    """
    mixings = (0.07, 0.09, 0.11, 0.13, 0.15, 0.17, 0.19, 0.21)
    points = (
        {"n": n, "mu": mu, "overlapping": overlapping}
        for n, mu, overlapping in product(range(50, 101, 10), mixings, (False, True))
    )
    return _repeat_grid(lfr, points, repeats, seed)


def brzozowski_grid(repeats: int = 10, seed: int = 0) -> list[Recipe]:
    """The 288 block models of Brzozowski et al. (2023): with ten repeats, their 2,880 graphs.

    Args:
        repeats: How many graphs to make at each setting.
        seed: The source of the graphs' own seeds.

    Returns:
        A Recipe for each graph: every setting once, then every setting again, and so on.

    Examples:
        >>> import coterie as ct
        >>> len(ct.generators.brzozowski_grid())
        2880
    """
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
