"""The manual's examples run as written: each page's in order, in a folder of their own.

In the tutorial and the walk-throughs, the shell commands run too, and each block of text must be
part of what was printed since the last one.
"""

import re
import shlex
from pathlib import Path
from textwrap import dedent

import matplotlib.pyplot as plt
import networkx as nx
import pytest

import coterie as ct
from coterie.cli import main

ROOT = Path(__file__).parents[1]
WALK_THROUGHS = {"tutorial.md", "single-cells.md", "survey.md", "nightly-job.md"}
BLOCK = re.compile(r"^ *```(\w+)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
    if "```python" in page.read_text(encoding="utf-8")
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with the file that stands for the reader's own in the examples."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COTERIE_THREADS", "1")  # and so one worker process, which is slow to start
    plt.switch_backend("agg")
    nx.to_pandas_edgelist(nx.ring_of_cliques(12, 5)).to_csv("edges.csv", index=False)
    yield tmp_path
    plt.close("all")


def run_commands(script):
    for line in script.replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert (program, main(arguments)) == ("coterie", 0), line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, folder, capsys):
    text, names = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        language, code = block[1], dedent(block[2])
        if language == "python":
            # Blank lines in front make a traceback point into the page.
            padding = "\n" * text.count("\n", 0, block.start(2))
            exec(compile(padding + code, page, "exec"), names)
        elif page.name in WALK_THROUGHS and language == "sh":
            run_commands(code)
        elif page.name in WALK_THROUGHS:
            printed = "".join(f"{line.rstrip()}\n" for line in capsys.readouterr().out.splitlines())
            assert code in printed, printed
    assert len(names) > 1


def test_every_walk_through_is_run():
    assert {page.name for page in PAGES} >= WALK_THROUGHS


def test_the_readme_counts_the_published_algorithms_of_a_plain_install():
    published = [
        method
        for method in ct.methods()
        if not method.extra and not method.citation.startswith("Coterie's own")
    ]
    assert f"{len(published)} published algorithms" in (ROOT / "README.md").read_text("utf-8")


def test_the_changelog_and_the_citation_file_have_the_version():
    assert f"\n## {ct.__version__} " in (ROOT / "CHANGELOG.md").read_text("utf-8")
    assert f"\nversion: {ct.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
