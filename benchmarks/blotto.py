"""Colonel Blotto: round robins, proved replies, equilibria and forecasts."""

import multiprocessing
import subprocess
import sys
import tempfile
from functools import partial, reduce
from pathlib import Path

import numpy as np

from benchmarks import blotto_peers as peers
from benchmarks.harness import Row, best_of, case, main, peak_memory, peer, seconds, timed, version
from outplay import Source, blotto, verify
from outplay.blotto._contest.round_robin import outcomes
from outplay.blotto._equilibrium.mixed_strategy import Mix
from outplay.blotto._equilibrium.oracles import Sweeper
from outplay.blotto._sweep.prefix_sums import best_completions
from outplay.blotto.io import read_field
from outplay.core.search import Deadline

FIVE = [1, 2, 3, 4, 5]


def contest(setting, number):
    entries = read_field(setting.data / "blotto" / f"round-{number}.csv").deployments
    return entries[:40] if setting.quick else entries


def made_up(entries):
    random = np.random.default_rng(0)
    return random.multinomial(100, random.dirichlet(np.arange(1, 11) / 5, entries))


def warm_up():
    blotto.score(made_up(3))
    blotto.reply(made_up(100), time_limit=1)
    blotto.solve(6, FIVE[:3])
    blotto.solve(6, FIVE[:3], objective="wins")
    blotto.solve(14, range(1, 8), objective="wins", time_limit=1)
    verify(blotto.reply(made_up(100)))


def bounds(found):
    if found.status == "optimal":
        return f"{float(found.value):,g} proved"
    return f"{float(found.value):,g}, at most {float(found.upper):,g}"


@case
def round_robin(setting):
    field = contest(setting, 3)
    ours = best_of(lambda: blotto.score(field).winner)
    theirs = best_of(lambda: peers.broadcast_round_robin(field, np.arange(1, 11)))
    yield Row(
        "round robin of contest 3",
        "20 times the NumPy broadcast",
        f"{seconds(ours)}, {theirs / ours:.0f} times",
        theirs >= 20 * ours,
        f"NumPy broadcast: {seconds(theirs)}",
    )
    standings = blotto.score(field)
    taken = best_of(lambda: standings.challenge([10] * 10))
    yield Row("a challenger's rank in contest 3", "", seconds(taken))


@case
def large_round_robin(setting):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "field.csv"
        command = [sys.executable, "-m", "outplay", "blotto", "score", path, "--json"]
        for entries in (10, 100) if setting.quick else (10, 10_000, 100_000):
            np.savetxt(path, made_up(entries), "%d", ",")
            taken, _ = timed(lambda: subprocess.run(command, check=True, capture_output=True))
            memory, judged = peak_memory(children=True), entries == 100_000
            if entries > 10:  # The first run may compile.
                yield Row(
                    f"`score --json` on {entries:,} entries, the whole command",
                    "20 s, 500 MB" * judged,
                    f"{seconds(taken)}, {memory:.0f} MB",
                    (taken <= 20 and memory <= 500) if judged else None,
                )


@case
def replies(setting):
    warm_up()
    runs = []
    for number in (1, 2, 3, 4):
        field = contest(setting, number)
        taken, found = timed(lambda field=field: blotto.reply(field, time_limit=120))
        runs.append((number, field, taken, found, blotto.reply(field, time_limit=1).value))
    memory = peak_memory()
    for number, field, taken, found, early in runs:
        game = field, np.arange(1, 11), 100, taken
        evolved, (value, bound) = peers.genetic_algorithm(*game), peers.integer_program(*game)
        yield Row(
            f"best reply to contest {number}",
            "20 s, 1 GB; its value within 1 s",
            f"{bounds(found)} in {seconds(taken)}, {memory:.0f} MB; {float(early):,g} within 1 s",
            found.status == "optimal" and taken <= 20 and memory <= 1000 and early == found.value,
            f"in the same time, a genetic algorithm: {evolved:,g}, no bound; the integer program "
            f"on HiGHS ({version('highspy')}): {value:,g}, at most {bound:,g}",
        )


