import json
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest


def write_ring(path, cliques):
    nx.to_pandas_edgelist(nx.ring_of_cliques(cliques, 5)).map("n{}".format).to_csv(
        path, index=False
    )


@pytest.mark.parametrize(("option", "suffix"), [("--save", "tree"), ("-o", "csv")])
def test_nights_follow_each_other_through_files(coterie, option, suffix):
    coterie(f"detect ring.csv {option} 0.{suffix}")
    changes = []
    for night, cliques in enumerate((3, 3, 4), 1):
        write_ring("tonight.csv", cliques)
        files = f"--previous {night - 1}.{suffix} {option} {night}.{suffix}"
        changes.append(json.loads(coterie(f"detect tonight.csv {files} --json").out)["changes"])
    assert [(each["born"], each["died"]) for each in changes] == [([], [3]), ([], []), ([4], [])]
    out = coterie(f"detect tonight.csv --previous 2.{suffix}").out
    assert "0 nodes moved, 15 kept their number, 5 arrived" in out and "\n4      5" in out


def test_a_closer_look(coterie):
    coterie("detect ring.csv -k 2 --save tree")
    for command in ("detect ring.csv -k 2", "cut tree"):
        capped = json.loads(coterie(f"{command} --max-size 6 --json").out)
        assert [each["size"] for each in capped["communities"]] == [5] * 4
        inside = json.loads(coterie(f"{command} --within 0 --json").out)
        assert inside["graph"]["nodes"] == 5 * inside["k"] < 20 and inside["verdict"]


def test_communities_are_named_by_their_most_enriched_value(coterie):
    teams = ["sales", "legal", "design", "=support"]
    Path("nodes.csv").write_text(
        "node,team\n" + "".join(f"n{n},{teams[n // 5]}\n" for n in range(20))
    )
    assert "legal (100%): n5" in coterie("detect ring.csv --nodes nodes.csv").out
    rows = (
        f"{name}\t-\t" + "\t".join(f"n{n}" for n in range(count))
        for name, count in (("few", 5), ("all", 20))
    )
    Path("sets.gmt").write_text("\n".join(rows))
    found = json.loads(coterie("detect ring.csv --enrichment sets.gmt --json").out)["enrichment"]
    assert [(row["community"], row["value"]) for row in found["significant"]] == [(0, "few")]


def test_around_prints_just_the_names(coterie):
    status, out, err = coterie("around ring.csv n7")
    assert (status, sorted(out.split())) == (0, ["n5", "n6", "n7", "n8", "n9"]) and "5 nodes" in err


def test_around_says_when_its_group_is_no_finding(coterie):
    Path("path.csv").write_text(
        "source,target\n" + "".join(f"n{at},n{at + 1}\n" for at in range(5))
    )
    status, _, err = coterie("around path.csv n2")
    assert status == 0 and "No community stands out" in err and "Warning" not in err
    assert json.loads(coterie("around path.csv n2 --json").out)["around"]["notes"]
    assert json.loads(coterie("around ring.csv n7 --json").out)["around"]["notes"] == []


def test_track_takes_files_or_one_table(coterie):
    write_ring("later.csv", 5)
    assert (
        "later     25     55  5      0     1"
        in coterie("track ring.csv later.csv -o files.csv").out
    )
    days = {"ring": "2024-01-20", "later": "2024-02-03"}
    pd.concat(pd.read_csv(f"{name}.csv").assign(day=day) for name, day in days.items()).to_csv(
        "all.csv", index=False
    )
    outcome = coterie("track all.csv --time day --window month -o table.csv --report a.svg --json")
    assert [each["time"] for each in json.loads(outcome.out)["snapshots"]] == [
        "2024-01-01",
        "2024-02-01",
    ]
    files, table = (pd.read_csv(name)[["node", "community"]] for name in ("files.csv", "table.csv"))
    assert sorted(files.to_numpy().tolist()) == sorted(table.to_numpy().tolist())
    assert "2024-02-01" in Path("a.svg").read_text()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("detect karate --previous last.csv", "None of the nodes of --previous"),
        ("detect karate --previous ring.csv", "no column community"),
        ("detect ring.csv --previous last.csv -o last.csv", "also an input"),
        ("detect ring.csv --within 9", "no community 9"),
        ("detect ring.csv --max-size 2 --min-size 3", "--min-size 3 is above --max-size 2"),
        ("detect ring.csv --enrichment team", "--nodes"),
        ("around ring.csv n77", "no node 'n77'"),
        ("track ring.csv", "--time"),
        ("track ring.csv --time day", "--time"),
        ("track ring.csv ring.csv -o out.gexf", "cannot be written as gexf"),
        ("track ring.csv ring.csv --report out.doc", ".svg"),
    ],
)
def test_a_mistake_gets_one_line(coterie, command, cause):
    Path("last.csv").write_text("node,community\nn1,0\nn2,0\n")
    status, _, err = coterie(command)
    assert status == 2 and cause in err and err.count("\n") == 1
