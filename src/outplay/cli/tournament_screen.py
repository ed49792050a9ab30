"""What each `outplay tournament` command says."""

from typing import TYPE_CHECKING, TypeAlias

import outplay
from outplay.cli.screen import Screen, percent, with_exact
from outplay.text import counted, some

if TYPE_CHECKING:
    from outplay.tournament import Change, Comparison, Ranking, Record, Score, Solution, Standing

_Ranked: TypeAlias = "Standing[str] | Ranking"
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


def spell_change(change: "Record[str] | Change[str]") -> str:
    if isinstance(change, outplay.tournament.Record):
        return spell_record(change)
    if change.pair is not None:
        return f"the {change.kind} of {change.pair[0]} against {change.pair[1]}"
    return {
        "entry": f"the entry of {change.name}",
        "correction": f"the correction of game {change.number:,}",
        "budget": "the change of budget",
    }[change.kind]


def show_standing(screen: Screen, standing: "Standing[str]", done: str) -> None:
    if done:
        screen.say(done)
    for number, pair in enumerate(standing.pairs, standing.played + 1):
        state = " (under way)" if pair in standing.under_way else ""
        screen.say(f"Game {number:,} of {standing.games:,}: {pair[0]} plays {pair[1]}{state}.")
    if standing.champion is not None:
        played = counted(standing.played, "game")
        if standing.top != 1:
            screen.say(f"It is over, after {played}.")
        elif standing.tied:
            screen.say(f"It is a tie for first, after {played}: {_listed(standing.tied)}.")
        else:
            screen.say(f"The champion is {standing.champion}, after {played}.")
    screen.say()
    _show_scores(screen, standing, _SHOWN_PLAYERS if standing.top == 1 else _SHOWN_LINES)
    if standing.top != 1:
        _show_answer(screen, standing)
    for warning in standing.warnings:
        screen.say(warning)


def show_ranking(screen: Screen, found: "Ranking") -> None:
    judge = found.judge
    _show_scores(screen, found, _SHOWN_LINES)
    _show_answer(screen, found)
    screen.say(
        f"From {counted(found.games, 'game')}: {percent(judge.ties, 0)} tied; scores spread by "
        f"{judge.spread:.2f}; a pair's repeats have correlation {judge.repeat_correlation:.3f}."
    )
    if judge.first_advantage is not None:
        screen.say(
            "Going first is worth {:+.2f} ({:+.2f} to {:+.2f}).".format(*judge.first_advantage)
        )
    for warning in found.warnings:
        screen.say(warning)


def _show_scores(screen: Screen, found: _Ranked, most: int) -> None:
    """An event that seeks the best lists the likeliest first; otherwise it is by score."""
    rows, chances = {row.item: row for row in found.ranking}, found.chances
    names = list(rows)
    if found.top == 1 and isinstance(found, outplay.tournament.Standing):
        names = [name for name in chances if name in rows]
    screen.table(
        ("player", "chance of being the best", "score", "95% from", "to"),
        (
            (
                row.item,
                percent(chances[row.item], 1),
                *(f"{round(x, 2) + 0:+.2f}" for x in (row.score, row.low, row.high)),
            )
            for row in map(rows.__getitem__, names[:most])
        ),
    )
    if rest := [chances[name] for name in names[most:]]:
        screen.say(f"… and {len(rest):,} more, with {percent(sum(rest), 1)} between them.")


def _show_answer(screen: Screen, found: _Ranked) -> None:
    chance = percent(found.chance, 1)
    if found.tied:
        place = "first" if found.top in (1, "all") else f"place {found.top:,}"
        screen.say(f"It is a tie for {place}: {_listed(found.tied)}.")
    elif found.top == "all":
        screen.say(f"The whole order is right with chance {chance}.")
    elif found.top == 1:
        screen.say(f"The best is {found.best[0]}, with chance {chance}.")
    else:
        screen.say(f"The best {len(found.best):,} are {_listed(found.best)}, with chance {chance}.")


def _listed(names: tuple[str, ...]) -> str:
    return some(names, _SHOWN_PLAYERS)
