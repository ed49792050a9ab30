"""What each `outplay market` command prints, saves and draws."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from outplay.cli.answer import Answer, picture
from outplay.cli.screen import Screen, figure, percent
from outplay.core.errors import quoted
from outplay.core.wording import counted
from outplay.market import Reply, Score, Site, Solution
from outplay.market._allocation.export import problem_of
from outplay.market.io._market import Market

_LISTED_SITES = 40


def score_answer(found: Score, inputs: Market, power: float | None) -> Answer:
    def show(screen: Screen) -> None:
        screen.say(f"Our sites win {_share(found.value, found.total)}.")
        _show_sites(screen, found.all_sites())
        if len(found.by_firm) > 2:
            screen.table(("firm", "weight"), found.by_firm.items())

    return _answer("score", found, inputs, show, decay=power)


def reply_answer(
    found: Reply, inputs: Market, area: Any, count: int, power: float | None
) -> Answer:
    def show(screen: Screen) -> None:
        gain = f", which is {figure(found.gain)} more than now" * ("own" in inputs.sites)
        screen.say(f"With these sites we hold {_share(found.value, found.total)}{gain}.")
        _show_sites(screen, found.sites, located=True)
        screen.search(found)

    return _answer("reply", found, inputs, show, area, open=count, decay=power)


def solve_answer(found: Solution, inputs: Market, counts: dict[str, Any]) -> Answer:
    def show(screen: Screen) -> None:
        least = "" if found.answer_proved else "at least "
        screen.say(
            f"After the rival's best answer we keep {least}{_share(found.value, found.total)}."
        )
        _show_sites(screen, found.sites + found.answer, located=True)
        median = found.median
        screen.say(
            f"The sites nearest to the customers (the p-median choice: {', '.join(median.sites)}) "
            f"would keep {figure(median.value)}, which is {figure(found.gain)} less."
        )
        screen.search(found)

    return _answer("solve", found, inputs, show, **counts)


def _answer(
    verb: str,
    found: Score | Reply | Solution,
    inputs: Market,
    show: Callable[[Screen], None],
    area: Any = None,
    **settings: Any,
) -> Answer:
    customers = inputs.customers
    column = inputs.weight_column
    within = None if area is None else area.__geo_interface__

    def introduce(screen: Screen) -> None:
        weighed = f"weighted by {quoted(column)}" if column else "each of weight 1"
        screen.say(f"{counted(len(customers), 'customer')}, {weighed}.")
        show(screen)

    def layer() -> bytes:
        start = {"type": "FeatureCollection", "command": f"market {verb}"}
        return json.dumps(start | found.__geo_interface__).encode()

    def table() -> Any:
        columns = found.customers()
        return list(columns), zip(*columns.values(), strict=True)

    return Answer(
        lambda: found.to_dict() | {"weight_column": column},
        introduce,
        problem=lambda: problem_of(inputs, within=within, **settings),
        table=table,
        plot=lambda: picture("market.plot_map", found, area),
        files={".geojson": layer},
    )


def _share(value: float, total: float) -> str:
    return f"{figure(value)} of {figure(total)}" + (
        f" ({percent(value / total, 1)})" if total else ""
    )


def _show_sites(screen: Screen, sites: Sequence[Site], *, located: bool = False) -> None:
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
