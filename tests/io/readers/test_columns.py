"""Which columns are the ends and the weight, and when the reader asks instead."""

import ast
import csv
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets

import coterie as ct
from coterie.core.spelling import spelled_as_flags
from tests.io.edges import edges, edges_of

CLUB = nx.karate_club_graph()
U, V, W = np.array(list(CLUB.edges(data="weight"))).T
ROW = np.arange(len(U))
# In a table below, the columns u and v are the ends, and w is the weight.
COLUMNS = {
    "u": [f"p{node}" for node in U],
    "v": [f"p{node}" for node in V],
    "u:number": U,
    "v:number": V,
    "u:address": [f"10.1.20.{node}" for node in U],
    "v:address": [f"10.1.20.{node}" for node in V],
    "u:date": [f"2001-{1 + node // 9:02}-{1 + node % 9:02}" for node in U],
    "v:date": [f"2001-{1 + node // 9:02}-{1 + node % 9:02}" for node in V],
    "u:fraction": [f"1.{node}" for node in U],
    "v:fraction": [f"1.{node}" for node in V],
    "v:other": [f"shop {node}" for node in V],
    "v:apart": V + 500,
    "w": W,
    "row": ROW + 1,
    "key": [f"T{row}" for row in ROW],
    "constant": ["EUR"] * len(U),
    "seven": [7] * len(U),
    "one": [1] * len(U),
    "kind": [("tcp", "udp", "icmp")[row % 3] for row in ROW],
    "place": [("north", "south")[row % 2] for row in ROW],
    "date": [f"2024-01-{1 + row % 28:02}" for row in ROW],
    "clock": 100_000 + ROW // 3 * 20,
    "sparse": ["0.9" if row % 9 == 0 else "-" for row in ROW],
    "empty": [""] * len(U),
}


def table(titles, columns):
    """A frame and its edges. With no titles, it has no header."""
    frame = pd.DataFrame(dict(enumerate(COLUMNS[name] for name in columns.split())))
    roles = {name.partition(":")[0]: COLUMNS[name] for name in columns.split()}
    rows = zip(roles["u"], roles["v"], roles.get("w", COLUMNS["one"]), strict=True)
    expected = {frozenset(map(str, ends)): weight for *ends, weight in rows}
    return frame.set_axis(titles.split(","), axis=1) if titles else frame, expected


def as_text(frame):
    return frame.to_csv(index=False, header=isinstance(frame.columns[0], str))


def text_edges(graph):
    return {frozenset(map(str, ends)): weight for ends, weight in edges_of(graph).items()}


def advice(message):
    """The first options that a message spells out with their values."""
    value = r"(?:'[^']*'|\w+)"
    keywords = re.search(rf"\w+={value}(?:, \w+={value})*", message)[0]
    call = ast.parse(f"read({keywords})", mode="eval").body
    return {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}


@pytest.mark.parametrize(
    ("titles", "columns"),
    [
        ("src,dst,proto,zone,count", "u:address v:address kind place w"),
        ("proto,zone,source,target", "kind place u:date v:date"),
        ("from,to,proto,zone", "u:fraction v:fraction kind place"),
        ("node1,node2,proto,zone", "u:date v:date kind place"),
        ("~id,~start_node_id,~end_node_id,~type", "key u v kind"),
        ("UNITA,TYPEA,UNITB,TYPEB,SCORE", "u kind v place w"),
        ("TYPEA,TYPEB,UNITA,UNITB", "kind place u v"),
        ("from_id,to_id,from_name,to_name", "u v kind place"),
        ("zone_a,zone_b,source,target", "kind place u v"),
        ("start_time,end_time,start_stop,end_stop", "date date u v"),
        ("step,nameOrig,nameDest,amount", "clock u v w"),
        ("zone,payer,payee", "place u v:other"),
        ("room,day,send_col,receive_col", "one date u:number v:number"),
        ("Gene A,Gene B,Score", "u v sparse"),
        ("source,target,weight,calls", "u v empty w"),
        ("order,buyer,shop", "row u v:other"),
        ("txn_id,buyer_id,shop_id,amount", "key u v:other w"),
        ("txn_id,buyer_id,shop_id", "row u:number v:apart"),
        ("txn_id,buyer_id,shop_id,channel", "key u v:other kind"),
        ("currency,buyer,shop,visits", "constant u v:other w"),
        ("zone,winner,how,loser", "place u kind v"),
        ("who,whom,calls", "u:number v:number w"),
        ("study,who,whom", "seven u:number v:number"),
        ("V1,V2,V3", "u:number v:number w"),
        ("", "u kind v"),
        ("", "clock u:number v:number kind place"),
        ("", "key u v:other"),
        ("", "key u:number v:number"),
        ("match_id,player1,player2", "key u:number v:number"),
        ("who,whom,zone,area", "u v place place"),
        ("", "constant u constant v"),
        ("", "clock u v"),
        ("review_id,user_id,book_id,rating", "key u:number v:apart w"),
        ("call,caller_id,callee_id", "row u:number v:number"),
        ("user1,user2", "u:number v:apart"),
    ],
)
def test_the_ends_are_found_and_every_other_column_is_named(read, titles, columns):
    frame, expected = table(titles, columns)
    for graph in (read(as_text(frame)), ct.read(frame)):
        assert text_edges(graph) == expected
        said = " ".join([*graph.reading.columns.values(), *graph.reading.notes])
        names = titles.split(",") if titles else [f"column {at + 1}" for at in frame]
        assert all(name in said for name in names)


