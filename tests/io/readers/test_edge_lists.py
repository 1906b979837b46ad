import csv
import io
import random
import sys
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie as ct
from coterie.io.readers import source
from coterie.io.readers.tables.delimited import Delimited
from coterie.io.spreadsheet_text import guard, unguard
from tests.io.edges import edges, edges_of

CLEAN = "source,target,weight\nJosé,Bob,1.5\nBob,Cy,2\nCy,José,1200.25\n"
BODY = CLEAN.partition("\n")[2]
SEMICOLONS = CLEAN.replace(",", ";")
TRIANGLE = edges("José-Bob:1.5 Bob-Cy:2 Cy-José:1200.25")
DIALECTS = {
    "clean": CLEAN,
    "no header": BODY,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": SEMICOLONS,
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": "  José   Bob\t1.5 \nBob Cy      2\nCy\tJosé 1200.25\n",
    "aligned with tabs": "José\tBob\t1.5\nBob\t\tCy\t2\nCy\t\tJosé\t1200.25\n",
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "byte-order mark": "\ufeff" + CLEAN,
    "byte-order mark, no header": "\ufeff" + BODY,
    "blank rows": CLEAN.replace("\n", "\n\n  \n,,\n"),
    "padded": CLEAN.replace(",", " , "),
    "padded quotes": CLEAN.replace("Bob", ' "Bob" '),
    "decomposed": unicodedata.normalize("NFD", CLEAN[:28]) + CLEAN[28:],
    "title": "Friends of ours\n" + CLEAN,
    "title, no header": "Friends of ours\n\n" + BODY,
    "title in a row": "Friends,,\n,,\n" + CLEAN,
    "title over spaces": "The friends we had in 2020\n" + BODY.replace(",", " "),
    "details": "Exported by,Ann\nOn,2024-01-02\n\n" + CLEAN,
    "details, other titles": "Exported by,Ann\n\nwho,whom,weight\n" + BODY,
    "two headers": "Ends,,Size\n" + CLEAN,
    "two headers, as NodeXL has": ",,Other\nVertex 1,Vertex 2,Edge Weight\n" + BODY,
    "two headers, other titles": "People,,\nGiver,Taker,Visits\n" + BODY,
    "weight first, other titles": "Visits,Giver,Taker\n1.5,José,Bob\n2,Bob,Cy\n1200.25,Cy,José\n",
    "sep line": "sep=;\n" + SEMICOLONS,
    "title of three words": "Our old friends\n\n" + BODY.replace(",", " "),
    "markdown": "| from | to | weight |\n|---|---|---|\n"
    + "".join(f"| {row.replace(',', ' | ')} |\n" for row in BODY.split()),
    "header divided unlike the rows": "weight, from, to\n1.5 José Bob\n2 Bob Cy\n1200.25 Cy José",
    "title with commas": "Friends, family, foes, and others\nGiver,Taker,Visits\n" + BODY,
    "cells of several lines": 'from,to,weight,note\nJosé,Bob,1.5,"a\n# b, c\n"\nBob,Cy,2,\n'
    'Cy,José,1200.25,"\n"',
    "count": "3\n" + BODY,
    "decimal comma": SEMICOLONS.replace(".", ","),
    "decimal comma, spaces": BODY.replace(",", " ").replace(".", ","),
    "thousands comma": CLEAN.replace("1200.25", '"1,200.25"'),
    "thousands point": SEMICOLONS.replace(".", ",").replace("1200", "1.200"),
    "thousands space": SEMICOLONS.replace(".", ",").replace("1200", "1\u00a0200"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator, no header": BODY.replace("\n", ",\n"),
    "comments": "# one, two, three\n%four\n" + CLEAN + "# five\n#six\n",
    "commented edge": CLEAN + "#Bob,José,7\n",
    "comment after edge": BODY.replace(",", " ").replace("\n", " # seen\n", 1),
    "header in comment": "# weight from to\n1.5 José Bob\n2 Bob Cy\n1200.25 Cy José\n",
    "joined files": CLEAN.replace("Cy,José", "source,target,weight\nCy,José"),
    "reordered": "Weight,TARGET,Source\n1.5,Bob,José\n2,Cy,Bob\n1200.25,José,Cy\n",
    "pandas index": ",0,1,2\n0,José,Bob,1.5\n1,Bob,Cy,2\n2,Cy,José,1200.25\n",
    "R row names": '"V1" "V2" "V3"\n"1" José Bob 1.5\n"2" Bob Cy 2\n"3" "Cy" "José" 1200.25',
    "edge ids": "id,p,q,w\n1,José,Bob,1.5\n2,Bob,Cy,2\n3,Cy,José,1200.25\n",
    "networkx": "José Bob {'weight': 1.5}\nBob Cy {'weight': 2}\n"
    "Cy José {'kind': 'x', 'weight': np.float64(1200.25)}\n",
}


@pytest.fixture(params=[1, 2**20], ids=["a block for each row", "one block"])
def blocks(request, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_CHARACTERS", request.param)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_gives_the_same_graph(read, blocks, dialect):
    graph = read(DIALECTS[dialect])
    assert edges_of(graph) == TRIANGLE
    assert graph.nodes == ("José", "Bob", "Cy")


def test_names_are_numbered_across_many_blocks(read, monkeypatch):
    rng = random.Random(0)
    names = ["é" * rng.randrange(9) + str(number) for number in range(3000)]
    rows = [(rng.choice(names), rng.choice(names), rng.random()) for _ in range(9000)]
    monkeypatch.setattr(source, "BLOCK_CHARACTERS", 4096)
    graph, expected = read("".join(f"{u},{v},{w}\n" for u, v, w in rows)), ct.read(rows)
    assert graph.nodes == expected.nodes and (graph.adjacency != expected.adjacency).nnz == 0


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nb,c\nc,a",
        "a,b",
        "x,y\na,b\nb,c\nc,a",
        "1 2\n3 4\n5 6",
        "0,1\n2,3",
        "node1,node2\nnode3,node4\nnode4,node5",
        "user1,user2\nuser2,user3",
        "Team A,Team B\nTeam C,Team D",
        "BRCA1,BRCA2\nTP53,MDM2\nTP53,ATM\nATM,CHEK2",
        "NA,null\n007,7\n1e5,7\n007,1e5",
        "student,teacher\nteacher,school",
        "from,to,5\nto,the,3\nthe,from,1",
        "Ann,Bob,friend\nCy,Di,friend",
        "Ann Lee,Bob Ray\nCy Ode,Di Poe",
        "0,1,2\n1,2,1\n2,0,1",
        "1 2 1 5\n2 3 1 6\n3 4 1 7\n4 1 1 8",
        "a,b,1\nb,c,2\nc,a,3\nd,a,4",
        "(0,1) (0,2)\n(0,2) (1,2)",
        "#a,#b\n#b,#c",
        "1,2\n#N/A,2\n2,3",
        "#python,ann\n#rust,ann\n#python,bob",
        "ann,bob\n#python,ann\nbob,cy",
        "sp|P1|A sp|P2|B\nsp|P2|B sp|P3|C",
        '"Weird Al" Yankovic\tBob\nBob\tCy',
    ],
)
def test_the_first_edge_is_not_lost(read, blocks, text):
    assert read(text).n_edges == len(text.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        "from,to\na,b",
        "FromNodeId\tToNodeId\n1\t2",
        "source,target\nsource,a\na,target",
        "node1,node2\na,b\nb,c",
        "Character 1,Character 2\nAnn,Bob",
        "actor,movie\nAnn,Alien\nBob,Alien",
        "V1,V2\na,b",
        "wer,wen\n1,2\n2,3",
        "wer,wen,oft\nAnn,Bob,3",
        "a,b,weight\na,b,2\nb,c,1",
        "0,1\nAnn,Bob",
        "u,v\nAnn,Bob\nBob,Cy\nCy,Ann",
        "Abflug,Ankunft\nFRA,JFK\nJFK,LAX\nLAX,FRA",
        "Köder,Beute\nP01,P02\nP02,P03\nP03,P01",
        "#node1\tnode2\nCDK2\tCDK4",
        "#wer wen\n1 2\n2 3",
        "id,id\n1,2",
        "#ID(s) interactor A\tID(s) interactor B\nuniprotkb:P1\tuniprotkb:P2",
    ],
)
def test_a_header_is_no_edge(read, blocks, text):
    assert read(text).reading.rows == len(text.splitlines()) - 1


