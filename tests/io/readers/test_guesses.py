"""What the reader assumes or leaves out is asked about or said, and said once."""

import zipfile

import igraph as ig
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

import coterie as ct
from coterie.core import cleaning
from coterie.core.errors import TooLargeError
from coterie.core.numerics import scratch
from tests.io.edges import edges, edges_of
from tests.io.readers.test_columns import advice

RING = list(nx.ring_of_cliques(4, 5).edges)
AGES = "source,target,age\n0,0,20\n" + "".join(f"{u},{v},{20 + u % 3}\n" for u, v in RING)
GUESS = "was taken for the weight"


def csv(header=True, **columns):
    return pd.DataFrame(columns).to_csv(index=False, header=header)


def said(graph):
    return " ".join(graph.reading.notes)


@pytest.mark.parametrize("method", ["nested", "louvain", "walktrap", "ppmi+average"])
def test_a_result_has_the_readers_notes_once(write, method):
    result = ct.detect(write(AGES), method)
    notes = result.notes
    assert result._repr_html_().count(GUESS) == 1
    assert sum(GUESS in note for note in notes) == notes.count("Loops dropped: 1.") == 1
    assert "ct.read" in notes[-1]


def test_the_readers_notes_are_not_repeated_by_saving_or_by_a_warm_start(write, tmp_path):
    path = write(AGES)
    tree = ct.hierarchy(path)
    tree.save(tmp_path / "tree.coterie")
    loaded = ct.Hierarchy.load(tmp_path / "tree.coterie")
    assert loaded.notes == loaded.cut(overlap=True).notes == tree.notes
    for result in (loaded, ct.detect(path, previous=tree), ct.track([path, path]).partitions[1]):
        assert " ".join(result.notes).count(GUESS) == 1


def test_a_comparison_keeps_the_readers_notes_apart(write):
    result = ct.compare(write(AGES), ["louvain"], workers=1).results["louvain"]
    assert " ".join(result.notes).count(GUESS) == 1


@pytest.mark.parametrize(
    "title",
    [
        *("padj", "p_adj", "adj.P.Val", "p.adjust", "pvals_adj", "PValue", "adjp", "FDR", "FWER"),
        *("qvalue", "q", "q_val", "evalue", "E-value", "blast_e_value", "bonferroni"),
        *("distance", "dissimilarity", "latency_ms", "RMSD"),
    ],
)
def test_numbers_that_grow_as_a_tie_weakens_are_no_weights(read, title):
    graph = read(f"gene1,gene2,{title}\na,b,0.001\nb,c,0.04")
    assert edges_of(graph) == edges("a-b b-c") and "smaller number" in said(graph)
    assert not ct.read(nx.Graph([("a", "b", {title: 0.5})])).weighted
    assert edges_of(read(f"gene1,gene2,{title},r\na,b,0.001,2\nb,c,0.04,3")) == edges("a-b:2 b-c:3")
    assert read(f"gene1,gene2,{title}\na,b,0.001\nb,c,0.04", weight=title).weighted


@pytest.mark.parametrize("title", ["q1", "pcor", "papers", "evaluation", "value", "edge_value"])
def test_titles_that_resemble_p_values_may_be_weights(read, title):
    assert edges_of(read(f"from,to,{title}\na,b,2\nb,c,3")) == edges("a-b:2 b-c:3")


@pytest.mark.parametrize("header", ["", "from,to,value\n", "from,to,fisher\n"])
def test_weights_that_look_like_p_values_get_a_note(read, header):
    assert "p-values" in said(read(header + "a,b,1e-50\nb,c,3e-12\nc,d,0.02"))
    assert "p-values" not in said(read(header + "a,b,1e-9\nb,c,3e-9\nc,d,2e-8"))


GROUPS = np.arange(90) % 3
SAME = GROUPS[:, None] == GROUPS
POINTS = np.random.default_rng(0).normal(size=(90, 3)) + 10 * np.eye(3)[GROUPS]


def hollow(matrix):
    return np.triu(matrix, 1) + np.triu(matrix, 1).T


