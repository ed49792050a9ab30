import json

import pytest

from outplay.tournament import score, solve

NAMES = ["Crème, brûlée", 'The "Owls"', "[red]<b>$x$", "=1+1"]


@pytest.fixture
def tournament(cli):
    return lambda *arguments: cli("tournament", *arguments)


@pytest.fixture
def cup(tournament, tmp_path):
    (tmp_path / "names.txt").write_text("\n".join(NAMES), encoding="utf-8")
    ran = tournament(
        "start", tmp_path / "cup.json", "--names", tmp_path / "names.txt", "--games", 2, "--json"
    )
    assert (list(ran.json["chances"]), ran.json["played"], ran.json["champion"]) == (NAMES, 0, None)
    return tmp_path / "cup.json"


@pytest.mark.parametrize(("size", "exact"), [(4, "38/81"), (5, "1496/3645")])
def test_published_schedules(cli, tournament, examples, size, exact):
    file = examples / "tournament" / f"published-{size}-{size}.json"
    assert tournament("score", file, "--players", size, "--json").json["exact"] == exact
    assert cli("check", file).status == 0


@pytest.mark.parametrize("more", [(), ("--fixed",), ("--p", "0.3"), ("--time-limit", 0)])
def test_what_solve_saves_is_checked_and_scored(cli, tournament, tmp_path, more):
    files = [tmp_path / f"best.{ending}" for ending in ("json", "txt", "svg")]
    size = ("--players", 5, "--games", 6)
    found = tournament(
        "solve", *size, *more, "--out", files[0], "--out", files[1], "--plot", files[2], "--json"
    ).json
    assert cli("check", files[0]).status == 0
    assert tournament("score", files[0], "--json").json["exact"] == found["exact"]
    assert "champion is" in files[1].read_text()
    assert files[2].read_text().startswith("<?xml")


def test_a_schedule_is_scored_at_its_own_p_unless_told_otherwise(tournament, tmp_path):
    file, printed = tmp_path / "best.json", tmp_path / "printed.json"
    ran = tournament("solve", "--players", 4, "--games", 4, "--p", "3/4", "--out", file, "--json")
    printed.write_text(ran.out)
    assert tournament("score", file, "--json").json["exact"] == "153/256"
    assert "p = 3/4" in tournament("score", printed).out
    assert tournament("score", file, "--p", "2/3", "--json").json["exact"] == "38/81"
    for given in (json.loads(file.read_text()), solve(4, 4, p=0.75).schedule):
        assert str(score(given).value) == "153/256"
        assert str(score(given, p="2/3").value) == "38/81"
    assert str(score(ran.json["schedule"]).value) == "38/81"


def test_compare(cli, tournament, tmp_path):
    files = (
        "--out",
        tmp_path / "a.json",
        "--out",
        tmp_path / "a.csv",
        "--plot",
        tmp_path / "a.svg",
    )
    found = tournament(
        "compare", "--players", 8, "--games", 30, "--trials", 60, *files, "--json"
    ).json
    assert len(found["formats"]) == 8 < len(found["curve"])
    assert all({"name", "games", "value", "stderr"} <= row.keys() for row in found["formats"])
    assert "adaptive,30" in (tmp_path / "a.csv").read_text()
    assert cli("check", tmp_path / "a.json").status == 0


def test_an_event(tournament, cup, tmp_path):
    assert f"{NAMES[2]} beat {NAMES[0]}" in tournament("record", cup, NAMES[2], NAMES[0]).out
    tournament("record", cup, NAMES[1], NAMES[3], "--played", 0).refused("has changed")
    tournament("record", cup, "The Owls", NAMES[3]).refused("nearest: 'The \"Owls\"'")
    tournament("record", cup, NAMES[3]).refused("WINNER and LOSER")
    over = tournament("record", cup, NAMES[1], NAMES[3], "--draw", "--json").json
    assert (over["pair"], over["played"], over["champion"]) == (None, 2, NAMES[2])
    tournament("record", cup, NAMES[1], NAMES[3]).refused("is over")
    assert tournament("undo", cup, "--json").json["played"] == 1
    tournament("next", cup, "--out", tmp_path / "a.csv", "--plot", tmp_path / "a.png")
    assert "'=1+1" in (tmp_path / "a.csv").read_text(encoding="utf-8")


def test_a_table_of_results_counts_whole_or_not_at_all(tournament, cup, tmp_path):
    table = tmp_path / "results.csv"
    table.write_text("Loser;Winner\n=1+1;Crème, brûlée\n=1+1;Nobody\n", encoding="utf-8")
    tournament("record", cup, "--results", table).refused("row 3", "'Nobody'")
    table.write_text("Loser;Winner\n=1+1;Crème, brûlée\n=1+1;\n", encoding="utf-8")
    found = tournament("record", cup, "--results", table, "--json").json
    assert (found["played"], next(iter(found["chances"]))) == (1, NAMES[0])
    assert found["rejected"] == [{"row": 3, "reason": "has no winner"}]


def test_refusals(tournament, tmp_path, examples):
    (tmp_path / "twice.txt").write_text("Owls\nOtters\nowls\n")
    start = ("start", tmp_path / "new.json", "--games", 5, "--names")
    tournament(*start, tmp_path / "twice.txt").refused("row 3", "already in row 1")
    tournament(*start, tmp_path / "none.txt").refused("no such file")
    assert not (tmp_path / "new.json").exists()
    tournament("undo", tmp_path / "new.json").refused("no such file")
    tournament("score", "knockoff", "--players", 4).refused("not a format", "knockout")
    tournament("score", "swiss").refused("how many players")
    tournament("score", examples / "tournament" / "published-5-5.json", "--players", 4).refused(
        "for 5 players"
    )
    tournament("solve", "--players", 4, "--games", 4, "--p", "3/2").refused("p must be")