def test_a_doubtful_first_row_is_kept_and_reported(read):
    text = "Wer,Wen\nAnn,Bob\nBob,Cy"
    assert read(text).n_edges == 3
    assert "header=" in read(text).reading.notes[0]
    assert read(text, header=True).n_edges == 2
    assert read("source,target\na,b", header=False).n_edges == 2


def test_above_many_rows_a_doubtful_first_row_is_asked_about(read, refusal):
    text = "Wer,Wen\n" + "".join(
        f"{a},{b}\n" for a, b in pairwise(["Al", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"])
    )
    assert "header=True or header=False" in refusal(text)
    assert (read(text, header=True).n_edges, read(text, header=False).n_edges) == (6, 7)


def test_a_first_row_whose_names_come_back_much_later_is_an_edge(read):
    rows = [f"{node},{node + 1}" for node in range(2000)]
    assert read("\n".join(["hub,root", *rows, "hub,5"])).n_edges == 2002


@pytest.mark.parametrize(
    "text",
    [
        "a b 1600000000\nb c 1600000500",
        "a b 1600000000123\nb c 1600000500456",
        "a,b,2024-01-02\nb,c,2024-01-03",
        "a,b,1999\nb,c,2004",
        "a,b,likes\nb,c,knows",
        "a -> b\nb -> c",
        "a,likes,b\nb,knows,c",
        "2024-01-02,a,b\n2024-01-03,b,c",
        "source,target,time\na,b,20\nb,c,40",
        "source,target,Type\na,b,2\nb,c,3",
        "source,target,distance\na,b,2\nb,c,3",
        "source,target,age,height\na,b,2,5\nb,c,3,6",
        "who,whom,start,end\na,b,2,5\nb,c,3,6",
        "# u v t\na b 20\nb c 40",
    ],
)
def test_times_and_types_are_not_weights(read, text):
    assert edges_of(read(text)) == edges("a-b b-c")


def test_columns_can_be_named_or_numbered(read):
    text = "A title\np,q,r,s\n7,a,b,2\n8,b,c,3"
    graph = read(text, source="Q", target="r", weight="s")
    assert edges_of(graph) == edges("a-b:2 b-c:3")
    assert graph.reading.columns == {"source": "q", "target": "r", "weight": "s"}
    assert edges_of(read(text, source=2, target="3", weight=1)) == edges("a-b:7 b-c:8")


@pytest.mark.parametrize("weight", [False, "none", "None"])
def test_weights_can_be_ignored(read, weight):
    assert edges_of(read("a,b,-1\nb,c,5", weight=weight)) == edges("a-b b-c")


def test_an_ambiguous_comma_is_asked_about(read, refusal):
    text = "a;b;1,234\nb;c;2"
    assert "Line 1" in refusal(text) and "decimal=" in refusal(text)
    assert edges_of(read(text, decimal=",")) == edges("a-b:1.234 b-c:2")
    assert edges_of(read(text, decimal=".")) == edges("a-b:1234 b-c:2")


def test_names_that_look_alike(read):
    assert read("Ann Lee,Bo\n\ufeffBo,Ann\xa0Lee").nodes == ("Ann Lee", "Bo")
    assert read("Ann\xa0Lee,Bo").nodes == ("Ann\xa0Lee", "Bo")
    graph = read("1,2.0\n2,3.0\n3,1.0")
    assert graph.n_nodes == 6 and "'2.0' and '2' look alike" in graph.reading.notes[0]


def test_a_name_typed_and_pasted_is_one_node(read):
    graph = read("O'Neil,IL-6\nO\u2019Neil,Bo\nBo,IL\u20116")
    assert graph.nodes == ("O'Neil", "IL-6", "Bo")


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("a,b\nb,NA\nc,NA", "empty cells: 'NA'"),
        ("TP53,1-Mar\nTP53,ATM", "into dates: '1-Mar'"),
        ("source,target\na,b;c\nb,c", "parts are nodes too: 'b;c'"),
    ],
)
def test_cells_that_may_not_be_nodes_are_reported(read, text, phrase):
    assert phrase in " ".join(read(text).reading.notes)


