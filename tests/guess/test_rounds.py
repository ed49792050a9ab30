"""Rounds give the same answers however they come."""

import csv
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import InputError, Source, guess
from outplay.guess.io import read_guesses

PLAYED = {"Ash": (50, 20, 20), "Elm": (33, 35, 9), "Oak": (22, 15, 15), "Yew": (70, 30, 4)}
WINNERS = [["Elm"], ["Oak"], ["Elm"]]


def write(path, *rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


@pytest.fixture(params=["down", "across", "files", "numbered files", "files with a column"])
def sheets(request, tmp_path):
    each = [[(name, said[n]) for name, said in PLAYED.items()] for n in range(3)]
    if request.param == "down":
        rows = [(n + 1, *row) for n in range(3) for row in each[n]]
        return [write(tmp_path / "a.csv", ("Round", "Name", "Guess"), *rows)]
    if request.param == "across":
        rows = [(name, *said) for name, said in PLAYED.items()]
        return [write(tmp_path / "a.csv", ("Name", "Round 1", "Round 2", "Round 3"), *rows)]
    if request.param == "files":
        return [write(tmp_path / f"{'zyx'[n]}.csv", ("Name", "Guess"), *each[n]) for n in range(3)]
    if request.param == "numbered files":
        paths = {n: tmp_path / f"econ101 round-{n + 1}.csv" for n in (2, 0, 1)}
        return [write(path, ("Name", "Guess"), *each[n][::-1]) for n, path in paths.items()]
    rows = {n: [(n + 1, *row) for row in each[n]] for n in (1, 2, 0)}
    return [write(tmp_path / f"{n}.csv", ("Period", "Name", "Guess"), *rows[n]) for n in rows]


def test_every_verb_keeps_them_apart(cli, sheets):
    scored = cli("guess", "score", *sheets, "--json").json
    assert [group["names"] for group in scored["groups"]] == WINNERS
    assert guess.score(sheets).names == ("Elm", "Oak", "Elm")
    rounds = cli("guess", "fit", *sheets, "--draws", 0, "--json").json["convergence"]["rounds"]
    assert [played["mean"] for played in rounds] == [43.75, 25, 12]
    assert [played["moves"] for played in rounds[1:]] == [
        {"down": 3, "same": 0, "up": 1},
        {"down": 2, "same": 2, "up": 0},
    ]
    for where, n in ([], 0), (["--where", "round=2"], 1):
        found = cli("guess", "reply", *sheets, "--players", 3, *where, "--json").json
        alone = guess.reply([said[n] for said in PLAYED.values()], 3)
        assert (found["round"], found["exact"]) == (str(n + 1), str(alone.value))


def test_the_report_shows_each_round_and_how_the_class_moved():
    rows = "".join(f"{name}@x.example,{a},{b},{c}\n" for name, (a, b, c) in PLAYED.items())
    outcome = guess.score(Source.from_text("Email,Guess 1,Guess 2,Guess 3\n" + rows), factor=1)
    page = guess.report(outcome)
    assert "3 down, 0 the same, 1 up" in page and "Histogram of round 3" in page
    assert "round 2" in guess.plot.plot_guesses(outcome, round="2").get_title("left")


def test_files_with_sections(cli, tmp_path):
    head = ("Section", "Name", "Guess")
    first = write(tmp_path / "a.csv", head, ("A", "Ash", 9), ("B", "Elm", 5), ("B", "Oak", "x"))
    second = write(tmp_path / "b.csv", head, ("a", "Ash", 4), ("a", "Yew", 200))
    ran = cli(
        "guess", "score", first, second, "--high", 100, "--out", tmp_path / "s.json", "--json"
    )
    groups = [tuple(group["group"].values()) for group in ran.json["groups"]]
    assert groups == [("1", "A"), ("1", "B"), ("2", "A")]
    assert [(r["file"][-5:], r["row"]) for r in ran.json["rejected"]] == [
        ("a.csv", 4),
        ("b.csv", 3),
    ]
    assert cli("check", tmp_path / "s.json").status == 0
    cli("guess", "score", first, second, "--out", second, "--replace").refused("input")
    cli("guess", "score", first, first).refused("twice")
    cli("guess", "score", first, second, "--rounds", "none").refused("never pooled")
    cli("guess", "score", first, second, "--where", "round=5").refused("'1'", "'2'")


def test_files_that_hold_the_same_rounds_are_asked_about(cli, tmp_path):
    files = [write(tmp_path / name, ("Round 1", "Round 2"), (9, 5), (3, 2)) for name in "ab"]
    cli("guess", "score", *files).refused("--by file")
    assert len(cli("guess", "score", *files, "--by", "file", "--json").json["groups"]) == 4


def test_pooled_columns_mark_only_the_winning_guess():
    pooled = read_guesses(Source.from_text("Round 1,Round 2\n20,90\n5,5\n"), rounds="none")
    assert list(guess.score(pooled).to_columns()["won"]) == [1, 0, 0, 0]


def test_rules_in_a_heading_give_way_to_the_users():
    sheet = Source.from_text("Guess from 0 to 1000 for 1/2 of the median\n900\n400\n100\n")
    assert guess.score(sheet).target == 200
    assert guess.score(sheet, factor=3, median=False).target == 1400
    with pytest.raises(InputError, match="heading"):
        guess.score(Source.from_text("Guess from 9 to 1 for 1/2 of the mean\n5\n"))


@given(
    st.lists(st.decimals(-(10**9), 10**9).map(lambda d: f"{d:f}"[:17]), min_size=1),
    st.integers(4, 17),
)
def test_the_mean_of_a_sheet_is_exact(cells, width):
    cells = [cell[:width] for cell in cells]
    sheet = Source("t", "\n".join(["Guess", *cells]).encode(), decimal=".")
    read = read_guesses(sheet, low=-(10**9), high=10**9)
    assert read.mean() == sum(map(Fraction, cells)) / len(cells)


@pytest.mark.parametrize(
    ("file", "targets", "winning"),
    [("knight-all", [23.67, 11.95], [24, 12]), ("knight-namibia-2016", [27.85, 20.16], [26, 20])],
)
def test_knights_classes(cli, data, tmp_path, file, targets, winning):
    path = data / "guess" / f"{file}.csv"
    columns = zip(*list(csv.reader(path.read_text().strip().splitlines()))[1:], strict=True)
    apart = [write(tmp_path / f"{n}.txt", *zip(cells)) for n, cells in enumerate(columns)]
    for files in ([path], apart):
        groups = cli("guess", "score", *files, "--json").json["groups"]
        assert [round(group["target"], 2) for group in groups] == targets
        assert [group["winning"] for group in groups] == [[won] for won in winning]
