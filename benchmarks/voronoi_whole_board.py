"""Selfish play on the whole board: shares, audited regret, the lattice, and a move in a second."""

from functools import partial
from itertools import count, product

import numpy as np

import outplay
from benchmarks.harness import Row, case, main, seconds, timed
from outplay import voronoi
from outplay.core.search import Search
from outplay.voronoi._play import audit_line, last_regret
from outplay.voronoi._whole_board.strategy import Strategy

THREE_ON_THE_DISC = (0.36375, 0.36375, 0.2725)


def solved(players, board, limit, seed=0):
    voronoi.solve(3, board, time_limit=0.5)
    return timed(lambda: voronoi.solve(players, board, time_limit=limit, seed=seed))


def worst(regrets):
    return np.inf if None in regrets else max(regrets)


def described(took, found):
    shares = ", ".join(f"{share:.3%}" for share in found.totals)
    regrets = ", ".join(f"{100 * worst([gain]):.3f}" for gain in found.regret)
    return f"{shares}; regrets {regrets} point; {seconds(took)}"


def regret_row(players, board, name, limit, most):
    took, found = solved(players, board, limit)
    return Row(
        f"{players} selfish players on {name}",
        f"every regret under {100 * most:g} point, in {seconds(limit)}",
        described(took, found),
        bool(worst(found.regret) < most and took <= 1.01 * limit),
    )


@case
def three_on_the_disc(setting):
    voronoi.solve(3, time_limit=0.5 if setting.quick else None)  # The proof's kernels compile.
    took, found = solved(3, "disc", 1 if setting.quick else 5)
    yield Row(
        "3 selfish players on the disc",
        "within 0.03 point of 36.375%, 36.375%, 27.250%, in 5 s",
        described(took, found),
        bool(np.abs(np.subtract(found.shares, THREE_ON_THE_DISC)).max() < 3e-4 and took <= 5),
    )


@case
def three_proved(setting):
    """The time is all of `solve`: the search, the proof and the audit."""
    outplay.verify(voronoi.solve(3, time_limit=0.5 if setting.quick else None))
    took, found = solved(3, "disc", 0.5 if setting.quick else 600)
    checking, verdict = timed(partial(outplay.verify, found))
    spans = [f"{low:.3%} to {high:.3%}" for low, high in found.bounds or ()]
    size = len(found.to_bytes(".json"))
    yield Row(
        "the proof for 3 selfish players on the disc",
        "each share within 0.1 point, in 10 minutes",
        f"{', '.join(spans) or 'none'}; {seconds(took)}; file {size:,} bytes",
        bool(verdict.proved and np.ptp(found.bounds, axis=1).max() <= 1e-3),
        f"checking it: {seconds(checking)}",
    )


@case
def four_on_the_disc(setting):
    yield regret_row(4, "disc", "the disc", 1 if setting.quick else 60, 1e-3)


@case(long=True)
def four_on_the_square(setting):
    yield regret_row(
        4, "square", "the square", 1 if setting.quick else min(60, setting.long_seconds), 1e-3
    )


@case(long=True)
def five_seeds(setting):
    limit = 0.5 if setting.quick else min(60, setting.long_seconds / 10)
    for board in ("disc", "square"):
        runs = [solved(4, board, limit, seed)[1] for seed in range(5)]
        first = [found.shares[0] for found in runs]
        yield Row(
            f"4 selfish players on the {board}, five seeds of {seconds(limit)}",
            "the first player's shares agree to 0.1 point",
            f"{min(first):.3%} to {max(first):.3%}; "
            f"regret at most {100 * max(worst(found.regret) for found in runs):.3f} point",
            bool(np.ptp(first) < 1e-3),
        )


@case(long=True)
def five_on_the_disc(setting):
    yield regret_row(5, "disc", "the disc", 1 if setting.quick else setting.long_seconds, 5e-3)


@case(long=True)
def the_manuals_table(setting):
    """The rows of docs/voronoi.md, with the sites and the ties that give the reasons."""
    for players, board in product((2, 3) if setting.quick else (2, 3, 4, 5), ("disc", "square")):
        limit = setting.long_seconds / 2 if players == 5 else min(60, setting.long_seconds)
        took, found = solved(players, board, 0.5 if setting.quick else limit)
        sites = ", ".join(f"({x:.3f}, {y:.3f})" for x, y in found.sites)
        ties = "".join(
            f"; move {tie.move + 1} ties with ({tie.site[0]:.3f}, {tie.site[1]:.3f})"
            for tie in found.indifferent
        )
        yield Row(
            f"{players} selfish players on the {board}",
            "",
            described(took, found),
            beside=f"sites {sites}{ties}",
        )


@case
def three_on_wisconsin(setting):
    board = voronoi.as_board(setting.data / "location" / "outlines" / "wisconsin.geojson")
    yield regret_row(3, board, "Wisconsin", 1 if setting.quick else 60, 1e-3)


def audited(found, board):
    """The largest regret of any three-player line, by the audit that `solve` makes."""
    line = board.to_plane(found.sites)
    with Search(None) as search:
        strategy = Strategy.of(board, 3, 3, line[:0], 0)
        strategy.play_out(search, search)
        audits = audit_line(board, 3, line, [0, 1], partial(strategy.continued, search), search)
        return max(last_regret(board, line, 3, search), *(each.regret for each in audits))


@case
def beside_the_lattice(setting):
    """The lattice is the first that takes at least as long, so it never has less time."""
    board = voronoi.as_board("disc")
    voronoi.solve(3, time_limit=0.5 if setting.quick else None)
    took, found = solved(3, board, 0.5 if setting.quick else 5)
    voronoi.solve(3, resolution=5)
    for resolution in count(21, 8):
        spent, lattice = timed(partial(voronoi.solve, 3, resolution=resolution))
        if spent >= took or setting.quick:
            break
    ours, theirs = audited(found, board), audited(lattice, board)
    yield Row(
        "3 selfish players on the disc, beside the lattice",
        "a tenth of its regret",
        f"regret {100 * ours:.4f} point in {seconds(took)}",
        ours <= theirs / 10,
        f"lattice {resolution} across: {100 * theirs:.3f} point in {seconds(spent)}",
    )


@case
def next_move(setting):
    """One player thinks; the others take the proved best reply to the position as it stands."""
    players, rounds, sites, slowest = (3, 2, [], 0.0) if setting.quick else (8, 3, [], 0.0)
    voronoi.solve(3, time_limit=0.5)
    for move in range(players * rounds):
        if move % players == 1:
            took, found = timed(partial(voronoi.next_move, players, rounds=rounds, sites=sites))
            slowest = max(slowest, took)
        else:
            owners = np.arange(move) % players
            found = voronoi.reply(
                sites,
                owners=owners,
                owner=move % players if move >= players else None,
                tolerance=1e-4,
            )
        sites.append(found.site)
    share = sum(voronoi.score(sites).shares[1::players])
    yield Row(
        f"`next_move` for the second of {players} players with {rounds} sites each, on the disc",
        "1 s a move",
        f"at most {seconds(slowest)}; it ends with {share:.1%}",
        slowest <= 1,
        f"greedy rivals: {(1 - share) / (players - 1):.1%} each",
    )


if __name__ == "__main__":
    main()
