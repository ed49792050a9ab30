"""`outplay market`: score, reply and solve."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import outplay
from outplay import InputError
from outplay.cli import market_screen as words
from outplay.cli.answer import Answer
from outplay.cli.command import MAPS, command, new_app
from outplay.cli.options import option, options_of
from outplay.cli.run import Run

if TYPE_CHECKING:
    from outplay.market import Market

_FILES = "--customers customers.csv --rivals rivals.csv"

Text = str | None
Candidates = Annotated[Text, option("FILE", "The sites that could be opened.")]
Open = Annotated[str, option("N", "How many sites to open.")]
Rule = Annotated[str, option("--rule RULE", "nearest; or huff, which splits each customer.")]
Decay = Annotated[str, option("POWER", "The power of distance in Huff's rule.")]

app = new_app(
    "Markets: where to open sites, when customers go to the nearest and a rival will answer.",
    f"outplay market reply {_FILES} --plot map.png",
)


def _places(
    customers: Annotated[
        Text, option("FILE", "Table or GeoJSON: id, weight, and x, y or lon, lat.")
    ] = None,
    rivals: Annotated[Text, option("FILE", "The sites that rivals have.")] = None,
    rival: Annotated[
        list[str] | None,
        option("ID", "In place of --rivals: a candidate, or a site in --distances; repeatable."),
    ] = None,
    own: Annotated[Text, option("FILE", "The sites that our firm has.")] = None,
    distances: Annotated[
        Text, option("FILE", "Road distances: customer, site, distance; or a matrix.")
    ] = None,
    lonlat: Annotated[
        bool | None,
        option("--lonlat/--planar", "Whether coordinates are degrees.  [default: by the files]"),
    ] = None,
) -> None: ...


def _columns(
    weight: Annotated[Text, option("COLUMN", "The customers' weights, or none.")] = None,
    id: Annotated[Text, option("COLUMN", "The customers' ids.")] = None,
    site_id: Annotated[Text, option("COLUMN", "The sites' ids.")] = None,
    x: Annotated[Text, option("COLUMN", "The x or longitude.")] = None,
    y: Annotated[Text, option("COLUMN", "The y or latitude.")] = None,
    attractiveness: Annotated[Text, option("COLUMN", "Sizes for Huff's rule, or none.")] = None,
    firm: Annotated[Text, option("COLUMN", "The rivals' firms.")] = None,
    distance: Annotated[Text, option("COLUMN", "The distances in --distances.")] = None,
    customer_column: Annotated[Text, option("COLUMN", "The customers in --distances.")] = None,
    site_column: Annotated[Text, option("COLUMN", "The sites in --distances.")] = None,
) -> None: ...


_command = partial(command, app, shared=[_places, _columns], reads=True, plot=True, out=MAPS)


@_command("market score", f"outplay market score {_FILES} --own own.csv")
def score(
    run: Run,
    new: Annotated[Text, option("FILE", "Sites that our firm would add.")] = None,
    rule: Rule = "nearest",
    decay: Decay = "2",
) -> Answer:
    """The weight that each site and each firm wins."""
    run.will_save(outplay.market.Score)
    market = _read(run, {"new": new}, rule=rule)
    found = outplay.market.score(market, rule=rule, decay=decay)
    return Answer(found, partial(words.show_score, found))


@_command(
    "market reply",
    f"outplay market reply {_FILES} --candidates lots.csv --open 2\n"
    f"outplay market reply {_FILES} --within town.geojson",
    search=True,
)
def reply(
    run: Run,
    candidates: Candidates = None,
    open: Open = "1",
    within: Annotated[Text, option("FILE", "A GeoJSON area that new sites must be in.")] = None,
    rule: Rule = "nearest",
    decay: Decay = "2",
) -> Answer:
    """The best new sites: of the candidates, or with none, anywhere."""
    run.will_save(outplay.market.Reply)
    market = _read(run, {"candidates": candidates, "within": within}, rule=rule)
    found = outplay.market.reply(market, open=open, rule=rule, decay=decay, **run.search)
    return Answer(found, partial(words.show_reply, found))


@_command(
    "market solve",
    "outplay market solve --customers customers.csv --candidates lots.csv --open 2 --answer 2",
    search=True,
    cluster=True,
    checkpoint=True,
    seed=True,
)
def solve(
    run: Run,
    open: Open,
    answer: Annotated[str, option("N", "How many sites the rival then opens.")],
    candidates: Candidates = None,
) -> Answer:
    """The best sites to open, when a rival will answer as well as it can."""
    run.will_save(outplay.market.Solution)
    market = _read(run, {"candidates": candidates}, leader=True)
    found = outplay.market.solve(market, open=open, answer=answer, seed=run.seed, **run.search)
    return Answer(found, partial(words.show_solution, found))


def _read(run: Run, more: dict[str, str | None], **settings: Any) -> "Market":
    given = run.options
    if given["rival"] and given["rivals"]:
        raise InputError("give either --rivals or --rival, not both")
    paths = {role: given[role] for role in ("customers", "distances", "rivals", "own")} | more
    files: dict[str, Any] = {"customers": None, "rivals": given["rival"] or None}
    files |= {role: run.source(path) for role, path in paths.items() if path}
    columns = {column.name: given[column.name] for column in options_of(_columns)}
    market = outplay.market.io.read_market(
        **files, columns=columns, lonlat=given["lonlat"], **settings
    )
    run.report(market.read)
    if given["plot"] or any(Path(path).suffix.lower() == ".geojson" for path in run.out):
        market.require_map()
    return market
