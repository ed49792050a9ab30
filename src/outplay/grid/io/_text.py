"""Grids and pieces, from text and workbooks as people type and save them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from outplay.core.errors import AmbiguousError, Choice, InputError, Limit, quoted
from outplay.core.reading import Reading, Rejected
from outplay.core.wording import some
from outplay.files.source import Source
from outplay.grid._model import limits
from outplay.grid._model.grid import Grid
from outplay.grid._model.rules import SYMBOLS, UNREAD, shape_of

_UNKNOWN = 254
_DECORATION = dict.fromkeys(map(ord, "\"'`[]()“”\u200b"), None) | {0xA0: " ", 0x202F: " "}
_DECORATION |= {0xFF10 + digit: str(digit) for digit in range(10)}
_SEPARATORS = ",;\t|"
_BETWEEN = dict.fromkeys(map(ord, _SEPARATORS + " "), None)
_FRACTION = r"{0}0+(?:[eE][+-]?0+)?|(?:[eE][+-]?0+)"
_DECIMALS = {
    re.compile(rf"\d(?:{ending})(?:[{between}]+\d(?:{ending}))++"): re.compile(ending)
    for mark, between in (("[.]", ",;\t "), (",", ";\t"))
    for ending in [_FRACTION.format(mark)]
}
"""Lines of numbers such as `1.0` or `1.000e+00`, and what to take off each number."""
_EMPTY_CELL = re.compile(rf"[{_SEPARATORS}] *[{_SEPARATORS}]")
_HEADINGS = 10
_LONGEST_CELL = len("1.000000000000000000e+00, ")


def read_grid(source: Source, colours: int = 2, *, unread: bool = False) -> Grid:
    """A line for each row and a symbol for each cell, with or without separators.

    With `unread`, as in a piece, `?` stands for a cell that was not read.
    """
    limit = limits.PIECE_CELLS if unread else limits.CELLS
    numbered, facts = _sheet_lines(source) if source.is_workbook else (_text_lines(source), {})
    lines, rejected = _without_headings(
        _filled_lines(numbered, colours, limit, source.name), colours
    )
    if rejected and (unlabelled := _without_labels(lines, colours)):
        lines, facts = unlabelled, facts | {"row_numbers": "the first column"}
    if not lines:
        raise InputError(f"{source.name} holds no grid")
    values, first = _values(colours, unread), next(iter(lines))
    width, indent = len(_symbols(lines[first], colours)), _indent(lines[first])
    limits.SIDE.enforce(max(width, len(lines)), place=source.name)
    limit.enforce(width * len(lines), place=source.name)
    cells = np.empty((len(lines), width), np.uint8)
    for row, (number, line) in zip(cells, lines.items(), strict=True):
        place, symbols = f"{source.name}, line {number}", _symbols(line, colours)
        found = symbols.encode("ascii", "replace").translate(values)
        if _UNKNOWN in found or not symbols.isascii():
            raise _unknown_symbol(place, symbols, values, colours)
        gaps = len(line) > len(symbols) and _EMPTY_CELL.search(line.strip(_SEPARATORS + " "))
        if gaps or _indent(line) != indent:
            or_unread = ", or ?" if unread else ""
            raise InputError(f"{place}: a cell is empty; write its colour{or_unread}")
        if len(found) != width:
            raise InputError(
                f"{place}: the grid is ragged: {len(found)} cells here, {width} on line {first}"
            )
        row[:] = np.frombuffer(found, np.uint8)
    stated = {"grid": str(shape_of(cells)), "colours": colours}
    read = Reading(stated | facts, rejected, file=source.name, path=source.path)
    span = f"lines {first} to {max(lines)}" if len(lines) > 1 else f"line {first}"
    return replace(Grid.of(cells, colours), read=read, place=f"{source.name}, {span}")


def _filled_lines(
    numbered: Iterable[tuple[int, str]], colours: int, cells: Limit, name: str
) -> dict[int, str]:
    """The lines that hold something. Reading stops as soon as they are past a limit."""
    lines: dict[int, str] = {}
    width = 0
    for number, line in numbered:
        if (plain := line.translate(_DECORATION)).strip(_SEPARATORS + " -+"):
            lines[number] = plain
            rows = len(lines) - _HEADINGS
            width = len(_symbols(plain, colours)) if rows == 1 else width
            if rows > limits.SIDE.most or rows * width > cells.most:
                raise (limits.SIDE if rows > limits.SIDE.most else cells).passed(place=name)
    return lines


def _text_lines(source: Source) -> Iterator[tuple[int, str]]:
    text = re.sub(r"\] *, *\[", "]\n[", source.text())
    limits.SIDE.enforce(text.count("\n") // 2, place=source.name)
    for number, line in enumerate(re.finditer("^.*", text, re.MULTILINE), 1):
        if line.end() - line.start() > _LONGEST_CELL * limits.SIDE.most:
            raise limits.SIDE.passed(place=source.name)
        yield number, line[0]


def _sheet_lines(source: Source) -> tuple[Iterator[tuple[int, str]], dict[str, str]]:
    """The rows of the one sheet that can be a grid, and its name."""
    from outplay.files.workbook import read_sheets

    sheets = {name: cells for name, cells in read_sheets(source).items() if cells.rows}
    last_rows = {name: "".join(cells.row(-1)) for name, cells in sheets.items()}
    grids = [name for name in sheets if re.fullmatch(r"[\d.#?]+", last_rows[name])] or [*sheets]
    if len(grids) > 1:
        choices = [Choice(name, (last_rows[name][:20],)) for name in grids]
        listed = some(list(map(str, choices)), 15)
        message = f"{source.name} has the sheets {listed}; pick one with `sheet`"
        raise AmbiguousError(message, "sheet", choices)
    if not grids:
        raise InputError(f"{source.name} holds no grid")
    cells = sheets[grids[0]]
    cells.fill_merged(None)
    lines = ((number, ",".join(cells.row(index))) for index, number in enumerate(cells.rows))
    return lines, {"sheet": grids[0]}


def _without_headings(
    lines: dict[int, str], colours: int
) -> tuple[dict[int, str], tuple[Rejected, ...]]:
    """Set aside words above the grid, and a spreadsheet's numbers of columns."""
    rejected = []
    for number in list(lines)[: min(len(lines) - 1, _HEADINGS)]:
        words = re.split(rf"[{_SEPARATORS} ]+", lines[number].strip(_SEPARATORS + " "))
        counting = _counts_up(words) and int(words[-1]) >= colours and len(words) > 2
        if not (counting or _is_title(words, lines[next(reversed(lines))], colours)):
            break
        rejected.append(Rejected(number, "a title or headings above the grid"))
        del lines[number]
    return lines, tuple(rejected)


