"""The examples in the docstrings of studies, maps and comparisons run as written."""

import doctest
from importlib import import_module

import pytest

MODULES = [
    "asn.analysis",
    "asn.backboning",
    "asn.lookup",
    "asn.tally",
    "comparing",
    "comparison.consensus_tree",
    "report.method_map",
    "study",
    "study.aggregates",
    "study.coordinator",
    "study.papers.brzozowski",
    "study.papers.coscia",
    "study.result_table",
    "study.results",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One for all the examples, so that the study that they share runs only once."""
    return tmp_path_factory.mktemp("examples")


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_in_docstrings_run(module, folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("COTERIE_THREADS", "1")
    outcome = doctest.testmod(import_module(f"coterie.{module}"))
    assert outcome.attempted and not outcome.failed
