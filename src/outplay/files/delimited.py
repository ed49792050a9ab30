"""Cutting text into cells: finding its separator, and honouring its quotes."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from outplay.core.errors import InputError, quoted
from outplay.files.cells import CELLS, COLUMNS, ROWS, Cells, gather, is_numberish
from outplay.files.decimals import readings
from outplay.files.source import Source
from outplay.files.survey import count_lines

_UNCUT = "\x1f"  # A separator that no text holds: every line is one cell.
_NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "none": _UNCUT}
_BY_PREFERENCE = "\t;|,"
_SAMPLE_ROWS = 300
_SAMPLE_CHARACTERS = 1 << 20
_BLOCK_CHARACTERS = 1 << 17
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_RULE = re.compile(r"^[ |:+]*[-=]{3}[-= |:+]*$", re.MULTILINE)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_AS_TEXT = re.compile(r'="(.*)"')


def read_delimited(source: Source, separator: str | None, decimal: str | None, lone: bool) -> Cells:
    """The cells of CSV, TSV or pasted text. `lone`: it may well be a single column."""
    lines = count_lines(source)
    ROWS.enforce(lines, place=source.name)
    separator = _separator(source.head(), separator, decimal, lone)
    if separator != " " and separator.isascii():
        cuts = sum(block.count(separator.encode()) for block in source.blocks())
        COLUMNS.enforce(cuts // (lines + 1), place=source.name)
        CELLS.enforce(cuts, place=source.name)
    text = _unwrapped(source)[1]
    if separator in "| ":
        text = _RULE.sub("", text)
    cells = _cut_regular(text, separator) or gather(
        _records(text, separator, source.name), separator, source.name
    )
    if '="' in text:
        for column in cells.columns:
            column[:] = (m[1] if (m := _AS_TEXT.fullmatch(cell)) else cell for cell in column)
    return cells


def _unwrapped(source: Source) -> tuple[str | None, str]:
    """The separator that the first line declares, if any, and the text without that or fences."""
    text = source.text().replace("\xa0", " ")
    if "```" in text:
        text = _FENCE.sub("", text)
    declared = _DECLARED.match(text)
    return (declared[1], text[declared.end() :]) if declared else (None, text)


def _separator(head: Source, said: str | None, decimal: str | None, lone: bool) -> str:
    declared, text = _unwrapped(head)
    separator = (said or declared) if declared else said
    if separator is None:
        separator = _find_separator(text[:_SAMPLE_CHARACTERS], decimal, lone, head.name)
    separator = _NAMED.get(separator.lower(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(
            f"the separator must be one character, tab, space or none, not {quoted(separator)}",
            "separator",
        )
    return separator


def _cut_regular(text: str, separator: str) -> Cells | None:
    """The quick way, for text with no quotes or empty rows, whose lines are all of one width."""
    if separator == " " or '"' in text or not text:
        return None
    height = text.count("\n") + (not text.endswith("\n"))
    width = text[: text.find("\n") + 1 or None].count(separator) + 1
    columns: list[list[str]] = [[] for _ in range(width)]
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(text)
        block = text[start:end].removesuffix("\n") + "\n"
        flat = block.replace("\n", f"{separator}\n{separator}").split(separator)[:-1]
        lines = block.count("\n")
        if len(flat) != lines * (width + 1) or flat[width :: width + 1].count("\n") != lines:
            return None
        if " " in block or not block.replace("\n", "").isprintable():
            flat = list(map(str.strip, flat))
        for index, column in enumerate(columns):
            column.extend(flat[index :: width + 1])
        start = end
    filled = any(map(all, columns)) or all(map(any, zip(*columns, strict=True)))
    return Cells(columns, list(range(1, height + 1)), separator) if filled else None


def _records(text: str, separator: str, name: str) -> Iterator[list[str]]:
    if separator == " ":
        yield from _spaced(text)
        return
    # A quote in the wrong place is harmless within a line; across lines it would swallow rows.
    lines = io.TextIOWrapper(io.BytesIO(text.encode("utf-8", "replace")), "utf-8")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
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
            if reader.line_num > first_line + 1 or "expected after" not in str(error):
                fault = "a cell is too long" if "limit" in str(error) else "a quote is not closed"
                raise InputError(f"{name}, row {row}: {fault}") from None
            split = split or text.split("\n")
            yield split[first_line].split(separator)


def _spaced(text: str) -> Iterator[list[str]]:
    """Columns set apart by spaces. Where two or more are used, a single one is part of a cell."""
    sample = [line.strip() for line in text[:_SAMPLE_CHARACTERS].split("\n")[:_SAMPLE_ROWS]]
    width = Counter(len(line.split()) for line in sample if line).most_common(1) or [(1, 0)]
    for line in io.StringIO(text):
        wide = re.split(r"\s{2,}", line.strip(), maxsplit=COLUMNS.most)
        words = line.split(maxsplit=COLUMNS.most)
        aligned = len(wide) > 1 and not all(map(is_numberish, words))
        yield wide if aligned and len(words) != width[0][0] else words


def _find_separator(sample: str, decimal: str | None, lone: bool, name: str) -> str:
    lines = [line.strip() for line in sample.split("\n")[:_SAMPLE_ROWS] if line.strip()]
    fits = {separator: _fit(sample, separator) for separator in _BY_PREFERENCE}
    best = max(fits, key=lambda separator: fits[separator])
    if best == "," and lone and _commas_are_in_numbers(lines, decimal, name):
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


def _commas_are_in_numbers(lines: list[str], decimal: str | None, name: str) -> bool:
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
    if decimal or any(line.count(",") > 1 for line in lines):
        return True
    raise InputError(
        f"{name}: {quoted(lines[0])} could be one number or two columns; "
        'settle it with --decimal "," or --separator ","'
    )
