import networkx as nx
import numpy as np
import pytest

import coterie as ct
from tests.graphs import as_sets


def test_within_finds_the_groups_inside_and_has_its_own_verdict():
    graph, (_, fine) = ct.generators.nested_sbm(seed=1)
    coarse = ct.detect(graph, k=3)
    inside = coarse.within(1)
    assert as_sets(inside.cut()) == {
        each for each in as_sets(fine) if each <= {*coarse.communities[1]}
    }
    assert inside.structured and not inside.within(0).structured


def test_within_takes_a_lasting_number_and_keeps_what_the_graph_holds():
    graph = nx.DiGraph(nx.ring_of_cliques(3, 6).edges)
    nx.set_node_attributes(graph, {node: -node for node in graph}, "x")
    found = ct.detect(graph, previous={node: 70 - 10 * (node // 6) for node in graph})
    inner = found.within(60).graph
    assert (
        sorted(inner.nodes) == [*range(6, 12)] and inner.directed and len(inner.ties.sources) == 15
    )
    assert inner.attributes["x"].tolist() == [-node for node in inner.nodes]
    with pytest.raises(ct.CoterieError, match=r"no community 0\. The numbers are 50, 60, 70"):
        found.within(0)


def test_within_goes_on_using_the_features():
    graph = nx.planted_partition_graph(2, 60, 0.15, 0.002, seed=1)
    groups = np.arange(120) // 30
    features = np.eye(4)[groups] + np.random.default_rng(0).normal(0, 0.1, (120, 4))
    inside = ct.detect(graph, k=2, features=features).within(0).cut(2)
    assert ct.metrics.ari(inside, dict(enumerate(groups))) > 0.9


@pytest.mark.parametrize(
    ("method", "words"),
    [("nested", "Blondel"), ("walktrap", "Pons"), ("ppmi+average", "[2, 3]")],
)
def test_a_citation_names_what_is_needed_to_repeat_the_result(method, words):
    text = ct.detect("karate", method, k=3, seed=4, min_size=2).citation
    assert all(part in text for part in (ct.__version__, "k = 3, min_size = 2", "seed 4", words))
    assert "were analysed" in ct.Partition.of("ab", [0, 1]).citation


def test_an_option_of_reading_is_sent_to_read():
    with pytest.raises(ct.CoterieError, match=r"coterie\.read\(data, weight=\.\.\.\)"):
        ct.detect("karate", weight=False)
