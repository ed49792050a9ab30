"""A field: the legal entries of a contest, and the rows that were turned away."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from outplay.blotto._model import limits
from outplay.blotto._model.rules import Rules
from outplay.core.arrays import Array
from outplay.core.errors import InputError
from outplay.core.names import name_key
from outplay.core.numbers import as_fraction
from outplay.core.reading import Reading, Rejected

HEAVIEST = 1e100
EXACT_IN_FLOATS = 2**53


@dataclass(frozen=True)
class RejectedEntry(Rejected):
    """A row that was turned away, and whose it is."""

    name: str


@dataclass(frozen=True, eq=False)
class Field:
    """A contest's legal entries and its rules, as `blotto.io.read_field` gives them.

    `deployments[i]` stands in row `rows[i]`, counted from 1, and counts `weights[i]` times.
    `rounds[i]` is its round, if the rounds are to be scored apart.
    """

    rules: Rules
    deployments: Array
    rows: Array
    names: tuple[str, ...] | None = None
    weights: Array | None = None
    rejected: tuple[Rejected, ...] = ()
    read: Reading = dataclasses.field(default_factory=Reading)
    rounds: tuple[str, ...] | None = None

    def __len__(self) -> int:
        return len(self.deployments)

    def by_round(self) -> dict[str, "Field"]:
        """Each round's entries: in the order of the rounds' numbers, or else as they first come."""
        places: dict[str, list[int]] = {}
        for place, label in enumerate(self.rounds or ()):
            places.setdefault(label, []).append(place)
        limits.ROUNDS.enforce(len(places), "field")
        parts = {label: re.fullmatch(r"(\D*)(\d{1,9})", label) for label in places}
        numbers = {label: int(found[2]) for label, found in parts.items() if found}
        stems = {found and found[1] for found in parts.values()}
        labels = sorted(numbers, key=numbers.__getitem__) if numbers and len(stems) == 1 else places
        return {label: self._part(places[label]) for label in labels}

    def _part(self, places: list[int]) -> "Field":
        names = self.names and tuple(self.names[place] for place in places)
        return Field(self.rules, self.deployments[places], self.rows[places], names)

    def problem(self) -> dict[str, Any]:
        """The inputs, as a saved result holds them."""
        return {
            "soldiers": self.rules.soldiers,
            "castles": [str(worth) for worth in self.rules.castles],
            "ties": self.rules.ties,
            "allow_unused": self.rules.allow_unused,
            "field": self.deployments,
            "rows": self.rows,
            "weights": self.weights,
        }


def summary(field: Field) -> dict[str, Any]:
    """What every answer about one field holds."""
    rules = {"soldiers": field.rules.soldiers, "castles": field.rules.castles, "_field": field}
    return rules | {"entries": len(field), "rejected": field.rejected, "read": field.read}


def admit(
    rules: Rules,
    counts: Array,
    rows: Array,
    faults: Mapping[int, str],
    names: Sequence[str] | None = None,
    weights: Array | None = None,
    place: str = "the field",
    rounds: Sequence[str] | None = None,
) -> Field:
    """Keep the legal rows of `counts`. `faults` holds, by row number, those known to be bad."""
    if counts.shape[1] != len(rules.castles):
        raise InputError(
            f"{place} has {counts.shape[1]} castles, but {len(rules.castles)} worths are given",
            "castles",
        )
    with np.errstate(invalid="ignore", over="ignore"):
        used, whole = np.einsum("ec->e", counts), counts >= 0
        if counts.dtype.kind == "f":
            whole &= counts == np.floor(counts)
    legal = np.ones(len(counts), np.bool_) if whole.all() else whole.all(axis=1)
    legal &= used <= rules.soldiers if rules.allow_unused else used == rules.soldiers
    reasons = dict(faults)
    for index in np.flatnonzero(~legal):
        if rows[index] not in reasons:
            reasons[int(rows[index])] = str(rules.fault(counts[index].tolist()))
    if faults:
        legal &= ~np.isin(rows, list(faults))
    named = dict(zip(rows[~legal].tolist(), compress(names or (), ~legal), strict=False))
    rejected = tuple(
        RejectedEntry(row, reason, named[row]) if named.get(row) else Rejected(row, reason)
        for row, reason in sorted(reasons.items())
    )
    if not legal.any():
        raise InputError(
            f"{place} has no legal entry (row {rows[0]}: {reasons[rows[0]]}){_hint(used, rules)}",
            "field",
        )
    if weights is not None and not weights[legal].any():
        raise InputError(f"{place}: every entry has a weight of 0", "weights")
    return Field(
        rules,
        counts.compress(legal, axis=0).astype(np.int64, copy=False),
        rows[legal],
        None if names is None else tuple(compress(names, legal)),
        None if weights is None else weights[legal],
        rejected,
        rounds=None if rounds is None else _spelt_alike(list(compress(rounds, legal))),
    )


def _spelt_alike(labels: list[str]) -> tuple[str, ...]:
    """Labels that differ only in case or spacing, each as it is first spelt."""
    first: dict[str, str] = {}
    spelling = {label: first.setdefault(name_key(label), label) for label in dict.fromkeys(labels)}
    return tuple(spelling[label] for label in labels)


def enforce_size(entries: int, castles: int, place: str = "") -> None:
    limits.CASTLES.enforce(castles, "field", place=place)
    limits.ENTRIES.enforce(entries, "field", place=place)
    limits.FIELD_CELLS.enforce(entries * castles, "field", place=place)


def _hint(used: Array, rules: Rules) -> str:
    totals, times = np.unique(used[np.isfinite(used)], return_counts=True)
    if not len(totals) or 2 * times.max() <= len(used) or totals[times.argmax()] == rules.soldiers:
        return ""
    return f"; if the armies have {totals[times.argmax()]:.15g} soldiers, say so with `soldiers`"


def unrounded(floats: Array, given: Iterable[object]) -> Array:
    """`floats`, with Python's integers in place of any whole numbers that they have rounded."""
    weights = floats.astype(object)
    for index, number in enumerate(given):
        if floats[index] >= EXACT_IN_FLOATS and not isinstance(number, float | np.floating):
            weights[index] = round(as_fraction(number, "weights"))
    return floats if weights.tolist() == floats.tolist() else weights
