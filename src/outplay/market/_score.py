"""`score`: the weight that each site and each firm wins."""

from collections.abc import Mapping
from dataclasses import replace

from numpy.typing import ArrayLike

from outplay.core.errors import InputError
from outplay.core.numbers import Number
from outplay.files.result import timed
from outplay.market._allocation.outcome import OURS, Outcome
from outplay.market._allocation.pulls import settled
from outplay.market._geometry.space import Space
from outplay.market._model.huff import Decay, as_huff
from outplay.market._model.market import Market, sites_as
from outplay.market._results import Score, shared_fields, sites_of
from outplay.market.io import Layer, Systems, read_market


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
    crs: Systems = None,
    streets: Layer | None = None,
    max_distance: Number | None = None,
    sparse: bool = False,
    rule: str = "nearest",
    decay: Decay = None,
    decay_kind: str | None = None,
    size_power: Number | None = None,
    min_distance: Number | None = None,
) -> Score:
    """Share the customers among the sites: each firm's market share.

    Given `distances` and no sites, it scores every site of that table.

    Parameters
    ----------
    customers, rivals, own, new, distances, weights, columns, lonlat
        As for `io.read_market`. A `Market` that it gave stands for them all.
    crs, streets, max_distance, sparse
        As for `io.read_market`.
    rule : {"nearest", "huff"}
        Each customer goes to the nearest site; or, by Huff's rule, splits its weight in
        proportion to the sites' pulls.
    decay : float or Fit
        B in the pull. By default 2, which only a power has. A `Fit` brings Huff's rule with its
        own decay, kind and power of size.
    decay_kind : {"power", "exponential"}
        The pull is size^A / distance^B, by default; or size^A * exp(-B * distance), as in logit.
    size_power : float
        A in the pull. By default 1.
    min_distance : float
        A shorter distance counts as this, so that a site on a zone's centre does not take it all.
        Under a power it is by default 50 metres; in a table, half the shortest distance above 0;
        and on a plane with no unit, a twentieth of the usual gap to the next customer or rival.

    Returns
    -------
    Score

    Examples
    --------
    >>> score([(0, 0, 10), (2, 0, 30), (9, 0, 25)], rivals=[(4, 0)], own=[(1, 0)]).by_firm
    {'own': 40, 'rivals': 25}
    """
    asked = as_huff(rule, decay, decay_kind, size_power, min_distance)
    market = read_market(
        customers, rivals, own, new=new, distances=distances,
        weights=weights, columns=columns, lonlat=lonlat, crs=crs, streets=streets,
        max_distance=max_distance, sparse=sparse, rule="huff" if asked else rule,
    )  # fmt: skip
    if not any(sites_as(market, role) for role in ("rivals", *OURS)):
        if market.distances is None or market.distances.routed or market.sites:
            raise InputError("there are no sites; give `rivals` and `own`", "own")
        market = replace(market, sites={"rivals": replace(market.distances.sites, role="rivals")})
    added = {"new": market.sites["new"]} if "new" in market.sites else {}
    space = Space(market)
    outcome = Outcome(space, added, settled(asked, space))
    fields = shared_fields(outcome)
    return Score(value=outcome.value, sites=sites_of(outcome, *OURS), **fields)
