"""A field from whatever a caller gave: a file, rows of numbers, or a field."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from outplay.blotto._model.field import (
    EXACT_IN_FLOATS,
    HEAVIEST,
    Field,
    admit,
    enforce_size,
    unrounded,
)
from outplay.blotto._model.rules import Rules
from outplay.blotto.io._read import read_field
from outplay.core.arrays import Array
from outplay.core.errors import InputError, quoted
from outplay.core.numbers import Number, as_float
from outplay.files.source import File, Source

Entries: TypeAlias = Field | File | Sequence[PathLike[str] | Source] | ArrayLike

_SUMMABLE = 2**50


def as_field(
    entries: Entries,
    soldiers: Number | None,
    castles: Iterable[Number] | None,
    ties: str | None,
    allow_unused: bool | None,
    *,
    names: Iterable[object] | None = None,
    weights: ArrayLike | None = None,
    weighted: bool = False,
    rounds: Iterable[object] | None = None,
    apart: bool = False,
) -> Field:
    """`entries` under the given rules. A `Field` brings its own.

    Only the `weighted` may have weights, and only those scored `apart` several rounds.
    """
    files: Any = entries if isinstance(entries, list | tuple) else [entries]
    if isinstance(entries, str) or (files and all(isinstance(f, PathLike | Source) for f in files)):
        entries = read_field(
            files,
            soldiers=soldiers,
            castles=castles,
            ties=ties,
            allow_unused=allow_unused,
            weighted=weighted and weights is None,
            apart=apart,
        )
        soldiers = castles = ties = allow_unused = None
    if isinstance(entries, Field):
        options = soldiers, castles, ties, allow_unused, names, rounds
        if any(given is not None for given in options):
            raise InputError("a field that was read has its own rules and names", "field")
        if entries.weights is not None and not weighted:
            cause = "only a best reply uses weights"
            raise InputError(f'{cause}: read the field with `weight_column="none"`', "field")
        if len(set(entries.rounds or ())) > 1 and not apart:
            raise InputError("the field holds several rounds: read one with `round`", "field")
        if weights is None:
            return entries
        return replace(entries, weights=_as_weights(weights, len(entries)))
    counts, faults = _counts(entries)
    rules = Rules.of(soldiers, castles, ties, allow_unused, width=counts.shape[1])
    labels, played = _labels(names, "names", len(counts)), _labels(rounds, "rounds", len(counts))
    masses = None if weights is None else _as_weights(weights, len(counts))
    rows = np.arange(1, len(counts) + 1)
    return admit(rules, counts, rows, faults, labels, masses, rounds=played)


def _labels(given: Iterable[object] | None, parameter: str, entries: int) -> list[str] | None:
    labels = None if given is None else [str(label) for label in given]
    if labels is not None and len(labels) != entries:
        raise InputError(f"there are {len(labels)} {parameter} for {entries} entries", parameter)
    return labels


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