@pytest.mark.parametrize(
    ("titles", "columns"),
    [
        ("site,plant,visitor", "place u v:other"),
        ("employee,firm,from,to", "u v:other date date"),
        ("speciesA,speciesB,geneA,geneB", "constant constant u v"),
        ("buyer,shop", "u:number v:apart"),
        ("x_name,x_type,y_name,y_type", "u:number kind v:number kind"),
        ("bond,who,whom", "kind u:number v:number"),
        ("", "u:number kind v:number"),
        ("", "row u:number v:number"),
        ("", "one u:number v:number"),
    ],
)
def test_where_two_readings_are_plausible_the_advised_option_gives_the_graph(
    read, refusal, titles, columns
):
    frame, expected = table(titles, columns)
    assert text_edges(read(as_text(frame), **advice(refusal(as_text(frame))))) == expected
    with pytest.raises(ct.CoterieError) as caught:
        ct.read(frame)
    assert text_edges(ct.read(frame, **advice(str(caught.value)))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b;c\nd;e;f\nd;c;b", "a-b a-c d-e d-f d-c d-b"),
        ("who,best,next\nal,bo,cy\nbo,cy,di\ned,al,di", "al-bo al-cy bo-cy bo-di ed-al ed-di"),
        ("id,pick1,pick2,pick3\n1,2,3,\n2,4,,\n4,,,", "1-2 1-3 2-4"),
        (
            "1 2 3 4\n2 3 4 5\n3 4 5 6\n4 5 6 7\n5 6 7 1\n6 7 1 2\n7 1 2 3",
            " ".join(f"{u}-{v}" for u in range(1, 8) for v in range(1, u)),
        ),
        ("1 2 3\n2 3 4\n3 4", "1-2 1-3 2-3 2-4 3-4"),
        ("1 2 3 4 5\n2 3 4 5\n3 4 5\n4 5\n5", "1-2 1-3 1-4 1-5 2-3 2-4 2-5 3-4 3-5 4-5"),
        ("1 2 3\n2 3 4\n3 4 5\n4 5 1\n5 1 2", "1-2 1-3 1-4 1-5 2-3 2-4 2-5 3-4 3-5 4-5"),
        ("pupil,best,next\n1,2,3\n2,4,\n3,4,\n4,,", "1-2 1-3 2-4 3-4"),
        ("E1 E2\n1 1 0\n2 0 1\n3 1 1", "1-E1 2-E2 3-E1 3-E2"),
        ("20 5 6 A A\n20 5 7 A B\n40 6 7 A B\n40 7 8 B B\n60 8 6 B A", "5-6 5-7 6-7 7-8 6-8"),
        ("20 5 6\n20 5 7\n40 6 7\n40 7 8\n60 8 6", "5-6 5-7 6-7 7-8 6-8"),
        ("ego,alter,likes,helps\na,b,1,0\na,c,0,0\nb,c,1,1", "a-b b-c"),
        ('"x" "y" "z" "w"\n"11" 1 0 0 1\n"15" 0 1 1 0', "11-x 11-w 15-y 15-z"),
    ],
)
def test_other_layouts_are_asked_about(read, refusal, text, expected):
    assert edges_of(read(text, **advice(refusal(text)))) == edges(expected)


