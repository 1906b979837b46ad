"""A graph from a data frame, which may be a list of edges or a matrix."""

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import coo_array

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.kinds import Modes
from coterie.io.readers.matrices import is_adjacency
from coterie.io.readers.options import MATRICES, Options
from coterie.io.readers.tables.edge_list import graph_from_edge_table
from coterie.io.readers.tables.frames import FrameTable
from coterie.io.readers.tables.matrix import graph_from_labelled
from coterie.io.readers.titles import names_weight, role_pairs, series, twin_pairs
from coterie.io.two_mode import with_modes

if TYPE_CHECKING:
    import pandas as pd


def graph_from_frame(frame: "pd.DataFrame", options: Options, numbered_rows: bool = False) -> Graph:
    if options.format in MATRICES or (options.leave_layout_open and _frame_is_matrix(frame)):
        if _starts_with_labels(frame):
            frame = frame.iloc[:, 1:].set_axis(frame.iloc[:, 0].astype(str))
        try:
            values = frame.astype(np.float64).fillna(0).to_numpy()
        except (TypeError, ValueError):
            raise InputError("A matrix holds only numbers. Move its labels to the index.") from None
        rows, columns = frame.index.tolist(), frame.columns.tolist()
        options.only(("format", "decimal"), "a matrix")
        graph = graph_from_labelled(coo_array(values), rows, columns, options)
        if graph.modes is None:
            return graph
        titles = Modes.of((), (), (frame.index.name, frame.columns.name)).titles  # of a crosstab
        return with_modes(graph, graph.modes._replace(titles=titles))
    table = FrameTable(
        _with_index_as_columns(frame, options), None if numbered_rows else frame.index
    )
    return graph_from_edge_table(table, options)


def _with_index_as_columns(frame: "pd.DataFrame", options: Options) -> "pd.DataFrame":
    """A frame from `groupby` or `set_index` holds one end or both in its index."""
    names = list(frame.index.names)
    if names == [None, None] and not role_pairs(list(map(str, frame.columns))):
        return frame.reset_index(names=["source", "target"], allow_duplicates=True)
    if names == [None] and frame.index.dtype.kind == "O" and series(list(map(str, frame.columns))):
        return frame.reset_index(allow_duplicates=True)  # it may be what `sample1,sample2` measure
    levels = [at for at, name in enumerate(names) if name is not None and name not in frame.columns]
    by_number = any(str(at).isdecimal() for at in (options.source, options.target, options.weight))
    return frame.reset_index(levels) if levels and not (by_number and len(names) == 1) else frame


def _starts_with_labels(frame: "pd.DataFrame") -> bool:
    """Whether `read_csv` has left the labels of a matrix's rows as its first column."""
    if frame.shape[1] < 3:
        return False
    corner, *titles = frame.columns
    if len(frame) == len(titles) and set(titles) == set(map(str, frame.iloc[:, 0])):
        return True
    return corner == "Unnamed: 0" and frame.dtypes.iloc[0].kind in "OU"


def _frame_is_matrix(frame: "pd.DataFrame") -> bool:
    labels, index, titles = _starts_with_labels(frame), frame.index, list(map(str, frame.columns))
    numeric = all(dtype.kind in "biuf" for dtype in frame.dtypes.iloc[int(labels) :])
    if frame.empty or index.nlevels > 1 or not numeric:
        return False
    square, numbered = len(frame) == len(titles), titles == list(map(str, range(len(titles))))
    if labels or (square and not numbered and set(index) == set(frame.columns)):
        return True
    if role_pairs([*titles, str(index.name)]) or twin_pairs(titles[:3]) == [(0, 1)]:
        return False
    if frame.columns.name is not None:
        return True  # from crosstab or pivot
    if index.dtype.kind in "iuM":
        return square and is_adjacency(frame.astype(np.float64).fillna(0).to_numpy())
    return len(titles) > 2 and not (len(titles) < 5 and any(map(names_weight, titles[2:])))
