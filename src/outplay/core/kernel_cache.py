"""Compiled kernels on disk. A file that is damaged, foreign or unwritable is passed over.

Numba's own cache notices a change only in the file that defines a function, not in the kernels
and constants that the file imports, and it runs damaged code unchecked. Here a module's folder
is named for the content of all its sources, and each file starts with a checksum.
"""

import hashlib
import logging
import os
import pickle
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from outplay.core.sources import source_digest

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_TOOLS = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)


class KernelCache(NullCache):  # type: ignore[misc]
    """One kernel's code: a file for each signature, set of options and processor."""

    def __init__(self, function: Callable[..., Any], options: Mapping[str, Any]) -> None:
        module, code = function.__module__, function.__code__
        # A closure's code depends on values that no source shows.
        digest = None if code.co_freevars else source_digest(module, Path(code.co_filename))
        self._stem = f"{module}-{digest}/{function.__name__}" if digest else None
        chosen = {name: sorted(to) if isinstance(to, set) else to for name, to in options.items()}
        self._identity = (self._stem, code.co_firstlineno, chosen)

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        key = self._key(signature, context.codegen())
        for path in self._paths(key):
            with suppress(OSError, pickle.UnpicklingError, ImportError, AttributeError):
                saved = path.read_bytes()
                checksum, code = saved[:_CHECKSUM_BYTES], saved[_CHECKSUM_BYTES:]
                if checksum == hashlib.sha256(key + code).digest():
                    return CompileResult._rebuild(context, *pickle.loads(code))
        _say_once("compiling code for this processor; later runs reuse it.")
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._stem is None or compiled.library.has_dynamic_globals:
            return
        key, code = self._key(signature, compiled.codegen), dumps(compiled._reduce())
        for path in self._paths(key):
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(hashlib.sha256(key + code).digest() + code)
                return
        _say_once("compiled code cannot be saved; set OUTPLAY_CACHE to a folder that can hold it.")

    def _key(self, signature: Any, codegen: Any) -> bytes:
        settings = (numba.config.BOUNDSCHECK, int(numba.config.OPT))
        types = [_describe(argument) for argument in signature]
        return repr((self._identity, types, codegen.magic_tuple(), settings, _TOOLS)).encode()

    def _paths(self, key: bytes) -> list[Path]:
        name = f"{self._stem}-{hashlib.sha256(key).hexdigest()[:16]}.bin"
        return [folder / name for folder in _folders()] if self._stem else []


def _describe(kind: Any) -> Any:
    """A Numba type in full: its name leaves out a named tuple's module and fields."""
    if isinstance(kind, numba.types.BaseNamedTuple):
        return repr(kind.instance_class), kind.fields, [_describe(part) for part in kind]
    if isinstance(kind, numba.types.BaseTuple):
        return [_describe(part) for part in kind]
    return str(kind)


def _folders() -> list[Path]:
    """Where compiled code may be kept, the best first."""
    if chosen := os.environ.get("OUTPLAY_CACHE") or os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen)]
    return [user_cache_path("outplay"), Path(__file__).parent.parent / "__pycache__"]


@cache
def _say_once(message: str) -> None:
    logging.getLogger("outplay").info(message)
