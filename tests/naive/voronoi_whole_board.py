"""Slow, obvious twins of the kernels that play on the whole board."""

import numpy as np

from outplay import voronoi
from tests.naive.voronoi import cell_share


def totals(board, sites, players):
    """Each player's share of sites of the plane, placed in rotation."""
    shares = voronoi.score(board.from_plane(sites), board).shares
    return np.array([sum(shares[player::players]) for player in range(players)])


def slope(board, sites, players, step):
    """The slope of the last mover's total in its last site, by central differences."""

    def total(shift):
        moved = np.append(sites[:-1], sites[-1] + shift)
        return totals(board, moved, players)[(len(sites) - 1) % players]

    return complex(total(step) - total(-step), total(1j * step) - total(-1j * step)) / (2 * step)


def last_but_one(board, earlier, trials):
    """The most that the last mover but one gets at any of `trials`, against the proved reply."""

    def share(site):
        rows = board.from_plane(np.append(earlier, site))
        last = voronoi.reply(rows, board, tolerance=1e-6, workers=1).site
        return voronoi.score([*rows, last], board).shares[-2]

    return max(map(share, trials))


def model(levels, normals, slope, penalty, steps):
    """The linear model with an exact penalty, at each of `steps`."""
    broken = np.maximum(levels + (steps[:, None] * normals.conj()).real, 0).sum(axis=1)
    return (steps * np.conj(slope)).real - penalty * broken


def three_shares(near, far, distance, angle):
    """On the disc, the shares of `near` and of a site placed from it, by cutting polygons."""
    board, heading = voronoi.as_board("disc"), np.exp(1j * angle)
    third = near + distance * heading
    if distance:
        return cell_share(board, near, [far, third]), cell_share(board, third, [near, far])
    return cell_share(board, near, [far], -heading), cell_share(board, near, [far], heading)


def levels(totals, move, aim):
    """How far each answer that hurts the mover leads the `aim` for the next player; else -1."""
    hurts = totals[:, move] < totals[aim, move] - 1e-4
    return np.where(hurts, totals[:, move + 1] - totals[aim, move + 1], -1)
