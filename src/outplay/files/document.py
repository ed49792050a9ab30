"""Versioned JSON documents, written atomically."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from outplay.core.errors import InputError, Limit, quoted
from outplay.core.result import plain
from outplay.files.node import Node
from outplay.files.source import SAVED_BYTES, Source
from outplay.files.write import Guard, write_bytes

FORMAT = 1
NESTING = Limit("levels of nesting in a JSON file", 100)


def heading(command: str, seconds: float) -> dict[str, Any]:
    """The keys that every answer in JSON starts with."""
    return {"format": FORMAT, "command": command, "seconds": round(seconds, 6), "read": {}}


def document_bytes(command: str, body: Mapping[str, Any]) -> bytes:
    """A document of the current format: one line for each of its keys."""
    entries = {"format": FORMAT, "command": command} | plain(body)
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode("ascii")


def write_document(
    path: str | Path, command: str, body: Mapping[str, Any], guard: Guard | None = None
) -> None:
    """Save `body`. `command` ("blotto reply") says what kind of document it is."""
    data = document_bytes(command, body)
    SAVED_BYTES.enforce(len(data), place=f"{path} was not written, since it could not be opened")
    write_bytes(path, data, guard or Guard(command=command))


def read_json(source: Source) -> Node:
    """Any JSON file."""
    text = source.text()
    try:
        return Node(json.loads(text), source.name)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{source.name} is not valid JSON: {error.msg} ({place})") from None
    except RecursionError:
        raise NESTING.passed(place=source.name) from None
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
