"""Five moves from the end, the first two movers' searches take turns.

The searches inside the first's are then too rough to trust. So each site that it favours gets a
whole search of the second's, and what that finds is tried against its other sites.
"""

from collections.abc import Callable

from outplay.core.search import Deadline, Search
from outplay.voronoi._whole_board.deepening import Deepening
from outplay.voronoi._whole_board.options import Options, answered, best_options

_OPENING = 0.4  # The most of the time that the first's own opening rounds may take.
_TURNS = 12
_ROUNDS = 5  # Of the second's search, in a turn.


def alternate(
    first: Deepening, search: Search, phase: Deadline, save: Callable[[], None]
) -> list[tuple[Deepening, Options]]:
    """The first's search and options, and the second's after its best site; as far as found."""
    game, move = first.arena.game, len(first.earlier)
    seconds: dict[complex, Deepening] = {}
    first.run(search, phase.within(_OPENING * phase.remaining), save, 2)
    for _ in range(_TURNS):
        if phase.over or (favoured := first.best()) is None:
            break
        earlier = favoured.lines.sites[0, : move + 1]
        if (site := complex(earlier[move])) not in seconds:
            seconds[site] = Deepening(first.arena, earlier, first.finished)
            seconds[site].start_from(favoured.answers[0])
        seconds[site].run(search, phase, save, _ROUNDS)
        if (answers := seconds[site].best()) is not None:
            first.settle(answered(game, move, answers))
        first.run(search, phase, save, 1)
    searched = [each for each in seconds.values() if each.rounds >= _ROUNDS] or [*seconds.values()]
    pairs = [(each, answers) for each in searched if (answers := each.best()) is not None]
    if not pairs:
        return [] if (options := first.best()) is None else [(first, options)]
    second, answers = max(pairs, key=lambda pair: pair[1].lines.totals[0, game.owners[move]])
    return [
        (first, best_options(game, move, [answered(game, move, answers)], 1)),
        (second, answers),
    ]
