"""What each `outplay voronoi` command prints, saves and draws."""

from collections.abc import Sequence
from typing import Any

from outplay.cli.answer import Answer, Plot, picture
from outplay.cli.screen import Screen, percent, warn
from outplay.voronoi import Board, Conspiracy, Play, Reply, Score, Spot, score
from outplay.voronoi.io._sites import Sites

_SHOWN_SITES = 40
_SHOWN_REPLIES = 16
_HEATED_SITES = 2_000


def _share(value: float) -> str:
    return percent(value, 4) if value >= 1e-4 or value <= 0 else f"{100 * value:.3e}%"


def _numbers(values: Sequence[float]) -> list[str]:
    return [f"{round(value, 6) + 0.0:.6f}" for value in values]


def _point(values: Sequence[float]) -> str:
    return f"({', '.join(_numbers(values))})"


def _where(spot: Spot, sites: Any) -> str:
    if spot.beside is None or spot.direction is None:
        return f"at {_point(spot.site)}"
    rival = f"site {spot.beside} {_point(sites[spot.beside])}"
    return f"right next to {rival}, in the direction {_point(spot.direction)}"


def _files(verb: str, sites: Any, board: Board, owners: Sequence[str] | None) -> dict[str, Any]:
    """The parts of an `Answer` that save the final position as a table and as GeoJSON."""

    def table() -> tuple[list[str], list[list[object]]]:
        scored = score(sites, board)
        rows = zip(scored.sites, scored.shares, owners or [""] * len(sites), strict=True)
        return ["x", "y", "owner", "share"], [[*site, who, share] for site, share, who in rows]

    def cells() -> bytes:
        from outplay.voronoi.io._cells import geojson_bytes

        return geojson_bytes(f"voronoi {verb}", sites, board, owners)

    return {"table": table, "files": {".geojson": cells}}


def _picture(sites: Any, board: Board, **options: Any) -> Plot:
    options.setdefault("heat", len(sites) <= _HEATED_SITES)
    return lambda: picture("voronoi.plot_position", sites, board, **options)


def score_answer(found: Score, board: Board) -> Answer:
    def show(screen: Screen) -> None:
        owned = [[owner] for owner in (found.owners or ())[:_SHOWN_SITES]] or [[]] * _SHOWN_SITES
        rows = zip(found.sites, found.shares, owned, strict=False)
        screen.table(
            ["site", "x", "y", "share", *["owner"] * bool(found.owners)],
            (
                [i, *_numbers(site), _share(share), *who]
                for i, (site, share, who) in enumerate(rows)
            ),
        )
        if len(found.sites) > _SHOWN_SITES:
            screen.say(f"… {len(found.sites):,} sites in all; --out shares.csv saves every one.")
        if found.totals:
            ranked = sorted(found.totals.items(), key=lambda total: -total[1])[:_SHOWN_SITES]
            screen.say()
            screen.table(["owner", "share"], ([owner, _share(share)] for owner, share in ranked))

    return Answer(
        found.to_dict,
        show,
        problem=board.to_dict,
        plot=_picture(found.sites, board, owners=found.owners),
        **_files("score", found.sites, board, found.owners),
    )


def reply_answer(
    found: Reply, board: Board, sites: Sites, owner: str | None, tolerance: float
) -> Answer:
    def show(screen: Screen) -> None:
        screen.say(f"Best reply: {_where(found, sites.points)}.")
        added = "" if owner is None else f" for {owner}, of which {_share(found.gain)} is new"
        screen.say(f"Share: {_share(found.value)}{added}.")
        if not found.attained:
            short = max(found.value - found.share, 0)
            screen.say(f"That is a limit, never reached: {found.site} comes within {short:.0e}.")
        screen.search(found, _share)

    owners = sites.players
    problem = {"sites": sites.points, "owners": owners, "owner": owner, "tolerance": tolerance}
    return Answer(
        found.to_dict,
        show,
        problem=lambda: board.to_dict() | problem,
        plot=_picture(
            sites.points, board, replies=[found], owners=owners, owner=owner, title="The best reply"
        ),
        **_files(
            "reply", [*sites.points, found.site], board, owners and [*owners, owner or "newcomer"]
        ),
    )


def conspiracy_answer(found: Conspiracy, board: Board, tolerance: float) -> Answer:
    def show(screen: Screen) -> None:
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
            symmetry = "" if board.name == "polygon" else ", apart from turns and mirror images"
            screen.say(f"No other placement was found to do as well{symmetry}.")
        screen.search(found, _share)

    def proof() -> dict[str, Any]:
        if found.lower > (found.proof or {"bound": 0})["bound"]:
            warn("the proof of the lower bound is too large to save")
            return {"proof": found.proof, "proof_too_large": True}
        return {"proof": found.proof}

    problem = {"players": len(found.sites) + 1, "conspire": True, "tolerance": tolerance}
    owners = ["conspirator"] * len(found.sites) + ["last player"]
    return Answer(
        found.to_dict,
        show,
        problem=lambda: board.to_dict() | problem,
        saved=proof,
        plot=_picture(found.sites, board, replies=found.replies, title="The conspiracy"),
        **_files("solve", [*found.sites, found.replies[0].site], board, owners),
    )


def play_answer(found: Play, board: Board, placed: Sites) -> Answer:
    players = len(found.totals)
    names = [*(placed.owners or ())[:players], *[""] * players][:players]
    owners = [
        names[move % players] or f"Player {move % players + 1}" for move in range(len(found.sites))
    ]

    def show(screen: Screen) -> None:
        moves = enumerate(zip(owners, found.sites, found.shares, strict=True), 1)
        screen.table(
            ["move", "player", "x", "y", "share"],
            ([move, who, *_numbers(site), _share(share)] for move, (who, site, share) in moves),
        )
        if len(found.sites) > players:
            screen.say(f"In all: {_shares(found.totals)}.")
        _show_ties(screen, found)
        if len(found.refinements) > 1:
            screen.say("As the candidates get finer:")
            screen.table(
                ["resolution", "candidates", "shares", "moved by"],
                (
                    [
                        s.resolution,
                        s.candidates,
                        _shares(s.shares),
                        "" if s.moved is None else percent(s.moved),
                    ]
                    for s in found.refinements
                ),
            )
        screen.say(f"Status: {found.status} ({found.scope}).")

    problem = {"players": players, "sites": placed.points, "candidates": found.choices}
    return Answer(
        found.to_dict,
        show,
        problem=lambda: board.to_dict() | problem,
        plot=_picture(
            found.sites, board, owners=owners, numbered=True, heat=False, title="Selfish play"
        ),
        **_files("solve", found.sites, board, owners),
    )


def _shares(shares: Sequence[float]) -> str:
    return ", ".join(map(percent, shares))


def _show_ties(screen: Screen, found: Play) -> None:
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
