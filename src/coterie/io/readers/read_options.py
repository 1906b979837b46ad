"""What a user may say about an input, beyond where it is."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any

from coterie.core.errors import InputError
from coterie.core.spelling import option
from coterie.io.readers.text import numerals, quote, quote_all

MATRICES = ("matrix", "two-mode-matrix")
LAYOUTS = ("edges", "two-mode-edges", *MATRICES, "points")
EDGE_OPTIONS = ("weight", "layer", "layer_column", "time")  # where edges have attributes
TABLE_OPTIONS = ("format", "source", "target", "decimal", *EDGE_OPTIONS)
GRID_OPTIONS = ("separator", "header", "sheet")
POINT_OPTIONS = ("neighbours", "metric")
_ANYWHERE = ("weighted", "layered", "directed")


@dataclass(frozen=True)
class Options:
    """The options of `read`. None leaves the choice to the reader."""

    format: str | None = None
    source: str | int | None = None
    target: str | int | None = None
    weight: str | int | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    sheet: str | int | None = None
    layer: str | int | None = None
    layer_column: str | int | None = None
    time: str | int | None = None  # the column that `read_snapshots` reads as layers
    directed: bool | None = None
    neighbours: int | None = None
    metric: str | None = None
    weighted: bool = True
    layered: bool = True

    @classmethod
    def of(
        cls, format: Any = None, weight: Any = None, layer_column: Any = None, **others: Any
    ) -> "Options":
        """From the keywords of `read`, where False or "none" turns weights or layers off."""
        weight, weighted = _column_and_switch(weight)
        layer_column, layered = _column_and_switch(layer_column)
        format = None if format is None else str(format).lower()
        others |= {"weighted": weighted, "layered": layered}
        return cls(format, weight=weight, layer_column=layer_column, **others)

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"{option('decimal')} takes '.' or ',', not {quote(self.decimal)}.")
        for name in ("header", "directed"):
            if (value := getattr(self, name)) not in (None, True, False):
                raise InputError(f"{name} takes True or False, not {value!r}.")

    @property
    def columns(self) -> list[str | int]:
        """The columns of an edge list that were given."""
        given = self.source, self.target, self.weight, self.layer_column, self.time
        return [column for column in given if column is not None]

    @property
    def leave_layout_open(self) -> bool:
        """Whether a table may still be either a matrix or a list of edges."""
        return self.format is None and not self.columns

    def only(self, applicable: Collection[str], subject: str) -> None:
        """Refuse an option that would have no effect."""
        for name in (field.name for field in fields(self)):
            if name not in (*applicable, *_ANYWHERE) and getattr(self, name) is not None:
                other = f", or pass {option(format='points')}" * (name in POINT_OPTIONS)
                raise InputError(
                    f"{option(name)} does not apply to {subject}. Leave it out{other}."
                )

    def choose_layer(self, layers: Sequence[str], numbers: Sequence[str] = ()) -> int:
        """The position of the layer to read. `numbers` are the file's own, if not from 1 up."""
        if self.layer is not None:
            return choose(self.layer, layers, "layer", "layer", numbers)
        if len(layers) > 1:
            raise InputError(
                f"There are {len(layers):,} layers: {quote_all(layers)}. "
                f"Choose one by name or number, as in {option(layer=layers[0])}."
            )
        return 0


READ_KEYWORDS = [*(field.name for field in fields(Options)), "encoding", "nodes"]


def _column_and_switch(given: Any) -> tuple[Any, bool]:
    is_off = given is False or (isinstance(given, str) and given.lower() == "none")
    return None if is_off or given is True else given, not is_off


def choose(
    wanted: Any, names: Sequence[Any], kind: str, keyword: str, numbers: Sequence[str] = ()
) -> int:
    """The position of a name given exactly, in another letter case, or as a number from 1."""
    if wanted in names:
        return names.index(wanted)
    folded = [_fold(name) for name in names]
    if _fold(wanted) in folded:
        return folded.index(_fold(wanted))
    if str(wanted) in (known := numbers or numerals(len(names))):
        return known.index(str(wanted))
    by_number = ", ".join(numbers[:12]) if numbers else "a number from 1"
    cure = f"Give {option(keyword)} {by_number}, or one of {quote_all(names)}"
    raise InputError(
        f"There is no {kind} {quote(wanted)}. {cure if names else f'Leave out {option(keyword)}'}."
    )


def _fold(name: Any) -> str:
    return str(name).strip().lstrip("#").casefold()
