import pytest

from coterie.algorithms.shared import batch_moves, network
from coterie.core import nodes
from coterie.core.numerics import scratch


@pytest.fixture
def huge(monkeypatch):
    """Take the routes of huge graphs from a few thousand edges on."""
    monkeypatch.setattr(network, "LARGE", 2**11)
    monkeypatch.setattr(batch_moves, "BATCHES", 8)
    monkeypatch.setattr(scratch, "LEAN", 2**11)
    monkeypatch.setattr(scratch, "BLOCK", 2**11)
    monkeypatch.setattr(nodes, "MANY", 100)


@pytest.fixture
def use_disk(monkeypatch, tmp_path):
    """Call it to leave no memory for edges. It gives the folder of the scratch files."""

    def start():
        (folder := tmp_path / "scratch").mkdir()
        monkeypatch.setattr(scratch, "spare_memory", lambda n_nodes=0: 0)
        monkeypatch.setattr(scratch, "scratch_folder", lambda: folder)
        return folder

    return start
