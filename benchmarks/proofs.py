"""What a proof costs to write, to keep and to check, beside the search in the same run.

Every row of the README's table is here. Blotto and market have more rows in their own scripts.
"""

import json
from functools import partial
from unittest import mock

import numpy as np

import outplay
from benchmarks.blotto import contest
from benchmarks.harness import Row, best_of, case, main, peak_memory, seconds, timed
from benchmarks.market import sobolev
from benchmarks.voronoi import scattered
from outplay import blotto, grid, guess, market, tournament, voronoi
from outplay.voronoi._best_response.proof import Tree

DISC = voronoi.as_board("disc")
REPLAYS, SOLVES_AGAIN = 3, 10


def row(what, search, times, warm_up=None, proved=True):
    """Search, save, and check the saved bytes. The check may take so many `times` the search."""
    outplay.verify((warm_up or search)())
    took, found = timed(search)
    saved = outplay.Source("saved.json", found.to_bytes(".json"))
    checking, verdict = timed(lambda: outplay.verify(saved))
    assert verdict.valid, verdict.failed
    said = verdict.summary.partition(". Missing")[0].rstrip(".").lower()
    size = len(found.to_bytes(".json")) / 1e6
    return Row(
        f"checking {what}",
        f"{times} times the search, or 2 s",
        f"{said}, in {seconds(checking)}; file {size:.2g} MB; peak {peak_memory():,.0f} MB",
        verdict.proved == proved and checking <= max(times * took, 2),
        f"the search: {seconds(took)}",
    )


@case
def writing_a_reply(setting):
    """The baseline is the same search with no record of its boxes, and nothing saved."""
    sites = scattered(DISC, 30 if setting.quick else 1000)
    ours = best_of(lambda: voronoi.reply(sites).to_bytes(".json"))
    with mock.patch.object(Tree, "split", lambda *_: 0):
        bare = best_of(lambda: voronoi.reply(sites))
    yield Row(
        f"Voronoi reply to {len(sites):,} sites, saved with its proof",
        "a fifth more time",
        f"{seconds(ours)} ({ours / bare - 1:+.0%})",
        ours <= 1.2 * bare,
        f"with no proof and no file: {seconds(bare)}",
    )


@case
def replies(setting):
    small = partial(voronoi.reply, scattered(DISC, 30))
    for count in (10,) if setting.quick else (10, 1000, 10_000):
        search = partial(voronoi.reply, scattered(DISC, count))
        yield row(f"a Voronoi reply to {count:,} sites", search, REPLAYS, small)
    outline = (setting.data / "location" / "outlines" / "wisconsin.geojson").read_text()
    board = voronoi.as_board(json.loads(outline))
    search = partial(voronoi.reply, scattered(board, 20), board)
    yield row("a Voronoi reply to 20 sites on Wisconsin", search, REPLAYS)


def conspirators(count, **options):
    search = partial(voronoi.solve, count + 1, conspire=True, **options)
    return row(f"{count} conspirators", search, REPLAYS, partial(voronoi.solve, 3, conspire=True))


@case
def voronoi_play(setting):
    yield conspirators(2 if setting.quick else 4)
    small = partial(voronoi.solve, 3, resolution=3)
    count, across = (12, 4) if setting.quick else (100, 13)
    search = partial(voronoi.solve, 4, candidates=scattered(DISC, count))
    yield row(f"4 selfish players on {count} random candidates", search, SOLVES_AGAIN, small)
    search = partial(voronoi.solve, 4, resolution=across)
    yield row(f"4 selfish players on a lattice {across} across", search, SOLVES_AGAIN, small)


def schedule(players, games, fixed=False):
    search = partial(tournament.solve, players, games, fixed=fixed, time_limit=200)
    what = f"the best {'fixed list' if fixed else 'tournament'}, {players} players, {games} games"
    return row(what, search, SOLVES_AGAIN, partial(tournament.solve, 4, 4, fixed=fixed))


@case
def tournaments(setting):
    yield schedule(*(5, 5) if setting.quick else (10, 10))
    yield schedule(*(5, 5) if setting.quick else (6, 8), fixed=True)
    search = partial(tournament.compare, 16, 60, trials=20 if setting.quick else None)
    small = partial(tournament.compare, 16, 60, trials=1)
    yield row("formats simulated for 16 players, 60 games", search, REPLAYS, small, proved=False)


@case
def grids(setting):
    small, side = partial(grid.count, 4, symmetry=True), 5 if setting.quick else 6
    search = partial(grid.count, side, 3, symmetry=True)
    yield row(f"the count of {side}×{side} by 3×3, with symmetry", search, SOLVES_AGAIN, small)
    side = 300 if setting.quick else 5796
    search, small = partial(grid.make, side, 5), partial(grid.make, 100, 5)
    yield row(f"a {side}×{side} pattern", search, REPLAYS, small)


@case
def guesses(setting):
    said = np.random.default_rng(0).integers(101, size=1000 if setting.quick else 10**6).tolist()
    search, small = partial(guess.score, said), partial(guess.score, said[:9])
    yield row(f"{len(said):,} guesses scored", search, REPLAYS, small)
    for players in (4, 30):
        search = partial(guess.reply, said[:300], players, step=1)
        yield row(f"the best guess among {players} players", search, SOLVES_AGAIN)


@case
def blotto_reply(setting):
    field = contest(setting, 3)
    search, small = partial(blotto.reply, field), partial(blotto.reply, field[:100])
    yield row(f"the best Blotto entry against {len(field):,}", search, REPLAYS, small)


@case(long=True)
def eight_players(setting):
    yield schedule(*(8, 12) if setting.long_seconds >= 120 else (8, 8))


@case(long=True)
def five_conspirators(setting):
    yield conspirators(2 if setting.quick else 5, time_limit=setting.long_seconds)


@case(long=True)
def leader(setting):
    sites = 2 if setting.quick else 10
    solve = partial(market.solve, None, distances=sobolev(setting, 1))
    search = partial(solve, open=sites, answer=sites, time_limit=setting.long_seconds)
    small = partial(solve, open=3, answer=3)
    yield row(f"a market's leader, {sites} against {sites}", search, REPLAYS, small)


if __name__ == "__main__":
    main()
