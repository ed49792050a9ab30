"""Versioned JSON documents, written atomically."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from outplay.core.errors import InputError, LimitError, quoted
from outplay.core.numbers import as_fraction
from outplay.core.result import plain
from outplay.files.source import SAVED_BYTES, File, Source
from outplay.files.write import Guard, write_bytes

Shape = TypeVar("Shape")

FORMAT = 1


def document_bytes(command: str, body: Mapping[str, Any]) -> bytes:
    """A document of the current format: one line for each of its keys."""
    entries = {"format": FORMAT, "command": command} | plain(body)
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    data = ("{\n" + ",\n".join(lines) + "\n}\n").encode("ascii")
    SAVED_BYTES.enforce(len(data), place="the file was not written, since it could not be opened")
    return data


def write_document(
    path: str | Path, command: str, body: Mapping[str, Any], guard: Guard | None = None
) -> None:
    """Save `body`. `command` ("blotto reply") says what kind of document it is."""
    write_bytes(path, document_bytes(command, body), guard or Guard(command=command))


@dataclass
class _Heading:
    format: int | None = None
    command: str | None = None


@dataclass(frozen=True)
class Document:
    """A file that outplay saved. `command` says what kind it is."""

    name: str
    command: str
    text: str = field(repr=False)

    @classmethod
    def open(cls, file: File, *commands: str) -> "Document":
        """If `commands` are given, it must be of one of those kinds."""
        source = Source.of(file)
        name, text = source.name, source.text()
        first = decode_json(text, _Heading, name)
        if first.format is not None and first.format < 1:
            raise InputError(f"{name}, at format: expected int >= 1")
        if first.format is None or first.command is None:
            raise InputError(f'{name} was not saved by outplay: no "format" and "command"')
        if first.format > FORMAT:
            raise InputError(f"{name} has format {quoted(first.format)}: it needs a newer outplay")
        if commands and first.command not in commands:
            wanted = " or ".join(map(quoted, commands))
            raise InputError(f"{name} was saved by {quoted(first.command)}, not by {wanted}")
        return cls(name, first.command, text)

    def decode(self, shape: type[Shape]) -> Shape:
        """The document as a `msgspec.Struct`, or an error that names the place of a fault.

        Keys that `shape` lacks are skipped. A `Fraction` is read from a number or from "38/81".
        """
        return decode_json(self.text, shape, self.name)

    def fail(self, cause: str) -> NoReturn:
        raise InputError(f"{self.name}: {cause}")

    def array(
        self, values: Sequence[Any], shape: tuple[int | None, ...], what: str, dtype: type = float
    ) -> Any:
        """Decoded lists of numbers as a NumPy array. None in `shape` is any length."""
        import numpy as np

        try:
            found: Any = np.array(values, dtype)
        except (ValueError, OverflowError):
            self.fail(f"{what} has rows of unequal length, or a number that is too large")
        if not values and not shape[0]:
            return found.reshape([length or 0 for length in shape])
        if found.ndim != len(shape) or any(
            wanted not in (None, length) for wanted, length in zip(shape, found.shape, strict=True)
        ):
            self.fail(f"{what} has the shape {found.shape}, not {shape}".replace("None", "any"))
        return found


def decode_json(text: str, shape: type[Shape], name: str) -> Shape:
    """Any JSON as the type `shape`. `name` is what messages call the file."""
    import msgspec  # Most commands read no JSON, and start sooner without it.

    try:
        return msgspec.json.decode(text, type=shape, dec_hook=_custom)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).replace("`", "").partition(" - at $")
        place = f", at {place.lstrip('.')}" if place else ""
        raise InputError(f"{name}{place}: {cause[:1].lower()}{cause[1:200]}") from None
    except msgspec.DecodeError as error:
        cause = str(error).removeprefix("JSON is malformed: ").lower()
        if byte := re.search(r"byte (\d+)", cause):
            line = text.count("\n", 0, int(byte[1])) + 1
            cause = cause.replace(byte[0], f"line {line}")
        raise InputError(f"{name} is not valid JSON: {cause}") from None
    except RecursionError:
        raise LimitError(f"{name} has too many levels of nesting") from None


def _custom(kind: type, value: object) -> Fraction:
    if kind is not Fraction:
        raise NotImplementedError(kind)
    return as_fraction(value, "expected a number")