@pytest.mark.parametrize(
    "text",
    [
        "tf,confidence,target\na,A,b\nb,A,c",
        "id,node1,node2\na,a,b\nb,b,c",
    ],
)
def test_other_columns_do_not_hide_the_ends(read, text):
    assert edges_of(read(text)) == edges("a-b b-c")


@pytest.mark.parametrize(
    "text",
    [
        'Name,Age,Friend 1,Friend 2\n"a",31,b,c\nb,45,d,\ne,20,,',
        '"","ego","alter1","alter2"\n"1",a,b,c\n"2",b,d,NA\n"3",e,NA,NA',
    ],
)
def test_a_survey_is_read_as_lists_of_neighbours(read, refusal, text):
    assert "format='adjlist'" in refusal(text)
    graph = read(text, format="adjlist")
    assert (edges_of(graph), graph.n_nodes) == (edges("a-b a-c b-d"), 5)


def test_numbered_neighbours_are_no_survey(read):
    assert read("user0 user1 user2\nuser3 user4", format="adjlist").n_edges == 3


def test_names_in_networkx_lists_may_hold_separators(read):
    assert read("a|1 b|2 c|3\nb|2", "graph.adjlist").nodes == ("a|1", "b|2", "c|3")


def test_lists_take_a_separator_by_its_name(read):
    graph = read("a a\tb\tc", format="adjlist", separator="tab")
    assert graph.nodes == ("a a", "b", "c")
    assert read("a a\tb\t{}", format="networkx", separator="tab").nodes == ("a a", "b")


