"""Players who entered one contest more than once."""

from collections.abc import Sequence

import numpy as np

from outplay.core.errors import AmbiguousError, Choice, quoted
from outplay.core.names import name_key
from outplay.guess._model.guesses import Guesses

KEEPS = ("first", "last", "all")


def superseded(
    guesses: Guesses, players: Sequence[str], keep: str | None, file: str
) -> dict[int, str]:
    """The places of the entries that `keep` drops, each with the reason. With no `keep`, ask.

    `players` says who made each entry. Those that are blank are all different people.
    """
    if keep == "all":
        return {}
    dropped = {}
    for places in _repeated(players, list(guesses.labels.values())):
        if keep is None:
            raise _question(guesses, players[places[0]], places, file)
        kept = places.pop(0 if keep == "first" else -1)
        reason = f"the same player's {keep} entry counts, in row {guesses.rows[kept]}"
        dropped.update(dict.fromkeys(places, reason))
    return dropped


def _repeated(players: Sequence[str], labels: list[Sequence[str]]) -> list[list[int]]:
    """The places of each player who has several in one contest."""
    letters = "".join(players)
    simple = letters.isascii() and letters.isprintable() and "  " not in letters
    spelling = str.casefold if simple else name_key
    # Sorted hashes find the few suspects among a million names sooner than a dict would.
    keys = zip(map(spelling, players), *labels, strict=True) if labels else map(spelling, players)
    hashes = np.fromiter(map(hash, keys), np.int64, len(players))
    ordered = np.sort(hashes)
    suspects = np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]])
    entries: dict[tuple[str, ...], list[int]] = {}
    for place in np.flatnonzero(suspects).tolist():
        if players[place]:
            contest = [column[place] for column in labels]
            entries.setdefault((spelling(players[place]), *contest), []).append(place)
    return [places for places in entries.values() if len(places) > 1]


def _question(guesses: Guesses, player: str, places: list[int], file: str) -> AmbiguousError:
    said = tuple(str(guesses.exact[place]) for place in places)
    rows = f"rows {guesses.rows[places[0]]} and {guesses.rows[places[1]]}"
    return AmbiguousError(
        f"{file}: {quoted(player)} entered more than once ({rows}). Say which entries count "
        'with `keep="first"`, `keep="last"` or `keep="all"`; or, if they are of different rounds '
        "or groups, name that column with `rounds` or `by`",
        "keep",
        [Choice("first", said[:1]), Choice("last", said[-1:]), Choice("all", said[:3])],
    )
