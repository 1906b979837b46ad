"""Node features for a method that takes them: from the graph's attributes, an array or a frame."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse

from coterie.core.arrays import Floats, Ints
from coterie.core.errors import InputError, nearest
from coterie.core.graph import Graph
from coterie.core.numerics.memory import require_memory
from coterie.core.parameter import Parameter
from coterie.core.spelling import option

if TYPE_CHECKING:
    import pandas as pd

# Attributes are used only on request, since one of them is often the answer.
FEATURES = Parameter(
    str,
    "the node attributes to use: none, all the numeric ones, or their names with commas between",
    default="none",
)
OWN = "own"  # how a result records an array or a frame
NO_VARIETY = "The features are the same for every node. Give some that vary, or none."
BYTES_PER_VALUE = 48
SPARSE = 1 / 3  # a wide table with a smaller share of filled cells, none negative, holds counts
FEW_COLUMNS = 10
SAME_UNIT = 5  # the largest ratio between the spreads of columns that are taken to share a unit


class Features(NamedTuple):
    values: Any  # None, or a row for each of the graph's nodes
    note: str

    def in_order(self, order: Ints) -> dict[str, Any]:
        return {"features": None if self.values is None else self.values[order]}


def features_label(given: Any) -> Any:
    """The text that stands for a user's features in the name of the method."""
    if given is None or np.isscalar(given):
        return given
    return ",".join(given) if _is_names(given) else OWN


def numeric_attributes(graph: Graph) -> list[Any]:
    """The attributes that `features="all"` stands for."""
    if graph.attributes is None:
        return []
    columns = graph.attributes.items()
    return [title for title, cells in columns if title != "id" and _numbers(cells) is not None]


def are_asked_for(given: Any) -> bool:
    return given is not None and not (isinstance(given, str) and given == "none")


def node_features(graph: Graph, given: Any, keep_counts: bool = False) -> Features:
    """Standardised values. With `keep_counts`, sparse counts stay as they are, in a CSR array."""
    if not are_asked_for(given):
        unused = " To use the nodes' attributes, set features=all or name them."
        advice = "" if graph.attributes is None else unused
        return Features(None, f"No features were given, so the links stood in for them.{advice}")
    if isinstance(given, str) or _is_names(given):
        frame = _attributes(graph, given)
        values, used = _encode_columns(frame), f"the attributes {_list_titles(frame.columns)}"
    else:
        is_frame = hasattr(given, "iloc")
        values = _encode_columns(_align_rows(given, graph)) if is_frame else _array(given, graph)
        used = "your own, so to run this again pass them again"
        if is_frame and len(given) > graph.n_nodes:
            used += f". Their rows for no node of the graph: {len(given) - graph.n_nodes:,}"
    if keep_counts and _are_counts(values):
        return Features(_counts(values), f"The features were {used}.")
    if issparse(values):
        _require_room(*values.shape)
        values = csr_array(values).toarray()
    if np.isinf(values).any():
        raise InputError("The features must be finite. Replace infinity by a number or by NaN.")
    missing = int(np.isnan(values).sum())
    filled = f" Missing values, {missing:,} in all, took their column's mean." if missing else ""
    return Features(_standardise(values), f"The features were {used}.{filled}")


def _are_counts(values: Any) -> bool:
    filled = values.data if issparse(values) else values[values != 0]
    is_sparse = 0 < len(filled) < SPARSE * values.shape[0] * values.shape[1]
    is_wide = values.shape[1] > FEW_COLUMNS
    return is_wide and is_sparse and bool(np.isfinite(filled).all() and filled.min() >= 0)


def _counts(values: Any) -> csr_array:
    counts = csr_array(values, copy=True)
    counts.sum_duplicates()
    counts.eliminate_zeros()
    if not counts.nnz:
        raise InputError(NO_VARIETY)
    return counts


def _is_names(given: Any) -> bool:
    return isinstance(given, list | tuple) and all(isinstance(each, str) for each in given)


def _attributes(graph: Graph, given: Any) -> "pd.DataFrame":
    if given == OWN:
        raise InputError("features='own' stands for an array or a frame. Pass that as features.")
    if graph.attributes is None:
        raise InputError(
            "The graph has no node attributes to use as features. Add a table of them with "
            f"{option('nodes')} on reading, or in Python pass an array or a frame as features."
        )
    titles = {str(title): title for title in graph.attributes.columns}
    if given == "all":
        if not (numeric := numeric_attributes(graph)):
            raise InputError(f"No node attribute is numeric. Name some of {_list_titles(titles)}.")
        return graph.attributes[numeric]
    if isinstance(given, str):
        given = [given] if given in titles else [name.strip() for name in given.split(",")]
    for name in given:
        if name not in titles:
            raise InputError(f"The nodes have no attribute {name!r}. {nearest(name, titles)}")
    return graph.attributes[[titles[name] for name in given]]


