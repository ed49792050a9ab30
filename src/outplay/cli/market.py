"""`outplay market`: score, reply and solve."""

import inspect
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from outplay.cli import market_options as options
from outplay.cli.answer import Answer
from outplay.cli.command import MAPS, command, new_app
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.cli.screen import Screen, figure, percent, warn
from outplay.core.errors import InputError, quoted

if TYPE_CHECKING:
    from outplay.market import Reply, Score, Site, Solution
    from outplay.market.read import Inputs

_FILES = "--customers customers.csv --rivals rivals.csv"
_LISTED_SITES = 40
_SHARED = {
    "customers": options.Customers,
    "rivals": options.Rivals,
    "rival": options.RivalIds,
    "own": options.Own,
    "distances": options.Distances,
    "lonlat": options.Lonlat,
}
_COLUMNS = {
    "weight": options.Weight,
    "id": options.Id,
    "site_id": options.SiteId,
    "x": options.X,
    "y": options.Y,
    "attractiveness": options.Attractiveness,
    "distance": options.Distance,
    "customer_column": options.CustomerColumn,
    "site_column": options.SiteColumn,
}

app = new_app(
    "Markets: where to open sites, when customers go to the nearest and a rival will answer.",
    f"outplay market reply {_FILES} --plot map.png",
)


def _reads_market(function: Callable[..., Answer]) -> Callable[..., Answer]:
    """Add the options for the input files. `function` gets their values as `**given`."""
    run, *own, _ = inspect.signature(function).parameters.values()
    shared, columns = (
        [
            inspect.Parameter(name, run.kind, default=None, annotation=kind)
            for name, kind in group.items()
        ]
        for group in (_SHARED, _COLUMNS)
    )
    parameters = [
        parameter.replace(kind=run.KEYWORD_ONLY) for parameter in (*shared, *own, *columns)
    ]
    function.__signature__ = inspect.Signature([run, *parameters])  # type: ignore[attr-defined]
    return function


@command(
    app,
    "market score",
    f"outplay market score {_FILES} --own own.csv",
    reads=True,
    plot=True,
    out=MAPS,
)
@_reads_market
def score(
    run: Run,
    new: options.New = None,
    rule: options.Rule = "nearest",
    decay: options.Decay = "2",
    **given: Any,
) -> Answer:
    """The weight that each site and each firm wins."""
    from outplay import market
    from outplay.market.setting import decay_of

    power = decay_of(rule, decay)
    inputs = _read(run, given, {"new": new}, huff=power is not None)
    found = market.score(**inputs.arguments(), rule=rule, decay=decay)

    def show(screen: Screen) -> None:
        screen.say(f"Our sites win {_share(found.value, found.total)}.")
        _show_sites(screen, found.all_sites())
        if len(found.by_firm) > 2:
            screen.table(("firm", "weight"), found.by_firm.items())

    return _answer(found, inputs, show, decay=power)


@command(
    app,
    "market reply",
    f"outplay market reply {_FILES} --candidates lots.csv --open 2\n"
    f"outplay market reply {_FILES} --within town.geojson",
    search=True,
    reads=True,
    plot=True,
    out=MAPS,
)
@_reads_market
def reply(
    run: Run,
    candidates: options.Candidates = None,
    open: options.Open = "1",
    within: options.Within = None,
    rule: options.Rule = "nearest",
    decay: options.Decay = "2",
    **given: Any,
) -> Answer:
    """The best new sites: of the candidates, or with none, anywhere."""
    from outplay import market
    from outplay.core.numbers import as_whole
    from outplay.market.setting import decay_of

    count, power = as_whole(open, "--open", 1), decay_of(rule, decay)
    inputs = _read(run, given, {"candidates": candidates}, huff=power is not None)
    area = None
    if within is not None:
        from outplay.market.anywhere import allowed_area

        area = allowed_area(run.source(within), inputs.lonlat, inputs.customers)
    arguments = {"rivals": None} | inputs.arguments() | run.search
    found = market.reply(**arguments, open=count, within=area, rule=rule, decay=decay)

    def show(screen: Screen) -> None:
        gain = f", which is {figure(found.gain)} more than now" * ("own" in inputs.sites)
        screen.say(f"With these sites we hold {_share(found.value, found.total)}{gain}.")
        _show_sites(screen, found.sites, located=True)
        screen.search(found)

    return _answer(found, inputs, show, area, open=count, decay=power)


