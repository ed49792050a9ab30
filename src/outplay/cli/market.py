"""`outplay market`: score, reply, solve and fit."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import outplay
from outplay import InputError
from outplay.cli import market_screen as words
from outplay.cli.answer import Answer
from outplay.cli.command import MAPS, TABLES, command, new_app
from outplay.cli.options import option, options_of
from outplay.cli.run import Run
from outplay.text import quoted

if TYPE_CHECKING:
    from outplay.market import Market

_FILES = "--customers customers.csv --rivals rivals.csv"
_READING = ("encoding", "separator", "decimal")
_PER_FILE = ("crs", "site_id", "x", "y", *_READING)

Text = str | None
Candidates = Annotated[Text, option("FILE", "The sites that could be opened.")]
Open = Annotated[str, option("N", "How many sites to open.")]
DecayKind = Annotated[
    Text, option("KIND", "power, size^A / d^B; or exponential, size^A exp(-B d).")
]
Least = Annotated[Text, option("D", "Under Huff's rule, a shorter distance counts as this.")]

app = new_app(
    "Markets: where to open sites, when customers go to the nearest and a rival will answer.",
    f"outplay market reply {_FILES} --plot map.png",
)


def _places(
    customers: Annotated[
        Text, option("FILE", "A table, Shapefile, GeoPackage (FILE#LAYER), GeoJSON or FlatGeobuf.")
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
    streets: Annotated[
        Text, option("FILE", "Measure along this layer of lines, in metres.")
    ] = None,
    max_distance: Annotated[Text, option("D", "Nobody goes further than this.")] = None,
    sparse: Annotated[
        bool, option("--sparse", "A pair that --distances lacks is out of reach.")
    ] = False,
    crs: Annotated[
        Text, option("EPSG:N", "The coordinate system of files that declare none.")
    ] = None,
    lonlat: Annotated[
        bool | None,
        option("--lonlat/--planar", "Whether coordinates are degrees.  [default: by the files]"),
    ] = None,
    per_file: Annotated[
        list[str] | None,
        option("SETTING", "An option for one file, as in rivals.crs=EPSG:3857; repeatable."),
    ] = None,
) -> None: ...


def _columns(
    weight: Annotated[Text, option("COLUMN", "The customers' weights, or none.")] = None,
    id: Annotated[Text, option("COLUMN", "The customers' ids.")] = None,
    site_id: Annotated[Text, option("COLUMN", "The sites' ids.")] = None,
    x: Annotated[Text, option("COLUMN", "The x or longitude.")] = None,
    y: Annotated[Text, option("COLUMN", "The y or latitude.")] = None,
    firm: Annotated[Text, option("COLUMN", "The rivals' firms.")] = None,
) -> None: ...


def _pair_columns(
    attractiveness: Annotated[Text, option("COLUMN", "Sizes for Huff's rule, or none.")] = None,
    distance: Annotated[Text, option("COLUMN", "The distances in the table of pairs.")] = None,
    customer_column: Annotated[
        Text, option("COLUMN", "The customers in the table of pairs.")
    ] = None,
    site_column: Annotated[Text, option("COLUMN", "The sites in the table of pairs.")] = None,
) -> None: ...


def _rule(
    rule: Annotated[
        Text,
        option("--rule RULE", "nearest; or huff, which splits each customer.  [default: nearest]"),
    ] = None,
    decay: Annotated[
        Text, option("B", "The decay with distance in Huff's rule.  [default: 2]")
    ] = None,
    decay_kind: DecayKind = None,
    size_power: Annotated[Text, option("A", "The power of size.  [default: 1]")] = None,
    min_distance: Least = None,
    fit: Annotated[Text, option("FILE", "Huff's rule as market fit saved it.")] = None,
) -> None: ...


_GROUPS: list[Callable[..., None]] = [_places, _rule, _columns, _pair_columns]
_command = partial(command, app, shared=_GROUPS, reads=True, plot=True, out=(*MAPS, ".gpkg"))


@_command("market score", f"outplay market score {_FILES} --own own.csv")
def score(
    run: Run,
    new: Annotated[Text, option("FILE", "Sites that our firm would add.")] = None,
) -> Answer:
    """The weight that each site and each firm wins."""
    run.will_save(outplay.market.Score)
    rule = _rule_of(run)
    found = outplay.market.score(_read(run, {"new": new}, rule=rule["rule"]), **rule)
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
    within: Annotated[Text, option("FILE", "An area that new sites must be in.")] = None,
) -> Answer:
    """The best new sites: of the candidates, or with none, anywhere."""
    run.will_save(outplay.market.Reply)
    rule = _rule_of(run)
    market = _read(run, {"candidates": candidates, "within": within}, rule=rule["rule"])
    found = outplay.market.reply(market, open=open, **rule, **run.search)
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
    rule = _rule_of(run)
    market = _read(run, {"candidates": candidates}, rule=rule["rule"], leader=True)
    found = outplay.market.solve(
        market, open=open, answer=answer, seed=run.seed, **rule, **run.search
    )
    return Answer(found, partial(words.show_solution, found))


@command(
    app,
    "market fit",
    "outplay market fit flows.csv --flow trips --out huff.json\n"
    f"outplay market score {_FILES} --own own.csv --fit huff.json",
    shared=[_pair_columns],
    reads=True,
    plot=True,
    out=TABLES,
)
def fit(
    run: Run,
    flows: Annotated[
        str, typer.Argument(help="A row for each zone and site: flow, distance, size.")
    ],
    flow: Annotated[Text, option("COLUMN", "The trips, or the money spent.")] = None,
    method: Annotated[
        str, option("--method METHOD", "likelihood, or the mci regression.")
    ] = "likelihood",
    decay_kind: DecayKind = "power",
    min_distance: Least = None,
) -> Answer:
    """Estimate the parameters of Huff's rule from observed flows."""
    run.will_save(outplay.market.Fit)
    observed = outplay.market.io.read_flows(run.source(flows), flow, _said(run, _pair_columns))
    run.report(observed.read)
    found = outplay.market.fit(
        observed, method=method, decay_kind=str(decay_kind), min_distance=min_distance
    )
    return Answer(found, partial(words.show_fit, found))


