"""`score`: who won a contest, in exact arithmetic."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, quoted
from outplay.core.numbers import Number
from outplay.core.reading import Rejected
from outplay.core.result import Record
from outplay.core.wording import some
from outplay.files.privacy import public_labels, public_name
from outplay.files.result import TableColumns, timed
from outplay.guess._estimation.moves import moves
from outplay.guess._model.guesses import Guesses
from outplay.guess._model.labels import ranks
from outplay.guess._model.result import RuledResult, TextTable
from outplay.guess._model.rules import Exact, Rules, shown, shown_guess
from outplay.guess.io import GuessesLike, as_guesses

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True)
class Contest(Record):
    """One contest. `winners` are rows, counted from 1 for a plain list, and `names` theirs."""

    group: dict[str, str]
    entries: int
    mean: Fraction
    median: Fraction
    target: Fraction
    winning: tuple[Fraction, ...]
    winners: tuple[int, ...]
    names: tuple[str, ...] | None
    _guesses: Guesses = field(repr=False, compare=False)

    @property
    def guesses(self) -> Guesses:
        return self._guesses

    def winner_names(self) -> list[str]:
        """The winners for people: by name, or by row where there is none."""
        names = self.names or [""] * len(self.winners)
        winners = dict(zip(self.winners, names, strict=True))  # A tally's row stands for several.
        return [name or f"row {row}" for row, name in winners.items()]

    def winning_words(self) -> str:
        """The winning guess, or the two that tie."""
        return " and ".join(map(shown_guess, self.winning))

    def to_dict(self) -> dict[str, Any]:
        exact = {"exact_target": str(self.target), "exact_winning": list(map(str, self.winning))}
        return super().to_dict() | exact


@dataclass(frozen=True, kw_only=True)
class Score(RuledResult):
    """The outcome of each contest in `groups`; there is one, unless they are scored apart.

    With several, `mean`, `median` and `target` are None, and the winners are those of all.
    """

    command = "guess score"
    marks: ClassVar = {".csv": r"(.*,)?row,name,guess,distance,won"}

    entries: int
    rejected: tuple[Rejected, ...]
    mean: Fraction | None
    median: Fraction | None
    target: Fraction | None
    winning: tuple[Fraction, ...]
    winners: tuple[int, ...]
    names: tuple[str, ...] | None
    average: str
    groups: tuple[Contest, ...] = field(repr=False)
    _guesses: Guesses = field(repr=False, compare=False)

    @property
    def guesses(self) -> Guesses:
        return self._guesses

    def to_dict(self) -> dict[str, Any]:
        exact = None if self.target is None else str(self.target)
        column = self.read.get("guess")
        return super().to_dict() | {"exact_target": exact, "column": column}

    def to_columns(self) -> TableColumns:
        """The standings of each contest, from its winners down."""
        rows: list[list[object]] = []
        for contest in self.groups:
            said, labels = contest.guesses, list(contest.group.values())
            distances, won = abs(said.floats - float(contest.target)), np.zeros(len(said), bool)
            won[said.nearest(contest.target)] = True
            order = np.lexsort((distances, ~won)).tolist()
            guesses = list(map(_for_table, said.exact, said.floats.tolist()))
            cells = said.rows.tolist(), said.names or [""] * len(said), guesses, distances.tolist()
            rows += [[*labels, *(column[i] for column in cells), int(won[i])] for i in order]
        header = [*self.groups[0].group, "row", "name", "guess", "distance", "won"]
        return dict(zip(header, zip(*rows, strict=True), strict=True))

    def table(self, contests: int, winners: int) -> TextTable:
        """For people: a row for each of so many `contests`, which names so many `winners`."""
        header = [*self.groups[0].group, "entries", self.average, "target", "winning", "winners"]
        return header, [
            [
                *contest.group.values(),
                shown(contest.entries),
                shown(contest.target / self.factor),
                shown(contest.target),
                contest.winning_words(),
                some(contest.winner_names(), winners),
            ]
            for contest in self.groups[:contests]
        ]

    def course(self, rounds: int) -> TextTable:
        """For the class: a row for each of so many `rounds`, with all its groups together."""
        played = self._guesses.rounds()
        moved, labels = moves(played.values()), public_labels(list(played))
        header, rows = ["round", "entries", "mean", "median", "middle half"], []
        for (label, said), steps in zip(played.items(), moved, strict=True):
            half = " to ".join(map(shown, np.percentile(said.floats, (25, 75))))
            averages = shown(said.mean()), shown(said.median())
            rows.append([labels[label], shown(len(said)), *averages, half])
            rows[-1] += [str(steps or "")] if any(moved) else []
        return [*header, "players who went"] if any(moved) else header, rows[:rounds]

    def histogram(self, round: object = None) -> tuple[Floats, Floats]:
        """The counts in about a hundred bins of a `round`, or the first, and the bins' edges."""
        from outplay.guess._estimation.bins import Bins

        contests = self.first_round if round is None else self.of_round(round)
        said = np.concatenate([contest.guesses.floats for contest in contests])
        bins = Bins.of(said, self.rules)
        return bins.count(said), bins.edges

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.guess.plot import plot_score

        return plot_score(self, ax)

    def _saved(self) -> dict[str, Any]:
        groups = [{"guesses": c.guesses.saved(), "rows": c.guesses.rows} for c in self.groups]
        return self._problem(average=self.average, groups=groups)

    @property
    def rounds(self) -> list[str] | None:
        """Each contest's round, if one of the headings is for rounds."""
        heading = self._guesses.round_heading
        return None if heading is None else [contest.group[heading] for contest in self.groups]

    @property
    def first_round(self) -> tuple[Contest, ...]:
        """The contests of the first round; all of them, if no heading is for rounds."""
        if (rounds := self.rounds) is None:
            return self.groups
        order = ranks(self._guesses.labels[self._guesses.round_heading or ""])
        return tuple(c for c, label in zip(self.groups, rounds, strict=True) if order[label] == 0)

    def of_round(self, label: object) -> tuple[Contest, ...]:
        """The contests of the round with this `label`."""
        rounds = self.rounds or ["1"] * len(self.groups)
        if str(label) not in rounds:
            held = some(list(map(quoted, dict.fromkeys(rounds))), 15)
            raise InputError(f"there is no round {quoted(label)}, but {held}", "round")
        return tuple(c for c, own in zip(self.groups, rounds, strict=True) if own == str(label))

    def for_class(self) -> "Score":
        """The same outcome without e-mail addresses and login codes, fit to be shown to all."""
        said = self._guesses
        labels = {}
        for heading, column in said.labels.items():
            shown = public_labels(list(ranks(column)))
            labels[heading] = [shown[label] for label in column]
        names = said.names and [public_name(name) for name in said.names]
        public = replace(said, names=names, labels=labels)
        return _score(public, self.rules, self.average == "median")


