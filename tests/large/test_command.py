import signal
import subprocess
import sys

import pandas as pd
import pytest

from coterie.cli import main
from tests.large.test_method import planted
from tests.large.test_reading import parts


@pytest.mark.parametrize("name", [int, "=n{}".format])
def test_the_tables_from_disk_are_those_from_memory(name, tmp_path, huge, use_disk, monkeypatch):
    matrix = planted()[0]
    edges = pd.DataFrame({"source": map(name, matrix.row), "target": map(name, matrix.col)})
    folder = str(parts(tmp_path, edges))
    monkeypatch.setattr("coterie.io.formats.parquet.ROW_GROUP", 400)

    def tables(stem, *options):
        paths = tmp_path / f"{stem}.csv", tmp_path / f"{stem}.parquet"
        assert main(["detect", folder, *(f"--output={path}" for path in paths), *options]) == 0
        return paths[0].read_text(), pd.read_parquet(paths[1])

    with monkeypatch.context() as patch:
        patch.setattr("coterie.core.nodes.MANY", 10**9)
        text, frame = tables("memory")
    use_disk()
    disk_text, disk_frame = tables("disk", "--memory", "100GB")
    assert disk_text == text and disk_frame.equals(frame) and len(frame) == 1503


def test_a_budget_without_a_unit_gets_one_line(capsys):
    assert main(["detect", "karate", "--memory", "8"]) == 2
    assert capsys.readouterr().err.endswith("Give a unit, as in --memory 8GB.\n")


@pytest.mark.skipif(sys.platform == "win32", reason="SIGTERM cannot be handled there")
def test_sigterm_while_writing_leaves_no_file(tmp_path):
    script = (
        "import signal; from coterie.cli.output import write_all;"
        "write_all({'out.csv': lambda stream: signal.raise_signal(signal.SIGTERM)})"
    )
    ended = subprocess.run([sys.executable, "-c", script], cwd=tmp_path)
    assert ended.returncode == 128 + signal.SIGTERM and not list(tmp_path.iterdir())
