"""Guesses from a table: a bare list, a tally, a form's export, or oTree's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from outplay.core.errors import InputError, quoted
from outplay.core.numbers import Number
from outplay.files.columns import Columns
from outplay.files.privacy import Login, marked
from outplay.files.read_table import at_most, read_table
from outplay.files.source import File, Source
from outplay.files.table import Table
from outplay.guess._model import limits
from outplay.guess._model.guesses import Guesses
from outplay.guess._model.labels import is_round
from outplay.guess._model.rules import TWO_THIRDS, Rules
from outplay.guess.io import _layouts as layouts
from outplay.guess.io._entries import Entries
from outplay.guess.io._files import Conditions, read_files
from outplay.guess.io._layouts import COUNT, GUESS, NAME, Layout
from outplay.guess.io._otree import otree_layout, otree_names
from outplay.guess.io._stated import stated_rules

GuessesLike: TypeAlias = (
    Sequence[Number] | ArrayLike | Path | Source | Sequence[Path | Source] | Guesses
)

_HEADINGS = (*GUESS.headings, "name", "timestamp", "participant.code", "round 1", "guess 1")


def read_guesses(
    file: File | Sequence[File],
    *,
    low: Number | None = None,
    high: Number | None = None,
    column: str | Sequence[str] | None = None,
    names: str | None = None,
    rounds: str | None = None,
    count: str | None = None,
    keep: str | None = None,
    by: str | Sequence[str] | None = None,
    where: str | Sequence[str] | None = None,
) -> Guesses:
    """Read a bare list, a tally, a form's export or oTree's.

    Parameters
    ----------
    file : path or Source, or a list of them
        A text file or a workbook; or one for each round, in order.
    low, high : number, optional
        The range, by default 0 to 100. A guess outside it is left out; but if many lie past an end
        that was not given, that end is asked for.
    column : str or sequence of str, optional
        The heading of the guesses, or one for each round.
    names, rounds, count : str, optional
        The headings of the players' names, of the rounds and of a tally's counts; or "none".
    keep : {"first", "last", "all"}, optional
        Which of a player's entries in one contest count.
    by : str or sequence of str, optional
        The headings that part contests beside the rounds, in place of sections; or "none".
        With "file", several files are classes and not rounds.
    where : str or sequence of str, optional
        Conditions such as "section=A". Those on one column are alternatives.

    Returns
    -------
    Guesses
        With their rows, names, rounds and groups. Its `read` lists the rows left out.

    Raises
    ------
    AmbiguousError
        If the sheet can be read in several ways.

    Examples
    --------
    >>> guesses = read_guesses("examples/guess/rounds.csv", where="section=A")
    >>> len(guesses), guesses.read["names"]
    (24, 'team')
    """
    files: Any = file if isinstance(file, list | tuple) else [file]
    sources = list(map(Source.of, files))
    if not sources:
        raise InputError("give a file of guesses", "file")
    read = partial(
        _read_sheet,
        low=low,
        high=high,
        said=_listed(column),
        names=names,
        rounds=rounds,
        count=count,
        keep=keep,
    )
    if len(sources) == 1:
        return read(sources[0], _listed(by), _conditions(_listed(where)))
    return read_files(sources, read, rounds, _listed(by), _conditions(_listed(where)))


def _read_sheet(
    file: Source,
    by: list[str],
    conditions: Conditions,
    *,
    low: Number | None,
    high: Number | None,
    said: list[str],
    names: str | None,
    rounds: str | None,
    count: str | None,
    keep: str | None,
) -> Guesses:
    table = read_table(file, expect=(*_HEADINGS, *said), lone=True, vet=at_most(limits.GUESSES))
    facts, factor, by_median = {"keep": keep} if keep else {}, TWO_THIRDS, False
    if stated := stated_rules(table, said):
        heading, own, by_median = stated
        said, factor = said or [heading], own.factor
        low, high = own.low if low is None else low, own.high if high is None else high
        facts["rules_from"] = "the heading"
    rules = Rules.of(0 if low is None else low, 100 if high is None else high, factor)
    columns = Columns(_upright(table))
    columns.named(COUNT, count)
    otree = otree_layout(columns, said, rounds)
    layout = otree or layouts.plain_layout(columns, said, rounds, by)
    picked = [] if otree else [heading for heading in conditions if len(conditions[heading]) == 1]
    usual = [heading for heading in layout.groups if heading.casefold() not in picked]
    groups = [heading for heading in by or usual if not layouts.is_declined(heading)]
    _set_aside(columns, layout, "groups", groups)
    _set_aside(columns, layout, "where", list(conditions))
    layout = replace(layout, guesses=layout.guesses or [layouts.lone_guess_column(columns)])
    named = otree_names(columns) if otree and names is None else _names(columns, names)
    if not (otree or by or groups) and all(map(is_round, conditions)):
        layouts.ask_about_groups(columns)

    entries = Entries(columns.table, layout, named, groups, rules)
    entries.select(conditions)
    entries.drop_unusable(rules, low is None, high is None)
    entries.drop_repeats(columns, named, keep)
    could_count = layouts.count_columns(columns) if named is None and not otree else []
    among = could_count if len(layout.guesses) == 1 and could_count and entries.all_differ() else []
    if (tally := columns.choose(COUNT, among=among)) is not None:
        entries.repeat(tally)
    read = columns.reading(entries.rejected(), **facts)
    return replace(entries.guesses, **vars(rules), by_median=by_median, read=read)


def as_guesses(
    guesses: GuessesLike, low: Number | None = None, high: Number | None = None
) -> Guesses:
    """`guesses` as the verbs take them. A file is read in the range from `low` to `high`."""
    files: Any = guesses if isinstance(guesses, list | tuple) else [guesses]
    if files and all(isinstance(file, Path | Source) for file in files):
        return read_guesses(files, low=low, high=high)
    return guesses if isinstance(guesses, Guesses) else Guesses.of(guesses)


def _listed(said: str | Sequence[str] | None) -> list[str]:
    return [said] if isinstance(said, str) else list(said or ())


def _conditions(texts: list[str]) -> dict[str, list[str]]:
    """The values allowed under each heading."""
    conditions: dict[str, list[str]] = {}
    for text in texts:
        heading, equals, value = text.partition("=")
        if not equals or not heading.strip():
            raise InputError(f"`where` takes COLUMN=VALUE, not {quoted(text)}", "where")
        conditions.setdefault(heading.strip().casefold(), []).append(value.strip())
    return conditions


def _upright(table: Table) -> Table:
    """A list typed on one line, as a column; its rows are then the places in the list."""
    if table.header or len(table) > 1 or len(table.number_columns()) < 3:
        return table
    cells = [column[0] for column in table.columns]
    return replace(table, columns=[cells], rows=list(range(1, len(cells) + 1)))


def _set_aside(columns: Columns, layout: Layout, role: str, headings: list[str]) -> None:
    """Keep the columns that part or pick rows from being taken for guesses or names."""
    own = [h for h in headings if layout.known(h) is None and h.casefold() not in NAME.headings]
    if own:
        parameter = "by" if role == "groups" else role
        columns.take(role, [columns.table.require(heading, parameter) for heading in own])


def _names(columns: Columns, said: str | None) -> list[str] | None:
    table = columns.table
    within = [c for c in (columns[layouts.ROUND], columns[layouts.SECTION]) if c is not None]
    names, chosen = columns.names(NAME, said, within=within), columns[NAME]
    if names is None or chosen is None:
        return None
    return (
        list(map(Login, names))
        if columns.names_are_logins
        else marked(table.heading(chosen), names)
    )
