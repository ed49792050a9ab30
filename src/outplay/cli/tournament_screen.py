"""What each `outplay tournament` command says."""

from typing import TYPE_CHECKING

import outplay
from outplay.cli.screen import Screen, percent, with_exact

if TYPE_CHECKING:
    from outplay.tournament import Comparison, Record, Score, Solution, Standing

_SHOWN_LINES = 60
_SHOWN_PLAYERS = 10


def show_solution(screen: Screen, found: "Solution") -> None:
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
    lines = outplay.tournament.describe(found.schedule)
    screen.say()
    for line in lines[:_SHOWN_LINES]:
        screen.say(line)
    if len(lines) > _SHOWN_LINES:
        screen.say(
            f"… and {len(lines) - _SHOWN_LINES:,} more lines; --out FILE.txt saves them all."
        )


def show_score(screen: Screen, found: "Score", model: str) -> None:
    chance = with_exact(found.value, percent)
    if found.trials and found.stderr is not None:
        chance += f" ± {percent(found.stderr)} ({found.trials:,} trials, seed {found.seed})"
    rules = f"p = {found.p}" if model == "constant" else model
    setting = f"With {found.players:,} players, at most {found.games:,} games and {rules}"
    screen.say(f"{setting}, the champion is the best with chance {chance}.")


def show_comparison(screen: Screen, found: "Comparison") -> None:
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


def spell_record(line: "Record[str]") -> str:
    kind, first, second = line
    verbs = {"win": f"beat {second}", "draw": f"drew with {second}", "withdrawal": "withdrew"}
    return f"{first} {verbs[kind]}"


def show_standing(screen: Screen, standing: "Standing[str]", done: str) -> None:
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
