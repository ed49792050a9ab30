"""`outplay guess`: parse and call."""

from collections.abc import Callable
from functools import partial
from inspect import signature
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from outplay import InputError, guess
from outplay.cli.answer import Answer
from outplay.cli.command import TABLES, command, new_app
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.text import quoted

if TYPE_CHECKING:
    from outplay.guess.io import Guesses

app = new_app(
    "Guess two-thirds of the mean: theory, winners, best guesses and depth of reasoning.",
    "outplay guess score class.csv --report class.html",
)


_FILE = typer.Argument(
    metavar="FILE...", help="A bare list, a form's export or oTree's; or a file for each round."
)
Files: TypeAlias = Annotated[list[str], _FILE]
Low: TypeAlias = Annotated[str, option("X", "The lowest guess allowed.")]
High: TypeAlias = Annotated[str, option("X", "The highest guess allowed.")]
Factor: TypeAlias = Annotated[str, option("P", "The target is this times the mean.")]
OwnFactor: TypeAlias = Annotated[
    str | None, option("P", "The target is this times the mean.  [default: 2/3]")
]
Players: TypeAlias = Annotated[str, option("N", "How many play.")]
Report: TypeAlias = Annotated[str | None, option("FILE.html", "Write a report for the class.")]
FullList: TypeAlias = Annotated[bool, option("--full-list", "List every guess in the report.")]


def _sheet(
    low: Annotated[str | None, option("X", "The lowest guess allowed.  [default: 0]")] = None,
    high: Annotated[str | None, option("X", "The highest guess allowed.  [default: 100]")] = None,
    column: Annotated[list[str] | None, option("NAME", "The guesses; repeat for rounds.")] = None,
    names: Annotated[str | None, option("COLUMN", "The players' names, or none.")] = None,
    rounds: Annotated[str | None, option("COLUMN", "Each guess's round, or none.")] = None,
    count: Annotated[str | None, option("COLUMN", "A tally's counts, or none.")] = None,
    keep: Annotated[str | None, option("WHICH", "Of repeated names: first, last or all.")] = None,
    by: Annotated[list[str] | None, option("COLUMN", "Groups, or none; repeatable.")] = None,
    where: Annotated[
        list[str] | None, option("COLUMN=VALUE", "Only such rows; repeatable.")
    ] = None,
) -> None: ...


_command = partial(command, app, plot=True, out=TABLES)
_sheet_command = partial(_command, reads=True, seed=True, shared=[_sheet])


def _read(run: Run, files: list[str]) -> "Guesses":
    said = {name: run.options[name] or None for name in signature(_sheet).parameters}
    guesses = guess.io.read_guesses(list(map(run.source, files)), **said)
    run.report(guesses.read)
    return guesses


def _reporter(run: Run, path: str | None, **options: Any) -> Callable[["guess.Score"], None]:
    """Check --report before the work starts, and give the function that writes it."""
    if path is None:
        return lambda _: None
    write, page = run.output(path, (".html", ".htm"), guess.REPORT_MARK), guess.report
    return lambda outcome: write(page(outcome, seed=run.seed, **options).encode("utf-8", "replace"))


@_sheet_command(
    "guess score",
    "outplay guess score class.csv --report class.html\n"
    "outplay guess score round-1.csv round-2.csv\n"
    "outplay guess score term.csv --where section=A --keep last",
)
def score(
    run: Run,
    file: Files,
    factor: OwnFactor = None,
    median: Annotated[bool, option("--median", "Use the median for the mean.")] = False,
    report: Report = None,
    title: Annotated[str | None, option("TEXT", "The report's title.")] = None,
    full_list: FullList = False,
) -> Answer:
    """Who won a contest, in exact decimals."""
    from outplay.cli.guess_screen import show_score

    run.will_save(guess.Score)
    write_report = _reporter(run, report, title=title, full_list=full_list)
    outcome = guess.score(_read(run, file), factor=factor, median=median or None)
    write_report(outcome)
    return Answer(outcome, partial(show_score, outcome))


@_command("guess solve", "outplay guess solve --players 30 --low 0 --high 100")
def solve(
    run: Run, players: Players, low: Low = "1", high: High = "1000000000", factor: Factor = "2/3"
) -> Answer:
    """Every pure equilibrium, and iterated dominance round by round, for whole guesses."""
    from outplay.cli.guess_screen import show_solution

    run.will_save(guess.Solution)
    solution = guess.solve(players, low=low, high=high, factor=factor)
    return Answer(solution, partial(show_solution, solution))


