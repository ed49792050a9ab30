"""The one table reader: CSV, TSV, workbooks and pasted text, as people save them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce
from itertools import compress, pairwise
from operator import iadd
from typing import Any, TypeAlias, TypeVar

from outplay.core.errors import AmbiguousError, Choice, InputError, Limit, LimitError
from outplay.core.numbers import as_choice
from outplay.core.reading import Rejected
from outplay.core.wording import some
from outplay.files.cells import Cells, is_numberish, key
from outplay.files.delimited import Delimited
from outplay.files.exports import export_of, qualtrics_head, qualtrics_trials
from outplay.files.layout import find_footer, find_header, find_overlong, is_title, is_units
from outplay.files.source import File, Source
from outplay.files.table import Table

Cell = TypeVar("Cell")
Vet: TypeAlias = Callable[[Table, int], object]
"""Is given a table's first rows and the number of all its rows, and enforces a game's limits."""

_HEAD_ROWS = 300
_SMALL_BYTES = 1 << 20


def at_most(limit: Limit) -> Vet:
    """For a limit on the rows alone."""
    return lambda head, rows: limit.enforce(rows, place=head.name)


def read_table(
    file: File,
    *,
    expect: Iterable[str] = (),
    lone: bool = False,
    raw: bool = False,
    vet: Vet | None = None,
) -> Table:
    """Read a table with at least one row.

    `expect` lists likely headings: they settle which row is the header, and a table with no
    numbers has a header only if one of them is in it. `lone` says that the file may be a bare
    list, in which a comma need not part two columns. `vet` may refuse a large text file before
    its cells are held. `raw` keeps every row, with no header, unless it is a known export.
    """
    source, keys = Source.of(file), {key(name) for name in expect}
    if source.decimal is not None:
        as_choice(source.decimal, "decimal", (".", ","))
    if source.is_workbook:
        from outplay.files.workbook import read_sheets

        sheets = read_sheets(source)
    else:
        text = Delimited(source, lone)
        if vet is not None and len(source.data) > _SMALL_BYTES:
            _vet_early(vet, text, source, keys)
        sheets = {"": text.cells()}
    filled = {sheet: cells for sheet, cells in sheets.items() if cells.rows}
    if not filled:
        raise InputError(f"{source.name} is empty")
    frame = _every_row if raw else _frame
    tables = {sheet: frame(cells, source, keys) for sheet, cells in filled.items()}
    table = _choose_sheet(tables, keys, source, raw)
    if not table.rows:
        raise InputError(f"{source.name} has no rows under its headings")
    return table


def _vet_early(vet: Vet, text: Delimited, source: Source, expect: set[str]) -> None:
    """Any fault but a limit's is left for the reading of the whole, which knows better."""
    cells = text.cells(_HEAD_ROWS)
    try:
        if cells.rows:
            above = len(cells.rows)
            head = _frame(cells, source, expect)
            try:
                vet(head, text.lines)
            except LimitError:  # Some of the lines may be no rows.
                vet(head, len(head) + text.count_rows() - above)
    except LimitError:
        raise
    except InputError:
        pass


def _every_row(cells: Cells, source: Source, expect: set[str]) -> Table:
    if export_of(cells.row(0)):
        return _frame(cells, source, expect)
    return _table(
        cells, source, header=None, columns=list(filter(any, cells.columns)), rows=cells.rows
    )


def _table(cells: Cells, source: Source, **contents: Any) -> Table:
    """A table with these `contents`, and with what is known of its file."""
    return Table(
        source.name,
        separator=cells.separator,
        decimal=source.decimal,
        sheet=source.sheet if cells.separator is None else None,
        path=source.path,
        **contents,
    )


def _frame(cells: Cells, source: Source, expect: set[str]) -> Table:
    """The table proper, without title, footer and empty columns."""
    head = qualtrics_head(cells)
    top = head[0] if head else find_header(cells, expect)
    start = head.stop or (0 if top is None else top + 1)
    titled = top is None or is_title(cells, top)
    aside = find_footer(cells, start)
    if head:
        aside |= qualtrics_trials(cells, head)
    elif not titled and is_units(cells, start):
        aside[start] = "a row of units"
    cells.fill_merged(top)
    header = None if top is None or titled else cells.row(top)
    aside = _overlong(cells, start, header, aside, source.name) | aside
    if top and len(cells.columns) == 1 and not is_numberish(cells.columns[0][len(cells.rows) // 2]):
        sure = cells.follows_gap(top) and key(cells.columns[0][top]) in expect
        aside |= {} if sure else dict.fromkeys(range(top), "taken for a title above the heading")
    export, codes = export_of(header or ()), {}
    if header and len(head) > 1 and export and not cells.row(head[1])[0].startswith("{"):
        questions = list(zip(header, cells.row(head[1]), strict=True))
        codes = {key(code): text for code, text in questions if text and not export.keeps(code)}
        header = [codes.get(key(code), code) for code in header]
    edges = [start - 1, *sorted(index for index in aside if index >= start), len(cells.rows)]

    def kept(column: list[Cell]) -> list[Cell]:
        if not aside:  # The usual case, with no copy.
            del column[:start]
            return column
        runs = (column[after + 1 : before] for after, before in pairwise(edges))
        return reduce(iadd, runs)

    body = [kept(column) for column in cells.columns]
    used = [any(column) or bool(header and header[c]) for c, column in enumerate(body)]
    return _table(
        cells,
        source,
        header=None if header is None else tuple(compress(header, used)),
        columns=list(compress(body, used)),
        rows=kept(cells.rows),
        set_aside=tuple(Rejected(cells.rows[index], aside[index]) for index in sorted(aside)),
        export=export,
        codes=codes,
    )


def _overlong(
    cells: Cells, start: int, header: list[str] | None, aside: dict[int, str], name: str
) -> dict[int, str]:
    """The rows with a cell too many. When they are half of all, the rest are no fair sample."""
    found = find_overlong(cells, start, header)
    rows = [str(cells.rows[index]) for index in sorted(found.keys() - aside.keys())]
    if rows and 2 * len(rows) >= len(cells.rows) - start - len(aside):
        raise InputError(
            f"{name}: more cells than the header has stand in row {some(rows, 10)}; put in quotes "
            "any number or text that holds the separator, or give each column a heading"
        )
    return found


def _choose_sheet(tables: dict[str, Table], expect: set[str], source: Source, raw: bool) -> Table:
    """The only sheet that holds a table: rows, under an expected heading or with numbers."""

    def holds_data(table: Table) -> bool:
        expected = any(key(heading) in expect for heading in table.header or ())
        return len(table) > 0 if expected else len(table) > 1 and bool(table.number_columns())

    if len(tables) == 1:
        return next(iter(tables.values()))
    sheets = [sheet for sheet in tables if raw or holds_data(tables[sheet])] or list(tables)
    if len(sheets) > 1:
        choices = [Choice(sheet, (tables[sheet].header or ())[:3]) for sheet in sheets]
        raise AmbiguousError(
            f"{source.name} has tables on the sheets {some(list(map(str, choices)), 15)}; "
            f"pick one with `sheet`, or as {source.name}#NAME",
            "sheet",
            choices,
        )
    return replace(tables[sheets[0]], sheet=sheets[0])
