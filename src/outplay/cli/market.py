"""`outplay market`: score, reply and solve."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from outplay.cli import market_options as options
from outplay.cli.answer import Answer
from outplay.cli.command import MAPS, command, new_app
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.core.errors import InputError

if TYPE_CHECKING:
    from outplay.market.io._market import Market

_FILES = "--customers customers.csv --rivals rivals.csv"
_MARKS = {".csv": "id,weight,(x,y,|lon,lat,)?before,after"}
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
    "firm": options.Firm,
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
    marks=_MARKS,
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
    from outplay.cli.market_screen import score_answer
    from outplay.market._model.market import decay_of

    power = decay_of(rule, decay)
    inputs = _read(run, given, {"new": new}, huff=power is not None)
    found = market.score(inputs, rule=rule, decay=decay)
    return score_answer(found, inputs, power)


@command(
    app,
    "market reply",
    f"outplay market reply {_FILES} --candidates lots.csv --open 2\n"
    f"outplay market reply {_FILES} --within town.geojson",
    search=True,
    reads=True,
    plot=True,
    out=MAPS,
    marks=_MARKS,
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
    from outplay.cli.market_screen import reply_answer
    from outplay.core.numbers import as_whole
    from outplay.market._model.limits import enforce_reply
    from outplay.market._model.market import decay_of

    count, power = as_whole(open, "open", 1), decay_of(rule, decay)
    huff = power is not None
    enforce = None if within else partial(enforce_reply, huff=huff)
    inputs = _read(run, given, {"candidates": candidates}, huff=huff, enforce=enforce)
    area = None
    if within is not None:
        from outplay.market._continuous.best_response import allowed_area

        area = allowed_area(run.source(within), inputs)
    found = market.reply(inputs, open=count, within=area, rule=rule, decay=decay, **run.search)
    return reply_answer(found, inputs, area, count, power)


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
    marks=_MARKS,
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
    from outplay.cli.market_screen import solve_answer
    from outplay.core.numbers import as_whole
    from outplay.market._model.limits import enforce_solve

    counts: dict[str, Any] = {
        "open": as_whole(open, "open", 1),
        "answer": as_whole(answer, "answer", 1),
    }
    inputs = _read(run, given, {"candidates": candidates}, enforce=enforce_solve)
    found = market.solve(inputs, **counts, seed=run.seed, **run.search)
    return solve_answer(found, inputs, counts)


def _read(run: Run, given: dict[str, Any], more: dict[str, str | None], **reading: Any) -> "Market":
    from outplay.market._allocation.export import require_map
    from outplay.market.io._market import read_market

    if given["rival"] and given["rivals"]:
        raise InputError("give either --rivals or --rival, not both")
    paths = {role: given[role] for role in ("customers", "distances", "rivals", "own")} | more
    files: dict[str, Any] = {role: path and run.source(path) for role, path in paths.items()}
    files |= {"rivals": given["rival"]} if given["rival"] else {}
    customers, distances = files.pop("customers", None), files.pop("distances", None)
    columns = {purpose: given[purpose] for purpose in _COLUMNS}
    inputs = read_market(
        customers,
        files,
        distances,
        columns=columns,
        lonlat=given["lonlat"],
        **reading,
    )
    run.report(inputs.read)
    saved = (Path(path).suffix.lower() for path in run.out)
    if run.options["plot"] or ".geojson" in saved:
        require_map(inputs)
    return inputs
