"""Parquet, with the provenance under the key "coterie" of the schema's metadata."""

from collections.abc import Callable, Sequence
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from coterie.core.arrays import Ints
from coterie.core.nodes import NodeArray, Nodes
from coterie.io.content import Content, name_texts
from coterie.io.plain_json import json_text

ROW_GROUP = 2**20


def write_parquet(content: Content, stream: BinaryIO) -> None:
    import pyarrow.parquet as pq

    table, names_at = content.table, _names(content.nodes)
    texts = [(_to_arrow(values), codes) for values, codes in table.texts.values()]

    def row_group(start: int) -> pa.Table:
        rows = slice(start, start + ROW_GROUP)
        columns = [names_at(positions[rows]) for positions in table.names.values()]
        columns += [pa.array(values[rows]) for values in table.values.values()]
        columns += [values.take(codes[rows]) for values, codes in texts]
        return pa.table(columns, table.header, metadata={"coterie": json_text(content.about)})

    first = row_group(0)
    with pq.ParquetWriter(stream, first.schema) as writer:
        writer.write_table(first)
        for start in range(ROW_GROUP, table.n_rows, ROW_GROUP):
            writer.write_table(row_group(start))


def _names(nodes: Nodes) -> Callable[[Ints], pa.Array]:
    """A function that gives the names at some positions as an Arrow array."""
    if not isinstance(nodes, NodeArray):
        numbers = _numbers(nodes)
        return (pa.array(name_texts(nodes), pa.string()) if numbers is None else numbers).take
    values = nodes.values
    if values.dtype.kind == "T":
        return lambda positions: pa.array(values[positions].tolist(), pa.string())
    kind = pa.int64() if values.max() < 2**63 else pa.uint64()
    return lambda positions: pa.array(values[positions], kind)


def _to_arrow(values: Sequence[Any]) -> pa.Array:
    texts = [None if value is None else str(value) for value in values]
    return pa.array(texts, pa.string()) if (numbers := _numbers(values)) is None else numbers


def _numbers(nodes: Sequence[Any]) -> pa.Array | None:
    """Whole numbers or floats, if all the names are."""
    kinds = set(map(type, nodes))
    whole = all(kind is int or issubclass(kind, np.integer) for kind in kinds)
    if nodes and whole and min(nodes) >= -(2**63) and max(nodes) < 2**63:
        return pa.array(np.array(nodes, np.int64))
    if nodes and whole and min(nodes) >= 0 and max(nodes) < 2**64:  # hashes
        return pa.array(np.array(nodes, np.uint64))
    if nodes and kinds <= {float, np.float64}:
        return pa.array(nodes, pa.float64())
    return None