def proof_row(what, search):
    taken, found = timed(search)
    writing, saved = timed(lambda: found.to_bytes(".json"))
    checking, verdict = timed(lambda: verify(Source(what, saved), time_limit=None))
    return Row(
        f"proof of {what}",
        "written in a fifth of the search's time; checked in 3 times, or 2 s; 5 MB",
        f"written in {seconds(writing)}; {'proved' if verdict.proved else 'not proved'} in "
        f"{seconds(checking)}; {len(saved) / 1e6:.2f} MB",
        verdict.proved
        and writing <= taken / 5
        and checking <= max(3 * taken, 2)
        and len(saved) <= 5e6,
        f"the search, which keeps the tree as it goes: {seconds(taken)}",
    )


@case
def proofs(setting):
    warm_up()
    for number in (1, 2, 3, 4):
        field = contest(setting, number)
        yield proof_row(f"the best reply to contest {number}", partial(blotto.reply, field))
    yield proof_row("the 10 best replies to contest 4", partial(blotto.reply, field, top=10))
    soldiers = 6 if setting.quick else 20
    wins = partial(blotto.solve, soldiers, FIVE, objective="wins")
    yield proof_row(f"the `wins` equilibrium, {soldiers} soldiers, 5 castles", wins)
    points = partial(blotto.solve, 6 * soldiers, against=5 * soldiers)
    yield proof_row(f"the `points` equilibrium, {6 * soldiers} against {5 * soldiers}", points)


@case
def reply_to_a_large_field(setting):
    warm_up()
    field = np.concatenate([contest(setting, number) for number in (1, 2, 3, 4)])
    random, each = np.random.default_rng(0), np.arange(3 * len(field))
    field = np.tile(field, (3, 1))
    giver, taker = field.argmax(axis=1), random.integers(10, size=len(field))
    field[each, giver] -= 1
    field[each, taker] += 1
    taken, found = timed(lambda: blotto.reply(field, time_limit=1 if setting.quick else 30))
    yield Row(
        f"best reply to {len(field):,} entries (three variants of each of contests 1 to 4)",
        "",
        f"{bounds(found)} in {seconds(taken)}, {peak_memory():.0f} MB",
    )


@case(long=True)
def thirteen_castles(setting):
    warm_up()
    field = contest(setting, 5)
    taken, found = timed(lambda: blotto.reply(field, time_limit=setting.long_seconds))
    yield Row(
        "best reply to contest 5 (13 castles)",
        "10 minutes, or its bounds",
        f"{bounds(found)} in {seconds(taken)}, {peak_memory():.0f} MB",
        found.status == "optimal" or None,
    )
    saved = found.to_bytes(".json")
    allowed = max(setting.long_seconds - taken, 1)
    checking, verdict = timed(lambda: verify(Source("contest 5", saved), time_limit=allowed))
    outcome = "proved" if verdict.proved else "not proved"
    yield Row("its proof", "", f"{outcome} in {seconds(checking)}; {len(saved) / 1e6:.1f} MB")


@case
def points_equilibrium(setting):
    warm_up()
    for armies in [(12, 10)] if setting.quick else [(100, 100), (120, 100), (1000, 1000)]:
        taken, found = timed(lambda a=armies: blotto.solve(a[0], against=a[1], time_limit=20))
        judged = armies[1] == 100
        yield Row(
            f"`points` equilibrium, {armies[0]:,} against {armies[1]:,}, 10 castles",
            "5 s, and no reply gains 1e-7" * judged,
            f"{seconds(taken)}, {peak_memory():.0f} MB; no reply gains {found.reply_gain:.1e}",
            (taken <= 5 and found.reply_gain <= 1e-7) if judged else None,
        )


