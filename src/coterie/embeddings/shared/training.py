"""Training by Adam in JAX, on the chosen device. The data goes there once, and stays."""

from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from coterie.core.arrays import Ints
from coterie.core.numerics.device import jax, jax_arithmetic, jit_once
from coterie.core.progress import track

Loss: TypeAlias = Callable[..., Any]  # of the parameters, a batch and any constants

BATCH = 32
FEWEST_STEPS, FEWEST_EPOCHS = 400, 5
# The steps between two returns to Python, for progress and Ctrl-C.
BATCHED_CHUNK, WHOLE_GRAPH_CHUNK = 100, 10


class Schedule(NamedTuple):
    steps: int
    chunk: int = WHOLE_GRAPH_CHUNK
    batches: Iterator[Any] = repeat(())  # for each chunk, arrays with a row for each step


def in_batches(
    n_nodes: int, epochs: int | None, rng: np.random.Generator, companions: Callable[[Ints], Any]
) -> Schedule:
    """Passes over the nodes in random order. A batch is some nodes, and their `companions`."""

    def batches() -> Iterator[Any]:
        queue = np.empty(0, np.int64)
        while True:
            while len(queue) < BATCHED_CHUNK * BATCH:
                queue = np.r_[queue, rng.permutation(n_nodes)]
            taken, queue = np.split(queue, [BATCHED_CHUNK * BATCH])
            nodes = taken.reshape(BATCHED_CHUNK, BATCH).astype(np.int32)
            yield nodes, companions(nodes)

    steps = -(-(epochs or FEWEST_EPOCHS) * n_nodes // BATCH)
    return Schedule(steps if epochs else max(steps, FEWEST_STEPS), BATCHED_CHUNK, batches())


def noise_keys(rng: np.random.Generator) -> Callable[[Ints], Any]:
    """Companions for `in_batches`: a key for each node's `noise`."""
    return lambda nodes: rng.integers(2**32, size=nodes.shape, dtype=np.uint32)


def noise(keys: Any, width: int) -> Any:
    """A row of numbers in [0, 1) for each key: MurmurHash3's mix of a counter.

    It costs a small part of what `jax.random` does on a CPU, to compile and to run.
    """
    bits = keys[:, None] + np.uint32(0x9E3779B9) * jax().numpy.arange(width, dtype=np.uint32)
    bits = (bits ^ (bits >> 16)) * np.uint32(0x85EBCA6B)
    bits = (bits ^ (bits >> 13)) * np.uint32(0xC2B2AE35)
    return (bits >> 8).astype(np.float32) * 2.0**-24


def train_parameters(
    loss: Loss, parameters: Any, *constants: Any, schedule: Schedule, rate: float
) -> Any:
    """The parameters after Adam, at a rate that falls linearly to 0.

    Args:
        loss: Called as `loss(parameters, batch, *constants)`. It is compiled once for each shape
            of its arguments, so it must be the same object each time.
        parameters: Arrays, in any nest of tuples.
        *constants: Further arguments of the loss.
        schedule: The steps, and their batches.
        rate: The first rate.
    """
    steps, chunk, batches = schedule
    descend = jit_once(_descend, static_argnums=0)
    with jax_arithmetic(np.float32):
        import optax  # not before `jax()`, which guards the first import of JAX

        shapes = jax().eval_shape(optax.adam(0.0).init, parameters)
        moments = jax().tree.map(lambda each: np.zeros(each.shape, each.dtype), shapes)
        state, constants = jax().device_put(((parameters, moments), constants))
        for done in track(range(0, steps, chunk), "Training"):
            rates = rate * np.maximum(0, 1 - np.arange(done, done + chunk) / steps)
            tasks = next(batches), rates.astype(np.float32)
            # Waiting for the last chunk keeps progress truthful.
            state = descend(loss, jax().block_until_ready(state), tasks, constants)
        return jax().device_get(state[0])


def evaluate_on_device(function: Callable[..., Any], *arguments: Any) -> Any:
    """A function of arrays, run on the chosen device. The result is in NumPy."""
    with jax_arithmetic(np.float32):
        return jax().device_get(jit_once(function)(*arguments))


def _descend(loss: Loss, state: Any, tasks: Any, constants: Any) -> Any:
    import optax

    def one_step(state: Any, task: Any) -> tuple[Any, None]:
        (parameters, moments), (batch, rate) = state, task
        slopes = jax().grad(loss)(parameters, batch, *constants)
        changes, moments = optax.adam(rate).update(slopes, moments)
        return (optax.apply_updates(parameters, changes), moments), None

    return jax().lax.scan(one_step, state, tasks)[0]
