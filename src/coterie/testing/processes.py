"""Compare answers here with those of a fresh interpreter."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from pkgutil import resolve_name

from coterie.api import detect
from coterie.core.method import Method
from coterie.testing.runs import SEED, noisy_graph, require

CHILD = f"from {__name__} import print_answers; print_answers()"


def check_new_process(methods: Iterable[Method]) -> None:
    """Check that one fresh interpreter, with other hashes and threads, gives the same answers.

    Args:
        methods: Declared methods, each at the top level of a module.

    Returns:
        Nothing. It raises `ConformanceError` if an answer differs.

    Examples:
        >>> import coterie as ct
        >>> check_new_process(method for method in ct.methods() if method.name == "fastgreedy")
    """
    methods = list(methods)
    settings = dict.fromkeys(("COTERIE_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "2")
    if os.environ.get("OMP_NUM_THREADS") != "1":
        settings = dict.fromkeys(settings, "1")
    settings |= {"PYTHONHASHSEED": "4321", "PYTHONPATH": os.pathsep.join(sys.path)}
    here = [sample_answer(method) for method in methods]  # first, so that kernels compile once
    names = [f"{method.function.__module__}:{method.name}" for method in methods]
    child = subprocess.run(
        [sys.executable, "-c", CHILD, *names],
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    require(
        child.returncode == 0,
        f"a new process could not import and run it: {child.stderr.strip().splitlines()[-1:]}. "
        "Define it at the top level of a module, or pass new_process=False",
    )
    lines = child.stdout.splitlines()
    require(len(lines) == len(here), f"something prints, among: {child.stdout[:200]!r}")
    differing = [m.name for m, one, two in zip(methods, here, lines, strict=True) if one != two]
    require(not differing, f"the answer differs in a new process for {', '.join(differing)}")


def print_answers() -> None:
    """In the new process: print the answer of each `module:method` on the command line."""
    for name in sys.argv[1:]:
        print(sample_answer(resolve_name(name)))


def sample_answer(method: Method) -> str:
    return json.dumps(detect(noisy_graph(), method, seed=SEED).communities)
