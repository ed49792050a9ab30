"""The one folder that the workbench reads and writes."""

import os
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from outplay import InputError
from outplay.io import make_folder
from outplay.text import quoted

_MOST_BYTES = 199
_RESERVED = {mark: f"%{ord(mark):02X}" for mark in '/\\:*?"<>|'}  # By some file system.
_UNPRINTABLE = ("Cc", "Cs", "Zl", "Zp")
_PATH = re.compile(r"^([/\\]|[a-zA-Z]:[/\\])|[/\\]\.\.[/\\]")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Folder:
    """It need not exist until something is saved in it."""

    path: Path

    def file(self, name: str, field: str | None = None) -> Path:
        """The path of a file directly inside. Any name or link that leads elsewhere is refused."""
        if fault := _fault(name):
            raise InputError(f"{quoted(name)} cannot name a file: {fault}", field)
        if os.path.islink(self.path / name):
            raise InputError(f"{name} is a link, and the workbench follows none", field)
        return self.path / name

    def titled(self, title: str, suffix: str, field: str) -> Path:
        """The file for a title, or for a file's name: `Cup 2026/27` is `Cup 2026%2F27.json`."""
        title = title.strip().removesuffix(suffix)
        name = title.translate(str.maketrans(_RESERVED)) + suffix
        if fault := "it is a path" if _PATH.search(title) else _fault(title and name):
            raise InputError(f"{quoted(title)} cannot name a file: {fault}", field)
        return self.file(name, field)

    def files(self, suffix: str) -> list[Path]:
        """The files with that ending, newest first."""
        try:
            with os.scandir(self.path) as entries:
                changed = {
                    self.path / entry.name: entry.stat().st_mtime
                    for entry in entries
                    if entry.name.endswith(suffix)
                    and not _fault(entry.name)
                    and entry.is_file(follow_symlinks=False)
                }
        except OSError:
            return []
        return sorted(changed, key=changed.__getitem__, reverse=True)

    def create(self) -> None:
        make_folder(self.path)


def title_of(path: Path) -> str:
    """The title that `Folder.titled` gives this file for."""
    title = path.stem
    for mark, code in _RESERVED.items():
        title = title.replace(code, mark)
    return title


def _fault(name: str) -> str | None:
    """Why this is not the name of a plain file on every system."""
    if not name:
        return "it is empty"
    if name[0] in ". " or name[-1] in ". ":
        return "it starts or ends with a dot or a space"
    for mark in name:
        if mark in _RESERVED or unicodedata.category(mark) in _UNPRINTABLE:
            return f"it holds {mark!r}"
    if _DEVICE.fullmatch(name):
        return "Windows keeps that name for a device"
    return "it is too long" if len(name.encode()) > _MOST_BYTES else None