@pytest.mark.parametrize("weight", ["", " 2"])
def test_names_with_spaces_between_spaces_are_refused(refusal, weight):
    people = ["Al Ek", "Bo Fu", "Cy Go", "Al Hu", "Di Ek"]
    text = "".join(f"{people[u]} {people[v]}{weight}\n" for u in range(5) for v in range(u))
    for message in (refusal(text), refusal(f"{text}Ed Al Ek{weight}\nAl Ek Di van Ek{weight}")):
        assert "double quotes" in message and "adjlist" not in message


def test_evidence_comes_from_the_whole_table(read):
    rows = [f"hub,shop {at},web" for at in range(6000)] + ["other,shop 1,web"]
    assert read("\n".join(["buyer,shop,channel", *rows])).reading.columns["source"] == "buyer"


def test_weights_in_the_range_of_the_ids_do_not_displace_a_sorted_first_column(read):
    rows = [(u, v, 20 + (v + 1) % 280) for u in range(300) for v in range(max(u + 1, 20), 300)]
    graph = read("".join(f"{u} {v} {w}\n" for u, v, w in rows))
    assert text_edges(graph) == {frozenset((str(u), str(v))): w for u, v, w in rows}


def test_a_sorted_first_column_of_hubs_is_no_clock(read):
    rows = [(node // 100, 20 + node, 20 + (node + 7) % 2000) for node in range(2000)]
    assert read("".join(f"{u} {v} {w}\n" for u, v, w in rows)).weighted


@given(st.permutations(["u", "v", "w", "kind", "row", "date"]), st.sampled_from(",;\t"))
def test_titles_win_in_any_order(read, order, separator):
    titles = {"u": "Src", "v": "Dst", "w": "Count", "kind": "via", "row": "no", "date": "on"}
    frame, expected = table(",".join(map(titles.get, order)), " ".join(order))
    assert text_edges(read(frame.to_csv(index=False, sep=separator))) == expected


def test_fractions_are_names_only_if_the_table_is_said_to_list_edges(read, refusal):
    assert "measurements" in refusal("1.1 1.10\n1.10 2.5")
    assert read("1.1 1.10\n1.10 2.5", format="edges").nodes == ("1.1", "1.10", "2.5")


def test_one_given_end_finds_the_other(read, refusal):
    frame, expected = table("site,plant,visitor", "constant u v:other")
    assert text_edges(read(as_text(frame), target="visitor")) == expected
    assert "both source= and target=" in refusal(as_text(frame), target="site")


def test_a_negative_number_in_a_guessed_weight_says_that_it_was_guessed(read):
    graph = read("from,to,trust\na,b,1\nb,c,-1")
    assert graph.signed and "'trust' was taken for the weight" in graph.reading.notes[0]


def measurements():
    rng = np.random.default_rng(0)
    columns = {
        "person": [f"P{row}" for row in range(40)],
        "gene_id": [f"ENSG{row:05}" for row in range(40)],
        "id": range(40),
        "sex": rng.choice(["F", "M"], 40),
        "age": rng.integers(18, 80, 40),
        "height": rng.integers(150, 200, 40),
        "weight": rng.integers(50, 99, 40),
        **{name: rng.integers(0, 20, 40) for name in ("q1", "q2", "q3", "maths", "art")},
        **{name: rng.normal(size=40) for name in ("x1", "x2", "u", "v")},
        **{name: rng.integers(1, 6, 40) for name in ("stars", "votes")},
        **{name: rng.integers(0, 1000, 40) for name in ("sample1", "sample2")},
        **{name: rng.integers(20, 90, 40) * 500 for name in ("pay", "bonus")},
    }
    for titles in (
        *("age height", "age height weight", "person age", "person age height", "id age height"),
        *("person sex age", "q1 q2 q3", "person q1 q2", "person maths art", "id q1 q2 q3 art"),
        *(
            "x1 x2",
            "x1 x2 sex",
            "age u v",
            "id sex x1 x2",
            "maths art",
            "id q1 q2",
            "gene_id q1 q2",
            "sample1 sample2",
        ),
    ):
        yield pytest.param(pd.DataFrame(columns)[titles.split()], id=titles)
    for titles in (
        *("age height", "age height weight", "id age height", "person q1 q2", "q1 q2 q3"),
        *("q1 q2 q3 art", "stars votes", "id stars"),
        *("sample1 sample2", "sample1 sample2 q1", "id age", "pay bonus", "age pay"),
    ):
        frame = pd.DataFrame(columns)[titles.split()].set_axis(range(titles.count(" ") + 1), axis=1)
        yield pytest.param(frame, id=f"{titles} with no header")
    for name in ("iris", "wine", "digits"):
        frame = getattr(datasets, f"load_{name}")(as_frame=True).frame.head(100)
        yield pytest.param(frame, id=name)
        yield pytest.param(pd.DataFrame(frame.to_numpy()), id=f"{name} with no header")


@pytest.mark.parametrize("frame", list(measurements()))
def test_measurements_are_not_read_as_edges(refusal, frame):
    assert "source=" in refusal(as_text(frame))
    with pytest.raises(ct.CoterieError, match="source="):
        ct.read(frame)


def test_counts_under_an_index_of_names_are_not_read_as_edges():
    counts = pd.DataFrame({"sample1": [5, 80, 3], "sample2": [9, 71, 0]}, index=list("abc"))
    with pytest.raises(ct.CoterieError, match="measurements"):
        ct.read(counts)


@pytest.mark.parametrize("ids", [np.arange(34), np.arange(34) ** 3 + 77], ids=["dense", "sparse"])
@pytest.mark.parametrize("copies", [1, 3])
def test_bare_numbers_in_any_order_are_edges(read, ids, copies):
    rows = np.random.default_rng(0).permutation(np.tile([ids[U], ids[V], W], copies).T)
    rows[::2, :2] = rows[::2, 1::-1]
    graph = read("".join(f"{u} {v} {w}\n" for u, v, w in rows))
    assert (graph.n_nodes, graph.n_edges) == (34, 78)


@pytest.mark.parametrize(
    "graph",
    [
        nx.relabel_nodes(nx.cycle_graph(600), lambda node: 100 + 3 * node + node * node % 3),
        nx.relabel_nodes(nx.bipartite.gnmk_random_graph(9, 20, 90, seed=0), lambda node: node + 70),
        nx.barabasi_albert_graph(60, 1, seed=0),
    ],
    ids=["a ring with gaps in its ids", "two modes", "a tree"],
)
def test_weights_in_the_range_of_the_ids_raise_no_question(read, graph):
    rng = np.random.default_rng(0)
    rows = [(v, u, rng.choice(graph) + 1) for u, v in rng.permutation(list(graph.edges))]
    found = read("".join(f"{u} {v} {w}\n" for u, v, w in rows))
    assert text_edges(found) == {frozenset((str(u), str(v))): w for u, v, w in rows}


def test_a_tree_may_list_the_parent_of_each_node_in_turn(read):
    parents = [0, 0, 1, 0, 1, 0, 4, 1, 0, 4, 0, 1]
    assert read("".join(f"{at} {up}\n" for at, up in enumerate(parents, 1))).n_edges == 12


def test_a_list_of_tuples_is_edges_whatever_its_numbers():
    assert ct.read([(row % 3, row % 4) for row in range(30)]).n_edges == 6


def test_two_kinds_of_id_with_no_header_are_asked_about(read, refusal):
    rng = np.random.default_rng(0)
    text = "".join(f"{u}\t{v}\t3\n" for u, v in rng.integers([40, 90], size=(2000, 2)))
    assert read(text, **advice(refusal(text))).reading.modes == (40, 90)


def test_advice_says_which_function_takes_it(write):
    path = write(as_text(table("site,plant,visitor", "place u v:other")[0]))
    with pytest.raises(ct.CoterieError, match=r"ct\.detect\(ct\.read\(") as caught:
        ct.detect(path)
    assert ct.read(path, **advice(str(caught.value))).n_edges == 78
    with spelled_as_flags(), pytest.raises(ct.CoterieError, match=r"--target visitor\.$"):
        ct.read(path)


def test_no_outside_file_is_misread(shared):
    folder = shared / "data" / "misread"
    with (folder / "expected.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        try:
            graph = ct.read(folder / row["file"])
        except ct.CoterieError as error:
            assert row["may_ask"] == "yes", row
            if not re.search(r"\w=['\w]", str(error)):
                continue
            graph = ct.read(folder / row["file"], **advice(str(error)))
        assert (graph.n_nodes, graph.n_edges) == (int(row["nodes"]), int(row["edges"])), row
        if row["total_weight"]:
            assert graph.adjacency.sum() / 2 == float(row["total_weight"]), row
