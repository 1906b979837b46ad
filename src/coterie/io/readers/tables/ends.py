"""Which two columns of a table are the ends of its edges: by their titles, or else their cells."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import combinations, product

import numpy as np
from scipy.sparse import coo_array

from coterie.core.arrays import Ints
from coterie.core.errors import InputError
from coterie.core.kinds import Coded
from coterie.core.spelling import option
from coterie.io.readers.samples import (
    SAMPLE_ROWS,
    are_dates,
    are_fractions,
    are_row_numbers,
    are_times,
    differences,
    filled_cells,
    jaccard,
    mostly_numbers,
)
from coterie.io.readers.tables.table import Table
from coterie.io.readers.text import numerals, quote_all
from coterie.io.readers.titles import (
    MAX_TITLES,
    are_positions,
    common_stem,
    is_blank,
    names_id,
    names_property,
    names_time,
    names_weight,
    numbered_columns,
    role_pairs,
    title_key,
    twin_pairs,
)

Pair = tuple[int, int]
ENOUGH = 10  # rows or names, for a pattern in them to be no accident
FEW_ROWS = 5  # with fewer, any pattern may be an accident
MAX_QUANTITIES = 2  # beside the ends, such as a weight and a time
MAX_CANDIDATES = 12  # columns that are loaded whole to be compared


class Columns:
    """The columns that are not `taken`. `stated` says that the table is known to list edges."""

    def __init__(self, table: Table, taken: Collection[int | None], stated: bool) -> None:
        self.table, self.stated = table, stated
        self.titles = [""] * table.width if are_positions(table.titles) else table.titles
        self.headed = any(self.titles)
        others = [at for at in range(min(table.width, MAX_TITLES)) if at not in taken]
        self.cells = {at: table.sample_of(at) for at in others}
        self.numeric = {at for at in others if mostly_numbers(self.cells[at])}
        # Numbers that no title marks as ids may be quantities.
        self.plain = {at for at in self.numeric if not names_id(self.titles[at])}
        self.fractions = {at for at in self.plain if not stated and are_fractions(self.cells[at])}
        self.candidates = list(filter(self._may_be_end, others))
        self.notes: list[str] = []  # what was assumed in choosing the ends

    def _may_be_end(self, at: int) -> bool:
        table, title, cells = self.table, self.titles[at], self.cells[at]
        if at in self.fractions or (at in self.numeric and names_weight(title)):
            return False
        if table.width == 2:
            return list(map(title_key, self.titles)) != ["id", "label"]  # Gephi's table of nodes
        is_empty = table.sample and not filled_cells(cells)
        if at in table.partition_keys or names_weight(title) or is_empty:
            return False
        if at == 0 and any(table.titles) and is_blank(table.titles[0]):
            return not are_row_numbers(cells)
        return not (names_time(title) or are_dates(cells))

    def shows(self, test: Callable[..., bool], *columns: int) -> bool:
        """Whether the sets of these columns' values pass a test, in the sample and in the whole.

        The first rows of a sorted table hold few of its first column's values.
        """
        if not test(*({*self.cells[at]} for at in columns)):
            return False
        whole = self.table.load(columns).counts
        return test(*({*counts.nonzero()[0].tolist()} for counts in whole))

    def quote(self, columns: Iterable[int]) -> str:
        return quote_all(map(self.table.title, columns))

    def ends_option(self, pair: Sequence[int] = ()) -> str:
        if not pair:
            return option("source", "target")
        return option(source=self.table.argument(pair[0]), target=self.table.argument(pair[1]))

    def which_ends(self, columns: Sequence[int], *pairs: Sequence[int]) -> InputError:
        choices = " or ".join(map(self.ends_option, pairs))
        numeric = self.plain.intersection(pairs[0] or columns)
        cure = "Unless it holds measurements, name" if numeric else "Name"
        return InputError(
            f"It is not clear which of {self.quote(columns)} are the table's two ends. {cure} "
            f"them, as in {choices}."
        )


def lists_or_edges(subject: str, header: bool = False) -> InputError:
    lists = option(format="adjlist", **({"header": True} if header else {}))
    return InputError(
        f"{subject} may all name nodes. If a row is a node and its neighbours, pass {lists}; if it "
        f"is one edge, name its ends with {option('source', 'target')}."
    )


def ends_by_title(columns: Columns) -> Pair | None:
    titles, pairs = columns.titles, titled_pairs(columns)
    pair = next(iter(pairs), None)
    if pair is None and {"suid", "sharedname"} <= set(map(title_key, titles)):
        raise InputError(
            "Cytoscape's tables have no columns for the two ends of an edge. Export the network "
            "as SIF, GraphML or JSON."
        )
    if not columns.stated and (survey := _survey(columns, pair)):
        raise lists_or_edges(columns.quote(survey))
    if pair and pairs[1:] and columns.shows(lambda ones, others: len(ones | others) == 1, *pair):
        # As in `speciesA,speciesB,geneA,geneB`.
        raise columns.which_ends([*pair, *pairs[1]], pairs[1])
    if pair and (rival := _rival_pair(columns, pair, pairs[1:])):
        raise columns.which_ends([*pair, *rival], rival, pair)
    if pair and title_key(titles[pair[0]]) == "from" and are_times(columns.cells[pair[0]]):
        # `employee,firm,from,to` has two plausible readings.
        before = [at for at in columns.candidates if at < pair[0]]
        if len(before) >= 2:
            raise columns.which_ends([*before, *pair], before[:2], pair)
    return pair


def _rival_pair(columns: Columns, pair: Pair, others: list[Pair]) -> Pair | None:
    """A later pair of titles that names the ends as plausibly as the first pair does.

    Plain numbers, such as ports, are the ends only if the later pair describes them. Names are
    the ends unless they describe a later pair of names, as countries describe addresses.
    """
    others = [other for other in others if {*other} <= {*columns.candidates} - {*pair}]
    if not others or not common_stem(*(columns.titles[at] for at in pair)):
        return None  # a bare `from` and `to` are the ends
    named = [other for other in others if not {*other} <= columns.plain]
    rival, is_plain = (named or others)[0], {*pair} <= columns.plain

    def is_plausible(codes: Ints) -> bool:
        first, later = codes[:2].ravel(), codes[2:].ravel()
        return not _describes(later, first) and (is_plain or _describes(first, later))

    if not (named or is_plain):
        return None
    sample = Coded.of(row[at] for at in (*pair, *rival) for row in columns.table.sample)
    if not is_plausible(sample.codes.reshape(4, -1)):
        return None
    return rival if is_plausible(columns.table.load([*pair, *rival]).codes) else None


def _describes(values: Ints, nodes: Ints) -> bool:
    """Whether nearly every node has one value: another name for it, or an attribute.

    Nodes that seldom recur have one value by default, so they show no attribute.
    """
    value_of = np.zeros(nodes.max() + 1, values.dtype)
    value_of[nodes] = values
    n_nodes, n_values = (np.count_nonzero(np.bincount(codes)) for codes in (nodes, values))
    repeats, conflicts = len(nodes) - n_nodes, (value_of[nodes] != values).sum()
    is_alias = n_values >= 0.9 * n_nodes
    return bool(conflicts <= 0.1 * repeats and (is_alias or repeats >= n_nodes))


def titled_pairs(columns: Columns) -> list[Pair]:
    """The pairs whose titles name two ends: `source` and `target`, and then from the left."""
    titles = columns.titles
    twins = twin_pairs(titles)
    twins = [pair for pair in twins if not _are_measured(columns, pair, twins)]
    pairs = [pair for pair in (*role_pairs(titles), *twins) if {*pair} <= {*columns.cells}]
    keys = {at: title_key(titles[at]) for pair in pairs for at in pair}
    pairs.sort(key=lambda pair: ([keys[at] for at in pair] != ["source", "target"], min(pair)))
    naming = [pair for pair in pairs if not _is_property_pair(columns, pair)]
    return naming or [pair for pair in pairs if len({*columns.candidates} - {*pair}) < 2]


def _is_property_pair(columns: Columns, pair: Pair) -> bool:
    """Whether a pair says when or where, as `start_time` does, and mostly a bare `start`."""
    title, cells = columns.titles[pair[0]], columns.cells[pair[0]]
    late_numbers = pair[0] > 1 and pair[0] in columns.plain
    is_interval = title_key(title) == "start" and (are_times(cells) or late_numbers)
    stem = common_stem(title, columns.titles[pair[1]])
    return is_interval or names_property(title) or names_property(stem)


def _are_measured(columns: Columns, pair: Pair, twins: list[Pair]) -> bool:
    """Whether the numbers may measure what an earlier column names: `gene_id,sample1,sample2`."""
    also_named = any(columns.plain.isdisjoint(other) for other in twins)
    subjects = [
        at
        for at in (*columns.candidates, *columns.fractions)
        if at < min(pair)
        and len({*columns.cells[at]}) > 1
        and not names_property(columns.titles[at])
        if not (also_named and names_id(columns.titles[at]))
    ]
    return {*pair} <= columns.plain and bool(subjects or columns.fractions.intersection(pair))


def _survey(columns: Columns, pair: Pair | None) -> list[int]:
    """The columns of `name,friend 1,friend 2`, if the friends are among the names."""
    friends = numbered_columns(columns.titles)
    asker = next((at for at, title in enumerate(columns.titles) if title), 0)
    if not friends or asker in friends or not {asker, *friends} <= {*columns.cells}:
        return []
    named = [name for at in friends for name in filled_cells(columns.cells[at])]
    asked, blanks = columns.cells[asker], len(named) < len(friends) * len(columns.table.sample)
    shared = jaccard(named, asked) if len({*asked}) == len(asked) else 0
    # In `id,node1,node2`, the number of a row may be that of a node by chance.
    surveyed = blanks or (shared > 0.5 and not names_id(columns.titles[friends[0]]))
    return [asker, *friends] if shared and surveyed and list(pair or friends) == friends else []


def ends_by_data(columns: Columns) -> Pair:
    """The only two columns that can be the ends, or the two that stand out. Otherwise it asks."""
    table, candidates = columns.table, columns.candidates[:MAX_CANDIDATES]
    if len(candidates) < 2:
        raise InputError(
            f"An edge needs two columns of names, not of measurements, and the table starts with "
            f"{quote_all(table.header or table.sample[0])}. If it lists edges, name their columns "
            f"with {columns.ends_option()}, or the separator with {option('separator')}."
        )
    if columns.numeric.isdisjoint(candidates[:2]):  # after two names, plain numbers are quantities
        candidates = [at for at in candidates if at not in columns.plain]
    if len(candidates) == 2:
        return candidates[0], candidates[1]
    if not columns.stated and are_neighbour_lists(table.sample):
        raise lists_or_edges(columns.quote(candidates), bool(table.header))
    if not columns.headed and {*candidates[:2]} <= columns.numeric:
        return _ends_among_numbers(columns, *candidates[:3])
    return _likeliest_pair(columns, candidates)


def _likeliest_pair(columns: Columns, candidates: list[int]) -> Pair:
    """The pair that shares names, or else the only two columns that are not idle.

    An idle column is constant, never repeats or holds times, and shares no names with another.
    """
    cells = columns.table.load(candidates)
    held = {at: counts > 0 for at, counts in zip(candidates, cells.counts, strict=True)}
    distinct = dict(zip(candidates, cells.distinct, strict=True))
    shared = {(a, b): int((held[a] & held[b]).sum()) for a, b in combinations(candidates, 2)}
    fewer = {pair: min(distinct[at] for at in pair) for pair in shared}
    alike = [pair for pair in shared if ENOUGH * shared[pair] > fewer[pair] > 1]
    linked = [pair for pair in alike if not {*pair} <= columns.numeric]  # numbers meet by chance
    words = [at for at in candidates if distinct[at] > 1 and at not in columns.numeric]
    if columns.table.spaced and not columns.headed and words[3:] and linked[:1] != [(0, 1)]:
        raise InputError(
            f"Each row has {len(words)} words. If names hold spaces, put them in double quotes or "
            f"save the file with tabs. If not, name the ends with {columns.ends_option()}."
        )

    def is_idle(at: int) -> bool:
        counter = distinct[at] == 1 or {*differences(columns.cells[at])} == {1}
        idle = distinct[at] in (1, cells.codes.shape[1]) or are_times(columns.cells[at])
        return idle and not any(at in pair for pair in (linked if counter else alike))

    varying = [at for at in candidates if distinct[at] > 1]
    busy = [at for at in candidates if not is_idle(at)]
    left = next(each for each in (busy, varying, candidates) if len(each) > 1)
    names = [at for at in left if at not in columns.plain]
    ids = [at for at in left if names_id(columns.titles[at])]
    # Two columns of kinds may share words too, so the pair must lead or hold the chief names.
    leading = left[0], left[1]
    chief = max(left, key=distinct.__getitem__) if columns.headed else (names or left)[0]
    pair = next((each for each in linked if each == leading or chief in each), leading)
    codes = dict(zip(candidates, cells.codes, strict=True))
    loopless = [(a, b) for a, b in alike if (codes[a] == codes[b]).mean() < 0.05]
    likeliest = max(combinations(left, 2), key=lambda p: (p in loopless, p in alike, fewer[p]))
    third = pair in linked and any(len({*other} & {*pair}) == 1 for other in linked)
    evident = pair in linked or [*pair] in (left, names, ids) or likeliest == pair in alike
    if third or not (evident or columns.headed or columns.numeric):
        raise lists_or_edges(columns.quote(candidates), bool(columns.table.header))
    if not evident:
        measured = {*likeliest} <= columns.plain and len(columns.plain) > 2 + MAX_QUANTITIES
        raise columns.which_ends(candidates, () if measured else likeliest)
    is_one_set = pair in loopless and 3 * shared[pair] > max(distinct[at] for at in pair)
    if pair not in linked and not is_one_set:
        keys = [at for at in candidates if distinct[at] == len(codes[at]) and at not in pair]
        for key, end in product(keys, pair):
            # One value may stand for "nobody", as the parent of a root.
            if shared[min(key, end), max(key, end)] >= max(distinct[end] - 1, 2):
                _doubt_row_numbers(columns, codes, pair, key, end)
                break
    return pair


def _doubt_row_numbers(
    columns: Columns, codes: dict[int, Ints], pair: Pair, key: int, end: int
) -> None:
    """`key` was set aside as it never repeats, but `end` may refer to it, as a manager's id does.

    It asks if the two make a tree while the rows of `pair` repeat, and otherwise leaves a note.
    """
    first_rows = [codes[at][:SAMPLE_ROWS].tolist() for at in pair]
    has_repeats = len({*zip(*first_rows, strict=True)}) < len(first_rows[0])
    if has_repeats and _is_forest(codes[key], codes[end]):
        raise columns.which_ends(sorted({key, *pair}), (key, end), pair)
    columns.notes.append(
        f"{columns.quote([key])} was taken to number the rows. If {columns.quote([end])} refers "
        f"to it, pass {columns.ends_option((key, end))}."
    )


def _is_forest(children: Ints, parents: Ints) -> bool:
    """Whether following the parents leads round no cycle. One root may be its own parent."""
    from scipy.sparse.csgraph import connected_components  # slow to load, and seldom needed

    n = max(children.max(), parents.max()) + 1
    arcs = coo_array((np.ones(len(children), bool), (children, parents)), shape=(n, n))
    loops, n_trees = (children == parents).sum(), connected_components(arcs, directed=False)[0]
    return bool(loops <= 1 and len(children) - loops == n - n_trees)


def _ends_among_numbers(columns: Columns, first: int, second: int, third: int) -> Pair:
    """Rows of numbers are `i j weight`, unless the third column makes a better end."""
    times, ones, others = (columns.cells[at] for at in (first, second, third))
    if are_times(times) and not are_times(ones) and not {*ones}.isdisjoint(others):
        return second, third
    if columns.stated or third not in columns.numeric or len(times) < FEW_ROWS:
        return first, second
    for odd, end in ((first, second), (second, first)):
        if _third_is_better_end(columns, odd, end, third):
            # A sorted column of sources rises as times do, but no pair of ends repeats.
            sorted_end = 2 * len({*times}) < len({*zip(times, ones, strict=False)}) == len(times)
            clock = min(differences(times)) >= 0 and {*differences(times)} != {1} and not sorted_end
            enough = len({*times}) >= FEW_ROWS and len({*ones} & {*others}) >= ENOUGH
            if odd == first and clock and enough:
                return second, third
            raise columns.which_ends((first, second, third), (end, third), (first, second))
    if _are_spread_alike(ones, others):
        if {*differences(times)} == {1}:
            raise columns.which_ends((first, second, third), (second, third), (first, second))
        columns.notes.append(
            f"The rows were read as `i j weight`, but the weights are like the nodes' numbers. If "
            f"they are `time i j`, pass {columns.ends_option((second, third))}."
        )
    return first, second


def _are_spread_alike(ones: list[str], others: list[str]) -> bool:
    """Whether two columns of whole numbers have about the same range and quartiles."""
    if not all(cell.isdecimal() for cell in (*ones, *others)) or len({*others}) < ENOUGH:
        return False
    one, other = (np.quantile([*map(float, each)], np.linspace(0, 1, 5)) for each in (ones, others))
    return bool(np.abs(one - other).mean() <= 0.15 * np.ptp(one))


def _third_is_better_end(columns: Columns, odd: int, end: int, third: int) -> bool:
    """Whether `third` shares nodes with `end` and makes no loops, while `odd` shares few."""
    odds, ends = columns.cells[odd], columns.cells[end]
    counter = {*differences(odds)} == {1} and len({*ends}) < len(ends)

    def is_apart(odds: set[object], ends: set[object], thirds: set[object]) -> bool:
        bound = 3 * max(0 if counter else jaccard(odds, ends), 0.1)
        return len(ends & thirds) > 2 and jaccard(ends, thirds) > bound

    if not columns.shows(is_apart, odd, end, third):
        return False
    usual, rival = columns.table.load((odd, end)), columns.table.load((end, third))
    # A simple graph on the numbers up to n needs no other reading.
    simple = not usual.loops and len({*zip(odds, ends, strict=False)}) == len(odds)
    dense = {*map(str, usual.values)} <= {"0", *numerals(len(usual.values))}
    return (counter or not (simple and dense)) and (not rival.loops or rival.avoid_loops)


def are_neighbour_lists(sample: Sequence[list[str]]) -> bool:
    """Whether each node heads one row, and the other cells are such nodes."""
    rows = list(filter(None, map(filled_cells, sample)))
    heads, widths = {row[0] for row in rows}, {*map(len, rows)}
    simple = len(heads) == len(rows) and all(len({*row}) == len(row) for row in rows)
    # In rows of one length, the last cell tells a neighbour from a weight.
    others = [cell for row in rows for cell in row[1 if len(widths) > 1 else -1 :]]
    telling = max(widths, default=0) > 2 and (len(widths) > 1 or len(rows) >= FEW_ROWS)
    return simple and telling and jaccard(heads, others) >= 0.5