def _align_rows(given: Any, graph: Graph) -> "pd.DataFrame":
    """The rows of a frame or series that is indexed by node, in the order of the graph's nodes."""
    import pandas as pd

    frame = pd.DataFrame(given)
    rows = {name: row for row, name in enumerate(frame.index)}
    if len(rows) < len(frame):
        raise InputError("The features name a node twice. Give each node one row.")
    # The names in a file are text, where a frame may have numbers, or the other way round.
    by_text = {str(name): row for name, row in rows.items()}
    rows = {node: by_text[str(node)] for node in graph.nodes if str(node) in by_text} | rows
    if missing := [node for node in graph.nodes if node not in rows]:
        raise InputError(
            f"The features lack {len(missing):,} of the graph's nodes, such as {missing[0]!r}. "
            "Index the frame by the names in graph.nodes."
        )
    return frame.iloc[[rows[node] for node in graph.nodes]]


def _array(given: Any, graph: Graph) -> Any:
    try:
        values = csr_array(given) if issparse(given) else np.asarray(given)
        values = values.astype(float, casting="same_kind")
    except (TypeError, ValueError):
        raise InputError(
            "features must be names of attributes, an array of numbers or a data frame."
        ) from None
    if values.ndim not in (1, 2) or values.shape[0] != graph.n_nodes:
        raise InputError(
            f"The features have the shape {values.shape}, but the graph has {graph.n_nodes:,} "
            "nodes. Give a row for each, in the order of graph.nodes."
        )
    return values[:, None] if values.ndim == 1 else values


def _numbers(cells: "pd.Series") -> Floats | None:
    """A column as numbers, with NaN for an empty cell, or None if it holds anything else."""
    if cells.dtype.name == "category":
        return None
    try:
        return cells.replace("", None).to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError):
        return None


def _encode_columns(frame: "pd.DataFrame") -> Floats:
    """Numbers as they are, and a column of 0 and 1 for each value of any other column."""
    import pandas as pd

    columns: list[Floats] = [np.empty((len(frame), 0))]
    for _, cells in frame.items():
        if (numbers := _numbers(cells)) is not None:
            columns.append(numbers[:, None])
            continue
        codes, kinds = pd.factorize(cells.map(str, na_action="ignore").astype(object), sort=True)
        _require_room(len(frame), len(kinds))
        columns.append(np.where(codes[:, None] < 0, np.nan, codes[:, None] == range(len(kinds))))
    return np.hstack(columns)


def _standardise(values: Floats) -> Floats:
    """Centred columns. Unless they seem to share a unit, each is measured in its own spread."""
    lows, highs = (each.reduce(values, initial=np.nan) for each in (np.fmin, np.fmax))
    if not (varies := highs > lows).any():
        raise InputError(NO_VARIETY)
    lows, highs = lows[varies], highs[varies]
    shares = (values[:, varies] - lows) / (highs - lows)
    is_binary = ~((shares > 0) & (shares < 1)).any(axis=0)
    # Sums in sorted order round alike, whatever the order of the input's rows.
    ordered = np.sort(shares, axis=0)
    spreads = np.where(is_binary, 0.5, np.nanstd(ordered, axis=0))  # a rare word is not stretched
    scores = np.nan_to_num((shares - np.nanmean(ordered, axis=0)) / spreads)
    # Within one unit, the columns that tell groups apart are the wider ones, and should stay so.
    widths = spreads * (highs - lows)
    return scores * (widths / widths.max()) if widths.max() <= SAME_UNIT * widths.min() else scores


def _require_room(n_nodes: int, n_features: int = 1) -> None:
    step = f"{n_features:,} features of {n_nodes:,} nodes"
    require_memory(BYTES_PER_VALUE * float(n_nodes) * n_features, step, "Use fewer features.")


def _list_titles(titles: Iterable[Any]) -> str:
    names = list(map(str, titles))
    return ", ".join(names[:8]) + (f" and {len(names) - 8:,} more" if len(names) > 8 else "")
