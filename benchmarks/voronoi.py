"""The Voronoi game: shares beside Shapely, proved replies, conspiracies and selfish play."""

import json
import math
import statistics

import msgspec
import numpy as np
import shapely

from benchmarks.harness import Row, best_of, case, main, peak_memory, seconds, timed, version
from outplay import voronoi
from outplay.core.search import Search
from outplay.voronoi._check.proof import Proof, find_fault
from outplay.voronoi._geometry.shares import newcomer_shares

DISC = voronoi.as_board("disc")


def scattered(board, count, seed=0):
    """Sites drawn evenly from a board, in the user's coordinates."""
    left, bottom, right, top = board.bounds
    x, y = np.random.default_rng(seed).random((2, 4 * count + 50))
    points = left + (right - left) * x + 1j * (bottom + (top - bottom) * y)
    return board.from_plane(points[board.holds(points)][:count])


def shapely_areas(sites, outline, wanted=slice(None)):
    frame = shapely.box(*outline.bounds)
    cells = shapely.voronoi_polygons(shapely.multipoints(sites), extend_to=frame, ordered=True)
    return shapely.area(shapely.intersection(shapely.get_parts(cells)[wanted], outline))


@case
def one_share(setting):
    """A fourth site at random places, in one compiled loop, as the heat map and searches do."""
    rivals, points = scattered(DISC, 3, seed=1), scattered(DISC, 1000 if setting.quick else 10**6)
    circle, few = shapely.Point(0, 0).buffer(1, quad_segs=256), points[:500]
    plane = DISC.to_plane(rivals), DISC.to_plane(points)
    ours = best_of(lambda: newcomer_shares(DISC, *plane)) / len(points)
    theirs = best_of(lambda: [shapely_areas([p, *rivals], circle, 0) for p in few], 3) / len(few)
    yield Row(
        "one share, 4 sites on the disc (in a compiled loop)",
        "1,000 times faster than Shapely",
        f"{seconds(ours)}, {theirs / ours:,.0f} times faster",
        theirs / ours >= 1000,
        f"{version('Shapely')}, 1,024-sided disc: {seconds(theirs)}",
    )
    call = best_of(lambda: voronoi.score([points[0], *rivals]), 200)
    yield Row("one call of `score` from Python, 4 sites on the disc", "", seconds(call))


@case
def many_shares(setting):
    square, count = voronoi.as_board("square"), 1000 if setting.quick else 100_000
    sites, outline = scattered(square, count), shapely.box(0, 0, 1, 1)
    ours = best_of(lambda: voronoi.score(sites, square), 3)
    memory = peak_memory()
    tenth = best_of(lambda: voronoi.score(sites[: count // 10], square), 3)
    theirs = min(timed(lambda: shapely_areas(sites, outline))[0] for _ in range(2))
    yield Row(
        f"all shares of {count:,} sites on the square",
        "no slower than Shapely",
        f"{seconds(ours)}, {memory:.0f} MB",
        ours <= theirs,
        f"{version('Shapely')}, cells and clipping: {seconds(theirs)}",
    )
    sites = scattered(square, 10 * count)
    tenfold, _ = timed(lambda: voronoi.score(sites, square))
    expected = 100 * math.log(10 * count) / math.log(count // 10)
    yield Row(
        f"the same for {count // 10:,} and {10 * count:,} sites",
        f"about n log n: {expected:.0f} times the time",
        f"{seconds(tenth)} and {seconds(tenfold)} ({tenfold / tenth:.0f} times), "
        f"{peak_memory():.0f} MB",
        tenfold / tenth <= 1.3 * expected,
    )


def reply_row(name, board, count, draws, target):
    voronoi.reply(scattered(board, 3), board)
    fields = [scattered(board, count, seed) for seed in range(draws)]
    runs = [timed(lambda sites=sites: voronoi.reply(sites, board)) for sites in fields]
    times, proved = [run[0] for run in runs], all(run[1].status == "optimal" for run in runs)
    middle = statistics.median(times)
    return Row(
        f"proved reply on {name}, {count:,} random sites",
        seconds(target) if target else "",
        f"{seconds(middle)} (median of {draws}; slowest {seconds(max(times))}), "
        f"{peak_memory():.0f} MB" + ("" if proved else ", not all proved"),
        (proved and middle <= target) if target else None,
    )


@case
def replies(setting):
    yield reply_row("the disc", DISC, 10, 2 if setting.quick else 21, 0.02)
    if not setting.quick:
        yield reply_row("the disc", DISC, 1000, 5, 2)
        yield reply_row("the disc", DISC, 10_000, 1, None)


@case
def wisconsin(setting):
    outline = (setting.data / "location" / "outlines" / "wisconsin.geojson").read_text()
    yield reply_row("Wisconsin", voronoi.as_board(json.loads(outline)), 20, 5, 2)


def replay_proof(found, board):
    return find_fault(msgspec.convert(found.proof, Proof), board, len(found.sites), Search(None))


def conspiracy_row(name, conspirators, target, limit):
    board = voronoi.as_board(name)
    replay_proof(voronoi.solve(3, board, conspire=True), board)
    took, found = timed(
        lambda: voronoi.solve(conspirators + 1, board, conspire=True, time_limit=limit)
    )
    memory, proved = peak_memory(), found.status == "optimal"
    outcome = "proved" if proved else f"at least {found.lower:.6f}"
    replayed = ""
    if proved and found.proof["bound"] == found.lower:
        replay, (fault, _) = timed(lambda: replay_proof(found, board))
        size = len(json.dumps(found.proof)) / 1e6
        replayed = (
            f"; its proof of {size:.2g} MB {'FAILS' if fault else 'replays'} in {seconds(replay)}"
        )
        proved &= not fault
    return Row(
        f"{conspirators} conspirators on the {name}, to 1e-6",
        target,
        f"{found.value:.9f} {outcome} in {seconds(took)}, {found.boxes:,} boxes, {memory:.0f} MB"
        + replayed,
        proved if target else None,
    )


@case
def conspiracies(setting):
    yield conspiracy_row("disc", 3, "proved in 10 s", 10)
    if not setting.quick:
        yield conspiracy_row("disc", 4, "proved in 2 minutes", 120)
        yield conspiracy_row("square", 3, "", 120)


@case(long=True)
def five_conspirators(setting):
    row = conspiracy_row("disc", 5, "open: the bounds reached in 10 minutes", setting.long_seconds)
    row.met = row.met or None
    yield row


@case(long=True)
def six_conspirators(setting):
    yield conspiracy_row("disc", 6, "", setting.long_seconds)


@case(long=True)
def four_conspirators_on_the_square(setting):
    yield conspiracy_row("square", 4, "", setting.long_seconds)


def selfish_row(players, count):
    """Random candidates, so that no symmetry helps. Both tie rules are solved."""
    voronoi.solve(3, resolution=3)
    candidates = scattered(DISC, count)
    took, found = timed(lambda: voronoi.solve(players, candidates=candidates, time_limit=240))
    return Row(
        f"selfish play on the disc, {players} players on {count} random candidates",
        "2 minutes and 2 GB",
        f"{found.status} in {seconds(took)}, {peak_memory():.0f} MB",
        found.status == "optimal" and took <= 120 and peak_memory() <= 2000,
    )


@case
def four_selfish_players(setting):
    yield selfish_row(4, 25 if setting.quick else 250)


@case
def five_selfish_players(setting):
    yield selfish_row(5, 15 if setting.quick else 100)


if __name__ == "__main__":
    main()
