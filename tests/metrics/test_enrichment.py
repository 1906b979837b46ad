from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control, fisher_exact

import coterie as ct
from coterie.metrics.enrichment import most_enriched

ROWS = st.tuples(st.integers(0, 3), st.sampled_from(["a", "b", "c", None]))


@pytest.fixture(scope="module")
def ring():
    graph = nx.relabel_nodes(nx.ring_of_cliques(4, 8), "g{}".format)
    for at, name in enumerate(sorted(graph, key=lambda name: int(name[1:]))):
        graph.nodes[name].update(team="wxyz"[at // 8], side=at % 2, age=at + 0.5, code=name)
    return ct.detect(graph)


@given(st.lists(ROWS, max_size=40))
def test_it_agrees_with_fishers_test_on_the_nodes_that_have_a_value(rows):
    labels, values = zip((0, "a"), *rows, strict=True)
    result = ct.Partition.of(range(len(labels)), labels)
    table = result.enrichment(dict(enumerate(values))).set_index(["community", "value"])
    known = pd.DataFrame({"community": result.labels, "value": values}).dropna()
    pairs, p_values = list(product(set(known["community"]), set(known["value"]))), []
    for community, value in pairs:
        sides = product(
            *((x, ~x) for x in (known["community"] == community, known["value"] == value))
        )
        cells = np.reshape([(one & other).sum() for one, other in sides], (2, 2))
        p_values.append(fisher_exact(cells, "greater").pvalue)
    expected = pd.DataFrame({"p": p_values, "q": false_discovery_control(p_values)}, pairs)
    assert np.allclose(table[["p_value", "q_value"]], expected.loc[list(table.index)])
    assert table["count"].to_dict() == known.value_counts().to_dict()


def test_shuffled_values_are_seldom_enriched():
    result, rng = ct.Partition.of(range(600), np.arange(600) // 50), np.random.default_rng(0)
    tables = (result.enrichment(rng.permutation(result.labels)) for _ in range(40))
    assert sum(table["q_value"].min() < 0.05 for table in tables) <= 4


def test_gene_sets_come_from_a_file_or_a_mapping(ring, tmp_path):
    sets = {"first": [f"g{at}" for at in (*range(8), 99)], "all": [f"g{at}" for at in range(32)]}
    lines = ["\t".join([name, "a set, described", *genes]) for name, genes in sets.items()]
    (path := tmp_path / "sets.gmt").write_text("\n".join(lines))
    table = ring.enrichment(path)
    assert table.equals(ring.enrichment(sets)) and "g99" in table.attrs["notes"][0]
    assert table.query("q_value < 0.05").iloc[:, :4].to_numpy().tolist() == [[0, "first", 8, 2.0]]


def test_communities_are_named_by_the_attribute_that_tells_them_apart(ring):
    names = {
        number: (row["attribute"], row["value"]) for number, row in most_enriched(ring).items()
    }
    assert names == {number: ("team", team) for number, team in enumerate("wxyz")}


@pytest.mark.parametrize(
    ("attribute", "complaint"),
    [
        ("teem", "Did you mean team"),
        ("age", "measurements"),
        ({"nobody": "a"}, "None of the names"),
        ({"g1": None}, "no value"),
        ([1, 2], "each of the 32 nodes"),
    ],
)
def test_mistakes_are_named(ring, attribute, complaint):
    with pytest.raises(ct.CoterieError, match=complaint):
        ring.enrichment(attribute)
