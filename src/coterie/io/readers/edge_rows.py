"""From the rows of any reader, with their weights, signs, layers and direction, to a graph."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.cleaning import graph_from_edges
from coterie.core.errors import InputError
from coterie.core.graph import Graph, Reading
from coterie.core.kinds import Coded
from coterie.core.spelling import option
from coterie.io.readers.cell_values import Locate, parse_weights
from coterie.io.readers.node_names import look_alikes
from coterie.io.readers.read_options import Options, choose
from coterie.io.readers.samples import SAMPLE_ROWS
from coterie.io.readers.text import quote
from coterie.io.readers.titles import first_titled, names_weight
from coterie.io.readers.weight_choice import (
    Candidate,
    Choice,
    choose_weight,
    ignored_signs,
    unused_note,
)

_ONE_IF_ABSENT = ("weight", "value")  # writers leave these attributes out where they are 1
NO_LAYER = "(blank)"
_SIGNS = {
    **dict.fromkeys(("+", "positive", "pos"), 1.0),
    **dict.fromkeys(("-", "negative", "neg"), -1.0),
    "neutral": 0.0,
}
_DIRECTIONS = ("directed", "undirected")  # in Gephi's column Type


@dataclass(frozen=True)
class EdgeRows:
    """The edges as the input lists them. The ends are positions in `names`."""

    names: Sequence[Any]
    sources: Ints
    targets: Ints
    locate: Locate
    one_way: Mask | bool  # whether the input says that each row, or every row, has a direction
    weights: Floats | None = None
    layers: Coded | None = None

    def take(self, chosen: Ints) -> "EdgeRows":
        return EdgeRows(
            self.names,
            self.sources[chosen],
            self.targets[chosen],
            lambda row: self.locate(int(chosen[row])),
            np.broadcast_to(self.one_way, len(self.sources))[chosen],
            None if self.weights is None else self.weights[chosen],
            self.layers and self.layers.take(chosen),
        )

    def to_graph(self, reading: Reading, directed: bool) -> Graph:
        rows = self.names, self.sources, self.targets, self.weights
        return graph_from_edges(
            *rows, reading=reading, locate=self.locate, directed=directed, layers=self.layers
        )


def graph_from_attributes(
    rows: EdgeRows,
    names: Sequence[Any],
    values_of: Callable[[Any], Sequence[Any]],
    reading: Reading,
    options: Options,
    texts: Collection[Any] = (),
) -> Graph:
    """A graph from edges with attributes of these `names`, of which `texts` hold no numbers.

    `values_of` gives an attribute's value for each edge, with None for an edge that lacks it.
    """
    titles = list(map(str, names))

    def first_values(at: int) -> list[str]:
        return [str(value) for value in values_of(names[at]) if value is not None][:SAMPLE_ROWS]

    def candidate(at: int) -> Candidate:
        values = values_of(names[at])
        if titles[at].casefold() in _ONE_IF_ABSENT:
            values = [value for value in values if value is not None]
        sample = list(map(str, values[:: len(values) // SAMPLE_ROWS + 1]))
        return Candidate(titles[at], titles[at], sample)

    choice = Choice(None, [])
    if options.weight is not None:
        choice = Choice(choose(options.weight, names, "edge attribute", "weight"), [])
    kinds = kind_columns(titles, first_values, [choice.weight], options)
    free = [at for at in range(len(names)) if at not in kinds.values()]
    if options.weight is None and options.weighted:
        numeric = (at for at in free if names[at] not in texts or names_weight(titles[at]))
        choice = choose_weight({at: candidate(at) for at in numeric})
    unused = [at for at in free if at != choice.weight]
    notes = choice.notes + unused_note("Edge attributes", [names[at] for at in unused], choice)
    if not options.weighted:
        notes += ignored_signs(map(candidate, unused))
    if choice.weight is not None:
        values = values_of(name := names[choice.weight])
        filled = [1 if value is None else value for value in values]
        weights = parse_weights(filled, rows.locate, options.decimal)
        notes += _default_weight_note(name, weights, np.array([v is None for v in values], bool))
        rows = replace(rows, weights=weights)
    roles = {"weight": choice.weight, **kinds}
    used = {role: titles[at] for role, at in roles.items() if at is not None}
    columns = {
        role: Coded.of(None if value is None else str(value) for value in values_of(names[at]))
        for role, at in kinds.items()
    }
    reading = replace(reading, columns=used, notes=(*notes, *reading.notes))
    return graph_from_rows(rows, columns, reading, options)


def _default_weight_note(name: Any, weights: Floats, lacking: Mask) -> list[str]:
    """The range of the other weights shows whether 1 is out of scale."""
    if not lacking.any() or (weights == 1).all():
        return []
    others = weights[~lacking]
    return [
        f"Edges with no {quote(name)}, given the weight 1: {lacking.sum():,}. The other weights "
        f"run from {others.min():g} to {others.max():g}."
    ]


def graph_from_rows(
    rows: EdgeRows, columns: Mapping[str, Coded], reading: Reading, options: Options
) -> Graph:
    """A graph from rows and from their `columns` of signs, layers or direction, by role."""
    if "sign" in columns:
        weights = _signed_weights(columns["sign"], rows.weights, rows.locate)
        rows = replace(rows, weights=weights if options.weighted else np.sign(weights))
    if directions := columns.get("direction"):
        is_arc = [str(value).casefold() == "directed" for value in directions.values]
        rows = replace(rows, one_way=np.array(is_arc, bool)[directions.codes])
    layers = _sorted_layers(columns["layer"]) if "layer" in columns else None
    notes = [*reading.notes, *look_alikes(layers.values if layers else (), "layers")]
    if options.layer is None:
        rows = replace(rows, layers=layers)
    elif layers is None:
        raise InputError(
            f"There are no layers to choose from. Name their column with "
            f"{option('layer_column')}, or leave out {option('layer')}."
        )
    else:
        chosen = options.choose_layer(layers.values)
        notes.append(f"Layer {quote(layers.values[chosen])} was read.")
        rows = rows.take(np.flatnonzero(layers.codes == chosen))
    role = "layer" if options.time is None else "time"
    used = {role if each == "layer" else each: title for each, title in reading.columns.items()}
    reading = replace(reading, columns=used, notes=tuple(notes))
    has_arcs = bool(np.any(rows.one_way))
    directed = has_arcs if options.directed is None else options.directed
    if has_arcs and not np.all(rows.one_way):
        return _mixed_graph(rows, reading, directed)
    return rows.to_graph(reading, directed)


def _mixed_graph(rows: EdgeRows, reading: Reading, directed: bool) -> Graph:
    """A graph from rows of which some have a direction. Each of the others is two arcs.

    In the adjacency matrix those two add up only if the input itself has arcs in both directions.
    """
    sources, targets, is_arc = rows.sources, rows.targets, np.asarray(rows.one_way)
    n, count, is_edge = np.int64(len(rows.names)), len(sources), sources != targets
    arcs, plain = is_edge & is_arc, np.flatnonzero(is_edge & ~is_arc)
    doubled = rows.take(np.r_[np.arange(count), plain])
    doubled.sources[count:], doubled.targets[count:] = targets[plain], sources[plain]
    if np.isin(sources[arcs] * n + targets[arcs], targets[arcs] * n + sources[arcs]).any():
        note = f"Undirected edges among arcs, each read as two arcs: {len(plain):,}."
        return doubled.to_graph(replace(reading, notes=(*reading.notes, note)), directed)
    graph = rows.to_graph(reading, directed)
    return replace(graph, ties=doubled.to_graph(reading, True).ties) if directed else graph


def kind_columns(
    titles: Sequence[str],
    sample_of: Callable[[int], Sequence[str]],
    taken: Collection[int | None],
    options: Options,
    spare: int = 3,
) -> dict[str, int]:
    """The columns of the layers, signs and direction: at most `spare`, as two are the ends."""
    free = ["" if at in taken else title for at, title in enumerate(titles)]
    layer = first_titled(free, ("layer", "relation")) if options.layered else None
    keyword, noun = ("layer_column", "layers") if options.time is None else ("time", "times")
    if (wanted := getattr(options, keyword)) is not None:
        layer = choose(wanted, titles, "column", keyword)
        if layer in taken or spare < 1:
            raise InputError(f"The {noun} need a column of their own, beside the ends and weights.")
        free[layer] = ""
    sign, direction = first_titled(free, ("sign",)), first_titled(free, ("type",))
    found = {} if layer is None else {"layer": layer}
    if sign is not None and any(_sign(cell) is not None for cell in sample_of(sign)):
        found["sign"] = sign
    if direction is not None:
        words = {cell.casefold() for cell in sample_of(direction)}
        found |= {"direction": direction} if words and words <= {*_DIRECTIONS} else {}
    return dict(list(found.items())[: max(spare, 0)])


def _signed_weights(signs: Coded, weights: Floats | None, locate: Locate) -> Floats:
    """The weights, made negative where the column of signs says so."""
    numbers = list(map(_sign, signs.values))
    if None in numbers:
        fault = numbers.index(None)
        value = signs.values[fault]
        raise InputError(
            f"{locate(int((signs.codes == fault).argmax()))} has "
            f"{'no sign' if value is None else f'the sign {quote(value)}'}. Write + or -."
        )
    if {*numbers} == {0, 1}:
        raise InputError(
            "The signs are 0 and 1, and 0 may mean a negative edge or none. Write -1 for a "
            f"negative one or, if it means none, pass {option(weight='sign')}."
        )
    values = np.array(numbers, float)[signs.codes]
    if weights is None:
        return values
    if (clashes := (weights < 0) & (values > 0)).any():
        raise InputError(
            f"{locate(int(clashes.argmax()))} has the sign + but a negative weight. Mend either."
        )
    return np.abs(weights) * np.sign(values)


def _sign(cell: Any) -> float | None:
    text = str(cell).strip().casefold().replace("\u2212", "-")
    try:
        number = _SIGNS[text] if text in _SIGNS else float(text.replace(",", "."))
    except ValueError:
        return None
    return number if np.isfinite(number) else None


def _sorted_layers(column: Coded) -> Coded:
    """The layers by name, sorted so that the order of the rows makes no difference."""
    texts = [NO_LAYER if value in (None, "") else str(value) for value in column.values]
    names = sorted({*texts})
    numbers = {name: number for number, name in enumerate(names)}
    return Coded(names, np.array([numbers[text] for text in texts], np.int32)[column.codes])
