"""The folder that `coterie map` writes: figures, tables and networks.

Every map's folder has the same files, so that a rerun leaves none that is out of date.
"""

import json
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from typing import Any, BinaryIO

import networkx as nx
import pandas as pd
from matplotlib.figure import Figure

from coterie.asn.analysis import Analysis
from coterie.asn.method_map import FILE_NAME
from coterie.asn.similarity_network import SimilarityNetwork
from coterie.core import progress
from coterie.core.errors import InputError
from coterie.io.atomic import PathLike, atomic_write, check_outputs, expand_user
from coterie.report.map import charts
from coterie.report.map.map_figure import draw_map
from coterie.report.method_map import map_page
from coterie.study.result_table import write_rows

__all__ = ["FILES", "check_folder", "draw_map", "figures", "write_map"]

FIGURES = (*(f"figure-{number}" for number in range(1, 7)), "ground-truth")
TABLES = "table-1", "table-2", "table-3", "methods", "pairs", "weights", "robustness", "failures"
NETWORKS = "map", "category", "ground-truth"
FILES = (
    *(f"{name}.png" for name in FIGURES),
    *(f"{name}.csv" for name in TABLES),
    *(f"{name}.graphml" for name in NETWORKS),
    FILE_NAME,
    "findings.json",
    "map.html",
)
DOTS_PER_INCH = 150


def check_folder(folder: PathLike, results: PathLike | None = None) -> None:
    """Refuse, before the long work, a folder that cannot be made or filled."""
    path = expand_user(folder)
    if path.is_dir():
        check_outputs([path / name for name in FILES], [results])
    elif path.exists():
        raise InputError(f"Cannot write into {path}: it is a file. Name a folder.")
    else:
        check_outputs([next(each for each in (path, *path.parents) if each.parent.exists())])


def write_map(analysis: Analysis, folder: PathLike) -> None:
    """Write the figures, tables and networks of a map. No file is replaced until all are written.

    Args:
        analysis: What `coterie.asn.analyse` returns.
        folder: It is made if need be.

    Examples:
        >>> import coterie as ct
        >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
        >>> _ = ct.study.run(study, "results.sqlite")
        >>> write_map(ct.asn.analyse("results.sqlite", resamples=0), "map")
    """
    check_folder(folder)
    path = expand_user(folder)
    networks = analysis.network, analysis.category, analysis.with_truth
    writers: list[Callable[[BinaryIO], Any]] = [
        *(
            partial(each.savefig, format="png", dpi=DOTS_PER_INCH)
            for each in figures(analysis).values()
        ),
        *(partial(_write_table, analysis.tables[name]) for name in TABLES),
        *(partial(_write_graphml, network) for network in networks),
        lambda stream: stream.write(analysis.map.to_json().encode()),
        lambda stream: stream.write(f"{json.dumps(analysis.findings, indent=2)}\n".encode()),
        lambda stream: stream.write(map_page(analysis.map)),
    ]
    path.mkdir(parents=True, exist_ok=True)
    with ExitStack() as files:
        for name, write in progress.track(
            list(zip(FILES, writers, strict=True)), "Writing the map"
        ):
            write(files.enter_context(atomic_write(path / name)))


def figures(analysis: Analysis) -> dict[str, Figure]:
    """The paper's Figures 1 to 6, and the map with the truth. One with no data says why.

    Args:
        analysis: What `coterie.asn.analyse` returns.

    Returns:
        matplotlib figures by name: "figure-1" to "figure-6", and "ground-truth".

    Examples:
        >>> import coterie as ct
        >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
        >>> _ = ct.study.run(study, "results.sqlite")
        >>> len(figures(ct.asn.analyse("results.sqlite", resamples=0)))
        7
    """
    gaps, category, truth = analysis.gaps, analysis.category, analysis.with_truth
    variants, kinds = (
        [each for each in analysis.contrasts if each.check == check]
        for check in ("variants", "graphs")
    )
    drawn = (
        draw_map(analysis.map),
        charts.weight_distribution(analysis.tables["weights"]),
        charts.correlations(variants, "Weights under each variant of overlapping NMI"),
        charts.correlations(kinds, "Weights from synthetic and from real graphs")
        if kinds
        else charts.blank(gaps["graphs"]),
        draw_map(category.map, f"One category alone: {analysis.settings.category}")
        if category
        else charts.blank(gaps["category"]),
        charts.path_lengths(analysis.path_test)
        if analysis.path_test
        else charts.blank(gaps.get("truth") or gaps["paths"]),
        draw_map(truth.map, "The ground truth among the methods", marked=truth.methods[-1])
        if truth
        else charts.blank(gaps["truth"]),
    )
    return dict(zip(FIGURES, drawn, strict=True))


def _write_table(table: pd.DataFrame, stream: BinaryIO) -> None:
    cells = table.round(6).astype(object).where(table.notna(), None)
    write_rows([list(table.columns), *cells.itertuples(index=False)], stream)


def _write_graphml(network: SimilarityNetwork | None, stream: BinaryIO) -> None:
    def attributes(record: Any) -> dict[str, Any]:
        return {
            name: " ".join(map(str, value)) if isinstance(value, tuple) else value
            for name, value in asdict(record).items()
            if value is not None and name not in ("method", "source", "target")
        }

    graph = nx.Graph()
    if network:
        found = network.map
        graph.graph.update(delta=found.delta, variant=found.variant, version=found.version)
        graph.add_nodes_from((node.method, attributes(node)) for node in found.nodes)
        graph.add_edges_from((edge.source, edge.target, attributes(edge)) for edge in found.edges)
    nx.write_graphml(graph, stream)
