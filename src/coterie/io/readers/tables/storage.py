"""Open a table, whichever way it is stored."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from coterie.core.errors import InputError
from coterie.io.readers.read_options import TABLE_OPTIONS, Options
from coterie.io.readers.source import ZIP, Source
from coterie.io.readers.tables.delimited import Delimited
from coterie.io.readers.tables.frames import arrow_frame, is_parquet, open_parquet
from coterie.io.readers.tables.grid import Grid
from coterie.io.readers.tables.xlsx import Worksheet

if TYPE_CHECKING:
    import pandas as pd

_UNREAD: dict[bytes | tuple[bytes, ...], str] = {
    b"\xd0\xcf\x11\xe0": "an old or locked Excel file",
    b"\x89HDF": "an HDF5 file",
    b"<stata_dta>": "a Stata file",
    (b"$FL2@", b"$FL3@"): "an SPSS file",
    (b"X\n\0\0", b"RDX2\nX", b"RDX3\nX"): "R's own format",
    b"MATLAB 5.0 MAT": "a MATLAB file",
}


def open_table(source: Source, options: Options, sheets: Sequence[str]) -> "Grid | pd.DataFrame":
    """Rows of text or, from Parquet, a frame. `sheets` are the likely names of the worksheet."""
    for magic, kind in _UNREAD.items():
        if source.head.startswith(magic):
            raise InputError(f"This is {kind}, which is not read. Save the table as xlsx or CSV.")
    if is_parquet(source):
        options.only(TABLE_OPTIONS, "Parquet")
        with open_parquet(source, as_dictionaries=True) as file:
            table = file.read()
        return arrow_frame(table)
    if source.head.startswith(ZIP):
        options.only((*TABLE_OPTIONS, "header", "sheet"), "a workbook")
        return Worksheet(source, options.sheet, sheets)
    options.only((*TABLE_OPTIONS, "header", "separator"), "a text file")
    return Delimited(source, options.separator)
