import os
import pickle
import signal
import threading
import time
from collections import deque
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

from outplay import Checkpoint, Control, InputError
from outplay.core.clock import CLOCK
from outplay.core.search import Deadline, Search


def halve(span, deadline):
    low, high = span
    return [] if high - low == 1 else [(low, (low + high) // 2), ((low + high) // 2, high)]


def leaves(workers, control=None):
    pieces, found = deque([(0, 20)]), []
    with Search(None, workers, control) as search:
        for span, halves in search.map(halve, pieces):
            pieces.extend(halves)
            found += [] if halves else [span[0]]
    return sorted(found)


@pytest.mark.parametrize("workers", [1, 3])
def test_a_queue_can_be_refilled(workers):
    assert leaves(workers) == list(range(20))


def test_pieces_run_in_spawned_processes():
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert leaves(2, Control(executor=executor)) == list(range(20))


def test_after_a_stop_every_piece_was_yielded_or_is_still_queued():
    control, pieces = Control(), deque(range(50))
    with Search(None, 3, control) as search:
        done = [control.stop() or piece for piece, _ in search.map(lambda *_: None, pieces)]
    assert pieces
    assert sorted([*done, *pieces]) == list(range(50))


def test_a_late_remote_piece_is_given_up_and_stays_open():
    release, pieces = threading.Event(), deque(["slow"])
    with ThreadPoolExecutor(1) as executor:
        with Search(0.05, 1, Control(executor=executor)) as search:
            assert list(search.map(lambda *_: release.wait(30), pieces)) == []
        release.set()
    assert pieces == deque(["slow"])


def die_on_three(piece, deadline):
    return os._exit(1) if piece == 3 else piece


def test_a_killed_process_loses_only_its_piece():
    pieces = deque(range(6))
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        control = Control(executor=executor)
        with Search(None, 1, control) as search:
            assert [piece for piece, _ in search.map(die_on_three, pieces)] == [0, 1, 2]
    assert pieces == deque([3, 4, 5])
    assert "BrokenProcessPool" in control.reason
    assert (control.stopped, control.interrupted) == (True, False)


def test_an_executor_that_was_shut_down_stops_the_search():
    with ThreadPoolExecutor(1) as executor:
        control = Control(executor=executor)
    assert leaves(2, control) == []
    assert "closed" in control.reason


def test_an_error_of_the_work_itself_is_no_lost_worker():
    with ThreadPoolExecutor(1) as executor:
        control = Control(executor=executor)
        with pytest.raises(ZeroDivisionError), Search(None, 1, control) as search:
            list(search.map(lambda *_: 1 / 0, [0]))
    assert not control.stopped


def test_the_first_ctrl_c_after_a_lost_worker_keeps_the_answer():
    with Search(None) as search:
        search.control.stop("a worker was lost")
        signal.raise_signal(signal.SIGINT)
    assert (search.control.interrupted, search.control.reason) == (True, "Ctrl-C was pressed")


def test_an_error_in_one_piece_ends_the_others():
    def work(piece, deadline):
        while piece and not deadline.over:
            pass
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError), Search(None, 2) as search:
        list(search.map(work, [1, 0]))


def test_ctrl_c_stops_the_search_and_a_second_one_raises():
    with Search(None) as search:
        signal.raise_signal(signal.SIGINT)
        assert search.over
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_deadline_travels_with_its_remaining_time():
    assert 0 < pickle.loads(pickle.dumps(Search(100).within(50))).remaining <= 50
    assert Deadline(0).within(10).over


def test_the_clock_stands_still_while_paused():
    with CLOCK.paused():
        assert CLOCK.now() == CLOCK.now()


def test_a_pause_holds_up_its_own_search_and_no_other():
    with ThreadPoolExecutor(1) as elsewhere:
        other = elsewhere.submit(Search, 100).result()

    def work(*_):
        with CLOCK.paused():
            before = search.remaining, other.remaining
            time.sleep(0.02)
            return search.remaining < before[0], other.remaining < before[1]

    with Search(100, 2) as search:
        assert list(search.map(work, [0])) == [(0, (False, True))]


def test_progress_and_checkpoints(tmp_path):
    seen = []
    control = Control(progress=seen.append, checkpoint=Checkpoint(tmp_path / "c.json"))
    with Search(None, 1, control) as search:
        assert search.resume({"n": 1}) is None
        search.report(lower=1, upper=2)
        search.save(lambda: {"best": 3}, final=True)
    assert (seen[0].lower, seen[0].upper) == (1, 2)
    assert Search(None, 1, control).resume({"n": 1}) == {"best": 3}


@pytest.mark.parametrize("arguments", [(-1, 1), (float("nan"), 1), (1, 0), (1, 10**6)])
def test_bad_settings_are_refused(arguments):
    with pytest.raises(InputError):
        Search(*arguments)
