"""Cutting text into cells: finding its separator, and honouring its quotes."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, NoReturn

from outplay.core.errors import AmbiguousError, Choice, InputError, quoted
from outplay.files.cells import CELLS, COLUMNS, ROWS, Cells, gather, is_numberish
from outplay.files.decimals import readings
from outplay.files.source import Source

_UNCUT = "\x1f"  # A separator that no text holds: every line is one cell.
_NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "none": _UNCUT}
_BY_PREFERENCE = "\t;|,"
_LONGEST_CELL = 10_000_000  # A census tract in WKT is longer than `csv` allows by default.
_SAMPLE_ROWS = 300
_SAMPLE_BYTES = 1 << 20
_DECLARED = re.compile(rb'"?sep=(.)"?\n', re.IGNORECASE)
_RULE = re.compile(rb"^[ |:+]*[-=]{3}[-= |:+]*$", re.MULTILINE)
_FENCE = re.compile(rb"^```\w*$", re.MULTILINE)
_AS_TEXT = re.compile(r'="(.*)"')


class Delimited:
    """CSV, TSV or pasted text. `lone`: it may well be a single column."""

    def __init__(self, source: Source, lone: bool) -> None:
        self._name = source.name
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        data = source.utf8().replace("\xa0".encode(), b" ")
        self.lines = data.count(b"\n") + (not data.endswith(b"\n"))
        ROWS.enforce(self.lines, place=source.name)
        data = _FENCE.sub(b"", data) if b"`" in data else data
        separator = source.separator
        if declared := _DECLARED.match(data):
            separator, data = separator or declared[1].decode(), data[declared.end() :]
        if not separator:
            sample = data[:_SAMPLE_BYTES].decode("utf-8", "ignore")
            separator = _find_separator(sample, source, lone)
        self._separator = _NAMED.get(separator.lower(), separator)
        if len(self._separator) != 1 or self._separator in '"\r\n':
            raise InputError(
                f"separator must be one character, tab, space or none, not {quoted(separator)}",
                "separator",
            )
        if self._separator != " ":
            cuts = data.count(self._separator.encode("utf-8", "replace"))
            COLUMNS.enforce(cuts // self.lines, place=source.name)
            CELLS.enforce(cuts, place=source.name)
        self._data = _RULE.sub(b"", data) if self._separator in "| " else data

    def cells(self, most_rows: int | None = None) -> Cells:
        with self._records() as records:
            cells = gather(islice(records, most_rows), self._separator, self._name)
        if b'"' in self._data and b'="' in self._data:
            for column in cells.columns:
                column[:] = (m[1] if (m := _AS_TEXT.fullmatch(cell)) else cell for cell in column)
        return cells

    def count_rows(self) -> int:
        """The rows that are not empty, counted without holding them."""
        with self._records() as records:
            return sum(map(any, records))

    @contextmanager
    def _records(self) -> Iterator[Iterator[list[str]]]:
        if self._separator == " ":
            yield _spaced(self._data.decode())
            return
        lines = io.TextIOWrapper(io.BytesIO(self._data), "utf-8")
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True)
        try:
            yield self._despite_quotes(reader) if b'"' in self._data else reader
        except csv.Error:
            self._fail(reader.line_num, "a cell is too long")

    def _despite_quotes(self, reader: Any) -> Iterator[list[str]]:
        """A quote in the wrong place is harmless within a line; across lines it swallows rows."""
        row, split = 0, None
        while True:
            first_line = reader.line_num
            try:
                for record in reader:
                    row, first_line = row + 1, reader.line_num
                    yield record
                return
            except csv.Error as error:
                row += 1
                if "limit" in str(error):
                    self._fail(row, "a cell is too long")
                if reader.line_num > first_line + 1 or "expected after" not in str(error):
                    self._fail(row, "a quote is not closed")
                split = split or self._data.split(b"\n")
                yield split[first_line].decode().split(self._separator)

    def _fail(self, row: int, cause: str) -> NoReturn:
        raise InputError(f"{self._name}, row {row}: {cause}") from None


def _spaced(text: str) -> Iterator[list[str]]:
    """Columns set apart by spaces. Where two or more are used, a single one is part of a cell."""
    sample = [line.strip() for line in text[:_SAMPLE_BYTES].split("\n")[:_SAMPLE_ROWS]]
    width = Counter(len(line.split()) for line in sample if line).most_common(1) or [(1, 0)]
    for line in io.StringIO(text):
        wide = re.split(r"\s{2,}", line.strip(), maxsplit=COLUMNS.most)
        words = line.split(maxsplit=COLUMNS.most)
        aligned = len(wide) > 1 and not all(map(is_numberish, words))
        yield wide if aligned and len(words) != width[0][0] else words


def _find_separator(sample: str, source: Source, lone: bool) -> str:
    lines = [line.strip() for line in sample.split("\n")[:_SAMPLE_ROWS] if line.strip()]
    fits = {separator: _fit(sample, separator) for separator in _BY_PREFERENCE}
    best = max(fits, key=lambda separator: fits[separator])
    if best == "," and lone and _commas_are_in_numbers(lines, source):
        return _UNCUT
    if fits[best] > (1 if lone else 0.5):
        return best
    numbers = [line for line in lines if line[0] != '"' and is_numberish(line.split()[-1])]
    spaced = [line for line in numbers if " " in line and not (lone and readings(line))]
    if lone and not any(map(is_numberish, (line.split()[0] for line in spaced))):
        spaced = [line for line in spaced if "  " in line]
    return " " if 2 * len(spaced) > max(len(numbers), len(lines) / 2) else _UNCUT


def _fit(sample: str, separator: str) -> float:
    """The share of rows that `separator` cuts, plus the share that it cuts to the usual width."""
    widths = []
    reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):
        for record in islice(filter(None, reader), _SAMPLE_ROWS):
            widths.append(len(record))
    cut = Counter(width for width in widths if width > 1)
    return (cut.total() + max(cut.values())) / len(widths) if cut else 0


def _commas_are_in_numbers(lines: list[str], source: Source) -> bool:
    """Whether a list such as `33,5` and `1,000,000` is one column of numbers."""
    with_comma = [line for line in lines if "," in line]
    numbers = [line for line in with_comma if readings(line)]
    if not numbers:
        return False
    first = lines.index(numbers[0])
    if first > 0 and "," in lines[first - 1]:
        return False
    if len(with_comma) < len(lines):
        return 2 * len(numbers) >= len(with_comma)
    if len(numbers) < len(lines):
        return False
    if source.decimal or any(line.count(",") > 1 for line in lines):
        return True
    raise AmbiguousError(
        f"{source.name}: {quoted(lines[0])} could be one number or two columns; "
        'settle it with `decimal=","` or `separator=","`',
        "separator",
        [Choice("none", (lines[0],)), Choice(",", tuple(lines[0].split(",")))],
    )
