"""The reader's notes are in `result.notes` too, and must not be shown twice."""

from pathlib import Path

import pytest

GUESS = "was taken for the weight"


@pytest.fixture
def ages(coterie):
    header, *rows = Path("ring.csv").read_text().splitlines()
    rows = [f"{row},{20 + at % 3}" for at, row in enumerate(["n0,n0", *rows])]
    Path("ages.csv").write_text("\n".join([f"{header},age", *rows]))


@pytest.mark.parametrize(
    "commands",
    [
        ["detect ages.csv --save tree", "cut tree", "detect ages.csv --json"],
        ["track ages.csv ages.csv", "track ages.csv ages.csv --json"],
        ["compare ages.csv -m louvain -m leiden --workers 1"],
    ],
    ids=["detect", "track", "compare"],
)
def test_a_summary_says_each_note_once(coterie, ages, commands):
    for command in commands:
        status, out, _ = coterie(command)
        snapshots = 2 if command.startswith("track") and "--json" in command else 1
        assert status == 0 and " ".join(out.split()).count(GUESS) == snapshots, command
        assert "Loops dropped" not in out


def test_a_page_says_each_note_once(coterie, ages):
    assert coterie("detect ages.csv --report page.html").status == 0
    assert Path("page.html").read_text(encoding="utf-8").count(GUESS) == 1
