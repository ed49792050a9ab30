"""A board as the search sees it: scaled, with sample points, and simplified if it is intricate."""

import math
from dataclasses import dataclass

import numpy as np

from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points, as_complex
from outplay.voronoi._whole_board.lines import GAP
from outplay.voronoi._whole_board.payoffs import Game

SAMPLES = 1024
_PLASTIC = 1.324717957244746  # Its powers give the most even sequence known in the plane.
_GOLDEN_ANGLE = 2.399963229728653


@dataclass(frozen=True)
class Arena:
    """A `game` whose points are those of the board's plane, less `centre` and over `scale`."""

    game: Game
    centre: complex
    scale: float

    def inward(self, points: Points) -> Points:
        return (points - self.centre) / self.scale

    def outward(self, points: Points) -> Points:
        return points * self.scale + self.centre

    @property
    def reply_seconds(self) -> float:
        """Roughly the time to find one last move, by which work that cannot be stopped is sized."""
        moves = len(self.game.owners)
        return 4e-8 * moves**2 * (moves + len(self.game.path)) * moves / self.game.players

    def on_axis(self, earlier: Points) -> bool:
        """Whether only the next site's distance from the centre matters."""
        return self.game.disc and not earlier.any()

    def has_diagonal(self, earlier: Points) -> bool:
        """Whether a line of play has a mirror image in the diagonal y = x that is as good."""
        return self.game.square and not len(earlier)

    def spacing(self, earlier: Points, count: int) -> float:
        """Roughly how far apart the `trials` are."""
        spacing = math.sqrt(self.game.area / count)
        return spacing / 3 if self.on_axis(earlier) or not len(earlier) else spacing

    def trials(self, earlier: Points, count: int, around: int, shift: int) -> Points:
        """About `count` sites spread over the board, and some `around` each earlier one.

        Mirror images are left out. Each `shift` gives other sites.
        """
        phase = (shift * 0.618034 + self.game.samples[0].real) % 1
        if self.on_axis(earlier):
            count = int(2.5 * count**0.5)
            radii = (np.arange(count) + phase) / count
            order = np.argsort((np.arange(count) * 0.618034 + 0.5) % 1)  # Any first few are spread.
            return np.append(-0.9 * radii[order], -GAP).astype(complex)
        samples = self.game.samples
        if self.has_diagonal(earlier):
            eighth = samples[(samples.real <= samples.imag) & (samples.imag <= 0)]
            steps = (np.arange(count // 5 + 3) + phase) / (count // 5 + 3)
            sites = np.append(np.roll(eighth, -17 * shift)[: count // 3], -(1 + 1j) * steps)
            return np.asarray(0.85 * sites, complex)
        begin = shift * 37 % max(len(samples) - count, 1)
        turns = np.exp(
            1j * (shift * _GOLDEN_ANGLE + np.arange(around) * 2 * np.pi / max(around, 1))
        )
        beside = (earlier[:, None] + GAP * turns).ravel()
        points = np.concatenate([samples[begin : begin + count], beside])
        if (self.game.disc or self.game.square) and not earlier.imag.any():
            return points[points.imag >= 0]
        return points


def arena_of(board: Board, players: int, moves: int, corners: int, seed: int) -> Arena:
    """`board` for a game of so many `moves`, with no more than about so many `corners`."""
    left, bottom, right, top = board.bounds
    centre, scale = complex(left + right, bottom + top) / 2, board.size / 2
    outline = _simplified(board, corners)
    path, starts, ends = ((points - centre) / scale for points in (outline.path, *outline.edges))
    game = Game(
        path=path,
        starts=starts,
        ends=ends,
        disc=board.disc,
        square=board.name == "square",
        area=float(outline.area / scale**2),
        owners=np.arange(moves) % players,
        players=players,
        samples=(samples_of(board, np.random.default_rng(seed)) - centre) / scale,
    )
    return Arena(game, centre, scale)


def _simplified(board: Board, corners: int) -> Board:
    if len(board.path) <= corners:
        return board
    import shapely

    from outplay.voronoi._model.polygons import polygon_board

    parts = shapely.get_parts(board.shape)
    for error in board.area**0.5 * 2.0 ** np.arange(-14, -4, 0.5):
        kept = parts[shapely.area(parts) >= min(error**2, shapely.area(parts).max())]
        shape = shapely.simplify(shapely.multipolygons(kept), error)
        if shapely.get_num_coordinates(shape) <= corners:
            break
    return polygon_board(shape, True)


def samples_of(board: Board, random: np.random.Generator) -> Points:
    """Points of the board, of which any run is spread evenly."""
    left, bottom, right, top = board.bounds
    steps = np.arange(16 * SAMPLES if board.shape is not None else 2 * SAMPLES)[:, None]
    unit = (random.random(2) + steps / [_PLASTIC, _PLASTIC**2]) % 1
    points = as_complex([left, bottom] + unit * [right - left, top - bottom])
    points = points[board.holds(points)][:SAMPLES]
    if len(points) == SAMPLES:
        return points
    import shapely  # The board fills little of its box, so its triangles are sampled.

    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(board.shape))
    ends = np.cumsum(shapely.area(triangles))
    places = (random.random() + np.arange(SAMPLES) * 0.618033988749895) % 1
    corners = as_complex(shapely.get_coordinates(triangles)).reshape(-1, 4)[:, :3]
    weights = random.dirichlet([1, 1, 1], SAMPLES)
    chosen = corners[np.searchsorted(ends, places * ends[-1])]
    return np.asarray(chosen[:, 0] + ((chosen - chosen[:, :1]) * weights).sum(axis=1))
