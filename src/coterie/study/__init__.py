"""Many methods on many graphs, with every result kept in one SQLite file."""

from pathlib import Path

from coterie.io.atomic import PathLike
from coterie.study.aggregates import Status, status
from coterie.study.coordinator import run
from coterie.study.outcome import Outcome
from coterie.study.papers import brzozowski2023, coscia2019
from coterie.study.result_table import export, to_frame
from coterie.study.results import Results, Row, StoredGraph

__all__ = [
    "Outcome",
    "Results",
    "Row",
    "Status",
    "StoredGraph",
    "brzozowski2023",
    "coscia2019",
    "export",
    "report",
    "run",
    "status",
    "to_frame",
]


def report(path: PathLike, folder: PathLike) -> list[Path]:
    """Write the tables and figures of a study into a folder.

    Args:
        path: The results file of a study.
        folder: Where to write. It is made if need be.

    Returns:
        The paths that were written, with report.md first.

    Examples:
        >>> import coterie as ct
        >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
        >>> _ = ct.study.run(study, "results.sqlite")
        >>> ct.study.report("results.sqlite", "report")[0].name
        'report.md'
    """
    from coterie.report.study import write_report

    return write_report(path, folder)
