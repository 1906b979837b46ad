import json
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coterie import CoterieError, Hierarchy
from coterie.core.graph import Reading
from tests.results import LEVEL_2, trees, triangles

PINNED = Path(__file__).with_name("version_1.coterie")
MIXED = ["7", 7, 2.5, True, ("a", (1, None)), np.int32(9), np.str_("é"), frozenset([1]), b"\xff"]

scalars = st.one_of(
    st.text(st.characters()),
    st.integers(),
    st.floats(allow_nan=False),
    st.booleans(),
    st.binary(max_size=3),
    st.dates(),
    st.integers(0, 99).map(np.uint8),
    st.floats(-9, 9, width=32).map(np.float32),
)


def furnished():
    """A tree with everything that a file can hold. The pinned file was saved from it."""
    tree = triangles(MIXED)
    attributes = pd.DataFrame(
        {
            "age": pd.array([30, None, *range(7)], dtype="Int64"),
            "score": [0.5, np.nan, np.inf, *range(6)],
            "rank": pd.Categorical(list("babababab"), ["c", "b", "a"], ordered=True),
            "town": pd.Series(["Oslo", None, *"abcdefg"], dtype=object),
            "born": pd.to_datetime([datetime(2000, 1, day) for day in range(1, 10)]),
            3: [[1, 2], {"a": (1,)}, "x", 1, 2.0, True, None, {3}, ()],
        }
    )
    reading = Reading("a.csv", "edge list", {"source": "from"}, 13, 1, 1, notes=("Noted.",))
    graph = replace(tree.graph, reading=reading, attributes=attributes)
    draws = np.array([LEVEL_2, [0, 0, 0, 1, 1, 1, 2, 2, 2]])
    return replace(tree, graph=graph, samples=draws)


def assert_same(loaded, tree):
    assert list(map(repr, loaded.nodes)) == list(map(repr, tree.nodes))
    for name in ("data", "indices", "indptr"):
        arrays = (getattr(each.graph.adjacency, name) for each in (loaded, tree))
        np.testing.assert_array_equal(*arrays, strict=True)
    np.testing.assert_array_equal(loaded.linkage, tree.linkage)
    np.testing.assert_array_equal(loaded.samples, tree.samples)
    assert (loaded.verdict, loaded.graph.reading) == (tree.verdict, tree.graph.reading)
    assert replace(loaded.provenance, version="") == replace(tree.provenance, version="")
    assert loaded.cut() == tree.cut()
    if tree.graph.attributes is not None:
        pd.testing.assert_frame_equal(loaded.graph.attributes, tree.graph.attributes)


def altered(path, changes, compression=ZIP_STORED):
    """The pinned file with some members replaced, and with sound checksums."""
    with ZipFile(PINNED) as original, ZipFile(path, "w", compression) as copy:
        for name in original.namelist():
            data, change = original.read(name), changes.get(name)
            if change and name.endswith(".json"):
                data = json.dumps(change(json.loads(data)))
            elif change:
                np.save(buffer := BytesIO(), change(np.load(BytesIO(data))))
                data = buffer.getvalue()
            copy.writestr(name, data)
    return path


def setting(index, value):
    def change(container):
        container[index] = value
        return container

    return change


def test_a_file_of_the_first_version_still_opens():
    loaded = Hierarchy.load(PINNED)
    assert_same(loaded, furnished())
    assert loaded.cut(2).labels.tolist() == LEVEL_2


def test_everything_comes_back_and_saves_to_the_same_bytes(tmp_path):
    furnished().save(first := tmp_path / "first")
    Hierarchy.load(first).save(second := tmp_path / "second")
    assert_same(Hierarchy.load(second), furnished())
    assert first.read_bytes() == second.read_bytes()


@given(trees(st.text() | st.tuples(scalars, st.integers())) | trees(scalars))
def test_any_tree_comes_back(tmp_path_factory, tree):
    tree.save(path := tmp_path_factory.getbasetemp() / "any.coterie")
    assert_same(Hierarchy.load(path), tree)


