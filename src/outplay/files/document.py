"""Versioned JSON documents, written atomically."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from outplay.core.errors import InputError, Limit, quoted
from outplay.core.result import plain
from outplay.files.node import Node
from outplay.files.source import Source
from outplay.files.write import write_bytes

FORMAT = 1
NESTING = Limit("levels of nesting in a JSON file", 100)

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_BLOCK = 1 << 22


def heading(command: str, seconds: float) -> dict[str, Any]:
    """The keys that every answer in JSON starts with."""
    return {"format": FORMAT, "command": command, "seconds": round(seconds, 6)}


def document_bytes(command: str, body: Mapping[str, Any]) -> bytes:
    """A document of the current format: one line for each of its keys."""
    entries = {"format": FORMAT, "command": command} | plain(body)
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode("ascii")


def write_document(path: str | Path, command: str, body: Mapping[str, Any]) -> None:
    """Save `body`. `command` ("blotto reply") says what kind of document it is."""
    write_bytes(path, document_bytes(command, body))


def read_json(source: Source) -> Node:
    """Any JSON file."""
    text = source.text()
    NESTING.enforce(_depth(text), place=source.name)
    try:
        return Node(json.loads(text), source.name)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{source.name} is not valid JSON: {error.msg} ({place})") from None
    except ValueError:
        raise InputError(f"{source.name} holds a number with too many digits") from None


def read_document(source: Source, *commands: str) -> Node:
    """A document that outplay saved; if `commands` are given, one of those kinds."""
    document = read_json(source)
    if "format" not in document or "command" not in document:
        raise InputError(f'{source.name} was not saved by outplay: no "format" and "command"')
    version, command = document["format"].whole(1), document["command"].text()
    if version > FORMAT:
        raise InputError(f"{source.name} has format {quoted(version)}: it needs a newer outplay")
    if commands and command not in commands:
        wanted = " or ".join(map(quoted, commands))
        raise InputError(f"{source.name} was saved by {quoted(command)}, not by {wanted}")
    return document


def _depth(text: str) -> int:
    """How deep the brackets outside strings go, found without building anything."""
    if text.count("[") + text.count("{") <= NESTING.most:
        return 0
    import numpy as np

    data = text.encode("utf-8", "replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(data.translate(None, _NOT_STRUCTURE), np.uint8)
    steps = np.zeros(256, np.int8)
    steps[list(b"[{")], steps[list(b"]}")] = 1, -1
    depth = deepest = quotes = 0
    for start in range(0, len(marks), _BLOCK):
        block = marks[start : start + _BLOCK]
        in_string = (np.cumsum(block == ord('"'), dtype=np.uint8) + np.uint8(quotes)) & 1
        depths = depth + np.cumsum(np.where(in_string, 0, steps[block]), dtype=np.int32)
        depth, quotes = int(depths[-1]), int(in_string[-1])
        deepest = max(deepest, int(depths.max()))
    return deepest
