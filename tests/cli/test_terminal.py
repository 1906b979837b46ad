import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numba
import pytest
from rich.cells import cell_len
from rich.text import Text

from coterie.cli import bars, long_work
from coterie.core import progress


def python(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, *arguments], **pipes | options)


def test_names_are_neither_markup_nor_controls(coterie):
    names = ["[bold]x[/oops]", "\x1b[2J\u202e", ":smile:"]
    Path("a.tsv").write_text("".join(f"{names[at]}\t{names[at - 1]}\n" for at in range(3)))
    for command in ("detect a.tsv", "info a.tsv"):
        out = coterie(command).out
        assert all(name in out for name in ("[bold]x[/oops]", r"\x1b[2J\u202e", ":smile:"))
    assert r"\x1b" in coterie(["info", "no\x1b[2J\nfile"]).err


@pytest.mark.parametrize("width", [30, 50, 80])
def test_lines_fit_the_terminal(coterie, monkeypatch, width):
    Path("ring.csv").write_text(Path("ring.csv").read_text().replace("n", "長い名前の節点"))
    for name, value in {"FORCE_COLOR": "1", "COLUMNS": str(width), "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    lines = Text.from_ansi(coterie("detect ring.csv --confidence").out).plain.splitlines()
    assert max(map(cell_len, lines)) <= width
    assert sum("長い" in line for line in lines) == 4


def test_a_bar_appears_only_for_a_long_step(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(bars, "DELAY", 3600)
    with bars.Bars().watching(), progress.step("Brief"):
        pass
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(bars, "DELAY", 0)
    with (display := bars.Bars()).watching(), progress.step("[Long]", 2) as advance:
        advance(1)
        while not display.live.is_started:
            time.sleep(0.01)
        display.refresh()
    shown = capsys.readouterr().err
    assert "[Long]" in shown and "50%" in shown and "\x1b[?25l" not in shown


def test_compiling_is_announced_once(capsys):
    long_work._announce.cache_clear()
    with long_work.long_work():
        assert capsys.readouterr().err == ""
        numba.njit(lambda: 1)()
        numba.njit(lambda: 2)()
    assert capsys.readouterr().err.count("Compiling") == 1


def test_help_imports_no_numerical_library():
    out, err = python("-X", "importtime", "-m", "coterie", "detect", "--help").communicate()
    imported = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    assert "--truth" in out and "typer" in imported
    assert not imported & {"numpy", "scipy", "numba", "pandas", "pyarrow", "networkx"}


def test_a_closed_pipe_is_quiet(coterie):
    coterie("detect ring.csv --save tree")
    reader, writer = os.pipe()
    os.close(reader)
    for options in (["-o", "-", "-o", "kept.csv"], ["--json"]):
        _, err = python("-m", "coterie", "cut", "tree", *options, stdout=writer).communicate()
        assert [line for line in err.splitlines() if "Compiling" not in line] == []
    os.close(writer)
    assert Path("kept.csv").exists()


def test_ctrl_c_ends_work_that_never_returns_to_python():
    script = """
import itertools, signal
from coterie.cli.long_work import long_work
signal.signal(signal.SIGINT, signal.default_int_handler)
with long_work(announce_compiling=False):
    print("busy", flush=True)
    sum(itertools.repeat(0))
"""
    with python("-c", script) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60) == ("", "")
            assert process.returncode == -signal.SIGINT
        finally:
            process.kill()
