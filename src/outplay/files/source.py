"""A file's name and bytes, wherever they came from, and the text that they hold."""

import codecs
import io
import os
import re
import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeAlias

import webencodings

from outplay.core.errors import AmbiguousError, Choice, InputError, Limit, quoted

FILE_BYTES = Limit("bytes in a file", 100_000_000)
SAVED_BYTES = Limit("bytes in a JSON file that outplay saves", 1_000_000_000)

_SAVED = re.compile(rb'\{\s*"format": \d+,\s*"command": "')
_PACKED = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "macintosh", "cp932", "gb18030")
_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class Source:
    """A file, with what its user knows of it. Readers take one in place of a path.

    `name` is what messages call it. `encoding` is needed for text that is not Unicode. `sheet`,
    `separator` and `decimal` are needed only where the file leaves them in doubt.
    """

    name: str
    data: bytes = field(repr=False)
    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    path: Path | None = None

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str],
        encoding: str | None = None,
        *,
        sheet: str | None = None,
        separator: str | None = None,
        decimal: str | None = None,
    ) -> "Source":
        """The file at `path`. `-` is standard input, and `FILE#NAME` one sheet of a workbook."""
        name = "standard input" if os.fspath(path) == "-" else os.fspath(path)
        file, part = _split(os.fspath(path))
        try:
            if file == "-":
                file, data = "/dev/stdin", _read(sys.stdin.buffer, name, size=0)
            elif os.path.isdir(file):
                raise InputError(f"{name} is a folder, not a file")
            else:
                with open(file, "rb") as stream:
                    data = _read(stream, name, size=os.path.getsize(file))
        except FileNotFoundError:
            raise InputError(f"{name}: there is no such file") from None
        except OSError as error:
            raise InputError(f"{name} cannot be read: {error.strerror}") from None
        if not data:
            raise InputError(f"{name} is empty")
        if part and not data.startswith((*_PACKED, b"SQLite")):
            raise InputError(f"{file} has no sheets or layers, so no {quoted(part)}")
        return cls(name, data, encoding, part or sheet, separator, decimal, Path(file).absolute())

    @classmethod
    def from_text(cls, text: str, name: str = "the text") -> "Source":
        """Text that was typed or pasted."""
        return cls(name, text.encode("utf-8", "replace"))

    @classmethod
    def of(cls, file: "File") -> "Source":
        """A source as it is, or the file at a path."""
        return file if isinstance(file, Source) else cls.open(file)

    @property
    def is_workbook(self) -> bool:
        """Whether this is packed as spreadsheets are (xlsx, ods or xls)."""
        return self.data.startswith(_PACKED)

    @property
    def is_json(self) -> bool:
        """Whether the text starts as a JSON object does, in any encoding."""
        return self.data[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n").startswith(b"{")

    def text(self) -> str:
        """The text, by its byte-order mark, else by `encoding`, else as UTF-8; lines end in LF."""
        return self.utf8().decode()

    def utf8(self) -> bytes:
        """The same as UTF-8. With one emoji in it, a `str` would take four times the room."""
        encoding, decoded = self.encoding or "utf-8", io.BytesIO()
        blocks = iter(partial(io.BytesIO(self.data).read, _BLOCK_BYTES), b"")
        try:
            codec = webencodings.Encoding(encoding, codecs.lookup(encoding))
            for text in webencodings.iter_decode(blocks, codec, "strict")[0]:
                decoded.write(text.encode())
        except UnicodeDecodeError as error:
            raise self._undecodable(error, decoded.getvalue().count(b"\n")) from None
        except Exception:  # Python's codecs include some that give no text, and fail in any way.
            cause = f"{quoted(encoding)} is not a known encoding, or not that of {self.name}"
            raise InputError(cause, "encoding") from None
        data = decoded.getvalue().removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a")
        decoded.close()
        if b"\0" in data:
            raise self._not_text()
        if not data or data.isspace():
            raise InputError(f"{self.name} is empty")
        for ending in (b"\r\r\n", b"\r\n", b"\r") if b"\r" in data else ():
            data = data.replace(ending, b"\n")
        return data

    def _undecodable(self, error: UnicodeDecodeError, lines_above: int) -> InputError:
        data, at = bytes(error.object), error.start
        if b"\0" in data[:4096]:
            return self._not_text()
        number = lines_above + max(data.count(b"\n", 0, at), data.count(b"\r", 0, at)) + 1
        before = re.split(rb"[\r\n]", data[max(at - 60, 0) : at])[-1]
        line = before + data[at : at + 60].splitlines()[0]
        return AmbiguousError(
            f"{self.name} is not {self.encoding or 'Unicode'} text: line {number} has "
            f"{quoted(line.decode('utf-8', 'replace'), 120)}; give its code page, as with "
            '`encoding="cp1252"` (Western European; cp1250 is Central European, cp1251 Cyrillic), '
            'or save it as "CSV UTF-8"',
            "encoding",
            [Choice(page, (line.decode(page, "replace"),)) for page in _CODE_PAGES],
        )

    def _not_text(self) -> InputError:
        advice = 'if it is UTF-16 with no byte-order mark, give `encoding="utf-16-le"`'
        return InputError(f"{self.name} is not a text file; {advice}")


File: TypeAlias = str | os.PathLike[str] | Source
"""What a reader takes."""


def _split(name: str) -> tuple[str, str]:
    """The file and the sheet in `FILE#NAME`. Either may have a # of its own."""
    if not os.path.exists(name):
        for mark in re.finditer("#", name):
            if os.path.isfile(name[: mark.start()]):
                return name[: mark.start()], name[mark.end() :]
    return name, ""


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
