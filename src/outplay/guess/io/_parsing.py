"""Guesses from cells: exact, and quick on millions."""

from decimal import Decimal
from functools import cache
from math import nan
from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, quoted
from outplay.core.numbers import NUMBER_LENGTH, parse_number
from outplay.guess._model import limits
from outplay.guess._model.rules import Exact
from outplay.guess._model.spelt import FLOAT_DIGITS, Spelt

_HUGE = 10**300


def parse_guesses(cells: list[str]) -> tuple[Spelt, Floats, dict[int, str]]:
    """Exact values, floats, and a fault for each place that holds no number.

    A cell that `float` reads as an ordinary size is an ordinary decimal. Only the others, once
    for each spelling, need the careful parser.
    """
    try:
        floats = np.fromiter(map(float, cells), np.float64, len(cells))
    except ValueError:
        floats = np.fromiter(map(_rough, cells), np.float64, len(cells))
    ordinary = (np.abs(floats) > 1e-200) & (np.abs(floats) < 1e200)
    if (longest := max(map(len, cells))) > NUMBER_LENGTH.most:
        ordinary &= np.array([len(cell) <= NUMBER_LENGTH.most for cell in cells])
    odd, faults = np.flatnonzero(~ordinary).tolist(), {}
    exact: list[Any] = cells.copy() if odd else cells
    short = longest <= FLOAT_DIGITS
    careful = cache(_careful)
    for place in odd:
        if isinstance(found := careful(cells[place]), str):
            faults[place], exact[place], floats[place] = found, 0, nan
        else:
            exact[place], floats[place] = found, min(max(found, -_HUGE), _HUGE)
            short = short and not found
    return Spelt(exact, short), floats, faults


def _rough(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return nan


def _careful(cell: str) -> Exact | str:
    """The cell's value, or the reason that it has none."""
    if not cell:
        return "the guess is blank"
    try:
        value = parse_number(cell)
        if "/" in cell:
            limits.DENOMINATOR.enforce(value.denominator, place=quoted(cell))
            return value
    except InputError as error:
        return str(error)
    return Decimal(cell.replace("−", "-")) if value else 0
