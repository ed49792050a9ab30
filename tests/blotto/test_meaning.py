"""What a sheet means is read from it or asked for, and never guessed."""

import pytest

from outplay import InputError, Source, blotto
from outplay.core.errors import AmbiguousError
from tests.blotto.cases import field_of

WORTH_HEADINGS = (
    "Name,"
    + ",".join(f"Castle {k} ({11 - k} pt{'s' if k < 10 else ''})" for k in range(1, 11))
    + "\nAsh,19,17,15,13,11,9,7,5,3,1\nElm,1,3,5,7,9,11,13,15,17,19\nOak"
    + ",10" * 10
)
PLANS = [[20, 30, 50], [0, 1, 99]]
EXPORTS = {
    "Google Forms": "Timestamp,Email Address,Score,Name,Age,Share 100 points [Castle 1],"
    "Share 100 points [Castle 2],Share 100 points [Castle 3]\n"
    "3/1/2026 9:00:00,a@x.org,0,Al Ash,31,20,30,50\n3/1/2026 9:01:00,b@x.org,0,Bo Elm,45,0,1,99",
    "Microsoft Forms": "ID,Start time,Completion time,Email,Name,Total points,Team,York,"
    "Points - York,Leeds,Points - Leeds,Hull\n"
    "1,3/1/26 9:00,3/1/26 9:01,anonymous,,0,Al Ash,20,0,30,0,50\n"
    "2,3/1/26 9:02,3/1/26 9:03,anonymous,,0,Bo Elm,0,0,1,0,99",
    "Qualtrics": "StartDate,EndDate,Status,Progress,ResponseId,Q1,Q2_1,Q2_2,Q2_3\n"
    "Start Date,End Date,Response Type,Progress,Response ID,Your name,Send 100 soldiers - Castle 1,"
    "Send 100 soldiers - Castle 2,Send 100 soldiers - Castle 3\n"
    "2026-03-01 09:00,2026-03-01 09:01,IP Address,100,R_1,Al Ash,20,30,50\n"
    "2026-03-01 09:02,2026-03-01 09:03,IP Address,100,R_2,Bo Elm,0,1,99",
    "Moodle quiz": "Surname,First name,ID number,Email address,State,Grade/10.00,Response 1,"
    "Response 2,Response 3\nAsh,Al,7,a@x.org,Finished,0,20,30,50\n"
    "Elm,Bo,9,b@x.org,Finished,0,0,1,99",
    "Moodle questionnaire": "Response,Submitted on:,Full name,Q01_Castle 3,Q02_Castle 1,"
    "Q03_Castle 2\n71,01/03/2026 09:00,Al Ash,50,20,30\n72,01/03/2026 09:01,Bo Elm,99,0,1",
    "oTree": "participant.code,participant.label,blotto.1.player.id_in_group,blotto.1.player.b1,"
    "blotto.1.player.b2,blotto.1.player.b3,blotto.1.player.payoff\n"
    "x1,Al Ash,1,20,30,50,0\nx2,Bo Elm,2,0,1,99,0",
    "lines": "Al Ash: 20 30 50\nBo Elm: 0 1 99",
    "lines with commas": "Al Ash: 20, 30, 50\n\nBo Elm:0,1,99",
    "lines without colons": "Al Ash 20 30 50\nBo Elm - 0 1 99",
}
ROUNDS = "Round,Name,Castle 1,Castle 2\n1,Ash,10,90\n1,Elm,20,80\n2,Ash,30,70\n2,Elm,5,95"
TWICE = "Name,Castle 1,Castle 2\nAsh,10,90\nElm,20,80\nash,30,70\nElm,1,1"


def asked(text, **options):
    with pytest.raises(AmbiguousError) as refusal:
        field_of(text, **options)
    return refusal.value.field, [choice.value for choice in refusal.value.choices]


@pytest.mark.parametrize("export", EXPORTS)
def test_exports(export):
    field = field_of(EXPORTS[export])
    assert (field.deployments.tolist(), field.names) == (PLANS, ("Al Ash", "Bo Elm"))
    assert (field.rules.castles, field.rejected) == ((1, 2, 3), ())


def test_a_name_may_have_more_words_than_the_others():
    field = field_of("Ash: 3 7 90\nOld Elm: 20 30 50\nOak: 33 33 34\n")
    assert (field.names, field.rejected) == (("Ash", "Old Elm", "Oak"), ())


def test_worths_in_headings_decide_the_contest(cli):
    def run(*arguments):
        return cli("blotto", *arguments, "--json", stdin=WORTH_HEADINGS).json

    scored = run("score", "-")
    assert (scored["standings"][0]["name"], scored["castles"]) == ("Ash", list(range(10, 0, -1)))
    assert scored["read"]["worths_from"] == "their headings"
    assert run("match", "Ash", "Elm", "--field", "-")["points"] == 40
    assert run("score", "-", "--castles", "1,2,3,4,5,6,7,8,9,10")["standings"][0]["name"] == "Elm"
    equal = run("score", "-", "--castles", "equal")
    assert (equal["castles"], {line["rank"] for line in equal["standings"]}) == ([1] * 10, {1})


