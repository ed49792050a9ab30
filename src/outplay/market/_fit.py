"""`fit`: the parameters of Huff's rule, from observed flows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_choice, as_float
from outplay.files.result import Result, TableColumns, timed
from outplay.market._calibration import estimators
from outplay.market._model.flows import METHODS, Flows
from outplay.market._model.huff import DECAY_KINDS
from outplay.market.io import Layer, read_flows

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NO_SIZES = 'give `attractiveness="none"` to fit the decay alone'


@dataclass(frozen=True, kw_only=True)
class Fit(Result):
    """Huff's rule as fitted. `score`, `reply` and `solve` take it as their `decay`.

    `intervals` has a 95% interval for each parameter that was fitted, if there are more flows
    than parameters. Without sizes, `size_power` is 0. `r_squared` compares the fitted flows with
    the observed.
    """

    command: ClassVar[str] = "market fit"
    marks: ClassVar[Mapping[str, str]] = {".csv": "customer,site,distance,observed,fitted"}

    decay: float
    size_power: float
    intervals: dict[str, tuple[float, float]]
    decay_kind: str
    method: str
    r_squared: float | None
    zones: int = field(repr=False)
    pairs: int = field(repr=False)
    _flows: Flows = field(repr=False, compare=False)
    _distances: Floats = field(repr=False, compare=False)
    _fitted: Floats = field(repr=False, compare=False)

    def to_columns(self) -> TableColumns:
        flows = self._flows
        return {
            "customer": [flows.zones.ids[zone] for zone in flows.zone.tolist()],
            "site": [flows.sites.ids[site] for site in flows.site.tolist()],
            "distance": self._distances.tolist(),
            "observed": flows.flows.tolist(),
            "fitted": self._fitted.tolist(),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.market.plot import plot_fit

        return plot_fit(self, ax)

    def _saved(self) -> Mapping[str, Any]:
        flows = self._flows
        observed = {"zone": flows.zone, "flows": flows.flows, "sizes": flows.sizes}
        return {"problem": observed | {"distances": self._distances}}


@timed
def fit(
    flows: Layer | Flows,
    flow: str | None = None,
    *,
    method: str = "likelihood",
    decay_kind: str = "power",
    min_distance: Number | None = None,
    columns: Mapping[str, str | None] | None = None,
) -> Fit:
    """Estimate the decay and the power of size in Huff's rule from where people really went.

    Parameters
    ----------
    flows, flow, columns
        As for `io.read_flows`.
    method : {"likelihood", "mci"}
        Multinomial maximum likelihood; or the regression of the multiplicative competitive
        interaction model, which adds 0.1 to every flow if any is 0.
    decay_kind : {"power", "exponential"}
        As for `score`.
    min_distance : float
        A shorter distance counts as this. Under a power it is by default half the shortest
        distance above 0.

    Returns
    -------
    Fit

    References
    ----------
    McFadden's conditional logit, and the log-centring regression of Nakanishi and Cooper.

    Examples
    --------
    >>> survey = {"zone": list("aabb"), "site": list("STST"), "km": [1, 2, 3, 1]}
    >>> round(fit(survey | {"trips": [80, 20, 10, 90]}).decay, 6)
    2.0
    """
    method = as_choice(method, "method", METHODS)
    power = as_choice(decay_kind, "decay_kind", DECAY_KINDS) == "power"
    least = None if min_distance is None else as_float(min_distance, "min_distance", 0, 1e15)
    observed = read_flows(flows, flow, columns)
    if least is None:
        least = observed.distances[observed.distances > 0].min(initial=1e15) / 2 if power else 0
    distances = np.maximum(observed.distances, least)
    for row in observed.rows[distances == 0][:1] if power else ():
        cause = "a distance of 0 has no power; give a `min_distance` above 0"
        raise InputError(f"{observed.name}, row {row}: {cause}", "min_distance")
    sizes = [] if observed.sizes is None else [np.log(observed.sizes)]
    features = np.column_stack([-np.log(distances) if power else -distances, *sizes])
    _require_identified(features, observed)
    estimator = estimators.mci_regression if method == "mci" else estimators.maximum_likelihood
    found = estimator(features, observed.zone, observed.flows)
    if found is None:
        raise InputError(
            f"{observed.name}: the flows cannot identify the parameters, since a larger one always "
            "fits better, as when everybody goes to the nearest site; score with "
            '`rule="nearest"`, or give `method="mci"`',
            "method",
        )
    chances = np.exp(estimators.log_chances(features, observed.zone, found.parameters))
    fitted = chances * np.bincount(observed.zone, observed.flows).astype(float)[observed.zone]
    variance = observed.flows.var()
    estimates = zip(("decay", "size_power"), *(part.tolist() for part in found), strict=False)
    return Fit(
        decay=float(found.parameters[0]),
        size_power=float(found.parameters[1]) if sizes else 0.0,
        intervals={name: (at - by, at + by) for name, at, by in estimates if np.isfinite(by)},
        decay_kind="power" if power else "exponential",
        method=method,
        r_squared=float(1 - np.mean((fitted - observed.flows) ** 2) / variance)
        if variance
        else None,
        zones=len(observed.zones),
        pairs=len(fitted),
        read=observed.read,
        _flows=observed,
        _distances=distances,
        _fitted=fitted,
    )


def _require_identified(features: Floats, observed: Flows) -> None:
    """Only differences between the sites of one zone say anything."""
    spread = estimators.centred(features, observed.zone)
    alike = spread.std(axis=0) <= 1e-12 * np.abs(features).max(axis=0)
    cannot = f"{observed.name}: the flows cannot identify"
    if alike[0]:
        cause = "in every zone all the sites are equally far; name another column with `distance`"
        raise InputError(f"{cannot} the decay, since {cause}", "distance")
    if len(alike) > 1 and alike[1]:
        cause = "in every zone all the sites are of one size"
        raise InputError(
            f"{cannot} the power of size, since {cause}; {_NO_SIZES}", "attractiveness"
        )
    if len(alike) > 1 and abs(np.min(np.corrcoef(spread.T))) > 1 - 1e-9:
        cause = "both the decay and the power of size, since size and distance go in step"
        raise InputError(f"{cannot} {cause}; {_NO_SIZES}", "attractiveness")
