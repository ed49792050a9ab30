from fractions import Fraction
from functools import reduce

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay.core.control import Control
from outplay.core.errors import InputError, Limit, LimitError
from outplay.core.search import Deadline
from outplay.tournament import _score, describe, score, solve
from outplay.tournament._exact import rational
from outplay.tournament._exact.bounds import chernoff_bound, upper_bound
from outplay.tournament._exact.canonical_form import canonical, pack, unpack
from outplay.tournament._exact.rational import Posterior
from outplay.tournament._model.rules import after
from outplay.tournament._model.schedule import Game
from tests.naive import tournament as naive
from tests.tournament.known import OPTIMA
from tests.tournament.strategies import any_p, histories

SIX_TEN = Fraction(1164556, 2657205)


def position_of(results):
    return reduce(lambda position, game: after(position, *game), results, ())


@pytest.mark.parametrize(("players", "games", "p", "optimum"), OPTIMA)
def test_known_optima(players, games, p, optimum):
    found = solve(players, games, p=p, workers=1)
    assert (found.status, found.exact, found.lower, found.upper) == ("optimal", *[optimum] * 3)
    assert score(found.schedule, p=p).exact == optimum
    assert optimum <= upper_bound(players, games, p, Deadline()) < 1


@given(st.sampled_from([(2, 6), (3, 2), (3, 4), (4, 2), (4, 3), (5, 2)]), any_p)
def test_search_agrees_with_the_plain_recursion(size, p):
    found = solve(*size, p=p, workers=1)
    assert found.status == "optimal"
    assert found.exact == naive.optimum(*size, p) == naive.schedule_chance(found.schedule, p)


@pytest.mark.parametrize("offset", [Fraction(1, 10**25), Fraction(1, 2) - Fraction(1, 10**25)])
def test_a_p_that_no_float_can_tell_from_a_half_or_one(offset):
    p = Fraction(1, 2) + offset
    found = solve(3, 5, p=p, workers=1)
    assert (found.status, found.exact) == ("optimal", naive.optimum(3, 5, p))
    assert score(found.schedule, p=p).exact == found.exact


def test_whole_numbers_and_filtered_floats_agree(monkeypatch):
    monkeypatch.setattr("outplay.tournament._exact.solver._FLOAT_WHOLES", 0)
    assert solve(6, 10, workers=1).exact == SIX_TEN


@settings(max_examples=12)
@given(st.sampled_from([(2, 3), (3, 4), (4, 3)]), any_p)
def test_fixed_lists_agree_with_trying_them_all(size, p):
    found = solve(*size, p=p, fixed=True, workers=1)
    assert found.status == "optimal"
    assert found.exact == naive.fixed_optimum(*size, p) == naive.schedule_chance(found.schedule, p)


@pytest.mark.parametrize(("size", "exact"), [(4, "67/162"), (5, "1268/3645")])
def test_known_fixed_optima(size, exact):
    found = solve(size, size, fixed=True)
    assert (found.status, str(found.exact), len(found.pairings)) == ("optimal", exact, size)


@given(histories(), any_p)
def test_whole_number_weights(history, p):
    players, results = history
    position, posterior = position_of(results), Posterior(players, p)
    undone = (len(results) - sum(games for _, _, games in position)) // 2
    weights = [
        w * (posterior.right * posterior.wrong) ** undone for w in posterior.weights(position)
    ]
    assert weights == naive.best_weights(players, results, p)


@given(histories(6), st.permutations(range(6)))
def test_canonical_form_is_a_relabelling_and_ignores_labels(history, labels):
    forms = []
    for results in (history[1], [(labels[a], labels[b]) for a, b in history[1]]):
        packed = np.zeros(20, np.int64)
        pack(position_of(results), packed)
        canonical(packed, np.zeros((2, 6), np.int64))
        forms.append(unpack(packed))
    assert forms[0] == forms[1]
    assert naive.least_form(forms[0], 6) == naive.least_form(position_of(history[1]), 6)


def test_a_crowd_only_dilutes():
    found = solve(1000, 5)
    assert (found.status, found.exact) == ("optimal", Fraction(56, 27) / 1000)
    assert score(found.schedule).exact == found.exact


@pytest.mark.parametrize(("players", "games"), [(1, 5), (7, 0)])
def test_nothing_to_decide(players, games):
    found = solve(players, games)
    assert (found.exact, describe(found.schedule)) == (Fraction(1, players), ["The champion is A."])


@pytest.mark.parametrize("fixed", [False, True])
def test_workers_agree(fixed):
    size = (5, 6) if fixed else (6, 10)
    assert solve(*size, fixed=fixed, workers=1) == solve(*size, fixed=fixed, workers=2)


