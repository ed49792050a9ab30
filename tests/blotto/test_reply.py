from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from multiprocessing import get_context

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay import Checkpoint, Control, blotto
from outplay.blotto._best_response import branch_and_bound, knapsack_bound
from outplay.blotto._best_response.annealing import anneal
from outplay.blotto._best_response.iterative_deepening import Proof
from outplay.blotto._best_response.rivals import members, rivals_of, whole_box
from outplay.core import search as search_module
from outplay.core.errors import InputError
from outplay.core.search import Search
from tests.blotto.cases import contests, random_field, real_contest
from tests.naive import blotto as naive

HARD = random_field(150, 7, 40)
HARD_RULES = {"soldiers": 40, "castles": range(1, 8)}


def rivals_for(contest):
    field, weights = np.array(contest.field), np.array(contest.weights)
    return rivals_of(field, weights, contest.worths, contest.soldiers)


def score_in(contest, deployment):
    return naive.score(deployment, contest.field, contest.worths, contest.weights)


@pytest.fixture(scope="module")
def hard():
    return blotto.reply(HARD, **HARD_RULES, top=3, workers=1)


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(branch_and_bound, "_WORK_AT_A_TIME", 20_000)
    monkeypatch.setattr(search_module, "_REPORT_SECONDS", 0)


@given(contests(), st.sampled_from([1, 4, 30]))
def test_wins_match_brute_force(contest, top):
    found = blotto.reply(
        contest.field, **contest.rules, weights=contest.weights, top=top, workers=1
    )
    best = sorted((score_in(contest, each) for each in contest.everything), reverse=True)[:top]
    assert (found.status, found.top_proved, found.upper) == ("optimal", True, best[0])
    assert [each.value for each in found.top] == best
    assert [score_in(contest, each.deployment) for each in found.top] == best
    assert len({each.deployment for each in found.top} & set(contest.everything)) == len(best)


@settings(max_examples=100)
@given(contests())
def test_the_proof_finds_the_best_without_annealing(contest):
    proof = Proof(rivals_for(contest))
    best = 2 * max(score_in(contest, each) for each in contest.everything)
    while not proof.finished:
        proof.advance(Search(None, 1), lambda: None)
        assert proof.upper >= best
    assert proof.best == best


@settings(max_examples=100)
@given(contests(), st.integers(0, 99))
def test_credits_bound_every_deployment_in_a_box(contest, seed):
    rivals, random = rivals_for(contest), np.random.default_rng(seed)
    low, high = np.sort(random.integers(whole_box(rivals)[1] + 1, size=(2, len(contest.worths))), 0)
    scratch, castles = knapsack_bound.scratch_for(rivals), np.arange(len(low))
    knapsack_bound.fill_margins(rivals, high, scratch.best)
    base = knapsack_bound.fill_credits(rivals, low, high, seed % 7, scratch)
    assert knapsack_bound.tally(scratch.best, rivals.weights) == 2 * score_in(
        contest, rivals.steps[castles, high].tolist()
    )
    for levels in list(naive.in_box(low, high))[:300]:
        true = 2 * score_in(contest, rivals.steps[castles, levels].tolist())
        assert true <= base + scratch.credit[castles, levels].sum() + 1e-9


@given(contests())
def test_annealing_reports_true_scores(contest):
    found = anneal(Search(None, 1), rivals_for(contest), 3, np.random.default_rng(0))
    assert found
    for deployment, halves in found.items():
        assert deployment in contest.everything
        assert halves == 2 * score_in(contest, deployment)


def test_members_share_out_the_spare_soldiers():
    rivals = rivals_of(np.array([[0, 0, 4]]), np.array([1]), [1, 2, 3], 4)
    assert members(rivals, np.array([1, 1, 0]), 9) == [
        *[(1, 1, 2), (1, 2, 1), (2, 1, 1)],
        *[(1, 3, 0), (2, 2, 0), (3, 1, 0)],
    ]


@given(contests(wide=False), st.sampled_from(["split", "void"]), st.sampled_from([1, 6]))
def test_points_match_brute_force(contest, ties, top):
    options = {"objective": "points", "weights": contest.weights, "ties": ties, "top": top}
    found = blotto.reply(contest.field, **contest.rules, **options)
    tie = Fraction(ties == "split", 2)
    means = {
        each: naive.mean_points(each, contest.field, contest.worths, contest.weights, tie)
        for each in contest.everything
    }
    best = sorted(means.values(), reverse=True)[:top]
    assert [each.value for each in found.top] == best
    assert [means.pop(each.deployment) for each in found.top] == best
    assert (found.status, found.exact) == ("optimal", best[0])


