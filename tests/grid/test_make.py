import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay import grid
from outplay.core.control import Control
from outplay.core.errors import LimitError, OutplayError
from outplay.core.search import Deadline
from outplay.grid import _make
from outplay.grid._construct import finite_field
from outplay.grid._construct.pseudo_random_array import prime_power
from outplay.grid._model.rules import Rules, Shape
from outplay.grid._model.windows import pack
from outplay.grid._search import beam_search, row_by_row, used_windows
from tests.grid.cases import problems, randoms
from tests.naive import grid as naive

FOLDED, LIFTED, SEARCH = "folded sequence", "lifted torus", "search"


@pytest.mark.parametrize(
    ("size", "window", "colours", "rules", "method"),
    [
        ("40x70", (3, 4), 2, {}, FOLDED),
        ("50x3", (3, 3), 2, {}, FOLDED),
        ("60x60", (3, 3), 3, {}, FOLDED),
        ("60x60", (2, 3), 4, {}, FOLDED),
        ("60x60", (2, 2), 9, {}, FOLDED),
        ("63x65", (3, 4), 2, {"torus": True}, FOLDED),
        ("15x15", (4, 4), 2, {"distance": 4}, FOLDED),
        ("9x9", (3, 3), 4, {"distance": 4}, FOLDED),
        ("40x40", (5, 5), 2, {"turns": True}, FOLDED),
        ("10x10", (5, 5), 2, {"turns": True, "distance": 3}, FOLDED),
        ("16x32", (3, 3), 2, {"torus": True}, LIFTED),
        ("256x256", (4, 4), 2, {"torus": True}, LIFTED),
        ("9x9", (2, 2), 3, {"torus": True}, LIFTED),
        ("36x36", (2, 2), 6, {"torus": True}, LIFTED),
        ("100x100", (4, 4), 2, {"torus": True}, LIFTED),
        ("18x34", (3, 3), 2, {}, LIFTED),
        ("1x1033", (1, 10), 2, {}, LIFTED),
        ("5x5", (2, 2), 2, {}, SEARCH),
        ("12x12", (3, 3), 2, {"turns": True}, SEARCH),
        ("100x100", (4, 4), 2, {"turns": True}, SEARCH),
        ("60x50", (5, 3), 2, {"turns": True}, SEARCH),
        ("47x47", (4, 4), 2, {"turns": True, "torus": True}, SEARCH),
        ("70x70", (3, 3), 6, {}, SEARCH),
        ("60x60", (3, 3), 3, {"turns": True}, SEARCH),
        ("8x8", (4, 4), 2, {"turns": True, "distance": 3}, SEARCH),
    ],
)
def test_patterns_pass_the_naive_check(size, window, colours, rules, method):
    made = grid.make(size, window, colours=colours, **rules, time_limit=None)
    cells = np.asarray(made.pattern)
    assert (made.method, made.checked, str(made.size)) == (method, "every window", size)
    assert cells.shape == made.size
    assert cells.max() == colours - 1
    assert naive.is_pattern(naive.as_rows(cells), window, **rules)
    again = grid.load(grid.export(made.pattern, "json"))
    assert np.array_equal(again.draw(0, 1, (1, 2)), cells[:1, 1:3])
    assert np.array_equal(again, cells)


@settings(max_examples=120)
@given(problems(side=6, colourings=2**22))
def test_impossible_means_that_the_count_is_zero(problem):
    size, window, colours, rules = problem
    made = grid.make(size, window, colours=colours, **rules, time_limit=None)
    if made.found:
        assert naive.is_pattern(naive.as_rows(made.pattern.draw()), window, **rules)
    else:
        assert made.status == "impossible"
        assert grid.count(size, window, colours=colours, **rules, workers=1).count == 0


@pytest.mark.parametrize(
    ("window", "turns", "limit"), [(5, False, 5796), (3, True, 12), (4, True, 130)]
)
def test_counting_limits(window, turns, limit):
    assert grid.make(limit, window, turns=turns, time_limit=0).status == "not found"
    past = grid.make(limit + 1, window, turns=turns)
    assert past.status == "impossible"
    assert f"{(limit + 2 - window) ** 2:,} windows" in past.reason


def test_the_largest_square_with_a_5x5_window():
    made = grid.make(5796)
    assert (made.window, made.checked) == ((5, 5), "every window")
    assert len(grid.export(made.pattern, "json")) < 1000


@pytest.mark.slow
def test_a_large_pattern_with_turns():
    assert grid.make(1412, 5, turns=True, time_limit=None).checked == "every window"


def test_an_exhausted_search_is_a_proof():
    made = grid.make("2x8", torus=True, window=2)
    assert (made.status, made.reason) == (
        "impossible",
        "a search of every colouring found no pattern",
    )
    with pytest.raises(OutplayError, match="impossible"):
        _ = made.pattern


