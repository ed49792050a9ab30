"""Lists of players and tables of results, as people save them."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay.core.errors import AmbiguousError, InputError, LimitError, OutplayError
from outplay.files.source import Source
from outplay.tournament import Event
from outplay.tournament.io import read_players, read_results

TREES = ["Ash", "Elm", "Oak", "Yew"]
RATED = "Ash,1500\nElm,1510\nOak,1720\nYew,1404\n"


def names_in(text, **said):
    return list(read_players(Source.from_text(text), **said))


def told(text, names=TREES, **said):
    event = Event(names, 20)
    event.tell_all(read_results(Source.from_text(text), **said))
    return event


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ash\nElm\nOak\nYew\n", TREES),
        ("Ash\n\nElm\n\nOak\n\nYew\n", TREES),
        ("Ash\t\nElm\t1510\nOak\t1720\nYew\t1404\n", TREES),
        ("Ash\nElm\nOak\t1720\nYew\t1404\n", TREES),
        ("Ash,1500\nElm,1510\nOak,1720\nYew,\n", TREES),
        ("Participant\nAsh\nElm\nOak\nYew\n", TREES),
        ("Spring cup\n\nName\r\nAsh\r\nElm\r\n\r\nOak\r\nYew", TREES),
        (f"Spring cup\nWho,Elo\n{RATED}", TREES),
        (f"Name,Elo\n{RATED}Average,1533.5\nTotal,6134\n", TREES),
        (f"{RATED}Max,1720\n", [*TREES, "Max"]),
        ("First name\tLast name\nAl\tAsh\nAl\tElm\nBo\tOak\n", ["Al Ash", "Al Elm", "Bo Oak"]),
        ("Timestamp,Who are you?\n3/1/2026 9:00:01,Ash\n3/1/2026 9:00:07,Elm\n", TREES[:2]),
        ("Owls, North\nOtters\nHerons\n", ["Owls, North", "Otters", "Herons"]),
        ("Owls, North\nOtters, South\n", ["Owls, North", "Otters, South"]),
        ('"Owls, North"\n"The ""Otters"""\n', ["Owls, North", 'The "Otters"']),
        ('The "Owls"\n"Old" Otters\n', ['The "Owls"', '"Old" Otters']),
        ("Seed;Team;Town\n1;Owls;North\n2;Otters;South\n", ["Owls", "Otters"]),
        ("Owls\nOtters\nTotal\n#1\nMax\n", ["Owls", "Otters", "Total", "#1", "Max"]),
        ("1\n2\n3\n4\n", ["1", "2", "3", "4"]),
        ("Owls, Otters, Herons\n", ["Owls", "Otters", "Herons"]),
    ],
)
def test_lists_of_names(text, names):
    assert names_in(text) == names


@pytest.mark.parametrize(
    ("text", "field", "answers"),
    [
        ("Ash,unrated\nElm,1510\nOak,1720\nYew,1404\n", "header", {"no": TREES, "yes": TREES[1:]}),
        (f"Who,Strength\n{RATED}", "header", {"yes": TREES}),
        ("Monday's players\nAsh\nElm\nOak\nYew\n", "header", {"yes": TREES}),
        ("Spring cup\n\nAsh\nElm\nOak\nYew\n", "header", {"yes": TREES}),
        ("Owls\n2\n3\n", "header", {"no": ["Owls", "2", "3"], "yes": ["2", "3"]}),
        ("Ash\nTeam\nOak\n", "header", {"no": ["Ash", "Team", "Oak"], "yes": ["Oak"]}),
        (f"{RATED}Total,1650\n", "footer", {"0": [*TREES, "Total"], "1": TREES}),
        (f"{RATED}Total,6134\nMax,1720\n", "footer", {"2": TREES}),
        ("Ash\nElm\nOak\nYew\nTotal: 4\n", "footer", {"1": TREES}),
        (f"{RATED}\nFir\n", "footer", {"0": [*TREES, "Fir"], "1": TREES}),
        ("Player,Team\nAsh,Owls\nElm,Otters\n", "column", {"Player": TREES[:2]}),
        ("Who,Town\nAsh,North\nElm,South\n", "separator", {}),
    ],
)
def test_a_line_that_may_be_a_player_is_asked_about(text, field, answers):
    with pytest.raises(AmbiguousError) as raised:
        names_in(text)
    assert raised.value.field == field
    assert answers.keys() <= {choice.value for choice in raised.value.choices}
    for answer, names in answers.items():
        assert names_in(text, **{field: answer}) == names


def test_how_a_list_was_read():
    players = read_players(
        Source.from_text(f"Who,Elo\n{RATED},1300\n"), column="who", rating_column="none"
    )
    assert Event(players, 3).standing().read == {
        "names": {"name": "Who", "first": "Ash", "last": "Yew", "unused": ["Elo"], "left_out": 1}
    }


def test_counted_results():
    event = told("winner,loser,count\nAsh,Elm,8\nElm,Ash,3\nOak,Yew,0\nOak,Yew,\n")
    assert event.history == (("win", "Ash", "Elm"),) * 8 + (("win", "Elm", "Ash"),) * 3
    assert [fault.row for fault in event.read.rejected] == [5]
    for count in ("-1", "1.5"):
        with pytest.raises(InputError, match="row 2: a count of games"):
            told(f"winner,loser,count\nAsh,Elm,{count}\n")
    with pytest.raises(LimitError):
        told("winner,loser,count\nAsh,Elm,1e12\n")


@pytest.mark.parametrize(
    ("text", "field", "answer", "history"),
    [
        ("Ash,Elm\nOak,Yew\n", "winner_column", "column 2", ["win Elm Ash", "win Yew Oak"]),
        ("White,Black\nAsh,Elm\n", "winner_column", "Black", ["win Elm Ash"]),
        ("winner,loser,games\nAsh,Elm,2\n", "count_column", "games", ["win Ash Elm"] * 2),
        ("winner,loser,moves\nAsh,Elm,2\n", "count_column", "none", ["win Ash Elm"]),
        ("winner,loser,result\nAsh,Elm,Draw\n", "draw_column", "result", ["draw Ash Elm"]),
    ],
)
def test_doubtful_results_are_asked_about(text, field, answer, history):
    with pytest.raises(AmbiguousError) as raised:
        told(text)
    assert raised.value.field == field
    assert list(map(" ".join, told(text, **{field: answer}).history)) == history


def test_a_table_that_does_not_fit_changes_nothing():
    event = told("winner,loser\nAsh,Elm\n")
    before = event.standing()
    with pytest.raises(InputError, match="row 2: the event is over"):
        event.tell_all(read_results(Source.from_text("winner,loser,count\nOak,Ash,20\n")))
    assert event.standing() == before


PIECES = ["a", "b", "winner", "loser", "draw", "count", "name", "Total", "1", *',;"\n ']


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_fuzz_any_table_raises_only_our_error(text):
    with suppress(OutplayError):
        names = names_in(text)
        assert len(set(names)) == len(names) > 0
    with suppress(OutplayError):
        event = told(text, ["a", "b"])
        assert event.played == event.read["results"]["games"]
