"""The forms in which the tree file and a study store values, records, frames and edges.

Values become JSON that brings them back with their types, and runs no code to do so. JSON's own
text, integers, finite floats, booleans, null and lists stand for themselves. Any other value is an
object with one key, its tag. Tags are only ever added: old files depend on these.
"""

import math
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from types import UnionType
from typing import TYPE_CHECKING, Any, TypeVar, Union, get_args, get_origin, get_type_hints
from uuid import UUID

import numpy as np
from scipy.sparse import csr_array, triu

from coterie.core.arrays import Floats, Ints
from coterie.core.graph import Graph

if TYPE_CHECKING:
    import pandas as pd

_PLAIN = {str, int, bool, type(None)}
_CONTAINERS = {"tuple": tuple, "frozenset": frozenset, "set": set}
_NUMPY_KINDS = "biufcmM"
_Record = TypeVar("_Record")

# Other column types, text and times among them, vary between releases of pandas and are inferred.
_LASTING_DTYPE = re.compile(r"(u?int|U?Int|[fF]loat)(8|16|32|64)|bool|boolean|object|string")


def _timestamp(text: str) -> Any:
    import pandas as pd

    return pd.Timestamp(text)


# For each type that is stored as text: its tag, and the way there and back.
_TEXTUAL: dict[type, tuple[str, Callable[[Any], str], Callable[[str], Any]]] = {
    float: ("float", repr, float),
    complex: ("complex", repr, complex),
    bytes: ("bytes", bytes.hex, bytes.fromhex),
    Decimal: ("decimal", str, Decimal),
    UUID: ("uuid", str, UUID),
    date: ("date", date.isoformat, date.fromisoformat),
    time: ("time", time.isoformat, time.fromisoformat),
    datetime: ("datetime", datetime.isoformat, datetime.fromisoformat),
    np.str_: ("numpy_str", str, np.str_),
    np.bytes_: ("numpy_bytes", bytes.hex, lambda text: np.bytes_(bytes.fromhex(text))),
}
_PARSERS = {tag: parse for tag, _, parse in _TEXTUAL.values()} | {"timestamp": _timestamp}


def encode_value(value: Any, unknown: Callable[[Any], Any] = str) -> Any:
    """JSON for a value. `unknown` makes what stands for a value of any other type."""
    kind = type(value)
    if kind in _PLAIN or (kind is float and math.isfinite(value)):
        return value
    if kind in _TEXTUAL:
        tag, spell, _ = _TEXTUAL[kind]
        return {tag: spell(value)}
    if isinstance(value, np.generic) and value.dtype.kind in _NUMPY_KINDS:
        dtype = value.dtype.newbyteorder("<")
        return {"numpy": [dtype.str, np.array(value, dtype).tobytes().hex()]}
    if isinstance(value, Fraction):
        return {"fraction": [value.numerator, value.denominator]}
    if kind is timedelta:
        return {"timedelta": [value.days, value.seconds, value.microseconds]}
    if "pandas" in sys.modules and kind is sys.modules["pandas"].Timestamp:
        return {"timestamp": value.isoformat()}
    if isinstance(value, list | np.ndarray):
        return encode_values(value if isinstance(value, list) else value.tolist(), unknown)
    if isinstance(value, Mapping):
        return {"dict": [encode_values(pair, unknown) for pair in value.items()]}
    for tag, container in _CONTAINERS.items():
        if isinstance(value, container):
            items = encode_values(value, unknown)
            return {tag: items if container is tuple else sorted(items, key=str)}
    return unknown(value)


def encode_values(values: Iterable[Any], unknown: Callable[[Any], Any] = str) -> list[Any]:
    return [value if type(value) in _PLAIN else encode_value(value, unknown) for value in values]