@pytest.mark.parametrize("limit", [0, 0.002, 0.03])
def test_a_tiny_time_limit_leaves_true_bounds(limit):
    found = solve(6, 10, time_limit=limit)
    assert found.lower <= SIX_TEN <= found.upper
    assert (found.status == "optimal") == (found.lower == found.upper)
    listed = solve(5, 5, fixed=True, time_limit=limit)
    assert listed.lower <= Fraction(1268, 3645) <= listed.upper


def test_a_stop_leaves_true_bounds():
    control = Control()
    control.progress = lambda _: control.stop()
    found = solve(6, 10, control=control, workers=1)
    assert found.status == "bounded"
    assert found.lower <= SIX_TEN <= found.upper
    assert score(found.schedule).exact == found.value


def test_past_the_frontier_the_policy_gives_the_lower_bound(monkeypatch):
    monkeypatch.setattr("outplay.tournament._formats.monte_carlo.Setting.usual_trials", 300)
    found = solve(16, 60, workers=1)
    assert (found.status, found.schedule, found.exact) == ("bounded", None, None)
    assert 0.35 < found.lower == found.value < found.estimate < 0.58 < found.upper < 0.7


def test_confidence_bound():
    assert chernoff_bound(0, 10) == 0
    assert chernoff_bound(10, 10) == pytest.approx(1e-4**0.1)
    assert chernoff_bound(5000, 10_000) == pytest.approx(0.5 - 4.29 * 0.005, abs=1e-4)


def follow_words(lines, first_wins):
    """Obey a description, with `first_wins(game, a, b)` for results. Returns games and champion."""
    games = []

    def who(role):
        words = role.split()
        return role if len(words) == 1 else games[int(words[-1]) - 1][words[1] == "loser"]

    skipped = None
    for line in lines:
        indent, text = len(line) - len(line.lstrip()), line.strip(" .:")
        if skipped is not None and indent > skipped:
            continue
        skipped = None
        if text.startswith("If "):
            condition, _, text = text[3:].partition(", ")
            role, went, _, number = condition.rsplit(" ", 3)
            if who(role) != games[int(number) - 1][went == "lost"]:
                skipped = indent
                continue
        if "champion is " in text:
            return games, who(text.partition("champion is ")[2])
        if text:
            a, b = sorted(map(who, text.partition(": ")[2].split(" plays ")))
            games.append((a, b) if first_wins[len(games)] else (b, a))


@pytest.mark.parametrize("p", ["2/3", "1/4"])
def test_the_words_say_what_the_graph_does(p):
    schedule = solve(6, 7, p=p).schedule
    lines = describe(schedule)
    for number in range(2**7):
        games, champion = follow_words(lines, [number >> game & 1 for game in range(7)])
        step = schedule.steps[0]
        for winner, loser in games:
            assert isinstance(step, Game)
            pair = ["ABCDEF"[player] for player in step.pair]
            assert {winner, loser} == set(pair)
            step = schedule.steps[step.then[pair.index(winner)]]
        assert "ABCDEF"[step] == champion


@pytest.mark.parametrize(
    ("arguments", "error", "field"),
    [
        ({"players": 0, "games": 1}, InputError, "players"),
        ({"players": 4, "games": -1}, InputError, "games"),
        ({"players": 4, "games": 2.5}, InputError, "games"),
        ({"players": 4, "games": 4, "p": 1.5}, InputError, "p"),
        ({"players": 4, "games": 4, "p": float("nan")}, InputError, "p"),
        ({"players": 4, "games": 4, "p": "1e-300"}, LimitError, "p"),
        ({"players": 10**9, "games": 4}, LimitError, "players"),
        ({"players": 4, "games": 10**9}, LimitError, "games"),
    ],
)
def test_bad_input(arguments, error, field):
    with pytest.raises(error) as raised:
        solve(**arguments)
    assert raised.value.field == field


@pytest.mark.slow
def test_a_long_search_on_two_threads_is_scored_alike_by_the_checker():
    found = solve(6, 13, workers=2, time_limit=None)
    assert found.exact == score(found.schedule).exact == Fraction(11542432, 23914845)


def test_a_schedule_that_reaches_or_links_too_much_is_refused(monkeypatch):
    steps = [{"pair": [k, k + 1], "then": [k + 1, k + 1]} for k in range(6)]
    chain = {"players": 7, "games": 6, "steps": [*steps, {"champion": 3}]}
    assert score(chain).value == Fraction(1, 7)
    monkeypatch.setattr(_score, "LINKED", Limit("linked players", 2))
    with pytest.raises(LimitError, match="linked players"):
        score(chain)
    monkeypatch.setattr(rational, "POSITIONS", Limit("positions", 10))
    with pytest.raises(LimitError, match="sets of net scores"):
        score(chain)
