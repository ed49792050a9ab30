"""`@kernel`: Numba compilation, cached in a folder of the user's own.

Numba's cache notices a change only in the file that defines a function, not in the kernels
and constants that the file imports. So each module's code is kept in a folder named for a
digest of its source and of the sources that it imports from its own package. The folder is
outside the installed package, which may be read-only.
"""

import hashlib
import os
import re
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, overload

import numba
from numba.core import event
from platformdirs import user_cache_path

from outplay.core.clock import CLOCK

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parent.parent
_SHARED = (_ROOT / "core" / "bits.py", _ROOT / "core" / "jit.py")
_IMPORT = re.compile(r"^from outplay\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_SETTING_FOLDER = threading.Lock()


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
        folder = _module_folder(Path(function.__code__.co_filename))
        with _SETTING_FOLDER:
            before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
            try:
                return numba.njit(cache=folder is not None, **self._options)(function)
            finally:
                numba.config.CACHE_DIR = before


kernel = Compiler(nogil=True, error_model="numpy", no_cfunc_wrapper=True)
"""Compiled code, which runs without the interpreter lock."""
lean_kernel = kernel(_nrt=False)
"""A kernel that allocates nothing, and so has no reference counts for threads to fight over."""
inner_kernel = lean_kernel(no_cpython_wrapper=True)
"""A lean kernel that only other kernels may call: it compiles in half the time."""
inlined_kernel = inner_kernel(forceinline=True)
"""An inner kernel that is compiled into its callers."""
loose_kernel = inner_kernel(fastmath=True)
"""An inner kernel whose sums may be reordered. No bound may rest on one."""


@cache
def cache_folder() -> Path | None:
    """Where compiled code is kept: `OUTPLAY_CACHE`, or the user's cache folder, if writable."""
    chosen = os.environ.get("OUTPLAY_CACHE") or os.environ.get("NUMBA_CACHE_DIR")
    for folder in (Path(chosen or user_cache_path("outplay")), _ROOT / "__pycache__"):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    return None


@cache
def _module_folder(module: Path) -> Path | None:
    root = cache_folder()
    if root is None or not module.is_file():
        return None
    digest = hashlib.sha256()
    for source in sorted(_sources(module, set())):
        digest.update(source.read_bytes())
    return root / f"{module.parent.name}.{module.stem}-{digest.hexdigest()[:16]}"


def _sources(module: Path, found: set[Path]) -> set[Path]:
    """`module`, and all that it imports from its own package or from the shared modules."""
    found.add(module)
    for package, names in _IMPORT.findall(module.read_text(encoding="utf-8")):
        path = _ROOT.joinpath(*package.split("."))
        for stem in (path, *(path / name for name in re.findall(r"\w+", names))):
            source = stem.with_suffix(".py")
            near = source.parent == module.parent or source in _SHARED
            if near and source not in found and source.is_file():
                _sources(source, found)
    return found


class _Loading(event.Listener):  # type: ignore[misc]
    """Stops the clock while Numba compiles code or loads it from the cache."""

    def on_start(self, _: Any) -> None:
        CLOCK.pause()

    def on_end(self, _: Any) -> None:
        CLOCK.resume()


class _Compiling(event.Listener):  # type: ignore[misc]
    """Says, once, why the first run is slow."""

    said = False

    def on_start(self, compiling: Any) -> None:
        ours = compiling.data["dispatcher"].py_func.__module__.startswith("outplay.")
        if ours and not self.said:
            self.said = True
            after = "later runs reuse it" if cache_folder() else "set OUTPLAY_CACHE to keep it"
            print(f"outplay: compiling code for this processor; {after}.", file=sys.stderr)

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:compiler_lock", _Loading())
event.register("numba:compile", _Compiling())
