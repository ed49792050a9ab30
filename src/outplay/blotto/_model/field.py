"""A field: the legal entries of a contest, and the rows that were turned away."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from outplay.blotto._model import limits
from outplay.blotto._model.rules import Rules
from outplay.core.arrays import Array
from outplay.core.errors import InputError, quoted
from outplay.core.numbers import Number, as_float, as_fraction
from outplay.core.reading import Reading, Rejected

HEAVIEST = 1e100
EXACT_IN_FLOATS = 2**53
_SUMMABLE = 2**50


@dataclass(frozen=True, eq=False)
class Field:
    """`deployments[i]` stands in row `rows[i]`, counted from 1, and counts `weights[i]` times."""

    rules: Rules
    deployments: Array
    rows: Array
    names: tuple[str, ...] | None = None
    weights: Array | None = None
    rejected: tuple[Rejected, ...] = ()
    read: Reading = field(default_factory=Reading)

    def __len__(self) -> int:
        return len(self.deployments)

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


Entries: TypeAlias = Field | ArrayLike
"""A `Field`, or a row for each entry and a column for each castle."""


def as_field(
    entries: Entries,
    soldiers: Number | None = None,
    castles: Iterable[Number] | None = None,
    ties: str | None = None,
    allow_unused: bool | None = None,
    *,
    names: Iterable[object] | None = None,
    weights: ArrayLike | None = None,
) -> Field:
    """`entries` under the given rules. A `Field` brings its own."""
    if isinstance(entries, Field):
        if any(given is not None for given in (soldiers, castles, ties, allow_unused, names)):
            raise InputError("a Field has its own rules and names: give no others", "field")
        return entries if weights is None else _reweighted(entries, weights)
    counts, faults = _counts(entries)
    rules = Rules.of(soldiers, castles, ties, allow_unused, width=counts.shape[1])
    labels = None if names is None else [str(name) for name in names]
    if labels is not None and len(labels) != len(counts):
        raise InputError(f"there are {len(labels)} names for {len(counts)} entries", "names")
    masses = None if weights is None else _as_weights(weights, len(counts))
    return admit(rules, counts, np.arange(1, len(counts) + 1), faults, labels, masses)


def admit(
    rules: Rules,
    counts: Array,
    rows: Array,
    faults: Mapping[int, str],
    names: Sequence[str] | None = None,
    weights: Array | None = None,
    place: str = "the field",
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
    rejected = tuple(Rejected(row, reasons[row]) for row in sorted(reasons))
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
    )


def enforce_size(entries: int, castles: int, place: str = "") -> None:
    limits.CASTLES.enforce(castles, "field", place=place)
    limits.ENTRIES.enforce(entries, "field", place=place)
    limits.FIELD_CELLS.enforce(entries * castles, "field", place=place)


def _hint(used: Array, rules: Rules) -> str:
    totals, times = np.unique(used[np.isfinite(used)], return_counts=True)
    if not len(totals) or 2 * times.max() <= len(used) or totals[times.argmax()] == rules.soldiers:
        return ""
    return f"; if the armies have {totals[times.argmax()]:.15g} soldiers, say so with `soldiers`"


def _counts(entries: Any) -> tuple[Array, dict[int, str]]:
    """Entries as numbers, and the rows (from 1) that hold something other than numbers."""
    try:
        cells = np.asarray(entries)
    except ValueError:
        raise InputError("the field's rows are not all of one length", "field") from None
    if cells.ndim != 2 or not cells.size:
        raise InputError("the field must have a row for each entry, and at least one", "field")
    enforce_size(*cells.shape)
    if cells.dtype.kind in "iu" and -_SUMMABLE < cells.min() <= cells.max() < _SUMMABLE:
        return cells.astype(np.int64, copy=False), {}
    if cells.dtype.kind in "iuf":
        return cells.astype(float), {}
    counts, faults = np.full(cells.shape, np.nan), dict[int, str]()
    for (index, castle), cell in np.ndenumerate(cells):
        try:
            counts[index, castle] = as_float(cell, f"castle {castle + 1}")
        except InputError as error:
            faults.setdefault(index + 1, str(error))
    return counts, faults


def _as_weights(weights: Any, entries: int) -> Array:
    try:
        masses = np.asarray(weights, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"weights must be numbers, not {quoted(weights)}", "weights") from None
    if masses.shape != (entries,):
        raise InputError(f"weights must be one number for each of {entries} entries", "weights")
    if not ((masses >= 0) & (masses <= HEAVIEST)).all() or not masses.any():
        raise InputError(f"weights must be from 0 to {HEAVIEST:g}, and not all 0", "weights")
    return masses if masses.max() < EXACT_IN_FLOATS else unrounded(masses, weights)


def unrounded(floats: Array, given: Iterable[Any]) -> Array:
    """`floats`, with Python's integers in place of any whole numbers that they have rounded."""
    weights = floats.astype(object)
    for index, number in enumerate(given):
        if floats[index] >= EXACT_IN_FLOATS and not isinstance(number, float | np.floating):
            weights[index] = round(as_fraction(number, "weights"))
    return floats if weights.tolist() == floats.tolist() else weights


def _reweighted(field: Field, weights: ArrayLike) -> Field:
    return replace(field, weights=_as_weights(weights, len(field)))
