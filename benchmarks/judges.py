"""Tournaments on real and simulated judges: calibration, success, rankings and their speed."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import kendalltau

from benchmarks import tournament_judges as judges
from benchmarks.harness import Row, best_of, case, main, peer, seconds, timed, version
from outplay.tournament import Event, rank, select

FILES = ("arena_all", "arena_dense", "light_field", "tone_mapping", "football")
WEAK = "llmfao_crowd"
EACH = (5, 25)
SPREADS = {f"spread {spread}": partial(judges.simulated, spread) for spread in (0.1, 0.3, 1, 3)}
HABITS = {
    "takes the first 2 times in 3": partial(judges.simulated, 1, takes_first=1 / 3),
    "cached": partial(judges.simulated, 1, cached=True),
}


def runs(setting, count=400):
    """All of them in the usual ten minutes; fewer in less."""
    return range(3 if setting.quick else max(round(count * min(setting.long_seconds / 600, 1)), 3))


def files(setting, names=FILES):
    paths = {name: setting.data / "pairs" / f"{name}.csv" for name in names}
    return {name: partial(judges.replayed, path) for name, path in paths.items()}


def play(judge, each, run, **options):
    """The chance that was claimed, whether the champion is the best, and whether it stopped."""
    games = each * len(judge.items)
    found = select(judge.items, judge, games, seed=run, **options)
    return found.chance, found.champion == judge.strength.argmax(), found.games < games


def calibration_rows(setting, worlds, rivals=None):
    pooled = []
    for name, world in worlds.items():
        for each in EACH:
            found = np.array([play(world(run), each, run) for run in runs(setting)])
            (claimed, right, _), what = found.mean(axis=0), f"{name}, {each} games an item"
            pooled += [] if name == WEAK else [claimed - right]
            yield Row(
                f"calibration: {what}",
                "" if name == WEAK else "claims at most 8 points too much",
                f"claims {claimed:.1%}, right {right:.1%} ({len(found)} runs)",
                met=None if name == WEAK else claimed - right <= 0.08,
            )
            if rivals:
                yield rivals(setting, world, each, what, found[:, 1])
    excess = np.mean(pooled)
    yield Row("calibration: pooled", "within 3 points", f"{100 * excess:+.1f}", abs(excess) <= 0.03)


def success_row(setting, world, each, what, ours):
    def rate(champion):
        fields = ((world(run), run) for run in runs(setting))
        return np.array([champion(judge, run) == judge.strength.argmax() for judge, run in fields])

    games = each * len(world(0).items)
    fixed = rate(lambda j, run: select(j.items, j, games, model="bradley-terry", seed=run).champion)
    halving = rate(lambda judge, _: judges.sequential_halving(judge, games)).mean()
    random = rate(lambda judge, _: judges.random_pairs(judge, games).argmax()).mean()
    noise = np.std(ours - fixed) / np.sqrt(len(ours))
    return Row(
        f"success: {what}",
        "as bradley-terry, within 2 standard errors; ahead of the others",
        f"{ours.mean():.1%}",
        met=ours.mean() >= fixed.mean() - 2 * noise and ours.mean() > max(halving, random),
        beside=f"bradley-terry {fixed.mean():.1%} (± {noise:.1%} on the difference), sequential "
        f"halving {halving:.1%}, random pairs with {version('choix')} {random:.1%}",
    )


@case(long=True)
def real_votes(setting):
    peer("choix")
    yield from calibration_rows(setting, files(setting, (*FILES, WEAK)), success_row)


@case(long=True)
def simulated_judges(setting):
    yield from calibration_rows(setting, SPREADS | HABITS)


@case(long=True)
def stopping(setting):
    for kind, worlds in (("real votes", files(setting)), ("simulated judges", SPREADS | HABITS)):
        found = [
            play(world(run), 25, run, confidence=0.95)
            for world in worlds.values()
            for run in runs(setting)
        ]
        right = [right for _, right, stopped in found if stopped]
        yield Row(
            f"confidence 0.95, up to 25 games an item, {kind}",
            "right in 93% of the runs that stop",
            f"{sum(right):,} of {len(right):,} ({sum(right) / max(len(right), 1):.1%})",
            met=sum(right) >= 0.93 * len(right),
            beside=f"{len(found):,} runs",
        )
    stops = [play(judges.simulated(0, run), 100, run, confidence=0.95)[2] for run in runs(setting)]
    yield Row(
        "confidence 0.95 among equal items, up to 100 games an item",
        "at most 1 run in 10 stops",
        f"{sum(stops)} of {len(stops)}",
        met=np.mean(stops) <= 0.1,
    )


@case(long=True)
def whole_order(setting):
    peer("choix")

    def tau(world, scores):
        fields = ((world(run), run) for run in runs(setting))
        return np.nanmean([kendalltau(scores(j, run), j.strength)[0] for j, run in fields])

    def ours(games, judge, run):
        ranking = select(judge.items, judge, games, top="all", seed=run).ranking
        return [row.score for row in sorted(ranking, key=lambda row: row.item)]

    for name, world in files(setting, (*FILES, WEAK)).items():
        for each in EACH:
            games = each * len(world(0).items)
            theirs = tau(world, lambda judge, _, games=games: judges.random_pairs(judge, games))
            for budget in (games, games * 2 // 3) if name == "light_field" else (games,):
                found = tau(world, partial(ours, budget))
                yield Row(
                    f"whole order: {name}, {budget} games",
                    "Kendall's τ as high as random pairs'",
                    f"{found:.3f} ({len(runs(setting))} runs)",
                    met=found >= theirs,
                    beside=f"{games} random pairs with {version('choix')}: {theirs:.3f}",
                )


@case
def rank_beside_choix(setting):
    choix = peer("choix")
    for name in (*FILES, WEAK):
        path = setting.data / "pairs" / f"{name}.csv"
        names, (a, b), (won, lost, _) = judges.votes(path)
        wins = np.zeros((len(names), len(names)))
        wins[a, b], wins[b, a] = won, lost
        theirs = choix.ilsr_pairwise_dense(wins, alpha=1e-6, max_iter=1000)
        rows = sorted(rank(path).ranking, key=lambda row: row.item)
        ours, low, high = np.array([(row.score, row.low, row.high) for row in rows]).T
        agreement, inside = np.corrcoef(ours, theirs)[0, 1], (low < theirs) & (theirs < high)
        yield Row(
            f"rank: {name}",
            f"agrees with {version('choix')} on the decided games",
            f"correlation {agreement:.4f}; {inside.sum()} of {len(rows)} in our intervals",
            met=agreement > 0.98,
        )


@case
def rank_coverage(setting):
    for name, world in (SPREADS | HABITS).items():
        covered = []
        for run in runs(setting, 200):
            judge = world(run)
            games = (EACH[run % 2]) * len(judge.items)
            a, b = np.array([judge.random.permutation(judge.items)[:2] for _ in range(games)]).T
            verdicts = ["a" if judge(*pair) else "b" for pair in zip(a, b, strict=True)]
            truth = judge.strength - judge.strength.mean()
            ranking = rank({"a": a, "b": b, "winner": verdicts}).ranking
            covered += [row.low <= truth[int(row.item)] <= row.high for row in ranking]
        if name in SPREADS or name == "cached":  # The other's strengths are on another scale.
            share = np.mean(covered)
            yield Row(f"rank's 95% intervals: {name}", "cover 90%", f"{share:.1%}", share >= 0.9)


@case
def rank_arena(setting):
    evalica, pandas = peer("evalica"), peer("pandas")
    path = setting.data / "pairs" / ("football.csv" if setting.quick else "arena_all.csv")
    (names, (a, b), counts), random = judges.votes(path), np.random.default_rng(0)
    outcome, pair = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(a))
    swap, order = random.random(len(pair)) < 0.5, random.permutation(len(pair))
    names, words = np.array(names, object), np.array(["model_a", "model_b", "tie"], object)
    frame = pandas.DataFrame(
        {
            "model_a": names[np.where(swap, b[pair], a[pair])][order],
            "model_b": names[np.where(swap, a[pair], b[pair])][order],
            "winner": words[np.where(swap & (outcome < 2), 1 - outcome, outcome)][order],
        }
    )
    sides = (evalica.Winner.X, evalica.Winner.Y, evalica.Winner.Draw)
    winners, resamples = frame["winner"].map(dict(zip(words, sides, strict=True))), 5
    theirs, _ = timed(
        lambda: evalica.bootstrap(
            evalica.bradley_terry,
            frame["model_a"],
            frame["model_b"],
            winners,
            n_resamples=resamples,
            bootstrap_method="percentile",
        )
    )
    beside = f"{version('evalica')}: {seconds(theirs)} for {resamples} of its usual 1,000 resamples"
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(rows := Path(folder) / "votes.csv", index=False)
        for what, given in (("counts", path), ("a DataFrame", frame), ("a CSV row each", rows)):
            ours = best_of(partial(rank, given), 2)
            yield Row(
                f"rank {len(frame):,} votes, as {what}", "1 s", seconds(ours), ours < 1, beside
            )


@case
def choosing(setting):
    """The mean takes in the fresh fits, which come at most 256 games apart."""
    select(range(4), lambda a, b: a > b, 20)
    for items, limit in ((16, 0.02),) if setting.quick else ((16, 0.02), (128, 0.2)):
        for top in (1, "all"):
            judge, event = judges.simulated(1, 0, items=items), Event(range(items), 6000, top=top)
            spent = []
            for _ in range(320 if setting.quick else 5300):
                took, [(a, b)] = timed(event.ask)
                spent.append(took)
                event.tell(*((a, b) if judge(a, b) else (b, a)), first=a)
            early, late = np.mean(spent[20:80]), np.mean(spent[-512:])
            yield Row(
                f"choosing a game, {items} items, top {top}",
                f"{seconds(limit)}; no slower at game 5,000 than at 50",
                f"{seconds(early)} near game 50, {seconds(late)} near 5,000",
                met=max(spent) < limit and late < 1.2 * early,
                beside=f"slowest {seconds(max(spent))}; with all chances and intervals "
                f"{seconds(timed(event.standing)[0])}",
            )


if __name__ == "__main__":
    main()
