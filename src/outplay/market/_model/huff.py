"""Huff's rule: a customer splits its weight among the sites in proportion to their pulls."""

from dataclasses import dataclass
from typing import Protocol, TypeAlias, runtime_checkable

from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_choice, as_float
from outplay.core.result import Record
from outplay.market._model.rules import RULES

DECAY_KINDS = ("power", "exponential")
MOST_POWER = 10
MOST_SIZE_POWER = 5

MOST_EXPONENT = 500.0
"""An exponential pull is held within this power of e of a reference, so that a double holds it."""


@dataclass(frozen=True, kw_only=True)
class Huff(Record):
    """The parameters of Huff's rule.

    A site's pull is size^`size_power` / d^`decay`, or where `decay_kind` is exponential,
    size^`size_power` * exp(-`decay` * d). A distance d below `min_distance` counts as that.
    """

    decay: float
    decay_kind: str
    size_power: float
    min_distance: float


@runtime_checkable
class Fitted(Protocol):
    """Parameters that were estimated from flows."""

    @property
    def decay(self) -> float: ...
    @property
    def decay_kind(self) -> str: ...
    @property
    def size_power(self) -> float: ...


Decay: TypeAlias = Number | Fitted | None


@dataclass(frozen=True)
class Asked:
    """Huff's rule as a caller gave it: the least distance may be left to the market."""

    decay: float
    decay_kind: str
    size_power: float
    min_distance: float | None


def as_huff(
    rule: str,
    decay: Decay,
    decay_kind: str | None,
    size_power: Number | None,
    min_distance: Number | None,
) -> Asked | None:
    """None under the rule of the nearest site. A fit given as `decay` implies Huff's rule."""
    nearest = as_choice(rule, "rule", RULES) == "nearest"
    if isinstance(decay, Fitted):
        if decay_kind not in (None, decay.decay_kind):
            cause = f"the decay was fitted as {decay.decay_kind}; leave out `decay_kind`"
            raise InputError(cause, "decay_kind")
        size_power = decay.size_power if size_power is None else size_power
        nearest, decay_kind, decay = False, decay.decay_kind, decay.decay
    given = {"decay_kind": decay_kind, "size_power": size_power, "min_distance": min_distance}
    for name, value in given.items():
        if nearest and value is not None:
            raise InputError(f'`{name}` belongs to Huff\'s rule; give `rule="huff"`', name)
    kind = as_choice("power" if decay_kind is None else decay_kind, "decay_kind", DECAY_KINDS)
    power = kind == "power"
    if decay is None and not power:
        cause = "an exponential decay depends on the unit of distance; give `decay`"
        raise InputError(cause, "decay")
    rate = as_float(2 if decay is None else decay, "decay", 0, MOST_POWER if power else 1e15)
    size = 1 if size_power is None else size_power
    size = as_float(size, "size_power", -MOST_SIZE_POWER, MOST_SIZE_POWER)
    least = None if min_distance is None else as_float(min_distance, "min_distance", 0, 1e15)
    return None if nearest else Asked(rate, kind, size, least)
