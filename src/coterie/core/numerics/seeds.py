"""Seeds, and the explicit random state that kernels draw from (SplitMix64)."""

from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from coterie.core.errors import InputError
from coterie.core.numerics.kernel import kernel

State: TypeAlias = NDArray[np.uint64]


def generator(seed: int, *stream: int) -> np.random.Generator:
    """A generator for a user's seed. Different `stream` numbers give independent ones."""
    if isinstance(seed, bool) or not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=stream))


def draw_seed(rng: np.random.Generator) -> int:
    """A seed for another library."""
    return int(rng.integers(1, 2**31 - 1))


def new_state(rng: np.random.Generator) -> State:
    return rng.integers(2**64, size=1, dtype=np.uint64)


def substate(state: State, *stream: int) -> State:
    """An independent state for each `stream`, whichever thread takes it. `state` is left as is."""
    for number in stream:
        state = np.array([next_bits(state + np.uint64(number))], np.uint64)
    return state


@kernel
def next_bits(state: State) -> np.uint64:
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def uniform(state: State) -> float:
    """A float in [0, 1)."""
    return float(next_bits(state) >> np.uint64(11)) * 2.0**-53


@kernel
def below(state: State, bound: int) -> int:
    """An integer in [0, bound)."""
    return int(uniform(state) * bound)


@kernel
def shuffle(state: State, values: NDArray[Any]) -> None:
    for last in range(len(values) - 1, 0, -1):
        other = below(state, last + 1)
        values[last], values[other] = values[other], values[last]
