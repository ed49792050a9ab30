"""The windows of a grid that repeat, found by a table of keys or by sorting them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Flags, Ints
from outplay.grid._clashes.close_pairs import close_pairs
from outplay.grid._model.rules import (
    Cells,
    Keys,
    Place,
    Rules,
    Shape,
    lines_of,
    shape_of,
    small_windows,
)
from outplay.grid._model.windows import bands, key_type, unrolled, window_keys

_TABLE_BITS = 27


class Clash(NamedTuple):
    """Places that show the same `window`, or two whose windows are only `distance` apart."""

    window: tuple[str, ...]
    places: tuple[Place, ...]
    distance: int = 0


class Clashes(NamedTuple):
    distinct: int  # How many windows are different.
    clashes: tuple[Clash, ...]
    complete: bool  # Whether all are listed.


def find_clashes(cells: Cells, rules: Rules, most: int) -> Clashes:
    """The clashes listed name `most` places at most."""
    flat, windows = unrolled(cells, rules), rules.places(shape_of(cells)).area
    distinct, symmetric = _count_distinct(flat, rules, windows)
    clashes: list[Clash] = []
    complete = True
    if distinct < windows or symmetric:
        clashes, complete = _repeats(flat, rules, windows, most)
    if rules.distance > 1 and complete:
        room = max(most - sum(len(clash.places) for clash in clashes), 0) // 2
        close = _close_windows(flat, rules, room + 1)
        clashes, complete = clashes + close[:room], len(close) <= room
    return Clashes(distinct, tuple(clashes), complete)


def smallest_telling_window(cells: Cells, rules: Rules) -> Shape:
    """The smallest window that tells nearly all places apart, or else the largest."""
    for window in small_windows(shape_of(cells), rules.colours, square=False):
        tried = replace(rules, window=window)
        if (windows := tried.places(shape_of(cells)).area) <= tried.capacity:
            upright = replace(tried, turns=False)
            if _count_distinct(unrolled(cells, tried), upright, windows)[0] >= 0.99 * windows:
                break
    return window


def _looks(flat: Cells, rules: Rules) -> Iterator[tuple[int, Keys, Flags]]:
    """By bands: the first place, each window's least key over the turns, and its symmetry."""
    for first, band in bands(flat, rules):
        keys = {turn: window_keys(band, rules, turn).ravel() for turn in rules.quarter_turns}
        if rules.turns:
            yield first, np.minimum.reduce(list(keys.values())), keys[0] == keys[2]
        else:
            yield first, keys[0], np.zeros(len(keys[0]), np.bool_)


def _count_distinct(flat: Cells, rules: Rules, windows: int) -> tuple[int, bool]:
    """The number of different windows, and whether any looks the same when turned."""
    if rules.key_bits > _TABLE_BITS or 1 << rules.key_bits > 64 * windows:
        keys, symmetric_keys = _sorted_looks(flat, rules, windows)
        return 1 + int(np.count_nonzero(keys[1:] != keys[:-1])), len(symmetric_keys) > 0
    seen, any_symmetric = np.zeros(1 << rules.key_bits, np.bool_), False
    for _, keys, symmetric in _looks(flat, rules):
        seen[keys] = True
        any_symmetric |= bool(symmetric.any())
    return int(np.count_nonzero(seen)), any_symmetric


def _sorted_looks(flat: Cells, rules: Rules, windows: int) -> tuple[Keys, Keys]:
    """Every window's least key, in order, and those of the symmetric windows."""
    looks, symmetric_keys = np.empty(windows, key_type(rules)), []
    for first, keys, symmetric in _looks(flat, rules):
        looks[first : first + len(keys)] = keys
        symmetric_keys.append(np.unique(keys[symmetric]))
    looks.sort()
    return looks, np.concatenate(symmetric_keys)


def _repeats(flat: Cells, rules: Rules, windows: int, most: int) -> tuple[list[Clash], bool]:
    """The windows that are seen twice, and whether all their places are listed."""
    looks, symmetric_keys = _sorted_looks(flat, rules, windows)
    starts_run = looks[1:] == looks[:-1]
    starts_run[1:] &= ~starts_run[:-1]
    repeated = np.union1d(looks[np.flatnonzero(starts_run)[:most]], symmetric_keys[:most])
    sightings = np.searchsorted(looks, repeated.astype(looks.dtype), "right")
    sightings -= np.searchsorted(looks, repeated.astype(looks.dtype))
    listed = max(int(np.searchsorted(np.cumsum(sightings), most, "right")), 1)
    groups = _places_showing(flat, rules, repeated[:listed], most)
    clashes = [_clash(flat, rules, group) for group in groups]
    complete = bool(sightings.sum() <= most) and len(repeated) < most
    return clashes, complete


def _places_showing(flat: Cells, rules: Rules, wanted: Keys, most: int) -> list[list[int]]:
    """The first `most` places that show one of the `wanted` keys, grouped by key."""
    groups: dict[int, list[int]] = {}
    for first, keys, _ in _looks(flat, rules):
        hits: Ints = np.flatnonzero(np.isin(keys, wanted))[:most]
        for hit in hits.tolist():
            groups.setdefault(int(keys[hit]), []).append(first + hit)
        most -= len(hits)
        if not most:
            break
    return list(groups.values())


def _seen_at(flat: Cells, rules: Rules, number: int, turn: int) -> tuple[Place, Cells]:
    height, width = rules.window
    row, column = divmod(number, flat.shape[1] - width + 1)
    window = flat[row : row + height, column : column + width]
    return Place(row, column, turn), np.rot90(window, turn)


def _clash(flat: Cells, rules: Rules, numbers: list[int]) -> Clash:
    window = _seen_at(flat, rules, numbers[0], 0)[1]
    views = (_seen_at(flat, rules, n, turn) for n in numbers for turn in rules.quarter_turns)
    places = tuple(place for place, view in views if np.array_equal(view, window))
    return Clash(lines_of(window), places)


def _close_windows(flat: Cells, rules: Rules, most: int) -> list[Clash]:
    clashes = []
    for first, second, turn in close_pairs(flat, rules, most):
        place, window = _seen_at(flat, rules, first, 0)
        other, view = _seen_at(flat, rules, second, turn)
        clashes.append(Clash(lines_of(window), (place, other), int((window != view).sum())))
    return clashes
