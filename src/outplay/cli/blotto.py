"""`outplay blotto`: contests, best replies, equilibria and forecasts."""

from inspect import signature
from typing import TYPE_CHECKING, Annotated, Any

import typer

from outplay.cli import blotto_screen as words
from outplay.cli.answer import Answer
from outplay.cli.command import TABLES, command, new_app
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.io import Reading
from outplay.text import as_float, as_whole

if TYPE_CHECKING:
    from outplay.blotto import Field

app = new_app(
    "Colonel Blotto: spread an army over castles, against a field of entries or any rival.",
    "outplay blotto score examples/blotto/club.csv",
)

Files = Annotated[
    list[str],
    typer.Argument(metavar="FIELD...", help="A table with a row for each entry, or one a round."),
]
Text = str | None
Objective = Annotated[str, option("wins|points", "Wins plus half the ties, or mean points.")]


def _contest(
    soldiers: Annotated[str, option("N", "Soldiers in each army.")] = "100",
    castles: Annotated[
        Text, option("WORTHS", "Worths, or equal.  [default: as headed, or 1,2,3,...]")
    ] = None,
    ties: Annotated[str, option("split|void", "What becomes of a tied castle.")] = "split",
    allow_unused: Annotated[bool, option("--allow-unused", "Soldiers may be unused.")] = False,
    columns: Annotated[Text, option("A,B,...", "The castles in order, or one of lists.")] = None,
    name_column: Annotated[Text, option("NAME", "Entrants' names, or none.")] = None,
    keep: Annotated[Text, option("first|last|all", "What counts if one enters twice.")] = None,
    round_column: Annotated[Text, option("NAME", "The column of rounds, or none.")] = None,
    round: Annotated[Text, option("LABEL", "The round to play, or all as one.")] = None,
    weight_column: Annotated[Text, option("NAME", "Weights for a best reply, or none.")] = None,
) -> None:
    """The options of every command that reads a field: the parameters of `read_field`."""


def _read(run: Run, *files: str, weighted: bool = False, apart: bool = False) -> "Field":
    from outplay.blotto.io import read_field

    options = {name: run.options[name] for name in signature(_contest).parameters}
    return read_field(list(map(run.source, files)), weighted=weighted, apart=apart, **options)


_ON_A_FIELD: dict[str, Any] = {"shared": [_contest], "reads": True, "plot": True}


@command(
    app,
    "blotto score",
    "outplay blotto score examples/blotto/club.csv --out standings.csv --report club.html",
    out=TABLES,
    **_ON_A_FIELD,
)
def score(
    run: Run,
    files: Files,
    deployment: Annotated[Text, option("0,0,12,...", "Also play this entry against all.")] = None,
    top: Annotated[str, option("K", "Lines of the standings to print.")] = "10",
    objective: Objective = "wins",
    report: Annotated[Text, option("FILE.html", "Write a report for the entrants.")] = None,
    title: Annotated[Text, option("TEXT", "The report's title.")] = None,
    full_list: Annotated[bool, option("--full-list", "List every entry in the report.")] = False,
    time_limit: Annotated[str, option("SECONDS", "For the report's best entry.")] = "20",
) -> Answer:
    """Play every entry against every other of its round, and rank them."""
    from outplay import blotto

    run.will_save(blotto.Standings)
    write = None if report is None else run.output(report, (".html", ".htm"), blotto.REPORT_MARK)
    limit = None if time_limit in ("inf", "none") else as_float(time_limit, "time_limit", 0)
    lines, field = as_whole(top, "top", 0), _read(run, *files, apart=True)
    run.report(field.read)
    found = blotto.score(field, deployment, objective=objective)
    if write is not None:
        page = blotto.report(
            found, title=title, full_list=full_list, time_limit=limit, control=run.control
        )
        write(page.encode("utf-8", "replace"))
    return Answer(found, lambda screen: words.show_standings(screen, found, lines))


