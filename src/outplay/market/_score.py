"""`score`: the weight that each site and each firm wins."""

from typing import Any

from outplay.core.errors import InputError
from outplay.core.numbers import Number
from outplay.market._allocation.outcome import OURS, Group, Outcome
from outplay.market._model.market import Setting, decay_of
from outplay.market._results import Score, shared_fields, sites_of
from outplay.market.io._market import read_market
from outplay.market.io._roles import Said


def score(
    customers: Any,
    rivals: Any = None,
    own: Any = None,
    *,
    new: Any = None,
    distances: Any = None,
    weights: Any = None,
    columns: Said | None = None,
    lonlat: bool | None = None,
    rule: str = "nearest",
    decay: Number = 2,
) -> Score:
    """Share the customers among the `rivals`, our `own` sites and any `new` ones of ours.

    Each may be a data frame, a mapping of columns, anything with `__geo_interface__`, or rows
    of x, y and perhaps a weight. With `distances` (customer, site, distance; or a matrix with a
    row for each customer), sites may be lists of ids. `weights` is a column's name or the
    numbers themselves, and `columns` names other columns. `lonlat` says whether coordinates are
    degrees, where their names do not. With `rule="huff"`, a customer splits its weight in
    proportion to attractiveness / distance^decay.
    """
    power = decay_of(rule, decay)
    sites = {"rivals": rivals, "own": own, "new": new}
    reading: dict[str, Any] = {"weights": weights, "columns": columns, "lonlat": lonlat}
    setting = Setting(read_market(customers, sites, distances, huff=power is not None, **reading))
    groups = [*setting.existing, Group("new", setting.sites("new"))]
    if not any(len(group.sites) for group in groups):
        raise InputError("there are no sites; give `rivals` and `own`", "own")
    outcome = Outcome(setting.space, groups, 2 if "new" in setting.inputs.sites else 1, power)
    return Score(
        value=outcome.value,
        sites=sites_of(outcome, *OURS),
        **shared_fields(outcome, setting.inputs),
    )
