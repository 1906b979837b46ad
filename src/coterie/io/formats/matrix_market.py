"""Matrix Market. SciPy's reader refuses a common banner, and reads the weight 1,5 as 1."""

import re

import numpy as np
from scipy.sparse import coo_array

from coterie.core.errors import InputError
from coterie.core.graph import Graph
from coterie.core.spelling import option
from coterie.io.readers.limits import check_declared
from coterie.io.readers.matrices import one_mode_graph, two_mode_graph
from coterie.io.readers.read_options import Options
from coterie.io.readers.source import Source
from coterie.io.readers.text import numerals, quote, whole_number

_BANNER = re.compile(r"%+\s*matrixmarket\s+matrix\s+(coordinate|array)\s+(\w+)\s+([\w-]+)")
_NUMBER = r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?"


def read_matrix_market(source: Source, options: Options) -> Graph:
    _, first_line = next(source.statements(()), (1, ""))
    if not (banner := _BANNER.match(first_line.lower())):
        raise InputError(
            "The first line is no Matrix Market banner, such as '%%MatrixMarket matrix coordinate "
            f"real general'. Add one or, for an edge list, pass {option(format='edges')}."
        )
    layout, field, symmetry = banner.groups()
    if field == "complex" or symmetry not in ("general", "symmetric"):
        raise InputError(f"A {field} {symmetry} matrix is no graph. Use real weights.")
    line, heading = next(source.statements("%"), (1, ""))
    sizes = [whole_number(word, line) for word in heading.split()]
    if len(sizes) != (3 if layout == "coordinate" else 2) or 0 in sizes[:2]:
        raise InputError(f"Line {line} should give the size of the matrix. Mend it.")
    height, width = sizes[:2]
    check_declared(max(height, width), source.size)
    if symmetry == "symmetric" and height != width:
        raise InputError(f"Line {line} gives a symmetric matrix two different sizes. Mend it.")
    if layout == "coordinate":
        matrix = _entries(_numbers(source, line, sizes[2]), height, width, field == "pattern")
    elif symmetry == "general":
        values = _numbers(source, line, height * width)[:, 0]
        matrix = coo_array(values.reshape(width, height).T)
    else:
        values = _numbers(source, line, height * (height + 1) // 2)[:, 0]
        matrix = coo_array((values, np.triu_indices(height)), shape=(height, width))
        matrix.eliminate_zeros()
    if height == width:
        return one_mode_graph(matrix, numerals(height), options)
    return two_mode_graph(matrix, numerals(height), numerals(width), options)


def _numbers(source: Source, heading: int, count: int) -> np.ndarray:
    """The rows of numbers below the heading, which must be as many as it declares."""
    rows = [text for line, text in source.statements("%") if line > heading]
    if len(rows) != count:
        raise InputError(
            f"Line {heading} declares {count:,} entries, but {len(rows):,} follow. "
            "Is the file cut short?"
        )
    try:
        return np.loadtxt(rows, comments=None, ndmin=2) if rows else np.empty((0, 3))
    except ValueError:
        width = len(rows[0].split())
        faults = (
            f"Line {line} ({quote(text)})"
            for line, text in source.statements("%")
            if line > heading and not re.fullmatch(rf"({_NUMBER}(\s+|$)){{{width}}}", text)
        )
        raise InputError(
            f"{next(faults, 'An entry')} should hold {width} numbers, like the first. Mend it."
        ) from None


def _entries(table: np.ndarray, height: int, width: int, pattern: bool) -> coo_array:
    if table.shape[1] < (2 if pattern else 3):
        raise InputError("The entries have fewer numbers than the banner says. Mend either.")
    ends = table[:, :2]
    outside = ~((ends >= 1) & (ends <= (height, width)) & (ends == np.floor(ends))).all(axis=1)
    if outside.any():
        raise InputError(
            f"Entry {outside.argmax() + 1} is outside the matrix, whose rows run from 1 to "
            f"{height} and columns from 1 to {width}. Mend it."
        )
    values = np.ones(len(table)) if pattern else table[:, 2]
    return coo_array((values, tuple(ends.T.astype(np.int64) - 1)), shape=(height, width))