@pytest.mark.parametrize("separator", ":§")
def test_any_character_can_be_the_separator(read, separator):
    graph = read('a,1|"b|2"\nc|a,1'.replace("|", separator), separator=separator)
    assert graph.nodes == ("a,1", f"b{separator}2", "c")


def test_large_round_weights_are_not_times(read):
    assert edges_of(read("a b 1000000000\nb c 2000000000")) == edges("a-b:1e9 b-c:2e9")


def test_a_line_of_counts_is_no_edge(read):
    rows = [f"{u} {v}" for u in range(6) for v in range(u)]
    assert read("\n".join(["6 15", *rows])).n_nodes == 6
    assert read("\n".join(["6 14", *rows])).n_nodes == 8


@pytest.mark.parametrize(
    ("sizes", "weight"),
    [("6 6 15", ""), ("6 6 15", " 1"), ("6 15", " 1"), ("15 6", " 1"), ("15 6", "")],
)
def test_a_line_with_the_size_of_a_matrix_is_no_edge(read, sizes, weight):
    rows = [f"{u} {v}{weight}" for u in range(6) for v in range(u)]
    graph = read("\n".join(["% club", sizes, *rows]))
    assert (graph.n_nodes, graph.n_edges) == (6, 15)


@pytest.mark.parametrize("sizes", ["10 9", "9 10", "12 9"])
def test_sizes_that_could_be_an_edge_are_asked_about(read, refusal, sizes):
    text = sizes + "".join(f"\n{node // 2} {node}" for node in range(2, 11))
    assert "header=True or header=False" in refusal(text)
    assert (read(text, header=True).n_edges, read(text, header=False).n_edges) == (9, 10)


