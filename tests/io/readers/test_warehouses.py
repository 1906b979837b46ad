"""Tables in parts, Arrow streams, and Parquet as databases write it."""

import gzip
from decimal import Decimal
from itertools import pairwise

import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from tests.io.edges import edges, edges_of

TABLE = pa.table({"src": list("abca"), "dst": list("bcdd"), "n": [1, 2, 3, 4], "day": [1, 1, 2, 3]})
RING = edges("a-b b-c:2 c-d:3 a-d:4")


def folder_of(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("format", ["parquet", "csv"])
@pytest.mark.parametrize("keys", [["day"], ["src", "day"], ["n"]])
def test_a_partitioned_folder(tmp_path, format, keys):
    ds.write_dataset(TABLE, tmp_path, format=format, partitioning=keys, partitioning_flavor="hive")
    folder_of(tmp_path, {"_SUCCESS": "", ".part.crc": "x", "_temporary/0/part.csv": "x,y"})
    files = sorted(tmp_path.glob(f"*=*/**/*.{format}"))
    for given_as in (tmp_path, files, f"{tmp_path}/**/*.{format}", tmp_path / "*"):
        graph = ct.read(given_as)
        assert edges_of(graph) == RING and "'day'" in graph.reading.notes[0]


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_a_partition_key_is_no_weight_unless_it_is_named(tmp_path, format):
    table = TABLE.drop_columns("n").rename_columns(["src", "dst", "bucket"])
    ds.write_dataset(
        table, tmp_path, format=format, partitioning=["bucket"], partitioning_flavor="hive"
    )
    assert not ct.read(tmp_path).weighted
    assert edges_of(ct.read(tmp_path, weight="bucket")) == edges("a-b b-c c-d:2 a-d:3")


@pytest.mark.parametrize(
    "files",
    [
        {"0": "a,b,1\nb,c,2", "1": "c,d,3\na,d,4", "2": ""},
        {"0": "from,to,n\n", "1": "from,to,n\na,b,1\nb,c,2", "2": "N;To;From\n3;d;c\n4;d;a"},
        {"0.gz": gzip.compress(b"a b 1\nb c 2\nc d 3"), "1": "# none", "2": "a d 4"},
        {"0": "# from to n\na b 1\nb c 2", "1": "# from to n\nc d 3\na d 4"},
    ],
)
def test_parts_of_text(tmp_path, files):
    assert edges_of(ct.read(folder_of(tmp_path, files))) == RING


def test_words_that_head_every_part_are_a_header(tmp_path):
    graph = ct.read(folder_of(tmp_path, {"0": "Wer,Wen\nAl,Bo", "1": "Wer,Wen\nBo,Cy"}))
    assert graph.nodes == ("Al", "Bo", "Cy")


ROWS = st.lists(st.tuples(*[st.integers(0, 9)] * 2, st.integers(1, 5)), min_size=1, max_size=12)


@given(ROWS, st.lists(st.integers(0, 12), max_size=3), st.sampled_from(["to_csv", "to_parquet"]))
def test_any_division_into_parts_gives_the_graph_of_the_whole(tmp_path_factory, rows, cuts, write):
    frame, folder = (
        pd.DataFrame(rows, columns=["source", "target", "weight"]),
        tmp_path_factory.mktemp("parts"),
    )
    getattr(frame, write)(whole := folder / "_whole", index=False)
    for at, (start, stop) in enumerate(pairwise([0, *sorted(cuts), 12])):
        getattr(frame[start:stop], write)(folder / f"part-{at}", index=False)
    graph, expected = ct.read(folder), ct.read(whole)
    assert (graph.nodes, edges_of(graph)) == (expected.nodes, edges_of(expected))


def parquet(**columns):
    return pd.DataFrame(columns).to_parquet()


@pytest.mark.parametrize(
    ("files", "phrase"),
    [
        ({"0": "from,to\na,b", "1": "node,group\na,x"}, "differ in their columns"),
        ({"0": "a,b\nb,c", "1": "from,to\na,d"}, "differ in their columns"),
        ({"0": "a,b\nb,c", "1": "a,d,1"}, "differ in their columns"),
        ({"0": "from,to\na,b", "1": "from,to\n\nb,c\nc,"}, "Line 4 of .*1 has no target"),
        ({"0": "a,b", "1": parquet(u=["a"], v=["b"])}, "formats"),
        ({"0": "a,b", "1": "*Vertices 2\n*Edges\n1 2"}, "Only tables"),
        ({"0": parquet(u=[1], v=[2]), "1": parquet(u=[1], x=[2])}, "differ in their columns"),
        ({"0": parquet(u=[1], v=[2]), "1": parquet(u=["a"], v=["b"])}, "types"),
        ({"0": parquet(u=["a"], v=["b"]), "1": parquet(u=["a"], v=[None])}, "Row 1 of .*1 has no"),
        ({"0": parquet(u=[1], v=[2]), "1": parquet(u=[1], v=[2])[:-9]}, "1: .*cut short"),
        ({"0": parquet(u=[1], v=[2]), "_delta_log/0.json": "{}"}, "deleted"),
        ({"0": "", "1": ""}, "empty"),
        ({"_SUCCESS": ""}, "no data"),
    ],
)
def test_files_that_are_not_one_table_are_refused(tmp_path, files, phrase):
    with pytest.raises(ct.CoterieError, match=phrase):
        ct.read(folder_of(tmp_path, files))


def test_a_name_with_brackets_is_no_pattern(tmp_path):
    folder_of(tmp_path, {"a[1].csv": "a,b", "a1.csv": "c,d"})
    assert ct.read(tmp_path / "a[1].csv").nodes == ("a", "b")
    with pytest.raises(ct.CoterieError, match="no file"):
        ct.read(tmp_path / "*.tsv")


class Stream:
    """Has nothing but the interface, as a DuckDB relation."""

    def __arrow_c_stream__(self, requested_schema=None):
        return TABLE.__arrow_c_stream__(requested_schema)


class Lazy:
    """Has columns, and a stream only once it has run, as a lazy frame of Polars."""

    columns = TABLE.column_names

    def collect(self):
        return Stream()


@pytest.mark.parametrize(
    "make",
    [
        Stream,
        Lazy,
        TABLE.to_reader,
        lambda: ds.dataset(TABLE),
        lambda: ds.dataset(TABLE).scanner(),
        lambda: TABLE.set_column(0, "src", TABLE["src"].cast(pa.string_view())),
        lambda: pytest.importorskip("duckdb").from_arrow(TABLE),
        lambda: pytest.importorskip("polars").from_arrow(TABLE).lazy(),
        lambda: (
            (pl := pytest.importorskip("polars")).from_arrow(TABLE).cast({"src": pl.Categorical})
        ),
    ],
)
def test_arrow_streams(make):
    assert edges_of(ct.read(make())) == RING


def test_lists_and_records_are_passed_over_and_named(read, refusal):
    nested = {"tags": [["x"], [], None, ["y", "z"]], "at": [{"src": "x", "y": 1}] * 4}
    table, file = pa.table(nested | TABLE.to_pydict()), pa.BufferOutputStream()
    table = table.append_column("map", pa.array([{"k": 1}] * 4, pa.map_(pa.string(), pa.int8())))
    pq.write_table(table, file)
    content = file.getvalue().to_pybytes()
    for graph in (read(content), ct.read(table), ct.read(table.to_pandas())):
        assert edges_of(graph) == RING and "'tags', 'at', 'day', 'map'" in graph.reading.notes[0]
    assert "holds lists" in refusal(content, source="tags", target="dst")
    nodes = pa.table({"id": ["a"], "tags": pa.array([["x"]], pa.list_(pa.string_view())), "n": [3]})
    graph = ct.read(TABLE, nodes=nodes)
    assert list(graph.attributes) == ["n"] and "'tags'" in graph.reading.notes[1]


@pytest.mark.parametrize(
    "index",
    [
        lambda frame: frame.set_index(["src", "dst"]),
        lambda frame: frame.set_index("src"),
        lambda frame: frame.set_index(["day", "dst", "src"]),
        lambda frame: frame.groupby(["src", "dst"])[["n"]].sum(),
        lambda frame: frame.set_index(["src", "dst"]).rename_axis([None, None]),
        lambda frame: frame.set_index(["src", "dst"]).rename_axis(["who", "whom"]),
    ],
)
def test_ends_in_the_index(read, index):
    frame = index(TABLE.to_pandas())
    assert edges_of(ct.read(frame)) == edges_of(read(frame.to_parquet())) == RING


def test_a_count_by_groups():
    pairs = pd.DataFrame({"u": list("aab"), "v": list("bbc")})
    for counts in (pairs.groupby(["u", "v"]).size(), pairs.value_counts()):
        assert edges_of(ct.read(counts)) == edges("a-b:2 b-c")


@pytest.mark.parametrize(
    ("kind", "least"),
    [(pa.int32(), 0), (pa.int64(), 2**62), (pa.uint64(), 2**63), (pa.decimal128(38), 2**62)],
)
def test_integer_ids_stay_integers_in_and_out(tmp_path, kind, least):
    ids = pa.array([least + 1, least + 2, least + 3], kind)
    table = pa.table({"source": ids[:2], "target": ids[1:], "amount": [Decimal("1.5")] * 2})
    pq.write_to_dataset(table, tmp_path / "parts", max_rows_per_file=1, row_group_size=1)
    for graph in (ct.read(table), ct.read(tmp_path / "parts")):
        assert [(type(node), node - least) for node in graph.nodes] == [
            (int, 1),
            (int, 2),
            (int, 3),
        ]
        assert set(graph.adjacency.data) == {1.5}
    ct.Partition.of(graph.nodes, [0, 0, 1]).write(tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet")["node"].to_pylist() == list(graph.nodes)
