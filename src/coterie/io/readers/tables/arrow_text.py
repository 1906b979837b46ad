"""Arrow's CSV parser and its arrays of text. Arrow loads on first use, and without pandas."""

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pyarrow as pa

NULL = "\udcff"  # stands for the byte FF, which no text holds


def parse_csv(text: str, separator: str, width: int) -> "list[pa.StringArray] | None":
    """The columns, or None if a line has another number of cells. An empty line is empty cells."""
    import pyarrow as pa
    from pyarrow import csv

    # The blank line in front keeps Arrow from taking the start of a name for a byte-order mark.
    content, names = f"\n{text}".encode(errors="surrogateescape"), list(map(str, range(width)))
    try:
        table = csv.read_csv(
            pa.py_buffer(content),
            csv.ReadOptions(column_names=names, block_size=len(content) + 1, use_threads=False),
            csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                check_utf8=False,
                strings_can_be_null=True,
                null_values=[b"\xff"],
            ),
        )
    except pa.ArrowInvalid:
        return None
    return [column.chunk(0)[1:] for column in table.combine_chunks().columns]


def text_array(texts: Sequence[str]) -> "pa.StringArray":
    """As `pyarrow.array`, which would import pandas."""
    import pyarrow as pa

    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), *map(pa.py_buffer, (offsets, b"".join(encoded))))


def any_match(texts: "pa.Array", pattern: str) -> bool:
    import pyarrow.compute as pc

    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())


def without_blank_rows(columns: "list[pa.StringArray]") -> "list[pa.StringArray]":
    import pyarrow.compute as pc

    if (
        pc.min(pc.binary_length(columns[0])).as_py()
        and not pc.any(pc.utf8_is_space(columns[0])).as_py()
    ):
        return columns
    filled = (pc.binary_length(pc.utf8_trim_whitespace(column)).cast("bool") for column in columns)
    kept = reduce(pc.or_, filled)
    return [column.filter(kept) for column in columns]
