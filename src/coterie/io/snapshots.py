"""Divide one table of edges into snapshots by its column of times."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from coterie.core.cleaning import graph_from_edges
from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.kinds import Edges
from coterie.core.spelling import keywords_belong_to, option
from coterie.core.strings import natural_key
from coterie.core.subgraph import subgraph
from coterie.io import read_input
from coterie.io.readers.edge_rows import NO_LAYER
from coterie.io.readers.read_options import READ_KEYWORDS
from coterie.io.readers.text import quote, quote_all

if TYPE_CHECKING:
    import pandas as pd

PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_UNITS = {"s": "s", "m": "min", "h": "h", "d": "D", "w": "W"}
DATE_FORMS = "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y"
LEAST_MEAN_EDGES = 3  # with fewer edges to each time, the times are those of single events
MOST_TIMES = 1000  # likewise, with more distinct times


def read_snapshots(
    table: Any, time: str | int, window: str | float | None = None, **options: Any
) -> dict[Hashable, Graph]:
    """A graph for each window of time that has edges, oldest first, by the window's start.

    Args:
        table: An edge list, in any form that `read` takes.
        time: Its column of times, by name or number: numbers, dates such as 2024-01-31, or
            numbered labels such as wave2.
        window: As for `track`.
        **options: Those of `read`.

    Returns:
        A dict that `track` takes. Each graph has the nodes with an edge in its window.

    Examples:
        >>> import pandas as pd
        >>> rows = pd.DataFrame({"source": [*"aab"], "target": [*"bcc"], "day": [1, 2, 5]})
        >>> {day: graph.n_edges for day, graph in read_snapshots(rows, "day", 2).items()}
        {1: 2, 5: 1}
    """
    if options.get("layer_column") is not None or options.get("layer") is not None:
        raise InputError("A table is divided by time or by layer, not both. Leave out the layers.")
    # The times are read as layers, which keep apart the rows that would otherwise add up.
    reader = "coterie.io.snapshots.read_snapshots, whose result track takes"
    with keywords_belong_to(reader, READ_KEYWORDS):
        graph = read_input(table, time=time, **options)
    edges, texts = graph.edges, graph.layers
    if edges.layers is None or not len(edges.sources):
        raise InputError(f"No edge has a time in {quote(time)}. Give a table with one on each row.")
    if NO_LAYER in texts:
        edge = edges.take(edges.layers.codes == texts.index(NO_LAYER))
        ends = quote_all([graph.nodes[end] for end in (*edge.sources[:1], *edge.targets[:1])])
        raise InputError(f"An edge ({ends}) has no time. Mend or remove its row.")
    starts = _window_starts(texts, window)
    times = sorted(set(starts), key=natural_key if isinstance(starts[0], str) else None)
    most = min(MOST_TIMES, max(len(edges.sources) / LEAST_MEAN_EDGES, 9))
    if window is None and len(times) > most:
        raise InputError(
            f"There are {len(times):,} different times. Gather them into snapshots with "
            f"{option('window')}."
        )
    ranks = {start: rank for rank, start in enumerate(times)}
    codes = np.array([ranks[start] for start in starts])[edges.layers.codes]
    windows = edges._replace(layers=edges.layers._replace(values=times, codes=codes)).by_layer()
    whole = replace(graph, ties=None)
    return {start: _snapshot(whole, each) for start, each in windows.items()}


def _snapshot(whole: Graph, edges: Edges) -> Graph:
    members, ends = np.unique([edges.sources, edges.targets], return_inverse=True)
    part, (sources, targets) = subgraph(whole, members), ends.reshape(2, -1)
    own = graph_from_edges(part.nodes, sources, targets, edges.weights, directed=edges.directed)
    reading = replace(whole.reading, modes=part.reading.modes)
    return replace(part, adjacency=own.adjacency, ties=own.ties, reading=reading)


def _window_starts(texts: Sequence[str], window: str | float | None) -> list[Any]:
    """For each time, the start of its window: a number, a date as ISO text, or the label itself."""
    import pandas as pd

    cells = pd.Series(texts)
    numbers = pd.to_numeric(cells, errors="coerce")
    if np.isfinite(numbers).all():
        if window is not None:
            width, first = _width(window), numbers.min()
            numbers = (first + ((numbers - first) / width).round(9) // 1 * width).round(9)
        return (numbers.astype(np.int64) if (numbers % 1 == 0).all() else numbers).tolist()
    dates = _dates(cells)
    if dates.notna().all():
        dates = dates if window is None else _floor_dates(dates, window)
        if window is None and cells.str.fullmatch(r"\d{4}-\d\d").all():
            return list(texts)
        whole_days = (dates == dates.dt.normalize()).all()
        return [str(date.date() if whole_days else date) for date in dates]
    # Only with one number, or with the year first, is the order of labels beyond doubt.
    shapes = set(cells.str.replace(r"\d+", "0", regex=True).str.lower())
    is_ordered = cells.str.fullmatch(r"\D*\d+\D*|\D*\d{4}\D+\d+\D*").all()
    if window is None and len(shapes) == 1 and is_ordered:
        return cells.str.lower().map(dict(zip(cells.str.lower(), texts, strict=True))).tolist()
    odd = cells[dates.isna() & ~np.isfinite(numbers)].tolist() or texts
    raise InputError(
        f"The order of times such as {quote_all(odd, 2)} is not clear. Write them all as numbers, "
        "or all as dates like 2024-01-31."
    )


def _dates(cells: "pd.Series") -> "pd.Series":
    """As ISO dates, or else in the one other form that fits them all. 01/02/2024 fits two."""
    import pandas as pd

    def parsed(format: str) -> pd.Series:
        return pd.to_datetime(cells, format=format, utc=True, errors="coerce").dt.tz_localize(None)

    if (dates := parsed("ISO8601")).notna().any():
        return dates
    clock = ("", " %H:%M", " %H:%M:%S")[min(cells[0].count(":"), 2)]
    readings = [each for form in DATE_FORMS if (each := parsed(form + clock)).notna().all()]
    return readings[0] if len(readings) == 1 else dates


def _width(window: str | float) -> float:
    try:
        if 0 < (width := float(window)) < np.inf:
            return int(width) if width.is_integer() else width
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"The times are numbers, so {option('window')} must be one above 0, not {quote(window)}."
    )


def _floor_dates(dates: "pd.Series", window: Any) -> "pd.Series":
    import pandas as pd

    text = str(window).strip().lower()
    if text in PERIODS:
        return dates.dt.to_period(PERIODS[text]).dt.start_time
    duration = r"([1-9]\d{0,4}) ?(s|min|h|d|w|(second|minute|hour|day|week)s?)"
    if match := re.fullmatch(duration, text):
        width, first = pd.Timedelta(int(match[1]), _UNITS[match[2][0]]), dates.min().normalize()
        return first + (dates - first) // width * width
    raise InputError(
        f"The times are dates, so {option('window')} must be {', '.join(PERIODS)} or a duration "
        f"such as 6h or 10d, not {quote(window)}."
    )
