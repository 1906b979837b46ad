"""A hierarchy and its graph in one file, which every later release must go on opening.

The file is an uncompressed zip archive of JSON texts and NumPy arrays, laid out in docs/output.md.
Loading passes over members and keys that it does not know, so additions keep the format's version.
Version 2 marks members that must not be passed over. A file without them is still version 1.
"""

import json
from io import BytesIO
from typing import Any, BinaryIO, NoReturn
from zipfile import ZIP_STORED, ZipFile, ZipInfo

import numpy as np
from scipy.sparse import csr_array

from coterie.core.arrays import Ints
from coterie.core.changes import NO_COMMUNITY, Previous
from coterie.core.errors import InputError
from coterie.core.graph import Graph, Reading
from coterie.core.hierarchy import Hierarchy, Verdict
from coterie.core.kinds import Coded, Edges, Modes, Points
from coterie.core.nodes import Nodes
from coterie.core.numerics.nearest import METRICS
from coterie.core.result import Provenance
from coterie.core.spelling import spell_for_caller
from coterie.core.version import __version__
from coterie.io.atomic import PathLike, atomic_write, expand_user
from coterie.io.stored_values import (
    decode_frame,
    decode_record,
    decode_value,
    encode_frame,
    encode_record,
    encode_values,
    symmetric_matrix,
    upper_triangle,
)

FORMAT = "coterie-tree"
FORMAT_VERSION = 2
MANIFEST = "manifest.json"
_HEAD = 128  # bytes enough for the zip header of the manifest, which comes first


class _InconsistentFile(ValueError):
    """The file can be parsed, but its parts do not make a tree on a graph."""


def save_tree(tree: Hierarchy, path: PathLike) -> None:
    """Write the tree, its graph and all that is known of both. The same tree, the same bytes."""
    with atomic_write(path) as stream:
        write_tree(tree, stream)


def write_tree(tree: Hierarchy, stream: BinaryIO) -> None:
    graph, kinds = tree.graph, _kind_members(tree) | _previous_members(tree.previous)
    members = {
        "nodes.json": encode_values(graph.nodes, _refuse_name),
        **_matrix_members(graph, ""),
        **kinds,
        "merges.npy": _narrow(tree.merges),
        "heights.npy": tree.heights,
        "attributes.json": None if graph.attributes is None else encode_frame(graph.attributes),
        "draws.npy": None if tree.samples is None else _narrow(tree.samples),
    }
    members = {name: value for name, value in members.items() if value is not None}
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION if kinds else 1,
        "written_by": __version__,
        "members": list(members),
        "provenance": encode_record(tree.provenance),
        "verdict": tree.verdict and encode_record(tree.verdict),
        "reading": encode_record(graph.reading),
    }
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, value in {MANIFEST: manifest, **members}.items():
            with archive.open(ZipInfo(name), "w", force_zip64=True) as member:
                if isinstance(value, np.ndarray):
                    np.lib.format.write_array(member, value, allow_pickle=False)
                else:
                    member.write(json.dumps(value, separators=(",", ":")).encode())
    stream.write(buffer.getbuffer())
    stream.flush()


def _matrix_members(graph: Graph, prefix: str) -> dict[str, Any]:
    lower, higher, weights = upper_triangle(graph)
    indptr = np.searchsorted(lower, np.arange(graph.n_nodes + 1))
    arrays = {"indptr": _narrow(indptr), "indices": _narrow(higher), "weights": weights}
    return {f"{prefix}{name}.npy": array for name, array in arrays.items()}


def _kind_members(tree: Hierarchy) -> dict[str, Any]:
    graph = tree.graph
    members = {} if tree.derived is None else _matrix_members(tree.derived, "derived_")
    if ties := graph.ties:
        layers = ties.layers.codes if ties.layers else np.zeros(len(ties.weights), np.int32)
        members["ties.json"] = {"directed": bool(ties.directed), "layers": graph.layers}
        members["ties.npy"] = _narrow(np.array([ties.sources, ties.targets, layers]))
        members["tie_weights.npy"] = ties.weights
    if modes := graph.modes:
        members["modes.json"] = {"titles": modes.titles, "ids": encode_values(modes.ids)}
        members["modes.npy"] = modes.sides
    if points := graph.points:
        members["points.json"] = {"neighbours": points.neighbours, "metric": points.metric}
        members["points.npy"] = points.coordinates
    return members


def _previous_members(previous: Previous | None) -> dict[str, Any]:
    if previous is None:
        return {}
    return {
        "previous.json": {"next_number": previous.next_number, "gone": previous.n_gone},
        "previous_labels.npy": _narrow(previous.labels),
        "previous_numbers.npy": _narrow(previous.numbers),
    }


