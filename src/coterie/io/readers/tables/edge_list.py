"""A table with an edge on each row."""

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from coterie.core.arrays import Floats, Ints, Mask
from coterie.core.errors import InputError
from coterie.core.graph import Graph, Reading
from coterie.core.kinds import Coded, Modes
from coterie.core.spelling import option
from coterie.io.bipartite import with_modes, with_modes_of_columns
from coterie.io.readers.cell_values import Locate, parse_weights, refuse_ambiguous_points
from coterie.io.readers.edge_rows import EdgeRows, graph_from_rows, kind_columns
from coterie.io.readers.matrices import two_mode_names
from coterie.io.readers.node_names import notes_on_names
from coterie.io.readers.read_options import Options
from coterie.io.readers.samples import are_numbers, are_row_numbers, is_zero
from coterie.io.readers.tables.ends import (
    ENOUGH,
    Columns,
    Pair,
    ends_by_data,
    ends_by_title,
    titled_pairs,
)
from coterie.io.readers.tables.grid import MARKS, is_marked
from coterie.io.readers.tables.measurements import refuse_measurements
from coterie.io.readers.tables.table import Cells, Table, in_order_of_appearance
from coterie.io.readers.text import quote, quote_all
from coterie.io.readers.titles import (
    IDENTIFIERS,
    MAX_TITLES,
    is_blank,
    names_id,
    names_weight,
    numbered_columns,
    role_pairs,
    title_key,
)
from coterie.io.readers.weight_choice import (
    Candidate,
    Choice,
    choose_weight,
    ignored_signs,
    unused_note,
)


def graph_from_edge_table(table: Table, options: Options) -> Graph:
    if not table.sample and not table.typed:
        cure = f"If that line is one, pass {option(header=False)}."
        raise InputError(f"There is a header but no edges. {cure}")
    roles = ("source", "target", "weight")
    source, target, weight = (table.given_column(options, role) for role in roles)
    chosen = [at for at in (source, target, weight) if at is not None]
    if len(set(chosen)) < len(chosen):
        raise InputError("The source, the target and the weight need three different columns.")
    spare = table.width - 2 - (weight is not None)
    kinds = kind_columns(table.titles, table.sample_of, chosen, options, spare)
    columns = Columns(table, [weight, *kinds.values()], stated=options.format is not None)
    given = source is not None or target is not None
    titled = None if given else ends_by_title(columns)
    pair = _given_pair(columns, source, target) if given else titled or ends_by_data(columns)
    choice = Choice(weight, [])
    if weight is None and options.weighted:
        choice = _choose_weight_column(columns, pair)
    cells = table.load(pair, None if options.decimal == "," else choice.weight)
    numbered_pair = numbered_columns(columns.titles) == [*pair] and {*pair} <= columns.plain
    if not given and (not titled or numbered_pair):
        refuse_measurements(columns, pair, cells, bool(titled))
    notes = [*table.notes, *columns.notes, *choice.notes]
    kept = _rows_to_keep(table, pair, cells)
    locate: Locate = table.locate if kept is None else lambda row: table.locate(int(kept[row]))
    weights = _load_weights(table, choice.weight, cells, kept, locate, options)
    if kept is not None:
        skipped = cells.codes.shape[1] - len(kept)
        notes.append(f"Lines skipped as comments or repeated headers: {skipped:,}.")
        cells = Cells(cells.values, cells.codes[:, kept])
    _refuse_empty_ends(cells, locate)
    names, ends, modes = _nodes_of(columns, pair, cells, options, notes)
    del cells
    taken = {"source": pair[0], "target": pair[1], "weight": choice.weight, **kinds}
    unused = [at for at in range(table.width) if at not in taken.values()]
    unused = [at for at in unused if table.titles[at] or table.sample_of(at)]
    notes += unused_note("Columns", list(map(table.title, unused)), choice)
    if not options.weighted:
        notes += ignored_signs(
            Candidate(table.titles[at], table.title(at), table.sample_of(at)) for at in unused
        )
    used = {role: table.title(at) for role, at in taken.items() if at is not None}
    reading = Reading("", "edge list", used, notes=tuple(notes))
    rows = EdgeRows(names, ends[0], ends[1], locate, ":START_ID" in table.titles[pair[0]], weights)
    coded = {role: _load_column(table, at, kept) for role, at in kinds.items()}
    graph = graph_from_rows(rows, coded, reading, options)
    graph = graph if modes is None else with_modes(graph, modes)
    _check_rows_are_edges(table, choice, graph)
    if modes is None and options.format is None and not graph.directed:
        return with_modes_of_columns(graph, ends, [table.titles[at] for at in pair])
    return graph


