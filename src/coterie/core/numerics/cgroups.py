"""The limits that Linux control groups set, as SLURM, systemd and containers use them.

A limit may stand on the process's own group or on any above it, in version 1 or 2 of the files.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import inf
from pathlib import Path

PROCESS = Path("/proc/self")
# A limit, what counts against it, and the prefix of the entries in memory.stat.
_MEMORY_FILES = (
    ("memory.max", "memory.current", ""),
    ("memory.high", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)


def memory_headroom() -> float:
    """The bytes left under the tightest limit. Cached files count as free, since they give way."""
    left = inf
    for group in _groups("memory"):
        for limit, usage, prefix in _MEMORY_FILES:
            with suppress(OSError, ValueError):  # no such file, or the word "max"
                unused = int((group / limit).read_text()) - int((group / usage).read_text())
                counts = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
                cached = (counts.get(f"{prefix}{kind}_file", 0) for kind in ("active", "inactive"))
                left = min(left, unused + sum(map(int, cached)))
    return left


@cache
def cpu_quota() -> float:
    """The cores' worth of time that the tightest limit allows."""
    cores = inf
    for group in _groups("cpu"):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((group / n).read_text() for n in names).split())
                cores = min(cores, quota / period if quota > 0 else inf)
    return cores


def _groups(controller: str) -> Iterator[Path]:
    """The folders of the process's group and of those above it, as far as they are mounted."""
    try:
        memberships = (PROCESS / "cgroup").read_text().splitlines()
        mounts = (PROCESS / "mountinfo").read_text(errors="replace").splitlines()
    except OSError:
        return
    # Version 2 has one line, with no controller named.
    fields = (line.split(":", 2) for line in memberships)
    paths = {name: Path(path) for _, names, path in fields for name in names.split(",")}
    for mount in map(str.split, mounts):
        root, folder, kind, options = *mount[3:5], mount[mount.index("-") + 1], mount[-1]
        if kind == "cgroup2" or (kind == "cgroup" and controller in options.split(",")):
            path = paths.get("" if kind == "cgroup2" else controller, Path(root))
            below = path.relative_to(root) if path.is_relative_to(root) else Path()
            yield from (Path(folder, each) for each in (below, *below.parents))