@command(
    app,
    "market solve",
    "outplay market solve --customers customers.csv --candidates lots.csv --open 2 --answer 2",
    search=True,
    cluster=True,
    checkpoint=True,
    seed=True,
    reads=True,
    plot=True,
    out=MAPS,
)
@_reads_market
def solve(
    run: Run,
    open: options.Open,
    answer: Annotated[str, option("N", "How many sites the rival then opens.")],
    candidates: options.Candidates = None,
    **given: Any,
) -> Answer:
    """The best sites to open, when a rival will answer as well as it can."""
    from outplay import market
    from outplay.core.numbers import as_whole

    counts: dict[str, Any] = {
        "open": as_whole(open, "--open", 1),
        "answer": as_whole(answer, "--answer", 1),
    }
    inputs = _read(run, given, {"candidates": candidates}, huff=False)
    found = market.solve(**inputs.arguments() | counts, seed=run.seed, **run.search)

    def show(screen: Screen) -> None:
        least = "" if found.answer_proved else "at least "
        screen.say(
            f"After the rival's best answer we keep {least}{_share(found.value, found.total)}."
        )
        _show_sites(screen, found.sites + found.answer, located=True)
        median = found.median
        screen.say(
            f"Ignoring the rival, we would open {', '.join(median.sites)} (the p-median choice) "
            f"and keep {figure(median.value)}: planning gains {figure(found.gain)}."
        )
        screen.search(found)

    return _answer(found, inputs, show, **counts)


def _read(run: Run, given: dict[str, Any], more: dict[str, str | None], *, huff: bool) -> "Inputs":
    from outplay.market.export import require_map
    from outplay.market.read import read_inputs

    if given["rival"] and given["rivals"]:
        raise InputError("give either --rivals or --rival, not both")
    paths = {role: given[role] for role in ("customers", "distances", "rivals", "own")} | more
    files: dict[str, Any] = {role: run.source(path) for role, path in paths.items() if path}
    files |= {"rivals": given["rival"]} if given["rival"] else {}
    customers, distances = files.pop("customers", None), files.pop("distances", None)
    columns = {purpose: given[purpose] for purpose in _COLUMNS}
    inputs = read_inputs(
        customers,
        files,
        distances,
        columns=columns,
        lonlat=given["lonlat"],
        huff=huff,
        dialect=run.dialect,
    )
    for name, rows in inputs.rejected.items():
        run.reject(name, rows)
    saved = (Path(path).suffix.lower() for path in run.options["out"] or ())
    if run.options["plot"] or ".geojson" in saved:
        require_map(inputs)
    if doubt := inputs.doubt(given["lonlat"]):
        warn(doubt)
    return inputs


def _answer(
    found: "Score | Reply | Solution",
    inputs: "Inputs",
    show: Callable[[Screen], None],
    area: Any = None,
    **settings: Any,
) -> Answer:
    from outplay.market.export import problem_of

    customers = inputs.customers
    within = None if area is None else area.__geo_interface__

    def introduce(screen: Screen) -> None:
        column = customers.weight_column
        weighed = f"weighted by {quoted(column)}" if column else "each of weight 1"
        screen.say(f"{len(customers):,} customer{'s' * (len(customers) != 1)}, {weighed}.")
        show(screen)

    def table() -> Any:
        columns = found.customers()
        return list(columns), zip(*columns.values(), strict=True)

    def plot() -> Any:
        from outplay.market.plot import plot_map

        return plot_map(found, area)

    return Answer(
        lambda: found.to_dict() | {"weight_column": customers.weight_column},
        introduce,
        problem=lambda: problem_of(inputs, within=within, **settings),
        table=table,
        plot=plot,
        files={".geojson": lambda: json.dumps(found.__geo_interface__).encode()},
    )


def _share(value: float, total: float) -> str:
    return f"{figure(value)} of {figure(total)}" + (
        f" ({percent(value / total, 1)})" if total else ""
    )


def _show_sites(screen: Screen, sites: Sequence["Site"], *, located: bool = False) -> None:
    """The heaviest sites of ours first, with only the columns that say something."""
    ranked = sorted(sites, key=lambda site: (site.role in ("rival", "answer"), -site.weight))
    rows = [site.to_dict() for site in ranked[:_LISTED_SITES]]
    axes = ("x", "y", "lon", "lat") if located else ()
    names = ["id", "role", *(axis for axis in axes if any(axis in row for row in rows)), "weight"]
    names += [name for name in ("before", "from_own") if any(row.get(name) for row in rows)]
    spelt = ([_cell(row.get(name), exact=name in axes) for name in names] for row in rows)
    screen.table([{"id": "site"}.get(name, name).replace("_", " ") for name in names], spelt)
    if len(sites) > len(rows):
        screen.say(f"… and {len(sites) - len(rows):,} more sites; --json lists them all.")


def _cell(value: Any, *, exact: bool) -> Any:
    if value is None or isinstance(value, str):
        return value
    return f"{value:.10g}" if exact else figure(value)
