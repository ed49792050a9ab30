"""Spread 100 soldiers over ten castles; every entry of a public contest plays every other."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from outplay import Source, blotto
from outplay.puzzles.lines import Solved, line

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PUBLISHED_WINNER = (0, 0, 12, 1, 1, 23, 3, 3, 33, 24)
PUBLISHED_AVERAGE = (2, 3, 4, 7, 9, 12, 13, 17, 17, 16)


def read_contest(source: Source) -> blotto.Field:
    return blotto.io.read_field(source, castles=range(1, 11), weighted=False)


def recompute(field: blotto.Field | None) -> Solved:
    standings = None if field is None else blotto.score(field)
    winner = None if standings is None else standings.winner.deployment
    average = None if standings is None else [round(count) for count in standings.average]
    duel = blotto.match(PUBLISHED_WINNER, PUBLISHED_AVERAGE)
    lines = [
        line("blotto-winner", "Winner of the third contest", PUBLISHED_WINNER, winner),
        line(
            "blotto-average",
            "Its average entry, rounded",
            PUBLISHED_AVERAGE,
            average,
            note=_differences(standings.average) if standings else "",
        ),
        line(
            "blotto-winner-against-average",
            "The winner's points, of 55, against the average",
            None,
            duel.points,
        ),
    ]
    if standings is None:
        return lines, {
            "blotto": partial(_draw, PUBLISHED_WINNER, PUBLISHED_AVERAGE, ", as published")
        }
    return lines, {"blotto": partial(_draw, standings.winner.deployment, standings.average, "")}


def _differences(average: Sequence[float]) -> str:
    differing = [
        f"castle {castle} averages {found:.4f}, which rounds to {round(found)}"
        for castle, (found, published) in enumerate(zip(average, PUBLISHED_AVERAGE, strict=True), 1)
        if round(found) != published
    ]
    return f"Over the valid entries, {'; '.join(differing)}."


def _draw(
    winner: Sequence[float], average: Sequence[float], origin: str, ax: "Axes | None"
) -> "Axes":
    deployments = {"the winner": winner, "the average entry": average}
    return blotto.plot.plot_deployments(deployments, ax, title=f"The third contest{origin}")