def _narrow(values: Ints) -> Ints:
    bound = max(int(values.max(initial=0)), -int(values.min(initial=0)))
    return np.ascontiguousarray(values, np.min_scalar_type(-bound - 1))


def _refuse_name(name: Any) -> NoReturn:
    raise InputError(
        f"A node's name is a {type(name).__name__}, which cannot be saved. Name the nodes with "
        "text, numbers or tuples."
    )


def load_tree(path: PathLike) -> Hierarchy:
    """Open a saved tree. All of it is checked first, since kernels trust their arrays."""
    try:
        with expand_user(path).open("rb") as file:
            head = file.read(_HEAD)
            if not _starts_as_tree(head):
                raise _not_a_tree(path)
            data = head + file.read()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    try:
        with ZipFile(BytesIO(data)) as archive:
            manifest = _member(archive, MANIFEST)
            _check_format(manifest, path)
            return _load_hierarchy(archive, manifest)
    except InputError:
        raise
    except Exception as error:  # zipfile, json and NumPy each have many ways to say "damaged"
        detail = f": {error}" if isinstance(error, _InconsistentFile) else ""
        raise InputError(f"{path} is damaged{detail}. Save the tree again.") from error


def is_tree_file(path: PathLike) -> bool:
    """Whether this is a file that starts as a saved tree does."""
    try:
        if not expand_user(path).is_file():  # looking into a pipe would use up its first bytes
            return False
        with expand_user(path).open("rb") as file:
            return _starts_as_tree(file.read(_HEAD))
    except OSError:
        return False


def _starts_as_tree(head: bytes) -> bool:
    return head.startswith(b"PK\x03\x04") and MANIFEST.encode() in head


def _not_a_tree(path: PathLike) -> InputError:
    cure = spell_for_caller(python="tree.save(path)", command="coterie detect --save")
    return InputError(f"{path} is not a saved tree. Make one with `{cure}`.")


def _check_format(manifest: dict[str, Any], path: PathLike) -> None:
    if manifest.get("format") != FORMAT:
        raise _not_a_tree(path)
    if (version := manifest["format_version"]) > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, from Coterie {manifest.get('written_by')}, and "
            f"this release reads up to version {FORMAT_VERSION}. Upgrade Coterie."
        )


def _member(archive: ZipFile, name: str) -> Any:
    # Without compression, a small file cannot grow large in memory.
    _require(archive.getinfo(name).compress_type == ZIP_STORED, f"{name} is compressed")
    data = archive.read(name)
    return json.loads(data) if name.endswith(".json") else np.lib.format.read_array(BytesIO(data))


def _array(archive: ZipFile, name: str, kind: str, *shape: int | None) -> np.ndarray:
    """A member's array, of integers ("i") or floats ("f"). None in `shape` is any length."""
    array: np.ndarray = _member(archive, name)
    fits = array.ndim == len(shape) and all(
        wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    )
    _require(fits and array.dtype.kind == kind, f"{name} has the wrong shape or type")
    return array


def _load_hierarchy(archive: ZipFile, manifest: dict[str, Any]) -> Hierarchy:
    graph = _load_graph(archive, manifest)
    n = graph.n_nodes
    merges = _array(archive, "merges.npy", "i", n - 1, 2)
    used_once = np.array_equal(np.sort(merges, axis=None), np.arange(2 * n - 2))
    made_first = (merges < np.arange(n, 2 * n - 1)[:, None]).all()
    _require(used_once and made_first, "the merges are no tree")
    heights = _array(archive, "heights.npy", "f", n - 1)
    _require(np.isfinite(heights).all(), "a height is not finite")

    provenance = decode_record(Provenance, manifest["provenance"])
    counts, verdict, draws = [1 if provenance.k is None else provenance.k], None, None
    if manifest["verdict"] is not None:
        verdict = decode_record(Verdict, manifest["verdict"])
        counts += [verdict.best, *verdict.levels]
    _require(all(1 <= count <= n for count in counts), "a level is out of range")
    levels = list(verdict.levels) if verdict else []
    _require(levels == sorted(set(levels)), "the levels are out of order")
    stability = verdict.stability if verdict else ()
    _require(len(stability) in (0, len(levels)), "a level lacks its stability")
    if "draws.npy" in manifest["members"]:
        draws = _array(archive, "draws.npy", "i", None, n)
        _require(len(draws) and len(draws) % max(len(levels), 1) == 0, "a level lacks draws")
        _require(draws.min() >= 0 and draws.max() < 2 * n, "a draw is out of range")
    derived = None
    if "derived_indptr.npy" in manifest["members"]:
        derived = Graph(graph.nodes, _load_matrix(archive, manifest["members"], "derived_", n))
    previous = _load_previous(archive, n) if "previous.json" in manifest["members"] else None
    return Hierarchy(graph, merges, heights, provenance, verdict, draws, derived, previous)


