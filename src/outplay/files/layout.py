"""Where the table lies among a sheet's cells: under its title and header, above its totals."""

import math
import re
from collections import Counter
from collections.abc import Collection
from itertools import compress
from statistics import median

from outplay.files.cells import Cells, is_numberish, key
from outplay.files.decimals import readings

_HEAD_ROWS = 40
_SAMPLE_CELLS = 50_000
_FOOT_ROWS = 12
_SUMMARY = re.compile(
    r"((grand|overall|class|group|the) |sub-?)?(totals?|totaal|totale|sum|summe|somme|gesamt|"
    r"average|avg|mean|median|mittelwert|durchschnitt|moyenne|minimum|maximum|standard deviation|"
    r"promedio|m[eé]dia|gemiddelde|średnia|среднее|итого|平均|合[計计]|"
    r"(2/3|⅔|two.thirds)( .*)?)( (guess|value|score))?\W*(\(.*\))?\W*",
    re.IGNORECASE,
)
_TIME = re.compile(r"\d[ T]+\d\d?:\d\d")
_SUMMARY_OR_NAME = re.compile(r"(min|max|count|n|sd|stdev|winners?|target)\W*", re.IGNORECASE)


def find_header(cells: Cells, expect: Collection[str]) -> int | None:
    """The index of the row of headings, if any. `expect` holds the keys of likely ones."""
    count = min(len(cells.rows), max(2 * _HEAD_ROWS, _SAMPLE_CELLS // len(cells.columns)), 300)
    rows = [cells.row(index) for index in range(count)]
    filled = [sum(map(bool, row)) for row in rows]
    numeric = _numeric_columns(rows)
    usual = median(filled[count // 2 :])
    is_data = [
        _looks_like_data(row, numeric) and (2 * width > usual or is_numberish(_first(row)))
        for row, width in zip(rows[:_HEAD_ROWS], filled, strict=False)
    ]
    for index, row in enumerate(rows[:_HEAD_ROWS]):  # A figure may stand beside the headings.
        is_data[index] &= len({key(cell) for cell in row}.intersection(expect)) < 2
    for index in range(1, len(is_data)):  # Notes such as "Exported, 2026-03-01" are no data.
        widest_yet = filled[index] > max(filled[:index]) and filled[index] >= usual
        if widest_yet and sum(is_data[:index]) < 4 and not any(map(is_numberish, rows[index])):
            is_data[:index] = [False] * index
    first_data = is_data.index(True) if any(is_data) else len(is_data)

    known = [
        (sum(key(cell) in expect for cell in rows[index]), filled[index], -index)
        for index, data in enumerate(is_data)
        if not data and (index < first_data or (sum(is_data[:index]) < 4 and filled[index] > 1))
    ]
    matches, width, index = max(known, default=(0, 0, 0))
    if matches and 2 * width > usual and (matches > 1 or -index < first_data):
        return -index
    if not any(is_data) or first_data == 0:
        return None
    # The widest row above the data; of equals, the first one after the last gap.
    widest = max(filled[:first_data])
    wide = [index for index in range(first_data) if filled[index] == widest]
    return max((index for index in wide if cells.follows_gap(index)), default=wide[0])


def is_title(cells: Cells, header: int) -> bool:
    """Whether what stands where a header would is only a title over columns of numbers."""
    below = cells.row(header + 1) if header + 1 < len(cells.rows) else []
    return sum(map(bool, cells.row(header))) == 1 and sum(map(bool, below)) > 2


def is_units(cells: Cells, start: int) -> bool:
    """Whether the row under the header only gives units: words over numbers, and nothing else."""
    if start + 1 >= len(cells.rows):
        return False
    row, below = cells.row(start), cells.row(start + 1)
    words = [(cell, under) for cell, under in zip(row, below, strict=True) if cell]
    marked = len(words) > 1 or words[0][0][0] in "(["
    return marked and all(is_numberish(under) and not is_numberish(cell) for cell, under in words)


def find_footer(cells: Cells, start: int) -> dict[int, str]:
    """The rows at the end that sum up or annotate the table, each with what it is.

    They start at a row that is labelled so, or whose figures are the sums or means of those above.
    The weaker that evidence, the more must the rows below it look like more of the same.
    """
    end = len(cells.rows)
    numeric = _numeric_columns([cells.row(index) for index in range(start, min(end, start + 50))])
    tail = range(max(start + 1, end - _FOOT_ROWS), end)
    rows = {index: cells.row(index) for index in tail}
    labels = {i: next((c for c in rows[i] if c and not is_numberish(c)), "") for i in tail}
    labels |= {i: "" for i in tail if any(map(_TIME.search, rows[i]))}  # Somebody sent it in.
    sure = {i for i in tail if numeric and _SUMMARY.fullmatch(labels[i])}
    likely = sure | {i for i in tail if numeric and _SUMMARY_OR_NAME.fullmatch(labels[i])}
    people = {i for i in likely if key(labels[i]) in ("max", "min")}
    notes = {i for i in tail if len(rows[i]) > 1 and labels[i] and sum(map(bool, rows[i])) == 1}
    if len(numeric) == 1:  # Beside two coordinates it is a shop.
        sure |= {i for i in tail if key(labels[i]) == "target"}

    def starts_at(index: int) -> bool:
        below, above = set(range(index, end)), range(start, index)
        gap = cells.follows_gap(index)
        apart = gap and cells.rows[index - 1] - cells.rows[start] == len(above) - 1
        unnamed = any(a and not b for a, b in zip(cells.row(index - 1), rows[index], strict=True))
        last = below <= likely | notes | {index}
        if index in sure:
            brand = len(numeric) > 1 and not unnamed and key(labels[index]) == "total"
            return apart or (last and not brand) or _sums_up(cells, above, index, numeric)
        if index in notes:
            return (gap and last) or (apart and bool(below & sure))
        if index in people:
            return apart and last
        if index in likely:
            return apart or (last and bool(below & sure))
        figures = below if apart else {index} if last and unnamed else ()
        return len(above) >= 3 and any(_sums_up(cells, above, i, numeric) for i in figures)

    footer = range(next(filter(starts_at, tail), end), end)
    return {i: "a note below the table" if i in notes else "a summary row" for i in footer}


def find_overlong(cells: Cells, start: int, header: list[str] | None) -> dict[int, str]:
    """Rows with more cells than the header, as an unquoted `33,5` gives.

    Under blank headings, or none, only numbers that spill past the usual width count.
    """
    if cells.separator is None or start >= len(cells.rows):
        return {}
    sample = range(start, min(start + 100, len(cells.rows)))
    widths = Counter(_filled_width(cells.row(index)) for index in sample)
    edge = max(max(widths, key=lambda width: (widths[width], width)), _filled_width(header or []))
    stated = cells.widths.get(cells.rows[start - 1], edge) if header else len(cells.columns)
    edge = min(edge, stated)
    return {
        index: f"has more than the table's {edge} cells"
        for place, column in enumerate(cells.columns[edge:], edge)
        for index in compress(range(start, len(column)), column[start:])
        if place >= stated
        or (
            cells.separator == ","
            and is_numberish(column[index])
            and is_numberish(cells.columns[edge - 1][index])
        )
    }


def _filled_width(row: list[str]) -> int:
    return max((column + 1 for column, cell in enumerate(row) if cell), default=0)


def _first(row: list[str]) -> str:
    return next(filter(None, row), "")


def _numeric_columns(rows: list[list[str]]) -> list[int]:
    """The columns that are mostly numbers, from their first number down."""
    numeric = []
    for column, cells in enumerate(zip(*rows, strict=True)):
        kinds = [is_numberish(cell) for cell in cells if cell]
        if any(kinds) and 2 * sum(kinds) >= len(kinds) - kinds.index(True):
            numeric.append((column, sum(kinds)))
    most = max((count for _, count in numeric), default=0)
    return [column for column, count in numeric if 4 * count > most and 20 * count > len(rows)]


def _looks_like_data(row: list[str], numeric: list[int]) -> bool:
    kinds = [is_numberish(row[column]) for column in numeric if row[column]]
    return any(kinds) and 2 * sum(kinds) >= len(kinds)


def _sums_up(cells: Cells, above: range, index: int, numeric: list[int]) -> bool:
    """Whether each number in a row is the sum, or the rounded mean, of the rows `above`."""

    def agrees(column: list[str]) -> bool:
        stated = _spelt(column[index])
        terms = [float(term) for term in map(_spelt, column[above.start : above.stop]) if term]
        rounding = 0.51 / 10 ** len(stated.partition(".")[2][:12]) if "." in stated else 0
        varied = bool(terms) and min(terms) < max(terms)
        return math.isclose(float(stated), sum(terms)) or (
            varied and math.isclose(float(stated), sum(terms) / len(terms), abs_tol=rounding)
        )

    figures = [cells.columns[c] for c in numeric if _spelt(cells.columns[c][index])]
    return any(float(_spelt(column[index])) for column in figures) and all(map(agrees, figures))


def _spelt(cell: str) -> str:
    return next(iter(readings(cell).values()), "")
