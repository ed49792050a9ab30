"""`outplay tournament`: schedules and formats. An event's commands are in `tournament_event`."""

import os
from typing import TYPE_CHECKING, Annotated, Any

import typer

from outplay.cli.answer import Answer, picture
from outplay.cli.command import TABLES, command, new_app
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.cli.screen import Screen, percent, with_exact
from outplay.cli.tournament_event import ModelName, P, add_event_commands
from outplay.core.errors import InputError
from outplay.core.numbers import as_fraction, as_whole
from outplay.files.document import read_document

if TYPE_CHECKING:
    from outplay.tournament import Comparison, Solution

app = new_app(
    "Crown the best of many players from few noisy games.",
    "outplay tournament solve --players 4 --games 4\n"
    "outplay tournament compare --players 16 --games 60",
)

Players = Annotated[str, option("--players N", "How many players.")]
Budget = Annotated[str | None, option("--games G", "The most games.")]
Trials = Annotated[
    str | None,
    option("--trials T", "Tournaments to simulate.  [default: by size]"),
]

_SHOWN_LINES = 60


@command(
    app,
    "tournament solve",
    "outplay tournament solve --players 5 --games 5 --out best.json --plot best.png",
    search=True,
    seed=True,
    plot=True,
    out=(".json", ".txt"),
)
def solve(
    run: Run,
    players: Players,
    games: Annotated[str, option("--games G", "The most games.")],
    p: P = "2/3",
    fixed: Annotated[bool, option("--fixed", "Set all pairings before the first game.")] = False,
) -> Answer:
    """The schedule that most often crowns the best player."""
    from outplay import tournament

    found = tournament.solve(players, games, p=p, fixed=fixed, seed=run.seed, **run.search)

    def schedule() -> tournament.Schedule:
        if found.schedule is None:
            raise InputError("there is no schedule to write out: the search did not reach one")
        return found.schedule

    return Answer(
        found.to_dict,
        lambda screen: _show_solution(screen, found),
        problem=_problem(players, games, p) | {"fixed": fixed},
        plot=lambda: picture("tournament.plot_schedule", schedule()),
        files={".txt": lambda: "\n".join([*tournament.describe(schedule()), ""]).encode()},
    )


def _problem(players: object, games: object, p: str) -> dict[str, Any]:
    budget = None if games is None else as_whole(games, "games")
    return {"players": as_whole(players, "players"), "games": budget, "p": str(as_fraction(p, "p"))}


def _show_solution(screen: Screen, found: "Solution") -> None:
    from outplay.tournament import describe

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


@command(
    app,
    "tournament score",
    "outplay tournament score knockout --players 4\noutplay tournament score best.json --p 3/4",
    search=True,
    cluster=True,
    seed=True,
    plot=True,
)
def score(
    run: Run,
    schedule: Annotated[
        str,
        typer.Argument(
            metavar="SCHEDULE",
            help="A saved schedule, or a format: knockout, best-of-k-knockout, double-elimination, "
            "swiss, round-robin, groups-then-knockout, sequential-halving or adaptive.",
        ),
    ],
    players: Annotated[str | None, option("--players N", "How many players.")] = None,
    games: Budget = None,
    p: P = "2/3",
    model: ModelName = "constant",
    trials: Trials = None,
) -> Answer:
    """The chance that a schedule or a format crowns the best player."""
    from outplay import tournament
    from outplay.tournament.formats import as_format, find_format
    from outplay.tournament.read import read_schedule

    play: str | tournament.Schedule
    if find_format(schedule) or not (
        os.path.exists(schedule) or set(schedule) & set("./\\") or schedule == "-"
    ):
        play = as_format(schedule)
    else:
        document = read_document(run.source(schedule))
        if "schedule" not in document:
            document.fail("it holds no schedule")
        play = read_schedule(document["schedule"])
    found = tournament.score(
        play, players, games=games, p=p, model=model, trials=trials, seed=run.seed, **run.search
    )
    chance = with_exact(found.value, percent)
    if found.trials and found.stderr is not None:
        chance += f" ± {percent(found.stderr)} ({found.trials:,} trials, seed {found.seed})"
    rules = f"p = {p}" if model == "constant" else model
    setting = f"With {found.players:,} players, at most {found.games:,} games and {rules}"
    named = {"format": play} if isinstance(play, str) else {}
    return Answer(
        found.to_dict(),
        lambda screen: screen.say(f"{setting}, the champion is the best with chance {chance}."),
        problem=_problem(found.players, found.games, p) | {"model": model} | named,
        saved={} if named else {"schedule": play},
        plot=None if named else lambda: picture("tournament.plot_schedule", play),
    )


@command(
    app,
    "tournament compare",
    "outplay tournament compare --players 16 --games 60 --plot formats.png\n"
    "outplay tournament compare --players 16 --target 0.5",
    search=True,
    cluster=True,
    checkpoint=True,
    seed=True,
    plot=True,
    out=TABLES,
)
def compare(
    run: Run,
    players: Players,
    games: Budget = None,
    target: Annotated[
        str | None,
        option("--target CHANCE", "Find the games that reach this success."),
    ] = None,
    p: P = "2/3",
    model: ModelName = "constant",
    trials: Trials = None,
    exact: Annotated[
        bool, typer.Option(help="Let the exact search play for the policy where it is quick.")
    ] = True,
    true_p: Annotated[
        str | None,
        option("--true-p P", "Decide games by this p, unknown to the formats."),
    ] = None,
    true_model: Annotated[str | None, option("--true-model NAME", "Or by this model.")] = None,
) -> Answer:
    """The adaptive policy beside the classic formats, on the same simulated players."""
    from outplay import tournament

    world: dict[str, Any] = {"model": model, "true_p": true_p, "true_model": true_model}
    found = tournament.compare(
        players,
        games,
        p=p,
        target=target,
        trials=trials,
        seed=run.seed,
        exact=exact,
        curve=bool(run.options["plot"]),
        **world,
        **run.search,
    )
    columns = ("name", "games", "mean_games", "value", "stderr", "trials")
    return Answer(
        found.to_dict(),
        lambda screen: _show_comparison(screen, found),
        problem=_problem(players, games, p) | world | {"target": found.target},
        table=lambda: (columns, [[getattr(row, key) for key in columns] for row in found.formats]),
        plot=lambda: picture("tournament.plot_comparison", found),
    )


def _show_comparison(screen: Screen, found: "Comparison") -> None:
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


add_event_commands(app)
