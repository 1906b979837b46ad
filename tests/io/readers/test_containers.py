import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

import coterie as ct
from coterie.io.readers import limits
from tests.io.edges import edges, edges_of

TEXT = b"a,b,1\nb,c,2\n"
PATH = edges("a-b b-c:2")


def zipped(content, names=("data/edges.csv",)):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("readme.html", "__MACOSX/._edges.csv", *names):
            archive.writestr(name, content)
    return file.getvalue()


def tarred(content):
    file, entry = io.BytesIO(), tarfile.TarInfo("sample/out.sample")
    entry.size = len(content)
    with tarfile.open(fileobj=file, mode="w:bz2") as archive:
        archive.addfile(entry, io.BytesIO(content))
    return file.getvalue()


def zstandard(content):
    return pa.compress(content, "zstd", asbytes=True)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstandard, zipped, tarred]


@pytest.mark.parametrize("pack", PACKERS)
def test_compressed_files(read, refusal, pack):
    assert edges_of(read(pack(TEXT))) == PATH
    assert "cut short" in refusal(pack(TEXT)[:-9])


def test_the_extension_inside_counts(read):
    assert edges_of(read(gzip.compress(b"a pp b c"), "graph.sif.gz")) == edges("a-b a-c")


def test_an_archive_of_several_files_is_refused(refusal):
    assert "'one.csv', 'two.csv'" in refusal(zipped(TEXT, ["one.csv", "two.csv"]))


EXPORTS = {
    "Netzschleuder": {
        "gprops.csv": "# prop_name, value\nname,sample",
        "edges.csv": "# source, target, weight, time\n0,1,1,5\n1,2,2,6",
        "nodes.csv": '# index, name, _pos\n0,a,"array([1, 2])"\n1,b,x\n2,c,y\n3,d,z',
    },
    "Neo4j Bloom": {
        "node-export.csv": "~id,~labels,name\n"
        + "".join(f"4:ab-1:{at},P,{name}\n" for at, name in enumerate("abcd")),
        "relationship-export.csv": "~id,~start_node_id,~end_node_id,~relationship_type,calls\n"
        "5:ab-1:0,4:ab-1:0,4:ab-1:1,R,1\n5:ab-1:1,4:ab-1:1,4:ab-1:2,R,2",
    },
    "Neo4j's importer": {
        "nodes.csv": ":ID,:LABEL\na,P\nb,P\nc,P\nd,P",
        "relationships.csv": ":START_ID(P),count:int,:END_ID(P),:TYPE\na,1,b,R\nb,2,c,R",
    },
}


@pytest.mark.parametrize("export", EXPORTS)
def test_a_table_of_edges_with_one_of_nodes(tmp_path, export):
    (folder := tmp_path / "export").mkdir()
    for name, text in EXPORTS[export].items():
        (folder / name).write_text(text)
    for path in (folder, shutil.make_archive(folder, "zip", folder)):
        graph = ct.read(path)
        assert (edges_of(graph), graph.nodes) == (PATH, tuple("abcd"))


def test_neo4js_id_spaces_are_two_modes(read):
    graph = read(":START_ID(Actor),:END_ID(Film)\n1,1\n1,2")
    assert graph.nodes == ("Actor 1", "Film 1", "Film 2")


@pytest.mark.parametrize("pack", PACKERS)
def test_unpacking_is_limited(refusal, monkeypatch, pack):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED", 10_000)
    assert "limit" in refusal(pack(TEXT * 100_000))


def test_parquet_and_workbooks_are_limited(refusal, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED", 10_000)
    assert "limit" in refusal(pd.DataFrame({"u": [1] * 10**6, "v": 2}).to_parquet())
    assert "limit" in refusal(workbook(wide=[{"A": 1, "XFD": 2}] * 100))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.net", "*Vertices 2000000000\n*Edges\n1 2"),
        ("a.graph", "2000000000 1\n2\n1"),
        ("a.dl", "dl n=2000000000\ndata:\n0 1"),
        ("a.dl", "dl n=2 nm=2000000000\ndata:\n0 1"),
        ("a.mtx", "%%MatrixMarket matrix coordinate real general\n2000000000 2000000000 1\n1 2 1"),
    ],
)
def test_declared_sizes_are_limited(refusal, name, text):
    assert "limit" in refusal(text, name)


def test_xml_entities_are_refused(refusal):
    text = '<!DOCTYPE gexf [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><gexf><node id="&b;"/></gexf>'
    assert "entity" in refusal(text)


def test_parquet_keeps_the_types_of_names(read):
    frame = pd.DataFrame({"Weight": [1, 2], "from": ["007", "7"], "to": ["7", "NA"]}, index=[5, 9])
    assert edges_of(read(frame.to_parquet())) == edges("007-7 7-NA:2")
    assert read(pd.DataFrame({"u": [5], "v": [3]}).to_parquet()).nodes == (5, 3)


def test_a_gene_is_not_a_parquet_file(read):
    assert read("PAR1,PAR2\nPAR2,PAR1").n_edges == 1


def test_workbooks(read, refusal):
    rows = [[], [None, "Our survey"], [], [None, "From", "To", "Weight"], [None, "007", 7, 1.5]]
    content = workbook(About=[["Some", "words"]], Survey=rows, Other=[["a", "b"]])
    assert edges_of(read(content)) == edges("007-7:1.5")
    assert "'Survey' was read" in read(content).reading.notes[0]
    assert edges_of(read(content, sheet="other")) == edges("a-b")
    assert "'Survey'" in refusal(content, sheet="Edges")
    assert "Row 6" in refusal(workbook(Survey=[*rows, [None, "a", "b"]]))
    assert "cut short" in refusal(content[:-50])


def test_a_matrix_in_a_workbook(read):
    rows = [[None, "a", "b", "c"], ["a", None, 1], ["b", 1, None, 2], ["c", None, 2]]
    assert edges_of(read(workbook(Ties=rows))) == PATH