@pytest.mark.parametrize(
    "metric", ["euclidean", "sqeuclidean", "cityblock", "cosine", "correlation"]
)
def test_a_matrix_of_distances_is_asked_about(refusal, metric):
    distances = cdist(POINTS, POINTS, metric)
    names = [f"p{at}" for at in range(90)]
    frame = pd.DataFrame(distances, names, names)
    for given in (distances, csr_array(distances), np.tril(distances), frame, frame[names[::-1]]):
        with pytest.raises(ct.CoterieError, match="seems to hold distances"):
            ct.detect(given)
    assert "seems to hold distances" in refusal(frame.round(4).to_csv())
    assert ct.read(distances, format="matrix").reading.notes == ()


def test_the_cure_for_distances_finds_the_groups():
    distances = cdist(POINTS, POINTS)
    assert ct.metrics.ari(ct.detect(np.exp(-distances / distances.mean())).labels, GROUPS) == 1


def test_distances_may_be_whole_numbers_and_points_may_coincide():
    points = np.r_[POINTS, POINTS[:20]]
    with pytest.raises(ct.CoterieError, match="seems to hold distances"):
        ct.read(cdist(points, points).round().astype(int))


def test_distances_on_edges_or_among_few_nodes_get_a_note():
    assert "may be distances" in said(ct.read(nx.from_numpy_array(cdist(POINTS, POINTS))))
    assert "may be distances" in said(ct.read(cdist(POINTS[:7], POINTS[:7])))


