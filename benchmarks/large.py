"""The command line on graphs that outgrow memory, from a folder of Parquet parts to a table.

python -m benchmarks.large disk FOLDER [--edges 1e8] [--memory 3GB none]
python -m benchmarks.large cluster FOLDER [--edges 1e8] [--worker-memory 1GB]

The graph is written to FOLDER once. Memory is the peak resident size without file pages (Linux).
"""

import argparse
import hashlib
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from time import perf_counter, sleep

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from coterie.algorithms.nested.agreement import adjusted_rand_index

DEGREE, MU, SIZES, PART_ROWS = 20, 0.3, (20, 500), 5_000_000


def planted(folder: Path, edges: int) -> Path:
    """Write the parts and the truth. Ids and rows are in random order, and some pairs repeat."""
    parts, n, rng = folder / f"{edges}", 2 * edges // DEGREE, np.random.default_rng(1)
    if (truth := parts.with_suffix(".npy")).exists():
        return parts
    parts.mkdir(parents=True, exist_ok=True)
    sizes = np.exp(rng.uniform(*np.log(SIZES), n // SIZES[0])).astype(np.int32)
    starts = np.r_[0, sizes.cumsum()]
    starts = np.r_[starts[starts <= n - SIZES[0]], n]
    sizes, ids = np.diff(starts), rng.permutation(n).astype(np.int32)
    community = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    for number, done in enumerate(range(0, edges, PART_ROWS)):
        rows = min(PART_ROWS, edges - done)
        sources = np.sort(rng.integers(n, size=rows, dtype=np.int32))
        own = community[sources]
        offset = sources - starts[own] + rng.integers(1, sizes[own])
        targets = np.where(
            rng.random(rows) < MU, rng.integers(n, size=rows), starts[own] + offset % sizes[own]
        )
        order = rng.permutation(rows)
        table = pa.table({"source": ids[sources][order], "target": ids[targets][order]})
        pq.write_table(
            table, parts / f"part-{number:04}.parquet", use_dictionary=False, compression="none"
        )
    labels = np.empty(n, np.int32)
    labels[ids] = community
    np.save(truth, labels)
    return parts


def detect(parts: Path, name: str, *options: str) -> None:
    table = parts.with_suffix(".parquet")
    command = [sys.executable, "-m", "coterie", "detect", parts, "-o", table, *options]
    process, start, peak = subprocess.Popen(command, stdout=subprocess.DEVNULL), perf_counter(), 0
    while process.poll() is None:
        peak = max(peak, anonymous_bytes(process.pid))
        sleep(0.02)
    seconds = perf_counter() - start
    if process.returncode:
        raise SystemExit(f"{name} failed")
    found = pq.read_table(table, columns=["node", "community"])
    nodes, labels = (column.to_numpy() for column in found)
    score = adjusted_rand_index(labels, np.load(parts.with_suffix(".npy"))[nodes])
    print(
        f"{name:<24} {seconds:7.0f} s {peak / 1e9:6.2f} GB  ARI {score:.4f}  "
        f"table {hashlib.sha256(table.read_bytes()).hexdigest()[:8]}",
        flush=True,
    )


def anonymous_bytes(pid: int) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    sizes = (line.split() for line in status.splitlines())
    return 1024 * sum(int(size[1]) for size in sizes if size[0] in ("RssAnon:", "RssShmem:"))


def disk(parts: Path, options: argparse.Namespace) -> None:
    for memory in options.memory:
        detect(parts, f"--memory {memory}", *(() if memory == "none" else ("--memory", memory)))


def cluster(parts: Path, options: argparse.Namespace) -> None:
    from distributed import Client, LocalCluster

    detect(parts, "no cluster")
    for workers, is_killed in ((1, False), (3, False), (3, True)):
        settings = {"memory_limit": options.worker_memory, "dashboard_address": None}
        with (
            LocalCluster(n_workers=workers, threads_per_worker=1, **settings) as local,
            Client(local) as client,
        ):
            if is_killed:
                threading.Thread(target=kill_one_at_work, args=[client], daemon=True).start()
            name = f"{workers} workers" + ", one killed" * is_killed
            detect(parts, name, "--scheduler", local.scheduler_address)


def kill_one_at_work(client) -> None:
    while max(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) < 200:
        sleep(0.5)
    os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)
    print("A worker was killed.", flush=True)


if __name__ == "__main__":
    commands = {"disk": disk, "cluster": cluster}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--edges", type=float, default=1e8)
    parser.add_argument("--memory", nargs="+", default=["3GB", "none"])
    parser.add_argument("--worker-memory", default="1GB")
    arguments = parser.parse_args()
    # A first, small run compiles the kernels.
    detect(planted(arguments.folder, 10**7), "warming up", "--memory", "500MB")
    commands[arguments.command](planted(arguments.folder, int(arguments.edges)), arguments)