def test_rarer_names_come_back(tmp_path):
    names = [
        *(Decimal("1.10"), Fraction(1, 3), UUID(int=5), 2j, timedelta(1, 2, 3), date(2020, 1, 2)),
        *(datetime(2020, 1, 1, tzinfo=UTC), pd.Timestamp("2021-03-04"), np.datetime64("1999")),
    ]
    triangles(names).save(tmp_path / "tree")
    assert_same(Hierarchy.load(tmp_path / "tree"), triangles(names))


def test_a_name_that_cannot_come_back_is_refused(tmp_path):
    with pytest.raises(CoterieError, match="object, which cannot be saved"):
        triangles([(1, object()), *range(8)]).save(tmp_path / "tree")
    assert not list(tmp_path.iterdir())


def test_other_files_are_named_for_what_they_are(tmp_path):
    (edges := tmp_path / "edges.csv").write_text("a,b\n")
    newer = altered(tmp_path / "newer", {"manifest.json": setting("format_version", 3)})
    for path, cause in [
        (edges, "not a saved tree. Make one with `tree.save"),
        (tmp_path / "absent", "No such file"),
        (newer, "format version 3.*Upgrade"),
        (altered(tmp_path / "packed", {}, ZIP_DEFLATED), "compressed"),
    ]:
        with pytest.raises(CoterieError, match=cause):
            Hierarchy.load(path)


def test_additions_of_a_later_release_are_passed_over(tmp_path):
    def extended(manifest):
        manifest["provenance"]["mood"] = {"unheard_of": 1}
        return manifest | {"extra": 1, "members": [*manifest["members"], "extra.npy"]}

    assert_same(Hierarchy.load(altered(tmp_path / "a", {"manifest.json": extended})), furnished())


@pytest.mark.parametrize(
    ("member", "change"),
    [
        ("merges.npy", setting((0, 0), 1)),
        ("merges.npy", setting((0, 0), -1)),
        ("merges.npy", lambda merges: merges[::-1]),
        ("merges.npy", lambda merges: merges.astype(object)),
        ("heights.npy", setting(0, np.nan)),
        ("heights.npy", lambda heights: heights[1:]),
        ("indices.npy", setting(-1, 9)),
        ("indices.npy", setting(0, 0)),
        ("indices.npy", setting(1, 1)),
        ("indptr.npy", setting(2, 100)),
        ("weights.npy", setting(0, -1)),
        ("draws.npy", setting((0, 0), 100)),
        ("draws.npy", setting((0, 0), -2)),
        ("draws.npy", lambda draws: draws[:, 1:]),
        ("draws.npy", lambda draws: draws[1:]),
        ("nodes.json", setting(1, "7")),
        ("nodes.json", setting(1, [1])),
        ("nodes.json", setting(1, {"numpy": ["O", "00" * 8]})),
        ("attributes.json", lambda columns: [columns[0] | {"values": []}]),
        ("manifest.json", setting("verdict", {"levels": {"tuple": [10]}, "best": 1, "reason": ""})),
        ("manifest.json", setting("provenance", {"notes": 3})),
        ("manifest.json", setting("reading", {"columns": {"dict": [["source", []]]}})),
    ],
)
def test_unsound_parts_are_refused(tmp_path, member, change):
    with pytest.raises(CoterieError, match="is damaged"):
        Hierarchy.load(altered(tmp_path / "tree", {member: change}))


def test_damage_gives_our_error_or_the_same_tree(tmp_path):
    rng, whole, path = np.random.default_rng(0), PINNED.read_bytes(), tmp_path / "tree"
    refusals = 0
    for trial in range(300):
        data, at = bytearray(whole), rng.integers(len(whole))
        data[at] ^= rng.integers(1, 256)
        path.write_bytes(data if trial % 4 else data[:at])
        try:
            loaded = Hierarchy.load(path)
        except CoterieError as error:
            refusals += "\n" not in str(error)
        else:
            assert_same(loaded, furnished())
    assert refusals > 200
