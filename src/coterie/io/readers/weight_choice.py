"""Which of a table's other columns, or of a graph's edge attributes, holds the weights."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from coterie.core.arrays import Floats
from coterie.core.spelling import option
from coterie.io.readers.options import Options, choose
from coterie.io.readers.samples import SAMPLE_ROWS, are_times, mostly_numbers, present
from coterie.io.readers.text import listed, shown
from coterie.io.readers.titles import WEIGHTS, key, names_other_than_weight, names_weight, words
from coterie.io.readers.weights import parse_weights


class Candidate(NamedTuple):
    title: str  # blank if it has none
    name: str  # in a message
    cells: Sequence[str]  # a sample, with blanks


class Choice(NamedTuple):
    weight: int | None
    notes: list[str]
    rivals: Sequence[int] = ()  # columns of numbers, none of which stood out


def choose_weight(candidates: Mapping[int, Candidate]) -> Choice:
    """The column with a title such as `weight`, or else the only one of numbers."""
    notes, numeric = [], []
    titled = [at for at, each in candidates.items() if names_weight(each.title)]
    for at in sorted(titled, key=lambda at: _preference(candidates[at].title)):
        title, name, cells = candidates[at]
        if 2 * len(present(cells)) < len(cells):
            notes.append(f"{shown(name)} is mostly empty, so it was not taken for the weight.")
        elif key(title) == "weight" or mostly_numbers(cells):  # damage is refused, not ignored
            return Choice(at, notes)
    for at, (title, _, cells) in candidates.items():
        filled = [cell.strip("%$€£ ") for cell in present(cells)]
        if 2 * len(filled) >= len(cells) and mostly_numbers(filled):
            numeric += [] if names_other_than_weight(title) or are_times(filled) else [at]
    if not numeric or (numeric[1:] and any(candidates[at].title for at in numeric)):
        return Choice(None, notes, numeric)
    title, name, _ = candidates[numeric[0]]
    cure = f"If it is no weight, pass {option(weight=False)}."
    notes += [f"{shown(name)} was taken for the weight. {cure}"] if title else []
    return Choice(numeric[0], notes)


def _preference(title: str) -> tuple[bool, int]:
    return "weight" not in words(title), WEIGHTS.index(key(title)) if key(title) in WEIGHTS else 99


def unused_note(noun: str, names: Sequence[Any], could_be_weights: bool) -> list[str]:
    cure = f" To take one for the weight, name it with {option('weight')}." * could_be_weights
    return [f"{noun} not used: {listed(names, 100)}.{cure}"] if names else []


def ignored_signs(columns: Mapping[str, Sequence[str]]) -> list[str]:
    """A note for each unused column of weights that has negative ones."""
    return [
        f"{shown(title)} holds negative weights. With weights ignored, they count as positive."
        for title, cells in columns.items()
        if any(cell[:1] == "-" and cell.strip("-0.,") for cell in cells)
    ]


def attribute_weights(
    names: Sequence[Any],
    values_of: Callable[[Any], Sequence[Any]],
    locate: Callable[[int], str],
    options: Options,
    texts: Collection[Any] = (),
    taken: Collection[int] = (),
) -> tuple[str | None, Floats | None, list[str]]:
    """The edge attribute of the weights, its numbers, and notes. An edge that lacks it weighs 1.

    `values_of` gives None for such an edge. `texts` are the attributes declared to be no numbers,
    and `taken` those with another role.
    """
    choice = Choice(None, [])
    if options.weight is not None:
        choice = Choice(choose(options.weight, names, "edge attribute", "weight"), [])
    elif options.weighted:
        choice = choose_weight(
            {
                at: Candidate(str(name), str(name), _sample(name, values_of(name)))
                for at, name in enumerate(names)
                if at not in taken and (name not in texts or names_weight(str(name)))
            }
        )
    unused = [name for at, name in enumerate(names) if at not in (choice.weight, *taken)]
    notes = choice.notes + unused_note("Edge attributes", unused, bool(choice.rivals))
    if not options.weighted:
        titled = (name for name in unused if names_weight(str(name)))
        notes += ignored_signs({str(name): _sample(name, values_of(name)) for name in titled})
    if choice.weight is None:
        return None, None, notes
    values = values_of(name := names[choice.weight])
    if not _is_optional(name) and (lacking := sum(value is None for value in values)):
        notes.append(f"Edges with no {shown(name)}, given the weight 1: {lacking:,}.")
    filled = [1 if value is None else value for value in values]
    return str(name), parse_weights(filled, locate, options.decimal), notes


def _is_optional(name: Any) -> bool:
    """Whether writers leave this attribute out where it is 1."""
    return str(name).casefold() in ("weight", "value")


def _sample(name: Any, values: Sequence[Any]) -> list[str]:
    values = [value for value in values if value is not None] if _is_optional(name) else values
    return [str(value) for value in values[:: len(values) // SAMPLE_ROWS + 1]]
