"""Which columns or edge attributes give an edge's sign, layer and direction, and what they say."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from coterie.core.arrays import Floats, Mask
from coterie.core.errors import InputError
from coterie.core.kinds import Coded
from coterie.core.spelling import option
from coterie.io.readers.options import Options, choose
from coterie.io.readers.text import shown
from coterie.io.readers.titles import first_titled

NO_LAYER = "(blank)"
_SIGNS = {
    **dict.fromkeys(("+", "positive", "pos"), 1.0),
    **dict.fromkeys(("-", "negative", "neg"), -1.0),
    "neutral": 0.0,
}
_DIRECTIONS = ("directed", "undirected")  # in Gephi's column Type

Locate = Callable[[int], str]


def kind_columns(
    titles: Sequence[str],
    sample_of: Callable[[int], Sequence[str]],
    taken: Collection[int | None],
    options: Options,
    spare: int = 3,
) -> dict[str, int]:
    """The column for each role. At most `spare` can have one, as a table needs two ends."""
    free = ["" if at in taken else title for at, title in enumerate(titles)]
    layer = first_titled(free, ("layer", "relation")) if options.layered else None
    if options.layer_column is not None:
        layer = choose(options.layer_column, titles, "column", "layer_column")
        if layer in taken or spare < 1:
            raise InputError("The layers need a column of their own, beside the ends and weights.")
        free[layer] = ""
    sign, direction = first_titled(free, ("sign",)), first_titled(free, ("type",))
    found = {} if layer is None else {"layer": layer}
    if sign is not None and any(_sign(cell) is not None for cell in sample_of(sign)):
        found["sign"] = sign
    if direction is not None:
        words = {cell.casefold() for cell in sample_of(direction)}
        found |= {"direction": direction} if words and words <= {*_DIRECTIONS} else {}
    return dict(list(found.items())[: max(spare, 0)])


def signed_weights(signs: Coded, weights: Floats | None, locate: Locate) -> Floats:
    """The weights, made negative where the column of signs says so."""
    numbers = list(map(_sign, signs.values))
    if None in numbers:
        fault = numbers.index(None)
        value = signs.values[fault]
        raise InputError(
            f"{locate(int((signs.codes == fault).argmax()))} has "
            f"{'no sign' if value is None else f'the sign {shown(value)}'}. Write + or -."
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
        return _SIGNS[text] if text in _SIGNS else _finite(float(text.replace(",", ".")))
    except ValueError:
        return None


def _finite(number: float) -> float | None:
    return number if np.isfinite(number) else None


def named_layers(column: Coded) -> Coded:
    """The layers by name, sorted so that the order of the rows makes no difference."""
    texts = [NO_LAYER if value in (None, "") else str(value) for value in column.values]
    names = sorted({*texts})
    numbers = {name: number for number, name in enumerate(names)}
    return Coded(names, np.array([numbers[text] for text in texts], np.int32)[column.codes])


def one_way_rows(column: Coded) -> Mask:
    is_arc = [str(value).casefold() == "directed" for value in column.values]
    return np.array(is_arc, bool)[column.codes]
