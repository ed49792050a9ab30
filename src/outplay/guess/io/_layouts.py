"""Where a sheet keeps its guesses, rounds, sections and counts."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from outplay.core.errors import AmbiguousError, InputError
from outplay.core.names import name_key
from outplay.files.cells import key
from outplay.files.columns import Columns, Role
from outplay.files.privacy import marked
from outplay.files.table import Table
from outplay.guess._model.labels import ROUND_HEADINGS, is_round

GUESS = Role("guess", "column", ("guess", "guesses", "your guess"))
NAME = Role("names", "names", ("name", "names", "your name", "full name"), "text", "named")
ROUND = Role("rounds", "rounds", ROUND_HEADINGS, "any", "named")
COUNT = Role("count", "count", ("count", "frequency"), "number", "asked")
SECTION = Role("groups", "by", ("section", "session"), "any", "asked")

_ROUND_COLUMNS = ("round", "period", "roundguess", "guessround", *map(key, GUESS.headings))
_ROUND_LABEL = re.compile(r"(?:round|period|r)? ?0*(\d+)(?:\.0)?")
_FILLED = 0.9  # A column with more blanks than this leaves is remarks, and parts no groups.


@dataclass(frozen=True)
class Layout:
    """`guesses` is one column, or a column for each round; an entry is a cell of one of them.

    `labels` has an item for each entry under each heading that is known to part contests. They
    are parted by `rounds`, and by `groups` unless the user says otherwise.
    """

    guesses: list[int]
    labels: dict[str, list[str]]
    rounds: str | None
    groups: list[str]

    def known(self, heading: str) -> str | None:
        """The one of `labels` that a user means by `heading`."""
        return next((known for known in self.labels if key(known) == key(heading)), None)


def plain_layout(
    columns: Columns, column: Sequence[str], rounds: str | None, by: Sequence[str]
) -> Layout:
    """A bare list, a form's export or a teacher's own sheet, with its rounds down or across."""
    table = columns.table
    said = list(dict.fromkeys(table.require(heading, "column") for heading in column))
    if said:
        columns.take(GUESS.name, said)
    down = columns.named(ROUND, rounds)
    across = said or _round_columns(columns, down)
    if len(across) > 1 and down is not None:
        raise InputError(f"{table.name} has its rounds in a column: give one `column`", "column")
    labels: dict[str, list[str]] = {}
    if across:
        columns.take(GUESS.name, across)
    if len(across) > 1:
        labels["round"] = [label for label in _numbers(table, across) for _ in table.rows]
    elif down is not None:
        labels[table.heading(down)] = respelt(marked(table.heading(down), table.columns[down]))
    round_heading = None if is_declined(rounds) else next(iter(labels), None)
    sections = [] if by else [c for name in SECTION.headings for c in table.headed_as(name)]
    groups = [table.heading(c) for c in sections if c != down and len(set(table.columns[c])) > 1]
    return Layout(across, labels, round_heading, groups)


def lone_guess_column(columns: Columns) -> int:
    with _hinting("repeat `column` if there is one for each round"):
        return columns.choose(GUESS) or 0


def ask_about_groups(columns: Columns) -> None:
    """Refuse a sheet with an unused column that sorts its rows into groups."""
    table = columns.table
    candidates = [
        column
        for column in columns.spare()
        if not is_round(table.heading(column)) and _sorts(table.columns[column])
    ]
    if candidates:
        with _hinting("if it gives the round, name it with `rounds`"):
            columns.ask(SECTION, candidates)


def count_columns(columns: Columns) -> list[int]:
    """The unused columns of whole numbers, which could be a tally's counts."""
    filled = {c: list(filter(None, columns.table.columns[c])) for c in columns.spare("number")}
    return [c for c, cells in filled.items() if 2 * sum(map(str.isdigit, cells)) > len(cells)]


def is_declined(said: str | None) -> bool:
    return said is not None and said.casefold() == "none"


def meaning(label: str) -> str:
    """What is left of a label once `Round 2`, `02` and `2.0` are all `2`."""
    spelt = name_key(label)
    return match[1] if (match := _ROUND_LABEL.fullmatch(spelt)) else spelt


def respelt(labels: list[str]) -> list[str]:
    """With labels of one meaning all spelt in the shortest of their ways."""
    different = sorted(dict.fromkeys(labels), key=len)
    shortest: dict[str, str] = {}
    spelling = {label: shortest.setdefault(meaning(label), label) for label in different}
    return [spelling[label] for label in labels]


def _round_columns(columns: Columns, down: int | None) -> list[int]:
    """The columns headed `Round 1`, `Round 2`…, less those of rounds that are yet to be played."""
    table = columns.table
    stems = {c: re.sub(r"\d+", "", key(table.heading(c)), count=1) for c in range(table.width)}
    found = [c for c, stem in stems.items() if stem in _ROUND_COLUMNS and c != down]
    found = [c for c in found if any(table.columns[c]) and not is_round(table.heading(c))]
    numbers = {_number(table.heading(c)) for c in found} - {None}
    if len(found) < 2 or not numbers:
        return found if numbers else []
    if down is not None or len(numbers) < len(found) or len({stems[c] for c in found}) > 1:
        with _hinting("repeat `column` if there is one for each round"):
            columns.ask(GUESS, found)
    return found


def _number(heading: str) -> str | None:
    match = re.search(r"\d{1,6}", heading)
    return match and str(int(match[0]))


def _numbers(table: Table, across: list[int]) -> list[str]:
    """The rounds of these columns: as headings such as `Round 3` say, or else as they come."""
    headings = [table.heading(column) for column in across]
    standard = [h for h in headings if re.sub(r"\d+", "", key(h), count=1) in _ROUND_COLUMNS]
    numbers = list(dict.fromkeys(filter(None, map(_number, standard))))
    return numbers if len(numbers) == len(across) else [str(k + 1) for k in range(len(across))]


def _sorts(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    return len(filled) >= _FILLED * len(cells) and 1 < len(set(filled)) <= len(filled) / 2


@contextmanager
def _hinting(hint: str) -> Iterator[None]:
    try:
        yield
    except AmbiguousError as error:
        raise AmbiguousError(f"{error}; {hint}", error.parameter, error.choices) from None
