"""A list of players. A line that may or may not be a player is asked about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from statistics import fmean, median

from outplay.core.errors import AmbiguousError, Choice, InputError, quoted
from outplay.core.names import name_key
from outplay.core.numbers import Number, as_choice, as_whole
from outplay.core.reading import Reading, Rejected
from outplay.files.cells import is_numberish, key
from outplay.files.columns import FIRST_NAMES, LAST_NAMES, Columns, Role
from outplay.files.decimals import readings
from outplay.files.read_table import at_most, read_table
from outplay.files.source import File, Source
from outplay.files.table import Table
from outplay.tournament._model.limits import NAME_LENGTH, PLAYERS, RATING

_NOUNS = ("name", "player", "participant", "entrant", "team", "item", "design", "prompt", "model")
_NOUNS_TOO = ("competitor", "contestant", "candidate", "student", "pupil", "member")
_NAME = Role(
    "name",
    "column",
    (
        *(form for noun in _NOUNS + _NOUNS_TOO for form in (noun, f"{noun}s", f"{noun} name")),
        *("entry", "entries", "full name", "your name", "spieler", "teilnehmer", "nom", "nombre"),
    ),
    kind="text",
)
_RATING = Role("rating", "rating_column", ("rating", "elo", "elo rating"), need="named")
_LOWEST_ELO = 100
_OTHER_HEADINGS = ("rating", "elo", "seed", "rank", "score", "points", "club", "email", "id")
_SUMMARY = re.compile(r"((grand )?total|sum|average|mean|median|count)\b[\W\d]*(players)?", re.I)
_EDGE_ROWS = 10  # How far from either end a heading or a summary is looked for.


@dataclass(frozen=True)
class Players:
    """The `names` in a file, in its order, any `ratings`, and how it was `read`."""

    names: tuple[str, ...]
    read: Reading
    ratings: dict[str, float] = field(default_factory=dict)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


def read_players(
    file: File,
    *,
    column: str | None = None,
    header: bool | str | None = None,
    footer: Number | None = None,
    rating_column: str | None = None,
) -> Players:
    """The players in a list, one to a line, or in a column of a table.

    Parameters
    ----------
    file : path or Source
    column : str, optional
        The heading of the names, or `"First+Last"`.
    header : bool, "yes" or "no", optional
        Whether there is a row of headings.
    footer : int, optional
        How many of the last rows are no players. A doubt that these leave is an `AmbiguousError`.
    rating_column : str, optional
        The heading of Elo ratings, if not `rating` or `elo`; `"none"` leaves them unread.
    """
    source = Source.of(file)
    table = read_table(source, expect=_NAME.headings, lone=True, raw=True, vet=at_most(PLAYERS))
    if table.width == 1 and not source.separator and "\t" in "".join(table.columns[0]):
        table = read_table(replace(source, separator="tab"), raw=True)  # Few have a rating.
    if table.header is None:
        if isinstance(header, str):
            header = as_choice(header, "header", ("yes", "no")) == "yes"
        cut = table.separator != "," or bool(source.separator or column)
        top = None if header is False else _find_header(table, column, header, cut)
        if top is None:
            table = table if cut and len(table) > 1 else _as_list(table, source)
        else:
            table = table.where(index >= top for index in range(len(table))).headed()
    table = _without_footer(table, footer)
    PLAYERS.enforce(len(table), "names", place=table.name)
    if not table.rows:
        raise InputError(f"{table.name} has no rows under its headings", "names")
    columns = Columns(table)
    if table.width == 1:
        columns.choose(_NAME, column)
    if rating_column not in (None, "none"):
        columns.named(_RATING, rating_column)
    names = columns.names(_NAME, column) or []
    rated = None if rating_column == "none" else columns.named(_RATING, rating_column)
    ratings = {} if rated is None else _ratings(table, rated, names)
    _check_names(names, table)
    blank = (row for row, name in zip(table.rows, names, strict=True) if not name)
    names = [name for name in names if name]
    if not names:
        raise InputError(f"{table.name} has no names under its heading", "names")
    rejected = (Rejected(row, "has no name") for row in blank)
    read = columns.reading(rejected, first=names[0], last=names[-1])
    return Players(tuple(names), read if rated is None else read | {"rated": len(ratings)}, ratings)


def _ratings(table: Table, column: int, names: list[str]) -> dict[str, float]:
    """A cell with no figure in it, or 0 among real ratings, is an unrated player's."""
    values, cells = table.fractions(column)[0], table.columns[column]
    for index, (value, cell) in enumerate(zip(values, cells, strict=True)):
        if (value is None and re.search(r"\d", cell)) or (value and abs(value) > RATING.most):
            table.fail(
                index, f'{quoted(cell)} is no rating; mend it, or give `rating_column="none"`'
            )
    rated = {
        name: float(v) for name, v in zip(names, values, strict=True) if name and v is not None
    }
    real = {name: rating for name, rating in rated.items() if rating}
    return real if min(real.values(), default=0) >= _LOWEST_ELO else rated


def _row(table: Table, index: int) -> list[str]:
    return [column[index] for column in table.columns if column[index]]


def _follows_gap(table: Table, index: int) -> bool:
    return 0 < index < len(table) and table.rows[index] > table.rows[index - 1] + 1


