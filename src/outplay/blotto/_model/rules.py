"""The rules of Colonel Blotto: armies, castles and deployments."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, islice, pairwise
from typing import Any, TypeAlias, TypeGuard

from outplay.blotto._model import limits
from outplay.core.errors import InputError, quoted
from outplay.core.numbers import Number, as_choice, as_fraction, as_whole

Deployment: TypeAlias = tuple[int, ...]
"""The soldiers sent to each castle."""


USUAL_SOLDIERS = 100
USUAL_CASTLES = 10
OBJECTIVES = ("wins", "points")


@dataclass(frozen=True)
class Rules:
    """`castles` holds their worths. A tied castle is "split" or "void"."""

    soldiers: int
    castles: tuple[Fraction, ...]
    ties: str
    allow_unused: bool

    @classmethod
    def of(
        cls,
        soldiers: Number | None = None,
        castles: Iterable[Number] | None = None,
        ties: str | None = None,
        allow_unused: bool | None = None,
        *,
        width: int = USUAL_CASTLES,
    ) -> "Rules":
        """Checked rules. Unless `castles` lists worths, there are `width` castles."""
        if lists_worths(castles):
            worths = as_worths(castles)
        else:
            limits.CASTLES.enforce(width, "castles")
            worths = tuple(map(Fraction, range(1, width + 1) if castles is None else [1] * width))
        rules = cls(
            as_army(USUAL_SOLDIERS if soldiers is None else soldiers, "soldiers"),
            worths,
            as_choice("split" if ties is None else ties, "ties", ("split", "void")),
            bool(allow_unused),
        )
        limits.WORTH.enforce(sum(rules.whole_worths), "castles")
        return rules

    @cached_property
    def whole_worths(self) -> tuple[int, ...]:
        """The smallest whole numbers in the same proportions as the worths."""
        scale = math.lcm(*(worth.denominator for worth in self.castles))
        scaled = [int(worth * scale) for worth in self.castles]
        common = math.gcd(*scaled) or 1
        return tuple(worth // common for worth in scaled)

    @property
    def tie_share(self) -> Fraction:
        """The part of a tied castle that each side gets."""
        return Fraction(1, 2) if self.ties == "split" else Fraction(0)

    def fault(self, counts: Sequence[Fraction | float]) -> str | None:
        """Why `counts` is no legal deployment, or None if it is one."""
        if len(counts) != len(self.castles):
            return f"has {len(counts)} numbers for {len(self.castles)} castles"
        for castle, count in enumerate(counts, 1):
            if not -limits.SOLDIERS.most <= count <= limits.SOLDIERS.most:
                return f"castle {castle} has no usable number of soldiers"
            if count < 0 or count != int(count):
                kind = "negative" if count < 0 else "fractional"
                return f"castle {castle} has a {kind} number of soldiers ({float(count):.15g})"
        used = int(sum(counts))
        if used > self.soldiers or (used < self.soldiers and not self.allow_unused):
            relation = "more than" if self.allow_unused else "not"
            return f"adds up to {used}, {relation} {self.soldiers}"
        return None

    def deployment(self, counts: Iterable[Number] | int, name: str = "deployment") -> Deployment:
        """The parameter `name` as a legal deployment."""
        exact = [as_fraction(count, name) for count in per_castle(counts, name)]
        if fault := self.fault(exact):
            raise InputError(f"{name}: {fault}", name)
        return tuple(map(int, exact))


def apportion(soldiers: int, shares: Sequence[int]) -> Deployment:
    """The army spread in proportion to `shares`, or evenly if they are all 0."""
    totals = list(accumulate(shares if any(shares) else [1] * len(shares), initial=0))
    return tuple(
        soldiers * after // totals[-1] - soldiers * before // totals[-1]
        for before, after in pairwise(totals)
    )


def castle_headings(castles: int) -> list[str]:
    """The headings under which deployments are saved, and can be read again."""
    return [f"Castle {castle}" for castle in range(1, castles + 1)]


def castle_columns(deployments: Sequence[Sequence[int]]) -> dict[str, Sequence[int]]:
    """Deployments as a column for each castle."""
    columns = list(map(list, zip(*deployments, strict=True)))
    return dict(zip(castle_headings(len(columns)), columns, strict=True))


def as_army(soldiers: Number, name: str) -> int:
    army = as_whole(soldiers, name, 0)
    limits.SOLDIERS.enforce(army, name)
    return army


def lists_worths(castles: Iterable[Number] | None) -> TypeGuard[Iterable[Number]]:
    """False for None (worths of 1, 2, 3 and so on) and for "equal", which suit any castles."""
    return castles is not None and not (isinstance(castles, str) and castles.strip() == "equal")


def as_worths(castles: Iterable[Number]) -> tuple[Fraction, ...]:
    listed = per_castle(castles, "castles")
    return tuple(as_fraction(worth, "castles", 0, "1e100") for worth in listed)


def per_castle(numbers: Any, name: str) -> list[Number]:
    """One number for each castle, from a sequence or from text such as "1, 2, 3"."""
    if isinstance(numbers, str):
        numbers = numbers.strip(" ()[]").replace(",", " ").replace(";", " ").split()
    try:
        listed = list(islice(numbers, 100 * limits.CASTLES.most))
    except TypeError:
        listed = []
    if not listed:
        raise InputError(f"{name} must be a number for each castle, not {quoted(numbers)}", name)
    limits.CASTLES.enforce(len(listed), name)
    return listed
