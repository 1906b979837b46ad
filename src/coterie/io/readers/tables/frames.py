"""Data frames, Parquet files and Arrow streams, whose cells keep their types."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from coterie.core.errors import InputError
from coterie.io.readers.limits import check_unpacked
from coterie.io.readers.samples import SAMPLE_CELLS, SAMPLE_ROWS
from coterie.io.readers.source import Source, library_errors
from coterie.io.readers.tables.table import Cells, Table
from coterie.io.readers.text import quote

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow.parquet as pq

_NESTED = (list, dict, set, np.ndarray)


class FrameTable(Table):
    typed = True

    def __init__(self, frame: "pd.DataFrame", index: "pd.Index | None" = None) -> None:
        """Rows are known by `index`, or else by their numbers from 1."""
        self.frame, self.width, self.notes, self._index = frame, frame.shape[1], [], index
        head = frame.head(min(SAMPLE_ROWS, 4 + SAMPLE_CELLS // max(self.width, 1))).astype(object)
        rows = head.where(head.notna(), "").to_numpy()
        self.nested = {
            at for row in rows for at, cell in enumerate(row) if isinstance(cell, _NESTED)
        }
        self.header = list(frame.columns)
        self.sample = [
            ["" if at in self.nested else str(cell) for at, cell in enumerate(row)] for row in rows
        ]

    def load(self, columns: Sequence[int], weight: int | None = None) -> Cells:
        positions: dict[Any, int] = {}
        codes = np.empty((len(columns), len(self.frame)), np.int32)
        for index, column in enumerate(columns):
            try:
                local, distinct = self.frame.iloc[:, column].factorize()
            except (TypeError, NotImplementedError):
                raise InputError(
                    f"The column {quote(self.title(column))} holds lists. Give each value a row."
                ) from None
            values = [None if value == "" else value for value in distinct.tolist()]
            values += [None] * bool((local < 0).any())  # a missing value has the code -1
            shared = [positions.setdefault(value, len(positions)) for value in values]
            codes[index] = np.array(shared, np.int32)[local]
        weights = None if weight is None else self.frame.iloc[:, weight]
        if weights is None or weights.dtype.kind not in "biuf" or weights.hasnans:
            return Cells(list(positions), codes)
        return Cells(list(positions), codes, weights.to_numpy(np.float64))

    def locate(self, row: int) -> str:
        if self._index is None:
            return f"Row {row + 1}"
        return f"The row with index {quote(self._index[row : row + 1].tolist()[0])}"


def is_table(given: Any) -> bool:
    names = ("columns", "__arrow_c_stream__", "to_table", "to_frame")
    return any(hasattr(type(given), name) for name in names)


def as_frame(table: Any) -> "pd.DataFrame":
    """A pandas frame from a list of rows, or from anything that gives an Arrow stream."""
    import pandas as pd

    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, pd.Series):
        return table.to_frame("weight" if table.name is None else table.name)
    # Datasets and lazy frames have no stream until they are run.
    for method in ("to_table", "collect"):
        if not hasattr(table, "__arrow_c_stream__") and hasattr(type(table), method):
            table = getattr(table, method)()
    try:
        if hasattr(table, "__arrow_c_stream__"):
            return arrow_frame(pa.table(table))
        if hasattr(table, "to_pandas"):
            return table.to_pandas()
        return pd.DataFrame(table, dtype=object)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"This {type(table).__name__} is no table ({quote(str(error))}). Pass a path or a "
            "data frame."
        ) from None


def arrow_frame(table: pa.Table) -> "pd.DataFrame":
    """The table as a frame. Its integers stay integers, also beside missing values."""
    import pandas as pd

    def converted(column: pa.ChunkedArray) -> pa.ChunkedArray | pa.Array:
        if pa.types.is_nested(column.type):  # never read, so empty lists keep its place
            return pa.repeat(pa.scalar([]), len(column))
        with suppress(pa.ArrowInvalid):  # an integer past 64 bits stays a decimal
            return column.cast(plain_type(column.type))
        return column

    columns = list(map(converted, table.columns))
    table = pa.Table.from_arrays(columns, table.column_names, metadata=table.schema.metadata)
    return table.to_pandas(
        types_mapper=lambda kind: None if pa.types.is_dictionary(kind) else pd.ArrowDtype(kind)
    )


def plain_type(kind: pa.DataType) -> pa.DataType:
    """The nearest type that pandas can factorise."""

    if pa.types.is_dictionary(kind):
        return pa.dictionary(pa.int32(), plain_type(kind.value_type))
    if pa.types.is_decimal(kind):  # with no scale, how warehouses export integers
        return pa.float64() if kind.scale else pa.int64()
    if pa.types.is_binary_view(kind):
        return pa.large_binary()
    return pa.large_string() if pa.types.is_string_view(kind) else kind


def is_parquet(source: Source) -> bool:
    return source.head.startswith(b"PAR1\x15")  # PAR1 alone is also a gene


@contextmanager
def open_parquet(source: Source, as_dictionaries: bool = False) -> Iterator["pq.ParquetFile"]:
    """Open a file within the limit of size. `as_dictionaries` holds repeated strings once."""
    import pyarrow.parquet as pq

    with source.open() as file, library_errors("The Parquet file"):
        facts = pq.read_metadata(file)
        groups = [facts.row_group(group) for group in range(facts.num_row_groups)]
        stored = sum(group.total_byte_size for group in groups)
        chunks = (group.column(at) for group in groups for at in range(group.num_columns))
        cells = sum(chunk.num_values for chunk in chunks)
        check_unpacked(max(stored, 4 * cells), source.size, "Save it as CSV.")
        leaves = [facts.schema.column(at).path for at in range(facts.num_columns)]
        yield pq.ParquetFile(
            file,
            metadata=facts,
            read_dictionary=leaves if as_dictionaries else None,
            buffer_size=2**20,
            pre_buffer=False,
        )
