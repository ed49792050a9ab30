"""What each `outplay tournament` command prints, saves and draws."""

from typing import Any

from outplay.cli.answer import Answer, picture
from outplay.cli.screen import Screen, percent, with_exact
from outplay.core.errors import InputError
from outplay.core.numbers import as_fraction, as_whole
from outplay.tournament import Comparison, Event, Schedule, Score, Solution, Standing, describe

_SHOWN_LINES = 60
_SHOWN_PLAYERS = 10


def problem_of(players: object, games: object, p: str) -> dict[str, Any]:
    budget = None if games is None else as_whole(games, "games")
    return {"players": as_whole(players, "players"), "games": budget, "p": str(as_fraction(p, "p"))}


def solve_answer(found: Solution, problem: dict[str, Any]) -> Answer:
    def schedule() -> Schedule:
        if found.schedule is None:
            raise InputError("there is no schedule to write out: the search did not reach one")
        return found.schedule

    return Answer(
        found.to_dict,
        lambda screen: _show_solution(screen, found),
        problem=problem,
        plot=lambda: picture("tournament.plot_schedule", schedule()),
        files={".txt": lambda: "\n".join([*describe(schedule()), ""]).encode()},
    )


def _show_solution(screen: Screen, found: Solution) -> None:
    if found.estimate is not None and found.stderr is not None:
        screen.say("This size is past the exact search, so the play is the adaptive policy.")
        screen.say(
            f"It crowns the best player with chance {percent(found.estimate)} ± "
            f"{percent(found.stderr)} ({found.trials:,} trials, seed {found.seed})."
        )
        screen.search(found, percent)
        screen.say("To play it, use: outplay tournament start")
        return
    screen.say(f"The champion is the best player with chance {with_exact(found.value, percent)}.")
    screen.search(found, percent)
    if found.schedule is None:
        screen.say("There was no time or room to write the schedule out.")
        return
    lines = describe(found.schedule)
    screen.say()
    for line in lines[:_SHOWN_LINES]:
        screen.say(line)
    if len(lines) > _SHOWN_LINES:
        screen.say(
            f"… and {len(lines) - _SHOWN_LINES:,} more lines; --out FILE.txt saves them all."
        )


def score_answer(found: Score, play: Schedule | str, model: str) -> Answer:
    p = str(found.p)
    chance = with_exact(found.value, percent)
    if found.trials and found.stderr is not None:
        chance += f" ± {percent(found.stderr)} ({found.trials:,} trials, seed {found.seed})"
    rules = f"p = {p}" if model == "constant" else model
    setting = f"With {found.players:,} players, at most {found.games:,} games and {rules}"
    named = {"format": play} if isinstance(play, str) else {}
    return Answer(
        found.to_dict(),
        lambda screen: screen.say(f"{setting}, the champion is the best with chance {chance}."),
        problem=problem_of(found.players, found.games, p) | {"model": model} | named,
        saved={} if named else {"schedule": play},
        plot=None if named else lambda: picture("tournament.plot_schedule", play),
    )


def compare_answer(found: Comparison, problem: dict[str, Any]) -> Answer:
    columns = ("name", "games", "mean_games", "value", "stderr", "trials")
    return Answer(
        found.to_dict(),
        lambda screen: _show_comparison(screen, found),
        problem=problem | {"target": found.target},
        table=lambda: (columns, [[getattr(row, key) for key in columns] for row in found.formats]),
        plot=lambda: picture("tournament.plot_comparison", found),
    )


def _show_comparison(screen: Screen, found: Comparison) -> None:
    goal = f"the best of {found.players:,} players"
    if found.target is None:
        screen.say(f"The chance of crowning {goal} in at most {found.games:,} games:")
    else:
        screen.say(f"The games needed to crown {goal} with chance {percent(found.target, 1)}:")
    screen.table(
        ("format", "success", "±", "most games", "on average"),
        (
            (
                row.name,
                percent(row.value, 1),
                percent(row.stderr, 1),
                f"{row.games:,}",
                f"{row.mean_games:,.1f}",
            )
            for row in found.formats
        ),
    )
    for omission in found.omitted:
        screen.say(f"Left out: {omission.name} ({omission.reason}).")
    if trials := max((row.trials for row in found.formats), default=0):
        screen.say(f"± is one standard error, from {trials:,} trials with seed {found.seed}.")


def spell_record(line: tuple[str, Any, Any]) -> str:
    kind, first, second = line
    verbs = {"win": f"beat {second}", "draw": f"drew with {second}", "withdrawal": "withdrew"}
    return f"{first} {verbs[kind]}"


def event_answer(event: Event[str], boards: str, done: str = "", saved: str = "") -> Answer:
    standing = event.standing(boards)
    return Answer(
        standing.to_dict(),
        lambda screen: _show_standing(screen, standing, done),
        table=lambda: (("name", "chance"), standing.chances.items()),
        plot=lambda: picture("tournament.plot_chances", standing),
        recorded=saved,
    )


def _show_standing(screen: Screen, standing: Standing[str], done: str) -> None:
    if done:
        screen.say(done)
    for number, (first, second) in enumerate(standing.pairs, standing.played + 1):
        screen.say(f"Game {number:,} of {standing.games:,}: {first} plays {second}.")
    if standing.champion is not None:
        screen.say(f"The champion is {standing.champion}, after {standing.played:,} games.")
    playing = [row for row in standing.chances.items() if row[0] not in standing.withdrawn]
    screen.say()
    screen.table(
        ("player", "chance of being the best"),
        ((name, percent(chance, 1)) for name, chance in playing[:_SHOWN_PLAYERS]),
    )
    if rest := [chance for _, chance in playing[_SHOWN_PLAYERS:]]:
        screen.say(f"… and {len(rest):,} more, with {percent(sum(rest), 1)} between them.")
