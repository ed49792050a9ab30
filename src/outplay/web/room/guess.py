"""The guessing game in a room."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from outplay import InputError, guess
from outplay.guess.io import rules_heading, shown, shown_guess
from outplay.text import as_fraction, quoted
from outplay.web.room import limits
from outplay.web.room.game import Game, Outcome, Rounds
from outplay.web.room.lesson import Entry

_DECIMAL = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_BARS = 20


class Guess(Game):
    name = "guess"
    title = "The guessing game"
    defaults: ClassVar = {"low": "0", "high": "100", "factor": "2/3", "median": False}

    def __init__(self, **options: Any) -> None:
        tried = guess.score([as_fraction(options["low"], "low")], **options)
        self._rules = rules = tried.rules
        self.options = options | {name: str(number) for name, number in vars(rules).items()}
        self.task = (
            f"Pick a number from {rules}. The one nearest to {rules.factor} of the "
            f"{tried.average} of all the numbers wins."
        )
        self.form = {"low": float(rules.low), "high": float(rules.high), "range": str(rules)}
        self.headings = [rules_heading(tried)]
        self.report_mark = guess.REPORT_MARK

    def cells(self, typed: Sequence[str]) -> list[str]:
        """A comma is a decimal mark, since many phones offer no other."""
        text, rules = " ".join(typed).strip().replace("−", "-"), self._rules
        limits.ENTRY_LENGTH.enforce(len(text), "entry")
        if not _DECIMAL.fullmatch(text):
            raise InputError(f"give a number from {rules}, in digits", "entry")
        if _THOUSANDS.fullmatch(text) and rules.low <= int(text.replace(",", "")) <= rules.high:
            either = f"{text.replace(',', '')} or {text.replace(',', '.')}"
            raise InputError(f"{quoted(text)} can be read two ways: write {either}", "entry")
        number = Decimal(text.replace(",", "."))
        if not rules.low <= Fraction(number) <= rules.high:
            raise InputError(f"{text} is outside {rules}", "entry")
        return [f"{number:f}" if number else "0"]

    def outcome(self, entries: Sequence[Entry]) -> Outcome:
        said = {entry.player: Fraction(entry.cells[0]) for entry in entries}
        scored = guess.score(list(said.values()), **self.options)
        contest = scored.groups[0]
        misses = {player: abs(number - contest.target) for player, number in said.items()}
        order, ordered = sorted(misses, key=misses.__getitem__), sorted(misses.values())
        return Outcome(
            facts={
                scored.average.capitalize(): shown(contest.target / scored.factor),
                "Target": shown(contest.target),
                "Winning guess": contest.winning_words(),
            },
            ranks={player: bisect_left(ordered, misses[player]) + 1 for player in order},
            lines={p: {"Guess": shown_guess(said[p]), "Off by": shown(misses[p])} for p in order},
            chart=self._histogram(contest),
        )

    def report(self, rounds: Rounds) -> str:
        entries = [entry for number in rounds for entry in rounds[number]]
        scored = guess.score(
            [entry.cells[0] for entry in entries],
            names=[entry.name for entry in entries],
            by={"round": [number for number in rounds for _ in rounds[number]]},
            **self.options,
        )
        return guess.report(scored)

    def _histogram(self, contest: guess.Contest) -> dict[str, Any]:
        rules = self._rules
        places = (contest.guesses.floats - float(rules.low)) * _BARS / float(rules.span)
        counts = np.bincount(np.clip(places.astype(int), 0, _BARS - 1), minlength=_BARS)
        target = float((rules.clamp(contest.target) - rules.low) / rules.span)
        return {
            "title": "How many guessed what",
            "bars": counts.tolist(),
            "ticks": [[n / 4, shown(rules.low + rules.span * n / 4)] for n in range(5)],
            "line": [target, f"target {shown(contest.target)}"],
        }
