"""The clock behind `seconds`, which leaves out start-up."""

import builtins
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from outplay.core.clock import CLOCK, Clock


@contextmanager
def clock_without_imports() -> Iterator[Clock]:
    """Libraries load when first needed, deep inside a command, but that is still start-up.

    Python has no event for the end of an import, so the `import` statement's own hook is used.
    """
    clock, load = Clock(CLOCK.now), builtins.__import__

    def untimed(*arguments: Any, **keywords: Any) -> Any:
        clock.pause()
        try:
            return load(*arguments, **keywords)
        finally:
            clock.resume()

    builtins.__import__ = untimed
    try:
        yield clock
    finally:
        builtins.__import__ = load
