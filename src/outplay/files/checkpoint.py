"""A search's state in a file, so that a stopped proof can go on."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from outplay.core.errors import InputError
from outplay.core.result import plain
from outplay.files.document import Document, write_document
from outplay.files.write import Guard, check_writable

_COMMAND = "checkpoint"


@dataclass
class _Saved:
    problem: str
    digest: str
    state: dict[str, Any]


@dataclass(frozen=True)
class Checkpoint:
    """Give one to `Control(checkpoint=...)`. The search goes on from the file if it exists.

    A file of another problem, or one that was altered, is refused and left as it is.
    """

    path: str | Path

    def load(self, problem: Mapping[str, Any]) -> dict[str, Any] | None:
        check_writable(self.path)
        if not Path(self.path).exists():
            return None
        saved = Document.open(self.path, _COMMAND).decode(_Saved)
        Guard(command=_COMMAND).check(self.path)
        if saved.problem != _digest(problem):
            raise InputError(f"{self.path} is the checkpoint of another problem", "checkpoint")
        if saved.digest != _digest(saved.state):
            raise InputError(f"{self.path} was altered after it was saved", "checkpoint")
        return saved.state

    def save(self, problem: Mapping[str, Any], state: Mapping[str, Any]) -> None:
        saved = plain(state)
        body = {"problem": _digest(problem), "digest": _digest(saved), "state": saved}
        write_document(self.path, _COMMAND, body)


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(plain(value), sort_keys=True).encode()).hexdigest()
