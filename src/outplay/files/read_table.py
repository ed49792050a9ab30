"""The one table reader: CSV, TSV, workbooks and pasted text, as people save them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial, reduce
from itertools import compress, pairwise
from operator import iadd
from typing import TypeAlias, TypeVar

from outplay.core.errors import InputError, Limit, LimitError, quoted
from outplay.core.numbers import as_choice
from outplay.files.cells import Cells, is_numberish, key
from outplay.files.delimited import read_delimited
from outplay.files.layout import find_footer, find_header, find_overlong, is_title, is_units
from outplay.files.source import Source
from outplay.files.survey import count_rows
from outplay.files.table import Rejected, Table

Cell = TypeVar("Cell")
Vet: TypeAlias = Callable[[Table, int], object]
"""Is given a table's first rows and the number of all its rows, and enforces a game's limits."""


@dataclass(frozen=True)
class Dialect:
    """What the user said of a table. Whatever is None is worked out from the file."""

    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None


def at_most(limit: Limit) -> Vet:
    """For a limit on the rows alone."""
    return lambda head, rows: limit.enforce(rows, place=head.name)


def read_table(
    source: Source,
    dialect: Dialect | None = None,
    *,
    expect: Iterable[str] = (),
    lone: bool = False,
    vet: Vet | None = None,
) -> Table:
    """Read a table with at least one row.

    `expect` lists likely headings: they settle which row is the header and which sheet is
    meant, and a table with no numbers has a header only if one of them is in it. `lone` says
    that the file may be a bare list, in which a comma need not part two columns. `vet` may
    refuse a large text file before it is parsed.
    """
    dialect = dialect or Dialect()
    if dialect.decimal is not None:
        as_choice(dialect.decimal, "decimal", (".", ","))
    keys = {key(name) for name in expect}
    if source.is_workbook:
        from outplay.files.workbook import read_sheets

        sheets = read_sheets(source, dialect.sheet)
    else:
        if vet is not None and (head := source.head()) is not source:
            _vet_head(vet, source, head, partial(read_table, head, dialect, expect=keys, lone=lone))
        sheets = {"": read_delimited(source, dialect.separator, dialect.decimal, lone)}
    tables = {
        sheet: _frame(cells, source.name, keys, dialect.decimal)
        for sheet, cells in sheets.items()
        if cells.rows
    }
    if not tables:
        raise InputError(f"{source.name} is empty")
    table = _choose_sheet(tables, keys, source.name)
    if not table.rows:
        raise InputError(f"{source.name} has no rows under its headings")
    return table


def _vet_head(vet: Vet, source: Source, head: Source, read: Callable[[], Table]) -> None:
    """Any fault but a limit's is left for the reading of the whole, which knows better."""
    try:
        table = read()
        vet(table, len(table) + count_rows(source) - count_rows(head))
    except LimitError:
        raise
    except InputError:
        pass


def _frame(cells: Cells, name: str, expect: set[str], decimal: str | None) -> Table:
    """The table proper, without title, footer and empty columns."""
    top = find_header(cells, expect)
    start = 0 if top is None else top + 1
    header = None if top is None or is_title(cells, top) else cells.row(top)
    aside = find_footer(cells, start)
    aside = find_overlong(cells, start, header) | aside
    if header and is_units(cells, start):
        aside[start] = "a row of units"
    if top and len(cells.columns) == 1 and not is_numberish(cells.columns[0][len(cells.rows) // 2]):
        sure = cells.follows_gap(top) and key(cells.columns[0][top]) in expect
        aside |= {} if sure else dict.fromkeys(range(top), "taken for a title above the heading")
    edges = [start - 1, *sorted(index for index in aside if index >= start), len(cells.rows)]

    def kept(column: list[Cell]) -> list[Cell]:
        runs = (column[after + 1 : before] for after, before in pairwise(edges))
        return reduce(iadd, runs)

    body = [kept(column) for column in cells.columns]
    used = [any(column) or bool(header and header[c]) for c, column in enumerate(body)]
    return Table(
        name,
        header=None if header is None else tuple(compress(header, used)),
        columns=list(compress(body, used)),
        rows=kept(cells.rows),
        set_aside=tuple(Rejected(cells.rows[index], aside[index]) for index in sorted(aside)),
        separator=cells.separator,
        decimal=decimal,
    )


def _choose_sheet(tables: dict[str, Table], expect: set[str], name: str) -> Table:
    """The only sheet with rows, with an expected heading, or with numbers."""
    sheets = list(tables)
    tests = (
        len,
        lambda table: any(key(heading) in expect for heading in table.header or ()),
        lambda table: len(table) > 1 and table.number_columns(),
    )
    for test in tests:
        if len(sheets) > 1:
            sheets = [sheet for sheet in sheets if test(tables[sheet])] or sheets
    if len(sheets) > 1:
        listed = ", ".join(map(quoted, sheets))
        raise InputError(
            f"{name} has tables on the sheets {listed}; pick one with --sheet", "sheet"
        )
    return tables[sheets[0]]
