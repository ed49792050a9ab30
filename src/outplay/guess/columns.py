"""Which column of a sheet holds the guesses, the names and the rounds."""

import re

from outplay.core.errors import InputError
from outplay.files.cells import is_numberish, key
from outplay.files.table import Table

HEADINGS = ("guess", "guesses", "name", "timestamp", "participant.code")

_ROUND = re.compile(r"(round|period|runde|ronda)(number|no|nr|id)?")
_GROUP = re.compile(r"(group|section|session|class|table|treatment|experiment|pool)(number|no|id)?")
_BOOKKEEPING = re.compile(
    r"(student|player|participant|entry|response|user|matriculation|seat|subject|team)"
    r"(id|no|nr|number)?|id|no|nr|row|index|case|unnamed0|(start|end|completion)?(time|date)"
    r"|timestamp|(total)?points.*"
)
_GUESS_HINTS = (
    re.compile(r"^(your|my)?guess(es)?$"),
    re.compile(r"guess"),
    re.compile(r"number|pick|choose|choice|answer|entry|twothirds|zahl|nombre|n[uú]mero"),
)
_NAME_HINTS = (
    re.compile(r"^(your|full|yourfull|student|player|team|nick|user)?(names?|nom|nombre|naam)$"),
    re.compile(r"name"),
    re.compile(r"^(student|player|participant|team|who|entry|entrant)$"),
    re.compile(r"e?mail"),
    re.compile(r"^(student|player|participant|team)(id|no|nr|number)$"),
)
_SAMPLE = 200


def is_round(heading: str) -> bool:
    return _ROUND.fullmatch(key(heading)) is not None


def is_grouping(heading: str) -> bool:
    return is_round(heading) or _GROUP.fullmatch(key(heading)) is not None


def guess_column(table: Table, taken: set[int]) -> int:
    """The one column that can be meant. `taken` are those that the user put to other uses."""
    if table.width == 1:
        return 0
    if (named := table.find("guess")) is not None:
        return named
    numbers = [column for column in table.number_columns() if column not in taken]
    likely = [column for column in numbers if not _is_bookkeeping(table.heading(column))]
    likely = [column for column in likely if not _counts_rows(table.columns[column])] or likely
    # A column of guesses may be mostly words, which are then listed as rejected.
    likely = likely or [c for c in range(table.width) if "guess" in key(table.heading(c))]
    for hint in _GUESS_HINTS:
        likely = [column for column in likely if hint.search(key(table.heading(column)))] or likely
    if len(likely) == 1:
        return likely[0]
    if len(numbers) > 1:
        found = f"has several columns of numbers: {table.listing(numbers)}"
    else:
        found = f"has no clear column of guesses among {table.listing()}"
    raise InputError(f"{table.name} {found}; pick the guesses with --column", "column")


def names_in(table: Table, taken: set[int]) -> list[str] | None:
    """Each row's name, if the table seems to have names."""
    free = [c for c in range(table.width) if c not in taken and any(table.columns[c])]
    first, last = table.find("first name", "given name"), table.find("last name", "surname")
    if first is not None and last is not None:
        pairs = zip(table.columns[first], table.columns[last], strict=True)
        return [" ".join(pair).strip() for pair in pairs]
    for hint in _NAME_HINTS:
        for column in free:
            if hint.search(key(table.heading(column))):
                return table.columns[column]
    wordy = [c for c in free if not is_grouping(table.heading(c)) and _names(table.columns[c])]
    return table.columns[wordy[0]] if wordy else None


def _is_bookkeeping(heading: str) -> bool:
    return is_grouping(heading) or _BOOKKEEPING.fullmatch(key(heading)) is not None


def _counts_rows(cells: list[str]) -> bool:
    """Whether the cells run 1, 2, 3… or 0, 1, 2…, for long enough to be no accident."""
    runs = ([str(start + i) for i in range(min(len(cells), _SAMPLE))] for start in (0, 1))
    return len(cells) > 3 and cells[:_SAMPLE] in runs


def _names(cells: list[str]) -> bool:
    """Whether the cells are short words that mostly differ, and are not times or remarks."""
    sample = cells[:_SAMPLE]
    words = {cell for cell in sample if 0 < len(cell) < 40 and not is_numberish(cell[:8])}
    return 2 * len(words) > len(sample)
