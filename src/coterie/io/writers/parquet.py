"""Parquet, with the provenance under the key "coterie" of the schema's metadata."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from coterie.core.nodes import Nodes
from coterie.io.content import Content, name_texts
from coterie.io.plain_json import json_text


def write_parquet(content: Content, stream: BinaryIO) -> None:
    table, names = content.table, _names(content.nodes)
    columns = [*map(names.take, table.names.values()), *map(pa.array, table.values.values())]
    columns += [_typed(values).take(codes) for values, codes in table.texts.values()]
    metadata = {"coterie": json_text(content.about)}
    pq.write_table(pa.table(columns, names=table.header, metadata=metadata), stream)


def _names(nodes: Nodes) -> pa.Array:
    return (
        pa.array(name_texts(nodes), pa.string())
        if (numbers := _numbers(nodes)) is None
        else numbers
    )


def _typed(values: Sequence[Any]) -> pa.Array:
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