def _load_column(table: Table, column: int, kept: Ints | None) -> Coded:
    """A whole column, without the rows that were skipped."""
    cells = table.load([column])
    codes = cells.codes if kept is None else cells.codes[:, kept]
    values, codes = in_order_of_appearance(cells.values, codes)
    return Coded(list(values), codes[0])


def _given_pair(columns: Columns, source: int | None, target: int | None) -> Pair:
    """Where only one end is given, the other is the one that would be found beside it."""
    if source is not None and target is not None:
        return source, target
    given = target if source is None else source
    pairs = [pair for pair in titled_pairs(columns) if given in pair]
    others = [at for at in (pairs[0] if pairs else columns.candidates) if at != given]
    if len(others) > 1 and given in (pair := ends_by_data(columns)):
        others = [at for at in pair if at != given]
    if given is None or len(others) != 1:
        raise InputError(f"The other end is not clear. Pass both {option('source', 'target')}.")
    return (given, others[0]) if target is None else (others[0], given)


def _choose_weight_column(columns: Columns, pair: Pair) -> Choice:
    table, candidates = columns.table, {}
    for at, title in enumerate(columns.titles[:MAX_TITLES]):
        cells = [row[at] for row in table.sample]
        # Before the ends, a column that is constant or counts up labels the rows.
        idle = len(cells) > 3 and (are_row_numbers(cells) or len({*cells}) == 1)
        label = at < max(pair) and (is_blank(title) or (idle and not names_weight(title)))
        partition = at in table.partition_keys and not names_weight(title)
        if at in columns.cells and not (at in pair or label or partition):
            candidates[at] = Candidate(title, table.title(at), cells)
    return choose_weight(candidates)


def _load_weights(
    table: Table,
    column: int | None,
    cells: Cells,
    kept: Ints | None,
    locate: Locate,
    options: Options,
) -> Floats | None:
    if column is None:
        return None
    if table.semicolons:
        sample = [row[column] for row in table.sample]
        refuse_ambiguous_points(sample, table.locate, options.decimal)
    rows = slice(None) if kept is None else kept
    if cells.weights is not None:
        return parse_weights(cells.weights[rows], locate)
    distinct, codes = _load_column(table, column, kept)
    numbers = parse_weights(
        distinct, lambda at: locate(int((codes == at).argmax())), options.decimal
    )
    return numbers[codes]


