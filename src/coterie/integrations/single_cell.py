"""Cluster the cells of an AnnData object, and record the result where scanpy looks for it."""

from typing import Any, NamedTuple

import numpy as np

from coterie.api import resolve_method, solve
from coterie.core.arrays import Ints
from coterie.core.errors import InputError, MethodError, nearest
from coterie.core.hierarchy import Hierarchy
from coterie.core.partition import Partition
from coterie.core.strings import natural_key
from coterie.core.subgraph import subgraph
from coterie.io import read
from coterie.io.content import Content


def annotate(
    adata: Any,
    method: Any = "nested",
    *,
    k: int | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
    seed: int = 0,
    previous: Any = None,
    restrict_to: tuple[str, Any] | None = None,
    key_added: str | None = None,
    neighbors_key: str | None = None,
    obsp: str | None = None,
    **parameters: Any,
) -> Hierarchy | Partition:
    """Put each cell's cluster in `adata.obs[key_added]`, as categories "0", "1" and so on.

    Each level of a hierarchy gets a column too, such as "coterie_level_8", and the settings and
    the verdict go to `adata.uns[key_added]`. What an earlier call added under that key is replaced.

    Args:
        adata: An AnnData with the graph from `scanpy.pp.neighbors`.
        method: Any method that puts each node in one community, as for `coterie.detect`.
        k: The exact number of clusters. By default the method decides.
        min_size: As for `Hierarchy.cut`.
        max_size: Likewise.
        seed: The same graph and seed give the same clusters.
        previous: An earlier result, whose numbers the clusters keep, as for `coterie.detect`.
        restrict_to: A column of `obs` and some of its categories, as in ("coterie", ["3"]). Only
            those cells are clustered, into "3,0", "3,1" and so on. The others keep their category.
        key_added: By default "coterie", or "coterie_R" with `restrict_to`.
        neighbors_key: Use the graph that `scanpy.pp.neighbors` stored under this key.
        obsp: Use this matrix of `adata.obsp` as the graph.
        **parameters: The method's parameters.

    Returns:
        The hierarchy, to cut again, or the partition if the method builds no tree.

    Examples:
        >>> import coterie as ct
        >>> from anndata import AnnData
        >>> adata = AnnData(shape=(34, 0), obsp={"connectivities": ct.read("karate").adjacency})
        >>> tree = ct.integrations.annotate(adata, k=2)
        >>> adata.obs["coterie"].cat.categories.tolist()
        ['0', '1']
    """
    if neighbors_key is not None and obsp is not None:
        raise InputError("neighbors_key and obsp each name a graph. Keep one.")
    key_added = key_added or ("coterie" if restrict_to is None else "coterie_R")
    graph = read(adata, layer=obsp or neighbors_key)
    cells = _Cells.of(adata, restrict_to)
    graph = graph if restrict_to is None else subgraph(graph, cells.chosen)
    limits: dict[str, Any] = {"min_size": min_size, "max_size": max_size}
    settings: dict[str, Any] = {"k": k, "seed": seed, "previous": previous, **limits}
    needs_tree = resolve_method(method, {})[0].hierarchical
    found = solve(graph, method, options=parameters, needs_tree=needs_tree, **settings)
    if not isinstance(found, Hierarchy | Partition):
        raise MethodError(
            f"{found.method} can put a cell in several clusters or in none, which a column cannot "
            "say. Use coterie.detect(adata), or another method."
        )
    columns = {
        key_added if title == "community" else f"{key_added}_{title}": cells.column(values)
        for title, values in Content.of(found, **limits).table.values.items()
        if title != "next_number"
    }

    earlier = adata.uns.get(key_added, {}).get("columns", ())
    for name in {*earlier, *columns}:
        adata.uns.pop(f"{name}_colors", None)  # scanpy's palette for the old categories
        if name in adata.obs and name not in columns:
            del adata.obs[name]
    for name, values in columns.items():
        adata.obs[name] = values
    params = {"method": found.method, "k": k, **limits, "random_state": seed}
    adata.uns[key_added] = {
        "params": {name: value for name, value in params.items() if value is not None},
        "columns": list(columns),
        "version": found.version,
    }
    if restrict_to is not None:
        adata.uns[key_added]["restrict_to"] = {restrict_to[0]: cells.categories}
    if isinstance(found, Hierarchy) and found.verdict:
        adata.uns[key_added]["verdict"] = found.verdict.kind
    return found


class _Cells(NamedTuple):
    """The cells that are clustered, and what the others are called."""

    chosen: Ints
    categories: list[str]  # of the chosen ones; none if all are
    names: np.ndarray  # each cell's category as text, or None

    @classmethod
    def of(cls, adata: Any, restrict_to: Any) -> "_Cells":
        if restrict_to is None:
            return cls(np.arange(adata.n_obs), [], np.full(adata.n_obs, None))
        if not isinstance(restrict_to, tuple | list) or len(restrict_to) != 2:
            raise InputError('restrict_to is a column and its categories: ("coterie", ["3"]).')
        title, wanted = restrict_to
        if title not in adata.obs:
            raise InputError(f"obs has no column {title!r}. {nearest(str(title), adata.obs)}")
        column, categories = adata.obs[title], list(map(str, np.atleast_1d(wanted)))
        names = column.astype(str).to_numpy(object, copy=True)
        names[column.isna().to_numpy()] = None
        present = set(names) - {None}
        for category in categories or [""]:
            if category not in present:
                raise InputError(
                    f"No cell has the {title} {category!r}. {nearest(category, present)}"
                )
        return cls(np.flatnonzero(np.isin(names, categories)), categories, names)

    def column(self, values: np.ndarray) -> Any:
        """For all cells, from the values of the chosen ones. Whole numbers become categories."""
        import pandas as pd

        if values.dtype.kind != "i":
            column = np.full(len(self.names), False if values.dtype.kind == "b" else np.nan)
            column[self.chosen] = values
            return column
        prefix = "-".join(self.categories) + "," * bool(self.categories)
        names = self.names.copy()
        names[self.chosen] = [
            None if each is None else f"{prefix}{each}" for each in values.tolist()
        ]
        return pd.Categorical(names, sorted(set(names) - {None}, key=natural_key))
