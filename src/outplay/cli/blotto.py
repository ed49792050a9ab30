"""`outplay blotto`: contests, best replies, equilibria and forecasts."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from outplay.cli.answer import Answer
from outplay.cli.command import TABLES, command, new_app
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.core.errors import InputError, quoted
from outplay.core.names import name_key

if TYPE_CHECKING:
    from outplay.blotto import Field

app = new_app(
    "Colonel Blotto: spread an army over castles, against a field of entries or any rival.",
    "outplay blotto score examples/blotto/club.csv",
)


File = Annotated[str, typer.Argument(metavar="FIELD", help="A table with a row for each entry.")]
Soldiers = Annotated[str, option("--soldiers N", "Soldiers in each army.")]
Castles = Annotated[
    str | None, option("--castles WORTHS", "Worths, or equal.  [default: by heading, or 1,2,3,...]")
]
Ties = Annotated[str, option("--ties split|void", "What becomes of a tied castle.")]
Unused = Annotated[bool, option("--allow-unused", "Entries may leave soldiers unused.")]
Columns = Annotated[
    str | None, option("--columns A,B,...", "The castles' columns in order, or the one of lists.")
]
Names = Annotated[str | None, option("--name-column NAME", "Entrants' names, or none.")]
Keep = Annotated[str | None, option("--keep first|last|all", "What counts if one enters twice.")]
Rounds = Annotated[str | None, option("--round-column NAME", "The column of rounds, or none.")]
Round = Annotated[str | None, option("--round ROUND", "The round to play, or all as one.")]
Weights = Annotated[
    str | None, option("--weight-column NAME", "Entries' weights in a best reply, or none.")
]
_SHEET = (
    *("soldiers", "castles", "ties", "allow_unused", "columns", "name_column", "keep"),
    *("round_column", "round", "weight_column"),
)


def _read(run: Run, file: str, **options: Any) -> "Field":
    from outplay.blotto.io import read_field

    field = read_field(run.source(file), **{name: run.params[name] for name in _SHEET} | options)
    run.report(field.read)
    return field


@command(
    app,
    "blotto score",
    "outplay blotto score examples/blotto/club.csv --out standings.csv --plot field.png",
    reads=True,
    plot=True,
    out=TABLES,
    marks={".csv": r"rank,row,name,wins,ties,losses,score(,Castle \d+)+"},
)
def score(
    run: Run,
    file: File,
    deployment: Annotated[
        str | None, option("--deployment 0,0,12,...", "Also play this entry against all.")
    ] = None,
    top: Annotated[str, option("--top K", "Lines of the standings to print.")] = "10",
    soldiers: Soldiers = "100",
    castles: Castles = None,
    ties: Ties = "split",
    allow_unused: Unused = False,
    columns: Columns = None,
    name_column: Names = None,
    keep: Keep = None,
    round_column: Rounds = None,
    round: Round = None,
    weight_column: Weights = None,
) -> Answer:
    """Play every entry against every other, and rank them."""
    from outplay import blotto
    from outplay.cli.blotto_screen import score_answer
    from outplay.core.numbers import as_whole

    lines = as_whole(top, "top", 0)
    field = _read(run, file)
    return score_answer(blotto.score(field, deployment), lines)


@command(
    app,
    "blotto match",
    "outplay blotto match 0,0,12,1,1,23,3,3,33,24 2,3,4,7,9,12,13,17,17,16\n"
    "outplay blotto match Ravens 5 --field examples/blotto/club.csv",
    reads=True,
    plot=True,
)
def match(
    run: Run,
    first: Annotated[str, typer.Argument(help="A deployment; with --field, a name or a row too.")],
    second: Annotated[str, typer.Argument(help="The other side.")],
    file: Annotated[str | None, option("--field FIELD", "The table of entries.")] = None,
    soldiers: Soldiers = "100",
    castles: Castles = None,
    ties: Ties = "split",
    allow_unused: Unused = False,
    columns: Columns = None,
    name_column: Names = None,
    keep: Keep = None,
    round_column: Rounds = None,
    round: Round = None,
    weight_column: Weights = None,
) -> Answer:
    """Explain one match, castle by castle."""
    from outplay import blotto
    from outplay.cli.blotto_screen import match_answer

    names, sides = ["first", "second"], list[Any]((first, second))
    if file is not None:
        field = _read(run, file, weight_column="none")
        castles = ",".join(map(str, field.rules.castles))
        for side, text in enumerate((first, second)):
            names[side], sides[side] = _entrant(field, text, names[side])
    return match_answer(blotto.match(*sides, castles=castles, ties=ties), names, ties)


def _entrant(field: "Field", text: str, otherwise: str) -> tuple[str, Any]:
    """What to call the side that `text` names, numbers or spells out, and its deployment."""
    names = field.names or ()
    found = [index for index, name in enumerate(names) if name_key(name) == name_key(text)]
    found = found or [index for index, row in enumerate(field.rows) if str(row) == text]
    if len(found) > 1:
        rows = ", ".join(map(str, field.rows[found[:10]]))
        raise InputError(f"{quoted(text)} entered in rows {rows}; give the row instead")
    if found:
        name = names[found[0]] if names else ""
        return name or f"row {field.rows[found[0]]}", field.deployments[found[0]].tolist()
    if "," not in text:
        raise InputError(f"no legal entry has the name or the row {quoted(text)}")
    return otherwise, field.rules.deployment(text)


@command(
    app,
    "blotto reply",
    "outplay blotto reply examples/blotto/club.csv --top 3",
    search=True,
    cluster=True,
    checkpoint=True,
    reads=True,
    plot=True,
    out=TABLES,
    marks={".csv": r"value(,Castle \d+)+"},
)
def reply(
    run: Run,
    file: File,
    objective: Annotated[
        str, option("--objective wins|points", "Wins plus half the ties, or mean points.")
    ] = "wins",
    top: Annotated[str, option("--top K", "List the K best deployments.")] = "1",
    soldiers: Soldiers = "100",
    castles: Castles = None,
    ties: Ties = "split",
    allow_unused: Unused = False,
    columns: Columns = None,
    name_column: Names = None,
    keep: Keep = None,
    round_column: Rounds = None,
    round: Round = None,
    weight_column: Weights = None,
) -> Answer:
    """The best deployment against a field, with a proof."""
    from outplay import blotto
    from outplay.cli.blotto_screen import reply_answer

    field = _read(run, file, weighted=True)
    return reply_answer(blotto.reply(field, objective=objective, top=top, **run.search), field)


@command(
    app,
    "blotto solve",
    "outplay blotto solve --sample 3\n"
    "outplay blotto solve --soldiers 12 --against 10 --castles 1,2,3,4 --objective wins",
    search=True,
    plot=True,
    out=TABLES,
    marks={".csv": r"probability(,Castle \d+)+"},
)
def solve(
    run: Run,
    soldiers: Annotated[str, option("--soldiers N", "Soldiers in our army.")] = "100",
    against: Annotated[
        str | None, option("--against SOLDIERS", "The rival's.  [default: as many]")
    ] = None,
    castles: Annotated[str, option("--castles WORTHS", "What each is worth, or equal for ten.")] = (
        "1,2,3,4,5,6,7,8,9,10"
    ),
    objective: Annotated[
        str, option("--objective points|wins", "The lead in points, or in chance of winning.")
    ] = "points",
    tolerance: Annotated[
        str | None,
        option("--tolerance GAP", "Stop when the bounds are so close.  [default: 1e-7]"),
    ] = None,
    sample: Annotated[
        str | None, option("--sample N", "Draw N entries; a .csv then holds these.")
    ] = None,
    seed: Annotated[
        str | None, option("--seed N", "Repeat an earlier draw.  [default: a fresh one]")
    ] = None,
) -> Answer:
    """The equilibrium: a mix of deployments that no reply can exploit."""
    from outplay import blotto
    from outplay.cli.blotto_screen import solve_answer

    options: dict[str, Any] = {"against": against, "objective": objective, "tolerance": tolerance}
    found = blotto.solve(soldiers, castles, sample=sample, seed=seed, **options, **run.search)
    return solve_answer(found)


@command(
    app,
    "blotto forecast",
    "outplay blotto forecast examples/blotto/club.csv examples/blotto/rematch.csv",
    search=True,
    seed=True,
    reads=True,
    plot=True,
)
def forecast(
    run: Run,
    files: Annotated[
        list[str], typer.Argument(metavar="FIELD...", help="Earlier contests, oldest first.")
    ],
    soldiers: Soldiers = "100",
    castles: Castles = None,
    ties: Ties = "split",
    allow_unused: Unused = False,
    columns: Columns = None,
    name_column: Names = None,
    keep: Keep = None,
    round_column: Rounds = None,
    round: Round = None,
    weight_column: Weights = None,
) -> Answer:
    """An entry for the next contest, allowing for entrants who copy or counter the last winners."""
    from outplay import blotto
    from outplay.blotto._forecast import reading_of
    from outplay.blotto._model.limits import CONTESTS
    from outplay.blotto.io import read_field
    from outplay.cli.blotto_screen import forecast_answer

    CONTESTS.enforce(len(files))
    options = {name: run.params[name] for name in _SHEET}
    fields = [read_field(run.source(file), **options) for file in files]
    run.report(reading_of(fields))
    return forecast_answer(blotto.forecast(fields, seed=run.seed, **run.search), fields)
