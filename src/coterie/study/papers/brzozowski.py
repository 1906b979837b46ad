"""Brzozowski, Siudem and Gagolewski (2023): their Table 2's pipelines on their block models."""

from typing import Any

from coterie.generators import brzozowski_grid
from coterie.io import read
from coterie.io.atomic import PathLike
from coterie.study.papers.subsets import spread_over_grid

NAME = "brzozowski2023"
QUICK, QUICK_SELECTED = 72, 288

GENIES = tuple(f"genie(gini={gini})" for gini in (0.1, 0.3, 0.5))
CLASSICAL = ("average", "complete", "single", "ward")
# Each stage, with its parameter and the values that the paper tries.
SIMILARITIES: dict[str, tuple[str, tuple[Any, ...]]] = {
    "adamic_adar": ("", (None,)),
    "blondel_gajardo": ("iterations", (1, 10, 100)),
    "k_step": ("steps", (1, 3, 5)),
    "katz": ("decay", (0.1, 0.3, 0.5)),
    "overlap": ("", (None,)),
    "ppmi": ("continuation", (0.7, 0.9, 1.0)),
    "rooted_pagerank": ("continuation", (0.0, 0.1, 0.3)),
    "wasserman_faust": ("", (None,)),
}
EMBEDDINGS: dict[str, tuple[str, tuple[Any, ...]]] = dict.fromkeys(
    (
        *("deepwalk", "dngr", "graph_factorisation", "grarep"),
        *("harp", "hope", "laplacian_eigenmaps", "node2vec"),
    ),
    ("dim", (6, 12)),
)
# The methods of its section 5, by the paper's names.
SELECTED = {
    "Node Genie PPMI": "ppmi(continuation=1.0)+genie(gini=0.1)",
    "Node Genie W-F": "wasserman_faust+genie(gini=0.1)",
    "Node Average PPMI": "ppmi(continuation=1.0)+average",
    "Node Average RPR": "rooted_pagerank(continuation=0.3)+average",
    "Spectral Genie K-step": "spectral(k_step(steps=5))+genie(gini=0.1)",
    "Spectral Ward Katz": "spectral(katz(decay=0.3))+ward",
    "Euclidean Genie DNGR": "dngr(dim=6)+genie(gini=0.1)",
    "Euclidean Ward DNGR": "dngr(dim=6)+ward",
    "Euclidean Ward Node2Vec": "node2vec(dim=6)+ward",
}
REFERENCES = {
    "Greedy modularity": "fastgreedy",
    "Label propagation": "lpa_semisync",
    "Leiden": "leiden",
    "Louvain": "louvain",
    "Spectral": "normalised_cut",
    "Coterie's default": "nested",  # not in the paper
}
# Spectral clustering has no rule of its own for k, and the default is a tree like the pipelines.
GIVEN_K = ("normalised_cut", "nested")


def brzozowski2023(
    *, quick: bool = False, sample: int | None = None, dolphins: PathLike | None = None
) -> dict[str, Any]:
    """364 pipelines, 5 reference methods and the default on 2,880 block models, and Table 10.

    Args:
        quick: Run every method on 72 graphs, and the paper's selection on 288.
        sample: Run every method on just this many graphs.
        dolphins: The file of Lusseau's dolphins, for the last columns of Table 10.

    Returns:
        The specification, for `run`.

    Examples:
        >>> import coterie as ct
        >>> ct.study.brzozowski2023(quick=True)["name"]
        'brzozowski2023'
    """
    routes = [
        route(name, value, spectral)
        for stages, spectral in ((SIMILARITIES, False), (SIMILARITIES, True), (EMBEDDINGS, False))
        for name, (_, values) in stages.items()
        for value in values
    ]
    references = [{"method": name, "true_k": name in GIVEN_K} for name in REFERENCES.values()]
    everything = [*references, {"method": routes, "linkage": GENIES + CLASSICAL}]
    selection = [*references, *SELECTED.values()]
    graphs = spread_over_grid(
        brzozowski_grid(), 12, 24, QUICK_SELECTED if quick and not sample else sample
    )
    split = QUICK if quick and not sample else len(graphs)
    real = {"karate": _karate()} | ({"dolphins": read(dolphins, weight=False)} if dolphins else {})
    return {
        "name": NAME,
        "true_k": True,
        "distance": "euclidean",
        "graphs": [
            {"objects": real, "methods": selection},
            {"objects": graphs[:split], "methods": everything},
            {"objects": graphs[split:], "methods": selection},
        ],
    }


def route(name: str, value: Any, spectral: bool = False) -> str:
    parameter, _ = (SIMILARITIES | EMBEDDINGS)[name]
    stage = f"{name}({parameter}={value})" if parameter else name
    return f"spectral({stage})" if spectral else stage


def _karate() -> tuple[Any, dict[int, str]]:
    import networkx as nx

    club = nx.karate_club_graph()
    return read("karate", weight=False), dict(club.nodes(data="club"))