def _find_header(table: Table, column: str | None, header: bool | None, cut: bool) -> int | None:
    """The place of the row of headings, under any title. `cut`: no separator is part of a name."""
    known = {*map(key, (*_NAME.headings, *FIRST_NAMES, *LAST_NAMES, *(column or "").split("+")))}
    known |= set(_OTHER_HEADINGS) if table.width > 1 else set()
    known -= {""}
    rows = [_row(table, index) for index in range(min(len(table), _EDGE_ROWS))]
    top = next((i for i, row in enumerate(rows) if known.intersection(map(key, row))), None)
    if top == 0 or header:
        return top or 0
    if top is not None:
        titled = _follows_gap(table, top) and (top < 3 or table.width > 1)
        if titled or all(len(row) < len(rows[top]) for row in rows[:top]):
            return top
    elif not _may_be_heading(table, cut):
        return None
    cells = tuple(rows[top or 0][:3])
    raise AmbiguousError(
        f"{table.name}, row {table.rows[top or 0]}: {quoted(', '.join(cells))} could be a heading "
        'or a player; give `header="yes"` if the players are below it, or else `header="no"`',
        "header",
        [Choice("yes"), Choice("no", cells)],
    )


def _may_be_heading(table: Table, cut: bool) -> bool:
    """Whether the first row is unlike the rest, or the table is one that would have headings."""
    if len(table) < 2:
        return False
    first, numbers = _row(table, 0), table.headed().number_columns()
    over_numbers = (table.columns[column][0] for column in numbers)
    words = set(re.findall(r"\w+", first[0].casefold()))
    return (
        any(cell and not is_numberish(cell) for cell in over_numbers)
        or (table.width > 1 and not numbers and cut)
        or first[0].endswith((":", "?"))
        or any(f"{noun}s" in words for noun in _NOUNS + _NOUNS_TOO)
        or (len(table) > 2 and _follows_gap(table, 1) and not _follows_gap(table, 2))
    )


def _as_list(table: Table, source: Source) -> Table:
    """Names that stand on one line, or that hold commas as `Ash, Al` does, in one column."""
    if table.width == 1:
        return table
    if len(table) == 1 and len(table.number_columns()) in (0, table.width):
        return replace(table, columns=[_row(table, 0)], rows=table.rows * table.width)
    if len(table) == 1 or table.number_columns():
        return table
    if table.width == 2 and not re.search(r",\S", source.text()):
        return replace(table, columns=[[", ".join(_row(table, i)) for i in range(len(table))]])
    raise AmbiguousError(
        f"{table.name}: {quoted(', '.join(_row(table, 0)))} could be one name, or several cells; "
        'give `separator="none"` if each line is a name, or else `separator=","`',
        "separator",
        [Choice("none"), Choice(",")],
    )


def _without_footer(table: Table, footer: Number | None) -> Table:
    """Without the last rows, if the user counts them or their figures sum up the rest."""
    if footer is not None:
        end = len(table) - as_whole(footer, "footer", 0, len(table))
    else:
        tail = range(max(len(table) - _EDGE_ROWS, 1), len(table)) if table.width > 1 else ()
        end = next((index for index in tail if _is_summary(table, index)), len(table))
        while end > 1 and _may_be_footer(table, end - 1):
            end -= 1
        if not all(_sums_up(table, end, index) for index in range(end, len(table))):
            count, cells = len(table) - end, _row(table, end)
            raise AmbiguousError(
                f"{table.name}, row {table.rows[end]}: {quoted(', '.join(cells))} could be a "
                f'summary, a note or a player; give `footer="{count}"` if the players end above '
                'it, or else `footer="0"`',
                "footer",
                [Choice(str(count)), Choice("0", tuple(cells[:3]))],
            )
    aside = (Rejected(row, "a summary or a note below the players") for row in table.rows[end:])
    kept = table.where(index < end for index in range(len(table)))
    return replace(kept, set_aside=(*table.set_aside, *aside))


def _may_be_footer(table: Table, index: int) -> bool:
    apart = _follows_gap(table, index) and not _follows_gap(table, index - 1)
    return _is_summary(table, index) or (apart and len(_row(table, index)) == 1 and index > 1)


def _is_summary(table: Table, index: int) -> bool:
    return any(map(_SUMMARY.fullmatch, _row(table, index)[:1]))


def _sums_up(table: Table, end: int, index: int) -> bool:
    """Whether a row's figures are sums, means, medians or counts of the first `end` rows."""

    def value(cell: str) -> float | None:
        return next(map(float, readings(cell).values()), None)

    def agrees(cells: list[str]) -> bool:
        above = [number for number in map(value, cells[:end]) if number is not None] or [end]
        figures = (sum(above), fmean(above), median(above), end)
        return any(abs(figure - (value(cells[index]) or 0)) <= 0.5 for figure in figures)

    stated = [cells for cells in table.columns if value(cells[index]) is not None]
    return bool(stated) and all(map(agrees, stated))


def _check_names(names: list[str], table: Table) -> None:
    first: dict[str, int] = {}
    for index, name in enumerate(names):
        NAME_LENGTH.enforce(len(name), "names", place=f"{table.name}, row {table.rows[index]}")
        if name and (other := first.setdefault(name_key(name), index)) != index:
            table.fail(index, f"{quoted(name)} is already in row {table.rows[other]}")
