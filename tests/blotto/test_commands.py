import csv
import json

import pytest

from outplay import InputError, Source, verify

SMALL = ("--soldiers", 12, "--castles", "1,2,3,4")
FIELD = "Name,Castle 1,Castle 2,Castle 3,Castle 4\n=1+1,6,1,2,3\nB,1,7,2,2\nC,0,1,4,7\nD,1,1,1,1\n"
KINDS = {
    "score": ("score", "-", *SMALL, "--deployment", "0,4,4,4"),
    "match": ("match", "b", "4", "--field", "-", *SMALL),
    "reply-wins": ("reply", "-", *SMALL, "--top", 3),
    "reply-points": ("reply", "-", *SMALL, "--objective", "points", "--ties", "void"),
    "solve-points": ("solve", "--soldiers", 6, "--against", 5, "--castles", "1,1,1", "--sample", 2),
    "solve-wins": ("solve", "--soldiers", 6, "--castles", "1,2,2", "--objective", "wins"),
    "forecast": ("forecast", "-", "-", *SMALL),
}
ALTERATIONS = [
    ("score", "standings.0.wins", 1),
    ("score", "standings.1.rank", 3),
    ("score", "standings.0.deployment", [3, 3, 3, 3]),
    ("score", "challenger.rank", 4),
    ("score", "average.0", 9),
    ("match", "points", 9),
    ("match", "battles.0.outcome", "lost"),
    ("reply-wins", "value", 2.5),
    ("reply-wins", "deployment", [12, 0, 0, 0]),
    ("reply-wins", "top.2.deployment", [0, 0, 0, 13]),
    ("reply-points", "upper", 1),
    ("reply-points", "deployment", [12, 0, 0, 0]),
    ("solve-points", "value", 0.5),
    ("solve-points", "strategy", [{"deployment": [2, 2, 2], "probability": 1}]),
    ("solve-points", "sample.0", [6, 0, 0]),
    ("solve-wins", "rival_strategy", [{"deployment": [2, 2, 2], "probability": 1}]),
    ("solve-wins", "strategy.0.probability", 0.9),
    ("forecast", "expected", 0.1),
    ("forecast", "backtests.0.rank", 4),
    ("forecast", "deployment", [1, 1, 1, 1]),
]


@pytest.mark.parametrize("kind", KINDS)
def test_results_are_shown_drawn_and_saved(cli, tmp_path, kind):
    out, plot = tmp_path / "result.json", tmp_path / "plot.svg"
    ran = cli("blotto", *KINDS[kind], "--out", out, "--plot", plot, stdin=FIELD)
    assert (ran.status, bool(ran.out)) == (0, True), ran.err
    assert b"<svg" in plot.read_bytes()
    checked = cli("check", out, "--json").json
    assert checked["valid"]
    assert kind == "forecast" or not checked["not_verified"]


@pytest.mark.parametrize("kind", KINDS)
def test_format_1_is_still_read(cli, saved, kind):
    assert cli("check", saved / "blotto" / f"{kind}.json").status == 0


@pytest.mark.parametrize(("kind", "path", "value"), ALTERATIONS)
def test_altered_results_fail(cli, saved, kind, path, value):
    node = document = json.loads((saved / "blotto" / f"{kind}.json").read_text())
    *parents, last = (int(part) if part.isdigit() else part for part in path.split("."))
    for part in parents:
        node = node[part]
    node[last] = value
    assert cli("check", "-", stdin=json.dumps(document)).status == 1


@pytest.mark.parametrize("kind", KINDS)
def test_damaged_results_raise_only_our_errors(saved, kind):
    document = json.loads((saved / "blotto" / f"{kind}.json").read_text())
    refused = 0
    for holder in (document, document["problem"]):
        for key, sound in list(holder.items()):
            for holder[key] in ([], -1, [[1]], None, "x", 1e300):
                try:
                    verify(Source.from_text(json.dumps(document)))
                except InputError:
                    refused += 1
            holder[key] = sound
    assert refused


def test_a_false_proof_fails(cli, saved):
    document = json.loads((saved / "blotto" / "reply-wins.json").read_text())
    poor = {"deployment": [12, 0, 0, 0], "value": 0}
    document |= poor | {"top": [poor], "exact": "0", "lower": 0, "upper": 0, "wins": 0, "losses": 3}
    (failed,) = cli("check", "-", "--json", stdin=json.dumps(document)).json["failed"]
    assert "upper bound" in failed


def test_keys(cli):
    def keys(kind):
        return cli("blotto", *KINDS[kind], "--json", stdin=FIELD).json

    scored, search = keys("score"), {"value", "lower", "upper", "status"}
    assert (scored["entries"], len(scored["average"])) == (3, 4)
    assert scored["rejected"] == [{"row": 5, "reason": "adds up to 4, not 12", "name": "D"}]
    assert {"rank", "row", "deployment", "wins", "ties", "losses"} <= set(scored["standings"][0])
    assert {"rank", "wins", "ties", "losses"} <= set(scored["challenger"])
    assert search | {"exact", "deployment"} <= set(keys("reply-wins"))
    assert search | {"strategy", "rival_strategy"} <= set(keys("solve-points"))
    assert {"deployment", "expected"} <= set(keys("forecast"))


def test_names_stay_text_in_a_table(cli, tmp_path):
    ran = cli("blotto", "score", "-", "--soldiers", 12, "--out", tmp_path / "s.csv", stdin=FIELD)
    names = [row["name"] for row in csv.DictReader((tmp_path / "s.csv").read_text().splitlines())]
    assert sorted(names) == ["'=1+1", "B", "C"]
    assert "castles worth 1 to 4" in ran.out
    assert "worths '1,2,3,4'; worths from 'their places'" in ran.out


def test_a_saved_equilibrium_is_a_weighted_field(cli, tmp_path):
    cli("blotto", "solve", *SMALL, "--out", tmp_path / "mix.csv")
    ran = cli("blotto", "reply", tmp_path / "mix.csv", *SMALL, "--objective", "points", "--json")
    assert ran.json["value"] == pytest.approx(5)


def test_refusals(cli):
    cli("blotto", "score", "-", *SMALL, "--strict", stdin=FIELD).refused("row 5", "adds up to 4")
    cli("blotto", "score", "-", stdin=FIELD).refused("--soldiers")
    cli("blotto", "reply", "-", "--castles", "1,x", stdin=FIELD).refused("castles", "'x'")
    cli("blotto", "match", "B", "Z", "--field", "-", *SMALL, stdin=FIELD).refused("'Z'")
    cli("blotto", "match", "1,2", "1,2,3").refused("3 numbers for 2 castles")
    cli("blotto", "solve", "--soldiers", "1e9").refused("too many soldiers")