def test_contacts_may_start_with_their_time(read):
    graph = read("\n".join(f"{100 + 20 * u} {u} {(u + 1) % 12}" for u in range(12)))
    assert (graph.n_nodes, graph.n_edges, graph.weighted) == (12, 12, False)


def test_the_two_ends_are_found_among_many_columns(read):
    text = "#Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\n103\t64\t23"
    assert edges_of(read(text)) == edges("64-23")


@pytest.mark.parametrize("text", ["a," * 200_000, "a" * 10_000_001], ids=["columns", "characters"])
def test_rows_are_limited(refusal, text):
    assert "limit" in refusal(text)


def test_konect_numbers_each_mode_from_one(read):
    graph = read("% bip unweighted\n% 3 2 2\n1 1\n1 2\n2 1\n", "out.sample")
    assert (graph.n_nodes, graph.n_edges, graph.reading.modes) == (4, 3, (2, 2))


def test_two_kinds_of_id_can_be_kept_apart(read, refusal):
    text = "user_id,movie_id\n1,1\n1,2\n2,1"
    assert "format='two-mode-edges'" in refusal(text)
    assert read(text, format="edges").n_nodes == 2
    assert "two-mode-edges" in read(text, source=1, target=2).reading.notes[0]
    graph = read(text, format="two-mode-edges")
    assert graph.nodes == ("user_id 1", "user_id 2", "movie_id 1", "movie_id 2")


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("", ["empty"]),
        ("# nothing\n", ["no rows"]),
        ("source,target\n", ["no edges"]),
        ("a\nb\nc\n", ["two columns"]),
        ("target,weight\na,1\nb,2", ["two columns"]),
        ("a,b,1\n\nb,c,-inf\n", ["Line 3", "-inf"]),
        ("a,b,1\nb,c,inf\n", ["Line 2", "inf"]),
        ("a,b,1\nb,c,nan\n", ["Line 2", "nan"]),
        ("a,b,1\nb,c,\n", ["Line 2", "no weight"]),
        ("a,b,\nb,c,1\nc,a,2", ["Line 1", "no weight"]),
        ("x y\nb c 1\nc a 2", ["Line"]),
        ("a,b,n/a\nb,c,1\n", ["Line 1", "n/a"]),
        ("source,target,weight\na,b,high\n", ["Line 2", "weight=False"]),
        ("a;b;1,5\nb;c;2.5\nc;a;3,5", ["Line 2", "decimal"]),
        ("a;b;2\nb;c;1.500", ["Line 2", "decimal="]),
        (",2,3\n2,3,1\n3,1,2\n4,1,1", ["Line 1", "no source"]),
        ("a,b\nb,c\nc", ["Line 3", "no target"]),
        ("a\na,b\nb,c", ["Line 1", "no target"]),
        (CLEAN + "Total,,1203.75\n", ["Line 5", "no target"]),
        ("source,target\na,b\nSmith, J.,c\n", ["Line 3", "quotes"]),
        ("source,target,weight\na,b,1,5\n", ["Line 2", "quotes"]),
        ("a b\nb c\nNew York c\n", ["Line 3", "quotes"]),
        ('a,b\n"b,c\nc,d\n', ["Line 2", "quotation"]),
        ('a,"b\nc,"d\ne,f\n', ["Line 1", "quotation"]),
        ('from,to,note\na,b,"x\ny"\nc,,z', ["Line 4", "no target"]),
        ("a,b\nJosé,c".encode("cp1252"), ["Line 2", "encoding="]),
        ("a,b\nb,c".encode("utf-16"), ["encoding="]),
        (bytes(range(256)), ["not UTF-8 text"]),
        ('{"rows": [1, 2]}', ["JSON", "'rows'"]),
        ("SUID,interaction,name,shared name\n1,pp,a (pp) b,a (pp) b", ["Cytoscape", "SIF"]),
        ("from to\nx7 a b\nx2 b c", ["Line 2", "row names"]),
        (b"<stata_dta><header>\0", ["Stata"]),
        ("graph G {\na -- b\n}", ["DOT"]),
    ],
)
def test_faults_are_refused_with_their_line(refusal, blocks, text, phrases):
    message = refusal(text)
    assert all(phrase in message for phrase in ["graph.txt", *phrases]), message


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ({"source": "sauce"}, "'source', 'target', 'weight'"),
        ({"source": 0}, "number from 1"),
        ({"source": "weight", "weight": "weight"}, "different"),
        ({"format": "graphlm"}, "graphml"),
        ({"separator": "::"}, "one character"),
        ({"encoding": "klingon"}, "no encoding"),
        ({"sheet": "Edges"}, "sheet= does not apply"),
        ({"decimal": "x"}, "decimal="),
    ],
)
def test_wrong_options_are_refused(refusal, options, phrase):
    assert phrase in refusal(CLEAN, **options)


