"""How the kernel is compiled. All that leans on Numba's internals is here, and is for speed."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def inner(function: Function) -> Function:
    """Compile a helper that allocates nothing, and so can skip reference counting."""
    return cast(Function, numba.njit(error_model="numpy", _nrt=False, forceinline=True)(function))


def compiled(function: Function) -> Function:
    """Compile a loop that Python calls, to run without the GIL, and keep it on disk."""
    jit = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # where no folder can be written, each process compiles anew
        jit.enable_caching()
    return cast(Function, jit)


def _prefetch(_context: Any, array: Any, index: Any) -> Any:
    """`prefetch(array, index)` asks the processor for that memory, and does not wait for it."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        call = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_read, keep_close, is_data = word(0), word(3), word(1)
        builder.call(call, [address, to_read, keep_close, is_data])

    return numba.void(array, index), generate


prefetch = intrinsic(_prefetch)
