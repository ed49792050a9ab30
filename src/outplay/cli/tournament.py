"""`outplay tournament`: schedules and formats. An event's commands are in `tournament_event`."""

from typing import Annotated

import typer

import outplay
from outplay.cli.answer import Answer
from outplay.cli.command import TABLES, command, new_app
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.cli.tournament_event import (
    Games,
    Top,
    add_event_commands,
    read_results,
    result_columns,
)
from outplay.cli.tournament_screen import show_comparison, show_ranking, show_score, show_solution

app = new_app(
    "Crown the best of many players from few noisy games.",
    "outplay tournament solve --players 4 --games 4\n"
    "outplay tournament compare --players 16 --games 60",
)

Players = Annotated[str, option("--players N", "How many players.")]
P = Annotated[str, option("--p P", "How often the stronger player wins.")]
ModelName = Annotated[str, option("--model NAME", "constant (see --p) or bradley-terry.")]
Budget = Annotated[str | None, option("--games G", "The most games.")]
Trials = Annotated[str | None, option("T", "Tournaments to simulate.  [default: by size]")]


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
    games: Games,
    p: P = "2/3",
    fixed: Annotated[bool, option("--fixed", "Set all pairings before the first game.")] = False,
) -> Answer:
    """The schedule that most often crowns the best player."""
    run.will_save(outplay.tournament.Solution)
    found = outplay.tournament.solve(players, games, p=p, fixed=fixed, seed=run.seed, **run.search)
    return Answer(found, lambda screen: show_solution(screen, found))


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
    run.protect(schedule)
    found = outplay.tournament.score(
        schedule, players, games=games, p=p, model=model, trials=trials, seed=run.seed, **run.search
    )
    return Answer(found, lambda screen: show_score(screen, found, model))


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
    target: Annotated[str | None, option("CHANCE", "Find the games that reach it.")] = None,
    p: P = "2/3",
    model: ModelName = "constant",
    trials: Trials = None,
    exact: Annotated[
        bool, typer.Option(help="Let the exact search play for the policy where it is quick.")
    ] = True,
    true_p: Annotated[str | None, option("P", "Decide games by this p, not by --p.")] = None,
    true_model: Annotated[str | None, option("--true-model NAME", "Or by this model.")] = None,
) -> Answer:
    """The adaptive policy beside the classic formats, on the same simulated players."""
    run.will_save(outplay.tournament.Comparison)
    found = outplay.tournament.compare(
        players,
        games,
        p=p,
        target=target,
        trials=trials,
        seed=run.seed,
        exact=exact,
        curve=bool(run.options["plot"]),
        model=model,
        true_p=true_p,
        true_model=true_model,
        **run.search,
    )
    return Answer(found, lambda screen: show_comparison(screen, found))


@command(
    app,
    "tournament rank",
    "outplay tournament rank examples/tournament/votes.csv --plot ranking.png",
    seed=True,
    reads=True,
    shared=[result_columns],
    plot=True,
    out=TABLES,
)
def rank(
    run: Run,
    results: Annotated[
        str,
        typer.Argument(
            metavar="RESULTS",
            help="A table: winner, loser; or model_a, model_b, winner; "
            "or a, b, wins_a, wins_b, ties.",
        ),
    ],
    top: Top = "1",
) -> Answer:
    """Scores with intervals, and chances, from results that are already in hand."""
    run.will_save(outplay.tournament.Ranking)
    games = read_results(run, results, summed=True)
    run.report(games.read)
    found = outplay.tournament.rank(games, top=top, seed=run.seed)
    return Answer(found, lambda screen: show_ranking(screen, found))


add_event_commands(app)