def test_missing_files_and_folders_are_refused(tmp_path):
    with pytest.raises(ct.CoterieError, match="There is no file"):
        ct.read(tmp_path / "absent.csv")
    with pytest.raises(ct.CoterieError, match="holds no data"):
        ct.read(tmp_path)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "UTF8", "utf-8-sig"])
def test_other_encodings_can_be_named(read, encoding):
    assert edges_of(read(CLEAN.encode(encoding), encoding=encoding)) == TRIANGLE


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    graph = ct.read("-")
    assert (edges_of(graph), graph.reading.source) == (TRIANGLE, "standard input")


def ring_as_csv(names, header=(), **dialect):
    text = io.StringIO()
    rows = zip(map(guard, names), map(guard, names[1:] + names[:1]), strict=True)
    csv.writer(text, **dialect).writerows([*header, *rows])
    return text.getvalue()


@pytest.mark.parametrize("delimiter", ",\t;")
def test_names_stay_as_they_are(read, blocks, delimiter):
    names = ["NA", "null", "007", "7", "1e5", "C#", "Smith, J.", "=1+1", "<b>x</b>", "'tis", "-1"]
    assert list(read(ring_as_csv(names, delimiter=delimiter)).nodes) == names


NAMES = st.text("ab7 ,;\t\n\"'=#%@-é.", min_size=1, max_size=5).filter(lambda n: n == n.strip())


@given(st.lists(NAMES, min_size=3, max_size=6, unique=True), st.sampled_from(",\t;"), st.booleans())
def test_any_quoted_names_come_back(read, names, delimiter, small):
    text = ring_as_csv(names, [("source", "target")], delimiter=delimiter, quoting=csv.QUOTE_ALL)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "BLOCK_CHARACTERS", 1 if small else 2**20)
        graph = read(text)
    assert (list(graph.nodes), graph.n_edges) == (names, len(names))


CELLS = st.text('ab ,;"\n#é', max_size=4)


@given(st.lists(st.lists(CELLS, max_size=4), max_size=6), st.sampled_from(",;\t"))
def test_ragged_rows_are_those_of_the_standard_library(rows, delimiter):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows(rows)
    reader, expected, line = csv.reader(io.StringIO(text.getvalue()), delimiter=delimiter), [], 1
    for cells in reader:
        expected += [(line, cells)] * any(map(str.strip, cells))
        line = reader.line_num + 1
    content = source.Source("", text.getvalue().encode(), "utf-8")
    assert list(Delimited(content, delimiter).rows()) == expected


@given(st.text("'=+-@1a \t", max_size=5))
def test_the_formula_guard_loses_nothing(name):
    assert unguard(guard(name)) == name
    assert not guard(name).lstrip().startswith("=")


def test_only_formulas_are_guarded():
    assert [guard(name) for name in ("=1+1", "+A1", "-2+3", "@SUM(A1)", "'=1")] == [
        *("'=1+1", "'+A1", "'-2+3", "'@SUM(A1)", "''=1")
    ]
    assert all(guard(name) == name for name in ("@handle", "-1", "-1.5e3", "'tis", "a=b"))


def test_a_word_is_not_taken_for_header_true(refusal):
    assert "header takes True or False" in refusal("a,b\nb,c", header="no")
