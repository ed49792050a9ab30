"""Sheets as teachers have them: exports, rounds, tallies and repeated names."""

from pathlib import Path

import pytest

SHEETS = Path(__file__).parent / "sheets"


@pytest.fixture
def run(cli):
    def run(sheet, *options, verb="score"):
        file, text = ("-", sheet) if "\n" in sheet else (SHEETS / sheet, None)
        return cli("guess", verb, file, "--json", *options, stdin=text)

    return run


def winners(ran):
    return [", ".join(group["names"]) for group in ran.json["groups"]]


@pytest.mark.parametrize(
    ("sheet", "options", "names", "left_out"),
    [
        ("gforms_roll.csv", [], ["Cedar"], []),
        ("moodle_idnumber.csv", [], ["A Cedar"], []),
        ("msforms_anonymous.csv", [], ["Cedar"], []),
        ("qualtrics.csv", [], ["Oak"], []),
        ("round-column.csv", [], ["Oak", "Oak"], []),
        ("rounds-wide.csv", [], ["Oak", "Oak", "Elm"], []),
        ("rounds-wide.csv", ["--column", "Round 1", "--column", "Round 3"], ["Oak", "Elm"], []),
        ("rounds-wide.csv", ["--column", "Round 3"], ["Elm"], []),
        ("rounds-wide.csv", ["--where", "round=3"], ["Elm"], []),
        ("footer.csv", [], ["Oak"], [7, 8]),
        ("mixed_marks.xlsx", [], ["Ash"], []),
        ("names_polish_cp1250.csv", ["--encoding", "cp1250"], ["Łukasz"], []),
    ],
)
def test_the_right_pupil_wins(run, sheet, options, names, left_out):
    ran = run(sheet, *options)
    assert winners(ran) == names
    assert [row["row"] for row in ran.json["rejected"]] == left_out


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ("Name,Seat,Answer\nAsh,12,50\nElm,7,33\n", ["Seat", "Answer", "--column", "each round"]),
        ("resubmitted.csv", ["ash@example.org", "rows 2 and 6", "--keep", "--rounds"]),
        ("names_polish_cp1250.csv", ["--encoding"]),
        ("Name,Guess\nAnn Lee,10\nBo,20\nann  LEE,30\n", ["--keep"]),
        ("Name,Week,Guess\nAsh,1,9\nElm,1,20\nAsh,2,5\nElm,2,3\n", ["Week", "--by", "--rounds"]),
        ("Name,Tutor,Guess\nAsh,X,9\nElm,X,20\nOak,Y,5\nYew,Y,3\n", ["Tutor", "--by"]),
        ("Guess,Pupils\n22,2\n33,10\n50,30\n", ["Pupils", "--count"]),
        ("Name,Guess,Guess 2\nAsh,50,30\nElm,33,18\n", ["Guess 2", "--column"]),
    ],
)
@pytest.mark.parametrize("verb", ["score", "fit", "reply --players 3"])
def test_what_is_in_doubt_is_asked(run, verb, sheet, words):
    verb, *options = verb.split()
    run(sheet, *options, verb=verb).refused(*words)


@pytest.mark.parametrize(("keep", "target"), [("last", "15"), ("first", "85/3"), ("all", "76/3")])
def test_keep(run, keep, target):
    found = run("resubmitted.csv", "--keep", keep).json
    assert (found["exact_target"], found["read"]["keep"]) == (target, keep)


def test_addresses_tell_namesakes_apart_and_one_player_under_two_names(run):
    sheet = "Name,Email,Guess\nAnn,a@x.org,10\nAnn,b@x.org,20\nBo,c@x.org,60\n"
    assert run(sheet).json["entries"] == 3
    run(sheet + "Bob,C@x.org,5\n").refused("--keep")


def test_an_unusable_entry_that_was_corrected_is_no_repeat(run):
    assert run("Name,Guess\nAnn,ten\nBo,20\nAnn,10\n").json["names"] == ["Ann"]


def test_decimal_commas_and_percent_cells_are_never_cut_or_scaled(run):
    run("commas-twice.csv").refused("row 2, 4, 5, 7")
    assert "22%" in run("percent.xlsx").json["rejected"][0]["reason"]


def test_a_tally(run):
    found = run("tally.csv").json
    assert (found["entries"], found["winning"], found["winners"]) == (43, [33], [4] * 10)
    assert found["exact_target"] == "3748/129"
    assert run("tally.csv", "--draws", 0, verb="fit").json["entries"] == 43
    assert run("tally.csv", "--players", 2, verb="reply").json["entries"] == 43
    found = run("Guess,Count\n5,0\n10,2\n20,1.5\n30,-1\n40,\n").json
    assert (found["entries"], [row["row"] for row in found["rejected"]]) == (2, [4, 5, 6])
    run("Guess,Count\n5,1e30\n").refused("too many")


def test_rounds_are_alike_in_every_command_and_layout(run):
    down = "Round,Name,Guess\n" + "".join(
        f"{label},{name},{guess}\n"
        for labels, guesses in [
            (["3", "Round 3", "03", "3.0"], (12, 9, 5, 20)),
            ("1111", (50, 33, 22, 40)),
            ("2222", (30, 18, 14, 25)),
        ]
        for label, name, guess in zip(labels, ["Ash", "Elm", "Oak", "Yew"], guesses, strict=True)
    )
    first = run("50\n33\n22\n40\n", "--players", 3, verb="reply").json
    for sheet in (down, "rounds-wide.csv"):
        assert winners(run(sheet)) == ["Oak", "Oak", "Elm"]
        fitted = run(sheet, "--draws", 0, verb="fit").json
        assert [one["mean"] for one in fitted["convergence"]["rounds"]] == [36.25, 21.75, 11.5]
        found = run(sheet, "--players", 3, verb="reply").json
        assert (found["round"], found["curve"]) == ("1", first["curve"])


def test_a_round_not_yet_played_is_no_round(run):
    found = run("Name,Round 1,Round 2,Round 3\nAsh,50,30,\nElm,33,,\nOak,22,14,\n").json
    assert [group["entries"] for group in found["groups"]] == [3, 2]
    assert found["rejected"] == [{"row": 3, "reason": "round 2: the guess is blank"}]


def test_a_stray_word_is_no_round(run):
    found = run("Round,Guess\nn/a,50\n1,33\n1,22\n1,9\nFinal,5\nFinal,3\n2,4\n").json
    assert [group["group"]["Round"] for group in found["groups"]] == ["1", "Final", "2"]
    assert found["rejected"] == [{"row": 2, "reason": "'n/a' is not a round"}]


def test_sections_are_scored_apart(run, examples):
    sheet = (examples / "guess/rounds.csv").read_text()
    for options, contests in [([], 8), (["--by", "section"], 8), (["--by", "none"], 4)]:
        assert len(run(sheet, *options).json["groups"]) == contests


@pytest.mark.parametrize(
    ("file", "targets", "winning"),
    [("all", [23.67, 11.95], [[24], [12]]), ("namibia-2016", [27.85, 20.16], [[26], [20]])],
)
def test_knights_classes(cli, data, file, targets, winning):
    groups = cli("guess", "score", data / f"guess/knight-{file}.csv", "--json").json["groups"]
    assert [round(group["target"], 2) for group in groups] == targets
    assert [group["winning"] for group in groups] == winning
