"""The one folder that the workbench reads and writes."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from outplay import InputError
from outplay.io import make_folder
from outplay.text import quoted

_NAME = re.compile(r"\w[\w .()-]{0,99}")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Folder:
    """It need not exist until something is saved in it."""

    path: Path

    def file(self, name: str, field: str | None = None) -> Path:
        """The path of a file directly inside. Any name or link that leads elsewhere is refused."""
        if not _is_plain(name):
            raise InputError(
                f"{quoted(name)} cannot name a file: use up to 100 letters, digits, spaces, - or _",
                field,
            )
        if os.path.islink(self.path / name):
            raise InputError(f"{name} is a link, and the workbench follows none", field)
        return self.path / name

    def files(self, suffix: str) -> list[Path]:
        """The files with that ending, newest first."""
        try:
            with os.scandir(self.path) as entries:
                changed = {
                    self.path / entry.name: entry.stat().st_mtime
                    for entry in entries
                    if entry.name.endswith(suffix)
                    and _is_plain(entry.name)
                    and entry.is_file(follow_symlinks=False)
                }
        except OSError:
            return []
        return sorted(changed, key=changed.__getitem__, reverse=True)

    def create(self) -> None:
        make_folder(self.path)


def _is_plain(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and not _DEVICE.fullmatch(name) and len(name.encode()) < 200
