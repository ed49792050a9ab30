"""Judges as they are: ties, calls in flight, failures, and going on from a history."""

import asyncio
import json
import pickle
import threading
from itertools import count

import numpy as np
import pytest

import outplay
from outplay import InputError
from outplay.tournament import select, select_async

WORDS = ["ab", "abcde", "a", "abc", "xyz"]


def longer(a, b):
    return None if len(a) == len(b) else len(a) > len(b)


@pytest.mark.parametrize("verdict", ["no", 0.7, 2, [True]])
@pytest.mark.parametrize("parallel", [1, 3])
def test_a_verdict_that_is_none_of_the_three(verdict, parallel):
    calls = count(1)
    with pytest.raises(
        InputError, match=r"True or False, not .*, as it did for '\w+' and"
    ) as raised:
        select(WORDS, lambda a, b: verdict if next(calls) == 6 else True, 30, parallel=parallel)
    assert raised.value.selection.games == next(calls) - 2


def test_an_async_judge_needs_select_async():
    async def judge(a, b):
        return True

    with pytest.raises(InputError, match="select_async"):
        select(WORDS, judge, 3)


@pytest.mark.parametrize("model", ["learned", "constant", "bradley-terry"])
def test_more_calls_are_in_flight_than_there_are_pairs(model):
    together = threading.Barrier(4, timeout=30)

    def judge(a, b):
        together.wait()
        return a > b

    found = select(range(3), judge, 24, parallel=4, model=model)
    assert (found.games, found.champion) == (24, 2)


def test_a_failed_task_loses_none_of_the_others():
    calls, answered = count(1), []

    async def judge(a, b):
        if next(calls) == 7:
            raise TimeoutError
        await asyncio.sleep(0.002)
        answered.append((a, b))
        return longer(a, b)

    with pytest.raises(TimeoutError) as raised:
        asyncio.run(select_async(WORDS, judge, 30, parallel=5))
    history = raised.value.selection.history
    assert len(history) == len(answered) >= 6
    found = asyncio.run(select_async(WORDS, judge, 30, parallel=5, history=history))
    assert (found.champion, found.games, len(answered)) == ("abcde", 30, 30)


def test_cancelling_keeps_the_games_and_ends_the_calls():
    async def run():
        calls, task = count(1), asyncio.current_task()

        async def judge(a, b):
            if next(calls) > 4:
                task.cancel()
                await asyncio.sleep(60)
            return True

        with pytest.raises(asyncio.CancelledError) as raised:
            await select_async(WORDS, judge, 30, parallel=2)
        await asyncio.sleep(0)
        return raised.value.selection.games, len(asyncio.all_tasks())

    assert asyncio.run(run()) == (4, 1)


def test_a_history_holds_in_a_reordered_list():
    found = select(WORDS, longer, 25)
    assert any(game["tie"] for game in found.results)
    kept = pickle.loads(pickle.dumps(found.history)), json.loads(json.dumps(found.results))
    for history in (list(found.history), *kept):
        again = select(WORDS[::-1], longer, 25, history=history)
        assert again.results == found.results
        assert again.chances == pytest.approx(found.chances, abs=0.02)
    with pytest.raises(InputError, match="'abcde' is not among the items"):
        select(["ab", "a", "abc", "xyz", "other"], longer, 30, history=found.history)


def test_a_history_of_items_that_cannot_be_keys():
    found = select([np.array([size, 0]) for size in range(4)], lambda a, b: a[0] > b[0], 9)
    copies = [np.array([size, 0]) for size in (3, 1, 0, 2)]
    assert select(copies, max, 9, history=found.history).champion is copies[0]


def test_a_tie_for_first_is_named():
    assert select(["a", "b", "c"], max, 2, history=[(0, 2), (1, 2)]).tied == ("a", "b")
    assert select(["a", "b", "c"], max, 2, history=[(0, 2), (0, 1)]).tied == ()


def test_a_saved_selection_is_checked():
    assert outplay.verify(select(WORDS, longer, 12, top=2)).valid


@pytest.mark.parametrize("given", [{"top": 0}, {"top": 6}, {"top": "best"}, {"parallel": 0}])
def test_bad_settings(given):
    with pytest.raises(InputError, match=next(iter(given))):
        select(WORDS, longer, 3, **given)