def test_a_time_limit_or_a_stop_is_not_a_proof():
    assert grid.make(125, 4, turns=True, time_limit=0.05).status == "not found"
    control = Control(progress=lambda _: control.stop())
    assert grid.make(125, 4, turns=True, control=control).status == "not found"


@pytest.mark.parametrize(
    ("size", "options", "window"),
    [
        (4, {}, "2x2"),
        (6, {}, "2x3"),
        (100, {}, "4x4"),
        ("1x20", {}, "1x5"),
        (30, {"turns": True}, "4x4"),
        (128, {"turns": True}, "5x5"),
        (100_000, {}, "6x6"),
    ],
)
def test_the_smallest_window_is_picked(size, options, window):
    assert str(grid.make(size, **options).window) == window


def test_the_seed_alone_decides_the_pattern():
    first, same, other = (
        grid.make(60, turns=True, seed=seed, workers=workers).pattern.draw()
        for seed, workers in ((1, 1), (1, 2), (2, 1))
    )
    assert np.array_equal(first, same)
    assert not np.array_equal(first, other)


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(LimitError, match="side"):
        grid.make("10000000x10")
    with pytest.raises(LimitError, match="found by search"):
        grid.make(10_000, 6, turns=True)
    with pytest.raises(LimitError, match="drawn"):
        grid.make(100_000).pattern.draw()


@pytest.mark.parametrize(
    ("size", "colours", "torus"),
    [
        ("20x30", 2, False),
        ("15x17", 2, True),
        ("20x20", 3, False),
        ("20x20", 8, False),
        ("9x9", 25, False),
    ],
)
def test_a_folded_recipe_is_the_powers_of_its_generator(size, colours, torus):
    pattern = grid.make(size, "2x4" if torus else None, colours=colours, torus=torus).pattern
    recipe = json.loads(grid.export(pattern, "json"))["recipe"]
    assert naive.as_rows(pattern.draw()) == naive.folded(
        recipe, pattern.size, *prime_power(colours)
    )


@given(st.sampled_from([2, 3, 5, 7, 13, 31]), st.integers(1, 56), randoms)
def test_field_products(prime, degree, random):
    degree = min(degree, finite_field.ELEMENT_BITS // finite_field.lane_bits(prime))
    one, other, overflow = random.integers(0, prime, (3, degree)).tolist()
    ring = finite_field.new_field(prime, overflow)
    product = finite_field.times(ring, ring.element(one), ring.element(other))
    assert product == ring.element(naive.times(one, other, overflow, prime))
    cube = naive.times(one, naive.times(one, one, overflow, prime), overflow, prime)
    assert finite_field.power(ring, ring.element(one), 3) == ring.element(cube)


@given(st.sampled_from([2, 3]), st.integers(0, 60), randoms)
def test_a_wide_beam_finds_a_row_whenever_there_is_one(colours, percent, random):
    rules = Rules(Shape(2, 3), colours)
    used = random.integers(0, colours, (3 * percent * colours**6 // 100, 2, 3)).astype(np.uint8)
    claims = used_windows.no_used_windows(rules, 100, exact=True)
    claims.counts[pack(used, rules)] = 1
    cells = random.integers(0, colours, (2, 6)).astype(np.uint8)
    sheet = beam_search.Sheet(cells, 2, 6, 2, 3, colours, np.zeros(65, np.int64))
    taken = set(map(naive.as_rows, used))
    found = beam_search.plan(sheet, claims, beam_search.Strip(1, 1, 1), 32, 0, 6, 0)
    assert found == naive.can_add_row(naive.as_rows(cells[:1]), (2, 3), colours, taken)
    assert not found or taken.isdisjoint(naive.blocks(naive.as_rows(cells), (2, 3)).values())


@given(
    st.sampled_from([(3, 4), (4, 4), (5, 3), (6, 6)]),
    st.booleans(),
    st.booleans(),
    st.integers(1, 3),
)
def test_laid_strips_are_patterns(window, torus, turns, distance):
    distance = min(distance, 1 + window[0] * window[1] // 18 * 2)
    rules = Rules(Shape(*window), 2, torus, turns, distance)
    cells = row_by_row.lay(
        Shape(9, 10), rules, row_by_row.Effort(2, 64, 16), 0, Deadline(), lambda **_: None
    )
    assert naive.is_pattern(naive.as_rows(cells), window, torus, turns, distance)


def test_with_no_time_to_check_every_window_algebra_stands_in(monkeypatch):
    monkeypatch.setattr(_make, "_CHECKED_A_SECOND", 0)
    made = grid.make((60, 60), 4)
    assert made.checked == "algebra" and grid.check(made.pattern, 4).valid
