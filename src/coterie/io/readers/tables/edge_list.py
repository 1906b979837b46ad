"""A table with an edge on each row."""

from collections.abc import Callable

from coterie.core.arrays import Floats, Ints
from coterie.core.errors import InputError
from coterie.core.graph import Graph, Reading
from coterie.core.kinds import Coded
from coterie.core.spelling import option
from coterie.io.readers.edge_rows import EdgeRows, graph_from_rows
from coterie.io.readers.kind_columns import kind_columns
from coterie.io.readers.options import Options, choose
from coterie.io.readers.samples import are_row_numbers, is_zero
from coterie.io.readers.tables.columns import Columns, Pair
from coterie.io.readers.tables.ends_by_data import ends_by_data
from coterie.io.readers.tables.ends_by_title import ends_by_title, titled_pairs
from coterie.io.readers.tables.measurements import refuse_measurements
from coterie.io.readers.tables.modes import in_order_of_appearance, nodes_of
from coterie.io.readers.tables.skipped_rows import edge_rows
from coterie.io.readers.tables.table import Cells, Table
from coterie.io.readers.text import listed, numbered
from coterie.io.readers.titles import MAX_TITLES, key, names_weight, series
from coterie.io.readers.weight_choice import (
    Candidate,
    Choice,
    choose_weight,
    ignored_signs,
    unused_note,
)
from coterie.io.readers.weights import parse_weights, refuse_doubtful_points
from coterie.io.two_mode import with_modes, with_modes_of_columns

Locate = Callable[[int], str]


def graph_from_edge_table(table: Table, options: Options) -> Graph:
    if not table.sample and not table.typed:
        cure = f"If that line is one, pass {option(header=False)}."
        raise InputError(f"There is a header but no edges. {cure}")
    source, target, weight = (
        _column(table, options, role) for role in ("source", "target", "weight")
    )
    chosen = [at for at in (source, target, weight) if at is not None]
    if len(set(chosen)) < len(chosen):
        raise InputError("The source, the target and the weight need three different columns.")
    kinds = kind_columns(
        table.titles, table.sampled, chosen, options, table.width - 2 - (weight is not None)
    )
    columns = Columns(table, [weight, *kinds.values()], stated=options.format is not None)
    given = source is not None or target is not None
    titled = None if given else ends_by_title(columns)
    pair = _given_pair(columns, source, target) if given else titled or ends_by_data(columns)
    choice = _weight(columns, pair) if weight is None and options.weighted else Choice(weight, [])
    cells = table.load(pair, None if options.decimal == "," else choice.weight)
    numbered_pair = series(columns.titles) == [*pair] and {*pair} <= columns.plain
    if not given and (not titled or numbered_pair):
        refuse_measurements(columns, pair, cells, bool(titled))
    notes = [*table.notes, *choice.notes]
    kept = edge_rows(table, pair, cells)
    locate: Locate = table.locate if kept is None else lambda row: table.locate(int(kept[row]))
    weights = _weights(table, choice.weight, cells, kept, locate, options)
    if kept is not None:
        skipped = cells.codes.shape[1] - len(kept)
        notes.append(f"Lines skipped as comments or repeated headers: {skipped:,}.")
        cells = Cells(cells.values, cells.codes[:, kept])
    _refuse_empty_ends(cells, locate)
    names, ends, modes = nodes_of(columns, pair, cells, options, notes)
    del cells
    roles = {"source": pair[0], "target": pair[1], "weight": choice.weight, **kinds}
    unused = [at for at in range(table.width) if at not in roles.values()]
    unused = [at for at in unused if table.titles[at] or table.sampled(at)]
    notes += unused_note("Columns", list(map(table.title, unused)), bool(choice.rivals))
    if not options.weighted:
        notes += ignored_signs(
            {table.title(at): table.sampled(at) for at in unused if names_weight(table.titles[at])}
        )
    used = {role: table.title(at) for role, at in roles.items() if at is not None}
    reading = Reading("", "edge list", used, notes=tuple(notes))
    rows = EdgeRows(names, ends[0], ends[1], locate, ":START_ID" in table.titles[pair[0]])
    coded = {role: _coded(table, at, kept) for role, at in kinds.items()}
    graph = graph_from_rows(rows, weights, coded, reading, options)
    graph = graph if modes is None else with_modes(graph, modes)
    _check_rows_are_edges(table, choice, graph)
    if modes is None and options.format is None and not graph.directed:
        return with_modes_of_columns(graph, ends, [table.titles[at] for at in pair])
    return graph


def _coded(table: Table, column: int, kept: Ints | None) -> Coded:
    """A whole column, without the rows that were skipped."""
    cells = table.load([column])
    values, codes = in_order_of_appearance(
        cells.values, cells.codes if kept is None else cells.codes[:, kept]
    )
    return Coded(list(values), codes[0])


def _column(table: Table, options: Options, role: str) -> int | None:
    wanted, names = getattr(options, role), table.header or numbered(table.width)
    return None if wanted is None else choose(wanted, names, "column", role)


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


def _weight(columns: Columns, pair: Pair) -> Choice:
    table, candidates = columns.table, {}
    for at, title in enumerate(columns.titles[:MAX_TITLES]):
        cells = [row[at] for row in table.sample]
        # Before the ends, a column that is constant or counts up labels the rows.
        idle = len(cells) > 3 and (are_row_numbers(cells) or len({*cells}) == 1)
        label = at < max(pair) and (
            key(title) in ("", "unnamed0") or (idle and not names_weight(title))
        )
        partition = at in table.partition_keys and not names_weight(title)
        if at in columns.cells and not (at in pair or label or partition):
            candidates[at] = Candidate(title, table.title(at), cells)
    return choose_weight(candidates)


def _weights(
    table: Table,
    column: int | None,
    cells: Cells,
    kept: Ints | None,
    locate: Locate,
    options: Options,
) -> Floats | None:
    if column is None:
        return None
    if table.continental:
        refuse_doubtful_points([row[column] for row in table.sample], table.locate, options.decimal)
    rows = slice(None) if kept is None else kept
    if cells.weights is not None:
        return parse_weights(cells.weights[rows], locate)
    distinct, codes = _coded(table, column, kept)
    numbers = parse_weights(
        distinct, lambda at: locate(int((codes == at).argmax())), options.decimal
    )
    return numbers[codes]


def _check_rows_are_edges(table: Table, choice: Choice, graph: Graph) -> None:
    """Where a table has a row for pairs with no tie, only a weight tells the edges."""
    if not choice.rivals:
        return
    n, modes = graph.n_nodes, graph.reading.modes
    complete = n > 4 and graph.n_edges == (modes[0] * modes[1] if modes else n * (n - 1) // 2)
    if complete or any(all(is_zero(row[at]) for at in choice.rivals) for row in table.sample):
        choices = " or ".join(option(weight=table.argument(at)) for at in choice.rivals[:6])
        raise InputError(
            f"Not every row seems to be an edge, and {listed(map(table.title, choice.rivals))} "
            f"could each be the weight. Pass {choices}, or else ignore weights."
        )


def _refuse_empty_ends(cells: Cells, locate: Locate) -> None:
    if None in cells.values and (empty := cells.codes == cells.values.index(None)).any():
        row = int(empty.any(axis=0).argmax())
        raise InputError(
            f"{locate(row)} has no {'source' if empty[0, row] else 'target'}. Mend or remove it. "
            f"Nodes with no edges go in a table for {option('nodes')}."
        )
