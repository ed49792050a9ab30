"""`score`: the weight that each site and each firm wins."""

from collections.abc import Mapping

from numpy.typing import ArrayLike

from outplay.core.errors import InputError
from outplay.core.numbers import Number
from outplay.files.result import timed
from outplay.market._allocation.outcome import OURS, Outcome
from outplay.market._geometry.space import Space
from outplay.market._model.market import Market, sites_as
from outplay.market._model.rules import decay_of
from outplay.market._results import Score, shared_fields, sites_of
from outplay.market.io import Layer, read_market


@timed
def score(
    customers: Layer | Market | None,
    rivals: Layer | None = None,
    own: Layer | None = None,
    *,
    new: Layer | None = None,
    distances: Layer | None = None,
    weights: str | ArrayLike | None = None,
    columns: Mapping[str, str | None] | None = None,
    lonlat: bool | None = None,
    rule: str = "nearest",
    decay: Number = 2,
) -> Score:
    """Share the customers among the sites: each firm's market share.

    Parameters
    ----------
    customers, rivals, own, new, distances, weights, columns, lonlat
        As for `io.read_market`. A `Market` that it gave stands for them all.
    rule : {"nearest", "huff"}
        Each customer goes to the nearest site; or, by Huff's rule, splits its weight in
        proportion to attractiveness / distance^decay.
    decay : float
        The power of distance in Huff's rule, from 0 to 10.

    Returns
    -------
    Score

    Examples
    --------
    >>> score([(0, 0, 10), (2, 0, 30), (9, 0, 25)], rivals=[(4, 0)], own=[(1, 0)]).by_firm
    {'own': 40, 'rivals': 25}
    """
    power = decay_of(rule, decay)
    market = read_market(
        customers, rivals, own, new=new, distances=distances,
        weights=weights, columns=columns, lonlat=lonlat, rule=rule,
    )  # fmt: skip
    if not any(sites_as(market, role) for role in ("rivals", *OURS)):
        raise InputError("there are no sites; give `rivals` and `own`", "own")
    added = {"new": market.sites["new"]} if "new" in market.sites else {}
    outcome = Outcome(Space(market), added, power)
    fields = shared_fields(outcome, decay=power)
    return Score(value=outcome.value, sites=sites_of(outcome, *OURS), **fields)
