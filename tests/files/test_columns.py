"""The four rules by which a column is chosen."""

import pytest

from outplay import AmbiguousError, InputError, Source
from outplay.files.columns import Columns, Role
from outplay.files.read_table import read_table

GUESS = Role("guess", "column", ("guess", "your guess"))
WEIGHT = Role("weight", "weight", ("weight",), need="asked")
NAME = Role("name", "names", ("name", "your name"), kind="text", need="asked")
QUALTRICS = """\
StartDate,EndDate,Status,Progress,Duration (in seconds),ResponseId,Q1,Q2
Start Date,End Date,Response Type,Progress,Duration (in seconds),Response ID,Who?,Pick one
"{""ImportId"":""startDate""}",,,,,,,
2026-03-02 10:01:00,2026-03-02 10:01:20,0,100,20,R_a,Ash,50
2026-03-02 10:01:00,2026-03-02 10:01:20,Survey Preview,100,9,R_b,Test,1
2026-03-02 10:01:00,2026-03-02 10:01:30,0,100,30,R_c,Elm,33
"""


def columns_of(text):
    return Columns(read_table(Source.from_text(text), expect=(*GUESS.headings, "id", "name")))


def read(text, column=None, names=None):
    columns = columns_of(text)
    columns.settle({GUESS: column})
    return columns.names(NAME, names), columns.table.columns[columns[GUESS]], columns.reading()


@pytest.mark.parametrize(
    "text",
    [
        "Name,Age,Your guess\nAsh,19,50\nElm,20,33\n",
        "Timestamp,Name,Roll number,2/3 of it?\n3/3/26 10:00,Ash,12,50\n3/3/26 10:01,Elm,7,33\n",
        "Timestamp,Score,Who,Pick,Pick [Score]\n3/3/26 1:00,1,Ash,50,0\n3/3/26 1:01,2,Elm,33,1\n",
        "ID,Start time,Completion time,Email,Name,Total points,Who?,Pick,Points - Pick\n"
        "7,3/3/26 1:00,3/3/26 1:01,anonymous,,0,Ash,50,0\n"
        "9,3/3/26 1:00,3/3/26 1:01,anonymous,,0,Elm,33,0\n",
        "Surname,First name,ID number,Email address,Time taken,Grade/10.00,Response 1\n"
        "Ash,,12,a@x.example,41 secs,0.00,50\nElm,,7,e@x.example,9 secs,0.00,33\n",
        "participant.code,participant.label,player.payoff,player.pick,group.mean\n"
        "k1,Ash,0,50,41.5\nk2,Elm,9,33,41.5\n",
        "ID,E-Mail,Name,Wer?,Zahl\n1,anonym,,Ash,50\n2,anonym,,Elm,33\n",
        "Name,Guess,,Mean,41.5\nAsh,50,,Target,27.7\nElm,33,,,\n",
        QUALTRICS,
    ],
)
def test_a_heading_or_the_only_reading_settles_it(text):
    assert read(text)[:2] == (["Ash", "Elm"], ["50", "33"])


def test_the_reading_says_what_was_used_and_what_was_not():
    reading = read("Name,Age,Guess\nAsh,19,50\nElm,20,33\nTotal,39,83\n")[2]
    assert reading == {"guess": "Guess", "name": "Name", "unused": ["Age"], "left_out": 1}
    assert reading.lines() == [
        "Read: guess 'Guess'; name 'Name'; numbers not used 'Age'; 1 row left out."
    ]
    assert read(QUALTRICS, "Q2")[2]["guess"] == "Pick one"


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("Name,Seat,Best guess ever\nAsh,4,50\nElm,9,33\n", ["Seat", "Best guess ever"]),
        ("Name,Seat,Pick\nAsh,4,50%\nElm,9,33%\n", ["Seat", "Pick"]),
        ("Guess,Your guess\n4,50\n9,33\n", ["Guess", "Your guess"]),
        ("Guess,Guess\n4,50\n9,33\n", ["column 1", "column 2"]),
        ("Name,Roll number\nAsh,4\nElm,9\n", ["Name", "Roll number"]),
        ("Who,How,Guess\nAsh,luck,50\nElm,sums,33\n", ["Who", "How", "none"]),
        ("Email,How,Guess\na@b.c,luck,50\ne@b.c,sums,33\n", ["How", "Email", "none"]),
    ],
)
def test_otherwise_it_asks_and_each_choice_settles_it(text, choices):
    with pytest.raises(AmbiguousError) as asked:
        read(text)
    assert [choice.value for choice in asked.value.choices] == choices
    for choice in choices:
        assert len(read(text, **{asked.value.field: choice})[1]) == 2


def test_an_optional_role_is_asked_for_when_a_column_could_fill_it():
    text = "id,EWZ\nA,900\nB,*\nC,*\n"
    with pytest.raises(AmbiguousError, match=r"'EWZ' \(900, \*\).*weight=\"none\""):
        columns_of(text).choose(WEIGHT)
    assert columns_of(text).choose(WEIGHT, "None") is None
    assert columns_of("n,who\n1,a\n2,b\n3,c\n4,d\n").choose(WEIGHT) is None
    with pytest.raises(InputError, match="has no column 'pop'"):
        columns_of(text).choose(WEIGHT, "pop")


def test_names_are_joined_and_logins_are_known_for_what_they_are():
    assert read("Last name,First name,Guess\nAsh,Al,1\nElm,,2\n")[0] == ["Al Ash", "Elm"]
    assert read("a,b,Guess\nAsh,Al,1\nElm,Bo,2\n", names="b+a")[0] == ["Al Ash", "Bo Elm"]
    columns = columns_of("Contact,Guess\na@b.c,1\nd@e.f,2\n")
    assert columns.names(NAME) == ["a@b.c", "d@e.f"]
    assert columns.names_are_logins
