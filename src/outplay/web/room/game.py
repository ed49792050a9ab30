"""What a room needs of a game."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, ClassVar, TypeAlias

from outplay.io import csv_bytes
from outplay.web.room.lesson import Entry

Rounds: TypeAlias = Mapping[int, Sequence[Entry]]
Facts: TypeAlias = dict[str, str]


@dataclass(frozen=True)
class Outcome:
    """A round's result. It holds no name, so a player can be renamed after the reveal.

    `facts` are about the round. Under each player's id, the best first, `ranks` has their place
    and `lines` the facts about their entry. `chart` is for `static/chart.js`.
    """

    facts: Facts
    ranks: dict[int, int]
    lines: dict[int, Facts]
    chart: dict[str, Any]

    @property
    def shared(self) -> bool:
        """Whether several came first."""
        return list(islice(self.ranks.values(), 2)) == [1, 1]


class Game(ABC):
    """A game under checked `options`, which are those of its `score` command."""

    name: ClassVar[str]
    title: ClassVar[str]
    defaults: ClassVar[Mapping[str, Any]]
    report_mark: str

    options: dict[str, Any]
    """Spelt one way, so that the same rules compare equal."""
    task: str
    """The rules, as the players are told them."""
    form: dict[str, Any]
    """What `static/forms.js` needs to ask for an entry."""
    headings: list[str]
    """Those of an entry's cells in the CSV."""

    @abstractmethod
    def __init__(self, **options: Any) -> None: ...

    @abstractmethod
    def cells(self, typed: Sequence[str]) -> list[str]:
        """What a player typed as plain numbers, or `InputError` if it breaks the rules."""

    @abstractmethod
    def outcome(self, entries: Sequence[Entry]) -> Outcome: ...

    @abstractmethod
    def report(self, rounds: Rounds) -> str: ...

    def sheet(self, rounds: Rounds) -> bytes:
        """Every entry, as CSV. The time comes first, so a player called Total sums nothing up."""
        rows = ([e.sent, number, e.name, *e.cells] for number in rounds for e in rounds[number])
        return csv_bytes(["Timestamp", "Round", "Name", *self.headings], rows)

    def command(self, file: str) -> str:
        """The command that scores the CSV as the room did."""
        words = ["outplay", self.name, "score", file]
        for name, value in self.options.items():
            if value != self.defaults[name]:
                words += ["--" + name.replace("_", "-"), *([] if value is True else [value])]
        return shlex.join(words)
