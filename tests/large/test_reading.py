"""The routes for long tables, against the ordinary ones on the same rows."""

from collections import namedtuple
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from coterie.core.cleaning import graph_from_edges
from coterie.core.errors import InputError, TooLargeError
from coterie.core.nodes import NodeArray, Nodes
from coterie.core.numerics import memory, scratch


def assert_same(graph, plain):
    assert graph.nodes == plain.nodes and graph.reading == plain.reading
    assert list(map(type, graph.nodes)) == list(map(type, plain.nodes))
    assert (graph.nodes.order == plain.nodes.order).all()
    for part in ("indptr", "indices", "data"):
        assert np.array_equal(getattr(graph.adjacency, part), getattr(plain.adjacency, part))


@given(
    st.integers(0, 10**6),
    st.sampled_from(["none", "ones", "counts", "fractions"]),
    st.sampled_from(["once", "both ways", "nearly both ways"]),
    st.sampled_from([0, 10**9]),
)
def test_sorting_in_blocks_cleans_as_sorting_whole_does(seed, kind, listing, spare):
    rng = np.random.default_rng(seed)
    n, rows = rng.integers(2, 60), rng.integers(8, 300)
    sources, targets = rng.integers(n, size=(2, rows))
    weights = {
        "none": None,
        "ones": np.ones(rows),
        "counts": rng.integers(3, size=rows).astype(float),
        "fractions": rng.random(rows),
    }[kind]
    if listing != "once":
        last = None if listing == "both ways" else -1
        sources, targets = np.r_[sources, targets][:last], np.r_[targets, sources][:last]
        weights = None if weights is None else np.r_[weights, weights][:last]
    plain = graph_from_edges(range(n), sources, targets, weights)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scratch, "LEAN", 8)
        patch.setattr(scratch, "BLOCK", 32)
        patch.setattr(scratch, "spare_memory", lambda n_nodes=0: spare)
        assert_same(graph_from_edges(range(n), sources, targets, weights), plain)


def edges(name=lambda number: number, **more):
    ends = np.random.default_rng(0).integers(400, size=(2, 3000))
    frame = pd.DataFrame({"source": map(name, ends[0]), "target": map(name, ends[1])})
    return frame.assign(**more)


def parts(folder, frame, suffix=".parquet"):
    (folder := folder / "parts").mkdir()
    for number, start in zip(count(), range(0, len(frame), 1100)):
        part, path = frame[start : start + 1100], folder / f"{number}{suffix}"
        part.to_csv(path, index=False) if suffix == ".csv" else part.to_parquet(path)
    return folder


TABLES = {
    "numbers": edges(),
    "negative numbers": edges(lambda number: (int(number) - 200) * 10**15),
    "hashes": edges(lambda number: 2**63 + int(number)),
    "text": edges("user {}".format),
    "accents": edges("Łukasz {}".format),
    "categories": edges("n{}".format).astype("category"),
    "weights": edges(weight=np.linspace(0, 1, 3000)),
    "signs": edges(weight=np.linspace(-0.1, 1, 3000)),
    "layers": edges(layer=["work", "home"] * 1500),
    "two modes": edges().assign(target=lambda frame: frame["target"] + 1000),
}


@pytest.mark.parametrize("layout", [".parquet", ".csv", "one file"])
@pytest.mark.parametrize("name", TABLES)
def test_a_table_on_disk_reads_as_it_does_in_memory(name, layout, tmp_path, request, use_disk):
    if layout == "one file":
        TABLES[name].to_parquet(path := tmp_path / "edges.parquet")
    else:
        path = parts(tmp_path, TABLES[name], layout)
    plain = ct.read(path)
    request.getfixturevalue("huge")
    folder, graph = use_disk(), ct.read(path)
    assert_same(graph, plain)
    assert (graph.signed, graph.layers) == (plain.signed, plain.layers)
    assert scratch.is_on_disk(graph.adjacency.indices) == (name not in ("signs", "layers"))
    assert not list(folder.iterdir())


def test_ends_in_the_index_of_a_long_file_are_found(tmp_path, request):
    frame = edges(weight=2.0).set_index(["source", "target"]).rename_axis([None, None])
    frame.to_parquet(path := tmp_path / "edges.parquet")
    plain = ct.read(path)
    request.getfixturevalue("huge")
    assert_same(ct.read(path), plain)


def test_equal_weights_and_names_take_no_objects(tmp_path, huge):
    frame = edges().query("source < target").drop_duplicates()
    graph = ct.read(parts(tmp_path, frame))
    assert isinstance(graph.nodes, NodeArray) and graph.adjacency.data.strides == (0,)
    assert not graph.weighted and graph.strengths.sum() == 2 * len(frame)


@pytest.mark.parametrize("name", [int, str])
def test_a_missing_end_is_named_with_its_part(name, tmp_path, huge):
    frame = edges(name).convert_dtypes()
    frame.loc[1200, "target"] = None
    with pytest.raises(InputError, match=r"Row 101 of .*1\.parquet has no target"):
        ct.read(parts(tmp_path, frame))


def test_the_disk_is_checked_before_the_rows_are_read(tmp_path, huge, monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 1000)
    monkeypatch.setattr("shutil.disk_usage", lambda _: namedtuple("Usage", "free")(1000))
    monkeypatch.setattr(scratch, "EdgeArray", None)
    with pytest.raises(TooLargeError, match=r"3,000 rows do not fit in memory.*TMPDIR"):
        ct.read(parts(tmp_path, edges()))


def test_a_disk_that_fills_gets_one_line(tmp_path, huge, use_disk, monkeypatch):
    if not (full := Path("/dev/full")).exists():
        pytest.skip("there is no device that is always full")
    use_disk()
    monkeypatch.setattr("tempfile.TemporaryFile", lambda **_: full.open("wb", buffering=0))
    with pytest.raises(TooLargeError, match=r"No space left on device.*TMPDIR"):
        ct.read(parts(tmp_path, edges()))


@given(
    st.one_of(
        st.lists(st.integers(-(2**63), 2**63 - 1), min_size=1, unique=True),
        st.lists(st.text("aB7é ", min_size=1), min_size=1, unique=True),
    )
)
def test_names_in_an_array_behave_as_a_tuple(names):
    array = NodeArray(np.array(names, "T" if isinstance(names[0], str) else np.int64))
    plain = Nodes.of(names)
    assert array == plain == array and hash(array) == hash(plain) and list(array) == names
    assert (array.order == plain.order).all() and array.positions == plain.positions
    assert (array[-1], array[1:], array.index(names[-1])) == (names[-1], plain[1:], len(names) - 1)
    assert None not in array and "absent" not in array and 0.5 not in array
