"""A study's results as one table, with a row for each finished job."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from coterie.core.errors import InputError
from coterie.io.atomic import PathLike, atomic_write, check_outputs
from coterie.io.plain_json import json_text
from coterie.io.spreadsheet_text import guard
from coterie.io.stored_values import decode_value
from coterie.study.results import Results

if TYPE_CHECKING:
    import pandas as pd

SEPARATORS = {".csv": ",", ".tsv": "\t", "": ","}
JOB_COLUMNS = (
    *("method", "status", "communities", "modularity", "seconds", "lazar_modularity", "coverage"),
    *("ari", "nmi", "onmi", "k", "trial", "seed", "cause", "version"),
)
GRAPH_COLUMNS = ("n_nodes", "n_edges", "n_groups", "generator")
STORED_PARAMETERS = "json_extract(provenance, '$.parameters')"


def export(path: PathLike, output: PathLike) -> None:
    """Write the table as CSV, or as TSV if the name of `output` ends in .tsv.

    Args:
        path: The results file of a study.
        output: The file to write, with a row for each finished job.

    Examples:
        >>> import coterie as ct
        >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
        >>> _ = ct.study.run(study, "results.sqlite")
        >>> ct.study.export("results.sqlite", "table.csv")
    """
    check_outputs([output], [path])
    separator = separator_for(output)
    with Results(path) as results, atomic_write(output) as stream:
        write_rows(table(results), stream, separator)


def to_frame(path: PathLike) -> "pd.DataFrame":
    """The table that `export` writes.

    Args:
        path: The results file of a study.

    Returns:
        A row for each finished job, with its graph, method, status and scores.

    Examples:
        >>> import coterie as ct
        >>> study = {"methods": ["louvain", "lpa_semisync"], "graphs": [{"generator": "sbm"}]}
        >>> _ = ct.study.run(study, "results.sqlite")
        >>> ct.study.to_frame("results.sqlite")["method"].tolist()
        ['louvain', 'lpa_semisync']
    """
    import pandas as pd

    with Results(path) as results:
        header, *rows = table(results)
    return pd.DataFrame(rows, columns=header)


def table(results: Results) -> Iterator[Sequence[Any]]:
    """The header and then the rows. Each setting of a generator has a column."""
    settings = list(dict.fromkeys(chain.from_iterable(each.settings for each in results.graphs())))
    yield ["graph", *JOB_COLUMNS, "parameters", *GRAPH_COLUMNS, *(f"graph_{x}" for x in settings)]
    of_the_graph = attrgetter(*GRAPH_COLUMNS)
    for stored in results.graphs():
        described = [*of_the_graph(stored), *map(stored.settings.get, settings)]
        for *of_the_job, parameters in stored.select([*JOB_COLUMNS, STORED_PARAMETERS], trial=None):
            yield [stored.name, *of_the_job, _as_plain_json(parameters), *described]


@lru_cache(maxsize=4096)
def _as_plain_json(stored: str | None) -> str:
    return "" if stored is None else json_text(decode_value(json.loads(stored)))


def separator_for(path: PathLike) -> str:
    if (suffix := Path(path).suffix.lower()) not in SEPARATORS:
        raise InputError(f"The table is plain text. End {path} with .csv or .tsv.")
    return SEPARATORS[suffix]


def write_rows(rows: Iterable[Sequence[Any]], stream: BinaryIO, separator: str = ",") -> None:
    """No text in the file can run as a formula."""
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    guarded = lru_cache(maxsize=4096)(guard)  # most texts come again and again
    try:
        csv.writer(text, delimiter=separator).writerows(
            [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )
    finally:
        text.detach()
