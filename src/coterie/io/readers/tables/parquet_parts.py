"""A Parquet table of one or more files, read a batch of rows at a time."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial

import numpy as np
import pyarrow as pa

from coterie.core.numerics import scratch
from coterie.core.numerics.memory import require_memory
from coterie.core.numerics.threads import alongside
from coterie.core.progress import step
from coterie.io.readers.cell_values import infer_type
from coterie.io.readers.samples import SAMPLE_ROWS
from coterie.io.readers.source import NoRowsError, Source, named_errors, unlike_parts
from coterie.io.readers.tables.frames import FrameTable, arrow_frame, open_parquet, plain_type
from coterie.io.readers.tables.name_pool import NamePool
from coterie.io.readers.tables.table import Cells
from coterie.io.readers.text import quote_all

BATCH_ROWS = 2**18
CELL_BYTES = 32  # in a column that is read whole
_ROW_NUMBERS = re.compile("__.*index.*__")  # which pandas and Dask store in some parts


class ParquetParts(FrameTable):
    def __init__(self, parts: Sequence[Source], named: bool = True) -> None:
        """Unless the parts are `named`, messages leave it to the caller to name the file."""

        self._named = named
        keys = {
            key: infer_type([part.partition[key] for part in parts]) for key in parts[0].partition
        }
        self._parts, schemas = [], []
        for at, part in enumerate(parts):
            with self._naming(part), open_parquet(part) as file:
                size, stored = file.metadata.num_rows, file.schema_arrow
            fields = [field for field in stored if not _ROW_NUMBERS.match(field.name)]
            added = {key: pa.scalar(keys[key][at]) for key in keys if key not in stored.names}
            if size:
                self._parts.append((part, size, added))
                fields += [pa.field(key, value.type) for key, value in added.items()]
                schemas.append(pa.schema(map(_without_dictionary, fields)))
        if not self._parts:
            raise NoRowsError
        first, self._schema = self._parts[0][0], schemas[0]
        for (part, *_), schema in zip(self._parts, schemas, strict=True):
            if sorted(schema.names) != sorted(self._schema.names):
                raise unlike_parts(first, part, "their columns")
            try:
                self._schema = pa.unify_schemas(
                    [self._schema, schema], promote_options="permissive"
                )
            except pa.ArrowException:
                raise unlike_parts(first, part, "the types of their columns") from None
        self.n_rows, head = sum(size for _, size, _ in self._parts), []
        for batch in self._batches(range(len(self._schema)), SAMPLE_ROWS):
            head.append(batch)
            if sum(map(len, head)) >= SAMPLE_ROWS:
                break
        super().__init__(arrow_frame(pa.concat_tables(head)))
        self.partition_keys = [at for at, name in enumerate(self.titles) if name in first.partition]

    def load(self, columns: Sequence[int], weight: int | None = None) -> Cells:

        scratch.require_disk_for(self.n_rows, weight is not None)
        kinds = [plain_type(self._schema.types[at]) for at in columns]
        if all(pa.types.is_string(kind) or pa.types.is_large_string(kind) for kind in kinds):
            cells = self._number_names(columns, pa.string())
        elif all(map(pa.types.is_integer, kinds)):
            cells = self._number_names(columns, pa.uint64() if pa.uint64() in kinds else pa.int64())
        else:
            cells = None
        if cells is None:
            titles = quote_all(map(self.title, columns))
            cure = "Only whole numbers or text, and weights with no gaps, are read in batches."
            require_memory(CELL_BYTES * len(columns) * self.n_rows, f"Reading {titles}", cure)
            frame = arrow_frame(pa.concat_tables(self._batches(columns)))
            cells = FrameTable(frame).load(range(len(columns)))
        return Cells(cells.values, cells.codes, None if weight is None else self._weights(weight))

    def locate(self, row: int) -> str:
        for part, size, _ in self._parts:
            if row < size:
                return f"Row {row + 1}" + f" of {part.path}" * self._named
            row -= size
        raise IndexError(row)

    def _naming(self, part: Source) -> AbstractContextManager[None]:
        return named_errors(part.path) if self._named else nullcontext()

    def _number_names(self, columns: Sequence[int], kind: pa.DataType) -> Cells | None:
        """Number one batch's names while the next is read. None if they do not fit the `kind`."""

        pool, codes = NamePool(), scratch.EdgeArray(np.int32, self.n_rows * len(columns))

        def keep(batch: pa.Table) -> None:
            codes.extend(pool.number([column.cast(kind).combine_chunks() for column in batch]))
            advance(len(batch))

        read = partial(next, self._batches(columns), None)
        with step("Numbering the nodes", self.n_rows) as advance:
            batch = read()
            while batch is not None:
                try:
                    batch, _ = alongside(read, partial(keep, batch))
                except pa.ArrowInvalid:
                    return None
        values = pool.values() if kind == pa.string() else pool.values(kind.to_pandas_dtype())
        return Cells(values, codes.finish().reshape(-1, len(columns)).T)

    def _weights(self, column: int) -> np.ndarray | None:
        """A column as weights, or None if any cell is no plain number."""
        weights = scratch.EdgeArray(np.float64, self.n_rows)
        for batch in self._batches([column]):
            cells = arrow_frame(batch).iloc[:, 0]
            if cells.dtype.kind not in "biuf" or cells.hasnans:
                return None
            weights.extend(cells.to_numpy(np.float64))
        return weights.finish()

    def _batches(self, columns: Sequence[int], size: int = BATCH_ROWS) -> Iterator[pa.Table]:

        fields = [self._schema.field(at) for at in columns]
        for part, _, added in self._parts:
            stored = [field.name for field in fields if field.name not in added]
            with self._naming(part), open_parquet(part) as file:
                for batch in file.iter_batches(size, columns=stored, use_threads=False):
                    arrays = [
                        pa.repeat(added[name], len(batch)) if name in added else batch[name]
                        for name in (field.name for field in fields)
                    ]
                    yield pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def _without_dictionary(field: pa.Field) -> pa.Field:

    return field.with_type(field.type.value_type) if pa.types.is_dictionary(field.type) else field
