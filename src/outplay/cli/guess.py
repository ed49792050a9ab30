"""`outplay guess`: parse, call and print."""

from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from outplay.cli.answer import Answer
from outplay.cli.command import TABLES, command, new_app
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.core.errors import InputError, quoted

if TYPE_CHECKING:
    from outplay.guess._model.guesses import Guesses

app = new_app(
    "Guess two-thirds of the mean: theory, winners, best guesses and depth of reasoning.",
    "outplay guess score class.csv --report class.html",
)


_FILE = typer.Argument(metavar="FILE", help="A bare list, a form's export, or oTree's export.")
File: TypeAlias = Annotated[str, _FILE]
Low: TypeAlias = Annotated[str, option("X", "The lowest guess allowed.")]
High: TypeAlias = Annotated[str, option("X", "The highest guess allowed.")]
SheetLow: TypeAlias = Annotated[str | None, option("X", "The lowest guess allowed.  [default: 0]")]
SheetHigh: TypeAlias = Annotated[
    str | None, option("X", "The highest guess allowed.  [default: 100]")
]
Factor: TypeAlias = Annotated[str, option("P", "The target is this times the mean.")]
Players: TypeAlias = Annotated[str, option("N", "How many play.")]
Column: TypeAlias = Annotated[
    list[str] | None, option("NAME", "The column of guesses; repeat it for a column a round.")
]
Names: TypeAlias = Annotated[str | None, option("COLUMN", "The column of names, or none.")]
Rounds: TypeAlias = Annotated[
    str | None, option("COLUMN", "The column of rounds, if not named round or period; or none.")
]
Count: TypeAlias = Annotated[
    str | None, option("COLUMN", "In a tally, how many made each guess; or none.")
]
Keep: TypeAlias = Annotated[
    str | None, option("WHICH", "Of a player's entries in one contest: first, last or all.")
]
Where: TypeAlias = Annotated[
    list[str] | None, option("COLUMN=VALUE", "Use only such rows; repeatable.")
]
By: TypeAlias = Annotated[
    list[str] | None, option("COLUMN", "A column that parts groups, or none; repeatable.")
]
Report: TypeAlias = Annotated[str | None, option("FILE.html", "Write a report for the class.")]
FullList: TypeAlias = Annotated[
    bool, option("--full-list", "List every player's guess in the report.")
]

_PAGES = (".html", ".htm")
_REPORT_MARK = r'<!doctype html>\n<html lang="en" data-outplay="guess report">'


def _read(run: Run, file: str, **choices: Any) -> "Guesses":
    from outplay.guess.io._read import read_guesses

    guesses = read_guesses(run.source(file), **choices)
    run.report(guesses.read)
    return guesses


@command(
    app,
    "guess score",
    "outplay guess score class.csv --report class.html\n"
    "outplay guess score term.csv --where section=A --keep last",
    reads=True,
    seed=True,
    plot=True,
    out=TABLES,
    marks={".csv": r"(.*,)?row,name,guess,distance,won"},
)
def score(
    run: Run,
    file: File,
    low: SheetLow = None,
    high: SheetHigh = None,
    factor: Factor = "2/3",
    median: Annotated[bool, option("--median", "Use the median for the mean.")] = False,
    column: Column = None,
    names: Names = None,
    rounds: Rounds = None,
    count: Count = None,
    keep: Keep = None,
    by: By = None,
    where: Where = None,
    report: Report = None,
    title: Annotated[str | None, option("TEXT", "The report's title.")] = None,
    full_list: FullList = False,
) -> Answer:
    """Who won a contest, in exact decimals."""
    from outplay import guess
    from outplay.cli.guess_screen import score_answer

    write = None if report is None else run.output(report, _PAGES, _REPORT_MARK)
    sheet = {"column": column, "names": names, "rounds": rounds, "count": count, "keep": keep}
    guesses = _read(run, file, low=low, high=high, by=by, where=where, **sheet)
    outcome = guess.score(guesses, factor=factor, median=median)
    if write is not None:
        page = guess.report(outcome, title=title, full_list=full_list, seed=run.seed)
        write(page.encode("utf-8", "replace"))
    return score_answer(outcome)


@command(
    app,
    "guess solve",
    "outplay guess solve --players 30 --low 0 --high 100",
    plot=True,
    out=TABLES,
    marks={".csv": "round,lowest,highest,textbook"},
)
def solve(
    run: Run, players: Players, low: Low = "1", high: High = "1000000000", factor: Factor = "2/3"
) -> Answer:
    """Every pure equilibrium, and iterated dominance round by round, for whole guesses."""
    from outplay import guess
    from outplay.cli.guess_screen import solve_answer

    return solve_answer(guess.solve(players, low=low, high=high, factor=factor))


