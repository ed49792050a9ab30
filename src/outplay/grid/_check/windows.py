"""For the checker: whether windows differ, by comparing them all."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from outplay.core.arrays import Flags, Ints
from outplay.grid._model.rules import Cells, Rules


def _windows(grids: Cells, rules: Rules) -> Cells:
    """By grid (if there are many), place and cell: a view of every window."""
    if rules.torus:
        extra = [(0, 0)] * (grids.ndim - 2) + [(0, side - 1) for side in rules.window]
        grids = np.pad(grids, extra, "wrap")
    return sliding_window_view(grids, rules.window, (-2, -1))


def _numbers(windows: Cells, colours: int) -> NDArray[np.uint64]:
    """Each window read as one number."""
    numbers = np.zeros(windows.shape[:-2], np.uint64)
    for row, column in np.ndindex(windows.shape[-2:]):
        numbers *= np.uint64(colours)
        numbers += windows[..., row, column]
    return numbers


def distinct_windows(grids: Cells, rules: Rules) -> tuple[Ints, Flags]:
    """For each grid: how many of its windows differ, and whether every one tells its place."""
    windows = _windows(grids, rules)
    least = _numbers(windows, rules.colours).reshape(len(grids), -1)
    upright, symmetric = least.copy() if rules.turns else least, np.zeros(len(grids), np.bool_)
    for turn in rules.quarter_turns[1:]:
        turned = _numbers(np.rot90(windows, turn, (-2, -1)), rules.colours).reshape(len(grids), -1)
        symmetric |= (turned == upright).any(axis=1)
        np.minimum(least, turned, out=least)
    least.sort(axis=1)
    distinct = 1 + (least[:, 1:] != least[:, :-1]).sum(axis=1)
    return distinct, (distinct == least.shape[1]) & ~symmetric


def far_apart(grids: Cells, rules: Rules) -> Flags:
    """For each grid: whether every pair of windows differs in enough cells."""
    windows, far = _windows(grids, rules), np.ones(len(grids), np.bool_)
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
