"""`@kernel`: Numba compilation on first use, cached on disk, and left out of time limits.

Nothing here changes Numba for the rest of the process.
"""

from collections.abc import Callable
from typing import Any, TypeVar, overload

from numba import config
from numba.core.registry import CPUDispatcher

from outplay.core.clock import CLOCK
from outplay.core.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """What `numba.njit` gives, with our own cache. The caller's clock waits while it compiles."""

    def __init__(self, function: Any, variables: dict[str, Any], options: dict[str, Any]) -> None:
        super().__init__(function, variables, options)
        self._cache = KernelCache(function, options)

    def compile(self, signature: Any) -> Any:
        with CLOCK.paused():
            return super().compile(signature)


class Compiler:
    """A decorator that compiles on first use. Called with options for `njit`, it gives another."""

    def __init__(self, **options: Any) -> None:
        self._options = options

    @overload
    def __call__(self, function: Function, /) -> Function: ...
    @overload
    def __call__(self, /, **options: Any) -> "Compiler": ...
    def __call__(self, function: Any = None, /, **options: Any) -> Any:
        if function is None:
            return Compiler(**self._options | options)
        return function if config.DISABLE_JIT else _Kernel(function, {}, dict(self._options))


kernel = Compiler(nopython=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
"""Compiled code, which runs without the interpreter lock."""
lean_kernel = kernel(_nrt=False)
"""A kernel that allocates nothing, and so has no reference counts for threads to fight over."""
inner_kernel = lean_kernel(no_cpython_wrapper=True)
"""A lean kernel that only other kernels may call: it compiles in half the time."""
inlined_kernel = inner_kernel(forceinline=True)
"""An inner kernel that is compiled into its callers."""
fastmath_kernel = inner_kernel(fastmath=True)
"""An inner kernel whose sums may be reordered. No bound may rest on one."""
