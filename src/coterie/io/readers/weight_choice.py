"""Which of a table's other columns, or of a graph's edge attributes, holds the weights."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from coterie.core.spelling import option
from coterie.io.readers.samples import are_p_values, are_times, filled_cells, mostly_numbers
from coterie.io.readers.text import quote, quote_all
from coterie.io.readers.titles import (
    WEIGHTS,
    names_distance,
    names_other_than_weight,
    names_weight,
    title_key,
    title_words,
)


class Candidate(NamedTuple):
    title: str  # blank if it has none
    name: str  # in a message
    cells: Sequence[str]  # a sample, with blanks


class Choice(NamedTuple):
    weight: int | None
    notes: list[str]
    undecided: Sequence[int] = ()  # columns of numbers, none of which stood out


def choose_weight(candidates: Mapping[int, Candidate]) -> Choice:
    """The column with a title such as `weight`, or else the only one of numbers.

    A column with some damaged cells is still chosen, so that they are refused and not ignored.
    """
    notes, numeric, distances = [], [], []
    titled = [at for at, each in candidates.items() if names_weight(each.title)]
    for at in sorted(titled, key=lambda at: _preference(candidates[at].title)):
        title, name, cells = candidates[at]
        if 2 * len(filled_cells(cells)) < len(cells):
            notes.append(f"{quote(name)} is mostly empty, so it was not taken for the weight.")
        elif title_key(title) == "weight" or mostly_numbers(cells):
            return Choice(at, notes + _p_value_note(candidates[at]))
    for at, (title, name, cells) in candidates.items():
        filled = [cell.strip("%$€£ ") for cell in filled_cells(cells)]
        if 2 * len(filled) >= len(cells) and mostly_numbers(filled):
            numeric += [] if names_other_than_weight(title) or are_times(filled) else [at]
            distances += [name] if names_distance(title) else []
    if distances and not numeric:
        notes.append(
            f"In {quote_all(distances)}, a smaller number may be a closer tie, so the edges have "
            "no weights. To weigh them, add a column of similarities, such as 1/d or -log10(p)."
        )
    if not numeric or (numeric[1:] and any(candidates[at].title for at in numeric)):
        return Choice(None, notes, numeric)
    title, name, _ = candidates[numeric[0]]
    if title:
        notes.append(
            f"{quote(name)} was taken for the weight, so a higher number is a closer tie. If it is "
            f"no weight, pass {option(weight=False)}."
        )
    return Choice(numeric[0], notes + _p_value_note(candidates[numeric[0]]))


def _p_value_note(weight: Candidate) -> list[str]:
    note = (
        f"The weights in {quote(weight.name)} look like p-values. If they are, the weakest ties "
        f"weigh most: use -log10(p), or pass {option(weight=False)}."
    )
    return [note] if are_p_values(weight.cells) else []


def _preference(title: str) -> tuple[bool, int]:
    key = title_key(title)
    return "weight" not in title_words(title), WEIGHTS.index(key) if key in WEIGHTS else 99


def unused_note(noun: str, names: Sequence[Any], choice: Choice | None = None) -> list[str]:
    could_be_weights = bool(choice and choice.undecided)
    cure = f" To take one for the weight, name it with {option('weight')}." * could_be_weights
    return [f"{noun} not used: {quote_all(names, 100)}.{cure}"] if names else []


def ignored_signs(unused: Iterable[Candidate]) -> list[str]:
    """A note for each unused column of weights that has negative ones."""
    return [
        f"{quote(name)} holds negative weights. With weights ignored, they count as positive."
        for title, name, cells in unused
        if names_weight(title) and any(cell[:1] == "-" and cell.strip("-0.,") for cell in cells)
    ]