@_sheet_command(
    "guess reply", "outplay guess reply last-term.csv --players 30 --plot chances.png", search=True
)
def reply(
    run: Run,
    file: Files,
    players: Annotated[str, option("N", "How many play, oneself included.")],
    factor: OwnFactor = None,
    step: Annotated[str | None, option("X", "Only the multiples of this are legal.")] = None,
    against: Annotated[
        str, option("CROWD", "entries, or a model fitted to them: level-k or poisson.")
    ] = "entries",
    trials: Annotated[str | None, option("T", "Simulate just this many contests.")] = None,
    tolerance: Annotated[
        str, option("X", "Simulate until standard errors are this part of the best share.")
    ] = "0.04",
) -> Answer:
    """The best guess against rivals drawn from a file, and every guess's share of the prize."""
    from outplay.cli.guess_screen import show_reply

    run.will_save(guess.Reply)
    guesses = _read(run, file)
    effort: dict[str, Any] = {
        "trials": trials,
        "tolerance": tolerance,
        "seed": run.seed,
    } | run.search
    found = guess.reply(guesses, players, factor=factor, step=step, against=against, **effort)
    return Answer(found, partial(show_reply, found))


@_sheet_command(
    "guess fit",
    "outplay guess fit class.csv --plot fit.png\noutplay guess fit --mean 163918246 --high 1e9",
)
def fit(
    run: Run,
    file: Annotated[list[str] | None, _FILE] = None,
    mean: Annotated[str | None, option("X", "A bare mean, in place of a file.")] = None,
    factor: OwnFactor = None,
    levels: Annotated[str, option("K", "The deepest level short of the equilibrium.")] = "4",
    draws: Annotated[str, option("B", "Bootstrap draws for the intervals.")] = "1000",
    report: Report = None,
    full_list: FullList = False,
) -> Answer:
    """How deeply a crowd reasons: level-k shares, the Poisson hierarchy, and convergence."""
    from outplay.cli.guess_screen import show_depth, show_fit, show_fits

    run.will_save(guess.Depth)  # Every kind of fit may replace another.
    if not file and mean is not None and report is None:
        low, high = run.options["low"] or 0, run.options["high"] or 100
        found = guess.depth(mean, low=low, high=high, factor=factor or "2/3")
        return Answer(found, partial(show_depth, found))
    if not file or mean is not None:
        raise InputError("give a file of guesses; or else --mean, which makes no report", "mean")
    write_report, guesses = _reporter(run, report, full_list=full_list), _read(run, file)
    if report is not None:
        write_report(guess.score(guesses, factor=factor))
    options: dict[str, Any] = {"factor": factor, "levels": levels, "draws": draws, "seed": run.seed}
    if run.options["by"] and set(guesses.labels) - {guesses.round_heading}:
        fits = guess.fit_groups(guesses, **options)
        return Answer(fits, partial(show_fits, fits))
    fitted = guess.fit(guesses, **options)
    return Answer(fitted, partial(show_fit, fitted))


@_command(
    "guess simulate",
    "outplay guess simulate --plot levels.png\n"
    "outplay guess simulate --mix 2,4,3,1 --rounds 5 --players 30 --low 0 --high 100",
    seed=True,
)
def simulate(
    run: Run,
    levels: Annotated[str, option("K", "Play a contest for each level up to this.")] = "6",
    players: Players = "5000",
    low: Low = "1",
    high: High = "1000000000",
    factor: Factor = "2/3",
    mix: Annotated[
        str | None,
        option("SHARES", "Mix levels 0, 1, 2…: 2,4,3 or 0:0.2,1:0.7,equilibrium:0.1."),
    ] = None,
    tau: Annotated[str | None, option("X", "Mix levels as a Poisson hierarchy does.")] = None,
    rounds: Annotated[str | None, option("R", "Rounds for a mix.  [default: 1]")] = None,
    noise: Annotated[
        str | None, option("X", "The size of a mix's errors.  [default: 3% of the range]")
    ] = None,
    adapt: Annotated[
        str | None, option("X", "How far players trust the last mean, 0 to 1.  [default: 1]")
    ] = None,
) -> Answer:
    """Made-up contests: one for each level of reasoning, or a mix of levels over rounds."""
    from outplay.cli.guess_screen import show_mix, show_simulation

    run.will_save(guess.Simulation)
    game: dict[str, Any] = {"low": low, "high": high, "factor": factor, "players": players}
    given = {"mix": mix, "tau": tau, "rounds": rounds, "noise": noise, "adapt": adapt}
    options: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if not options:
        simulation = guess.simulate(levels=levels, seed=run.seed, **game)
        return Answer(simulation, partial(show_simulation, simulation))
    if (mix is None) == (tau is None):
        raise InputError("give either --mix or --tau, to say which levels play", "mix")
    options |= {"mix": _shares(mix)} if mix is not None else {}
    played = guess.simulate_mix(seed=run.seed, **options, **game)
    return Answer(played, partial(show_mix, played))


def _shares(text: str) -> list[str] | dict[str, str]:
    parts = [part.replace("=", ":").partition(":") for part in text.split(",")]
    if not any(colon for _, colon, _ in parts):
        return [share for share, _, _ in parts]
    shares = {level.strip(): share for level, colon, share in parts if colon}
    if len(shares) < len(parts):
        raise InputError(f"--mix takes each LEVEL:SHARE once, not {quoted(text)}", "mix")
    return shares
