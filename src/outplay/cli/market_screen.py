"""What each `outplay market` command says."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from outplay.cli.screen import Screen, figure, percent, warn
from outplay.text import counted, quoted

if TYPE_CHECKING:
    from outplay.market import Fit, Market, Reply, Score, Site, Solution

_LISTED_SITES = 40


def show_score(found: "Score", screen: Screen) -> None:
    _introduce(found, screen)
    if found.sites:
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
    least, usual = "" if found.answer_proved else "at least ", found.ignoring
    screen.say(f"After the rival's best answer we keep {least}{_share(found.value, found.total)}.")
    _show_sites(screen, found.sites + found.answer, located=True)
    gain = found.value - usual.value
    less = f"which is {figure(gain)} less" if gain > 0 else "too"
    choice = "nearest to the customers (the p-median choice: "
    choice = "that are best if no rival answers (" if usual.method == "reply" else choice
    names = ", ".join(usual.sites)
    screen.say(f"The sites {choice}{names}) would keep {figure(usual.value)}, {less}.")
    screen.search(found)


def show_fit(found: "Fit", screen: Screen) -> None:
    how = "the MCI regression" if found.method == "mci" else "maximum likelihood"
    screen.say(
        f"{counted(found.pairs, 'flow')} from {counted(found.zones, 'zone')}, fitted by {how}."
    )
    screen.say(f"Pull: {_pull(found.size_power, found.decay, found.decay_kind)}.")
    rows = (
        (name.replace("_", " "), *(f"{number:.4g}" for number in (getattr(found, name), *ends)))
        for name, ends in found.intervals.items()
    )
    if found.intervals:
        screen.table(("parameter", "estimate", "95% from", "to"), rows)
    else:
        screen.say("There are too few flows for intervals.")
    if found.r_squared is not None:
        screen.say(f"R² of the fitted flows against the observed: {found.r_squared:.3f}.")
    if found.decay < 0:
        screen.say("The decay is negative: in these flows, people prefer the further sites.")


def warn_of_far_places(market: "Market") -> None:
    streets = market.read.get("streets", {})
    if count := streets.get("far_from_a_street"):
        warn(
            f"far from every street: {counted(count, 'place')}, up to "
            f"{figure(streets['longest_walk'])} m "
            f"({quoted(streets['farthest'][0])}); that stretch is measured in a straight line"
        )


def _pull(size_power: float, decay: float, kind: str) -> str:
    fall = f"/ distance^{decay:.4g}" if kind == "power" else f"* exp({-decay:.4g} distance)"
    return f"size^{size_power:.4g} {fall}"


def _introduce(found: "Score | Reply | Solution", screen: Screen) -> None:
    column = found.weight_column
    weighed = f"weighted by {quoted(column)}" if column else "each of weight 1"
    screen.say(f"{counted(len(found.market.customers), 'customer')}, {weighed}.")
    if huff := found.huff:
        least = f", with no distance under {huff.min_distance:.4g}" if huff.min_distance else ""
        screen.say(f"Pull: {_pull(huff.size_power, huff.decay, huff.decay_kind)}{least}.")
    if found.unserved:
        screen.say(f"Unserved, with no site in reach: {_share(found.unserved, found.total)}.")


def _share(value: float, total: float) -> str:
    return f"{figure(value)} of {figure(total)}" + (
        f" ({percent(value / total, 1)})" if total else ""
    )


def _show_sites(screen: Screen, sites: Sequence["Site"], *, located: bool = False) -> None:
    """The heaviest sites of ours first, with only the columns that say something."""
    ranked = sorted(sites, key=lambda site: (site.role in ("rival", "answer"), -site.weight))
    rows = [site.to_dict() for site in ranked[:_LISTED_SITES]]
    on_globe = any("lon" in row for row in rows)
    axes = () if not located else ("lon", "lat") if on_globe else ("x", "y")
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