def _said(run: Run, *groups: Callable[..., None]) -> dict[str, Any]:
    return {each.name: run.options[each.name] for group in groups for each in options_of(group)}


def _rule_of(run: Run) -> dict[str, Any]:
    """The choice rule, as the verbs take it."""
    given = _said(run, _rule)
    saved = given.pop("fit")
    if saved is None:
        return given | {"rule": given["rule"] or "nearest"}
    if given["decay"] is not None or given["rule"] not in (None, "huff"):
        raise InputError("--fit gives Huff's rule and its decay; leave out --rule and --decay")
    return given | {"rule": "huff", "decay": outplay.market.io.read_fit(run.source(saved))}


def _per_file(text: str, roles: Collection[str]) -> tuple[str, str, str]:
    """The file, the option and the value in `rivals.site-id=NAME`."""
    key, _, value = text.partition("=")
    role, _, name = key.replace("-", "_").partition(".")
    if role not in roles or name not in _PER_FILE or not value:
        options = ", ".join(_PER_FILE).replace("_", "-")
        raise InputError(
            f"--per-file: {quoted(text)} is not FILE.OPTION=VALUE, where FILE is one of "
            f"{', '.join(roles)} and OPTION is one of {options}"
        )
    return role, name, value


def _read(run: Run, more: dict[str, str | None], **settings: Any) -> "Market":
    given = run.options
    if given["rival"] and given["rivals"]:
        raise InputError("give either --rivals or --rival, not both")
    roles = ("customers", "distances", "streets", "rivals", "own")
    paths = {role: given[role] for role in roles} | more
    files: dict[str, Any] = {"customers": None, "rivals": given["rival"] or None}
    sources: dict[str, Any] = {role: run.source(path) for role, path in paths.items() if path}
    columns, systems = _said(run, _columns, _pair_columns), {}
    for role, name, value in (_per_file(text, sources) for text in given["per_file"] or ()):
        if name in _READING:
            sources[role] = replace(sources[role], **{name: value})
        elif name == "crs":
            systems[role] = value
        else:
            columns[f"{role}.{name}"] = value
    if systems and given["crs"]:
        systems = {role: given["crs"] for role in sources if role != "distances"} | systems
    settings |= {name: given[name] for name in ("lonlat", "max_distance", "sparse")}
    market = outplay.market.io.read_market(
        **files | sources, columns=columns, crs=systems or given["crs"], **settings
    )
    run.report(market.read)
    words.warn_of_far_places(market)
    if given["plot"] or any(Path(path).suffix.lower() in (".geojson", ".gpkg") for path in run.out):
        market.require_map()
    return market