def _without_labels(lines: dict[int, str], colours: int) -> dict[int, str] | None:
    """The lines less a spreadsheet's numbers of rows, if they start with those."""
    parts = [re.split(rf"[{_SEPARATORS}]", line, maxsplit=1) for line in lines.values()]
    labels = [part[0].strip() for part in parts if len(part) == 2]
    if len(labels) == len(lines) and _counts_up(labels) and int(labels[-1]) >= colours:
        return {number: part[1] for number, part in zip(lines, parts, strict=True)}
    return None


def _counts_up(words: list[str]) -> bool:
    return bool(words) and any(
        words == [str(start + step) for step in range(len(words))] for start in (0, 1)
    )


def _is_title(words: list[str], last_line: str, colours: int) -> bool:
    """Whether a line is words, and not a row with a wrong symbol in it."""
    symbols, width = set(SYMBOLS[:colours] + ".#?"), len(_symbols(last_line, colours))
    words = words[1:] if words[0] == "#" and len(words) > 1 else words
    if words[0] == "sep=":  # A spreadsheet's note of its separator.
        return True
    are_cells = [set(word.lower()) <= symbols for word in words]
    letters = sum(letter.isalpha() and letter not in symbols for letter in words[0][:99].lower())
    like_a_row = (
        2 * sum(are_cells) > len(words)
        or (any(are_cells) and len(words) == width)
        or [len(word) for word in words] == [width]
    )
    return 2 * letters > len(words[0][:99]) and not like_a_row


def _indent(line: str) -> int:
    """The empty cells at the start of a line."""
    return len(line[: len(line) - len(line.lstrip(_SEPARATORS + " "))].replace(" ", ""))


def _symbols(line: str, colours: int) -> str:
    """A line as one symbol for each cell."""
    line = line.strip(_SEPARATORS + " ")
    for numbers, ending in _DECIMALS.items():
        if colours <= 10 and numbers.fullmatch(line):
            line = ending.sub("", line)
    symbols = line.translate(_BETWEEN)
    if colours > 10 and symbols != line:
        return re.sub(r"\b([12]\d|3[0-5])\b", lambda n: SYMBOLS[int(n[0])], line).translate(
            _BETWEEN
        )
    return symbols


def _values(colours: int, unread: bool) -> bytes:
    """By ASCII code: the colour that a symbol stands for."""
    meanings = {symbol: SYMBOLS.index(symbol) for symbol in SYMBOLS[:colours]}
    meanings |= {symbol.upper(): colour for symbol, colour in meanings.items()}
    meanings |= {".": 0, "#": 1} | ({"?": UNREAD} if unread else {})
    return bytes(meanings.get(chr(code), _UNKNOWN) for code in range(256))


def _unknown_symbol(place: str, symbols: str, values: bytes, colours: int) -> InputError:
    cell, symbol = next(
        (cell, symbol)
        for cell, symbol in enumerate(symbols, 1)
        if not symbol.isascii() or values[ord(symbol)] == _UNKNOWN
    )
    hint, field = f"a cell is 0 to {SYMBOLS[colours - 1]}, or . or #", None
    if symbol == "?":
        hint = "only a piece may have unread cells"
    elif symbol in SYMBOLS[:10]:
        hint, field = f"there are {colours} colours; give more with `colours`", "colours"
    return InputError(f"{place}, cell {cell}: unknown symbol {quoted(symbol)}: {hint}", field)
