import pytest

from coterie.io.bipartite import describe_two_mode
from tests.io.edges import edges, edges_of


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0",
        "name,a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0",
        "A title\n\n;a;b;c\na;0;1,0;0\nb;1;0;2,0\nc;0;2;0",
        "a,b,c\n0,1,0\n1,0,2\n0,2,0",
        "a b c\na 0 1 0\nb 1 0 2\nc 0 2 0",
        ",c,a,b\na,0,0,1\nb,2,1,0\nc,0,0,2",
        ",a,b,c\na,-,1,\nb,,-,2\nc,,,-",
        ",a,b,c\na,NA,1,0\nb,NA,NA,2\nc,NA,NA,NA",
        ",a,b,c\na,X,1,0\nb,1,X,2\nc,0,2,X",
        ",Nominee,,\n,a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0",
        ",a,b,c\na,0\nb,1,0\nc,0,2,0",
        ",a,b,c,\na,0,1,0,\nb,1,0,2,\nc,0,2,0,",
        ",a,b,c,Total\na,0,1,0,1\nb,1,0,2,3\nc,0,2,0,2\nTotal,1,3,2,6",
        ",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\nSum,1,3,2",
        ",a,b,c\n,0,1,0\n,1,0,2\n,0,2,0",
        "People,Ties,,\n,a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0",
        "Ego,Alter,,\nname,a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0",
        ",ties,ties,ties\n,a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0",
        "a,0,1,0\nb,1,0,2\nc,0,2,0",
    ],
)
def test_labelled_adjacency_matrices(read, text):
    graph = read(text)
    assert (edges_of(graph), graph.nodes) == (edges("a-b b-c:2"), ("a", "b", "c"))


@pytest.mark.parametrize("corner", ["", "id", "Who,Whom,,\n", ",red,red,blue\n"])
def test_labels_may_be_numbers(read, corner):
    assert edges_of(read(f"{corner},4,5,6\n4,0,1,0\n5,1,0,2\n6,0,2,0")) == edges("4-5 5-6:2")


@pytest.mark.parametrize(("tie", "none"), [("x", ""), ("TRUE", "FALSE"), ("yes", "no")])
def test_ties_may_be_ticked(read, tie, none):
    text = ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0".replace("1", tie).replace("0", none)
    assert edges_of(read(text)) == edges("a-b b-c")


def test_a_pivot_table(read):
    text = "Count,Column Labels,,\nRow Labels,x,y,Grand Total\na,1,,1\nb,1,2,3\nGrand Total,2,2,4"
    assert edges_of(read(text, format="two-mode-matrix")) == edges("a-x b-x b-y:2")


def test_labels_that_r_has_respelled(read):
    graph = read('"","Ann.Lee","Bob"\n"Ann Lee",0,1\n"Bob",3,0')
    assert edges_of(graph) == {frozenset(["Ann Lee", "Bob"]): 4}


@pytest.mark.parametrize("n", [3, 4, 5, 40])
def test_a_bare_matrix_numbers_its_nodes_from_zero(read, n):
    rows = (" ".join(f"{float(abs(u - v) == 1):e}" for v in range(n)) for u in range(n))
    assert edges_of(read("\n".join(rows))) == {frozenset((u, u + 1)): 1 for u in range(n - 1)}


def test_a_matrix_that_r_has_numbered(read):
    graph = read('"","V1","V2","V3"\n"1",0,1,0\n"2",1,0,2\n"3",0,2,0')
    assert edges_of(graph) == edges("1-2 2-3:2")


def test_two_mode_matrices(read, refusal):
    text = ",x,y,z\na,1,0,2\nb,0,3,0"
    graph = read(text)
    assert edges_of(graph) == edges("a-x a-z:2 b-y:3")
    assert edges_of(read(text + "\nTotal,1,3,2")) == edges_of(graph)
    assert "2 nodes of one kind to one of 3" in describe_two_mode(graph)
    assert "format='two-mode-matrix'" in refusal("bird" + text)
    assert edges_of(read("bird" + text, format="two-mode-matrix")) == edges_of(graph)


def test_a_bare_rectangle_is_asked_about(read, refusal):
    text = "0 1 0 1 1\n1 0 0 0 1\n0 0 1 0 0"
    assert "format='two-mode-matrix'" in refusal(text)
    assert read(text, format="two-mode-matrix").reading.modes == (3, 5)
    assert "3 rows and 5 columns" in refusal(text, format="matrix")


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (",a,b,c\na,0,1,0\nb,1,0,2\nd,0,2,0", "'d' does not"),
        (",a,b,c\na,0,1,0\nb,1,0,2", "'c' does not"),
        (",a,b,c\na,0,1,0\nb,1,0,2\nc,0", "Line 4"),
        (",x,y,z\na,0,1,0\n,1,0,2\nc,0,2,0", "Line 3"),
        (",a,b,c\na,0,1,0\nb,1,0,x\nc,0,2,0", "Line 3"),
        (",a,b,c\na,0,1,0\nb,1,0,1e999\nc,0,2,0", "'b' to 'c'"),
    ],
)
def test_damaged_matrices_are_refused(refusal, text, phrase):
    assert phrase in refusal(text)


def test_two_modes_are_noticed_in_an_edge_list(read):
    rows = [f"p{person},e{event}" for person in range(5) for event in range(3)]
    assert "5 nodes of one kind to one of 3" in describe_two_mode(read("\n".join(rows)))
    assert describe_two_mode(read("\n".join([*rows, "p0,p1"]))) is None
    assert describe_two_mode(read("a,b\nb,c\nc,d\nd,a")) is None
