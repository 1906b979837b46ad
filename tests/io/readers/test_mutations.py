"""Damage to a file yields a sound result or our own error, in one line."""

import gzip
import random
import re

import pytest

import coterie as ct
from coterie.io import read_groups
from coterie.io.readers import source
from tests.io.readers.samples import NUMBERED, SAMPLES

TABLES = {
    "header.csv": 'Title\n\nSource,Target,Type,Weight\na,"b, c",x,1.5\n#d,a,x,2\nd,a,y,3\n',
    "bare.txt": "% bip\n# u v t\n1 2 1600000000\n2 3 1600000001\n3 1 1600000002\n",
    "semicolons.csv": "a;b;1,5\nb;c;2\nc;a;1.200,5\n",
    "matrix.csv": ",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\n",
    "two-mode.tsv": "x\ty\tz\na\t1\t0\t2\nb\t0\t3\t0\n",
    "square.txt": "0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n",
    "networkx.txt": "a b {'weight': 1}\nb c {}\n",
}
FILES = SAMPLES | NUMBERED | TABLES
INSERTS = [b"\n", b",", b'"', b" ", b"\t", b"-1", b"0", b"9" * 30, b"nan", b"\xff", b"\0", b"#"]
INSERTS += [b"[", b"]", b"*", b"<", b"!", b"1e999", "\u0663\u00b2".encode(), b";"]
ROUNDS = 100


def mutants(content):
    rng = random.Random(content)
    for _ in range(ROUNDS):
        pieces = re.findall(rb"\w+|.", content, re.DOTALL)
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(pieces) + 1)
            stop = start + rng.choice([0, 1, 1, 1, 5, len(pieces)])
            filling = [[], [rng.choice(INSERTS)], pieces[start:stop] * 2, pieces[:2]]
            pieces[start:stop] = rng.choice(filling)
        yield b"".join(pieces)


def outcome(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except ct.CoterieError as error:
        assert "\n" not in str(error)
        return None


def assert_sound(graph):
    matrix = graph.adjacency
    assert matrix.shape == (len(set(graph.nodes)),) * 2
    assert (matrix != matrix.T).nnz == 0 and not matrix.diagonal().any()
    assert ((matrix.data > 0) & (matrix.data < float("inf"))).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FILES)
def test_damaged_graphs(read, name):
    for content in mutants(FILES[name].encode()):
        if graph := outcome(read, content, name):
            assert_sound(graph)


def test_damaged_compression(read):
    for content in mutants(gzip.compress(TABLES["header.csv"].encode(), mtime=0)):
        if graph := outcome(read, content):
            assert_sound(graph)


@pytest.mark.parametrize("text", ["node,group\na,x\nb,x\nc,y\n", "a b c\nb d\n", "a\t1\nb\t1 2\n"])
def test_damaged_tables_of_nodes(read, write, text):
    graph = read("a,b\nb,c")
    for content in mutants(text.encode()):
        if truth := outcome(read_groups, write(content), graph):
            assert set(truth.nodes) <= set(graph.nodes)
        if larger := outcome(ct.read, graph, nodes=write(content)):
            assert_sound(larger)


@pytest.mark.parametrize("text", ["from,to,weight\na,b,1\nb,c,2\nc,d,3\n", "a b\nb c\nc d\nd a\n"])
def test_the_size_of_a_block_makes_no_difference(read, monkeypatch, text):
    def summary(content, size):
        monkeypatch.setattr(source, "BLOCK_CHARACTERS", size)
        graph = outcome(read, content)
        return graph and (graph.nodes, graph.adjacency.toarray().tolist())

    for content in mutants(text.encode()):
        assert summary(content, 1) == summary(content, 10**6), content