def _load_previous(archive: ZipFile, n: int) -> Previous:
    facts = _member(archive, "previous.json")
    labels = _array(archive, "previous_labels.npy", "i", n).astype(np.int64)
    numbers = _array(archive, "previous_numbers.npy", "i", None).astype(np.int64)
    next_number = int(facts["next_number"])
    are_rising = (np.diff(np.r_[NO_COMMUNITY, numbers, next_number]) > 0).all()
    are_known = np.isin(labels, np.r_[NO_COMMUNITY, numbers]).all()
    _require(are_rising and are_known, "an earlier community's number is out of range")
    return Previous.of(labels, numbers, next_number, int(facts["gone"]))


def _load_graph(archive: ZipFile, manifest: dict[str, Any]) -> Graph:
    names = _member(archive, "nodes.json")
    _require(isinstance(names, list) and names, "it has no nodes")
    nodes, n = Nodes.of(decode_value(names)), len(names)
    _require(len(set(nodes)) == n, "two nodes have one name")
    members, attributes = manifest["members"], None
    if "attributes.json" in members:
        attributes = decode_frame(_member(archive, "attributes.json"), n)
    return Graph(
        nodes,
        _load_matrix(archive, members, "", n),
        decode_record(Reading, manifest["reading"]),
        attributes,
        _load_ties(archive, n) if "ties.json" in members else None,
        _load_modes(archive, n) if "modes.json" in members else None,
        _load_points(archive, n) if "points.json" in members else None,
    )


def _load_matrix(archive: ZipFile, members: list[str], prefix: str, n: int) -> csr_array:
    indptr = _array(archive, f"{prefix}indptr.npy", "i", n + 1).astype(np.int64)
    indices = _array(archive, f"{prefix}indices.npy", "i", None)
    in_order = indptr[0] == 0 and indptr[-1] == len(indices) and (indptr[:-1] <= indptr[1:]).all()
    _require(in_order, "the edges are out of order")
    rows = np.repeat(np.arange(n), np.diff(indptr))
    _require(((rows < indices) & (indices < n)).all(), "an edge is out of range")
    _require((np.diff(rows * n + indices) > 0).all(), "the edges are out of order")
    weights = None
    if f"{prefix}weights.npy" in members:
        weights = _array(archive, f"{prefix}weights.npy", "f", len(indices))
        _require(((weights > 0) & (weights < np.inf)).all(), "a weight is out of range")
    return symmetric_matrix(n, rows, indices, weights)


def _load_ties(archive: ZipFile, n: int) -> Edges:
    facts, table = _member(archive, "ties.json"), _array(archive, "ties.npy", "i", 3, None)
    names = list(map(str, facts["layers"]))
    weights = _array(archive, "tie_weights.npy", "f", table.shape[1])
    in_range = (table >= 0) & (table < np.array([[n], [n], [max(len(names), 1)]]))
    _require(in_range.all() and (table[0] != table[1]).all(), "an edge is out of range")
    _require(np.isfinite(weights).all() and weights.all(), "a weight is out of range")
    sources, targets, codes = table.astype(np.int32)
    layers = Coded(names, codes) if names else None
    return Edges(sources, targets, weights.astype(np.float64), bool(facts["directed"]), layers)


def _load_modes(archive: ZipFile, n: int) -> Modes:
    facts, sides = _member(archive, "modes.json"), _array(archive, "modes.npy", "i", n)
    (one, other), ids = map(str, facts["titles"]), tuple(decode_value(facts["ids"]))
    _require(len(ids) == n and np.isin(sides, (-1, 0, 1)).all(), "a node lacks its mode")
    return Modes((one, other), sides, ids)


def _load_points(archive: ZipFile, n: int) -> Points:
    facts, points = _member(archive, "points.json"), _array(archive, "points.npy", "f", None, None)
    is_sound = len(points) <= n and np.isfinite(points).all() and facts["metric"] in METRICS
    _require(is_sound, "the points do not fit the nodes")
    return Points(points, int(facts["neighbours"]), facts["metric"])


def _require(condition: Any, otherwise: str) -> None:
    if not condition:
        raise _InconsistentFile(otherwise)
