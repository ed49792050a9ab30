from decimal import Decimal
from fractions import Fraction
from statistics import median

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import Source, guess
from outplay.core.errors import InputError
from outplay.guess._classroom.published import PUBLISHED
from tests.naive import guess as naive

NEARLY_WHOLE = st.builds(
    lambda k, e: k + Fraction(e, 10**40), st.integers(1, 6), st.integers(-1, 1)
)


@given(st.lists(NEARLY_WHOLE, min_size=1, max_size=8), st.sampled_from(["2/3", "1", "1/2", "3/2"]))
def test_winners_are_exact_where_floats_see_ties(guesses, factor):
    outcome = guess.score(guesses, factor=factor)
    assert [row - 1 for row in outcome.winners] == naive.winners(guesses, Fraction(factor))
    assert outcome.median == median(guesses)


def test_a_tie_on_both_sides():
    outcome = guess.score([0.1, 0.3, 0.5], names="abc")
    assert outcome.target == Fraction(1, 5)
    assert (outcome.winning, outcome.names) == ((Fraction(1, 10), Fraction(3, 10)), ("a", "b"))


def test_any_kind_of_number():
    assert guess.score([Decimal("1.5"), "1/3", 2.5, np.int8(4)]).mean == Fraction(25, 12)
    assert guess.score(np.array([[0.1], [0.2]], np.float32)).mean == Fraction(3, 20)
    assert guess.score(np.full(3, 2**62), high=2**62).mean == 2**62


def test_the_standings_keep_every_digit():
    said = ["3", "12.5", "33.333333333333333333333"]
    outcome = guess.score(guess.io.read_guesses(Source.from_text("\n".join(said))))
    assert sorted(map(str, outcome.to_columns()["guess"])) == sorted(said)


def test_the_median_may_stand_in():
    outcome = guess.score([10, 20, 30, 40, 100], median=True)
    assert (outcome.target, outcome.winners) == (20, (2,))


def test_groups_come_in_numeric_order():
    outcome = guess.score([9, 3, 6, 1], by={"round": [10, 10, 2, 2]})
    assert [(c.group["round"], c.winners) for c in outcome.groups] == [("2", (4,)), ("10", (2,))]
    assert outcome.target is None


@pytest.mark.parametrize("bad", [[], [101], [float("nan")], ["x"], [[1, 2], [3, 4]], 5, [10**400]])
def test_bad_guesses(bad):
    with pytest.raises(InputError):
        guess.score(bad)


@pytest.mark.parametrize(
    ("mean", "target", "depth"),
    [(195_921_656, 130_614_437, 2.31), (163_918_246, 109_278_830, 2.75)],
)
def test_the_puzzles_means(mean, target, depth):
    found = guess.depth(mean, high=10**9)
    assert (int(found.target), round(found.depth, 2)) == (target, depth)


@pytest.mark.parametrize(
    ("pool", "entries", "target", "winning", "winners", "first_case", "tau"),
    [
        ("financial_times", 1468, 12.603542234332425, 13, 31, 653, 4.064106),
        ("expansion", 3696, 16.976506929389064, 16.99391, 1, 3337, 2.696794),
        ("spektrum", 2728, 14.723121595882095, 14.7, 1, 7154, 3.343943),
        ("lab_bonn", 67, 24.48855721393035, 24, 2, 14, 1.119233),
    ],
)
def test_real_contests(cli, data, pool, entries, target, winning, winners, first_case, tau):
    arguments = (data / "guess/beauty_contest_2002.csv", "--where", f"pool={pool}", "--json")
    found = cli("guess", "score", *arguments).json
    assert (found["entries"], found["target"], found["winning"]) == (entries, target, [winning])
    assert (len(found["winners"]), found["winners"][0]) == (winners, first_case + 1)
    fitted = cli("guess", "fit", *arguments, "--draws", 0).json
    assert fitted["tau_mean"] == pytest.approx(tau, abs=1e-6)
    assert fitted["tau_ml"] == pytest.approx(tau, rel=0.1)


def test_the_published_figures_are_those_of_the_data(cli, data):
    found = cli(
        "guess", "score", data / "guess/beauty_contest_2002.csv", "--by", "pool", "--json"
    ).json
    figures = {g["group"]["pool"]: (g["entries"], round(g["mean"], 2)) for g in found["groups"]}
    assert figures == {group.pool: (group.entries, group.mean) for group in PUBLISHED}
    assert found["entries"] == 8531


def test_a_real_otree_export(cli, data):
    groups = cli("guess", "score", data / "guess/otree_wide_made_up.csv", "--json").json["groups"]
    targets = ["70/3", "244/9", "292/9", "38/3", "124/9", "170/9", "6", "238/9", "74/9"]
    assert [group["exact_target"] for group in groups] == targets
    winners = ["".join(name[-1] for name in group["names"]) for group in groups]
    assert winners == ["3", "6", "78", "3", "6", "7", "2", "4", "79"]
