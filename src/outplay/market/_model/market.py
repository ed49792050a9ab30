"""What the three questions share: the sites that exist, the candidates, and their checks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_choice, as_float, as_whole
from outplay.core.wording import counted
from outplay.market._allocation.outcome import Group
from outplay.market._geometry.space import Space
from outplay.market._model.limits import OPENED
from outplay.market._model.places import Places
from outplay.market.io._market import Market

RULES = ("nearest", "huff")


def decay_of(rule: str, decay: Number) -> float | None:
    """The power of distance under Huff's rule, or None under the rule of the nearest site."""
    power = as_float(decay, "decay", 0, 10)
    return power if as_choice(rule, "rule", RULES) == "huff" else None


@dataclass(frozen=True)
class Setting:
    inputs: Market

    def __post_init__(self) -> None:
        for sites in self.inputs.sites.values() if self.inputs.roads else ():
            self.space.table(sites)  # A missing pair is reported with the file that needs it.

    @cached_property
    def space(self) -> Space:
        return Space(self.inputs)

    def sites(self, role: str) -> Places:
        """The sites given as this parameter; there may be none."""
        if len(self.inputs.sites.get(role, ())):
            return self.inputs.sites[role]
        points = np.empty((0, 2))
        return Places(name=role, role=role, ids=[], rows=[], weights=np.empty(0), points=points)

    @property
    def existing(self) -> list[Group]:
        return [Group("rival", self.sites("rivals")), Group("own", self.sites("own"))]

    @property
    def has_candidates(self) -> bool:
        return "candidates" in self.inputs.sites or self.inputs.roads is not None

    def candidates(self, counts: dict[str, int], area: Any = None) -> Places:
        """The candidates in the `area` that are not open already. `counts` must fit in them."""
        roads = self.inputs.roads
        listed = (
            self.sites("candidates")
            if roads is None or "candidates" in self.inputs.sites
            else roads.sites
        )
        where = ""
        if area is not None:
            from outplay.files.areas import covers

            inside = covers(area, listed.coordinates, planar=not self.inputs.lonlat)
            listed, where = listed.take(np.flatnonzero(inside)), " in the allowed area"
        taken = {place for group in self.existing for place in self._identities(group.sites)}
        free = [index for index, place in enumerate(self._identities(listed)) if place not in taken]
        if "candidates" not in self.inputs.sites or len(listed) > len(free) >= max(counts.values()):
            listed = listed.take(free)
        for name, count in counts.items():
            if count > len(listed):
                raise InputError(
                    f"{name} is {count:,}, but {listed.name} has only "
                    f"{counted(len(listed), 'candidate')}{where}",
                    name,
                )
        return listed

    def _identities(self, sites: Places) -> list[Any]:
        if self.inputs.roads is not None:
            return list(sites.ids)
        return list(zip(sites.ids, map(tuple, sites.coordinates.tolist()), strict=True))


def count_of(value: Number, name: str) -> int:
    count = as_whole(value, name, 1)
    OPENED.enforce(count, name)
    return count
