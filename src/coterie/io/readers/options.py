"""What a user may say about an input, beyond where it is."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any

from coterie.core.errors import InputError
from coterie.core.spelling import option
from coterie.io.readers.text import listed, numbered, shown

MATRICES = ("matrix", "two-mode-matrix")
LAYOUTS = ("edges", "two-mode-edges", *MATRICES, "points")
EDGE_OPTIONS = ("weight", "layer", "layer_column")  # for any input whose edges have attributes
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
    directed: bool | None = None
    neighbours: int | None = None
    metric: str | None = None
    weighted: bool = True
    layered: bool = True

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"{option('decimal')} takes '.' or ',', not {shown(self.decimal)}.")
        for name in ("header", "directed"):
            if (value := getattr(self, name)) not in (None, True, False):
                raise InputError(f"{name} takes True or False, not {value!r}.")

    @property
    def leave_layout_open(self) -> bool:
        """Whether a table may still be either a matrix or a list of edges."""
        return (self.format, self.source, self.target, self.weight, self.layer_column) == (
            None,
        ) * 5

    def only(self, applicable: Collection[str], subject: str) -> None:
        """Refuse an option that would have no effect."""
        for name in (field.name for field in fields(self)):
            if name not in (*applicable, *_ANYWHERE) and getattr(self, name) is not None:
                other = f", or pass {option(format='points')}" * (name in POINT_OPTIONS)
                raise InputError(
                    f"{option(name)} does not apply to {subject}. Leave it out{other}."
                )

    def chosen_layer(self, layers: Sequence[str], numbers: Sequence[str] = ()) -> int:
        """The position of the layer to read. `numbers` are the file's own, if not from 1 up."""
        if self.layer is not None:
            return choose(self.layer, layers, "layer", "layer", numbers)
        if len(layers) > 1:
            raise InputError(
                f"There are {len(layers):,} layers: {listed(layers)}. "
                f"Choose one by name or number, as in {option(layer=layers[0])}."
            )
        return 0


def choose(
    wanted: Any, names: Sequence[Any], kind: str, keyword: str, numbers: Sequence[str] = ()
) -> int:
    """The position of a name given exactly, in another letter case, or as a number from 1."""
    if wanted in names:
        return names.index(wanted)
    folded = [_fold(name) for name in names]
    if _fold(wanted) in folded:
        return folded.index(_fold(wanted))
    if str(wanted) in (known := numbers or numbered(len(names))):
        return known.index(str(wanted))
    by_number = ", ".join(numbers[:12]) if numbers else "a number from 1"
    cure = f"Give {option(keyword)} {by_number}, or one of {listed(names)}"
    raise InputError(
        f"There is no {kind} {shown(wanted)}. {cure if names else f'Leave out {option(keyword)}'}."
    )


def _fold(name: Any) -> str:
    return str(name).strip().lstrip("#").casefold()
