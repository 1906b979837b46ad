"""From the rows of any reader, with their signs, layers and direction, to a graph."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.cleaning import graph_from_edges
from coterie.core.errors import InputError
from coterie.core.graph import Graph, Reading
from coterie.core.kinds import Coded
from coterie.core.spelling import option
from coterie.io.readers.kind_columns import (
    Locate,
    kind_columns,
    named_layers,
    one_way_rows,
    signed_weights,
)
from coterie.io.readers.names import look_alikes
from coterie.io.readers.options import Options, choose
from coterie.io.readers.samples import SAMPLE_ROWS
from coterie.io.readers.text import shown
from coterie.io.readers.weight_choice import attribute_weights


class EdgeRows(NamedTuple):
    names: Sequence[Any]
    sources: Ints
    targets: Ints
    locate: Locate
    one_way: Mask | bool  # whether the input says that each row, or every row, has a direction


def graph_from_attributes(
    rows: EdgeRows,
    titles: Sequence[Any],
    values_of: Callable[[Any], Sequence[Any]],
    reading: Reading,
    options: Options,
    texts: Collection[Any] = (),
) -> Graph:
    """For edges with attributes, where `values_of` gives None for an edge that lacks one."""

    def sample_of(at: int) -> list[str]:
        return [str(value) for value in values_of(titles[at]) if value is not None][:SAMPLE_ROWS]

    given = (
        []
        if options.weight is None
        else [choose(options.weight, titles, "edge attribute", "weight")]
    )
    kinds = kind_columns(list(map(str, titles)), sample_of, given, options)
    weight, weights, notes = attribute_weights(
        titles, values_of, rows.locate, options, texts, kinds.values()
    )
    used = ({} if weight is None else {"weight": weight}) | {
        role: str(titles[at]) for role, at in kinds.items()
    }
    columns = {
        role: Coded.of(None if value is None else str(value) for value in values_of(titles[at]))
        for role, at in kinds.items()
    }
    reading = replace(reading, columns=used, notes=(*notes, *reading.notes))
    return graph_from_rows(rows, weights, columns, reading, options)


def graph_from_rows(
    rows: EdgeRows,
    weights: Floats | None,
    columns: Mapping[str, Coded],
    reading: Reading,
    options: Options,
) -> Graph:
    """`columns` are those that `kind_columns` found, by their roles."""
    if "sign" in columns:
        weights = signed_weights(columns["sign"], weights, rows.locate)
        weights = weights if options.weighted else np.sign(weights)
    if "direction" in columns:
        rows = rows._replace(one_way=one_way_rows(columns["direction"]))
    layers = named_layers(columns["layer"]) if "layer" in columns else None
    reading = _noted(reading, *look_alikes(layers.values if layers else (), "layers"))
    if options.layer is not None:
        if layers is None:
            raise InputError(
                f"There are no layers to choose from. Name their column with "
                f"{option('layer_column')}, or leave out {option('layer')}."
            )
        chosen = options.chosen_layer(layers.values)
        reading = _noted(reading, f"Layer {shown(layers.values[chosen])} was read.")
        rows, weights, layers = _selected(
            rows, weights, np.flatnonzero(layers.codes == chosen), None
        )
    is_stated = bool(np.any(rows.one_way))
    directed = is_stated if options.directed is None else options.directed
    if is_stated and not np.all(rows.one_way):
        return _mixed_graph(rows, weights, layers, reading, directed)
    return _graph(rows, weights, layers, reading, directed)


def _mixed_graph(
    rows: EdgeRows, weights: Floats | None, layers: Coded | None, reading: Reading, directed: bool
) -> Graph:
    """Each undirected edge among arcs is two arcs. It weighs double only if pairs of arcs do."""
    _, sources, targets, _, one_way = rows
    n, count = np.int64(len(rows.names)), len(sources)
    arcs, plain = (
        one_way & (sources != targets),
        np.flatnonzero(~np.asarray(one_way) & (sources != targets)),
    )
    doubled, their_weights, their_layers = _selected(
        rows, weights, np.r_[np.arange(count), plain], layers
    )
    doubled.sources[count:], doubled.targets[count:] = targets[plain], sources[plain]
    if np.isin(sources[arcs] * n + targets[arcs], targets[arcs] * n + sources[arcs]).any():
        note = f"Undirected edges among arcs, each read as two arcs: {len(plain):,}."
        return _graph(doubled, their_weights, their_layers, _noted(reading, note), directed)
    graph = _graph(rows, weights, layers, reading, directed)
    return (
        replace(graph, ties=_graph(doubled, their_weights, their_layers, reading, True).ties)
        if directed
        else graph
    )


def _selected(
    rows: EdgeRows, weights: Floats | None, chosen: Ints, layers: Coded | None
) -> tuple[EdgeRows, Floats | None, Coded | None]:
    ends = rows.sources[chosen], rows.targets[chosen]
    one_way = np.broadcast_to(rows.one_way, len(rows.sources))[chosen]
    selected = EdgeRows(rows.names, *ends, lambda row: rows.locate(int(chosen[row])), one_way)
    return selected, None if weights is None else weights[chosen], layers and layers.take(chosen)


def _graph(
    rows: EdgeRows, weights: Floats | None, layers: Coded | None, reading: Reading, directed: bool
) -> Graph:
    return graph_from_edges(
        *rows[:3], weights, reading=reading, locate=rows.locate, directed=directed, layers=layers
    )


def _noted(reading: Reading, *notes: str) -> Reading:
    return replace(reading, notes=(*reading.notes, *notes))
