"""The one place that writes: whole or not at all, and never over a file that matters."""

import csv
import glob
import io
import mmap
import os
import re
import stat
import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from outplay.core.errors import InputError

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[0-9]+\.?[0-9]*")
_KIND = re.compile(rb'"command"\s*:\s*"([a-z ]{1,40})"')
_LIVE_KINDS = {"tournament event": "an event", "checkpoint": "a checkpoint"}
_PICTURES = {
    ".png": rb"\A\x89PNG",
    ".jpg": rb"\A\xff\xd8\xff",
    ".jpeg": rb"\A\xff\xd8\xff",
    ".svg": rb"(?s)\A.{0,1000}<svg",
    ".pdf": rb"/Producer\s*\((Matplotlib|outplay)",  # Any other is a document.
}
_MARKED_BYTES = 1 << 20
_BUSY_SECONDS = 10


@dataclass(frozen=True)
class Guard:
    """Which existing files an output may replace.

    It may replace an earlier output of the same kind: JSON that the same `command` saved, a
    picture, or text whose start (for CSV, whose first line) matches the regular expression `mark`.
    With `replace` it may replace others too, but never one of the `inputs`, an event, a checkpoint
    or a read-only file.
    """

    mark: str | None = None
    command: str = ""
    replace: bool = False
    inputs: Collection[str | Path] = ()

    def check(self, path: str | Path) -> None:
        """Refuse a file that may not be replaced, or that could not be written."""
        check_writable(path)
        if any(same_file(path, other) for given in self.inputs for other in _parts(given)):
            raise InputError(f"{path} is an input, so it is never replaced; choose another name")
        if not os.path.exists(path):
            return
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is not an ordinary file; choose another name")
        # Those who share an event need only be able to write in its folder.
        allowed = os.access(path, os.W_OK) or self.command in _LIVE_KINDS
        if not (status.st_mode & 0o222 and allowed):
            raise InputError(f"{path} is read-only, so it is never replaced; choose another name")
        if status.st_size and not self._is_alike(path) and not self.replace:
            raise InputError(
                f"{path} exists, and is not an earlier output of this kind; "
                "choose another name, or give `replace=True`",
                "replace",
            )

    def _is_alike(self, path: str | Path) -> bool:
        """Whether the file is of the output's own kind. An event or a checkpoint is an error."""
        ending = Path(path).suffix.lower()
        try:
            with (
                open(path, "rb") as file,
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
            ):
                head = data[:_MARKED_BYTES].decode("utf-8-sig", "replace")
                kinds = _KIND.finditer(data) if head.lstrip().startswith("{") else ()
                kind = next((found[1].decode() for found in kinds), None)
                del kinds  # It would keep the map open.
                picture = ending in _PICTURES and bool(re.search(_PICTURES[ending], data))
        except OSError as error:
            raise InputError(f"{path} exists, and cannot be read: {error.strerror}") from None
        if kind in _LIVE_KINDS and kind != self.command:
            what = _LIVE_KINDS[kind]
            raise InputError(f"{path} is {what}, so it is never replaced; choose another name")
        if self.mark is None:
            return picture or kind == self.command
        if ending == ".csv":
            return bool(re.fullmatch(self.mark, head.partition("\n")[0].removesuffix("\r")))
        return bool(re.match(self.mark, head, re.DOTALL))


def _parts(path: str | Path) -> list[Path]:
    """A file, with the others that make up a Shapefile if it is one."""
    path = Path(path)
    endings = (".shx", ".dbf", ".prj", ".cpg") if path.suffix.lower() == ".shp" else ()
    return [path, *(path.with_suffix(each) for e in endings for each in (e, e.upper()))]


def same_file(path: str | Path, other: str | Path) -> bool:
    """Whether two names lead to one file, which need not exist yet."""
    with suppress(OSError):
        return os.path.samefile(path, other)
    return os.path.realpath(path) == os.path.realpath(other)


def check_writable(path: str | Path, suffixes: Sequence[str] = ()) -> None:
    """Refuse, before any long work, a file that could not be written or is of another kind."""
    path = Path(path)
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the name must end in {' or '.join(suffixes)}")
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder, not a file")
    if not os.path.isdir(path.parent):
        raise InputError(f"{path} cannot be written: there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path} cannot be written: its folder is read-only")


def make_folder(path: str | Path) -> None:
    """Make a folder, unless it is there."""
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"the folder {path} cannot be made: {error.strerror}") from None


def write_bytes(path: str | Path, data: bytes, guard: Guard | None = None) -> None:
    """Write beside the file, flush to disk, then move into its place, if the `guard` allows it."""
    (guard or Guard()).check(path)
    target = Path(os.path.realpath(path))
    stem = str(target.with_name(f".{target.name[:200]}."))
    draft = Path(f"{stem}{os.urandom(6).hex()}.part")
    try:
        with open(draft, "xb") as file:
            _copy_access(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _move(draft, target)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    # Drafts of writers that were killed. One that still lives counts as having come before us.
    for stale in glob.glob(f"{glob.escape(stem)}{'[0-9a-f]' * 12}.part"):
        with suppress(OSError):
            os.unlink(stale)


def _copy_access(target: Path, draft: Path) -> None:
    """Whoever could use the old file can use the new one."""
    with suppress(OSError):
        status = target.stat()
        draft.chmod(stat.S_IMODE(status.st_mode))
        if hasattr(os, "chown"):
            os.chown(draft, -1, status.st_gid)


def _move(draft: Path, target: Path) -> None:
    """Windows refuses while a reader has the target open, so wait for that to end."""
    end = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            return os.replace(draft, target)
        except FileNotFoundError:
            if target.exists():  # A later writer has cleared the draft away.
                return None
            raise
        except PermissionError:
            if time.monotonic() > end:
                raise
            time.sleep(0.02)


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A table for spreadsheets. Text that one would run as a formula gets a leading `'`."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    text = buffer.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")


def _cell(value: object) -> object:
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else float(value)
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return "'" + value
    return value
