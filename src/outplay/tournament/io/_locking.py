"""Taking turns at an event's file, among programs and among the users of a shared folder."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from outplay.core.errors import InputError
from outplay.files.source import Source
from outplay.files.write import Guard

_WRITER_SECONDS = 30
_READER_SECONDS = 1


@contextmanager
def writing(path: str | Path, guard: Guard) -> Iterator[None]:
    """Keep other writers and readers out of a file that the `guard` lets us write."""
    if str(path) == "-":
        raise InputError("an event needs a file of its own, not standard input", "path")
    guard.check(path)
    with ExitStack() as held:
        try:
            held.enter_context(_lock(path, _WRITER_SECONDS))
        except Timeout:
            raise InputError(f"{path} is in use by another program; try again", "path") from None
        except OSError as error:
            cause = f"{_lock_file(path)}: {error.strerror}"
            raise InputError(f"{path} cannot be locked ({cause})", "path") from None
        yield


def read(path: str | os.PathLike[str]) -> Source:
    """Read with writers kept out, since Windows cannot replace a file that is open.

    A file is always whole, so a reader that cannot have the lock goes on without it.
    """
    with ExitStack() as held:
        with suppress(OSError):
            if os.path.isfile(path) and (sys.platform == "win32" or _lock_file(path).exists()):
                held.enter_context(_lock(path, _READER_SECONDS))
        return Source.open(path)


def _lock(path: str | os.PathLike[str], seconds: float) -> BaseFileLock:
    """The lock file stays empty, and anyone who can reach the folder may take it."""
    return FileLock(_lock_file(path), timeout=seconds, mode=0o666)


def _lock_file(path: str | os.PathLike[str]) -> Path:
    target = Path(os.path.realpath(path))
    return target.with_name(f".{target.name[:200]}.lock")
