"""Open a map, and look up the methods whose results are like those of another."""

import os
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from coterie.asn.method_map import CURE, FILE_NAME, SHIPPED, MethodMap, parse_map
from coterie.core.errors import InputError, MethodError, nearest
from coterie.core.parameter import Parameter, validate_values

SQLITE_SIGNATURE = b"SQLite format 3\0"
COUNT = Parameter(int, "how many methods to list", at_least=1)


@dataclass(frozen=True)
class Alternative:
    """A method whose results are like those of another. `alternatives` lists them.

    Examples:
        >>> import coterie as ct
        >>> 0 < ct.alternatives("louvain")[0].agreement <= 1
        True
    """

    method: str
    agreement: float  # the mean overlapping NMI with the method that was asked about
    weight: int  # the graphs on which each was among the other's most similar
    relative_time: float | None  # 0.1 is ten times faster
    traits: tuple[str, ...]
    limited: bool  # it declares a limit on the size of graphs, or needs n x n memory
    timed_out: bool = False  # on some graph, so that it is slower than `relative_time` says


def load_map(source: str | PathLike[str] | None = None) -> MethodMap:
    """Open the shipped map, or that of a study.

    Args:
        source: A study's results file, or the folder or map.json that `coterie map` wrote.

    Returns:
        The methods, the edges of the backbone and its groups.

    Examples:
        >>> import coterie as ct
        >>> "louvain" in ct.asn.load_map().methods
        True
    """
    path = SHIPPED if source is None else Path(os.path.expanduser(source))  # noqa: PTH111
    path = path / FILE_NAME if path.is_dir() else path
    try:
        with path.open("rb") as stream:
            start = stream.read(len(SQLITE_SIGNATURE))
            text = start + stream.read() if start.lstrip().startswith(b"{") else b""
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. {CURE}") from error
    if start == SQLITE_SIGNATURE:
        from coterie.asn.analysis import analyse  # Only this case needs NumPy.

        return analyse(path, resamples=0).map
    return parse_map(text, path)


def alternatives(
    method: str,
    *,
    count: int = 5,
    faster: bool = False,
    overlapping: bool = False,
    study: str | PathLike[str] | MethodMap | None = None,
) -> list[Alternative]:
    """The methods whose results are most like this one's, the closest first.

    Ties in agreement go to the greater weight, and then by name.

    Args:
        method: A method of the map, written as anywhere else.
        count: The most to list.
        faster: List only those that take less time.
        overlapping: List only those whose communities may overlap.
        study: In place of the shipped map: a study's results file, the folder that `coterie map`
            wrote, or a `MethodMap`.

    Returns:
        An `Alternative` for each method, with its agreement and relative time.

    Examples:
        >>> import coterie as ct
        >>> first, second = ct.alternatives("louvain", count=2)
        >>> first.agreement >= second.agreement
        True
    """
    validate_values("alternatives", {"count": COUNT}, {"count": count})
    found = study if isinstance(study, MethodMap) else load_map(study)
    place = _position(found, method)
    seconds = found.nodes[place].seconds
    listed = []
    for other, node in enumerate(found.nodes):
        agreement, weight = (None, 0) if other == place else found.pair(place, other)
        time = float(f"{node.seconds / seconds:.3g}") if node.seconds and seconds else None
        too_slow = faster and (time is None or time >= 1)
        if agreement and not too_slow and (not overlapping or "overlapping" in node.traits):
            described = node.traits, node.limited, node.method in found.timed_out
            listed.append(Alternative(node.method, agreement, weight, time, *described))
    return sorted(listed, key=lambda each: (-each.agreement, -each.weight, each.method))[:count]


def _position(found: MethodMap, method: str) -> int:
    """Where a method is among the map's nodes, however it is spaced or capitalised."""
    name = getattr(method, "name", method)  # an entry of the catalogue will do
    if not isinstance(name, str):
        raise MethodError(f"A method is text, such as 'leiden', not {method!r}.")
    for place, known in enumerate(found.methods):
        if known.lower().replace(" ", "") == name.lower().replace(" ", ""):
            return place
    stem = name.partition("(")[0].strip().lower()
    kin = [known for known in found.methods if known.partition("(")[0] == stem]
    offer = f"It has {', '.join(kin[:3])}." if kin else nearest(name, found.methods)
    raise MethodError(
        f"The map has no method {name!r}. {offer} To place another "
        "method, run a study that has it and pass its results as the study."
    )
