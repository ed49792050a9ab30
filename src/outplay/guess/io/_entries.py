"""A sheet's entries, sifted down to the guesses that count."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import chain
from math import ceil, log10

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.errors import AmbiguousError, Choice, InputError, quoted
from outplay.core.reading import Rejected
from outplay.core.wording import some
from outplay.files.columns import Columns
from outplay.files.doubts import without_idle_doubts
from outplay.files.entrants import superseded
from outplay.files.privacy import marked
from outplay.files.table import Table
from outplay.guess._model import limits
from outplay.guess._model.guesses import Guesses, outside
from outplay.guess._model.rules import Rules, shown
from outplay.guess.io._layouts import Layout, meaning, respelt
from outplay.guess.io._parsing import parse_guesses

_MANY_OUTSIDE = 0.1


class Entries:
    """`guesses` holds the entries that are left, and `_places` their places among all."""

    def __init__(
        self,
        table: Table,
        layout: Layout,
        names: list[str] | None,
        groups: Sequence[str],
        rules: Rules,
    ) -> None:
        self._table, self._layout = table, layout
        self._places = np.arange(len(table) * len(layout.guesses))
        limits.GUESSES.enforce(len(self._places), place=table.name)
        self._reasons: dict[int, list[str]] = {}
        first, *later = (_numbers(table, column, rules) for column in layout.guesses)
        exact, floats, self._faults = parse_guesses(list(chain(first, *later)) if later else first)
        headings = [*filter(None, [layout.rounds]), *groups]
        headings.sort(key=lambda heading: heading != "session")
        labels = dict(self._labels(heading, "by") for heading in headings)
        rows = np.tile(_row_numbers(table.rows), len(layout.guesses))
        self.guesses = Guesses(
            exact,
            floats,
            rows,
            names and self._each(names),
            labels,
            layout.rounds,
            len(layout.guesses) > 1,
        )

    def select(self, conditions: Mapping[str, list[str]]) -> None:
        """Keep the entries that meet a condition under every heading."""
        for said, values in conditions.items():
            heading, cells = self._labels(said, "where")
            left = [cells[place] for place in self._places.tolist()]
            different, wanted = dict.fromkeys(left), set(map(meaning, values))
            if not (matching := {cell for cell in different if meaning(cell) in wanted}):
                held = some(list(map(quoted, different)), 15)
                asked = f"{quoted(heading)} is {quoted(values[0])}"
                message = f"{self._table.name} has no row where {asked}; it holds {held}"
                raise InputError(message, "where")
            self._take([index for index, cell in enumerate(left) if cell in matching])

    def drop_unusable(self, rules: Rules, low_in_doubt: bool, high_in_doubt: bool) -> None:
        """Drop what is no number, is out of range, or belongs to no contest."""
        said = self.guesses
        unread = np.flatnonzero(np.isnan(said.floats)).tolist()
        faults = {index: self._faults[int(self._places[index])] for index in unread}
        beyond, span = outside(said.exact, said.floats, rules), str(rules)
        over = [index for index in beyond if said.exact[index] > rules.high]
        under = [index for index in beyond if said.exact[index] < rules.low]
        for end, wrong, in_doubt in (("high", over, high_in_doubt), ("low", under, low_in_doubt)):
            numbers = len(said) - len(unread)
            if in_doubt and wrong and len(wrong) >= max(_MANY_OUTSIDE * numbers, min(2, numbers)):
                raise self._range_question(end, wrong, numbers, rules)
        faults |= {i: f"{quoted(said.exact[i])[1:-1]} is outside {span}" for i in beyond}
        for heading, labels in said.labels.items():
            strays = _strays(labels) if heading == said.round_heading else {}
            strays[""] = f"{quoted(heading)} is blank"
            faults = {
                i: strays[label] for i, label in enumerate(labels) if label in strays
            } | faults
        self._drop(faults)

    def drop_repeats(self, columns: Columns, names: list[str] | None, keep: str | None) -> None:
        """Drop all but one of a player's entries in one contest, or ask."""
        contests = list(zip(*self.guesses.labels.values(), strict=True))
        whole = len(self._layout.guesses) == 1 and len(self._places) == len(self._table)
        places = None if whole else (self._places % len(self._table)).tolist()
        advice = (
            "; if they are of different rounds or groups, name that column with `rounds` or `by`"
        )
        self._drop(superseded(columns, names, keep, contests, places=places, advice=advice))

    def all_differ(self) -> bool:
        """Whether no guess comes twice in one contest, as in a tally."""
        said = self.guesses
        return len(set(zip(said.exact, *said.labels.values(), strict=True))) == len(said)

    def repeat(self, column: int) -> None:
        """Count each entry as many times as a tally's `column` says."""
        if len(self._layout.guesses) > 1:
            message = 'a tally has one column of guesses; give `count="none"` if this is none'
            raise InputError(f"{self._table.name}: {message}", "count")
        counts = self._table.fractions(column)[0]
        reason = f"{quoted(self._table.heading(column))} is not a whole number of 0 or more"
        left = enumerate(counts[place] for place in self._places.tolist())
        self._drop({i: reason for i, n in left if n is None or n < 0 or n.denominator > 1})
        times = [int(counts[place] or 0) for place in self._places.tolist()]
        limits.GUESSES.enforce(sum(times), "count", place=self._table.name)
        if not any(times):
            raise InputError(f"{self._table.name} has no guess: every count is 0", "count")
        self._take(np.repeat(np.arange(len(times)), times).tolist())

    def rejected(self) -> list[Rejected]:
        """One for each row, which may hold the faults of several rounds."""
        return [Rejected(row, "; ".join(reasons)) for row, reasons in self._reasons.items()]

    def _each(self, cells: list[str]) -> list[str]:
        """For each entry, its row's cell."""
        copies = len(self._layout.guesses)
        return cells * copies if copies > 1 else cells

    def _labels(self, heading: str, parameter: str) -> tuple[str, list[str]]:
        """The heading as the sheet spells it, and each entry's label under it."""
        if (known := self._layout.known(heading)) is not None:
            return known, self._layout.labels[known]
        column = self._table.require(heading, parameter)
        spelt = self._table.heading(column)
        return spelt, self._each(respelt(marked(spelt, self._table.columns[column])))

    def _take(self, indices: list[int]) -> None:
        self.guesses, self._places = self.guesses.take(indices), self._places[indices]

    def _drop(self, faults: dict[int, str]) -> None:
        said, across = self.guesses, len(self._layout.guesses) > 1
        for index in sorted(faults):
            which = f"round {self._layout.labels['round'][self._places[index]]}: " if across else ""
            self._reasons.setdefault(int(said.rows[index]), []).append(which + faults[index])
        if len(faults) == len(said):
            first = f"row {said.rows[0]}: {faults[0]}"
            raise InputError(f"{self._table.name} has no usable guess ({first})", "file")
        if faults:
            self._take([index for index in range(len(said)) if index not in faults])

    def _range_question(self, end: str, wrong: list[int], numbers: int, rules: Rules) -> InputError:
        typical = float(np.median(self.guesses.floats[wrong]))
        size = Fraction(10) ** min(ceil(log10(max(abs(typical), 1))), 100)
        wider, usual = (size, rules.high) if end == "high" else (-size, rules.low)
        examples = tuple(str(self.guesses.exact[index]) for index in wrong[:3])
        return AmbiguousError(
            f"{self._table.name}: {shown(len(wrong))} of {shown(numbers)} guesses are outside "
            f"{rules} ({', '.join(quoted(guess)[1:-1] for guess in examples)}). Give the contest's "
            f'range, such as `{end}="{wider}"`; or `{end}="{usual}"` to leave them out',
            end,
            [Choice(str(wider), examples), Choice(str(usual))],
        )


def _row_numbers(rows: list[int]) -> Ints:
    """They rise, so as a rule their ends say all."""
    if rows and rows[-1] - rows[0] == len(rows) - 1:
        return np.arange(rows[0], rows[-1] + 1)
    return np.array(rows, np.int64)


def _numbers(table: Table, column: int, rules: Rules) -> list[str]:
    """A column's guesses. A doubtful mark is asked about only if one reading is in the range."""

    def in_range(cells: Sequence[str]) -> bool:
        exact, floats, faults = parse_guesses(list(cells))
        return not faults and not outside(exact, floats, rules)

    try:
        return table.plain_numbers(column)
    except AmbiguousError:
        return without_idle_doubts(table, [column], in_range).plain_numbers(column)


def _strays(rounds: Sequence[str]) -> dict[str, str]:
    """Among numbered rounds, the words that only one row has, each with the reason to drop it."""
    counts = Counter(rounds)
    words = [label for label in counts if not meaning(label).isdigit()]
    if 2 * sum(counts[label] for label in words) >= len(rounds):
        return {}
    return {label: f"{quoted(label)} is not a round" for label in words if counts[label] == 1}
