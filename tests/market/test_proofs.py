"""Every optimal market result is proved, and no forgery is."""

import json
from functools import cache

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay import InputError, market
from outplay.files.packing import pack, unpack
from outplay.files.source import Source
from outplay.market import _reply
from outplay.market._allocation import problem
from outplay.market._discrete.trace import Trace
from outplay.market._model.proof import digest_of
from tests.market.strategies import randoms, town

KINDS = ("reply", "reply huff", "solve", "solve huff", "point", "points")


def play(kind, people, shops):
    rule = {"rule": "huff", "min_distance": 0.01} if "huff" in kind else {}
    if kind.startswith("solve"):
        return market.solve(people, shops[:16], open=3, answer=3, **rule)
    if kind.startswith("reply"):
        return market.reply(people, shops[-25:], candidates=shops[:-25], open=8, **rule)
    return market.reply(people[:40], shops[:6], open=1 if kind == "point" else 3)


@cache
def _text(kind, seed):
    return play(kind, *town(seed, 200, 125)).to_bytes(".json")


def honest(kind, seed=0):
    return json.loads(_text(kind, seed))


def check(document):
    return outplay.verify(Source("saved.json", json.dumps(document, indent=1).encode()))


def proved(document):
    try:
        return check(document).proved
    except InputError:
        return False


def worse(kind, seed):
    """The best play without the heaviest of the best sites, passed off as best in the whole."""
    (people, shops), whole = town(seed, 200, 125), honest(kind, seed)
    site = max(whole["sites"], key=lambda site: site["weight"])
    if kind.startswith("point"):
        away = shapely.box(0, 0, 1, 1) - shapely.Point(site["x"], site["y"]).buffer(0.3)
        found = market.reply(people[:40], shops[:6], open=len(whole["sites"]), within=away)
    else:
        shops[int(site["id"])] = (50, 50)
        found = play(kind, people, shops)
    document = json.loads(found.to_bytes(".json")) | {"problem": whole["problem"]}
    document["proof"]["problem"] = digest_of(whole["problem"])
    return document


@pytest.mark.parametrize("kind", KINDS)
def test_a_result_is_proved_with_its_proof_and_without(kind):
    document = honest(kind)
    assert check(document).proved
    assert bool(check(document).tolerance) == ("huff" in kind)
    del document["proof"]
    assert check(document).proved


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("kind", KINDS)
def test_a_worse_play_is_not_valid_with_any_proof(kind, seed):
    document, best = worse(kind, seed), honest(kind, seed)
    assert document["value"] != best["value"]
    for proof in (document["proof"], best["proof"] | {"upper": document["upper"]}, None):
        assert not check(document | {"proof": proof}).valid


@pytest.mark.parametrize("kind", KINDS)
def test_an_altered_bound_or_tolerance_or_another_proof_is_not_proved(kind):
    document = honest(kind)
    proof, more = document["proof"], document["upper"] + 1
    assert not proved(document | {"upper": more})
    assert not proved(document | {"proof": proof | {"upper": more}})
    assert not proved(document | {"proof": proof | {"tolerance": 0.1}})
    assert not proved(document | {"proof": honest(kind, 1)["proof"]})


@pytest.mark.parametrize("kind", ["reply", "reply huff"])
def test_a_tree_with_a_branch_cut_off_is_not_proved(kind):
    document = honest(kind)
    tree = document["proof"]["tree"]
    nodes = unpack(tree["nodes"], np.int32, "").reshape(-1, 4).copy()
    assert len(nodes) > 2
    nodes[2, 0] = 0  # The second step hangs from the root, and the first leads nowhere.
    tree["nodes"] = pack(nodes)
    assert any("leaves some choices open" in claim for claim in check(document).failed)


@pytest.mark.parametrize("kind", ["solve", "solve huff"])
def test_too_few_answers_are_not_a_proof(kind):
    document = honest(kind)
    proof = document["proof"]
    proof["answers"] = pack(unpack(proof["answers"], np.uint16, "")[:3])
    assert any("leaves some choices open" in claim for claim in check(document).failed)


def test_multipliers_that_a_point_exceeds_are_not_a_proof():
    document = honest("points")
    document["proof"]["top"] /= 2
    assert not check(document).valid


@pytest.mark.parametrize(("kind", "key"), [("solve", "answers"), ("points", "multipliers")])
def test_a_truncated_or_endless_proof_is_refused(kind, key):
    document = honest(kind)
    for text in (document["proof"][key][:-8], pack(np.zeros(5_000_000, np.uint8))):
        with pytest.raises(InputError, match="proof"):
            check(document | {"proof": document["proof"] | {key: text}})


def test_a_proof_too_large_to_keep_is_said_to_be(monkeypatch, caplog):
    monkeypatch.setattr(_reply, "Trace", lambda: Trace(100))
    document = json.loads(play("reply", *town(0, 200, 125)).to_bytes(".json"))
    assert "proof" not in document
    assert "too large" in document["proof_omitted"]
    assert "too large" in caplog.text


@settings(max_examples=40)
@given(randoms, st.integers(1, 2), st.booleans(), st.booleans())
def test_free_points_among_ties_are_proved_and_one_less_is_refuted(random, count, fenced, lonlat):
    people, rivals = (random.integers(0, 7, (rows, 2)) + 10 for rows in (30, 3))
    within = shapely.Polygon([(10, 10), (15, 11), (12, 16)]) if fenced else None
    found = market.reply(people, rivals, open=count, within=within, lonlat=lonlat)
    document = json.loads(found.to_bytes(".json"))
    assert check(document).proved
    less = dict.fromkeys(("value", "lower", "upper", "exact"), found.value - 1)
    assert any("one reaches" in claim for claim in check(document | less | {"proof": None}).failed)


def test_large_tables_are_packed_and_still_checked(monkeypatch):
    monkeypatch.setattr(problem, "_MOST_LISTED", 0)
    by_road = market.reply([1, 2, 4], distances=[[1, 9], [9, 9], [9, 1]], max_distance=5)
    for found in (by_road, play("reply", *town(0, 50, 40))):
        document = json.loads(found.to_bytes(".json"))
        saved = document["problem"]
        assert isinstance(saved["customers"]["points"] or saved["distances"]["rows"], str)
        assert check(document).proved
