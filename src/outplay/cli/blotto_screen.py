"""What each `outplay blotto` command says."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from outplay.cli.screen import Screen, figure, percent
from outplay.text import counted, quoted, some

if TYPE_CHECKING:
    from outplay.blotto import Challenger, Equilibrium, Forecast, Match, Reply, Standings

_LISTED_PLAYS = 10
_LISTED_NAMES = 30


def show_standings(screen: Screen, found: "Standings", lines: int) -> None:
    by_points = "; a score is mean points in a match" if found.objective == "points" else ""
    screen.say(f"{_contest(found)}{by_points}.")
    for contest in found.groups:
        if found.groups[1:]:
            screen.say()
            entries = counted(contest.entries, "entry", "entries")
            screen.say(f"Round {contest.group['round'].removeprefix('Round ')}, {entries}:")
        _show_round(screen, contest, lines)
    named = [(getattr(fault, "name", ""), fault.row) for fault in found.rejected]
    if left_out := [f"{quoted(name)} (row {row})" for name, row in named if name]:
        screen.say(f"Left out: {some(left_out, _LISTED_NAMES)}.")


def _show_round(screen: Screen, found: "Standings", lines: int) -> None:
    places = 1 if found.objective == "wins" else 3
    table = [["rank", "row", "name", "deployment", "wins", "ties", "losses", "score"]]
    for s in found.top(lines):
        record = map(str, (s.wins, s.ties, s.losses))
        place = str(s.rank), str(s.row), s.name or ""
        table.append([*place, _listed(s.deployment), *record, f"{s.score:.{places}f}"])
    if found.field.names is None:
        table = [row[:2] + row[3:] for row in table]
    screen.table(table[0], table[1:])
    if found.entries > lines:
        screen.say(f"... and {found.entries - lines:,} more; --out standings.csv saves them all.")
    screen.say("Average entry: " + ", ".join(f"{count:.1f}" for count in found.average) + ".")
    if (new := found.challenger) is not None:
        rank = f"{new.rank:,} of {found.entries + 1:,}"
        screen.say(f"{_listed(new.deployment)} would rank {rank} ({_record(new)}).")


def show_match(screen: Screen, played: "Match") -> None:
    takers = {"won": played.names[0], "lost": played.names[1], "tied": "(tie)"}
    screen.table(
        ["castle", "worth", *played.names, "taken by"],
        (
            [b.castle, b.worth, b.soldiers, b.rival_soldiers, takers[b.outcome]]
            for b in played.battles
        ),
    )
    fewer, more = map(figure, sorted((played.points, played.rival_points)))
    verdict = "A tie" if played.outcome == "tied" else f"Winner: {takers[played.outcome]}"
    screen.say(f"{verdict}, by {more} points to {fewer}.")


def show_reply(screen: Screen, found: "Reply") -> None:
    screen.say(f"{_contest(found)}.")
    screen.say(f"Best reply: {_listed(found.deployment)}")
    measure = "Score" if found.objective == "wins" else "Mean points"
    screen.say(f"{measure}: {figure(found.value)} of {figure(found.most)} ({_record(found)}).")
    screen.search(found)
    if len(found.top) > 1:
        screen.say(f"The {len(found.top)} best{'' if found.top_proved else ' found so far'}:")
        screen.table(
            [measure.lower(), "deployment"],
            ([each.value, _listed(each.deployment)] for each in found.top),
        )


def show_equilibrium(screen: Screen, found: "Equilibrium") -> None:
    drawn = found.drawn
    payoff = {
        "points": "our points minus the rival's",
        "wins": "our chance of winning minus that of losing",
    }[found.objective]
    screen.say(f"{found.soldiers} soldiers against {found.against}, {_castles(found.castles)}.")
    screen.say(f"Value: {figure(round(found.value, 9))} ({payoff}).")
    screen.search(found)
    gain = f"No reply gains more than {found.reply_gain:.2g}"
    if found.status != "optimal":
        gain += f"; the best one found gains {found.reply_gain_found:.2g}"
    screen.say(f"{gain}.")
    sides = {"The strategy": found.strategy}
    if found.against != found.soldiers:
        sides["The rival's"] = found.rival_strategy
    for title, plays in () if drawn else sides.items():
        cut = f"; the {_LISTED_PLAYS} likeliest" if len(plays) > _LISTED_PLAYS else ""
        screen.say(f"{title} mixes {counted(len(plays), 'deployment')}{cut}:")
        screen.table(
            ["chance", "deployment"],
            ([percent(p.probability), _listed(p.deployment)] for p in plays[:_LISTED_PLAYS]),
        )
    if drawn:
        screen.say(
            f"Drawn from {counted(len(found.strategy), 'deployment')}, with --seed {drawn.seed}:"
        )
        for deployment in drawn:
            screen.say(_listed(deployment))


def show_forecast(screen: Screen, found: "Forecast") -> None:
    screen.say(f"Entry for the next contest: {_listed(found.deployment)}")
    if found.expected is None:
        screen.say("There was too little time or data to test the method.")
        return
    expected = f"Expected share of games won: {percent(found.expected, 1)}"
    if not found.backtests:
        screen.say(f"{expected}, on held-out entries. A new field will differ, so expect less.")
        return
    screen.say(f"{expected}, the method's mean on contests that it had not seen:")
    screen.table(
        ["contest", "forecast", "share won", "rank", "entries"],
        (
            [t.contest, _listed(t.deployment), percent(t.share, 1), t.rank, t.entries]
            for t in found.backtests
        ),
    )


def _contest(found: "Standings | Reply") -> str:
    entries = counted(found.entries, "entry", "entries")
    return f"{entries} of {found.soldiers:,} soldiers, {_castles(found.castles)}"


def _castles(worths: Sequence[object]) -> str:
    if len(worths) > 2 and list(worths) == list(range(1, len(worths) + 1)):
        return f"castles worth 1 to {len(worths)}"
    return f"castles worth {', '.join(map(str, worths))}"


def _record(played: "Challenger | Reply") -> str:
    return f"won {played.wins:,}, tied {played.ties:,}, lost {played.losses:,}"


def _listed(deployment: Sequence[int]) -> str:
    return ",".join(map(str, deployment))
