"""The one way in which hot loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from coterie.core.numerics.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel_with(**options: Any) -> Callable[[Function], Function]:
    """Like `kernel`, with further numba options."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}

    def compiled(function: Function) -> Any:
        dispatcher = numba.njit(**options)(function)
        # Where no folder is writable, each process compiles for itself.
        with suppress(RuntimeError):
            dispatcher._cache = KernelCache(function)
        return dispatcher

    return compiled


def kernel(function: Function) -> Function:
    """Compile on first call, cache on disk, and release the GIL. Division by zero gives inf."""
    return kernel_with()(function)


@intrinsic
def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        builder.call(function, [address, word(0), word(3), word(1)])  # read, keep, data

    return numba.void(array, numba.intp), generate


# In a kernel, `prefetch(array, index)` asks for an element that will soon be read. It never faults.
prefetch = cast(Callable[[Any, Any], None], _prefetch)
