"""The outermost mover's search: rounds of ever more effort, in pieces that can be saved.

Each round samples sites, all over the board and close to the best, and climbs from a few. It then
checks the leading summits, until one has stood enough fresh searches for a better answer.
"""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np

from outplay.core.search import Deadline, Search
from outplay.voronoi._model.points import Points
from outplay.voronoi._whole_board.archive import Archive
from outplay.voronoi._whole_board.arena import Arena
from outplay.voronoi._whole_board.lines import appeal
from outplay.voronoi._whole_board.nested import EFFORTS, RETRIES, Nested
from outplay.voronoi._whole_board.options import Move, Options, aimed, best_options
from outplay.voronoi._whole_board.pieces import spread
from outplay.voronoi._whole_board.summits import Summit, distinct, highest, promising

Work: TypeAlias = Callable[[Nested], list[Summit]]
Runner: TypeAlias = Callable[[Mapping[str, Work]], dict[str, list[Summit]]]


class Round(NamedTuple):
    """How many sites are sampled, `wide` and `close` to the best, and how many `climbs` are made.

    `scan` and `check` are the efforts of the answers. A search of effort e earns a summit 2 ** e
    of the `trust` that the best must have.
    """

    wide: int
    close: int
    climbs: int
    scan: int
    check: int
    trust: int


ROUNDS = {  # By the moves left. With five, a climb costs more than it finds.
    3: [
        Round(14, 0, 4, 0, 2, 1),
        Round(64, 6, 6, 1, 3, 8),
        Round(150, 10, 10, 1, 4, 16),
        Round(340, 16, 12, 2, 5, 64),
    ],
    4: [
        Round(14, 0, 1, 0, 0, 1),
        Round(20, 4, 2, 1, 1, 4),
        *(Round(6, 8, 2, 1, 2, 8 + 2 * more) for more in range(3)),
        *(Round(6, 8, 1, 2, 3, 20 + 4 * more) for more in range(20)),
    ],
    5: [
        Round(14, 0, 0, 0, 0, 1),
        *(Round(1, 2 if more else 4, 0, 0, 0, 2 + more) for more in range(14)),
    ],
}

_APART = 1e-3  # Summits are kept down to this distance: a check may send either over a cliff.
_KEPT = 60
_SETTLED = 1_000_000
_MOST_CHECKS = 12  # Batches in a round.
_UNCHECKED, _DOUBT = 0.1, 0.02  # What a summit is marked down by: with no trust, and with 1.


