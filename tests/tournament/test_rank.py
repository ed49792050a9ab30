"""`rank`, and the layouts of results."""

import json

import numpy as np
import pytest

import outplay
from benchmarks import tournament_judges as judges
from outplay import AmbiguousError, InputError, Source
from outplay.tournament import Event, rank

GAMES = [("x", "y")] * 3 + [("y", "x"), ("z", "x"), ("y", "z", "tie"), ("y", "z", "tie")]
LAYOUTS = [
    "winner,loser,draw,count\nx,y,,3\ny,X,no,1\nz,x,,1\ny,z,yes,2",
    "a;b;wins_a;wins_b;ties\nx;y;3;1;0\nx;z;0;1;\ny;z;0;0;2",
    "Player 1,Player 2,Winner\nx,y,x\nx,y,x\ny,x,x\nx,y,y\nx,z,z\ny,z,draw\nz,y,Tie",
    "a,b,result,count\nx,y,1-0,3\nx,y,0-1,1\nx,z,0-1,1\ny,z,½-½,2",
]


def scores(found):
    return {row.item: row.score for row in found.ranking}


@pytest.mark.parametrize("text", LAYOUTS)
def test_every_layout_gives_the_same(text):
    assert scores(rank(Source.from_text(text))) == pytest.approx(scores(rank(GAMES)), abs=0.01)
    event = Event(["x", "y", "z"], 7)
    event.tell_all(Source.from_text(text))
    assert scores(event) == pytest.approx(scores(rank(GAMES)), abs=0.01)


def test_arena_votes_show_the_advantage_of_going_first():
    sides = [("x", "y"), ("y", "x")] * 150
    verdicts = ["model_a"] * 200 + ["model_b"] * 50 + ["tie"] * 30 + ["tie (bothbad)"] * 19 + [None]
    votes = dict(zip(("model_a", "model_b"), zip(*sides, strict=True), strict=True))
    found = rank(votes | {"winner": verdicts})
    assert found.judge.first_advantage.low < np.log(4) < found.judge.first_advantage.high
    assert (found.games, found.read.rejected[0].row) == (299, 300)
    with pytest.raises(AmbiguousError, match="same side won all"):
        rank(votes | {"winner": ["model_a"] * 300})
    with pytest.raises(InputError, match="row 2: the winner is 'y', 'x' or 'tie', not 'z'"):
        rank(votes | {"winner": ["x", "z"] * 150})


def test_a_name_comes_before_a_sides_letter():
    assert rank({"a": ["B", "B"], "b": ["A", "C"], "winner": ["A", "B"]}).ranking[0].item == "A"


def test_groups_that_never_met():
    found = rank([("a", "b")] * 300 + [("b", "a")] * 100 + [("c", "d")] * 300 + [("d", "c")] * 100)
    assert (found.tied, "2 groups" in found.warnings[0]) == (("a", "c"), True)
    assert all(0.8 < row.high - row.low < 10 for row in found.ranking)


def test_an_item_that_never_lost():
    first = rank([("a", "b"), ("a", "c")] * 20 + [("b", "c"), ("c", "b")] * 10).ranking[0]
    assert first.item == "a"
    assert first.low < first.score < first.high < 50


def test_only_ties():
    found = rank([("a", "b", "tie"), ("b", "c", "tie"), ("a", "c", "tie")] * 1000)
    assert list(found.chances.values()) == pytest.approx([1 / 3] * 3)
    assert all(-5 < row.low < 0 == round(row.score, 6) < row.high < 5 for row in found.ranking)


@pytest.mark.parametrize(
    "results", [[], 3, ["ab"], [("a", "a")], [("a", "b", 2)], {"a": [1], "b": []}]
)
def test_what_is_no_results(results):
    with pytest.raises(InputError):
        rank(results)


def test_scores_agree_with_a_plain_fit(data):
    path = data / "pairs" / "light_field.csv"
    found, strength = scores(rank(path)), judges._whole_file(path)[0]
    assert [found[name] for name in sorted(found)] == pytest.approx(strength, abs=0.25)


def test_the_command(cli, same_saved, examples, tmp_path):
    votes = examples / "tournament" / "votes.csv"
    found = rank(votes, top=2)
    same_saved(found, "tournament", "rank", votes, "--top", 2, endings=(".json", ".csv"))
    same_saved(found, "tournament", "rank", votes, "--top", 2, endings=(".svg",), option="--plot")
    printed = cli("tournament", "rank", votes, "--json").json
    assert list(printed["ranking"][0]) == ["name", "score", "low", "high"]
    assert outplay.verify(found).valid
    saved = json.loads(found.to_bytes(".json"))
    saved["ranking"].reverse()
    assert not outplay.verify(Source.from_text(json.dumps(saved))).valid
