"""A file's name and bytes, wherever they came from, and the text that they hold."""

import codecs
import re
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from outplay.core.errors import InputError, Limit, quoted

FILE_BYTES = Limit("bytes in a file", 100_000_000)
SAVED_BYTES = Limit("bytes in a JSON file that outplay saves", 1_000_000_000)

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAVED = re.compile(rb'\{\s*"format": \d+,\s*"command": "')
_ASCII_KEPT = ("utf-8", "ascii", "cp125", "iso8859")
_SAMPLE_BYTES = 1 << 16
_BLOCK_BYTES = 1 << 20
_CONTROL_CODES = bytes([*range(8), *range(14, 26), 28, 29, 30])


@dataclass(frozen=True)
class Source:
    """`name` is what messages call it."""

    name: str
    data: bytes = field(repr=False)
    encoding: str | None = None

    @classmethod
    def open(cls, path: str | Path, encoding: str | None = None) -> "Source":
        """The file at `path`; `-` is standard input."""
        name = "standard input" if str(path) == "-" else str(path)
        try:
            if str(path) == "-":
                data = _read(sys.stdin.buffer, name, size=0)
            elif Path(path).is_dir():
                raise InputError(f"{name} is a folder, not a file")
            else:
                with open(path, "rb") as file:
                    data = _read(file, name, size=Path(path).stat().st_size)
        except FileNotFoundError:
            raise InputError(f"{name}: there is no such file") from None
        except OSError as error:
            raise InputError(f"{name} cannot be read: {error.strerror}") from None
        if not data:
            raise InputError(f"{name} is empty")
        return cls(name, data, encoding)

    @classmethod
    def from_text(cls, text: str, name: str = "the text") -> "Source":
        """Text that was typed or pasted."""
        return cls(name, text.encode("utf-8", "replace"), "utf-8")

    @property
    def is_workbook(self) -> bool:
        """Whether this is packed as spreadsheets are (xlsx, ods or xls)."""
        return self.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    @property
    def is_json(self) -> bool:
        """Whether the text starts as a JSON object does, in any encoding."""
        return self.data[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n").startswith(b"{")

    def text(self) -> str:
        """The text, with `\\n` between lines and no byte-order mark."""
        with self._decoding() as encoding:
            text = self.data.decode(encoding)
        if "\0" in text:
            raise InputError(f"{self.name} is not a text file")
        text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\r\n", "\n")
        if not text or text.isspace():
            raise InputError(f"{self.name} is empty")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def blocks(self) -> Iterator[bytes]:
        """The text in parts, to size it up by. Only its ASCII characters are sure to be there."""
        with self._decoding() as encoding:
            if codecs.lookup(encoding).name.startswith(_ASCII_KEPT):
                yield from _parts(self.data)
            else:
                yield from (
                    text.encode("ascii", "replace") for text in _decoded(self.data, encoding)
                )

    def head(self) -> "Source":
        """The first million bytes or so, in whole lines and whole quotes if that can be."""
        if len(self.data) <= _BLOCK_BYTES:
            return self
        with self._decoding() as encoding:
            text = next(_decoded(self.data, encoding))
        end = max(text.rfind("\n"), text.rfind("\r"))
        opened = text.rfind('"', 0, end)
        if text.count('"', 0, end) % 2 and opened > end / 2:  # A cell goes on over that line's end.
            end = max(text.rfind("\n", 0, opened), text.rfind("\r", 0, opened))
        return Source.from_text(text[:end] if text[: max(end, 0)].strip() else text, self.name)

    @contextmanager
    def _decoding(self) -> Iterator[str]:
        encoding = self.encoding or self._encoding
        try:
            unmarked = not self.data.startswith(tuple(mark for mark, _ in _MARKS))
            ordered = {"utf-16": "utf-16-le", "utf-32": "utf-32-le"} if unmarked else {}
            yield ordered.get(codecs.lookup(encoding).name, encoding)
        except LookupError:
            raise InputError(f"{quoted(encoding)} is not a known encoding", "encoding") from None
        except UnicodeError:
            raise InputError(
                f"{self.name} is not text in {encoding}; name its encoding with --encoding"
            ) from None

    @cached_property
    def _encoding(self) -> str:
        for mark, encoding in _MARKS:
            if self.data.startswith(mark):
                return encoding
        sample = self.data[:_SAMPLE_BYTES]
        for zeros, others, encoding in ((1, 0, "utf-16-le"), (0, 1, "utf-16-be")):
            if sample[zeros::2].count(0) > len(sample) / 4 + sample[others::2].count(0):
                return encoding
        if len(sample) - len(sample.translate(None, _CONTROL_CODES)) > len(sample) / 50:
            raise InputError(f"{self.name} is not a text file")
        try:
            deque(() if self.data.isascii() else _decoded(self.data, "utf-8"), maxlen=0)
        except UnicodeDecodeError:
            return _legacy_encoding(self.data)
        return "utf-8"


def _read(file: BinaryIO, name: str, size: int) -> bytes:
    """All of a file whose `size` is known, or is 0. What outplay saved has a limit of its own."""
    start = file.read(64)
    limit = SAVED_BYTES if _SAVED.match(start) else FILE_BYTES
    limit.enforce(size, place=name)
    if size:
        file.seek(0)
        return file.read(size)
    parts = [start]
    while parts[-1]:
        parts.append(file.read(_BLOCK_BYTES))
        if sum(map(len, parts)) > limit.most:
            raise limit.passed(place=name)
    return b"".join(parts)


def _decoded(data: bytes, encoding: str) -> Iterator[str]:
    bytes(4).decode(encoding, "ignore")  # Refuses codecs that give no text.
    return codecs.iterdecode(_parts(data), encoding)


def _parts(data: bytes) -> Iterator[bytes]:
    return (data[start : start + _BLOCK_BYTES] for start in range(0, len(data), _BLOCK_BYTES))


def _legacy_encoding(data: bytes) -> str:
    """Windows-1252, unless runs of high bytes show an alphabet that is not Latin."""
    from charset_normalizer import from_bytes

    runs = re.findall(rb"[\x80-\xff]+", data[: 16 * _SAMPLE_BYTES])
    in_long_runs = sum(len(run) for run in runs if len(run) > 2)
    undefined = re.search(rb"[\x81\x8d\x8f\x90\x9d]", data)
    if not undefined and 2 * in_long_runs <= sum(map(len, runs)):
        return "cp1252"
    best = from_bytes(data[: 16 * _SAMPLE_BYTES].rpartition(b"\n")[0] or data).best()
    return "latin-1" if best is None else best.encoding
