"""`outplay tournament`: schedules and formats. An event's commands are in `tournament_event`."""

import os
from typing import Annotated, Any

import typer

from outplay.cli.answer import Answer
from outplay.cli.command import TABLES, command, new_app
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.cli.tournament_event import add_event_commands
from outplay.cli.tournament_options import ModelName, P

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


@command(
    app,
    "tournament solve",
    "outplay tournament solve --players 5 --games 5 --out best.json --plot best.png",
    search=True,
    seed=True,
    plot=True,
    out=(".json", ".txt"),
    marks={".txt": r"(Game 1|Step 0): [A-Z]+ plays [A-Z]+\.(\n| If )|The champion is A\.\n\Z"},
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
    from outplay.cli.tournament_screen import problem_of, solve_answer

    found = tournament.solve(players, games, p=p, fixed=fixed, seed=run.seed, **run.search)
    return solve_answer(found, problem_of(players, games, p) | {"fixed": fixed})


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
    p: Annotated[
        str | None,
        option("--p P", "How often the stronger player wins.  [default: the file's, or 2/3]"),
    ] = None,
    model: ModelName = "constant",
    trials: Trials = None,
) -> Answer:
    """The chance that a schedule or a format crowns the best player."""
    from outplay import tournament
    from outplay.cli.tournament_screen import score_answer
    from outplay.tournament._formats.budgets import as_format, find_format
    from outplay.tournament.io._schedules import saved_schedule

    play: str | tournament.Schedule
    if find_format(schedule) or not (
        os.path.exists(schedule) or set(schedule) & set("./\\") or schedule == "-"
    ):
        play = as_format(schedule)
    else:
        play = saved_schedule(run.source(schedule))
    found = tournament.score(
        play, players, games=games, p=p, model=model, trials=trials, seed=run.seed, **run.search
    )
    return score_answer(found, play, model)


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
    marks={".csv": "name,games,mean_games,value,stderr,trials"},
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
    from outplay.cli.tournament_screen import compare_answer, problem_of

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
    return compare_answer(found, problem_of(players, games, p) | world)


add_event_commands(app)
