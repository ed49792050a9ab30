"""A lesson under way: what the host and each player may see of it, and when it changes."""

import asyncio
import re
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from outplay import InputError
from outplay.io import Guard, make_folder, write_bytes
from outplay.web.refusals import Conflict
from outplay.web.room.game import Game, Outcome, Rounds
from outplay.web.room.lesson import Lesson, Offer, Player

_LEADERS = 5
_BATCH_SECONDS = 0.01
_SHEET_MARK = "Timestamp,Round,Name,.*"


class Room:
    """Only the event loop touches the lesson, so it needs no locks."""

    def __init__(self, lesson: Lesson, game: Game) -> None:
        self.lesson, self.game = lesson, game
        self.closing = False
        self._outcomes: dict[int, Outcome] = {}
        self._changed = asyncio.Event()
        self._drawing = asyncio.Lock()
        self._offers: list[Offer] = []
        self._batch: asyncio.Task[list[bool]] | None = None

    async def enter(self, offer: Offer) -> None:
        """Return once the entry is on the disk. Those that come together share one slow write."""
        if self._batch is None:
            self._batch = asyncio.create_task(self._store_batch())
        place = len(self._offers)
        self._offers.append(offer)
        if not (await asyncio.shield(self._batch))[place]:
            raise Conflict(f"round {offer.round} is closed, so this entry was not taken", "entry")

    def announce(self) -> None:
        """Wake all who wait for a change."""
        self._changed.set()
        self._changed = asyncio.Event()

    async def change(self, seconds: float) -> None:
        """Wait for the host's next step, but no longer than this."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._changed.wait()

    def player_view(self, player: Player | None) -> dict[str, Any]:
        """The rules, the stage, and what is this player's own. It names nobody else."""
        stage, view = self.lesson.stage, self._common()
        if player is None:
            return view | {"name": None}
        view |= {"name": player.name, "entry": self.lesson.entry(stage.round, player)}
        return view | {"results": [self._own_result(n, player) for n in stage.revealed]}

    def host_view(self) -> dict[str, Any]:
        """What may be projected: who has entered, but no entry before the reveal."""
        stage = self.lesson.stage
        entered = {entry.player for entry in self.lesson.entries(stage.round)}
        players = [p._asdict() | {"entered": p.id in entered} for p in self.lesson.players()]
        names = self.lesson.names()
        return self._common() | {
            "players": players,
            "results": [self._result(number, names) for number in stage.revealed],
            "command": self.game.command(self.file(".csv").name),
        }

    def file(self, ending: str) -> Path:
        """Where the lesson's CSV or report is saved."""
        return self.lesson.path.with_suffix(ending)

    def sheet(self) -> bytes:
        return self.game.sheet(self._revealed())

    async def report(self) -> bytes:
        async with self._drawing:
            return (await asyncio.to_thread(self.game.report, self._revealed())).encode()

    async def save(self) -> None:
        """Leave the CSV and the report beside the lesson's file."""
        write_bytes(self.file(".csv"), self.sheet(), Guard(_SHEET_MARK))
        write_bytes(self.file(".html"), await self.report(), Guard(self.game.report_mark))

    async def _store_batch(self) -> list[bool]:
        await asyncio.sleep(_BATCH_SECONDS)
        offers, self._offers, self._batch = self._offers, [], None
        return self.lesson.enter(offers)

    def _common(self) -> dict[str, Any]:
        game = {"game": self.game.name, "task": self.game.task, "form": self.game.form}
        return {"lesson": self.lesson.id} | game | vars(self.lesson.stage)

    def _revealed(self) -> Rounds:
        if not (numbers := self.lesson.stage.revealed):
            raise Conflict("no round has been revealed yet")
        return {number: self.lesson.entries(number) for number in numbers}

    def _outcome(self, number: int) -> Outcome:
        """The entries of a revealed round never change, so it is scored once."""
        if number not in self._outcomes:
            self._outcomes[number] = self.game.outcome(self.lesson.entries(number))
        return self._outcomes[number]

    def _own_result(self, number: int, player: Player) -> dict[str, Any]:
        outcome = self._outcome(number)
        return {
            "round": number,
            "entries": len(outcome.ranks),
            "rank": outcome.ranks.get(player.id),
            "shared": outcome.shared,
            "facts": outcome.lines.get(player.id, {}) | outcome.facts,
        }

    def _result(self, number: int, names: Mapping[int, str]) -> dict[str, Any]:
        outcome = self._outcome(number)
        winners = [names[player] for player, rank in outcome.ranks.items() if rank == 1]
        return {
            "round": number,
            "winners": winners[:_LEADERS],
            "more": len(winners[_LEADERS:]),
            "facts": outcome.facts,
            "leaders": [
                {"Place": str(rank), "Name": names[player]} | outcome.lines[player]
                for player, rank in islice(outcome.ranks.items(), _LEADERS)
            ],
            "chart": outcome.chart,
        }


@contextmanager
def open_room(
    kind: type[Game], folder: Path, said: Mapping[str, Any], *, new: bool = False
) -> Iterator[Room]:
    """The latest lesson of this game in the folder, or a `new` one. `said` are the rules given."""
    make_folder(folder)
    stems = (path.stem.removeprefix(f"{kind.name}-") for path in folder.glob(f"{kind.name}-*.*"))
    numbers = [int(stem) for stem in stems if re.fullmatch("[1-9][0-9]*", stem)]
    kept = [n for n in numbers if (folder / f"{kind.name}-{n}.sqlite").exists()]
    number = max(kept) if kept and not new else max(numbers, default=0) + 1
    path = folder / f"{kind.name}-{number}.sqlite"
    rules = {} if number in kept else kind(**{**kind.defaults, **said}).options
    with _alone(path), closing(Lesson(path, rules or kind.defaults)) as lesson:
        game = kind(**{**lesson.rules, **said})
        if changed := [name for name in said if game.options[name] != lesson.rules[name]]:
            was = f"`{changed[0]}` is {str(lesson.rules[changed[0]]).lower()}"
            raise InputError(f"{path} holds a lesson in which {was}; --new starts another")
        yield Room(lesson, game)


@contextmanager
def _alone(path: Path) -> Iterator[None]:
    lock = FileLock(path.with_name(f".{path.name}.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{path} is being hosted already; --new starts another lesson") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()
