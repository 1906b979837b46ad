"""What the columns of a table could be, going by their titles and their first cells."""

from collections.abc import Callable, Collection, Iterable, Sequence

from coterie.core.errors import InputError
from coterie.core.spelling import option
from coterie.io.readers import titles
from coterie.io.readers.samples import (
    are_dates,
    are_fractions,
    are_row_numbers,
    mostly_numbers,
    present,
)
from coterie.io.readers.tables.table import Table
from coterie.io.readers.text import listed

Pair = tuple[int, int]
ENOUGH = 10  # rows or names, for a pattern in them to be no accident
FEW_ROWS = 5  # among fewer, nothing is a surprise
MAX_QUANTITIES = 2  # beside the ends, such as a weight and a time


class Columns:
    """The columns that are not `taken`. `stated` says that the table is known to list edges."""

    def __init__(self, table: Table, taken: Collection[int | None], stated: bool) -> None:
        self.table, self.stated = table, stated
        self.titles = [""] * table.width if titles.are_positions(table.titles) else table.titles
        self.headed = any(self.titles)
        others = [at for at in range(min(table.width, titles.MAX_TITLES)) if at not in taken]
        self.cells = {at: table.sampled(at) for at in others}
        self.numeric = {at for at in others if mostly_numbers(self.cells[at])}
        # Numbers that no title marks as ids may be quantities.
        self.plain = {at for at in self.numeric if not titles.names_id(self.titles[at])}
        self.fractions = {at for at in self.plain if not stated and are_fractions(self.cells[at])}
        self.candidates = list(filter(self._may_be_end, others))

    def _may_be_end(self, at: int) -> bool:
        table, title, cells = self.table, self.titles[at], self.cells[at]
        if at in self.fractions or (at in self.numeric and titles.names_weight(title)):
            return False
        if table.width == 2:
            return list(map(titles.key, self.titles)) != ["id", "label"]  # Gephi's table of nodes
        if (
            at in table.partition_keys
            or titles.names_weight(title)
            or (table.sample and not present(cells))
        ):
            return False
        if at == 0 and any(table.titles) and titles.key(table.titles[0]) in ("", "unnamed0"):
            return not are_row_numbers(cells)
        return not (titles.names_time(title) or are_dates(cells))

    def shows(self, test: Callable[..., bool], *columns: int) -> bool:
        """Whether the sets of these columns' values pass a test, in the sample and in the whole.

        The first rows of a sorted table hold few of its first column's values.
        """
        if not test(*({*self.cells[at]} for at in columns)):
            return False
        return test(
            *({*counts.nonzero()[0].tolist()} for counts in self.table.load(columns).counts)
        )

    def listed(self, columns: Iterable[int]) -> str:
        return listed(map(self.table.title, columns))

    def ends_option(self, pair: Sequence[int] = ()) -> str:
        if not pair:
            return option("source", "target")
        return option(source=self.table.argument(pair[0]), target=self.table.argument(pair[1]))

    def which_ends(self, columns: Sequence[int], *pairs: Sequence[int]) -> InputError:
        choices = " or ".join(map(self.ends_option, pairs))
        numeric = self.plain.intersection(pairs[0] or columns)
        cure = "Unless it holds measurements, name" if numeric else "Name"
        return InputError(
            f"It is not clear which of {self.listed(columns)} are the table's two ends. {cure} "
            f"them, as in {choices}."
        )


def lists_or_edges(subject: str, header: bool = False) -> InputError:
    lists = option(format="adjlist", **({"header": True} if header else {}))
    return InputError(
        f"{subject} may all name nodes. If a row is a node and its neighbours, pass {lists}; if it "
        f"is one edge, name its ends with {option('source', 'target')}."
    )
