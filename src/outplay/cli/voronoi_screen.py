"""What each `outplay voronoi` command says."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from outplay.cli.screen import Screen, percent

if TYPE_CHECKING:
    from outplay.voronoi import Conspiracy, Play, Reply, Score, Spot, WholeBoardPlay

_SHOWN_SITES = 40
_SHOWN_REPLIES = 16


def _share(value: float) -> str:
    return percent(value, 4) if value >= 1e-4 or value <= 0 else f"{100 * value:.3e}%"


def _numbers(values: Sequence[float]) -> list[str]:
    return [f"{round(value, 6) + 0.0:.6f}" for value in values]


def _point(values: Sequence[float]) -> str:
    return f"({', '.join(_numbers(values))})"


def _where(spot: "Spot", sites: Sequence[Sequence[float]]) -> str:
    if spot.beside is None or spot.direction is None:
        return f"at {_point(spot.site)}"
    rival = f"site {spot.beside} {_point(sites[spot.beside])}"
    return f"right next to {rival}, in the direction {_point(spot.direction)}"


def show_score(found: "Score", screen: Screen) -> None:
    headings = ["site", "x", "y", "share"]
    shown = zip(range(_SHOWN_SITES), found.sites, found.shares, strict=False)
    rows = [[index, *_numbers(site), _share(share)] for index, site, share in shown]
    for heading, labels in (("owner", found.owners), ("name", found.names)):
        if labels:
            headings.append(heading)
            rows = [[*row, label] for row, label in zip(rows, labels, strict=False)]
    screen.table(headings, rows)
    if len(found.sites) > _SHOWN_SITES:
        screen.say(f"… {len(found.sites):,} sites in all; --out shares.csv saves every one.")
    if found.totals:
        ranked = sorted(found.totals.items(), key=lambda total: -total[1])[:_SHOWN_SITES]
        screen.say()
        screen.table(["owner", "share"], ([owner, _share(share)] for owner, share in ranked))


def show_reply(
    found: "Reply", rivals: Sequence[Sequence[float]], owner: str | None, screen: Screen
) -> None:
    screen.say(f"Best reply: {_where(found, rivals)}.")
    added = "" if owner is None else f" for {owner}, of which {_share(found.gain)} is new"
    screen.say(f"Share: {_share(found.value)}{added}.")
    if not found.attained:
        short = max(found.value - found.share, 0)
        screen.say(f"That is a limit, never reached: {found.site} comes within {short:.0e}.")
    screen.search(found, _share)


def show_conspiracy(found: "Conspiracy", symmetric: bool, screen: Screen) -> None:
    screen.say(f"The conspirators leave the last player {_share(found.value)}.")
    screen.table(["site", "x", "y"], ([i, *_numbers(s)] for i, s in enumerate(found.sites)))
    sample = " (a sample, since a whole range of them ties)" if found.continuum else ""
    screen.say(f"The last player's best replies{sample}:")
    for spot in found.replies[:_SHOWN_REPLIES]:
        screen.say(f"  {_where(spot, found.sites)}")
    if len(found.replies) > _SHOWN_REPLIES:
        screen.say("  and more, which --json lists")
    for other in found.others:
        screen.say(f"As good: {', '.join(map(_point, other))}")
    if not found.others:
        symmetry = ", apart from turns and mirror images" if symmetric else ""
        screen.say(f"No other placement was found to do as well{symmetry}.")
    screen.search(found, _share)
    if found.proof_too_large:
        screen.say("The proof of the lower bound is too large to save.")


def _show_moves(found: "Play", screen: Screen) -> None:
    moves = enumerate(zip(found.owners, found.sites, found.shares, strict=True), 1)
    rows = ([move, who, *_numbers(site), _share(share)] for move, (who, site, share) in moves)
    screen.table(["move", "player", "x", "y", "share"], rows)
    if len(found.sites) > len(found.totals):
        screen.say(f"In all: {_shares(found.totals)}.")


def show_whole_board_play(found: "WholeBoardPlay", screen: Screen) -> None:
    _show_moves(found, screen)
    names = found.owners
    for move, rival in enumerate(found.beside):
        if rival is not None:
            east, north = (
                a - b for a, b in zip(found.sites[move], found.sites[rival], strict=True)
            )
            if apart := math.hypot(east, north):
                screen.say(
                    f"Move {move + 1} is right next to move {rival + 1}, in the direction "
                    f"{_point([east / apart, north / apart])}: its share is a limit."
                )
    for tie in found.indifferent:
        losses = (f"{names[player]} {percent(tie.totals[player])}" for player in tie.hurts)
        screen.say(
            f"{names[tie.move]} does as well with move {tie.move + 1} at {_point(tie.site)}, "
            f"which would leave {' and '.join(losses)}."
        )
    if found.indifferent:
        screen.say("A share that rests on such a tie is a limit: the sites keep just clear of it.")
    for span in found.ranges:
        ends = zip(span.low, span.high, strict=True)
        screen.say(
            f"{names[span.move]} does nearly as well along a range of sites for move "
            f"{span.move + 1}, over which the shares are "
            f"{', '.join(f'{percent(low)} to {percent(high)}' for low, high in ends)}."
        )
    if found.bounds is not None:
        outward = ((math.floor(low * 1e6), math.ceil(high * 1e6)) for low, high in found.bounds)
        spans = (f"{percent(low / 1e6, 4)} to {percent(high / 1e6, 4)}" for low, high in outward)
        screen.say(f"In best play, however ties are settled, the shares are {', '.join(spans)}.")
    elif found.status != "optimal":
        gains = ("not audited" if gain is None else f"{100 * gain:.3f}" for gain in found.regret)
        screen.say(f"Regret, in points (the most gain that an audit found): {', '.join(gains)}.")
    screen.say(f"Status: {found.status} ({found.scope}).")


def show_play(found: "Play", screen: Screen) -> None:
    _show_moves(found, screen)
    _show_ties(screen, found)
    if len(found.refinements) > 1:
        screen.say("As the candidates get finer:")
        steps = []
        for step in found.refinements:
            moved = "" if step.moved is None else percent(step.moved)
            steps.append([step.resolution, step.candidates, _shares(step.shares), moved])
        screen.table(["resolution", "candidates", "shares", "moved by"], steps)
    screen.say(f"Status: {found.status} ({found.scope}).")


def _shares(shares: Sequence[float]) -> str:
    return ", ".join(map(percent, shares))


def _show_ties(screen: Screen, found: "Play") -> None:
    rules = {
        "first": "an indifferent player takes the first candidate",
        "pessimistic": "each player expects the worst of later players who are indifferent",
    }
    screen.say(f"Ties: {rules[found.ties]}.")
    for rule, totals in found.by_ties.items():
        if rule != found.ties and found.depends_on_ties:
            screen.say(f"The answer depends on that: --ties {rule} gives {_shares(totals)}.")
        elif rule != found.ties:
            screen.say(f"The shares are the same with --ties {rule}.")
