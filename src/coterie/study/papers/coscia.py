"""Coscia (2019): every algorithm on his LFR graphs and on real networks, for `coterie map`."""

from collections.abc import Sequence
from typing import Any

from coterie.generators import coscia_grid
from coterie.io.atomic import PathLike
from coterie.study.papers.subsets import spread_over_grid

NAME = "coscia2019"
QUICK, QUICK_REAL = 96, 24
SECOND_TRIAL_SHARE = 0.1
GRID_SEED = 2019  # These graphs judge the methods, so no method may be tuned on them.
# The most accurate of each kind that needs no extra.
PIPELINES = (
    "ppmi+average",
    "rooted_pagerank+average",
    "wasserman_faust+ward",
    "spectral(ppmi)+ward",
    "laplacian_eigenmaps+ward",
)


def coscia2019(
    *, quick: bool = False, sample: int | None = None, real: PathLike | Sequence[PathLike] = ()
) -> dict[str, Any]:
    """The catalogue, the default and five pipelines on 960 LFR graphs and any real networks.

    The default runs with and without `overlap`.
    A tenth of the LFR graphs are run with a second seed, to show which methods are random.
    As in the paper, modularity chooses the parameters of covers too.

    Args:
        quick: Take one LFR graph at each of the 96 settings, and the 24 smallest real files.
        sample: Take only this many of the LFR graphs.
        real: Folders, files or patterns of real networks. Their weights are ignored.

    Returns:
        The specification, for `run`.

    Examples:
        >>> import coterie as ct
        >>> ct.study.coscia2019(quick=True)["time_limit"]
        300
    """
    grid = coscia_grid(seed=GRID_SEED)
    graphs = spread_over_grid(grid, 6, 16, QUICK if quick and not sample else sample)
    twice = round(SECOND_TRIAL_SHARE * len(graphs))
    tables: list[dict[str, Any]] = [
        {"objects": graphs[:twice], "trials": 2},
        {"objects": graphs[twice:]},
    ]
    if real:
        tables.append({"files": real, "weight": False, "smallest": QUICK_REAL if quick else None})
    return {
        "name": NAME,
        "methods": ["all", "nested(overlap=True)", *PIPELINES],
        "criterion": "modularity",
        "time_limit": 300,
        "graphs": tables,
    }
