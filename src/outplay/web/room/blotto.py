"""Colonel Blotto in a room."""

from collections.abc import Sequence
from typing import Any, ClassVar

from outplay import InputError, blotto
from outplay.text import as_whole, counted
from outplay.web.room import limits
from outplay.web.room.game import Game, Outcome, Rounds
from outplay.web.room.lesson import Entry

_USUAL_CASTLES = 10
_REPORT_SECONDS = 10


class Blotto(Game):
    name = "blotto"
    title = "Colonel Blotto"
    defaults: ClassVar = {
        "soldiers": "100",
        "castles": "1,2,3,4,5,6,7,8,9,10",
        "ties": "split",
        "allow_unused": False,
        "objective": "wins",
    }

    def __init__(self, **options: Any) -> None:
        worths = options["castles"].strip(" ()[]").replace(",", " ").replace(";", " ").split()
        width = _USUAL_CASTLES if worths == ["equal"] else len(worths)
        limits.CASTLES.enforce(width, "castles")
        army = [as_whole(options["soldiers"], "soldiers", 1), *[0] * (width - 1)]
        self._rules = rules = blotto.score([army, army], **options).field.rules
        worths = list(map(str, rules.castles))
        self.options = options | {"soldiers": str(rules.soldiers), "castles": ",".join(worths)}
        most = "up to " if rules.allow_unused else ""
        tie = "shares them" if rules.ties == "split" else "gives them to neither"
        aim = "wins the most matches" if options["objective"] == "wins" else "takes the most points"
        self.task = (
            f"Spread {most}{counted(rules.soldiers, 'soldier')} over {counted(width, 'castle')}. "
            "Your army meets every other. The larger force at a castle takes its points, and a "
            f"tie {tie}. Whoever {aim} comes first."
        )
        self.form = {"soldiers": rules.soldiers, "worths": worths, "unused": rules.allow_unused}
        self.headings = [f"Castle {n} ({worth} pts)" for n, worth in enumerate(worths, 1)]
        self.report_mark = blotto.REPORT_MARK

    def cells(self, typed: Sequence[str]) -> list[str]:
        """A castle that is left blank gets no soldiers."""
        counts = []
        for castle, text in enumerate(typed, 1):
            limits.ENTRY_LENGTH.enforce(len(text), "entry")
            if not (digits := text.strip() or "0").isdecimal():
                raise InputError(f"castle {castle} needs a whole number, 0 or more", "entry")
            counts.append(int(digits))
        if fault := self._rules.fault(counts):
            raise InputError(fault if fault.startswith("castle") else f"this {fault}", "entry")
        return list(map(str, counts))

    def outcome(self, entries: Sequence[Entry]) -> Outcome:
        scored = blotto.score([list(map(int, entry.cells)) for entry in entries], **self.options)
        lines = {entries[line.row - 1].player: line for line in scored.standings}
        width, best = len(scored.castles), scored.winner
        return Outcome(
            facts={
                "Armies": f"{scored.entries:,}",
                "Winner's record": f"{best.wins:,} won, {best.ties:,} tied, {best.losses:,} lost",
            },
            ranks={player: line.rank for player, line in lines.items()},
            lines={player: self._facts(line) for player, line in lines.items()},
            chart={
                "title": "Soldiers by castle: the average, and (dots) the winner",
                "bars": scored.average,
                "dots": best.deployment,
                "ticks": [[(n + 0.5) / width, str(n + 1)] for n in range(width)],
            },
        )

    def report(self, rounds: Rounds) -> str:
        entries = [entry for number in rounds for entry in rounds[number]]
        scored = blotto.score(
            [list(map(int, entry.cells)) for entry in entries],
            names=[entry.name for entry in entries],
            rounds=[number for number in rounds for _ in rounds[number]],
            **self.options,
        )
        return blotto.report(scored, time_limit=_REPORT_SECONDS)

    def _facts(self, line: blotto.Standing) -> dict[str, str]:
        by_points = self.options["objective"] == "points"
        points = {"Mean points": f"{float(line.score):,.2f}"} if by_points else {}
        record = f"{line.wins}–{line.ties}–{line.losses}"
        return points | {"Won–tied–lost": record, "Army": " ".join(map(str, line.deployment))}
