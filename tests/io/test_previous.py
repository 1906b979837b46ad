import networkx as nx
import pandas as pd
import pytest

import coterie as ct

NAMES = dict(enumerate(["=1+1", "007", "1e5", "NA", "Smith, J.", " é "]))


def night(*cliques):
    """A ring of these 6-cliques."""
    graph = nx.Graph()
    for clique, after in zip(cliques, [*cliques[1:], cliques[0]], strict=True):
        graph.add_edges_from(nx.complete_graph(range(6 * clique, 6 * clique + 6)).edges)
        graph.add_edge(6 * clique, 6 * after + 1)
    return nx.relabel_nodes(graph, NAMES)


@pytest.mark.parametrize("overlap", [False, True])
@pytest.mark.parametrize("suffix", ["csv", "tsv.gz", "parquet", "xlsx", "json", "coterie"])
def test_a_number_that_died_is_not_used_again_even_through_files(suffix, overlap, tmp_path):
    path, numbers = tmp_path / f"last.{suffix}", []
    for cliques in ((1, 2, 3, 0), (1, 2, 3, 0, 4), (1, 2, 0), (1, 2, 0), (1, 2, 0, 5)):
        tree = ct.hierarchy(night(*cliques), previous=path if numbers else None)
        result = tree.cut(overlap=overlap)
        tree.save(path) if suffix == "coterie" else result.write(path)
        numbers.append(set(result.numbers.tolist()))
    assert numbers[1] == {0, 1, 2, 3, 4} and numbers[2] == numbers[3] == numbers[4] - {5}
    assert (result.changes.moved, result.changes.arrived, result.changes.left) == (0, 6, 0)


def test_a_saved_tree_keeps_its_numbers_and_changes(tmp_path):
    tree = ct.hierarchy(night(1, 2, 4), previous=ct.detect(night(0, 1, 2, 3)))
    tree.save(tmp_path / "tree")
    again = ct.Hierarchy.load(tmp_path / "tree")
    assert again.changes == tree.changes and again.cut().to_frame().equals(tree.cut().to_frame())


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "json"])
def test_a_written_timeline_goes_on_from_its_last_snapshot(suffix, tmp_path):
    nights = [night(0, 1, 2), night(0, 1, 2, 3), night(0, 2, 4), night(0, 2)]
    ct.track(nights).write(path := tmp_path / f"timeline.{suffix}")
    assert ct.detect(night(0, 2, 3), previous=path).changes.born == (5,)


@pytest.mark.parametrize(
    "text",
    [
        "Community;Node\r\n40;a\r\n40;b\r\n40;c\r\n\r\n9;d\r\n9;e\r\n9;f\r\n",
        "\ufeffLast night\n\nname\tcommunity\na\t40.0\nb\t40\nc\t40\nd\t9\ne\t9\nf\t\n",
    ],
)
def test_a_table_may_have_been_through_a_spreadsheet(text, tmp_path):
    (path := tmp_path / "last.csv").write_text(text, encoding="utf-8", newline="")
    found = ct.detect([*map(tuple, ["ab", "bc", "ac", "cd", "de", "ef", "df"])], previous=path)
    assert found.labels.tolist() == [40, 40, 40, 9, 9, 9]


@pytest.mark.parametrize(
    ("previous", "complaint"),
    [
        (ct.Partition.of("ab", [0, 1]), "None of the nodes of previous is in the graph"),
        ({"a": 1}, "None of the nodes"),
        ({0: "red"}, "whole numbers"),
        ({0: -1}, "whole numbers"),
        (pd.DataFrame({"source": [0], "target": [1]}), "no column community"),
        ([0, 1], "not a list"),
        ("absent.csv", "absent.csv"),
    ],
)
def test_mistakes_are_named(previous, complaint):
    with pytest.raises(ct.CoterieError, match=complaint):
        ct.detect("karate", previous=previous)


@pytest.mark.parametrize("name", ["old.csv", "old.json"])
def test_a_file_in_another_encoding_is_refused_without_naming_the_graphs_option(name, tmp_path):
    (path := tmp_path / name).write_bytes("node,community\nJosé,0\n".encode("cp1252"))
    with pytest.raises(ct.CoterieError, match=r"Line 2 is not UTF-8 text\. Save it as UTF-8\.$"):
        ct.detect("karate", previous=path)
