"""A page's data as JSON in which long values are compressed. `unpack` in unpacking.js undoes it."""

import base64
import gzip
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from coterie.io.plain_json import json_value

LONG_LIST = 500


def pack(value: Any) -> Any:
    """Arrays of numbers arrive as typed arrays, or lists of them by row; the rest as JSON."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and value.ndim:
        return _pack_array(value) if value.ndim == 1 else [pack(row) for row in value]
    if isinstance(value, Mapping):
        # As pairs, so that no key of a user's can be mistaken for "json" or "planes".
        return {"pairs": [[str(key), pack(item)] for key, item in value.items()]}
    if not isinstance(value, list | tuple):
        return json_value(value) if not isinstance(value, np.ndarray) else pack(value.tolist())
    items = [item if type(item) is str else pack(item) for item in value]
    if len(items) < LONG_LIST:
        return items
    return {"json": compress(json.dumps(items, separators=(",", ":")).encode())}


def compress(raw: bytes) -> str:
    return base64.b64encode(gzip.compress(raw, 6, mtime=0)).decode()


def _pack_array(array: np.ndarray) -> dict[str, str]:
    if array.dtype.kind == "f":
        kind = "float32" if array.itemsize <= 4 else "float64"
    elif np.array_equal(array, array.astype(np.uint8)):
        kind = "uint8"
    else:
        kind = "int32" if np.array_equal(array, array.astype(np.int32)) else "float64"
    numbers = array.astype(np.dtype(kind).newbyteorder("<"))
    # All first bytes, then all second bytes, and so on: similar bytes together compress well.
    planes = numbers.view(np.uint8).reshape(-1, numbers.itemsize).T
    return {"type": kind, "planes": compress(planes.tobytes())}
