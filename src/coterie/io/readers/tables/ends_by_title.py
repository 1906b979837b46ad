"""The two ends of the edges, where titles name them."""

from coterie.core.errors import InputError
from coterie.io.readers.samples import are_times, jaccard, present
from coterie.io.readers.tables.columns import Columns, Pair, lists_or_edges
from coterie.io.readers.titles import describes, key, names_id, role_pairs, series, stem, twin_pairs


def ends_by_title(columns: Columns) -> Pair | None:
    titles, pairs = columns.titles, titled_pairs(columns)
    pair = next(iter(pairs), None)
    if pair is None and {"suid", "sharedname"} <= set(map(key, titles)):
        raise InputError(
            "Cytoscape's tables have no columns for the two ends of an edge. Export the network "
            "as SIF, GraphML or JSON."
        )
    if not columns.stated and (survey := _survey(columns, pair)):
        raise lists_or_edges(columns.listed(survey))
    if pair and pairs[1:] and columns.shows(lambda ones, others: len(ones | others) == 1, *pair):
        # As in `speciesA,speciesB,geneA,geneB`.
        raise columns.which_ends([*pair, *pairs[1]], pairs[1])
    if pair and key(titles[pair[0]]) == "from" and are_times(columns.cells[pair[0]]):
        # `employee,firm,from,to` has two plausible readings.
        before = [at for at in columns.candidates if at < pair[0]]
        if len(before) >= 2:
            raise columns.which_ends([*before, *pair], before[:2], pair)
    return pair


def titled_pairs(columns: Columns) -> list[Pair]:
    """The pairs whose titles name two ends: `source` and `target`, and then from the left."""
    titles = columns.titles
    twins = twin_pairs(titles)
    twins = [pair for pair in twins if not _are_measured(columns, pair, twins)]
    pairs = [pair for pair in (*role_pairs(titles), *twins) if {*pair} <= {*columns.cells}]
    pairs.sort(
        key=lambda pair: ([key(titles[at]) for at in pair] != ["source", "target"], min(pair))
    )
    naming = [pair for pair in pairs if not _describes(columns, pair)]
    return naming or [pair for pair in pairs if len({*columns.candidates} - {*pair}) < 2]


def _describes(columns: Columns, pair: Pair) -> bool:
    """Whether a pair says when or where, as `start_time` does, and mostly a bare `start`."""
    title, cells = columns.titles[pair[0]], columns.cells[pair[0]]
    bounds = key(title) == "start" and (
        are_times(cells) or (pair[0] > 1 and pair[0] in columns.plain)
    )
    return bounds or describes(title) or describes(stem(title, columns.titles[pair[1]]))


def _are_measured(columns: Columns, pair: Pair, twins: list[Pair]) -> bool:
    """Whether the numbers may measure what an earlier column names: `gene_id,sample1,sample2`."""
    also_named = any(columns.plain.isdisjoint(other) for other in twins)
    subjects = [
        at
        for at in (*columns.candidates, *columns.fractions)
        if at < min(pair) and len({*columns.cells[at]}) > 1 and not describes(columns.titles[at])
        if not (also_named and names_id(columns.titles[at]))
    ]
    return {*pair} <= columns.plain and bool(subjects or columns.fractions.intersection(pair))


def _survey(columns: Columns, pair: Pair | None) -> list[int]:
    """The columns of `name,friend 1,friend 2`, if the friends are among the names."""
    friends, asker = (
        series(columns.titles),
        next((at for at, title in enumerate(columns.titles) if title), 0),
    )
    if not friends or asker in friends or not {asker, *friends} <= {*columns.cells}:
        return []
    named = [name for at in friends for name in present(columns.cells[at])]
    asked, blanks = columns.cells[asker], len(named) < len(friends) * len(columns.table.sample)
    shared = jaccard(named, asked) if len({*asked}) == len(asked) else 0
    # In `id,node1,node2`, the number of a row may be that of a node by chance.
    surveyed = blanks or (shared > 0.5 and not names_id(columns.titles[friends[0]]))
    return [asker, *friends] if shared and surveyed and list(pair or friends) == friends else []