@dataclass
class Deepening:
    """The search after the `earlier` sites. `effort` is its last whole round's, in a scan.

    `finished` holds every piece's outcome, from which a checkpoint replays the search. The
    `guesses` are sampled first, in case time allows little else.
    """

    arena: Arena
    earlier: Points
    finished: dict[str, list[Summit]]
    guesses: Sequence[complex] = ()
    summits: list[Summit] = field(default_factory=list)
    effort: int = 0
    rounds: int = 0
    _enough: int = 1

    def __post_init__(self) -> None:
        self.archive, self._move = Archive(self.arena, self.earlier), len(self.earlier)

    def start_from(self, known: Options) -> None:
        """Take in the mover's options, as a search for the move before has found them."""
        pairs = zip(known.answers, known.lines.sites, strict=True)
        moves = [aimed(self.arena.game, self._move, answers, line) for answers, line in pairs]
        self.archive.add(moves)
        self._keep([Summit(one, one, 1) for one in moves])

    def best(self) -> Options | None:
        """The mover's options, if any was found."""
        if not self.summits:
            return None
        best = max(self.summits, key=self._trusted_share).move
        others = [one.move for one in self.summits if one.move.share < best.share - 1e-5]
        options = best_options(self.arena.game, self._move, [best], 1)
        return options.joined(
            best_options(self.arena.game, self._move, others, 7) if others else None
        )

    def settle(self, one: Move) -> None:
        """Take a move whose answers have had a whole search, which no check would better."""
        self.archive.add([one])
        site = one.sites[self._move]
        others = [each for each in self.summits if each.move.sites[self._move] != site]
        self._keep([*others, Summit(one, one, _SETTLED)])

    def run(
        self, search: Search, phase: Deadline, save: Callable[[], None], most: int | None = None
    ) -> None:
        """Go on for at `most` so many more rounds."""
        after = self.earlier[-1:].tolist()

        def outcomes(name: str, works: Mapping[str, Work]) -> dict[str, list[Summit]]:
            keys, late = (
                {f"{name}, {key} after {after}": key for key in works},
                dict[str, list[Summit]](),
            )
            due = (key for key in keys if key not in self.finished)
            pieces = ((key, partial(_work, self.arena, key, works[keys[key]])) for key in due)
            for key, found in spread(search, phase, pieces):
                (late if phase.over else self.finished)[key] = found
                save()
                share = highest(self.summits, 1)
                search.report(note=f"{name}: it gets {share:.2%}")
            known = self.finished | late
            ended = {keys[key]: list(map(self._folded, known[key])) for key in keys if key in known}
            self.archive.add(one.move for found in ended.values() for one in found)
            return ended

        left = len(self.arena.game.owners) - self._move
        at_once = 2 if left == 3 else max(search.workers, 2)  # Short games end alike anywhere.
        for number, plan in enumerate(ROUNDS[left][self.rounds :][:most], self.rounds):
            run = partial(outcomes, f"move {self._move + 1}, round {number + 1}")
            self._enough = plan.trust
            self._explore(number, plan, run)
            for _ in range(_MOST_CHECKS):
                if phase.over or not self._check(plan, at_once, run):
                    break
            if phase.over:
                return
            self.effort, self.rounds = plan.scan, number + 1

    def _explore(self, number: int, plan: Round, run: Runner) -> None:
        earlier, hints, share = self.earlier, self.archive.hints, highest(self.summits, 1)
        spacing = self.arena.spacing(earlier, max(plan.wide, 28))
        wide = self.arena.trials(earlier, plan.wide, min(plan.wide // 12, 8), number)
        close = self._close_to_the_best(plan.close, spacing, number) if number else self.guesses
        sites = np.append(close, wide).tolist()
        works = {
            f"site {site}": partial(_scan, earlier, site, plan.scan, hints(site)) for site in sites
        }
        scanned = [one for found in run(works).values() for one in found]
        climb = partial(_climb, earlier, spacing / 2, EFFORTS[plan.check].tolerance, share)
        works = {}
        for start in promising(
            self._move, [one.move for one in scanned], plan.climbs, spacing, share
        ):
            site = start.sites[self._move]
            works[f"climb {site} {start.aim}"] = partial(climb, start, hints(site))
        climbed = [one for found in run(works).values() for one in found]
        self._keep([*self.summits, *climbed, *scanned])

    def _check(self, plan: Round, count: int, run: Runner) -> bool:
        """Check the leading summits, `count` searches at once. False if the best needs no more."""
        floor = highest(self.summits, plan.trust) + EFFORTS[plan.check].tolerance / 20
        leaders = [one for one in self.summits if one.move.share > floor][:count]
        works, subjects = {}, {}
        for index in range(count if leaders else 0):
            one = leaders[index % len(leaders)]
            patient = one if plan.climbs else one._replace(retries=RETRIES)
            site = one.move.sites[self._move]
            key = f"check {site} {one.trust} {index}"
            works[key] = partial(
                _check, self.earlier, patient, plan.check, self.archive.hints(site)
            )
            subjects[key] = one
        ended = run(works)
        for one in leaders:
            if found := [ended[key] for key in ended if subjects[key] is one]:
                real = max((each[0] for each in found), key=self._appeal_of_the_answer)
                real = real._replace(trust=one.trust + len(found) * 2**plan.check)
                others = [each for each in self.summits if each is not one]
                self._keep([*others, real, *(new for each in found for new in each[1:])])
        return bool(leaders)

    def _keep(self, summits: list[Summit]) -> None:
        holding = [one for one in summits if not one.move.shortfall]
        holding.sort(key=lambda one: -one.move.share)
        self.summits = list(islice(distinct(self._move, holding, _APART), _KEPT))
        sure = max(holding, key=self._trusted_share, default=None)
        if sure is not None and all(one is not sure for one in self.summits):
            self.summits.append(sure)

    def _trusted_share(self, one: Summit) -> float:
        doubt = _DOUBT / min(one.trust, self._enough) if one.trust else _UNCHECKED
        return one.move.share - doubt

    def _appeal_of_the_answer(self, one: Summit) -> float:
        return appeal(self.arena.game, one.move.answers.lines.totals, one.move.aim, self._move + 1)

    def _folded(self, one: Summit) -> Summit:
        """Of a summit and its mirror image, the one above the diagonal."""
        site = one.move.sites[self._move]
        if not self.arena.has_diagonal(self.earlier) or site.real <= site.imag:
            return one
        return one._replace(move=one.move.mirrored(), origin=one.origin.mirrored())

    def _close_to_the_best(self, count: int, radius: float, number: int) -> Points:
        """Sites at all distances up to `radius`. They find what is too rough for a climb."""
        best = self.best()
        if best is None:
            return self.earlier[:0]
        site, steps = best.lines.sites[0, self._move], np.arange(count) + number * count
        lengths = radius * 30 ** -(steps * 0.618034 % 1)
        if self.arena.on_axis(self.earlier):
            return np.asarray(site + lengths * (-1.0) ** steps)
        sites = site + lengths * np.exp(2.1j * steps)
        if self.arena.has_diagonal(self.earlier):  # Where two threats meet that mirror each other.
            sites[::2] = (sites.real + sites.imag)[::2] * (0.5 + 0.5j)
        return np.asarray(sites)


def _work(arena: Arena, key: str, work: Work, deadline: Deadline) -> list[Summit]:
    """Each piece samples other sites than the rest do."""
    return work(Nested(arena, deadline, zlib.crc32(key.encode()) % 1000))


def _scan(
    earlier: Points, site: complex, effort: int, hints: Options | None, nested: Nested
) -> list[Summit]:
    return [Summit(one, one, 2**effort) for one in nested.scan(earlier, site, effort, hints)]


def _climb(
    earlier: Points,
    radius: float,
    tolerance: float,
    share: float,
    start: Move,
    hints: Options | None,
    nested: Nested,
) -> list[Summit]:
    start = start if hints is None else nested.warned(len(earlier), start, hints, tolerance)
    return nested.climbed(earlier, start, radius, tolerance, share)


def _check(
    earlier: Points, one: Summit, effort: int, hints: Options | None, nested: Nested
) -> list[Summit]:
    return nested.checked(earlier, one, effort, EFFORTS[effort].tolerance, hints)
