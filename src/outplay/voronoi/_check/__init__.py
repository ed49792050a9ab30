"""`outplay check` for the Voronoi game. It shares only the board with the searches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError
from outplay.core.result import Claims, Verdict
from outplay.files.node import Node
from outplay.voronoi._check.area import cell_share, region_of
from outplay.voronoi._check.proof import find_fault
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.limits import CANDIDATES, CONSPIRATORS, MOVES, SITES
from outplay.voronoi._model.points import Points
from outplay.voronoi._model.rules import as_board

_AGREE = 1e-10
_LIMIT_AGREES = 1e-8  # A direction in degrees is not exactly the one on the map.
_TIED = 2e-7
_FEW = 24


class _Measure:
    """Shares of one board, by the checker's own areas."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.region = region_of(board, _FEW + 1)

    def cell(self, site: complex, others: Points, facing: complex = 0j) -> float:
        if len(others) + 9 > len(self.region.planes):
            room = len(others) + 1
            self.region = self.region._replace(
                planes=np.zeros((room + 8, 3)), cuts=np.zeros(2 * room + 32)
            )
        return cell_share(self.region, site, others[np.argsort(abs(others - site))], facing)

    def shares(self, sites: Points) -> Floats:
        """Every site's share. Cells cut by near sites only are exact once they add up to 1."""
        places, place, sharing = np.unique(sites, return_inverse=True, return_counts=True)
        if len(places) <= _FEW:
            return np.asarray((np.array([self.cell(p, places) for p in places]) / sharing)[place])
        for neighbours in _neighbours(np.column_stack([places.real, places.imag])):
            pairs = zip(places, neighbours, strict=True)
            cells = np.array([self.cell(site, places[near]) for site, near in pairs])
            if cells.sum() <= 1:
                break
        return np.asarray((cells / sharing)[place])

    def sites(self, node: Node, claims: Claims, what: str) -> Points | None:
        """The points in `node`, or None if one is off the board."""
        rows = node.array((None, 2))
        SITES.enforce(len(rows), place=node.place)
        on_board = claims.test(self.board.admits(rows).all(), f"{what} on the board")
        return self.board.to_plane(rows) if on_board else None


def _neighbours(rows: Floats) -> Iterator[Iterable[Any]]:
    """Guesses at the neighbours of every site: Delaunay's, then ever more of the nearest."""
    from scipy.spatial import Delaunay, KDTree

    starts, joined = Delaunay(rows - rows[0], qhull_options="QJ").vertex_neighbor_vertices
    tree, near = KDTree(rows), _FEW
    guessed = np.split(joined, starts[1:-1])
    yield guessed
    while near < 3 * len(rows):
        count = min(near, len(rows))
        yield (
            np.append(some, tree.query(row, count)[1])
            for some, row in zip(guessed, rows, strict=True)
        )
        near *= 3


def verify(document: Node) -> Verdict:
    """Recompute a file saved by `voronoi score`, `reply` or `solve`."""
    kind = document["command"].text("voronoi score", "voronoi reply", "voronoi solve")
    problem, claims = document["problem"], Claims()
    try:
        board = as_board(problem["board"].value, planar=problem.get("planar", False).flag())
    except InputError as error:
        problem.fail(str(error))
    checks = {"voronoi score": _score, "voronoi reply": _reply, "voronoi solve": _play}
    conspiring = kind == "voronoi solve" and problem.get("conspire", False).flag()
    (_conspiracy if conspiring else checks[kind])(document, _Measure(board), claims)
    return claims.verdict()


def _test_shares(saved: Floats, true: Floats, what: str, claims: Claims) -> None:
    worst = int(np.abs(saved - true).argmax())
    found = f"number {worst} is {true[worst]:.12g}, not {saved[worst]:.12g}"
    claims.test(abs(saved[worst] - true[worst]) <= _AGREE, f"{what} are as stated", found)


def _owners(holder: Node, count: int) -> list[str]:
    return [owner.text() for owner in holder["owners"].items(count)] if "owners" in holder else []


def _score(document: Node, measure: _Measure, claims: Claims) -> None:
    sites = measure.sites(document["sites"], claims, "the sites are")
    if sites is None or not claims.test(len(sites), "there are sites"):
        return
    shares = measure.shares(sites)
    _test_shares(document["shares"].array((len(sites),)), shares, "the shares", claims)
    totals: Counter[str] = Counter()
    for owner, share in zip(_owners(document, len(sites)), shares, strict=False):
        totals[owner] += share
    if totals:
        saved = np.array([document["totals"][owner].number() for owner in totals])
        _test_shares(saved, np.array(list(totals.values())), "the owners' totals", claims)


