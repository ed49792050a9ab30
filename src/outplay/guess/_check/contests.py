"""Checks on saved scores, simulations and replies."""

import math
import random
import statistics
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations_with_replacement

from outplay.core.result import Claims
from outplay.files.node import Node
from outplay.guess._check.rules import Game, agrees, all_agree, mean_of, share

_COUNTED_CASES = 4_000_000
_SAMPLED_DRAWS = 2_000_000
_MOST_TRIALS, _LEAST_TRIALS = 100_000, 200


def check_score(document: Node, claims: Claims) -> None:
    problem = document["problem"]
    game, by_median = Game.of(problem), problem["average"].text("mean", "median") == "median"
    given = problem["groups"].items()
    figures, outcomes, entries = [], [], 0
    all_winning: list[Fraction] = []
    all_winners: list[int] = []
    for inputs, contest in zip(given, document["groups"].items(len(given)), strict=True):
        guesses = game.numbers(inputs["guesses"])
        rows = inputs["rows"].array((len(guesses),), whole=True).tolist()
        mean, median = mean_of(guesses), statistics.median(sorted(guesses, key=float))
        target = game.factor * (median if by_median else mean)
        winning = _nearest(guesses, target)
        winners = [row for row, guess in zip(rows, guesses, strict=True) if guess in winning]
        for node in [contest, document] if len(given) == 1 else [contest]:
            figures += [agrees(node["mean"], mean), agrees(node["median"], median)]
            figures += [agrees(node["target"], target), node["entries"].value == len(guesses)]
            figures.append(node["exact_target"].value == str(target))
        outcomes += [all_agree(contest["winning"], winning), contest["winners"].value == winners]
        outcomes.append(contest["exact_winning"].value == list(map(str, winning)))
        entries += len(guesses)
        all_winning += winning
        all_winners += winners
    outcomes += [all_agree(document["winning"], all_winning)]
    outcomes += [document["winners"].value == all_winners]
    figures.append(document["entries"].value == entries)
    claims.test(all(figures), "the entries, mean, median and target follow from the guesses")
    claims.test(all(outcomes), "the winners are just those nearest to the target")


def _nearest(guesses: Sequence[Fraction], target: Fraction) -> list[Fraction]:
    different = set(guesses)
    sides = [guess for guess in different if guess <= target], [g for g in different if g > target]
    near = [pick(side) for pick, side in zip((max, min), sides, strict=True) if side]
    return [g for g in near if abs(g - target) == min(abs(other - target) for other in near)]


def check_simulation(document: Node, claims: Claims) -> None:
    game, by_level = Game.of(document["problem"]), "levels" in document
    contests = document["levels" if by_level else "rounds"].items()
    players = document["players"].whole(1) + by_level
    guesses = document["guesses"].array((len(contests), players), whole=True).tolist()
    in_range, outcomes = [], []
    for level, (contest, said) in enumerate(zip(contests, guesses, strict=True)):
        mean = Fraction(sum(said), players)
        target = game.factor * mean
        winning = min(said, key=lambda g: (abs(g * target.denominator - target.numerator), g))
        outcomes += [agrees(contest["target"], target), contest["winning"].value == winning]
        in_range.append(game.low <= min(said) and max(said) <= game.high)
        if by_level and level <= 1000:
            cap = math.floor(game.clamp(game.high * game.factor**level))
            in_range += [contest["cap"].value == cap, contest["level"].value == level]
            in_range.append(contest["floor"].whole() <= min(said[:-1]) and max(said[:-1]) <= cap)
        elif not by_level:
            outcomes.append(agrees(contest["mean"], mean))
    claims.test(all(in_range), "the saved guesses keep to their ranges")
    claims.test(all(outcomes), "each target and winning number follows from the saved guesses")
    claims.skip("the guesses were drawn at random as stated")