@pytest.mark.parametrize(
    ("header", "worths"),
    [
        ("York (5 points);Leeds (3 points);Hull (1 point)", (5, 3, 1)),
        ("3 pts;2 pts;1 pt", (3, 2, 1)),
        ("Castle 1, worth 4;Castle 2, worth 2,5;Castle 3, worth 1", (4, 2.5, 1)),
        ("Castle 1 (5 pts);Castle 2 (5 pts);Castle 3 (5 pts)", (5, 5, 5)),
        ("Castle 1 (0-100);Castle 2 (0-100);Castle 3 (0-100)", (1, 2, 3)),
        (";".join(f"Share 100 points [Castle {k} - {9 - k} points]" for k in (1, 2, 3)), (8, 7, 6)),
    ],
)
def test_worths_in_headings(header, worths):
    field = field_of(f"{header}\n20;30;50\n0;1;99")
    assert (field.deployments.tolist(), field.rules.castles) == (PLANS, worths)


@pytest.mark.parametrize(
    ("header", "first"),
    [
        ("Castle 1 (3),Castle 2 (2),Castle 3 (1)", "3,2,1"),
        ("Burg 1: 9 Punkte,Burg 2: 8 Punkte,Burg 3: 7 Punkte", "9,8,7"),
        ("Castle 5,Castle 6,Castle 7", "5,6,7"),
        ("York (3),Leeds (2),Hull (1)", "3,2,1"),
        ("Castle 1 (9 pts),Castle 2,Castle 3 (4 pts)", "1,2,3"),
        ("Castle 1,Castle 2,Castle 3\n9 pts,5 pts,4 pts", "1,2,3"),
    ],
)
def test_numbers_that_may_be_worths_are_asked_about(header, first):
    field, choices = asked(f"{header}\n20,30,50\n0,1,99")
    assert (field, choices[0]) == ("castles", first)


def test_a_row_of_worths_is_asked_about():
    sheet = "Name,York,Leeds,Hull\nWorth,9,5,4\nAsh,20,30,50\nElm,0,1,99"
    assert asked(sheet) == ("castles", ["9,5,4", "1,2,3", "equal"])
    assert asked("Name,9,5,4\nAsh,20,30,50\nElm,0,1,99")[1][0] == "9,5,4"
    assert field_of(sheet, castles="9,5,4").names == ("Ash", "Elm")


def test_rounds_are_never_pooled_silently():
    assert asked(ROUNDS) == ("round", ["1", "2", "all"])
    assert asked(ROUNDS, round=3)[0] == "round"
    second = blotto.score(field_of(ROUNDS, round=2))
    assert (second.entries, second.winner.name, second.winner.row) == (2, "Elm", 5)
    assert len(field_of(ROUNDS, round="all")) == 4
    weeks = ROUNDS.replace("Round", "Week")
    assert asked(weeks)[0] == "keep"
    assert field_of(weeks, round_column="Week", round=1).rows.tolist() == [2, 3]


@pytest.mark.parametrize(
    "header", ["R1 castle 1,R1 castle 2,R2 castle 1,R2 castle 2", "a1,a2,b1,b2", "w,x,y,z"]
)
def test_rounds_side_by_side_are_asked_about(header):
    assert asked(f"{header}\n10,90,20,80\n30,70,45,55\n1,99,2,2")[0] == "columns"


def test_a_name_that_enters_twice():
    assert asked(TWICE) == ("keep", ["first", "last", "all"])
    kept = {keep: field_of(TWICE, keep=keep).rows.tolist() for keep in ("first", "last", "all")}
    assert kept == {"first": [2, 3], "last": [3, 4], "all": [2, 3, 4]}
    assert [fault.row for fault in field_of(TWICE, keep="last").rejected] == [2, 5]
    assert field_of(TWICE.replace("ash", "Oak")).names == ("Ash", "Elm", "Oak")


def test_a_column_that_could_be_weights():
    sheet = "Castle 1,Castle 2,Total,Votes\n10,90,100,7\n20,80,100,3"
    assert asked(sheet, weighted=True) == ("weight_column", ["Votes", "none"])
    assert field_of(sheet, weighted=True, weight_column="none").weights is None
    assert blotto.score(Source.from_text(sheet)).read["unused"] == ["Total", "Votes"]
    tally = sheet.replace("Votes", "Count")
    assert blotto.reply(field_of(tally, weighted=True)).most == 10
    assert asked(tally) == ("weight_column", ["none"])
    with pytest.raises(InputError, match="weights"):
        blotto.score(field_of(tally, weighted=True))


def test_unused_soldiers_leave_the_castles_in_doubt():
    assert asked("York,Leeds,Age\n10,20,31\n5,5,45", allow_unused=True)[0] == "columns"
    assert len(field_of("c1,c2,Age\n10,20,31\n5,5,45", allow_unused=True).rules.castles) == 2


def test_a_sheet_of_entries_is_never_replaced(cli, tmp_path):
    sheet, out = tmp_path / "entries.csv", tmp_path / "out.csv"
    sheet.write_text(WORTH_HEADINGS)
    for command in (("score", sheet), ("reply", sheet), ("solve", "--soldiers", 3)):
        cli("blotto", *command, "--out", sheet).refused("entries.csv")
        assert [cli("blotto", *command, "--out", out).status for _ in range(2)] == [0, 0]
        out.unlink()
    assert sheet.read_text() == WORTH_HEADINGS
