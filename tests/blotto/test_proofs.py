"""Every `optimal` is proved by `check`, and no forgery is."""

import base64
import json
import zlib
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay import Checkpoint, Control, InputError, Source, blotto
from outplay.blotto._best_response import branch_and_bound, tree
from outplay.blotto._check import boxes, optima
from outplay.blotto._check.points import taking_more
from outplay.blotto._check.rules import Referee
from outplay.blotto._model.proofs import node_type
from outplay.core.errors import Limit
from outplay.core.search import Search
from outplay.files.document import Document
from outplay.files.packing import pack, unpack
from tests.blotto.cases import contests, random_field, real_contest
from tests.naive import blotto as naive

FIELD = random_field(150, 6, 30)
RULES = {"soldiers": 30, "castles": [1, 2, 3, 4, 5, 6]}
KINDS = {
    "wins": lambda: blotto.reply(FIELD, **RULES),
    "top": lambda: blotto.reply(FIELD, **RULES, top=4),
    "weighted": lambda: blotto.reply(FIELD, **RULES, weights=np.sqrt(np.arange(150))),
    "points": lambda: blotto.reply(FIELD, **RULES, objective="points", top=4),
    "solve wins": lambda: blotto.solve(9, [1, 2, 3, 4], against=8, objective="wins"),
    "solve points": lambda: blotto.solve(20, [1, 2, 3, 4], against=17, tolerance=1e-4),
}
REPLIES = [kind for kind in KINDS if "solve" not in kind]


@cache
def text_of(kind):
    return KINDS[kind]().to_bytes(".json")


def saved_as(kind):
    return json.loads(text_of(kind))


def check(document, **options):
    return outplay.verify(Source.from_text(json.dumps(document)), **options)


def nodes_of(document):
    return unpack(document["proof"]["trees"][0], node_type(30, 6), "the test")


@pytest.fixture
def resealed(monkeypatch):
    """A forger can work out the digest, so nothing may rest on it."""
    monkeypatch.setattr(optima, "check_digest", lambda *_: True)


@pytest.fixture
def tree_alone(monkeypatch):
    """The checker has next to no time for cuts of its own."""
    monkeypatch.setattr(boxes, "QUICK_SECONDS", 0)
    monkeypatch.setattr(boxes, "_WORK_AT_A_TIME", 50_000)


@settings(max_examples=40)
@given(contests(), st.integers(0, 999), st.sampled_from([1, 10**17, 0.37]))
def test_any_tree_finds_just_what_passes_the_bar(contest, seed, scale):
    random, worths, soldiers = np.random.default_rng(seed), contest.worths, contest.soldiers
    weights = [weight * scale for weight in contest.weights]
    exact = list(map(Fraction, weights))
    scores = {each: naive.score(each, contest.field, worths, exact) for each in contest.everything}
    bar = sorted(scores.values())[-1 - seed % min(len(scores), 6)] - Fraction(scale) / 4 * (
        seed % 2
    )

    def subtree(depth):
        if depth == 0 or random.random() < 0.2:
            return [0]
        cut = random.integers(1, (soldiers + 3) * len(worths))
        return [cut, *subtree(depth - 1), *subtree(depth - 1)]

    nodes, kind = np.array(subtree(4), np.uint16), float if scale < 1 else object
    field = np.array(contest.field), np.array(weights, kind)
    with Search(None, 1) as search:
        ends = boxes.subtree_ends(nodes)
        found = list(boxes.winning_more(search, soldiers, worths, *field, 2 * bar, nodes, ends))
    assert len(set(found)) == len(found)
    assert {each for each in scores if scores[each] > bar} <= set(found)
    assert all(scores[each] > bar if scale == 1 else scores[each] >= bar for each in found)


@settings(max_examples=20)
@given(contests(wide=False), st.integers(0, 1), st.integers(0, 6))
def test_the_dynamic_program_finds_just_what_passes_the_bar(contest, tie, place):
    referee = Referee(Document("", "", ""), [*map(Fraction, contest.worths)])
    field, weights = np.array(contest.field), np.array(contest.weights)
    rules = contest.field, referee.units, contest.weights, Fraction(tie, 2)
    scores = {e: 2 * weights.sum() * naive.mean_points(e, *rules) for e in contest.everything}
    bar = sorted(scores.values())[-1 - place % len(scores)]
    found = taking_more(Search(None), referee, contest.soldiers, field, weights, tie, bar)
    assert sorted(found) == sorted(each for each in scores if scores[each] > bar)


@pytest.mark.parametrize("kind", KINDS)
def test_a_true_result_is_proved(kind):
    document = saved_as(kind)
    verdict = check(document)
    assert verdict.proved and verdict.tolerance == document.get("tolerance", verdict.tolerance)
    assert "proof" in document and "proof" not in KINDS[kind]().to_document()