def _spot_shares(
    spot: Node, sites: Points, own: Sequence[bool], measure: _Measure
) -> tuple[float, float] | None:
    """What a reply's real point takes, and what it stands for. None if it is not allowed."""
    board, row, mine = measure.board, spot["site"].array((2,)), np.array(own, bool)
    if not board.admits(row[None])[0]:
        return None
    everyone = np.append(sites, board.to_plane(row))
    real = sum(
        measure.cell(site, everyone) / (everyone == site).sum()
        for site in everyone[np.append(mine, True)]
    )
    if spot["attained"].flag():
        return real, real
    rival = sites[spot["beside"].whole(0, len(sites) - 1)]
    facing = complex(*spot["direction"].array((2,)))
    if not 0.5 < abs(facing) < 2:
        return None
    if board.projection is not None:
        middle, step = board.from_plane(rival)[0], 1e-5 * np.array([facing.real, facing.imag])
        facing = complex(np.diff(board.to_plane([middle - step, middle + step]))[0])
    held = sum(measure.cell(site, sites) / (sites == site).sum() for site in sites[mine])
    limit = held + measure.cell(rival, sites, facing) * (1 - mine[sites == rival].mean())
    return real, limit


def _test_bounds(document: Node, claims: Claims) -> None:
    lower, value, upper = (document[key].number() for key in ("lower", "value", "upper"))
    claims.test(lower <= value <= upper, "the value lies between the bounds")
    if document["status"].text("optimal", "bounded") == "optimal":
        tolerance = document["problem"]["tolerance"].number(0, 1)
        claims.test(upper - lower <= tolerance * (1 + 1e-9), f"the bounds are within {tolerance:g}")


def _reply(document: Node, measure: _Measure, claims: Claims) -> None:
    problem = document["problem"]
    sites = measure.sites(problem["sites"], claims, "the rivals are")
    if sites is None:
        return
    owner = problem["owner"].text() if "owner" in problem else None
    own = [name == owner for name in _owners(problem, len(sites))] or [False] * len(sites)
    shares = _spot_shares(document, sites, own, measure)
    if not claims.test(shares, "the reply is on the board") or shares is None:
        return
    real, limit = shares
    value, close = document["value"].number(), _AGREE if real == limit else _LIMIT_AGREES
    holds = abs(real - document["share"].number()) <= _AGREE
    claims.test(holds, "the site takes the share stated", f"it takes {real:.12g}")
    claims.test(
        abs(limit - value) <= close, "the reply has the value stated", f"it has {limit:.12g}"
    )
    _test_bounds(document, claims)
    claims.skip("no other site takes more than the upper bound")


def _conspiracy(document: Node, measure: _Measure, claims: Claims) -> None:
    count = document["problem"]["players"].whole(2, CONSPIRATORS.most + 1) - 1
    sites = measure.sites(document["sites"], claims, "the conspirators are")
    if sites is None or not claims.test(len(sites) == count, f"there are {count} conspirators"):
        return
    value, lower = document["value"].number(), document["lower"].number()
    replies = document["replies"].items()
    taken = [_spot_shares(spot, sites, [False] * count, measure) for spot in replies]
    limits = [shares[1] for shares in taken if shares is not None]
    tied = all(shares and abs(np.subtract(shares, value)).max() <= _TIED for shares in taken)
    reached = limits and abs(max(limits) - value) <= _LIMIT_AGREES
    claims.test(tied and reached, "each reply listed takes the value stated")
    _test_bounds(document, claims)
    claims.skip("no reply to these conspirators takes more than the upper bound")
    if document["others"].items():
        claims.skip("the other placements do as well")
    proved = 0.0
    if "proof" in document:
        proved = document["proof"]["bound"].number(0, 1)
        fault, boxes = find_fault(document["proof"], measure.board, count)
        claim = f"every placement leaves the last player at least {proved:.10g}"
        claims.test(not fault, claim if fault else f"{claim} ({boxes:,} boxes)", fault)
    if lower > proved and document.get("proof_too_large", False).flag():
        claims.skip(f"the lower bound of {lower:.10g}, whose proof was too large to save")
    else:
        claims.test(lower <= proved, "the lower bound is the one proved")


def _play(document: Node, measure: _Measure, claims: Claims) -> None:
    problem, board = document["problem"], measure.board
    players = problem["players"].whole(1, MOVES.most)
    placed, choices = (problem[key].array((None, 2)) for key in ("sites", "candidates"))
    CANDIDATES.enforce(len(choices), place=problem.place)
    sites = measure.sites(document["sites"], claims, "the sites are")
    if sites is None:
        return
    rows = document["sites"].array((None, 2)).tolist()
    moves = [tuple(row) for row in rows[len(placed) :]]
    legal = rows[: len(placed)] == placed.tolist() and len(set(moves)) == len(moves) > 0
    legal &= set(moves) <= set(map(tuple, choices.tolist())) and board.admits(choices).all()
    legal &= len(rows) % players == 0 and len(rows) <= MOVES.most
    if not claims.test(legal, "the players take turns, each on a free candidate"):
        return
    shares = measure.shares(sites)
    totals = shares.reshape(-1, players).sum(axis=0)
    _test_shares(document["shares"].array((len(sites),)), shares, "the shares", claims)
    _test_shares(document["totals"].array((players,)), totals, "the players' totals", claims)
    if document["status"].text("optimal", "heuristic") == "optimal":
        free = (point for point in board.to_plane(choices) if point not in sites[:-1])
        best = max(
            measure.shares(np.append(sites[:-1], point))[players - 1 :: players].sum()
            for point in free
        )
        found = f"another gets {best:.12g}"
        claims.test(totals[-1] >= best - 3 * _AGREE, "the last move is the best candidate", found)
        if len(moves) > 1:
            claims.skip("the earlier moves are subgame perfect")
