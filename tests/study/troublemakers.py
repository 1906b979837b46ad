"""Plug-in methods that misbehave, for worker processes to find."""

import ctypes
import os
import signal
import sys
import time
from pathlib import Path

import numba
import numpy as np

from coterie.core.method import algorithm
from coterie.core.parameter import Parameter

NAMES = (
    "dawdler",
    "fickle",
    "hog",
    "latecomer",
    "quitter",
    "segfault",
    "sleeper",
    "stumbler",
    "survivor",
    "thrower",
)


def plug_in(**parameters):
    return algorithm(
        family="tests", output="partition", weighted=True, citation="-", parameters=parameters
    )


def together(adjacency):
    return np.zeros(adjacency.shape[0], int)


@plug_in(pause=Parameter(float, "seconds", default=0.0))
def dawdler(adjacency, rng, pause):
    """Sleeps in C while it holds the GIL, and then answers at random."""
    ctypes.PyDLL(None).usleep(int(pause * 1e6))
    return rng.integers(3, size=adjacency.shape[0])


@plug_in()
def fickle(adjacency):
    """Brief, but fatal on a graph of three nodes."""
    if adjacency.shape[0] == 3:
        os._exit(7)
    return together(adjacency)


@plug_in()
def hog(adjacency):
    held = []
    while len(held) < 40:
        held.append(np.ones(10**6))
        time.sleep(0.02)
    return together(adjacency)


@numba.njit
def _three():
    return np.arange(3).sum()


@plug_in()
def latecomer(adjacency):
    """Spends its time on an import and a compilation."""
    import slow_module  # noqa: F401

    return together(adjacency) + _three()


@plug_in()
def quitter(adjacency):
    sys.exit(3)


@plug_in()
def segfault(adjacency):
    os.kill(os.getpid(), signal.SIGSEGV)


@plug_in()
def sleeper(adjacency):
    time.sleep(600)


@plug_in()
def stumbler(adjacency):
    """Fails until a file exists."""
    Path(__file__).with_name("mended").read_text()
    return together(adjacency)


@plug_in()
def survivor(adjacency):
    """Is killed once on the karate club, as if from outside."""
    if adjacency.shape[0] == 34 and not (mark := Path(__file__).with_name("killed")).exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return together(adjacency)


@plug_in()
def thrower(adjacency):
    raise ValueError("=1+1\nis <b>wrong</b>")
