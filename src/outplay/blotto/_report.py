"""`report`: a contest's results as one HTML page, with no scripts and nothing to load."""

import math
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from outplay.blotto._model.field import RejectedEntry
from outplay.blotto._reply import Reply, reply
from outplay.blotto._score import Challenger, Standing, Standings
from outplay.core.control import Control
from outplay.core.errors import LimitError
from outplay.core.numbers import as_float
from outplay.core.wording import counted, some
from outplay.files.pages import render
from outplay.files.privacy import public_labels, public_name, without_addresses

REPORT_MARK = r'<!doctype html>\s<html lang="en" data-outplay="blotto report">'
"""How a report starts, for the `Guard` that lets one replace another."""

_LISTED = 50
_ROUNDS_IN_FULL = 20


def report(
    standings: Standings,
    *,
    title: str | None = None,
    full_list: bool = False,
    time_limit: float | None = 20,
    control: Control | None = None,
) -> str:
    """The page for the entrants: standings, the field, and the best entry possible.

    It never holds an e-mail address or a login code.

    Parameters
    ----------
    standings : Standings
        The contest, or its rounds. Of more than 20 rounds, the last 20 are given in full.
    title : str, optional
        The page's heading.
    full_list : bool
        List every entry. By default the first 50 of each round are listed.
    time_limit : float or None
        Seconds for finding and proving the best entries, shared among the rounds.
    control : Control, optional
        Watches that search, and stops it.

    Returns
    -------
    str
        HTML that stands alone.

    Examples
    --------
    >>> from outplay import blotto
    >>> page = report(blotto.score([[60, 40], [30, 70]], names=["ash@example.org", "Elm"]))
    >>> "Elm" in page, "example.org" in page
    (True, False)
    """
    from outplay.blotto import plot

    groups, most = standings.groups, standings.entries if full_list else _LISTED
    labels = list(public_labels([each.group.get("round", "") for each in groups]).values())
    rounds = dict(zip(labels, groups, strict=True))
    in_full = labels[-_ROUNDS_IN_FULL:]
    if time_limit is not None and time_limit != math.inf:
        time_limit = as_float(time_limit, "time_limit", 0) / len(in_full)
    sections = {label: _section(rounds[label], most, time_limit, control) for label in in_full}
    left_out = [
        [
            fault.row,
            public_name(fault.name) if isinstance(fault, RejectedEntry) else "",
            without_addresses(fault.reason),
        ]
        for fault in standings.rejected[: None if full_list else _LISTED]
    ]
    return render(
        "outplay.blotto._contest",
        "report.html",
        title=title or "Colonel Blotto",
        standings=standings,
        winners=[[label, each.entries, _winners(each)] for label, each in rounds.items()],
        fields={label: each.field for label, each in rounds.items()},
        sections=sections,
        left_out=left_out,
        counted=counted,
        shown=_shown,
        plot=plot,
    )


def _section(
    contest: Standings, most: int, time_limit: float | None, control: Control | None
) -> dict[str, Any]:
    from outplay.blotto.plot import plot_field

    best: Reply | None = None
    with suppress(LimitError):
        objective = contest.objective
        best = reply(contest.field, objective=objective, time_limit=time_limit, control=control)
    winner, marked = contest.winner, {"winner": contest.winner.deployment}
    compared = [["the winner", *_cells(winner), _share(winner, contest)]]
    if best is not None:
        name = "best entry possible" if best.status == "optimal" else "best entry found"
        challenger, marked[name] = contest.challenge(best.deployment), best.deployment
        compared.append([f"the {name}", *_cells(challenger), _share(challenger, contest)])
    return {
        "contest": contest,
        "winners": _winners(contest),
        "lines": [[line.rank, _name(line), *_cells(line)] for line in contest.top(most)],
        "draw": partial(plot_field, marked=marked),
        "best": best,
        "compared": compared,
    }


def _winners(contest: Standings) -> str:
    return some([_name(line) for line in contest.standings if line.rank == 1], 10)


def _name(line: Standing) -> str:
    return public_name(line.name or "") or f"row {line.row}"


def _cells(line: Standing | Challenger) -> list[object]:
    deployment = ",".join(map(str, line.deployment))
    return [deployment, line.wins, line.ties, line.losses, _shown(line.score)]


def _share(line: Standing | Challenger, contest: Standings) -> str:
    """The part of the highest score, which allows for the winner's playing one match fewer."""
    matches = line.wins + line.ties + line.losses
    most = matches if contest.objective == "wins" else float(sum(contest.castles))
    return f"{line.score / most:.1%}" if most else ""


def _shown(score: float | Fraction) -> str:
    return f"{float(score):,.3f}".rstrip("0").rstrip(".")
