"""What each `outplay market` command says."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from outplay.cli.screen import Screen, figure, percent
from outplay.text import counted, quoted

if TYPE_CHECKING:
    from outplay.market import Reply, Score, Site, Solution

_LISTED_SITES = 40


def show_score(found: "Score", screen: Screen) -> None:
    _introduce(found, screen)
    screen.say(f"Our sites win {_share(found.value, found.total)}.")
    _show_sites(screen, found.all_sites())
    if len(found.by_firm) > 2:
        screen.table(("firm", "weight"), found.by_firm.items())


def show_reply(found: "Reply", screen: Screen) -> None:
    _introduce(found, screen)
    gain = f", which is {figure(found.gain)} more than now" if "own" in found.market.sites else ""
    screen.say(f"With these sites we hold {_share(found.value, found.total)}{gain}.")
    _show_sites(screen, found.sites, located=True)
    screen.search(found)


def show_solution(found: "Solution", screen: Screen) -> None:
    _introduce(found, screen)
    least, median = "" if found.answer_proved else "at least ", found.median
    screen.say(f"After the rival's best answer we keep {least}{_share(found.value, found.total)}.")
    _show_sites(screen, found.sites + found.answer, located=True)
    less = f"which is {figure(found.gain)} less" if found.gain else "too"
    screen.say(
        f"The sites nearest to the customers (the p-median choice: {', '.join(median.sites)}) "
        f"would keep {figure(median.value)}, {less}."
    )
    screen.search(found)


def _introduce(found: "Score | Reply | Solution", screen: Screen) -> None:
    column = found.weight_column
    weighed = f"weighted by {quoted(column)}" if column else "each of weight 1"
    screen.say(f"{counted(len(found.market.customers), 'customer')}, {weighed}.")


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
