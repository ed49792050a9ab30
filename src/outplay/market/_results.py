"""What `score`, `reply` and `solve` return."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from outplay.core.result import Record
from outplay.files.packing import omitted
from outplay.files.result import Result, SearchResult, TableColumns
from outplay.market._allocation import export
from outplay.market._allocation.outcome import OURS, Outcome
from outplay.market._allocation.problem import problem_of
from outplay.market._model.huff import Huff
from outplay.market._model.market import Market
from outplay.market._model.proof import PROVED_WITHIN, digest_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True)
class Site(Record):
    """A site and the `weight` that it ends with. Facts that are not known are None.

    `role` is rival, own, new or answer. `before` is its weight before the others came, and
    `from_own` the part of its weight that our other sites would have had. `region`, for a site
    that was free to stand anywhere, is a GeoJSON area in which it wins the same customers.
    """

    id: str
    role: str
    weight: float
    before: float | None = None
    from_own: float | None = None
    x: float | None = None
    y: float | None = None
    lon: float | None = None
    lat: float | None = None
    firm: str | None = None
    region: dict[str, Any] | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {name: fact for name, fact in super().to_dict().items() if fact is not None}


@dataclass(frozen=True, kw_only=True)
class Allocation(Result):
    """Who holds which customer in the end.

    `unserved` is the weight that reaches no site. `huff` has the parameters of Huff's rule, and
    is None under the rule of the nearest site.
    """

    marks: ClassVar[Mapping[str, str]] = {
        ".csv": "id,weight,(x,y,|lon,lat,)?before,after(,share.*)?",
        # Ours are undated. A date means that a GIS has edited it, or has added a layer.
        ".gpkg": r"SQLite format 3(?!.*2\d{3}-\d\d-\d\dT[\d:.]{12}Z).*Made by outplay market",
    }

    total: float
    unserved: float
    huff: Huff | None
    by_site: dict[str, float] = field(repr=False)
    by_firm: dict[str, float]
    weight_column: str | None = field(repr=False, compare=False)
    _outcome: Outcome = field(repr=False, compare=False)
    _settings: Mapping[str, Any] = field(repr=False, compare=False)

    @property
    def market(self) -> Market:
        """The inputs, as they were read."""
        return self._outcome.space.market

    def customers(self) -> dict[str, list[Any]]:
        """Columns of a table: each customer's id, weight, place, and site `before` and `after`.

        Under Huff's rule that is the likeliest site, `share` is the part that our firm holds, and
        up to 250 sites each have a column `chance:ID`. With no site in reach, the site is None.
        """
        return export.customer_columns(self._outcome)

    def chances(self) -> dict[str, list[float]]:
        """For each site of `by_site`, the part of each customer's weight that goes to it."""
        return dict(zip(self._outcome.labels, self._outcome.chances().tolist(), strict=True))

    def all_sites(self) -> tuple[Site, ...]:
        """Every open site, in order of arrival, under the ids of `by_site` and `customers()`."""
        return sites_of(self._outcome, labelled=True)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The customers, sites and regions as a GeoJSON FeatureCollection."""
        sites = [site.to_dict() for site in self.all_sites()]
        return export.feature_collection(self._outcome, sites)

    def to_columns(self) -> TableColumns:
        return dict(self.customers())

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.market.plot import plot_map

        return plot_map(self, ax)

    def to_bytes(self, ending: str) -> bytes:
        if ending not in (".geojson", ".gpkg"):
            return super().to_bytes(ending)
        from outplay.market.io._write import geojson_bytes, package_bytes

        self.market.require_map()
        if ending == ".geojson":
            return geojson_bytes(self.market, self.__geo_interface__, self.command)
        sites = [site.to_dict() for site in self.all_sites()]
        return package_bytes(self.market, self.customers(), sites, self.command)

    def _saved(self) -> Mapping[str, Any]:
        return {"problem": problem_of(self.market, self._settings)}


@dataclass(frozen=True, kw_only=True)
class Score(Allocation):
    """`value` is the weight that the own and new `sites` win, of the `total`."""

    command: ClassVar[str] = "market score"

    value: float
    sites: tuple[Site, ...] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Choice(Allocation, SearchResult[float]):
    """Sites that a search chose. `_proof` packs the parts of its proof, or is why there is none."""

    _proof: Callable[[], Mapping[str, Any]] | str = field(repr=False, compare=False)

    def _saved(self) -> Mapping[str, Any]:
        saved = dict(super()._saved())
        if self.status != "optimal":
            return saved
        if isinstance(self._proof, str):
            return {**saved, **omitted(self._proof)}
        tolerance = 0 if self._outcome.whole else PROVED_WITHIN
        made_for = {"problem": digest_of(saved["problem"]), "upper": self.upper}
        return saved | {"proof": {**made_for, "tolerance": tolerance, **self._proof()}}


@dataclass(frozen=True, kw_only=True)
class Reply(Choice):
    """The `sites` to open. `value` is all that our firm then holds, `gain` more than before."""

    command: ClassVar[str] = "market reply"

    sites: tuple[Site, ...]
    gain: float


@dataclass(frozen=True, kw_only=True)
class Median(Record):
    """The ids of the `sites` of a planner who ignores the rival, and what its `answer` leaves.

    The `method` is "reply" for what `reply` would open, or "p-median" for the sites nearest to
    the customers.
    """

    sites: tuple[str, ...]
    answer: tuple[str, ...]
    value: float
    method: str = "p-median"


@dataclass(frozen=True, kw_only=True)
class Solution(Choice):
    """The leader's `sites` keep `value` against the rival's best `answer`.

    `ignoring` is what `reply` would open or, with no rivals yet, the p-median choice. `median` is
    the p-median choice, or under Huff's rule the same as `ignoring`; it keeps `gain` less. If the
    answer was not proved best, `answer_proved` is false and `value` is a guarantee.
    """

    command: ClassVar[str] = "market solve"

    sites: tuple[Site, ...]
    answer: tuple[Site, ...]
    answer_proved: bool
    ignoring: Median
    median: Median
    gain: float


def shared_fields(outcome: Outcome, **settings: float | None) -> dict[str, Any]:
    """The fields that all results share. The `settings` are saved with the problem."""
    market = outcome.space.market
    weighed = market.customers.read or market.read.get("distances", {})
    weights = list(map(outcome.amount, outcome.after.weights.tolist()))
    by_firm = {"own": outcome.value, "rivals": outcome.amount(0)}
    for role, firm, weight in zip(outcome.roles, _firms(outcome), weights, strict=True):
        if role not in OURS:
            name = "rivals" if firm in (None, "", "own") else str(firm)
            by_firm[name] = by_firm.get(name, 0) + weight
    if len(by_firm) > 2 and not by_firm["rivals"]:
        del by_firm["rivals"]
    by_site = dict(zip(outcome.labels, weights, strict=True))
    return {
        "total": outcome.total,
        "unserved": outcome.unserved,
        "huff": outcome.huff,
        "by_site": by_site,
        "by_firm": by_firm,
        "weight_column": weighed.get("weight") if market.customers.weighted else None,
        "read": market.read,
        "_settings": settings | (outcome.huff.to_dict() if outcome.huff else {"decay": None}),
        "_outcome": outcome,
    }


def _firms(outcome: Outcome) -> list[str | None]:
    groups = (group.sites for group in outcome.groups)
    return [sites.firms[i] if sites.firms else None for sites in groups for i in range(len(sites))]


def sites_of(outcome: Outcome, *roles: str, labelled: bool = False) -> tuple[Site, ...]:
    """The sites that have one of the `roles`, or all of them."""
    amount, firms = outcome.amount, _firms(outcome)
    sites = []
    for order, (role, places) in enumerate(outcome.groups):
        for index in range(len(places)) if role in roles or not roles else ():
            site = outcome.starts[order] + index
            sites.append(
                Site(
                    id=outcome.labels[site] if labelled else places.ids[index],
                    role=role,
                    weight=amount(outcome.after.weights[site]),
                    before=amount(outcome.before.weights[site])
                    if order < outcome.existing
                    else None,
                    from_own=amount(outcome.from_own[site]) if role in OURS else None,
                    firm=firms[site],
                    region=outcome.regions[index] if role == "new" and outcome.regions else None,
                    **export.position(outcome, places, index),
                )
            )
    return tuple(sites)