@timed
def score(
    guesses: GuessesLike,
    *,
    low: Number | None = None,
    high: Number | None = None,
    factor: Number | None = None,
    median: bool | None = None,
    names: Iterable[object] | None = None,
    by: Mapping[str, Sequence[object]] | None = None,
) -> Score:
    """Who won a beauty contest: the target and the guesses nearest to it, in exact arithmetic.

    Parameters
    ----------
    guesses : numbers, path, Source, a list of files, or Guesses
        A float stands for its shortest decimal. For a file's options, see `io.read_guesses`.
    low, high, factor : number
        The range of guesses, and the multiple of the mean that is the target. By default they are
        those that the guesses were read under, or 0 to 100 and 2/3.
    median : bool, optional
        Put the median in place of the mean.
    names : iterable, optional
        A name for each guess.
    by : mapping, optional
        Scores groups apart: maps a heading, such as "round", to a label for each guess. A file's
        rounds and sections are scored apart without it.

    Returns
    -------
    Score

    Examples
    --------
    >>> outcome = score([0.1, 0.3, 0.5], names=["Ash", "Elm", "Oak"])
    >>> outcome.target, outcome.names
    (Fraction(1, 5), ('Ash', 'Elm'))
    """
    entered = as_guesses(guesses, low, high).named(names)
    entered = entered if by is None else entered.labelled(by, "by")
    by_median = entered.by_median if median is None else median
    return _score(entered, entered.rules(low, high, factor), by_median)


def _score(entered: Guesses, rules: Rules, median: bool) -> Score:
    groups = entered.groups(list(entered.labels))
    contests = [_decide(group, part, rules, median) for group, part in groups]
    alone = contests[0] if len(contests) == 1 else None
    winning_names = tuple(name for contest in contests for name in contest.names or ())
    return Score(
        entries=len(entered),
        rejected=entered.read.rejected,
        read=entered.read,
        mean=alone.mean if alone else None,
        median=alone.median if alone else None,
        target=alone.target if alone else None,
        winning=tuple(guess for contest in contests for guess in contest.winning),
        winners=tuple(row for contest in contests for row in contest.winners),
        names=None if entered.names is None else winning_names,
        average="median" if median else "mean",
        **vars(rules),
        groups=tuple(contests),
        _guesses=entered,
    )


def _for_table(guess: Exact, rounded: float) -> Exact | float:
    """An int or a float, unless the guess has more decimals than a float holds."""
    if guess == int(guess):
        return int(guess)
    return guess if isinstance(guess, Decimal) and guess != Decimal(repr(rounded)) else rounded


def _decide(group: dict[str, str], guesses: Guesses, rules: Rules, by_median: bool) -> Contest:
    mean, median = guesses.mean(), guesses.median()
    target = rules.factor * (median if by_median else mean)
    winners = guesses.take(guesses.nearest(target))
    return Contest(
        group=group,
        entries=len(guesses),
        mean=mean,
        median=median,
        target=target,
        winning=tuple(sorted(Fraction(guess) for guess in set(winners.exact))),
        winners=tuple(winners.rows.tolist()),
        names=None if winners.names is None else tuple(winners.names),
        _guesses=guesses,
    )