@pytest.mark.parametrize("seed", range(5))
def test_dense_weights_are_not_taken_for_distances(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.lognormal(size=90)
    for matrix in (
        np.where(SAME, 0.6, 0.5),
        np.ones((90, 90)),
        GROUPS[:, None] + GROUPS + 1,
        rng.uniform(1, 2, (90, 90)),
        rng.poisson(40 + 10 * SAME),
        rng.poisson(50 * np.outer(sizes, sizes)),
        (1 + np.corrcoef(rng.normal(size=(90, 50)))) / 2,
        1 * ~SAME,
        np.where((GROUPS[:, None] == 0) == (GROUPS == 0), 0, rng.uniform(1, 2, (90, 90))),
    ):
        assert ct.read(hollow(matrix)).reading.notes == ()


def test_counts_that_are_higher_between_groups_are_read():
    assert ct.read(hollow(np.random.default_rng(0).poisson(20 - 15 * SAME))).n_nodes == 90


STAFF = np.arange(1, 201)
MANAGERS = np.maximum(STAFF // 5, 1)


@pytest.mark.parametrize(
    "departments",
    [MANAGERS % 4 + 1, MANAGERS % 4 + 900, STAFF % 7 + 1, [f"D{at % 4}" for at in MANAGERS]],
)
def test_a_column_that_counts_the_rows_may_be_an_end(read, refusal, departments):
    text = csv(employee_id=STAFF, manager_id=MANAGERS, dept_id=departments)
    assert advice(refusal(text)) == {"source": "employee_id", "target": "manager_id"}
    assert read(text, **advice(refusal(text))).n_edges == 199


def test_row_numbers_that_make_no_tree_are_set_aside_with_a_note(read):
    buyers, shops = 50 - STAFF % 50, 900 + STAFF % 20  # buyer 1 is on row 49, and 49 on row 1
    graph = read(csv(txn_id=STAFF, buyer_id=buyers, shop_id=shops))
    assert graph.reading.columns == {"source": "buyer_id", "target": "shop_id"}
    assert "'txn_id' was taken to number the rows" in said(graph)


@pytest.mark.parametrize("rows", [8, 400, 3000])
@pytest.mark.parametrize("other", ["port", "country"])
def test_of_two_pairs_of_titles_the_first_must_fit_the_cells(read, refusal, other, rows):
    rng = np.random.default_rng(0)
    hosts = rng.integers(0, 6 if rows < 10 else 40, (2, rows))
    addresses = {"src_ip": [f"10.0.0.{at}" for at in hosts[0]]}
    addresses["dst_ip"] = [f"10.0.0.{at}" for at in hosts[1]]
    ports = rng.integers(30000, 60000, rows), rng.choice([22, 80, 443], rows)
    values = ports if other == "port" else np.array(["DE", "FR", "IT"])[hosts % 3]
    others = {f"src_{other}": values[0], f"dst_{other}": values[1]}
    ends = {"source": "src_ip", "target": "dst_ip"}
    assert advice(refusal(csv(**others, **addresses))) == ends
    assert read(csv(**addresses, **others)).reading.columns == ends


@pytest.mark.parametrize("kinds", [2, 20], ids=["attributes", "other names"])
def test_numbered_ends_may_be_described_by_a_later_pair(read, kinds):
    ones, others = np.array(RING).T
    names = np.array([f"k{at % kinds}" for at in range(20)])
    text = csv(user1=ones, user2=others, tag1=names[ones], tag2=names[others])
    assert read(text).reading.columns == {"source": "user1", "target": "user2"}


@pytest.mark.parametrize("n", [20, 300, 3000])
def test_times_that_count_the_rows_are_asked_about(refusal, n):
    ones, others = np.random.default_rng(0).integers(1, n + 1, (2, n))
    text = csv(False, t=np.arange(1, n + 1), i=ones, j=others)
    assert advice(refusal(text)) == {"source": 2, "target": 3}


def test_weights_that_may_be_nodes_get_a_note(read):
    ones, others = np.random.default_rng(0).integers(1, 3000, (2, 3000))
    assert "time i j" in said(read(csv(False, t=np.arange(3000) // 5, i=ones, j=others)))
    assert read(csv(False, i=ones, j=others, w=others % 12 + 1)).reading.notes == ()


def test_points_on_a_grid_are_not_read_as_edges_in_silence(read, refusal):
    x, y = np.indices((30, 30)).reshape(2, -1)
    disc = np.hypot(x - 15, y - 15) < 12
    for text in (csv(False, x=x, y=y), csv(False, x=10 * x, y=10 * y + 50), csv(x=x, y=y)):
        assert "format='points'" in refusal(text)
    for text in (csv(False, x=x[disc], y=y[disc]), csv(False, x=x, y=y + 100)):
        assert "format='points'" in said(read(text))
    assert read(csv(False, x=x, y=y, value=x + y + 1)).n_edges == 435
    assert read(csv(False, x=x[x != y], y=y[x != y])).reading.notes == ()


def test_an_edge_without_a_weight_is_counted(read, tmp_path):
    graph = nx.Graph([(0, 1, {"weight": 0.001}), (1, 2, {"weight": 0.002}), (2, 3)])
    inputs = [graph, ig.Graph.from_networkx(graph), list(graph.edges(data=True))]
    for suffix in ("gml", "graphml", "gexf", "edgelist"):
        inputs.append(tmp_path / f"graph.{suffix}")
        getattr(nx, f"write_{suffix}")(graph, inputs[-1])
    pajek = read("*Vertices 4\n*Edges\n1 2 .001\n2 3 .002\n3 4")
    for found in (*map(ct.read, inputs), pajek):
        assert "given the weight 1: 1. The other weights run from 0.001 to 0.002." in said(found)


def test_skipped_data_is_named_and_markers_are_not(tmp_path):
    folder, text = tmp_path / "ties", "source,target\na,b"
    (folder / "_old").mkdir(parents=True)
    markers = "_SUCCESS", "_metadata", ".a.csv.crc", ".DS_Store", "README.md", "LICENSE"
    for name in ("a.csv", "_b.csv", "licenses.csv", "_old/c.csv", *markers):
        (folder / name).write_text(text)
    for given in (folder, folder / "*"):
        assert "names: '_b.csv', '_old', 'licenses.csv'. If" in said(ct.read(given))
    assert "names: '_old', 'licenses.csv'." in said(ct.read([folder, folder / "_b.csv"]))
    with pytest.raises(ct.CoterieError, match=r"names: '_b\.csv'"):
        ct.read(folder / "_*.csv")
    with zipfile.ZipFile(tmp_path / "ties.zip", "w") as archive:
        for name in ("a.csv", "meta.csv", "meta.ties", "README.ties", "__MACOSX/._a.csv"):
            archive.writestr(name, text)
    assert "names: 'meta.csv'. If" in said(ct.read(tmp_path / "ties.zip"))


def test_too_long_a_table_of_snapshots_gets_advice_that_track_takes(monkeypatch, write):
    path = write("source,target,day\na,b,1\nb,c,1\na,c,2")
    monkeypatch.setattr(scratch, "LEAN", 2)
    monkeypatch.setattr(cleaning, "MAX_EDGES", 2)
    with pytest.raises(TooLargeError, match="each snapshot as a file") as caught:
        ct.track(path, time="day")
    assert "layer_column" not in str(caught.value)
    with pytest.raises(TooLargeError, match="layer_column='none'"):
        ct.read(path, layer_column="day")