@command(
    app,
    "blotto match",
    "outplay blotto match 0,0,12,1,1,23,3,3,33,24 2,3,4,7,9,12,13,17,17,16\n"
    "outplay blotto match Ravens 5 --field examples/blotto/club.csv",
    **_ON_A_FIELD,
)
def match(
    run: Run,
    first: Annotated[str, typer.Argument(help="A deployment; with --field, a name or a row too.")],
    second: Annotated[str, typer.Argument(help="The other side.")],
    file: Annotated[Text, option("--field FIELD", "The table of entries.")] = None,
) -> Answer:
    """Explain one match, castle by castle."""
    from outplay import blotto

    if file is None:
        found = blotto.match(
            first, second, castles=run.options["castles"], ties=run.options["ties"]
        )
    else:
        field = _read(run, file)
        run.report(field.read)
        found = blotto.match(first, second, field=field)
    return Answer(found, lambda screen: words.show_match(screen, found))


@command(
    app,
    "blotto reply",
    "outplay blotto reply examples/blotto/club.csv --top 3",
    search=True,
    cluster=True,
    checkpoint=True,
    out=TABLES,
    **_ON_A_FIELD,
)
def reply(
    run: Run,
    files: Files,
    objective: Objective = "wins",
    top: Annotated[str, option("K", "List the K best deployments.")] = "1",
) -> Answer:
    """The best deployment against a field, with a proof."""
    from outplay import blotto

    run.will_save(blotto.Reply)
    field = _read(run, *files, weighted=True)
    run.report(field.read)
    found = blotto.reply(field, objective=objective, top=top, **run.search)
    return Answer(found, lambda screen: words.show_reply(screen, found))


@command(
    app,
    "blotto solve",
    "outplay blotto solve --sample 3\n"
    "outplay blotto solve --soldiers 12 --against 10 --castles 1,2,3,4 --objective wins",
    search=True,
    cluster=True,
    checkpoint=True,
    plot=True,
    out=TABLES,
)
def solve(
    run: Run,
    soldiers: Annotated[str, option("N", "Soldiers in our army.")] = "100",
    against: Annotated[Text, option("SOLDIERS", "The rival's.  [default: as many]")] = None,
    castles: Annotated[Text, option("WORTHS", "Worths, or equal.  [default: 1,2,...,10]")] = None,
    objective: Annotated[
        str, option("points|wins", "The lead in points, or in chance of winning.")
    ] = "points",
    tolerance: Annotated[
        Text, option("GAP", "Stop when the bounds are so close.  [default: 1e-7]")
    ] = None,
    sample: Annotated[Text, option("N", "Draw N entries; a .csv then holds these.")] = None,
    seed: Annotated[Text, option("N", "Repeat an earlier draw.  [default: a fresh one]")] = None,
) -> Answer:
    """The equilibrium: a mix of deployments that no reply can exploit."""
    from outplay import blotto

    run.will_save(blotto.Equilibrium)
    options: dict[str, Any] = {"against": against, "objective": objective, "tolerance": tolerance}
    found = blotto.solve(soldiers, castles, sample=sample, seed=seed, **options, **run.search)
    return Answer(found, lambda screen: words.show_equilibrium(screen, found))


@command(
    app,
    "blotto forecast",
    "outplay blotto forecast examples/blotto/club.csv examples/blotto/rematch.csv",
    search=True,
    seed=True,
    **_ON_A_FIELD,
)
def forecast(
    run: Run,
    files: Annotated[
        list[str], typer.Argument(metavar="FIELD...", help="Earlier contests, oldest first.")
    ],
) -> Answer:
    """An entry for the next contest, allowing for entrants who copy or counter the last winners."""
    from outplay import blotto

    fields = [_read(run, file) for file in files]
    run.report(Reading.of(**{str(place): field.read for place, field in enumerate(fields)}))
    found = blotto.forecast(fields, seed=run.seed, **run.search)
    return Answer(found, lambda screen: words.show_forecast(screen, found))
