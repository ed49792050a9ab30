import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest
from hypothesis import given, settings

from outplay import grid
from outplay.core.control import Control
from outplay.core.errors import LimitError
from outplay.grid._counting import meet_in_the_middle
from tests.grid.cases import problems
from tests.naive import grid as naive

SIX_BY_SIX = 56_463_603_190


@pytest.mark.parametrize(
    ("size", "options", "count"),
    [
        ("4x4", {}, 6188),
        ("3x3", {}, 360),
        ("3x4", {}, 1628),
        ("4x5", {}, 9488),
        ("5x5", {}, 800),
        ("3x10", {}, 0),
        ("2x17", {}, 331_776),
        ("4x4", {"torus": True}, 32),
        ("4x4", {"turns": True}, 0),
        ("5x5", {"window": "3x3"}, 31_613_484),
        ("6x6", {"window": "3x3"}, SIX_BY_SIX),
        ("4x4", {"colours": 3}, 28_532_496),
        ("1x36", {"window": "1x5"}, 2**16),  # De Bruijn's 2^11 cycles, each cut in 32 places.
        ("1000x1000", {}, 0),
    ],
)
def test_known_counts(size, options, count):
    counted = grid.count(size, **options, workers=1)
    assert (counted.count, counted.lower, counted.upper) == (count, count, count)
    assert counted.status == "optimal"


@settings(max_examples=80)
@given(problems(side=5, colourings=1100))
def test_counts_and_lists_are_those_of_trying_every_colouring(problem):
    size, window, colours, rules = problem
    found = naive.patterns(size, window, colours, **rules)
    counted = grid.count(
        size, window, colours=colours, **rules, symmetry=True, list_up_to=5000, workers=1
    )
    assert counted.count == len(found)
    assert [naive.as_rows(pattern) for pattern in counted.patterns] == found
    assert [counted.up_to_symmetry, counted.up_to_symmetry_and_colours] == [
        naive.kinds(found, window, colours, rules["torus"], rename) for rename in (False, True)
    ]


def test_the_puzzle_up_to_symmetry():
    counted = grid.count(4, symmetry=True, list_up_to=10_000)
    found = [naive.as_rows(pattern) for pattern in counted.patterns]
    assert counted.up_to_symmetry == naive.kinds(found, (2, 2), 2, False, rename=False) == 799


def test_halves_too_many_to_keep_are_listed_again(monkeypatch):
    monkeypatch.setattr(meet_in_the_middle, "_BATCH", 8)
    monkeypatch.setattr(meet_in_the_middle, "_KEPT_KEYS", 50)
    assert grid.count("4x5", workers=1).count == 9488


def test_many_patterns_are_not_listed():
    assert grid.count(4, list_up_to=6187).patterns is None


@pytest.mark.parametrize("time_limit", [0, 0.05])
def test_a_tiny_time_limit_leaves_true_bounds(time_limit):
    counted = grid.count(6, 3, time_limit=time_limit, symmetry=True, workers=1)
    assert (counted.status, counted.count, counted.up_to_symmetry) == ("bounded", None, None)
    assert counted.lower <= SIX_BY_SIX <= counted.upper


def test_a_stop_leaves_true_bounds():
    control = Control(progress=lambda _: control.stop())
    counted = grid.count(6, 3, control=control, workers=1)
    assert 0 < counted.lower < SIX_BY_SIX < counted.upper < 2**36


def test_workers_agree():
    assert grid.count(5, 3, workers=2) == grid.count(5, 3, workers=1)


def test_pieces_run_in_other_processes():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert grid.count("4x5", control=Control(executor=executor)).count == 9488


def test_too_large_a_count_is_refused():
    with pytest.raises(LimitError, match="cells in a grid whose patterns are counted"):
        grid.count(100, 4)
