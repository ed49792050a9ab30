import os
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

from outplay.core.errors import InputError
from outplay.tournament import Event, EventFile, StaleError, select
from outplay.tournament._exact.rational import Posterior
from outplay.tournament._model.rules import after

NAMES = ["Crème, brûlée", 'The "Owls"', "<b>[red]Bold", "=1+1", "Otters", "Herons"]
MODELS = pytest.mark.parametrize("model", ["learned", "constant", "bradley-terry"])


@pytest.fixture
def file(tmp_path):
    file = EventFile(tmp_path / "cup.json")
    file.create(Event(NAMES, 40))
    return file


def test_a_small_event_plays_the_optimum():
    event, posterior = Event(range(5), 5, p="2/3"), Posterior(5, Fraction(2, 3))

    def weight(position):
        standing = event.standing()
        if standing.pair is None:
            return posterior.weight(position, standing.champion)
        total = 0
        for result in (standing.pair, standing.pair[::-1]):
            event.tell(*result)
            total += posterior.undoing(position, *result) * weight(after(position, *result))
            event.undo()
        return total

    assert Fraction(weight(()), posterior.total(5)) == Fraction(1496, 3645)


@MODELS
@pytest.mark.parametrize("games", [4, 30])
def test_boards_share_no_player_and_keep_to_the_budget(model, games):
    event = Event(["a", "b", "c", "d", "e", "f", "g"], games, model=model)
    first = event.ask(9)
    assert len({name for pair in first for name in pair}) == 6
    assert not set(first[0]) & {name for pair in event.ask(9, busy=first[0]) for name in pair}
    while pairs := event.ask(3):
        for pair in pairs:
            event.tell(*sorted(pair))
    assert event.played == games
    assert event.standing().champion == next(iter(event.chances))
    with pytest.raises(InputError, match="event is over"):
        event.tell("a", "b")


@MODELS
def test_what_is_asked_depends_only_on_the_history(model, tmp_path):
    event, file = Event(NAMES, 30, model=model, seed=3), EventFile(tmp_path / "cup.json")
    for game in range(20):
        before = event.standing()
        event.tell(*before.pair[::-1])
        event.undo()
        assert (event.ask()[0], event.chances) == (before.pair, before.chances)
        event.tell(*before.pair, draw=game % 7 == 0)
    event.withdraw("Otters")
    file.create(event)
    assert file.read().standing(2) == event.standing(2)


@MODELS
def test_withdrawals(model):
    event = Event(["a", "b", "c"], 10, model=model)
    event.tell("a", "b")
    event.withdraw("a")
    assert (set(event.ask()[0]), event.chances["a"]) == ({"b", "c"}, 0)
    with pytest.raises(InputError, match="has withdrawn"):
        event.tell("b", "a")
    event.withdraw("c")
    assert event.standing().champion == "b"
    with pytest.raises(InputError, match="last player"):
        event.withdraw("b")
    assert event.undo().kind == "withdrawal"
    assert not event.over


def test_a_draw_costs_a_game_and_says_nothing_of_order():
    event = Event(["a", "b", "c"], 3, p="2/3")
    event.tell("a", "b", draw=True)
    assert (event.played, list(event.chances.values())) == (1, pytest.approx([1 / 3] * 3))


@pytest.mark.parametrize("p", [0, 1])
@pytest.mark.parametrize("games", [5, 200])
def test_results_that_contradict_a_sure_model(p, games):
    event = Event(range(3), games, p=p)
    for result in [(0, 1), (1, 2), (2, 0)]:
        event.tell(*result)
    assert list(event.chances.values()) == pytest.approx([1 / 3] * 3)
    assert len(event.ask()) == 1


def test_names():
    event = Event(NAMES, 5)
    event.tell(" otters ", "CRE\u0300ME, BRÛLÉE")
    assert event.history == (("win", "Otters", NAMES[0]),)
    with pytest.raises(InputError, match="'Heron'; the nearest: 'Herons'"):
        event.tell("Heron", "Otters")
    with pytest.raises(InputError, match="against themself"):
        event.tell("Otters", "otters")
    for names in (["a", "b", "a"], [], "ab", [[1], [2]]):
        with pytest.raises(InputError):
            Event(names, 5)


def test_select_stops_at_its_confidence():
    found = select(["x", "y", "z"], lambda a, b: a > b, 100, p=0.9, confidence=0.95)
    assert (found.champion, found.games) == ("z", len(found.history))
    assert found.games < 10
    assert found.chances["z"] >= 0.95


def test_select_takes_items_that_cannot_be_keys():
    items = [np.array([size, 0]) for size in range(4)]
    found = select(items, lambda a, b: a[0] > b[0], games=10)
    assert found.champion is items[3]
    assert max(found.chances, key=found.chances.get) == 3


def test_a_judge_that_raises_loses_no_game():
    calls = []

    def judge(a, b):
        calls.append((a, b))
        if len(calls) == 8:
            raise TimeoutError
        return a > b

    with pytest.raises(TimeoutError) as raised:
        select(range(12), judge, 30)
    assert raised.value.selection.games == 7
    resumed = select(range(12), judge, 30, history=raised.value.selection.history)
    assert (len(calls), resumed) == (31, select(range(12), lambda a, b: a > b, 30))


def test_a_judge_must_say_yes_or_no():
    with pytest.raises(InputError, match="True or False, not 'no'"):
        select([1, 2], lambda a, b: "no", 3)


def test_writers_at_once_all_count(file):
    def record(_):
        with EventFile(file.path).edit() as event:
            event.tell("Otters", "Herons")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(record, range(12)))
    assert file.read().played == 12


def test_a_stale_write_is_refused(file):
    seen = file.read().standing()
    with file.edit(revision=seen.revision, played=0) as event:
        event.tell("Otters", "Herons")
    with pytest.raises(StaleError), file.edit(played=0):
        pass
    with file.edit() as event:
        event.undo()
    with pytest.raises(StaleError), file.edit(revision=seen.revision):
        pass


def test_a_write_that_is_cut_off_leaves_the_event(file, monkeypatch):
    def die(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", die)
    with pytest.raises(KeyboardInterrupt), file.edit() as event:
        event.tell("Otters", "Herons")
    monkeypatch.undo()
    with file.edit() as event:
        assert event.played == 0


def test_an_event_is_not_overwritten(file):
    with pytest.raises(InputError, match="already exists"):
        file.create(Event(["a"], 1))
    assert file.read().names == tuple(NAMES)
