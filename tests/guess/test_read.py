import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay.core.errors import OutplayError
from outplay.files.source import Source
from outplay.guess import score
from outplay.guess.io import read_guesses

OTREE = """participant.code,participant.label,session.code,\
g.1.player.id_in_group,g.1.player.guess,g.1.group.id_in_subsession,\
g.2.player.id_in_group,g.2.player.guess,g.2.group.id_in_subsession
p1,Oak,s,1,10,1,1,9,1
p2,,s,2,50,1,1,8,2
p3,,s,1,40,2,2,3,1
p4,,s,2,20,2,2,,2
"""


@pytest.fixture
def run(cli):
    return lambda text, *options: cli("guess", "score", "-", "--json", *options, stdin=text)


@pytest.mark.parametrize(
    "text",
    [
        "10\n33.5\n60\n",
        "10\n33,5\n60\n",
        "10, 33.5, 60\n",
        "name;guess\nOak;10\nAsh;33,5\nElm;60\n",
        "Oak\t10\nAsh\t33.5\nElm\t60\n",
        "ID,Student number,Your name,Pick a number near 2/3 of the group's mean\n"
        "1,4711,Oak,10\n2,4712,Ash,67/2\n3,4713,Elm,6e1\n",
        "Week 3\n\nname,GUESS\nOak,10\n\nAsh,33.5\nElm,60\nTotal,103.5\n",
    ],
)
def test_layouts(run, text):
    found = run(text).json
    assert (found["entries"], found["exact_target"], found["winning"]) == (3, "23", [33.5])
    assert found["names"] == (["Ash"] if "Ash" in text else None)


def test_commas_in_large_numbers(run):
    assert run("1,000,000\n2,500,000\n500\n", "--high", "1e9").json["exact_target"] == "7001000/9"
    run("name;guess\na;1,000\nb;2,500\n", "--high", "1e9").refused("1,000", "--decimal")


def test_unusable_rows_are_listed(run):
    cells = ["5", "", "ten", "101", "-1", "nan", "1e-999999999", "0e-999999999", "1e999", "1e-100"]
    text = "name,guess\n" + "".join(f"Entry {i},{cell}\n" for i, cell in enumerate(cells))
    found = run(text, "--low", 0, "--high", 100).json
    assert [row["row"] for row in found["rejected"]] == [3, 4, 5, 6, 7, 8, 9, 10]
    assert (found["entries"], found["winners"]) == (2, [11])
    run(text, "--low", 0, "--high", 100, "--strict").refused("row 3", "blank")


def test_a_hair_outside_the_range_is_outside(run):
    assert run("100\n100.00000000000000000001\n-1e-350\n").json["entries"] == 1


def test_many_outside_ask_for_the_range(run):
    run("50\n300\n700\n").refused("2 of 3", "--high", "1000")
    run("5\n-3\n-7\n", "--high", 10).refused("--low", "-10")
    assert run("50\n300\n700\n", "--high", 100).json["entries"] == 1
    assert run("50\n" * 30 + "700\n").json["entries"] == 30


def test_several_columns(run):
    text = "first,second\n10,50\n20,70\n"
    run(text).refused("first", "second", "--column")
    assert run(text, "--column", "Second", "--count", "none").json["winning"] == [50]
    run(text, "--column", "third").refused("third")


def test_a_question_answered_mostly_in_words(run):
    text = "Name,What is your guess?\nAsh,low\nElm,high\nOak,5\n"
    found = run(text).json
    assert (found["names"], len(found["rejected"])) == (["Oak"], 2)


def test_by_and_where(run):
    text = "round,class,guess\n1,A,10\n1,A,20\n1,B,30\n2,A,5\n2,A,1\n,A,7\n"
    found = run(text, "--by", "round", "--where", "class=a").json
    assert [group["winners"] for group in found["groups"]] == [[2], [6]]
    assert found["rejected"] == [{"row": 7, "reason": "'round' is blank"}]
    assert run(text, "--where", "class=A", "--where", "class=B").json["entries"] == 5
    run(text).refused("--by")
    assert len(run(text, "--by", "none", "--names", "none").json["groups"]) == 2
    run(text, "--where", "class=C").refused("'A', 'B'")
    run(text, "--where", "class").refused("COLUMN=VALUE")


def test_otree(run):
    found = run(OTREE).json
    assert [group["names"] for group in found["groups"]] == [["Oak"], ["p4"], ["p3"], ["p2"]]
    assert found["rejected"] == [{"row": 5, "reason": "round 2: the guess is blank"}]
    assert run(OTREE, "--where", "round=1", "--where", "group=2").json["winners"] == [5]
    one_round = ("--column", "g.1.player.guess", "--by", "g.1.group.id_in_subsession")
    assert run(OTREE, *one_round).json["winners"] == [2, 5]


def test_otree_export_of_one_app(run):
    header = "participant.code,player.guess,group.id_in_subsession,subsession.round_number\n"
    assert run(header + "a,5,1,1\nb,9,1,1\na,7,1,2\nb,2,1,2\n").json["names"] == ["a", "b"]


CELLS = st.one_of(
    st.sampled_from(
        [
            "guess",
            "round",
            "name",
            "count",
            "round 1",
            "round 2",
            "section",
            "participant.code",
            "g.1.player.guess",
            "1",
            "33",
        ]
    ),
    st.text("0123456789.,eE-+/_ −٣nainf", max_size=7),
    st.text(max_size=4),
)


@given(st.lists(st.lists(CELLS, min_size=1, max_size=3), min_size=1, max_size=6), st.booleans())
def test_fuzz_only_our_errors_come_out(rows, grouped):
    text = "\n".join(";".join(row) for row in rows)
    try:
        outcome = score(read_guesses(Source.from_text(text), by=["column 1"] * grouped))
    except OutplayError:
        return
    assert outcome.winners
    assert all(0 <= guess <= 100 for guess in outcome.winning)
