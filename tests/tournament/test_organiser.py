"""An organiser's day: entrants, corrections, budgets, boards, and the sheet."""

import json
import shutil
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay import InputError
from outplay.tournament import Event, EventFile

NAMES = ["Ash", "Elm", "Oak", "Yew", "Fir", "<b>Bay"]
MODELS = pytest.mark.parametrize("model", ["learned", "constant", "bradley-terry"])
name = st.sampled_from([*NAMES, "Late"])
STEPS = st.one_of(
    st.tuples(st.sampled_from(["tell", "begin"]), name, name),
    st.tuples(st.sampled_from(["add", "withdraw", "cancel"]), name),
    st.tuples(st.just("correct"), st.integers(0, 3), name, name),
    st.tuples(st.just("set_budget"), st.integers(0, 9)),
)


def state(event):
    saved = event.to_saved()
    saved.revision, saved.under_way = 0, sorted(saved.under_way)
    return saved


def reopened(event, folder):
    EventFile(folder / "cup.json").create(event, replace=True)
    assert outplay.verify(folder / "cup.json").valid
    return Event.load(folder / "cup.json")


@pytest.fixture
def cup(cli, tmp_path):
    (tmp_path / "names.txt").write_text("\n".join(NAMES))
    cli("tournament", "start", tmp_path / "e.json", "--names", tmp_path / "names.txt", "--games", 9)
    return lambda verb, *arguments: cli("tournament", verb, tmp_path / "e.json", *arguments)


@settings(max_examples=40)
@given(st.lists(STEPS, min_size=4, max_size=14))
def test_every_change_is_saved_and_undone_and_a_refusal_changes_nothing(tmp_path_factory, steps):
    event, states = Event(NAMES, 6), []
    for verb, *arguments in steps:
        before = state(event)
        try:
            getattr(event, verb)(*arguments)
            states.append(before)
        except InputError:
            assert state(event) == before
        asked = event.ask(2)
    event = reopened(event, tmp_path_factory.mktemp("event"))
    assert event.ask(2) == asked
    for before in reversed(states):
        event.undo()
        assert state(event) == before


@MODELS
def test_a_correction_is_as_if_it_had_been_told(model):
    wrong, right = (Event(NAMES, 30, model=model) for _ in range(2))
    for game in [("Ash", "Elm"), ("Oak", "Ash"), ("Fir", "Yew")]:
        right.tell(*game)
        wrong.tell(*(("Elm", "Yew") if "Oak" in game else game))
    wrong.ask()
    assert wrong.correct(2, "oak", "ash") == ("win", "Elm", "Yew")
    assert (wrong.ask(2), wrong.chances) == (right.ask(2), right.chances)


@MODELS
@pytest.mark.parametrize("boards", [1, 3])
@pytest.mark.parametrize(("players", "least", "games"), [(7, 3, 11), (8, 4, 16), (5, 4, 30)])
def test_everyone_gets_the_least_games(model, boards, players, least, games):
    event = Event(range(players), games, model=model, least=least, confidence=0.3)
    while event.fill(boards) or event.under_way:
        event.tell(*sorted(event.under_way[-1]))
    played = Counter(player for record in event.history for player in record[1:])
    assert min(played[player] for player in range(players)) >= least


def test_a_late_entrant_catches_up():
    event = Event(NAMES, 6, least=2)
    while pairs := event.ask():
        event.tell(*sorted(pairs[0]))
    event.add("Late")
    assert "2 games short" in event.standing().warnings[0]
    event.set_budget(8)
    while pairs := event.ask():
        assert "Late" in pairs[0]
        event.tell(*pairs[0])
    with pytest.raises(InputError, match="would take 9 games, not 8"):
        Event(NAMES, 8, least=3)


def test_nobody_who_is_playing_is_paired_again(cup):
    first, *others = cup("next", "--boards", 3, "--json").json["pairs"]
    assert cup("next", "--boards", 3, "--json").json["under_way"] == [first, *others]
    assert cup("record", *first, "--json").json["pairs"] == others
    filled = cup("next", "--boards", 3, "--json").json["pairs"]
    assert (filled[:2], set(filled[2])) == (others, set(first))
    assert cup("undo", "--json").json["pairs"] == [first, *others]
    cup("begin", first[0], others[0][0]).refused("is already playing")
    assert cup("cancel", first[1], "--json").json["pairs"] == others


def test_the_commands_and_their_refusals(cup, tmp_path):
    cup("record", "Ash", "Elm")
    before = (tmp_path / "e.json").read_bytes()
    cup("correct", 2, "Elm", "Ash").refused("game 2 was never played")
    cup("correct", 0, "Elm", "Ash").refused("never played")
    cup("add", " ASH").refused("'Ash' is already in the event")
    cup("add", " ").refused("must be text")
    cup("add", "x" * 300).refused("200")
    cup("budget", "--games", 0).refused("cannot fit")
    assert (tmp_path / "e.json").read_bytes() == before
    assert (
        "Elm drew with Ash (it was: Ash beat Elm)" in cup("correct", 1, "elm", "ash", "--draw").out
    )
    assert "Late" in cup("add", "Late", "--rating", 1500, "--json").json["chances"]
    assert "tie for first" in cup("budget", "--games", 1).out
    for undone in ("change of budget", "entry of Late", "correction of game 1", "Ash beat Elm"):
        assert undone in cup("undo").out


def test_the_sheet(cup, same_saved, tmp_path):
    cup("record", "<b>Bay", "Elm", "--boards", 2, "--out", tmp_path / "sheet.html")
    assert cup("next", "--out", tmp_path / "sheet.html").status == 0
    page = (tmp_path / "sheet.html").read_text()
    assert (page.count('<td class="result">'), "<b>Bay" in page, "&lt;b&gt;Bay" in page) == (
        2,
        False,
        True,
    )
    standing = Event.load(tmp_path / "e.json").standing()
    same_saved(standing, "tournament", "next", tmp_path / "e.json", endings=(".html",))


def test_ratings_in_the_list_of_players(cli, tmp_path):
    (tmp_path / "club.csv").write_text("Name,Elo\nAsh,1500\nElm,2100\nOak,unrated\nYew,0\n")
    start = ("tournament", "start", tmp_path / "e.json", "--replace", "--games", 9, "--json")
    start += ("--names", tmp_path / "club.csv")
    assert cli(*start).json["ranking"][0]["name"] == "Elm"
    assert Event.load(tmp_path / "e.json").ratings == {"Ash": 1500, "Elm": 2100}
    for more in (("--rating-column", "none"), ("--p", 0.7)):
        assert len(cli(*start, *more).json["tied"]) == 4
    cli(*start, "--p", 0.7, "--rating-column", "Elo").refused("cannot use")


def test_an_event_of_the_first_release_goes_on_as_it_did(saved, tmp_path):
    event = Event.load(shutil.copy(saved / "tournament" / "event.json", tmp_path))
    assert (event.model, event.ask(2)) == (
        "constant",
        [("Design 3", "Design 6"), ("Design 8", "Design 7")],
    )


def test_changes_that_do_not_fit_are_refused(tmp_path):
    event = Event(NAMES, 6)
    event.add("Late")
    EventFile(path := tmp_path / "e.json").create(event)
    for change in ({"kind": "entry", "at": 0, "name": "Ash"}, {"kind": "correction", "at": 0}):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"changes": [change]}))
        with pytest.raises(InputError, match="at changes"):
            Event.load(path)
