"""For the checker: whether windows differ, by comparing them all."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from outplay.core.arrays import Array, Flags, Ints
from outplay.grid._model.rules import Cells, Rules


def _unrolled(grids: Cells, rules: Rules) -> Cells:
    extra = [(0, 0), *((0, side - 1) for side in rules.window)]
    return np.pad(grids, extra, "wrap") if rules.torus else grids


def _numbers(grids: Cells, rules: Rules, turn: int) -> Array:
    """By grid and place: each window, turned, and read as one number a row at a time."""
    numbers: Array = np.rot90(_unrolled(grids, rules), turn, (1, 2))
    base = rules.colours
    for axis, side in ((2, rules.window.columns), (1, rules.window.rows)):
        digits = sliding_window_view(numbers, side, axis)
        numbers = digits[..., 0].astype(np.min_scalar_type(base**side - 1))
        for place in range(1, side):
            numbers *= base
            numbers += digits[..., place]
        base **= side
    return np.rot90(numbers, -turn, (1, 2)).reshape(len(grids), -1)


def distinct_windows(grids: Cells, rules: Rules) -> tuple[Ints, Flags]:
    """For each grid: how many of its windows differ, and whether every one tells its place."""
    least = _numbers(grids, rules, 0)
    upright, symmetric = least.copy() if rules.turns else least, np.zeros(len(grids), np.bool_)
    for turn in rules.quarter_turns[1:]:
        turned = _numbers(grids, rules, turn)
        symmetric |= (turned == upright).any(axis=1)
        np.minimum(least, turned, out=least)
    least.sort(axis=1)
    distinct = 1 + (least[:, 1:] != least[:, :-1]).sum(axis=1)
    return distinct, (distinct == least.shape[1]) & ~symmetric


def far_apart(grids: Cells, rules: Rules) -> Flags:
    """For each grid: whether every pair of windows differs in enough cells."""
    windows = sliding_window_view(_unrolled(grids, rules), rules.window, (1, 2))
    far = np.ones(len(grids), np.bool_)
    views = np.concatenate(
        [
            np.rot90(windows, turn, (-2, -1)).reshape(len(grids), -1, rules.window.area)
            for turn in rules.quarter_turns
        ],
        axis=1,
    )
    marks = np.concatenate(
        [views == colour for colour in range(rules.colours)], 2, dtype=np.float32
    )
    for start in range(0, views.shape[1] // len(rules.quarter_turns), 256):
        agreeing = marks[:, start : start + 256] @ marks[:, start:].swapaxes(1, 2)
        itself = np.arange(agreeing.shape[1])
        agreeing[:, itself, itself] = -rules.distance
        far &= (agreeing <= rules.window.area - rules.distance).all(axis=(1, 2))
    return far


def are_patterns(grids: Cells, rules: Rules) -> Flags:
    valid = distinct_windows(grids, rules)[1]
    if rules.distance > 1 and valid.any():
        valid[valid] = far_apart(grids[valid], rules)
    return valid
