import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from coterie.io.snapshots import read_snapshots


def table(times):
    n = len(times)
    return pd.DataFrame({"source": range(n), "target": range(1, n + 1), "when": times})


@pytest.mark.parametrize(
    ("times", "window", "expected"),
    [
        (["13/02/2024", "01/03/2024"], None, {"2024-02-13": 1, "2024-03-01": 1}),
        ([10, 9, 10], None, {9: 1, 10: 2}),
        ([0.1, 0.3, 0.4, 0.7], 0.2, {0.1: 1, 0.3: 2, 0.7: 1}),
        (["wave10", "wave2", "wave2"], None, {"wave2": 2, "wave10": 1}),
        (["2024-02-29", "2023-12-31", "2024-02-01"], "Month", {"2023-12-01": 1, "2024-02-01": 2}),
        (["2024-01-07", "2024-01-08", "2024-01-14"], "week", {"2024-01-01": 1, "2024-01-08": 2}),
        (["2024-01-01T23:30-02:00", "2024-01-02 09:00"], "day", {"2024-01-02": 2}),
        (
            pd.date_range("2024-01-03", periods=5, freq="D"),
            "3d",
            {"2024-01-03": 3, "2024-01-06": 2},
        ),
    ],
)
def test_windows_are_in_order_and_named_by_their_start(times, window, expected):
    snapshots = read_snapshots(table(times), "when", window)
    assert [(time, graph.n_edges) for time, graph in snapshots.items()] == [*expected.items()]


@given(st.lists(st.tuples(*[st.integers(0, 4)] * 2, st.integers(1, 3), st.integers(0, 5))))
def test_a_snapshot_is_the_graph_of_its_rows(rows):
    rows = [(0, 1, 1, 0), *((a, a + b + 1, weight, time) for a, b, weight, time in rows)]
    frame = pd.DataFrame(rows, columns=["source", "target", "weight", "time"])
    snapshots = read_snapshots(frame, "time", 2)
    assert set(snapshots) == set(frame["time"] // 2 * 2)
    for start, graph in snapshots.items():
        own = frame[frame["time"] // 2 * 2 == start].groupby(["source", "target"])["weight"].sum()
        edges = zip(*graph.edges[:3], strict=True)
        found = {tuple(sorted((graph.nodes[a], graph.nodes[b]))): w for a, b, w in edges}
        assert found == own.to_dict() and graph.strengths.all()


@pytest.mark.parametrize(
    ("times", "window", "complaint"),
    [
        (["01/02/2024", "02/01/2024"], None, "not clear"),
        (["May", "June"], None, "not clear"),
        (["2024-01-01", "soon"], "day", "'soon'"),
        (["2024-01-01", None], None, "has no time"),
        (["2024-01-01"], 7, "day, week"),
        ([1, 2], "week", "above 0"),
        (range(50), None, "window="),
    ],
)
def test_mistakes_are_named(times, window, complaint):
    with pytest.raises(ct.CoterieError, match=complaint):
        read_snapshots(table(list(times)), "when", window)


@pytest.mark.parametrize(
    ("time", "options", "complaint"),
    [
        ("day", {}, r"Give time= a number .* Keywords go to coterie.io.snapshots.read_snapshots"),
        ("when", {"source": "when"}, "The times need a column of their own"),
        ("when", {"format": "points"}, "time= does not apply"),
        ("layer_column=", {}, "no column 'layer_column='"),
    ],
)
def test_errors_name_the_option_for_times(time, options, complaint):
    with pytest.raises(ct.CoterieError, match=complaint):
        read_snapshots(table([1, 2]), time, **options)