@case(long=True)
def points_beside_nashpy(setting):
    peer("nashpy")
    warm_up()
    allowed, largest = 60, None
    for soldiers in [4] if setting.quick else range(10, 19):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            try:
                size, theirs = pool.apply_async(peers.nashpy_seconds, (soldiers, FIVE)).get(70)
            except multiprocessing.TimeoutError:
                break
        if theirs > allowed:
            break
        largest = soldiers, size, theirs
    soldiers, size, theirs = largest
    ours = best_of(lambda: blotto.solve(soldiers, FIVE))
    yield Row(
        f"`points` equilibrium, 5 castles and {soldiers} soldiers, the most that Nashpy solves "
        f"in {allowed} s",
        "1,000 times faster",
        f"{seconds(ours)}, {theirs / ours:,.0f} times",
        theirs >= 1000 * ours,
        f"{version('nashpy')}, `linear_program` on {size:,} × {size:,}: {seconds(theirs)}",
    )


@case
def wins_equilibrium(setting):
    warm_up()
    soldiers = 6 if setting.quick else 20
    taken, found = timed(lambda: blotto.solve(soldiers, FIVE, objective="wins"))
    yield Row(
        f"`wins` equilibrium, {soldiers} soldiers, 5 castles",
        "exact in 10 s",
        f"{found.status} in {seconds(taken)}; no reply gains {found.reply_gain:.1e}",
        found.status == "optimal" and taken <= 10,
    )


@case(long=True)
def large_wins_equilibrium(setting):
    warm_up()
    taken, found = timed(lambda: blotto.solve(objective="wins", time_limit=setting.long_seconds))
    yield Row(
        "`wins` equilibrium, 100 soldiers, 10 castles",
        "no reply gains more than 0.10, proved, in 10 minutes",
        f"in {seconds(taken)}, {peak_memory():.0f} MB: the best reply found gains "
        f"{found.reply_gain_found:.3f}, and the proved bound is {found.reply_gain:.3f}",
        found.reply_gain <= 0.10 if setting.long_seconds <= 600 else None,
    )


@case
def sweep(setting):
    warm_up()
    found = blotto.solve(objective="wins", time_limit=1 if setting.quick else 15)
    sent = np.array([play.deployment for play in found.strategy])
    chances = np.array([play.probability for play in found.strategy])
    swept = Sweeper.of(Mix(sent, chances), range(1, 11), 100)
    layout = swept.sweep._layout
    starts = np.random.default_rng(0).integers(layout.sizes[:5], size=(20, 5)).astype(np.int16)
    armies = 100 - starts.sum(axis=1)
    ours = best_of(lambda: best_completions((layout, starts, armies), Deadline()), 3)
    ways = reduce(np.convolve, (np.ones(size) for size in layout.sizes[5:]))
    each = ours / sum(ways[army] for army in armies if army < len(ways))
    some = np.ascontiguousarray(sent[:200])
    theirs = best_of(lambda: outcomes(some, swept.mix.deployments, range(1, 11)), 3) / len(some)
    yield Row(
        f"the sweep, for each reply to a mix of {len(swept.mix.chances):,}, on one core",
        "",
        seconds(each),
        beside=f"playing its matches in the round robin's kernel: {seconds(theirs)}",
    )


@case
def forecasts(setting):
    fields = [contest(setting, number) for number in (1, 2, 3, 4)]
    draws = blotto.solve().sample(201, seed=0)
    for test in blotto.forecast(fields).backtests:
        past, standings = fields[: test.contest - 1], blotto.score(fields[test.contest - 1])
        winner = standings.challenge(blotto.score(past[-1]).winner.deployment)
        plain = standings.challenge(blotto.reply(np.concatenate(past), time_limit=4).deployment)
        drawn = np.median([standings.challenge(draw).rank for draw in draws])
        yield Row(
            f"forecast for contest {test.contest} ({test.entries:,} entries)",
            "",
            f"rank {test.rank}, {test.share:.1%} of games won",
            beside=f"the last winner: rank {winner.rank}; the best reply to all earlier entries: "
            f"{plain.rank}; a draw from the `points` equilibrium: {drawn:.0f} (median)",
        )


if __name__ == "__main__":
    main()