@pytest.mark.parametrize("kind", REPLIES)
@pytest.mark.parametrize("seed", range(3))
def test_a_worse_play_is_refuted(kind, seed, resealed):
    document, weights = saved_as(kind), saved_as(kind)["problem"]["weights"]
    options = {"objective": document["objective"], "weights": weights}
    ranked = blotto.reply(FIELD, **RULES, top=40, **options).top
    worse = [each for each in ranked if each.value < ranked[0].value][seed:][: len(document["top"])]
    listed = [{"deployment": each.deployment, "value": float(each.value)} for each in worse]
    record = naive.record(worse[0].deployment, FIELD.tolist(), RULES["castles"])
    document |= listed[0] | dict(zip(("wins", "ties", "losses"), record, strict=True))
    document |= {"top": listed, "lower": listed[0]["value"], "upper": listed[0]["value"]}
    if "exact" in document:
        document["exact"] = str(worse[0].value)
    (failed,) = check(document).failed
    assert "upper bound" in failed
    if document["objective"] == "wins":
        document["proof"]["trees"] = [pack(np.zeros(1, node_type(30, 6)))]
        assert not check(document).valid


@pytest.mark.parametrize("kind", ["top", "points"])
def test_a_reply_left_off_the_list_is_found(kind, resealed):
    document = saved_as(kind)
    assert document["top"][1]["value"] > document["top"][-1]["value"]
    del document["top"][1]
    (failed,) = check(document).failed
    assert "left off the list" in failed


@pytest.mark.parametrize("kind", ["solve wins", "solve points"])
@pytest.mark.parametrize("side", ["strategy", "rival_strategy"])
def test_a_strategy_that_can_be_exploited_is_refuted(kind, side, resealed):
    document = saved_as(kind)
    first, second = document[side][:2]
    first["probability"] += second["probability"] / 10
    second["probability"] *= 0.9
    assert any("reply" in claim for claim in check(document).failed)


@pytest.mark.parametrize("kind", KINDS)
def test_altered_bounds_tolerance_or_problem_are_not_valid(kind):
    true = saved_as(kind)
    changes = [{"upper": true["upper"] + 1e-9}, {"lower": true["lower"] - 1e-9}]
    changes += [{"proof": saved_as(other)["proof"]} for other in KINDS if other != kind]
    changes += [{"problem": true["problem"] | {"castles": ["2", *true["problem"]["castles"][1:]]}}]
    if "tolerance" in true:
        changes += [{"tolerance": 5}, {"tolerance": 5, "lower": -1, "upper": 4, "reply_gain": 9}]
    for change in changes:
        assert not check(true | change).valid, change


@pytest.mark.parametrize("seed", range(5))
def test_a_cut_branch_is_not_valid(seed):
    document = saved_as("top")
    nodes = nodes_of(document)
    cut = np.random.default_rng(seed).choice(np.flatnonzero(nodes))
    end = boxes.subtree_ends(nodes.astype(np.uint16))[cut]
    pruned = np.concatenate((nodes[:cut], np.zeros(1, nodes.dtype), nodes[end:]))
    document["proof"]["trees"] = [pack(pruned)]
    assert not check(document).valid


def test_a_damaged_tree_is_refused(resealed):
    document = saved_as("top")
    nodes, text = nodes_of(document), document["proof"]["trees"][0]
    endless = base64.b64encode(zlib.compress(bytes(41_000_000), 1)).decode()
    for damaged in (text[:-8], pack(nodes[:-1]), pack(nodes[:0]), pack(np.tile(nodes, 2)), endless):
        document["proof"]["trees"] = [damaged]
        with pytest.raises(InputError, match="proof"):
            check(document)


def test_an_old_file_with_a_tolerance_of_its_own_is_not_proved(saved):
    document = json.loads((saved / "blotto" / "solve-wins.json").read_text())
    assert check(document).proved
    verdict = check(document | {"tolerance": 5, "lower": -1, "upper": 1, "reply_gain": 2})
    assert not verdict.proved and "tolerance of 5" in verdict.summary


def test_a_check_that_runs_out_of_time_proves_nothing():
    for kind in KINDS:
        verdict = check(saved_as(kind), time_limit=0)
        assert verdict.valid and not verdict.proved


def test_the_tree_is_whole_across_pieces_and_checkpoints(tmp_path, monkeypatch, tree_alone):
    monkeypatch.setattr(branch_and_bound, "_WORK_AT_A_TIME", 1)
    whole, add, calls = blotto.reply(FIELD, **RULES, top=4, workers=1), tree.Tree.add, []

    controls = []

    def stopping(self, parts):
        add(self, parts)
        calls.append(parts)
        if len(calls) % 12 == 0:
            controls[-1].stop("the test is over")

    monkeypatch.setattr(tree.Tree, "add", stopping)
    while not controls or controls[-1].stopped:
        controls.append(Control(checkpoint=Checkpoint(tmp_path / "state.json")))
        found = blotto.reply(FIELD, **RULES, top=4, workers=2, control=controls[-1])
        assert outplay.verify(found).valid
    assert len(controls) > 2
    assert np.array_equal(found._trees[0], whole._trees[0]) and outplay.verify(found).proved


def test_a_proof_that_is_too_large_is_said_to_be(monkeypatch, caplog):
    monkeypatch.setattr(tree, "PROOF_BOXES", Limit("boxes", 10))
    document = json.loads(KINDS["wins"]().to_bytes(".json"))
    assert "over 10 boxes" in document["proof_omitted"] and "no proof" in caplog.text
    assert check(document).proved


@pytest.mark.slow
def test_a_real_contest_is_proved_by_its_tree(data, tree_alone):
    document = json.loads(blotto.reply(real_contest(data, 4)).to_bytes(".json"))
    assert check(document).proved
    del document["proof"]
    assert not check(document).proved
