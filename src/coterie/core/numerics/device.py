"""Where dense work is done: on the CPU, or on a GPU through JAX, which is imported on first use.

Formulas are written once, for NumPy's arrays and JAX's alike. An augmented assignment such as
`matrix *= 2` suits both, and the helpers here cover what does not.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import numpy as np

from coterie.core.arrays import Floats
from coterie.core.errors import InputError, MethodError, MissingExtraError, TooLargeError
from coterie.core.numerics.threads import parallel_map

DEVICES = ("cpu", "gpu")
GPU_PLATFORM = "gpu"  # JAX's name for it. With "cpu", the same code runs on any machine.
EXTRAS = {"neural": ("jax", "optax")}
MEMORY_SHARE_SETTINGS = ("XLA_CLIENT_MEM_FRACTION", "XLA_PYTHON_CLIENT_MEM_FRACTION")
BLOCK_ROWS = 256
PIECE_BYTES = 2**24

_device: ContextVar[str] = ContextVar("device", default="cpu")


def has_extra(extra: str) -> bool:
    """Whether an extra is installed, found without importing it."""
    return all(find_spec(module) for module in EXTRAS.get(extra, ()))


def require_extra(extra: str, user: str) -> None:
    if not has_extra(extra):
        raise MissingExtraError(
            f"{user} needs {' and '.join(EXTRAS[extra])}, from the extra {extra!r}. In Coterie's "
            f'checkout, run: pip install ".[{extra}]"'
        )


@cache
def jax() -> ModuleType:
    # Left alone, JAX takes three quarters of a card at its first use, even for work on the CPU.
    if not any(name in os.environ for name in MEMORY_SHARE_SETTINGS):
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    # Importing JAX draws from NumPy's global generator, which is the user's.
    state = np.random.get_state()  # noqa: NPY002
    import jax

    np.random.set_state(state)  # noqa: NPY002
    return jax


@cache
def jit_once(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """`jax.jit`, once for each function."""
    return jax().jit(function, **options)


def require_device(device: str, user: str, uses_gpu: bool) -> None:
    """Refuse a device that is unknown, of no use to the method, or not there."""
    if not isinstance(device, str) or device not in DEVICES:
        raise InputError(f"device must be 'cpu' or 'gpu', not {device!r}.")
    if device == "gpu" and not uses_gpu:
        raise MethodError(
            f"{user} has no stage that runs on a GPU. Leave out device, or use a neural method "
            "or a pipeline on a similarity, dngr or sdne."
        )
    if device == "gpu":
        require_extra("neural", "device='gpu'")
        _jax_device(device)


@contextmanager
def computing_on(device: str) -> Iterator[None]:
    """Choose a device that `require_device` has passed, for this thread's work."""
    token = _device.set(device)
    try:
        if device == "cpu":
            yield
        else:
            with jax_arithmetic(np.float64):
                yield
    finally:
        _device.reset(token)


@contextmanager
def jax_arithmetic(dtype: type) -> Iterator[None]:
    """Make JAX work on the chosen device, in full precision, whatever its own settings are."""
    with (
        jax().default_device(_jax_device(_device.get())),
        jax().enable_x64(dtype is np.float64),
        jax().default_matmul_precision("highest"),  # by default a GPU keeps 10 bits of float32
    ):
        try:
            yield
        except (jax().errors.JaxRuntimeError, ValueError) as error:  # which one depends on the call
            if "RESOURCE_EXHAUSTED" not in str(error):
                raise
            raise TooLargeError(
                f"The {_device.get().upper()} ran out of memory. Use the default method, nested."
            ) from error


def on_gpu() -> bool:
    return _device.get() == "gpu"


def on_device(array: Any) -> Any:
    return jax().numpy.asarray(array) if on_gpu() else array


def on_host(array: Any) -> Floats:
    """The array in NumPy. A large one comes in pieces, as one thread cannot keep up with a GPU."""
    if isinstance(array, np.ndarray):
        return array
    if array.nbytes <= PIECE_BYTES:
        return np.array(array)
    result, rows = np.empty(array.shape, array.dtype), -(-len(array) * PIECE_BYTES // array.nbytes)

    def fetch(start: int) -> None:
        with jax().enable_x64(True):  # each thread has its own settings
            result[start : start + rows] = jax().lax.dynamic_slice_in_dim(array, start, rows)

    parallel_map(fetch, [*range(0, len(array) - rows, rows)])
    fetch(len(array) - rows)
    return result


def assign_at(array: Any, index: Any, values: Any) -> Any:
    """The array after `array[index] = values`."""
    if not isinstance(array, np.ndarray):
        return array.at[index].set(values)
    array[index] = values
    return array


def entrywise(formula: Callable[[Any, Any, Any], Any], matrix: Any, per_node: Any) -> Any:
    """`formula(entries, their rows' values, their columns' values)`, in the matrix's own memory."""
    if not isinstance(matrix, np.ndarray):
        return jit_once(formula, donate_argnums=0)(matrix, per_node[:, None], per_node)
    for start in range(0, len(matrix), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        matrix[rows] = formula(matrix[rows], per_node[rows, None], per_node)
    return matrix


def namespace(array: Any) -> ModuleType:
    """NumPy or jax.numpy, whichever the array belongs to."""
    return array.__array_namespace__()


def _jax_device(device: str) -> Any:
    try:
        return jax().devices(GPU_PLATFORM if device == "gpu" else "cpu")[0]
    except RuntimeError as error:
        if device == "cpu":
            raise
        raise InputError(
            "JAX finds no GPU on this machine. Leave out device, or with an NVIDIA card run: "
            'pip install "jax[cuda13]"'
        ) from error