def _check_rows_are_edges(table: Table, choice: Choice, graph: Graph) -> None:
    """Ask for the column of weights if the table also has rows for pairs that have no edge."""
    if not choice.undecided:
        return
    n, modes = graph.n_nodes, graph.reading.modes
    complete = n > 4 and graph.n_edges == (modes[0] * modes[1] if modes else n * (n - 1) // 2)
    if complete or any(all(is_zero(row[at]) for at in choice.undecided) for row in table.sample):
        titles = quote_all(map(table.title, choice.undecided))
        choices = " or ".join(option(weight=table.argument(at)) for at in choice.undecided[:6])
        raise InputError(
            f"Not every row seems to be an edge, and {titles} could each be the weight. "
            f"Pass {choices}, or else ignore weights."
        )


def _refuse_empty_ends(cells: Cells, locate: Locate) -> None:
    if None in cells.values and (empty := cells.codes == cells.values.index(None)).any():
        row = int(empty.any(axis=0).argmax())
        raise InputError(
            f"{locate(row)} has no {'source' if empty[0, row] else 'target'}. Mend or remove it. "
            f"Nodes with no edges go in a table for {option('nodes')}."
        )


def _rows_to_keep(table: Table, pair: Pair, cells: Cells) -> Ints | None:
    """The rows that neither repeat the header nor are commented out. None means all rows."""
    if table.typed:
        return None
    skipped, titles = np.zeros(cells.codes.shape[1], bool), [table.titles[at] for at in pair]
    if role_pairs(titles) and all(title in cells.values for title in titles):
        skipped |= np.equal(cells.codes.T, list(map(cells.values.index, titles))).all(axis=1)
    if 0 in pair and not {*map(itemgetter(0), filter(None, cells.values))}.isdisjoint(MARKS):
        first, other = cells.codes if pair[0] == 0 else cells.codes[::-1]
        skipped |= _commented_out(cells.values, first, other, table.spaced)
    return np.flatnonzero(~skipped) if skipped.any() else None


def _commented_out(values: Sequence[Any], first: Ints, other: Ints, spaced: bool) -> Mask:
    """Tell `#3,4` and `#old data`, which are comments, from `#python,alice`, which is an edge."""
    marked = np.array([is_marked(value or "") for value in values])
    if not marked.any() or marked[other].any():
        return np.zeros(len(first), bool)
    rows = marked[first]
    plain = {values[code] for code in np.union1d(first[~rows], other[~rows]).tolist()}
    numeric = bool(plain) and all(name and name.isdecimal() for name in plain)
    mostly_marked = 2 * rows.sum() > len(rows)
    for row in np.flatnonzero(rows):
        name, partner = values[first[row]], values[other[row]]
        prose = spaced and partner not in plain and not mostly_marked
        rows[row] = numeric or name[1:] in plain or partner is None or prose
    return rows


def _nodes_of(
    columns: Columns, pair: Pair, cells: Cells, options: Options, notes: list[str]
) -> tuple[Sequence[Any], Ints, Modes | None]:
    """The names, the two ends of each row as positions in them, and any stated modes."""
    table, kinds = columns.table, _neo4j_id_spaces(columns.table, pair)
    if options.format == "two-mode-edges" or (kinds and options.format is None):
        return _two_modes(cells, kinds or [table.titles[at] for at in pair])
    if options.format is None and pair not in titled_pairs(columns):
        may_ask = options.source is None and options.target is None
        notes += _check_one_mode(columns, pair, cells, may_ask)
    names, ends = in_order_of_appearance(cells.values, cells.codes)
    notes += notes_on_names(names)
    return names, ends, None


def _neo4j_id_spaces(table: Table, pair: Pair) -> list[str]:
    """The two kinds of node in `:START_ID(Actor),:END_ID(Movie)`, each with its own ids."""
    spaces = re.findall(r":(?:START|END)_ID\((.+?)\)", " ".join(table.titles[at] for at in pair))
    return spaces if len({*spaces}) == 2 else []


def _two_modes(cells: Cells, kinds: list[str]) -> tuple[list[Any], Ints, Modes]:
    left, sources = in_order_of_appearance(cells.values, cells.codes[:1])
    right, targets = in_order_of_appearance(cells.values, cells.codes[1:])
    modes = Modes.of(left, right, kinds)
    if not all(kinds) or kinds[0].startswith(kinds[1]) or kinds[1].startswith(kinds[0]):
        kinds = ["left", "right"]
    ends = np.concatenate([sources, targets + len(left)])
    return two_mode_names(left, right, kinds), ends, modes


def _check_one_mode(columns: Columns, pair: Pair, cells: Cells, may_ask: bool) -> list[str]:
    """Ask or note if columns may be two modes: in `user_id,movie_id`, 1 and 1 are two nodes."""
    if not all(are_numbers(columns.table.sample_of(at)) for at in pair):
        return []
    titles = [columns.table.title(at) for at in pair]
    if not cells.loops_by_chance or cells.avoid_loops or {*map(title_key, titles)} & {*IDENTIFIERS}:
        return []
    # With no header, two modes show as loops at the rate of chance and more ids on one side.
    fewer, more = sorted(cells.distinct)
    by_chance = ENOUGH <= cells.loops < 2 * cells.loops_by_chance
    if not (columns.headed or (by_chance and more > 1.5 * fewer)):
        return []
    both = f"Some numbers stand under both {quote(titles[0])} and {quote(titles[1])}"
    cure = f"If these are two kinds of node, pass {option(format='two-mode-edges')}"
    if may_ask and (cells.loops or all(map(names_id, titles))):
        raise InputError(f"{both}. {cure}; if they are one, {option(format='edges')}.")
    return [f"{both}, and were read as one node each. {cure}."]