def check_reply(document: Node, claims: Claims) -> None:
    problem = document["problem"]
    game, rivals = Game.of(problem), problem["players"].whole(2, 10**9) - 1
    values = game.numbers(problem["values"])
    counts = [count.whole(1, 10**9) for count in problem["counts"].items(len(values))]
    tried, curve = _tried(game, problem["step"]), document["curve"].items()
    shares = [point["value"].number(0, 1) for point in curve]
    listed = len(curve) == len(tried) and all(map(agrees, (p["guess"] for p in curve), tried))
    if not claims.test(listed, "the curve covers every guess in the stated steps"):
        return
    top = [i for i, value in enumerate(shares) if value == max(shares)]
    top = [i for i in top if agrees(document["guess"], tried[i])]
    stated = top and agrees(document["value"], max(shares)) and _bounds_hold(document)
    if not claims.test(stated, "the guess, its value and its bounds match the top of the curve"):
        return
    unit = math.lcm(*{number.denominator for number in (*values, *tried)})
    crowd = dict(zip((int(value * unit) for value in values), counts, strict=True))
    scaled, best = [int(guess * unit) for guess in tried], top[0]
    cases = math.comb(len(crowd) + rivals - 1, rivals) * rivals if rivals < 64 else math.inf
    whole_curve = cases * len(tried) <= _COUNTED_CASES
    if cases <= _COUNTED_CASES:
        places = range(len(tried)) if whole_curve else [best]
        exact = _count(game.factor, [scaled[i] for i in places], crowd, rivals)
        found = dict(zip(places, exact, strict=True))
        right = all(_matches(curve[i], found[i], document) for i in places)
        claim = "the share of every guess tried" if whole_curve else "the best guess's share"
        claims.test(right and _matches(document, found[best], document), f"{claim}, by counting")
    elif rivals * _LEAST_TRIALS <= _SAMPLED_DRAWS:
        _sample(game.factor, scaled[best], crowd, rivals, document, claims)
    else:
        claims.skip("the best guess's share: too many players to simulate again")
    if document["status"].text() != "optimal":
        claims.skip("no guess between those tried does better")
    if not whole_curve:
        claims.skip("no other guess of those tried does better")


def _tried(game: Game, step_node: Node) -> list[Fraction]:
    step = step_node.fraction(1e-300)
    if game.high - game.low > 20_000 * step:
        step_node.fail("the step is too fine")
    multiples = range(math.ceil(game.low / step), math.floor(game.high / step) + 1)
    return sorted({game.low, game.high} | {k * step for k in multiples})


def _bounds_hold(document: Node) -> bool:
    lower, value, upper = (document[key].number() for key in ("lower", "value", "upper"))
    if document["status"].text() == "optimal":
        return lower == value == upper and "stderr" not in document
    return lower <= value and upper == 1


def _count(
    factor: Fraction, guesses: list[int], crowd: dict[int, int], rivals: int
) -> list[Fraction]:
    ways: list[Counter[int]] = [Counter() for _ in guesses]
    for profile in combinations_with_replacement(crowd, rivals):
        orders = math.factorial(rivals) // math.prod(map(math.factorial, Counter(profile).values()))
        draws = orders * math.prod(crowd[value] for value in profile)
        for guess, tally in zip(guesses, ways, strict=True):
            if part := share(factor, guess, profile):
                tally[part.denominator] += draws
    total = sum(crowd.values()) ** rivals
    return [Fraction(sum(Fraction(n, k) for k, n in tally.items()), total) for tally in ways]


def _matches(node: Node, exact: Fraction, document: Node) -> bool:
    if "exact" in node and node["exact"].fraction() != exact:
        return False
    trials = document["trials"].whole(1) if "stderr" in document else math.inf
    return agrees(node["value"], exact, 1e-10 + 6 * math.sqrt(exact / trials) + 6 / trials)


def _sample(
    factor: Fraction, guess: int, crowd: dict[int, int], rivals: int, document: Node, claims: Claims
) -> None:
    trials, stream = min(_SAMPLED_DRAWS // rivals, _MOST_TRIALS), random.Random(0)
    drawn = stream.choices(list(crowd), list(crowd.values()), k=trials * rivals)
    parts = [float(share(factor, guess, drawn[start::trials])) for start in range(trials)]
    estimate, stderr = statistics.fmean(parts), statistics.stdev(parts) / math.sqrt(trials)
    margin = 5 * math.hypot(stderr, document.get("stderr", 0).number(0, 1)) + 7 / trials
    claim = f"the best guess's share, to within {margin:.1g}, by a fresh simulation"
    claims.test(agrees(document["value"], estimate, margin), claim, f"it gave {estimate:.3g}")
