"""A finished map as plain data, and its JSON. Reading one needs only the standard library."""

import json
from dataclasses import asdict, dataclass, fields, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin

from coterie.core.errors import InputError
from coterie.core.version import __version__

FORMAT, FORMAT_VERSION = "coterie-map", 2
FILE_NAME = "map.json"
SHIPPED = Path(__file__).with_name(FILE_NAME)
SIGNIFICANT_DELTA = 1.64  # a one-sided p of 0.05
CURE = "Name a study's results, or the folder that `coterie map` wrote."


@dataclass(frozen=True, kw_only=True)
class Node:
    method: str
    family: str
    traits: tuple[str, ...]
    limited: bool  # it declares a limit on the size of graphs, or needs n x n memory
    seconds: float | None  # of CPU, on the study's typical graph
    answered: float | None  # the share of its graphs on which it gave communities
    self_agreement: float | None  # its mean similarity to itself under other seeds
    groups: tuple[int, ...]
    strength: int  # the sum of its weights, before the backbone
    x: float  # from 0 to 1, like y
    y: float


@dataclass(frozen=True, kw_only=True)
class Edge:
    source: str
    target: str
    weight: int  # the graphs on which each was among the other's most similar
    z: float
    stability: float | None  # the share of the bootstrap's backbones that have it


@dataclass(frozen=True, kw_only=True)
class MethodGroup:
    number: int  # from 1, largest first
    methods: tuple[str, ...]  # the most typical first
    stability: float | None  # its mean Jaccard index with the bootstrap's closest group


@dataclass(frozen=True, kw_only=True)
class Sample:
    """The graphs that a map was made from."""

    synthetic: int
    real: int
    least_nodes: int
    most_nodes: int


@dataclass(frozen=True, kw_only=True, repr=False)
class MethodMap:
    """The backbone with its groups, and a table of how alike every two methods are.

    Examples:
        >>> import coterie as ct
        >>> shipped = ct.asn.load_map()
        >>> shipped.groups[0].methods[0] in shipped.methods
        True
    """

    sample: Sample
    variant: str
    top: int
    delta: float
    panel: tuple[str, ...]  # a few fast methods that span the groups
    groups: tuple[MethodGroup, ...]
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    # Row i has an entry for each of the nodes before node i.
    agreements: tuple[tuple[float | None, ...], ...]  # the mean overlapping NMI
    weights: tuple[tuple[int, ...], ...]
    timed_out: tuple[str, ...] = ()  # the methods whose seconds count a timeout at its limit
    notes: tuple[str, ...] = ()  # on the study, such as that it is unfinished
    version: str = __version__

    @property
    def warnings(self) -> list[str]:
        """The caveats to show with the map."""
        warnings = []
        if len(self.nodes) <= self.top + 1:
            warnings.append(
                f"With {len(self.nodes)} methods, each is in every other's top {self.top}, so the "
                "weights say little. Add methods, or lower top."
            )
        if self.delta < SIGNIFICANT_DELTA:
            warnings.append(
                f"Delta is only {self.delta:.2f}, so some edges may be noise. Add graphs."
            )
        if lone := [node.method for node in self.nodes if not node.strength]:
            warnings.append(
                f"These agree with no other method, and have no edge: {', '.join(lone)}."
            )
        if late := ", ".join(self.timed_out):
            warnings.append(
                f"A timeout counts at its limit, so these are slower than shown: {late}."
            )
        return [*warnings, *self.notes]

    @property
    def methods(self) -> list[str]:
        """The name of each of `nodes`."""
        return [node.method for node in self.nodes]

    def pair(self, first: int, second: int) -> tuple[float | None, int]:
        """How alike two methods are.

        Args:
            first: The position of a method in `methods`.
            second: That of another.

        Returns:
            Their mean overlapping NMI, if they were ever compared, and their weight.

        Examples:
            >>> import coterie as ct
            >>> shipped = ct.asn.load_map()
            >>> shipped.pair(0, 1) == shipped.pair(1, 0)
            True
        """
        column, row = sorted((first, second))
        return self.agreements[row][column], self.weights[row][column]

    def to_json(self) -> str:
        """The map as `load_map` reads it.

        Returns:
            JSON with a line for each node, edge and row, so that two maps can be compared as
            text.

        Examples:
            >>> import coterie as ct
            >>> ct.asn.load_map().to_json().splitlines()[1]
            '"format":"coterie-map",'
        """

        def compact(value: Any) -> str:
            return json.dumps(value, separators=(",", ":"), allow_nan=False)

        def lines(value: Any) -> str:
            if not isinstance(value, tuple) or not value:
                return compact(value)
            return "[\n" + ",\n".join(map(compact, value)) + "\n]"

        document = {"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(self)}
        return "{\n" + ",\n".join(f'"{key}":{lines(v)}' for key, v in document.items()) + "\n}\n"

    def __repr__(self) -> str:
        sizes = len(self.nodes), len(self.edges), len(self.groups)
        return "<MethodMap: {} methods, {} edges, {} groups>".format(*sizes)


def parse_map(text: bytes, path: Path) -> MethodMap:
    """The map in a JSON text of any format version. `path` is for messages."""
    try:
        document = json.loads(text)
        if document["format"] != FORMAT:
            raise ValueError
        if document["format_version"] == 1:
            document |= {"timed_out": [], "notes": []}
        if document["format_version"] <= FORMAT_VERSION:
            return _check_shape(_convert(MethodMap, document))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is not a map, or is damaged. {CURE}") from None
    raise InputError(f"{path} is a map in a newer format than this release reads. Upgrade Coterie.")


def _convert(kind: Any, value: Any) -> Any:
    """JSON's value as the type that a field declares, or else a TypeError."""
    if is_dataclass(kind) and isinstance(kind, type):
        return kind(**{each.name: _convert(each.type, value[each.name]) for each in fields(kind)})
    if isinstance(kind, UnionType):
        return None if value is None else _convert(get_args(kind)[0], value)
    if get_origin(kind) is tuple:
        item_kind = get_args(kind)[0]
        return tuple(_convert(item_kind, item) for item in _convert(list, value))
    if not isinstance(value, (int, float) if kind is float else kind) or value != value:
        raise TypeError
    return value


def _check_shape(found: MethodMap) -> MethodMap:
    lengths = list(range(len(found.nodes)))
    if any(list(map(len, rows)) != lengths for rows in (found.agreements, found.weights)):
        raise ValueError
    return found
