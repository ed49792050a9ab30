"""Rules that a sheet states in the heading of its guesses, as a room's CSV does."""

import re
from typing import TYPE_CHECKING

from outplay.core.errors import InputError
from outplay.files.table import Table
from outplay.guess._model.rules import TWO_THIRDS, Rules

if TYPE_CHECKING:
    from outplay.guess._score import Score

_NUMBER = r"-?\d+(?:[./]\d+)?"
_HEADING = re.compile(
    rf"Guess from ({_NUMBER}) to ({_NUMBER}) for ({_NUMBER}) of the (mean|median)", re.IGNORECASE
)


def rules_heading(outcome: "Score") -> str:
    """The heading for a column of guesses under which a sheet is scored as this `outcome` was.

    It is "Guess" for the usual rules, and else states the range, the factor and the average.
    """
    rules = outcome.rules
    if (rules, outcome.average) == (Rules.of(0, 100, TWO_THIRDS), "mean"):
        return "Guess"
    return f"Guess from {rules.low} to {rules.high} for {rules.factor} of the {outcome.average}"


def stated_rules(table: Table, said: list[str]) -> tuple[str, Rules, bool] | None:
    """Such a heading, its rules, and whether they go by the median; unless another was `said`."""
    columns = [table.find(heading, "column") for heading in said] or list(range(table.width))
    headings = [table.heading(column) for column in columns if column is not None]
    found = list(filter(None, map(_HEADING.fullmatch, headings)))
    if len(found) != 1:
        return None
    heading, low, high, factor, average = found[0].group(0, 1, 2, 3, 4)
    try:
        return heading, Rules.of(low, high, factor), average.lower() == "median"
    except InputError as error:
        raise InputError(f"{table.name}, in the heading of the guesses: {error}", "file") from None