@pytest.mark.parametrize(
    ("soldiers", "field", "value"),
    [
        (12, "6123 1722 0147 6060 0444 1128 1344 2145", 7.5),
        (15, "54240 08331 63105 20535 41622 10248 37212 41073 35223 13281 21165 43800", 12),
    ],
)
def test_small_reference_replies(soldiers, field, value):
    entries = [list(map(int, entry)) for entry in field.split()]
    assert blotto.reply(entries, soldiers=soldiers).value == value


@pytest.mark.parametrize(
    ("number", "value"),
    [(1, 1240), (4, 811), (2, 770), pytest.param(3, 1014.5, marks=pytest.mark.slow)],
)
def test_real_contests(data, number, value):
    found = blotto.reply(real_contest(data, number), time_limit=None)
    assert (found.value, found.status) == (value, "optimal")
    assert found.wins + found.ties / 2 == value


@pytest.mark.parametrize("scale", [1, 1e-30, 1e9])
def test_weights_that_are_no_simple_fractions(scale):
    field, weights = random_field(30, 4, 12).tolist(), np.random.default_rng(0).random(30) * scale
    found = blotto.reply(field, soldiers=12, weights=weights)
    table = naive.payoffs(naive.deployments(12, 4), field, [1, 2, 3, 4], "wins")
    best = ((table + 1) / 2 @ weights).max()
    assert found.lower <= best <= found.upper <= best * (1 + 1e-9)
    assert (found.status, found.exact) == ("optimal", None)


def test_armies_too_large_for_a_byte():
    field = random_field(90, 3, 300)
    everything = np.array(naive.deployments(300, 3))
    margins = sum(np.sign(everything[:, [k]] - field[:, k]) * (k + 2) for k in range(3))
    best = (np.sign(margins) + 1).sum(axis=1).max() / 2
    assert blotto.reply(field, soldiers=300, castles=[2, 3, 4]).value == best
    assert blotto.reply(field * 10**9, soldiers=3 * 10**11, castles=[2, 3, 4]).value >= best


def test_no_time_leaves_true_bounds(hard):
    found = blotto.reply(HARD, **HARD_RULES, time_limit=0)
    assert found.lower <= hard.value <= found.upper
    assert (found.status, sum(found.deployment)) == ("bounded", 40)


def test_no_time_for_points():
    found = blotto.reply([[0, 10**6]], soldiers=10**6, objective="points", time_limit=0)
    assert found.lower <= 1.5 <= found.upper
    assert found.status == "bounded"


def test_bounds_close_as_reported(hard, small_pieces):
    seen = []
    blotto.reply(HARD, **HARD_RULES, control=Control(progress=seen.append))
    uppers = [progress.upper for progress in seen]
    assert all(progress.lower <= hard.value <= progress.upper for progress in seen)
    assert uppers == sorted(uppers, reverse=True)
    assert len(set(uppers)) > 2


def test_workers_agree(small_pieces):
    one, two = (blotto.reply(HARD, **HARD_RULES, top=9, workers=workers) for workers in (1, 2))
    assert one == two


def test_pieces_run_in_other_processes(hard):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        found = blotto.reply(HARD, **HARD_RULES, top=3, workers=2, control=Control(executor=pool))
    assert found == hard


def test_a_stopped_proof_goes_on_from_its_checkpoint(hard, small_pieces, tmp_path):
    def run_a_little():
        seen = []

        def watch(progress):
            seen.append(progress)
            if len(seen) == 6:
                control.stop()

        control = Control(progress=watch, checkpoint=Checkpoint(tmp_path / "proof.json"))
        return blotto.reply(HARD, **HARD_RULES, top=3, workers=2, control=control)

    runs = [run_a_little()]
    while not runs[-1].top_proved:
        assert len(runs) < 100
        runs.append(run_a_little())
    assert runs[0].status == "bounded"
    assert all(run.lower <= hard.value <= run.upper for run in runs)
    assert [each.value for each in runs[-1].top] == [each.value for each in hard.top]
    with pytest.raises(InputError, match="another problem"):
        control = Control(checkpoint=Checkpoint(tmp_path / "proof.json"))
        blotto.reply(HARD[1:], **HARD_RULES, top=3, control=control)


@pytest.mark.parametrize(
    "options",
    [{"top": 0}, {"top": 10**6}, {"objective": "fun"}, {"weights": [0]}, {"weights": [1, 1]}],
)
def test_refusals(options):
    with pytest.raises(InputError) as refusal:
        blotto.reply([[50, 50]], **options)
    assert refusal.value.field in options
