"""What each `outplay blotto` command prints, saves and draws."""

from collections.abc import Sequence
from typing import Any

from outplay.blotto import Equilibrium, Field, Forecast, Match, Reply, Standings
from outplay.blotto._model.rules import castle_headings
from outplay.cli.answer import Answer, Plot, picture
from outplay.cli.screen import Screen, figure, percent
from outplay.core.wording import counted

_LISTED_PLAYS = 10


def score_answer(found: Standings, lines: int) -> Answer:
    marked = {"winner": found.winner.deployment}
    if found.challenger is not None:
        marked["challenger"] = found.challenger.deployment
    return Answer(
        found.to_dict,
        lambda screen: _show_standings(screen, found, lines),
        problem=found.field.problem,
        table=found.table,
        plot=_picture(found.field, marked),
    )


def _show_standings(screen: Screen, found: Standings, lines: int) -> None:
    field = found.field
    screen.say(f"{_contest(field)}.")
    named = field.names is not None
    screen.table(
        ["rank", "row", *["name"] * named, "deployment", "wins", "ties", "losses", "score"],
        (
            [
                s.rank,
                s.row,
                *[s.name] * named,
                _listed(s.deployment),
                s.wins,
                s.ties,
                s.losses,
                f"{s.score:.1f}",
            ]
            for s in found.top(lines)
        ),
    )
    if found.entries > lines:
        screen.say(f"... and {found.entries - lines:,} more; --out standings.csv saves them all.")
    screen.say("Average entry: " + ", ".join(f"{count:.1f}" for count in found.average) + ".")
    if (new := found.challenger) is not None:
        screen.say(
            f"{_listed(new.deployment)} would rank {new.rank:,} of {found.entries + 1:,} "
            f"({_record(new.wins, new.ties, new.losses)})."
        )


def match_answer(played: Match, names: Sequence[str], ties: str) -> Answer:
    worths = [battle.worth for battle in played.battles]
    sent = [[b.soldiers for b in played.battles], [b.rival_soldiers for b in played.battles]]
    shown = dict(zip(names if names[0] != names[1] else ["first", "second"], sent, strict=True))
    return Answer(
        played.to_dict(),
        lambda screen: _show_match(screen, played, names),
        problem={"castles": list(map(str, worths)), "ties": ties, "field": sent},
        plot=lambda: picture("blotto.plot_deployments", shown, worths),
    )


def _show_match(screen: Screen, played: Match, names: Sequence[str]) -> None:
    takers = {"won": names[0], "lost": names[1], "tied": "(tie)"}
    screen.table(
        ["castle", "worth", *names, "taken by"],
        (
            [
                battle.castle,
                battle.worth,
                battle.soldiers,
                battle.rival_soldiers,
                takers[battle.outcome],
            ]
            for battle in played.battles
        ),
    )
    fewer, more = map(figure, sorted((played.points, played.rival_points)))
    verdict = "A tie" if played.outcome == "tied" else f"Winner: {takers[played.outcome]}"
    screen.say(f"{verdict}, by {more} points to {fewer}.")


def reply_answer(found: Reply, field: Field) -> Answer:
    header = ["value", *castle_headings(len(found.deployment))]
    return Answer(
        found.to_dict() | _rules(field),
        lambda screen: _show_reply(screen, found, field),
        problem=field.problem,
        table=lambda: (header, [(each.value, *each.deployment) for each in found.top]),
        plot=_picture(field, {"best reply": found.deployment}),
    )


def _show_reply(screen: Screen, found: Reply, field: Field) -> None:
    screen.say(f"{_contest(field)}{'' if field.weights is None else ', weighted'}.")
    screen.say(f"Best reply: {_listed(found.deployment)}")
    measure = "Score" if found.objective == "wins" else "Mean points"
    record = _record(found.wins, found.ties, found.losses)
    screen.say(f"{measure}: {figure(found.value)} of {figure(found.most)} ({record}).")
    screen.search(found)
    if len(found.top) > 1:
        screen.say(f"The {len(found.top)} best{'' if found.top_proved else ' found so far'}:")
        screen.table(
            [measure.lower(), "deployment"],
            ([each.value, _listed(each.deployment)] for each in found.top),
        )


def solve_answer(found: Equilibrium) -> Answer:
    drawn, headings = found.drawn, castle_headings(len(found.castles))
    plays = [(play.probability, *play.deployment) for play in found.strategy]
    armies = {"soldiers": found.soldiers, "against": found.against}
    return Answer(
        found.to_dict,
        lambda screen: _show_equilibrium(screen, found),
        problem=armies | {"castles": list(map(str, found.castles))},
        table=lambda: (headings, drawn) if drawn else (["probability", *headings], plays),
        plot=lambda: picture("blotto.plot_equilibrium", found),
    )


def _show_equilibrium(screen: Screen, found: Equilibrium) -> None:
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
        cut = f"; the {_LISTED_PLAYS} likeliest" * (len(plays) > _LISTED_PLAYS)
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


def forecast_answer(found: Forecast, fields: Sequence[Field]) -> Answer:
    return Answer(
        found.to_dict() | _rules(fields[0]),
        lambda screen: _show_forecast(screen, found),
        problem=lambda: {"contests": [field.problem() for field in fields]},
        plot=_picture(fields[-1], {"forecast": found.deployment}),
    )


def _show_forecast(screen: Screen, found: Forecast) -> None:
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
            [
                test.contest,
                _listed(test.deployment),
                percent(test.share, 1),
                test.rank,
                test.entries,
            ]
            for test in found.backtests
        ),
    )


def _rules(field: Field) -> dict[str, Any]:
    return {"soldiers": field.rules.soldiers, "castles": field.rules.castles}


def _picture(field: Field, marked: dict[str, Any]) -> Plot:
    title = f"Where {len(field):,} entries sent their soldiers"
    return lambda: picture("blotto.plot_field", field, marked, title)


def _contest(field: Field) -> str:
    entries = counted(len(field), "entry", "entries")
    return f"{entries} of {field.rules.soldiers:,} soldiers, {_castles(field.rules.castles)}"


def _castles(worths: Sequence[object]) -> str:
    if len(worths) > 2 and list(worths) == list(range(1, len(worths) + 1)):
        return f"castles worth 1 to {len(worths)}"
    return f"castles worth {', '.join(map(str, worths))}"


def _record(wins: int, ties: int, losses: int) -> str:
    return f"won {wins:,}, tied {ties:,}, lost {losses:,}"


def _listed(deployment: Sequence[int]) -> str:
    return ",".join(map(str, deployment))