@command(
    app,
    "guess reply",
    "outplay guess reply last-term.csv --players 30 --plot chances.png",
    search=True,
    seed=True,
    reads=True,
    plot=True,
    out=TABLES,
    marks={".csv": "guess,value,stderr"},
)
def reply(
    run: Run,
    file: File,
    players: Annotated[str, option("N", "How many play, oneself included.")],
    low: SheetLow = None,
    high: SheetHigh = None,
    factor: Factor = "2/3",
    step: Annotated[
        str | None, option("X", "Only the multiples of this are legal guesses.")
    ] = None,
    against: Annotated[
        str, option("CROWD", "entries, or a model fitted to them: level-k or poisson.")
    ] = "entries",
    trials: Annotated[str | None, option("T", "Simulate just this many contests.")] = None,
    tolerance: Annotated[
        str, option("X", "Simulate until standard errors are this part of the best share.")
    ] = "0.04",
    column: Column = None,
    names: Names = None,
    rounds: Rounds = None,
    count: Count = None,
    keep: Keep = None,
    by: By = None,
    where: Where = None,
) -> Answer:
    """The best guess against rivals drawn from a file, and every guess's share of the prize."""
    from outplay import guess
    from outplay.cli.guess_screen import reply_answer

    sheet = {"column": column, "names": names, "rounds": rounds, "count": count, "keep": keep}
    guesses = _read(run, file, low=low, high=high, by=by, where=where, **sheet)
    effort: dict[str, Any] = {
        "trials": trials,
        "tolerance": tolerance,
        "seed": run.seed,
    } | run.search
    return reply_answer(
        guess.reply(guesses, players, factor=factor, step=step, against=against, **effort)
    )


@command(
    app,
    "guess fit",
    "outplay guess fit class.csv --plot fit.png\noutplay guess fit --mean 163918246 --high 1e9",
    reads=True,
    seed=True,
    plot=True,
    out=TABLES,
    marks={".csv": r"(.*,)?row,name,guess,level,chance|mean,target,depth,tau_mean"},
)
def fit(
    run: Run,
    file: Annotated[str | None, _FILE] = None,
    mean: Annotated[str | None, option("X", "A bare mean, in place of a file.")] = None,
    low: SheetLow = None,
    high: SheetHigh = None,
    factor: Factor = "2/3",
    levels: Annotated[str, option("K", "The deepest level short of the equilibrium.")] = "4",
    draws: Annotated[str, option("B", "Bootstrap draws for the intervals.")] = "1000",
    column: Column = None,
    names: Names = None,
    rounds: Rounds = None,
    count: Count = None,
    keep: Keep = None,
    by: By = None,
    where: Where = None,
    report: Report = None,
    full_list: FullList = False,
) -> Answer:
    """How deeply a crowd reasons: level-k shares, the Poisson hierarchy, and convergence."""
    from outplay import guess
    from outplay.cli.guess_screen import depth_answer, fit_answer, fits_answer
    from outplay.guess._fit_groups import fit_groups

    if file is None and mean is not None and report is None:
        return depth_answer(guess.depth(mean, low=low or 0, high=high or 100, factor=factor))
    if file is None or mean is not None:
        raise InputError("give a file of guesses; or else --mean, which makes no report", "mean")
    write = None if report is None else run.output(report, _PAGES, _REPORT_MARK)
    sheet = {"column": column, "names": names, "rounds": rounds, "count": count, "keep": keep}
    guesses = _read(run, file, low=low, high=high, by=by, where=where, **sheet)
    options: dict[str, Any] = {"factor": factor, "levels": levels, "draws": draws, "seed": run.seed}
    if by and set(guesses.labels) - {guesses.round_heading}:
        answer = fits_answer(fit_groups(guesses, **options))
    else:
        answer = fit_answer(guess.fit(guesses, **options))
    if write is not None:
        page = guess.report(guess.score(guesses, factor=factor), full_list=full_list, seed=run.seed)
        write(page.encode("utf-8", "replace"))
    return answer


@command(
    app,
    "guess simulate",
    "outplay guess simulate --plot levels.png\n"
    "outplay guess simulate --mix 2,4,3,1 --rounds 5 --players 30 --low 0 --high 100",
    seed=True,
    plot=True,
    out=TABLES,
    marks={".csv": "level,floor,cap,target,winning|round,name,level,guess"},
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
    from outplay import guess
    from outplay.cli.guess_screen import mix_answer, simulate_answer

    game: dict[str, Any] = {"low": low, "high": high, "factor": factor, "players": players}
    given = {"mix": mix, "tau": tau, "rounds": rounds, "noise": noise, "adapt": adapt}
    options: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if not options:
        return simulate_answer(guess.simulate(levels=levels, seed=run.seed, **game))
    if (mix is None) == (tau is None):
        raise InputError("give either --mix or --tau, to say which levels play", "mix")
    options |= {"mix": _shares(mix)} if mix is not None else {}
    return mix_answer(guess.simulate_mix(seed=run.seed, **options, **game))


def _shares(text: str) -> list[str] | dict[str, str]:
    parts = [part.replace("=", ":").partition(":") for part in text.split(",")]
    if not any(colon for _, colon, _ in parts):
        return [share for share, _, _ in parts]
    shares = {level.strip(): share for level, colon, share in parts if colon}
    if len(shares) < len(parts):
        raise InputError(f"--mix takes each LEVEL:SHARE once, not {quoted(text)}", "mix")
    return shares
