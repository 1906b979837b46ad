import tempfile
from collections import namedtuple
from pathlib import Path

import numpy as np
import pytest

from coterie.core.errors import InputError
from coterie.core.numerics import cgroups, scratch
from coterie.core.numerics.memory import available_memory, memory_budget
from coterie.core.numerics.threads import parallel_map, thread_count


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Lay out the files of control groups below a folder that stands for /sys/fs/cgroup."""

    def lay_out(memberships, mounts, files):
        lines = (
            f"30 20 0:26 {root} {tmp_path / folder} rw shared:4 - {kind} cgroup {options}"
            for root, folder, kind, options in mounts
        )
        for name, text in {"cgroup": memberships, "mountinfo": "\n".join(lines), **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(cgroups, "PROCESS", tmp_path)
    monkeypatch.delenv("COTERIE_THREADS", raising=False)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    cgroups.cpu_quota.cache_clear()
    yield lay_out
    cgroups.cpu_quota.cache_clear()


def test_a_slurm_job_is_limited_above_its_own_group(machine):
    files = {
        "v2/job/memory.max": 9000,
        "v2/job/memory.current": 5000,
        "v2/job/memory.stat": "anon 2000\nactive_file 1000\ninactive_file 2000",
        "v2/job/cpu.max": "250000 100000",
        "v2/job/step/task/memory.max": "max",
        "v2/job/step/task/cpu.max": "max 100000",
    }
    machine("0::/job/step/task", [("/", "v2", "cgroup2", "rw")], files)
    assert (available_memory(), thread_count()) == (7000, 3)


def test_a_version_1_container_sees_its_group_at_the_mount(machine):
    mounts = [
        ("/docker/abc", "memory", "cgroup", "rw,memory"),
        ("/docker/abc", "cpu", "cgroup", "rw,cpu,cpuacct"),
    ]
    files = {
        "memory/memory.limit_in_bytes": 8000,
        "memory/memory.usage_in_bytes": 3000,
        "memory/memory.stat": "inactive_file 1\ntotal_inactive_file 500",
        "memory/inner/memory.limit_in_bytes": 2**63 - 4096,
        "memory/inner/memory.usage_in_bytes": 100,
        "memory/inner/memory.stat": "total_inactive_file 0",
        "cpu/cpu.cfs_quota_us": 50000,
        "cpu/cpu.cfs_period_us": 100000,
    }
    machine("4:memory:/docker/abc/inner\n2:cpu,cpuacct:/docker/abc", mounts, files)
    assert (available_memory(), thread_count()) == (5500, 1)


def test_no_quota_and_no_groups_limit_nothing(machine):
    assert cgroups.memory_headroom() == np.inf
    files = {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}
    machine("2:cpu:/", [("/", "cpu", "cgroup", "rw,cpu")], files)
    assert thread_count() == 64


@pytest.mark.parametrize(
    ("budget", "size"),
    [("300MB", 3e8), (" 0.3 gb", 3e8), ("300M", 3e8), ("256MiB", 2**28), (3e8, 3e8)],
)
def test_a_budget_holds_on_every_thread(budget, size):
    with memory_budget(budget):
        assert (
            parallel_map(lambda _: available_memory(), range(2)) == [pytest.approx(size, 0.02)] * 2
        )
        held = np.ones(10**8, np.uint8)
        assert available_memory() == pytest.approx(size - held.nbytes, abs=3e7)


@pytest.mark.parametrize("budget", ["8", 8, "much", "-1GB", "0GB", "", True, float("nan"), [1]])
def test_a_budget_needs_a_unit(budget):
    with pytest.raises(InputError, match="memory='8GB'"), memory_budget(budget):
        pass


@pytest.mark.skipif(not Path("/var/tmp").is_dir(), reason="there is no other folder")
@pytest.mark.parametrize("kind", ["tmpfs", "ext4"])
def test_scratch_files_avoid_a_folder_that_is_in_memory(kind, monkeypatch):
    folder, mount = Path(tempfile.gettempdir()).resolve(), namedtuple("Mount", "mountpoint fstype")
    mounts = [mount(str(folder), kind), mount("/", "xfs")]
    monkeypatch.setattr("psutil.disk_partitions", lambda all: mounts)
    assert scratch.scratch_folder() == (folder if kind == "ext4" else Path("/var/tmp"))
