"""The conformance checks pass a sound plug-in, and catch each kind of fault."""

import importlib
import random
import re
import sys
import warnings
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import coterie as ct
from coterie.algorithms.shared.louvain_levels import louvain
from coterie.core.method import algorithm
from coterie.core.parameter import Parameter
from coterie.core.trees import Tree, completed
from coterie.testing import ConformanceError, check_method, check_new_process

GUIDE = (Path(__file__).parents[1] / "docs" / "plug-ins.md").read_text(encoding="utf-8")
EXAMPLE = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)[0]


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lay out a package as pip would, on a path that lasts for one test."""

    def install(source, entry="tight_ties = my_methods:tight_ties"):
        record = tmp_path / "my_methods-1.0.dist-info"
        record.mkdir()
        (record / "METADATA").write_text("Metadata-Version: 2.1\nName: my-methods\nVersion: 1.0\n")
        (record / "entry_points.txt").write_text(f"[coterie.methods]\n{entry}\n")
        (tmp_path / "my_methods.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)

    yield install
    sys.modules.pop("my_methods", None)


def test_the_plug_in_of_the_guide_joins_the_catalogue_and_conforms(install):
    install(EXAMPLE)
    assert "tight_ties" in [method.name for method in ct.methods()]
    assert ct.detect(np.ones((4, 4)), "tight_ties(threshold=0.5)").k == 1
    check_method("tight_ties")


def test_an_entry_point_must_name_a_declared_method(install):
    install(EXAMPLE, "other_name = my_methods:tight_ties")
    with pytest.raises(ct.CoterieError, match="must be an @algorithm named other_name"):
        ct.detect(np.ones((4, 4)), "other_name")


def test_an_answer_that_depends_on_the_process_is_caught(install):
    install(
        "import os\nimport numpy as np\nfrom coterie.core.method import algorithm\n"
        "@algorithm(family='', output='partition', weighted=False, citation='None')\n"
        "def tight_ties(adjacency):\n"
        "    return np.random.default_rng(os.getpid()).integers(5, size=adjacency.shape[0])\n"
    )
    with pytest.raises(ConformanceError, match="differs in a new process for tight_ties"):
        check_new_process([importlib.import_module("my_methods").tight_ties])


@algorithm(family="tests", output="partition", weighted=True, citation="Blondel et al. 2008")
def sound(adjacency, rng):
    """Louvain."""
    return louvain(adjacency, rng)


def with_side_effect(effect):
    def function(adjacency, rng):
        effect(adjacency)
        return louvain(adjacency, rng)

    return replace(sound, function=function)


def in_order_of_rows(graph):
    n = graph.n_nodes
    return ct.Hierarchy(graph, *completed(Tree(np.empty(0, int)), n, np.arange(n)))


def in_blocks_of_six(graph):
    tree, n = in_order_of_rows(graph), graph.n_nodes
    if n != 24:
        return tree
    merges = [(node if node % 6 == 0 else 23 + node - node // 6, node + 1) for node in range(24)]
    blocks = np.array([pair for pair in merges if pair[1] % 6])
    return ct.Hierarchy(graph, *completed(Tree(blocks), n, np.arange(n)))


def both_ends(adjacency):
    return np.column_stack(adjacency.nonzero())


calls = count()
FAULTS = {
    "it prints": with_side_effect(print),
    "it warns": with_side_effect(lambda _: warnings.warn("careful", stacklevel=1)),
    "global random state": with_side_effect(lambda _: random.random()),
    "changes its input": with_side_effect(lambda adjacency: adjacency.data.fill(2)),
    r"IndexError.*\(on one edge\)": with_side_effect(lambda adjacency: adjacency.data[2]),
    "same seed gave another": replace(
        sound, function=lambda a: np.random.default_rng(next(calls)).integers(4, size=a.shape[0])
    ),
    "on a ring of cliques it found": replace(sound, function=lambda a: np.zeros(a.shape[0])),
    "moving the weights changes nothing": replace(
        sound, function=lambda a, rng: louvain(a.sign(), rng)
    ),
    "overlaps, but lacks that trait": replace(sound, output="cover", function=both_ends),
    "order of the rows matters": replace(sound, output="hierarchy", function=in_order_of_rows),
    "reads the nodes' order": replace(sound, output="hierarchy", function=in_blocks_of_six),
    "refused k=4": replace(
        sound,
        parameters={"k": Parameter(int, "", grid=(2,))},
        function=lambda adjacency, k: np.zeros(adjacency.shape[0]),
    ),
    "refuses its own -1": replace(sound, parameters={"t": Parameter(int, "", (-1,), at_least=0)}),
    "needs a docstring and a citation": replace(sound, citation=""),
}


def test_a_sound_method_passes():
    assert check_method(sound, new_process=False) is None


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_caught(fault):
    with pytest.raises(ConformanceError, match=fault):
        check_method(FAULTS[fault], new_process=False)


def test_a_bare_function_is_refused():
    with pytest.raises(ct.CoterieError, match="with @algorithm"):
        check_method(both_ends)
