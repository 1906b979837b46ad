"""Each test runs a small copy of the package in fresh processes, as a user's upgrades would."""

import os
import shutil
import subprocess
import sys

import pytest

from coterie.core.numerics.kernel_cache import PACKAGE

CALLEE = """
from collections import namedtuple
from coterie.core.numerics.kernel import kernel
{name} = namedtuple("{name}", "value")
argument = {name}(10)
@kernel
def callee(value):
    return value + {step}
"""
CALLER = """
from coterie.callee import callee
from coterie.core.numerics.kernel import kernel
@kernel
def caller(argument):
    return callee(argument.value)
"""
PROGRAM = """
from coterie.callee import argument
from coterie.caller import caller
print(caller(argument), "cached" if caller.stats.cache_hits else "compiled")
"""


@pytest.fixture
def package(tmp_path):
    numerics = tmp_path / "coterie" / "core" / "numerics"
    numerics.mkdir(parents=True)
    for name in ("kernel.py", "kernel_cache.py"):
        shutil.copy(PACKAGE / "core" / "numerics" / name, numerics)
    for name, text in {"__init__": "", "caller": CALLER}.items():
        (tmp_path / "coterie" / f"{name}.py").write_text(text)
    install(tmp_path / "coterie")
    return tmp_path / "coterie"


def install(package, name="Pair", step=1):
    (package / "callee.py").write_text(CALLEE.format(name=name, step=step))


def run(package, before="", **settings):
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-B", "-c", before + PROGRAM]
    output = subprocess.check_output(command, cwd=package.parent, env=inherited | settings)
    return output.decode().strip()


def test_an_upgrade_of_another_file_compiles_again_and_leaves_no_old_files(package):
    assert [run(package), run(package)] == ["11 compiled", "11 cached"]
    install(package, name="Renamed", step=2)
    assert [run(package), run(package)] == ["12 compiled", "12 cached"]
    assert len(list(package.rglob("*.nb[ic]"))) == 4


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_truncated_file_is_replaced(package, suffix):
    run(package)
    for path in package.rglob(f"*.{suffix}"):
        path.write_bytes(path.read_bytes()[:40])
    assert [run(package), run(package)] == ["11 compiled", "11 cached"]


def test_a_full_disk_after_an_upgrade_never_brings_old_code_back(package):
    pytest.importorskip("resource")
    run(package)
    install(package, step=2)
    # There is room for an index, but not for the code that it points to.
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))"
    assert [run(package, full), run(package)] == ["12 compiled", "12 compiled"]


def test_no_folder_is_writable(package):
    # Permissions do not stop root, but a file in the folder's place does.
    (blocked := package / "__pycache__").touch()
    assert run(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == "11 compiled"
