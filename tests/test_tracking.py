import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

import coterie as ct
from benchmarks.deep import SPLIT_AT, accuracy_and_steadiness, splitting_snapshots
from coterie.report.figures.flows import alluvial_page


def test_lcden_follows_a_split_more_steadily_than_snapshot_by_snapshot():
    pytest.importorskip("optax")
    graphs, truths = splitting_snapshots(seed=11)
    counts = [truth.k for truth in truths]
    timeline = ct.track(graphs, "lcden", k=counts)
    alone = [ct.detect(graph, "lcden", k=k) for graph, k in zip(graphs, counts, strict=True)]
    tracked, apart = (
        accuracy_and_steadiness(each, truths) for each in (timeline.partitions, alone)
    )
    assert tracked[0] > apart[0] + 0.05 and tracked[1] > apart[1] + 0.1
    assert timeline.partitions[0] == alone[0]
    numbers = [set(each) for each in timeline.identities]
    assert numbers == [{0, 1, 2}] * SPLIT_AT + [{0, 1, 2, 3}] * SPLIT_AT


@pytest.mark.parametrize("method", ["nested", "leiden", "walktrap", "kclique"])
def test_nodes_come_and_go_in_any_order(method):
    ring = nx.ring_of_cliques(3, 6)
    later = nx.relabel_nodes(ring, {1: "new"})
    timeline = ct.track([ring, list(later.edges)[::-1], nx.empty_graph(0), ring], method)
    first, second, third, fourth = timeline.communities
    assert {n: set(nodes) - {1} for n, nodes in first.items()} == {
        n: set(nodes) - {"new"} for n, nodes in second.items()
    }
    assert not third and set(fourth) == {3, 4, 5}


@pytest.mark.parametrize(
    ("snapshots", "settings", "complaint"),
    [
        ("karate", {}, "as a list"),
        (nx.path_graph(3), {}, "as a list"),
        (["karate"], {"window": 2}, "time="),
        ([], {}, "no snapshots"),
        (["karate"], {"k": [2, 3]}, "one for each"),
        (["karate"], {"method": "lcden", "closenes": 1}, "Did you mean closeness"),
    ],
)
def test_mistakes_are_named(snapshots, settings, complaint):
    with pytest.raises(ct.CoterieError, match=complaint):
        ct.track(snapshots, **settings)


def test_the_alluvial_diagram_has_a_block_for_each_community_and_a_band_for_each_flow():
    partitions = [
        ct.Partition.of(range(10), labels) for labels in ([0] * 10, [0] * 6 + [1] * 3 + [2])
    ]
    timeline = ct.Timeline.of(dict(zip(["$a_$", "<b>"], partitions, strict=True)))
    axes = timeline.plot(most=2, ax=Figure().add_subplot())
    assert [block.get_height() for block in axes.patches] == [10, 6, 3, 1]
    bands = [band.vertices for band in axes.collections[0].get_paths()]
    assert [np.ptp(band[band[:, 0] == band[0, 0], 1]) for band in bands] == pytest.approx([6, 3, 1])
    page = alluvial_page(timeline).decode()
    assert "$a_$" in page and "&lt;b&gt;" in page and "<b>" not in page
