"""How many wrong cells may be mended without guessing."""

from functools import lru_cache
from math import exp, lgamma, log

import numpy as np

from outplay.grid._model.rules import UNREAD, Cells, Rules

RISK = 1e-4
"""A piece is mended only if one of random colours would fit so well less often than this."""

NO_DOUBT = 1e-12


@lru_cache(maxsize=4096)
def beyond_chance(read: int, agreement: float, places: int, risk: float) -> int:
    """The most wrong cells, among `read`, that still make a fit too good to be an accident.

    By accident a cell is right with chance `agreement`. −1 if even a perfect fit might be one.
    """
    if not 0 < agreement < 1:
        return -1
    chance = 0.0
    for wrong in range(read + 1):
        ways = lgamma(read + 1) - lgamma(wrong + 1) - lgamma(read - wrong + 1)
        chance += places * exp(ways + wrong * log(1 - agreement) + (read - wrong) * log(agreement))
        if chance > risk:
            return wrong - 1
    return read


def within_distance(piece: Cells, rules: Rules) -> int:
    """The wrong cells that the pattern's distance is sure to mend: under half of the cells in
    which two places must differ, counted over windows of the piece that do not overlap."""
    (height, width), unread = rules.window, piece == UNREAD
    down, across = piece.shape[0] // height, piece.shape[1] // width
    if rules.distance == 1 or not down or not across:
        return 0
    tiles = unread[: down * height, : across * width].reshape(down, height, across, width)
    apart = int(np.maximum(rules.distance - tiles.sum(axis=(1, 3)), 0).sum())
    return max(apart - 1, 0) // 2