def decode_value(stored: Any) -> Any:
    """The value that `encode_value` was given."""
    if isinstance(stored, list):
        return [decode_value(item) if isinstance(item, list | dict) else item for item in stored]
    if not isinstance(stored, dict):
        return stored
    ((tag, body),) = stored.items()
    if tag in _CONTAINERS:
        return _CONTAINERS[tag](decode_value(body))
    match tag, body:
        case "dict", list():
            return dict(decode_value(body))
        case "numpy", [str(name), str(digits)] if np.dtype(name).kind in _NUMPY_KINDS:
            return np.frombuffer(bytes.fromhex(digits), name)[0]
        case "fraction", [int(numerator), int(denominator)]:
            return Fraction(numerator, denominator)
        case "timedelta", [int(days), int(seconds), int(microseconds)]:
            return timedelta(days, seconds, microseconds)
        case _, str() if tag in _PARSERS:
            return _PARSERS[tag](body)
    raise ValueError(f"a value has the unknown form {tag!r}")


def upper_triangle(graph: Graph) -> tuple[Ints, Ints, Floats | None]:
    """The lower end and the higher end of each edge, by rows, and the weights unless all are 1."""
    upper = triu(graph.adjacency, format="coo")
    return upper.row, upper.col, upper.data if graph.weighted else None


def symmetric_matrix(n: int, lower: Ints, higher: Ints, weights: Floats | None) -> csr_array:
    """The adjacency matrix that `upper_triangle` was given."""
    weights = np.ones(len(lower)) if weights is None else weights.astype(np.float64)
    upper = csr_array((weights, (lower.astype(np.int32), higher.astype(np.int32))), shape=(n, n))
    return upper + upper.T


def encode_record(record: Any) -> dict[str, Any]:
    return {field.name: encode_value(getattr(record, field.name)) for field in fields(record)}


def decode_record(kind: type[_Record], stored: dict[str, Any]) -> _Record:
    """A field that is not stored takes its default, and one that is not known is passed over."""
    hints = get_type_hints(kind)
    values = {name: decode_value(value) for name, value in stored.items() if name in hints}
    for name, value in values.items():
        if not _conforms(value, hints[name]):
            raise ValueError(f"{name} has the wrong type")
    return kind(**values)


def _conforms(value: Any, hint: Any) -> bool:
    origin, inner = get_origin(hint), get_args(hint)
    if hint is Any:
        return True
    if hint is int:
        return hasattr(value, "__index__")
    if origin in (Union, UnionType):
        return any(_conforms(value, option) for option in inner)
    if not isinstance(value, origin or hint):
        return False
    if origin is tuple:
        hints = inner[:1] * len(value) if inner[-1] is ... else inner
        return len(value) == len(hints) and all(map(_conforms, value, hints))
    if isinstance(value, dict):
        return all(_conforms(pair, tuple[inner]) for pair in value.items())  # type: ignore[valid-type]
    return True


def encode_frame(frame: "pd.DataFrame") -> list[dict[str, Any]]:
    """The columns. The index is left out, and a value of an uncommon type becomes text."""
    import pandas as pd

    columns = []
    for name, column in frame.items():
        values = column.astype(object).where(column.notna(), None).tolist()
        stored = {
            "name": encode_value(name),
            "dtype": str(column.dtype),
            "values": encode_values(values),
        }
        if isinstance(column.dtype, pd.CategoricalDtype):
            stored["categories"] = encode_values(column.cat.categories.tolist())
            stored["ordered"] = column.cat.ordered
        columns.append(stored)
    return columns


def decode_frame(columns: list[dict[str, Any]], n_rows: int) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(index=pd.RangeIndex(n_rows))
    for stored in columns:
        values, dtype = decode_value(stored["values"]), stored["dtype"]
        if len(values) != n_rows:
            raise ValueError("an attribute lacks values")
        if dtype == "category":
            dtype = pd.CategoricalDtype(decode_value(stored["categories"]), stored["ordered"])
        elif not _LASTING_DTYPE.fullmatch(dtype):
            dtype = None
        column = pd.Series(values, dtype=dtype)
        frame.insert(frame.shape[1], decode_value(stored["name"]), column, allow_duplicates=True)
    return frame
