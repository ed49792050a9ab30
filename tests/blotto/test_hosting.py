"""Standings by points, rounds, and the report."""

import json
from fractions import Fraction

import numpy as np
import pytest

import outplay
from outplay import InputError, Source, blotto

ROUNDS = """Round,Name,Castle 1 (5 pts),Castle 2 (1 pt)
10,Ash,30,70
10,Elm,60,40
2,Ash,90,10
2,Elm,20,80
2,Oak,20,85
,Yew,50,50
"""
sheet = Source.from_text


def altered(result, change):
    saved = json.loads(result.to_bytes(".json"))
    change(saved)
    return outplay.verify(Source.from_text(json.dumps(saved)))


@pytest.mark.parametrize("ties", ["split", "void"])
@pytest.mark.parametrize("castles", [[1, 2, 3], ["1/3", 0, "5/2"], [1, 10**17, 3 * 10**17]])
def test_standings_by_points_are_those_of_every_match(ties, castles):
    field = np.random.default_rng(0).multinomial(6, [1 / 3] * 3, 25).tolist()
    tie = Fraction(1, 2) if ties == "split" else 0

    def mean(place, entries):
        others = entries[:place] + entries[place + 1 :]
        battles = (
            each for other in others for each in zip(castles, entries[place], other, strict=True)
        )
        taken = sum(Fraction(w) * ((a > b) + tie * (a == b)) for w, a, b in battles)
        return taken / len(others)

    rules = {"soldiers": 6, "castles": castles, "ties": ties}
    found = blotto.score(field, [1, 2, 3], objective="points", **rules)
    means = [mean(place, field) for place in range(25)]
    for line in found.standings:
        own = means[line.row - 1]
        assert (line.score, line.rank) == (float(own), 1 + sum(other > own for other in means))
    means = [mean(place, [*field, [1, 2, 3]]) for place in range(26)]
    assert found.challenger.score == float(means[-1])
    assert found.challenger.rank == 1 + sum(other > means[-1] for other in means)
    assert outplay.verify(found).proved
    assert not altered(found, lambda saved: saved.update(objective="wins")).valid


def test_rounds_are_scored_apart_and_in_order():
    found = blotto.score(sheet(ROUNDS), [100, 0])
    winners = [(each.group, each.winner.name) for each in found.groups]
    assert winners == [({"round": "2"}, "Ash"), ({"round": "10"}, "Elm")]
    rejected = found.to_document()["rejected"]
    assert [(fault["row"], fault["name"]) for fault in rejected] == [(6, "Oak"), (7, "Yew")]
    assert found.to_columns()["round"] == ["2", "2", "10", "10"]
    assert [each["challenger"]["rank"] for each in found.to_dict()["groups"]] == [1, 1]
    assert outplay.verify(found).proved

    def forge(saved):
        saved["standings"][2]["wins"] = saved["groups"][1]["standings"][0]["wins"] = 0

    assert not altered(found, forge).valid
    with pytest.raises(InputError, match="several rounds"):
        _ = found.winner
    with pytest.raises(InputError, match="several rounds"):
        blotto.reply(found.field)


def test_saved_rounds_are_read_again():
    saved = Source("standings.csv", blotto.score(sheet(ROUNDS)).to_bytes(".csv"))
    assert blotto.io.read_field(saved, round=10).names == ("Elm", "Ash")


def test_rounds_of_an_array():
    found = blotto.score([[60, 40], [30, 70], [1, 99]], rounds=["Final", "heat", "final"])
    sizes = {each.group["round"]: each.entries for each in found.groups}
    assert sizes == {"Final": 2, "heat": 1}


def test_the_report_has_each_round_the_best_entry_and_who_was_left_out():
    page = blotto.report(blotto.score(sheet(ROUNDS.replace("Elm", "<b>Elm"))), title="<i>Cup")
    assert page.count("It is proved that nothing does better") == 2
    assert "Round 10: Standings" in page and "<td>Oak</td><td>adds up to 105" in page
    assert "<b>" not in page and "<i>" not in page and "&lt;b&gt;Elm" in page


@pytest.mark.parametrize(
    ("heading", "name"),
    [("Email", "{}@example.org"), ("Username", "{}"), ("Name", "Al ({}@example.org)")],
)
def test_the_report_holds_no_address_or_login(heading, name):
    rows = zip(("zorro", "zelda", "zippy"), ("60,40", "30,70", "zed@example.org,1"), strict=True)
    text = f"{heading},Castle 1,Castle 2\n" + "\n".join(f"{name.format(a)},{b}" for a, b in rows)
    page = blotto.report(blotto.score(sheet(text)))
    assert not [word for word in ("zorro", "zelda", "zippy", "example.org") if word in page]
    assert "Left out" in page
