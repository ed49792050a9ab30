"""Who holds which customer as sites open, under either rule."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from outplay.core.arrays import Array, Flags, Floats, Ints
from outplay.market._allocation.pulls import pulls_by_customers, shares_of
from outplay.market._geometry.space import Nearest, Space
from outplay.market._model.huff import Huff
from outplay.market._model.limits import CHANCES
from outplay.market._model.market import sites_as
from outplay.market._model.places import Places
from outplay.market._model.rules import are_exact, are_whole, nearer

OURS = ("own", "new")


class Group(NamedTuple):
    """Sites that opened together. `role` is rival, own, new or answer."""

    role: str
    sites: Places


class Split(NamedTuple):
    """After some groups have opened: each customer's (likeliest) site, and each site's weight."""

    holder: Ints
    weights: Array


@dataclass(frozen=True)
class Outcome:
    """The market once the `added` sites have opened, in turn, after the rivals' and our own.

    Sites are numbered through all the groups. `huff` is set under Huff's rule. `regions` has
    the area in which each new site could stand, for sites that were free to stand anywhere.
    """

    space: Space
    added: Mapping[str, Places]
    huff: Huff | None = None
    regions: Sequence[Any] = field(default=(), repr=False)

    @cached_property
    def groups(self) -> list[Group]:
        rivals, own = (sites_as(self.space.market, role) for role in ("rivals", "own"))
        return [Group(*group) for group in {"rival": rivals, "own": own, **self.added}.items()]

    @property
    def existing(self) -> int:
        """How many groups were open "before": with none added, only the rivals'."""
        return 2 if self.added else 1

    @cached_property
    def starts(self) -> list[int]:
        return [0, *accumulate(len(group.sites) for group in self.groups)]

    @cached_property
    def roles(self) -> list[str]:
        return [group.role for group in self.groups for _ in group.sites.ids]

    @cached_property
    def labels(self) -> list[str]:
        """The sites' ids. One that is taken by a later site of ours gets its role in front."""
        labels = [name for group in self.groups for name in group.sites.ids]
        taken: set[str] = set()
        for site in sorted(
            range(len(labels)), key=lambda site: (self.roles[site] not in OURS, -site)
        ):
            while labels[site] in taken:
                labels[site] = f"{self.roles[site]}:{labels[site]}"
            taken.add(labels[site])
        return labels

    @cached_property
    def whole(self) -> bool:
        """Whether every weight that a site can win is a whole number."""
        return self.huff is None and are_whole(self.space.weights)

    @cached_property
    def ours(self) -> Flags:
        """Which sites are ours."""
        return np.array([role in OURS for role in self.roles], bool)

    @cached_property
    def before(self) -> Split:
        return self._split(self.existing)

    @cached_property
    def after(self) -> Split:
        return self._split(len(self.groups))

    def _split(self, groups: int) -> Split:
        weights, sites = self.space.weights, self.starts[-1]
        holder = np.full(len(weights), -1)
        if self.huff is None:
            held = np.full(len(weights), np.inf)
            for start, group in zip(self.starts, self.groups[:groups], strict=False):
                if not len(group.sites):
                    continue
                nearest = self.space.nearest(group.sites)
                won = nearer(nearest.distance, held, self.space.tie)
                holder[won], held[won] = start + nearest.site[won], nearest.distance[won]
            return Split(holder, self._per_site(holder, weights))
        won_by = np.zeros(sites)
        for customers, pulls in self._pulls(groups):
            totals = pulls.sum(axis=0)
            holder[customers] = np.where(totals > 0, pulls.argmax(axis=0), -1)
            won_by[: len(pulls)] += np.einsum(
                "sc,c->s", shares_of(pulls, totals), weights[customers]
            )
        return Split(holder, won_by)

    def _per_site(self, holder: Ints, weights: Floats) -> Array:
        if self.whole and not are_exact(weights):  # Only Python's integers hold such sums.
            sums = np.zeros(self.starts[-1] + 1, object)
            np.add.at(sums, holder + 1, weights.astype(np.int64).astype(object))
            return sums[1:]
        return np.bincount(holder + 1, weights, self.starts[-1] + 1)[1:].astype(float)

    def amount(self, weight: float) -> float:
        """A weight, as a whole number wherever it is one."""
        return round(weight) if self.whole else float(weight)

    @cached_property
    def total(self) -> float:
        if self.whole:
            return self.amount(self.after.weights.sum()) + self.unserved
        return float(self.space.weights.sum())

    @cached_property
    def unserved(self) -> float:
        """The weight that reaches no site in the end."""
        weights = self.space.weights[self.after.holder < 0]
        return sum(map(int, weights.tolist())) if self.whole else float(weights.sum())

    def chances(self) -> Floats:
        """`chances[site, customer]`: the part of the customer's weight that goes to the site."""
        sites, holder = self.starts[-1], self.after.holder
        CHANCES.enforce(sites * len(holder))
        chances: Floats = (np.arange(sites)[:, None] == holder).astype(float)
        for customers, pulls in self._pulls(len(self.groups)):
            chances[:, customers] = shares_of(pulls, pulls.sum(axis=0))
        return chances

    @cached_property
    def shares(self) -> Floats:
        """The part of each customer's weight that our sites hold in the end."""
        shares: Floats = np.append(self.ours, False)[self.after.holder].astype(float)
        for customers, pulls in self._pulls(len(self.groups)):
            shares[customers] = shares_of(pulls[self.ours].sum(axis=0), pulls.sum(axis=0))
        return shares

    @property
    def value(self) -> float:
        """What our sites hold in the end."""
        return self.amount(self.after.weights[self.ours].sum())

    @cached_property
    def nearest(self) -> list[Nearest]:
        return [self.space.nearest(group.sites) for group in self.groups]

    def _pulls(self, groups: int) -> Iterator[tuple[slice, Floats]]:
        if self.starts[groups] and self.huff is not None:
            yield from pulls_by_customers(
                self.space, [group.sites for group in self.groups[:groups]], self.huff
            )

    @cached_property
    def from_own(self) -> Array:
        """For each site of ours, the part of its weight that our other sites would have had.

        A new site is compared with the time before; an existing one, as if it had opened last.
        """
        return self._from_own_nearest() if self.huff is None else self._from_own_huff()

    def _from_own_nearest(self) -> Array:
        rival, own = self.nearest[:2]
        is_new = self.after.holder >= self.starts[2]
        ours_anyway = nearer(
            np.where(is_new, own.distance, own.second), rival.distance, self.space.tie
        )
        weights = self.space.weights * ours_anyway
        return self._per_site(self.after.holder, weights)

    def _from_own_huff(self) -> Floats:
        taken, (own, new) = np.zeros(self.starts[-1]), self.starts[1:3]
        for customers, pulls in self._pulls(len(self.groups)):
            rivals, ours = pulls[:own].sum(axis=0), pulls[own:new].sum(axis=0)
            others = np.tile(ours, (len(pulls) - own, 1))
            others[: new - own] = np.maximum(ours - pulls[own:new], 0.0)
            shares = shares_of(pulls[own:], pulls.sum(axis=0)) * shares_of(others, others + rivals)
            taken[own:] += np.einsum("sc,c->s", shares, self.space.weights[customers])
        return taken
