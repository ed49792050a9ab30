"""Good placements for conspirators, by local search, and when two placements are the same."""

import math

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.search import Deadline
from outplay.voronoi._best_response.rivals import Place, Rivals, boundary_of
from outplay.voronoi._conspiracy import multistart
from outplay.voronoi._conspiracy.lower_bound import FIXED, Domain
from outplay.voronoi._conspiracy.simplex import mixed_share, new_program, solve_program
from outplay.voronoi._geometry.clipping import scratch
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points, as_complex

_SAME = 0.01  # Placements whose sites are this near, against the board's size, count as one.


def frame_of(board: Board) -> tuple[complex, float]:
    """The middle and half-width of a square round the board, in numbers that halve exactly."""
    left, bottom, right, top = board.bounds
    step = 2.0 ** math.floor(math.log2(board.size / 32))
    x, y = (round((low + high) / 2 / step) * step for low, high in ((left, right), (bottom, top)))
    return complex(x, y), math.ceil(max(x - left, right - x, y - bottom, top - y) / step) * step


def domain_of(board: Board, sites: int) -> Domain:
    """The board for the kernels, with scratch space of its own."""
    return Domain(
        board.path,
        boundary_of(board),
        board.disc,
        board.convex,
        float(board.area),
        *frame_of(board),
        work=scratch(len(board.path), 2 * sites),
        bands=np.zeros((sites, 6)),
        blocked=np.zeros((len(board.path), 3)),
    )


def as_pool(rivals: Rivals, places: list[Place]) -> Floats:
    """Proved replies, in the form that the kernels start from."""
    middle, scale = frame_of(rivals.board)
    places = [place for place in places if not math.isnan(place.angle)]
    pool = np.zeros((len(places), multistart.COLUMNS))
    for row, place in zip(pool, places, strict=True):
        anchor, code = FIXED, (rivals.point(place) - middle) / scale
        if place.distance == 0:
            anchor, code = int(rivals.numbers[place.anchor]), np.exp(1j * place.angle)
        row[:4] = anchor, np.float32(code.real), np.float32(code.imag), 1.0
    return pool[: multistart.capacity(len(rivals.sites)) // 2]


def random_placements(board: Board, sites: int, count: int) -> Points:
    """Placements spread over the board: the same ones every time."""
    left, bottom, right, top = board.bounds
    unit = np.random.default_rng(0).uniform(0.1, 0.9, (count * sites, 2))
    points = as_complex(unit * (right - left, top - bottom) + (left, bottom))
    return board.nearest(points).reshape(count, sites)


def descend(
    board: Board, sites: Points, hints: Floats | None, precision: float, deadline: Deadline
) -> tuple[float, Points]:
    """Move `sites` until no step of `precision` lowers the best reply found; give its share.

    Each step is the linear program of `simplex` over a trust region: it lowers all the leading
    replies at once, and so does not stall where several tie.
    """
    count, domain = len(sites), domain_of(board, len(sites))
    program, seeds = new_program(multistart.capacity(count) + 1, count), multistart.new_seeds(count)
    pool = np.zeros((multistart.capacity(count), multistart.COLUMNS))
    box = np.zeros((2, count), complex)
    held = 0 if hints is None else len(hints)
    pool[:held] = 0 if hints is None else hints

    def best_reply(placement: Points, turn: float) -> float:
        nonlocal held
        box[0] = placement
        held = multistart.restart(domain, box, pool, held, turn, 30, seeds, program)
        return float(pool[:held, multistart.VALUE].max())

    radius = 0.2 * domain.scale
    for step in range(300):
        share = best_reply(sites, 0.618034 * step)
        for slot in range(held):
            multistart.evaluate(domain, box, pool[slot], program, slot)
            program.slopes[slot] = radius * program.site_slopes.view(float)
        solve_program(program, held, 0, math.inf)
        promised = share - mixed_share(program, held)
        if radius < precision * domain.scale or promised < 1e-14 or deadline.over:
            break
        moved = board.nearest(sites + radius * program.worst.view(complex))
        gained = share - best_reply(moved, 0.618034 * step)
        if gained > 0:
            sites = moved
        radius *= 1.5 if gained > 0.7 * promised else 1 if gained > 0.3 * promised else 0.4
        radius = min(radius, 0.3 * domain.scale)
    return share, sites


def images(board: Board, sites: Points) -> list[Points]:
    """`sites` under the board's symmetries; on the disc, those that put a site on the x axis."""
    if board.disc:
        turned = [sites * np.exp(-1j * np.angle(site)) for site in sites]
        return turned + [image.conj() for image in turned]
    if board.name == "square":
        turned = [(sites - 0.5 - 0.5j) * 1j**quarters for quarters in range(4)]
        return [image + 0.5 + 0.5j for image in turned + [image.conj() for image in turned]]
    return [sites]


def standard(board: Board, sites: Points) -> Points:
    """One image of `sites` in one order, so that equal placements are reported alike."""
    middle, scale = frame_of(board)

    def ordered(image: Points) -> Points:
        angles = np.angle(np.round((image - middle) / scale, 6) + 0j) % (2 * np.pi)
        return image[np.argsort(angles, kind="stable")]

    def rank(image: Points) -> list[float]:
        return list(np.round((image - middle) / scale, 6).view(float))

    chosen = max(map(ordered, images(board, sites)), key=rank)
    return board.nearest(np.round(chosen, 15) + 0j if board.disc else chosen)


def same_placement(board: Board, first: Points, second: Points) -> bool:
    """Whether two placements agree, but for a symmetry and the order of the sites."""
    first = standard(board, first)
    for image in images(board, second):
        gaps = np.abs(first[:, None] - image)
        if max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < _SAME * board.size:
            return True
    return False
